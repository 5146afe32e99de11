"""A workspace that an earlier release saved."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from helpers.printed import svg_has_colour, svg_texts
from helpers.tab import Tab
from smoothlab.dashboard.cli import main

PATH = Path(__file__).parent / "plants.smoothlab"


def test_a_workspace_of_version_1_opens_whole():
    tab = Tab().open(PATH.name, PATH.read_bytes())
    lab, source = tab.lab, tab.lab.source
    assert (lab.key, lab.components, tab.notes("problem")) == ("pca", 2, [])
    assert (str(source.selection), str(source.labelled), source.label_by) == ("5-9", "7", "name")
    assert tab.parts["address"]["reopened"].endswith("&zoom=scores%2C-2%2C2%2C%2C")

    file = BytesIO(ZipFile(PATH).read("table/plants.csv"))
    plants = pd.read_csv(file, sep=";", decimal=",", encoding="cp1252", index_col=0).drop("plant 3")
    table = lab.table.frame()
    assert_allclose(table["ratio"], plants["b"] / plants["c"])
    assert_allclose(table[["PC1", "PC2"]].var(), np.linalg.eigvalsh(plants.corr())[:1:-1])

    local = tab.ask("lab", key="local").lab
    assert (local.x, local.y, local.span, local.table.rows) == ("b", "c", 0.6, 39)
    assert tab.ask("lab", key="splines").lab.x == "b"


def test_its_figure_keeps_its_edits(tmp_path):
    assert main(["run", "pca", "--data", str(PATH), "--out", str(tmp_path)]) == 0
    svg = (tmp_path / "scree.svg").read_bytes()
    assert "Four measurements" in svg_texts(svg) and not svg_has_colour(svg)
