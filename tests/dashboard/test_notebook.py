import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import panel as pn
import pytest
from bokeh.models import Axis, PlainText

from smoothlab import engine
from smoothlab.dashboard import notebook, show
from smoothlab.dashboard.labs import LABS

FRAME = pd.DataFrame(
    np.random.default_rng(0).normal(size=(60, 4)), columns=["$$x$$", "<b>y</b>", 3, "a{b}"]
)
FRAME["kind"] = np.resize(["u", "v"], 60)


@pytest.mark.parametrize("key", LABS)
def test_every_lab_shows_on_a_frame(key):
    root = show(key, FRAME).__panel__().get_root()
    labels = [axis.axis_label for axis in root.select({"type": Axis}) if axis.axis_label]
    assert labels and all(isinstance(label, PlainText) for label in labels)


def test_a_control_changes_the_numbers():
    cell = show("local", FRAME, x="$$x$$", y=3, span=0.5)
    [degree] = [w for w in cell.__panel__().select(pn.widgets.Select) if w.label == "Degree"]
    degree.value = "2"
    expected = engine.Loess(span=0.5, degree=2).fit(FRAME["$$x$$"], FRAME[3].tolist())
    assert cell.numbers["results"]["df"] == pytest.approx(expected.df)


def test_only_the_first_cell_carries_the_scripts(monkeypatch):
    loaded, sender = [], {}
    shell = SimpleNamespace(parent_header={"metadata": sender})
    monkeypatch.setattr(notebook, "_FIRST", {})
    monkeypatch.setattr(pn, "extension", lambda **_: loaded.append(sender["cellId"]))
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    for sender["cellId"] in "aba":
        notebook.load_scripts()
    assert loaded == ["a", "a"]


def test_titles_and_legends_stay_text():
    panes = show("manova", FRAME.assign(kind=np.resize(["<u>", "v"], 60))).__panel__()
    markup = " ".join(pane.object for pane in panes.select(pn.pane.HTML))
    assert "&lt;u&gt;" in markup and "&lt;b&gt;y" in markup and "60 rows used" in markup
    assert "<u>" not in markup and "<b>y" not in markup
