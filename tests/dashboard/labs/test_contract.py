"""What every lab must do. A new lab joins by naming its main slider in MAIN."""

import json
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smoothlab import engine
from smoothlab.dashboard.cli import main
from smoothlab.dashboard.core.caching import Stage
from smoothlab.dashboard.core.column_settings import ColumnName, ExtraColumn
from smoothlab.dashboard.core.link import Link, to_query
from smoothlab.dashboard.core.report import report
from smoothlab.dashboard.core.settings import Choice, Ranged, Views, serialize
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page.controls import describe
from smoothlab.dashboard.plots.elements import columns
from smoothlab.dashboard.plots.live import structure
from smoothlab.datasets import BUNDLED, SIMULATIONS, Source

# The main slider, a value for it, and all the stages that moving it may compute.
MAIN = {
    "density": ("bandwidth", "0.3", ["result", "risk"]),
    "density-2d": ("bandwidth", "0.3", ["contours", "result", "surface"]),
    "local": ("span", "0.4", ["at_probe", "curve", "drawn_bands", "plain_fit", "result"]),
    "splines": ("knots", "3", ["curve", "drawn_bands", "plain_fit", "result"]),
    "smoothing-spline": ("lam", "2", ["curve", "drawn_bands", "plain_fit", "result"]),
    "compare": ("df", "6", ["curve", "plain_fit", "result"]),
    "additive": ("df", "4", ["curves", "result"]),
    "pca": ("components", "1", ["drawn", "result"]),
    "factor": ("angle", "20", ["result"]),
    "cca": ("pair", "1", []),
    "manova": ("separation", "1", ["colours", "given", "places", "result", "spreads", "table"]),
    "neighbors": ("k", "3", []),
}

pytestmark = pytest.mark.parametrize("key", LABS)


def opened(key, upload=None, **texts):
    lab = LABS[key](upload=upload)
    assert lab.apply({name: [text] for name, text in texts.items()}) == []
    return lab


def rendered(lab):
    """All that the page would show of a lab, as plain values."""
    controls = json.dumps(describe(lab, lab.all_dials()), allow_nan=False)
    view = lab.view()
    for plot in view.plots:
        assert plot.name in view.layout and plot.title
        for axis in (plot.x, plot.y):
            assert np.isfinite([axis.low, axis.high]).all() and axis.low != axis.high
    for sheet in view.sheets:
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
    return controls, view.reading, repr(marks), view.sheets, lab.notices()


def by_hand(lab, name, text):
    return lab.apply({**lab.along_with({name: [text]}), name: [text]})


def views(lab):
    """The settings that show each open view; for a lab without named views, none."""
    for name, setting in lab.settings().items():
        if isinstance(setting, Views):
            return [{name: view} for view in setting.options if view not in lab.closed_views()]
    return [{}]


def moves(lab):
    """Each choice, each rule, and both ends of each slider, as the page offers them."""
    specs, states = describe(lab, lab.all_dials())
    for name, spec in ((s["name"], s) for s in specs if s["name"] not in ("data", "n")):
        setting = lab.settings()[name]
        if isinstance(setting, ExtraColumn):
            yield from ((name, column) for column, _ in spec["options"][:3])
        if isinstance(setting, Choice):
            yield from ((name, serialize(value)) for value in setting.options)
        if isinstance(setting, Ranged):
            yield from ((name, rule) for rule in setting.rules)
        if isinstance(setting, Ranged) and (dial := states[name].get("dial")):
            yield from ((name, serialize(dial[end])) for end in ("low", "high"))


def test_it_is_registered_here(key):
    assert key in MAIN and LABS[key].title and LABS[key].lead.endswith(".")
    assert all(setting.doc and setting.label for setting in LABS[key].settings().values())


def test_it_opens_on_every_table_that_has_columns_enough(key):
    for data in (*SIMULATIONS, *BUNDLED):
        lab = opened(key, data=data)
        if key == "manova" and not lab.table.groupings:
            with pytest.raises(engine.Refusal, match="needs a column that puts the rows in"):
                lab.view()
        elif len(lab.table.first_columns()) < {"density": 1, "factor": 3}.get(key, 2):
            with pytest.raises(engine.Refusal, match="needs (at least )?(two|three) columns"):
                lab.view()
        else:
            rendered(lab)
            assert lab.rows().used + lab.rows().dropped == lab.table.rows


@pytest.mark.parametrize("data", [None, "holzinger_swineford"])
def test_every_choice_and_both_ends_of_every_slider_render(key, data, caplog):
    table, tried = {"data": data} if data else {}, set()
    refused = {(lab, "noise", "0"): "exact combinations" for lab in ("factor", "cca")}
    refused |= {
        ("manova", "noise", "0"): "never varies",
        ("factor", "matrix", "polychoric"): "ratings",
    }
    refused |= {("additive", "kind", how): "can have 50" for how in ("categorical", "ordered")}
    unsuited = ["binomial", "poisson", "negative-binomial", *([] if data else ["gamma"])]
    refused |= {(key, "family", family): "family needs" for family in unsuited}
    for view in views(opened(key, **table)):
        lab = opened(key, **table, **view)
        start = lab.used()
        # The first view with a control gets all its moves; the others, the main slider's ends.
        for name, text in list(moves(lab)):
            if (name, text) in tried and (
                name != MAIN[key][0] or text in lab.settings()[name].rules
            ):
                continue
            tried.add((name, text))
            assert by_hand(lab, name, text) == []
            if (cause := refused.get((key, name, text))) and not (data and name == "kind"):
                with pytest.raises(engine.Refusal, match=cause):
                    rendered(lab)
            else:
                rendered(lab)
            lab.param.update({name: s.default for name, s in lab.settings().items()} | start)
    assert caplog.records == []


