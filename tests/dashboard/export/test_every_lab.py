"""Every lab's exports, in every view, against the numbers on its screen."""

import io
import json
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

from smoothlab.dashboard.core.report import plain, report
from smoothlab.dashboard.core.settings import Choice, Count, Ranged, serialize
from smoothlab.dashboard.export.files import files_of
from smoothlab.dashboard.export.paper import on_paper
from smoothlab.dashboard.export.script import as_script
from smoothlab.dashboard.export.typeset import latex, markdown
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page.controls import describe
from smoothlab.datasets import Source
from smoothlab.engine import Refusal

ODD = ["<b>x</b>", "$$x$$", "a{b}", "=1+1", "50% & up", 'it\'s "q" \\n', "身長 рост"]
LEVELS = ["<i>a</i>", "=2+2", 'b_{c} \'"""']

pytestmark = pytest.mark.parametrize("key", LABS)


def opened(key, upload=None, **fields):
    lab = LABS[key](upload=upload)
    assert lab.apply({name: [t] if isinstance(t, str) else t for name, t in fields.items()}) == []
    return lab


def in_each_view(lab):
    views = lab.settings()["show"].options if "show" in lab.settings() else {}
    for view in [view for view in views if view not in lab.closed_views()] or [None]:
        assert lab.apply({"show": [view]} if view else {}) == []
        yield lab


def assert_within(part, whole, path):
    if part is None or isinstance(part, str | bool):
        assert part == whole, path
    elif isinstance(part, dict):
        assert part and part.keys() <= whole.keys(), path
        for name in part:
            assert_within(part[name], whole[name], f"{path}.{name}")
    elif isinstance(part, list):
        assert len(part) == len(whole), path
        for one, other in zip(part, whole, strict=True):
            assert one == other or assert_within(one, other, path) is None
    else:
        assert part == pytest.approx(whole, rel=1e-8, abs=1e-11), path


def assert_script_repeats(lab):
    script, scope = as_script(lab), {}
    assert "dashboard" not in script
    exec(script, scope)
    assert_within(plain(scope["results"]), report(lab)["results"], script)
    return scope["results"]


@pytest.fixture
def odd_file(tmp_path):
    random = np.random.default_rng(3)
    hidden = random.normal(size=(150, 2))
    values = hidden @ random.normal(size=(2, len(ODD))) + random.normal(size=(150, len(ODD)))
    frame = pd.DataFrame(values.round(4) + 20, columns=ODD)
    frame["<u>kind</u>"] = np.resize(LEVELS, 150)
    frame.iloc[4, 0] = frame.iloc[9, -2] = np.nan
    path = tmp_path / "a{b} 50% & 'up' $$x$$.csv"
    frame.to_csv(path, index=False, sep=";", decimal=",")
    return Source.at(path)


def test_each_views_script_gives_its_numbers_and_its_paper_asks_for_no_tap(key):
    for lab in in_each_view(opened(key)):
        assert_script_repeats(lab)
        view = on_paper(lab)
        words = [part.title for part in (*view.plots, *view.sheets)]
        words += [part.label for plot in view.plots for part in (plot.x, plot.y, *plot.marks)]
        assert not [text for text in words if re.search(r"(?i)\b(tap|click|drag)\b", text)]


def test_the_script_follows_every_choice(key):
    tried = set()
    for lab in in_each_view(opened(key)):
        start = lab.used()
        specs, states = describe(lab, lab.all_dials())
        for name in (spec["name"] for spec in specs if spec["name"] not in ("data", "n", *tried)):
            tried.add(name)
            setting, texts = lab.settings()[name], []
            if isinstance(setting, Choice):
                texts = [serialize(value) for value in setting.options if value != start[name]]
            elif isinstance(setting, Ranged) and (dial := states[name].get("dial")):
                nearby = dial["value"] + 0.1 * (dial["high"] - dial["value"])
                texts = [
                    *setting.rules,
                    str(np.ceil(nearby) if isinstance(setting, Count) else nearby),
                ]
            for text in texts:
                assert lab.apply({**lab.along_with({name: [text]}), name: [text]}) == []
                try:
                    report(lab)
                except Refusal:
                    pass
                else:
                    assert_script_repeats(lab)
                lab.param.update({n: s.default for n, s in lab.settings().items()} | start)


def test_the_script_repeats_the_preparation(key, odd_file):
    steps = {"where": '"=1+1" > 17.5', "without": "2-3,40", "log": "a{b}", "blank": "$$x$$ > 23"}
    lab = opened(key, odd_file, data="upload", **steps)
    assert lab.table.rows < 147
    assert assert_script_repeats(lab)


def test_odd_names_stay_text_in_every_file_of_every_view(key, odd_file):
    seen = set()
    for lab in in_each_view(opened(key, odd_file, data="upload")):
        files = {file.name: file for file in files_of(lab)}
        assert len(files) == len(files_of(lab)) and all(
            re.fullmatch(r"[a-z_\d-]+\.[a-z]+", n) for n in files
        )
        assert_script_repeats(lab)
        if not lab.reads_table:
            assert "rows.csv" not in files
            continue
        in_use = [name for names in lab.column_settings().values() for name in names]
        assert any(f"“{name}”" in files["methods.txt"].make() for name in in_use)
        json.loads(files["analysis.ipynb"].make())
        assert seen or "<b>x" not in files["view.html"].make()

        rows = pd.read_csv(io.BytesIO(files["rows.csv"].content()))
        assert list(rows.columns[1:8]) == [f"'{name}" if name[0] == "=" else name for name in ODD]
        assert rows["Used"].sum() == lab.rows().used and len(rows) == 150
        for name, file in files.items():
            if name.endswith(".csv"):
                cells = pd.read_csv(io.BytesIO(file.content()), header=None, dtype=str)
                assert not cells.stack().str.startswith("=").any()
            elif name.endswith((".tex", ".md")):
                text, escaped = file.make(), latex if name.endswith(".tex") else markdown
                for odd in (*ODD, *LEVELS):
                    assert escaped(odd) == odd or odd not in text.replace(escaped(odd), "")
        if files.keys() - seen:
            book = openpyxl.load_workbook(io.BytesIO(files["numbers.xlsx"].content()))
            assert [cell.value for cell in book["rows"][1][1:8]] == ODD
            assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
        seen |= files.keys()
