"""Opening a lab, working its controls, and reading what it shows."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from smoothlab.dashboard.core.column_settings import ExtraColumn
from smoothlab.dashboard.core.link import from_query
from smoothlab.dashboard.core.report import plain
from smoothlab.dashboard.core.settings import Choice, Flag, Ranged, serialize
from smoothlab.dashboard.export.script import as_script
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page.controls import describe
from smoothlab.dashboard.plots.elements import columns
from smoothlab.datasets import Source

INPUTS = Path(__file__).parents[1] / "inputs"


def opened(key, query="", table=None, /, **settings):
    """A lab with the settings of a link's query, and any others by name.

    `table` is the user's own: a DataFrame, a dict of columns, a path, or a `Source`.
    """
    if isinstance(table, dict | pd.DataFrame):
        table = Source("f", pd.DataFrame(table))
    elif isinstance(table, Path):
        table = Source.at(table)
    fields = {"data": ["upload"]} if table else {}
    fields |= from_query(f"?{query}")
    for name, value in settings.items():
        fields[name] = [serialize(each) for each in (value if isinstance(value, list) else [value])]
    lab = LABS[key](upload=table)
    assert lab.apply(fields) == []
    return lab


def by_hand(lab, name, text):
    """Move one control as the page does, and return what the lab turned down."""
    return lab.apply({**lab.along_with({name: [text]}), name: [text]})


def open_views(lab):
    return [view for view in lab.views if view not in lab.closed_views()]


def in_each_view(lab):
    for view in open_views(lab):
        assert lab.apply({"show": [view]}) == []
        yield lab


def moves(lab):
    """Each choice, each rule, and both ends of each slider, as the page offers them."""
    specs, states = describe(lab, lab.sliders())
    for name, spec in ((s["name"], s) for s in specs if s["name"] not in ("data", "n")):
        setting = lab.settings()[name]
        if isinstance(setting, ExtraColumn):
            yield from ((name, column) for column, _ in spec["options"][:3])
        if isinstance(setting, Choice | Flag):
            yield from ((name, serialize(value)) for value in setting.options)
        if isinstance(setting, Ranged):
            yield from ((name, rule) for rule in setting.rules)
        if isinstance(setting, Ranged) and (slider := states[name].get("bounds")):
            yield from ((name, serialize(slider[end])) for end in ("low", "high"))


def rendered(lab):
    """All that the page would show of a lab, as plain values."""
    controls = json.dumps(describe(lab, lab.sliders()), allow_nan=False)
    view = lab.view()
    for plot in view.plots:
        assert plot.name in view.layout and plot.title
        for axis in (plot.x, plot.y):
            assert np.isfinite([axis.low, axis.high]).all() and axis.low != axis.high
    for sheet in view.tables:
        assert sheet.name in view.layout
        assert {len(row) for row in (*sheet.rows, *sheet.footer)} <= {len(sheet.header)}
    marks = [
        {
            name: np.asarray(values).tolist()
            for name, values in columns(mark, plot.x, plot.y).items()
        }
        for plot in view.plots
        for mark in plot.marks
    ]
    assert "nan" not in view.reading.lower().split()
    return controls, view.reading, repr(marks), view.tables, lab.notices()


def exported_table(lab, name):
    [table] = [table for table in lab.get("exports") if table.name == name]
    return pd.DataFrame(dict(table.columns))


def assert_script_repeats(lab):
    """The exported script gives all the results of the lab. Returns the script's variables."""
    script, scope = as_script(lab), {"__name__": "__main__"}
    assert "dashboard" not in script
    exec(script, scope)
    _assert_same(plain(scope["results"]), plain(lab.results()), "results")
    return scope


def _assert_same(found, expected, path):
    if isinstance(expected, dict):
        assert found.keys() == expected.keys(), path
        for name in expected:
            _assert_same(found[name], expected[name], f"{path}.{name}")
    elif isinstance(expected, list) and found != expected:
        for one, other in zip(found, expected, strict=True):
            _assert_same(one, other, path)
    elif found != expected:
        assert found == pytest.approx(expected, rel=1e-8, abs=1e-11), path