def test_the_bounds_of_every_setting_give_a_view_or_a_refusal(key):
    for name, setting in LABS[key].settings().items():
        for bound in (setting.low, setting.high) if isinstance(setting, Ranged) else ():
            lab = opened(key, **{name: serialize(bound)})
            with suppress(engine.Refusal):
                rendered(lab)
            beyond = serialize(
                float(bound * 2 + np.sign(bound)) if bound == setting.high else -1e300
            )
            assert name in lab.apply({name: [beyond]})[0]


@given(rows=st.integers(1, 14), seed=st.integers(0, 10**6))
def test_small_and_awkward_files_give_a_view_or_a_refusal(key, rows, seed):
    random = np.random.default_rng(seed)
    kinds = [
        random.normal(size=rows),
        random.integers(0, 3, rows),
        np.where(random.random(rows) < 0.4, np.nan, random.normal(size=rows)),
        random.standard_cauchy(rows) ** 5,
        1.76e18 + 1e9 * random.integers(0, 50, rows),
        1e-9 * random.normal(size=rows),
        np.datetime64("2024-01-01") + random.integers(0, 9, rows),
    ]
    frame = pd.DataFrame(
        {f"c{j}": kinds[j] for j in random.permutation(7)[: random.integers(2, 8)]}
    )
    lab = opened(
        key,
        Source("f.csv", frame.to_csv(index=False).encode()),
        data="upload",
        totals="keep",
        header="1",
    )
    every = views(lab)
    lab.apply({name: [view] for name, view in every[seed % len(every)].items()})
    for name, text in [("data", "upload"), *moves(lab)]:
        assert by_hand(lab, name, text) == []
        try:
            rendered(lab)
            json.dumps(report(lab), allow_nan=False)
        except engine.Refusal as refusal:
            assert str(refusal).endswith(".")


@settings(max_examples=10)
@given(data=st.data())
def test_after_any_changes_the_link_gives_the_same_page(key, data):
    """This also finds a stage that does not name all that it reads."""
    lab = opened(key)
    for _ in range(4):
        pickers = [n for n, setting in lab.settings().items() if isinstance(setting, ColumnName)]
        name, text = data.draw(
            st.sampled_from(
                [("n", "50"), *moves(lab), *((n, c) for n in pickers for c in lab.table.columns)]
            )
            | st.sampled_from([*(i for view in views(lab) for i in view.items()), ("seed", "3")])
            | st.sampled_from([("data", "airquality"), ("data", "twofactor"), ("seed", "7")])
        )
        lab.apply({name: [text]})
        link, fresh = Link.of(to_query(lab)), LABS[key]()
        assert link.lab == key and fresh.apply(link.fields) == []
        assert to_query(fresh) == to_query(lab)
        with suppress(engine.Refusal):
            assert rendered(lab) == rendered(fresh)


def test_run_prints_the_numbers_of_the_same_link(key, capsys):
    name, text, _ = MAIN[key]
    lab = opened(key, **{name: text})
    for words in ([key, f"{name}={text}"], [f"http://localhost:5006/{to_query(lab)}"]):
        assert main(["run", *words]) == 0
        assert json.loads(capsys.readouterr().out) == report(lab)


def test_one_change_computes_each_stage_once_and_keeps_the_figures(key, monkeypatch):
    name, text, expected = MAIN[key]
    lab, computed = opened(key, **{name: serialize(float(text) * 2)}), []
    before, layers = rendered(lab), [structure(plot) for plot in lab.view().plots]
    for label in dir(type(lab)):
        if isinstance(stage := getattr(type(lab), label), Stage):

            def counted(lab, label=label, compute=stage.compute):
                computed.append(label)
                return compute(lab)

            monkeypatch.setattr(stage, "compute", counted)
    lab.apply({name: [text]})
    assert rendered(lab) != before
    assert sorted(computed) == expected
    assert [structure(plot) for plot in lab.view().plots] == layers


def test_two_visitors_stay_independent(key):
    name, text, _ = MAIN[key]
    watcher = opened(key)
    before = rendered(watcher)
    secret = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 6))).add_prefix("secret")
    secret["secret group"] = np.resize(["a", "b"], 40)
    other = opened(key, Source("secret.csv", secret), data="upload")
    other.apply({name: [text]})
    assert "secret" in rendered(other)[0]
    assert rendered(watcher) == rendered(opened(key)) == before
    assert "secret" not in before[0]
