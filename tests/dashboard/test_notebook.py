import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import panel as pn
import pytest
from bokeh.models import Axis, DatetimeAxis, PlainText, Plot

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
    assert labels or key == "overview"  # a scatterplot matrix has its names on the diagonal
    assert all(isinstance(label, PlainText) for label in labels)


def date_limits(cell):
    """The first and last year of each date axis."""
    return [
        [np.datetime64(end, "Y").astype(int) + 1970 for end in (limits.start, limits.end)]
        for plot in cell.__panel__().get_root().select({"type": Plot})
        for axes, limits in ((plot.below, plot.x_range), (plot.left, plot.y_range))
        if isinstance(axes[0], DatetimeAxis)
    ]


@pytest.mark.parametrize(
    ("key", "settings"),
    [
        ("local", {"x": "year", "y": "warmth"}),
        ("local", {"x": "warmth", "y": "year"}),
        ("splines", {"x": "year", "y": "warmth"}),
        ("density", {"x": "year"}),
        ("density-2d", {"x": "year", "y": "warmth"}),
    ],
)
def test_dates_from_1659_are_drawn_in_their_own_years(key, settings):
    """Nanoseconds reach back only to 1677, and span at most 292 years."""
    years = np.arange("1659", "2020", 3, dtype="datetime64[Y]").astype("datetime64[s]")
    warmth = np.random.default_rng(0).normal(np.linspace(9, 11, len(years)), 0.3)
    limits = date_limits(show(key, pd.DataFrame({"year": years, "warmth": warmth}), **settings))
    assert limits and all(1400 < first <= 1659 and 2019 <= last < 2300 for first, last in limits)


def test_a_date_can_be_the_response():
    [(first, last)] = date_limits(show("local", "co2_weekly", x="co2", y="date"))
    assert 1940 < first <= 1958 and 2001 <= last < 2020


def test_a_control_changes_the_numbers():
    cell = show("local", FRAME, x="$$x$$", y=3, span=0.5)
    [degree] = [
        w for w in cell.__panel__().select(pn.widgets.Select) if w.label == "Polynomial degree"
    ]
    degree.value = 2
    expected = engine.Loess(span=0.5, degree=2).fit(FRAME["$$x$$"], FRAME[3].tolist())
    assert cell.numbers["results"]["df"] == pytest.approx(expected.df)
    assert cell.lab.degree == 2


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
