"""Every lab's exports, in every view, against the numbers on its screen."""

import io
import json
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

from helpers.labs import assert_script_repeats, by_hand, in_each_view, opened
from smoothlab.dashboard.core.report import report
from smoothlab.dashboard.core.settings import Choice, Count, Flag, Ranged, serialize
from smoothlab.dashboard.export.files import files_of
from smoothlab.dashboard.export.paper import on_paper
from smoothlab.dashboard.export.typeset import latex, markdown
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page.controls import describe
from smoothlab.datasets import Source
from smoothlab.engine import Refusal

ODD = ["<b>x</b>", "$$x$$", "a{b}", "=1+1", "50% & up", 'it\'s "q" \\n', "身長 рост"]
LEVELS = ["<i>a</i>", "=2+2", 'b_{c} \'"""']

pytestmark = pytest.mark.parametrize("key", LABS)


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
        words = [part.title for part in (*view.plots, *view.tables)]
        words += [part.label for plot in view.plots for part in (plot.x, plot.y, *plot.marks)]
        assert not [text for text in words if re.search(r"(?i)\b(tap|click|drag)\b", text)]


def test_the_script_follows_every_choice(key):
    tried = set()
    for lab in in_each_view(opened(key)):
        start, saved = lab.used(), lab.saved()
        specs, states = describe(lab, lab.sliders())
        for name in (spec["name"] for spec in specs if spec["name"] not in ("data", "n", *tried)):
            tried.add(name)
            setting, texts = lab.settings()[name], []
            if isinstance(setting, Choice | Flag):
                texts = [serialize(value) for value in setting.options if value != start[name]]
            elif isinstance(setting, Ranged) and (slider := states[name].get("bounds")):
                nearby = slider["value"] + 0.1 * (slider["high"] - slider["value"])
                texts = [
                    *setting.rules,
                    str(np.ceil(nearby) if isinstance(setting, Count) else nearby),
                ]
            for text in texts:
                assert by_hand(lab, name, text) == []
                try:
                    report(lab)
                except Refusal:
                    pass
                else:
                    assert_script_repeats(lab)
                lab.restore(saved)


def test_the_script_repeats_the_preparation(key, odd_file):
    steps = {"where": '"=1+1" > 17.5', "without": "2-3,40", "log": "a{b}", "blank": "$$x$$ > 23"}
    lab = opened(key, "", odd_file, **steps)
    assert lab.table.rows < 147
    assert assert_script_repeats(lab)["results"]


def test_odd_names_stay_text_in_every_file_of_every_view(key, odd_file):
    seen = set()
    for lab in in_each_view(opened(key, "", odd_file)):
        files = {file.name: file for file in files_of(lab)}
        assert len(files) == len(files_of(lab)) and all(
            re.fullmatch(r"[a-z_\d-]+\.[a-z]+", n) for n in files
        )
        assert_script_repeats(lab)
        if not lab.reads_table:
            assert "rows.csv" not in files
            continue
        in_use = [name for names in lab.column_settings().values() for name in names]
        assert any(f"“{name}”" in files["methods.txt"].make() for name in in_use or ODD)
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
