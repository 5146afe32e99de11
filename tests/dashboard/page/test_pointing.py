"""Row details, pinned labels, log axes and the rows that a zoom brings in, below the browser."""

import json

import numpy as np
import pandas as pd
import pytest

from helpers.labs import opened
from helpers.tab import Tab
from smoothlab.dashboard.core.annotations import annotated
from smoothlab.dashboard.export.paper import on_paper
from smoothlab.dashboard.page import rendering
from smoothlab.dashboard.plots import theme
from smoothlab.dashboard.plots.arranging import MOST_POINTS
from smoothlab.dashboard.plots.log_axes import with_log_axes
from smoothlab.dashboard.plots.marks import Axis, Band, Labels, Line, Plot, Points
from smoothlab.dashboard.plots.observations import drawn_places, observed

COUNT = 9000
RANDOM = np.random.default_rng(2)
TOWNS = pd.DataFrame({"town": [f"Town {k}" for k in range(1, COUNT + 1)]})
TOWNS["people"] = RANDOM.lognormal(8, 0.6, COUNT).round()
TOWNS["rent"] = (4 * np.log(TOWNS["people"]) + RANDOM.normal(size=COUNT)).round(2)
TOWNS["growth"] = RANDOM.normal(size=COUNT).round(3)
TOWNS["county"] = RANDOM.choice(["Northshire", "Southshire"], COUNT)


class Watched(Tab):
    """A tab on the towns, which also keeps each message and the plots behind the latest."""

    def __init__(self, monkeypatch, query="?lab=smoothing-spline"):
        self.messages, figures_of = [], rendering.figures_of

        def noting(plots):
            self.plots = {plot.name: plot for plot in plots}
            return figures_of(plots)

        monkeypatch.setattr(rendering, "figures_of", noting)
        super().__init__(query)
        self.page.screen.send = self.messages.append
        self.open("towns.csv", TOWNS.to_csv(index=False).encode())
        self.set(x="people", y="rent")

    def details(self):
        """The row details that were sent since this was last asked."""
        sent = [json.loads(message["news"]).get("row_details") for message in self.messages]
        self.messages.clear()
        return [each for each in sent if each]

    def points(self, plot="fit"):
        return next(mark for mark in self.plots[plot].marks if mark.observations)

    def labels(self, plot):
        marks = self.plots[plot].marks
        return [
            t for m in marks if isinstance(m, Labels) and m.role == theme.LABELLED for t in m.text
        ]


@pytest.fixture
def tab(monkeypatch):
    return Watched(monkeypatch)


def test_a_rows_label_is_sent_once(tab):
    first = tab.details()[-1]
    assert first["labels"] == [f"Town {number}" for number in tab.points().observations.numbers]
    assert [column["name"] for column in first["heading"]["columns"]] == ["people", "rent"]
    for df in ("4", "9", "15"):
        tab.set(df=df)
        assert "Town" not in tab.messages[-1]["news"] and '"rows"' not in tab.messages[-1]["news"]
    # The QQ plot draws other rows after each step. Only those that are new bring their labels.
    tab.set(show="residuals").set(df="5").set(df="30")
    later = [label for each in tab.details() for label in each["labels"]]
    assert later and len({*later, *first["labels"]}) == len(later) + len(first["labels"])


def test_a_zoom_brings_in_every_row_in_view_also_while_a_slider_moves(tab):
    tab.set(show="residuals")
    usual, history = tab.points("along").observations.numbers, tab.address
    tab.ask("zoom", windows={"along": [2000, 3000, 1, 2]})
    assert tab.address == history
    for df in ("3", "40"):
        residuals = tab.set(df=df).lab.get("fit").residuals
        inside = TOWNS["people"].between(2000, 3000) & (residuals >= 1) & (residuals <= 2)
        numbers, _, y = drawn_places(tab.points("along"))
        assert set(numbers) == {*usual, *(np.flatnonzero(inside) + 1)}
        assert y == pytest.approx(residuals[numbers - 1])
        assert tab.points("along").label == f"Data (all {inside.sum()} points in view)"
    tab.ask("zoom", windows={"along": [1000, None, None, None], "fit": "damaged"})
    assert np.count_nonzero(tab.points("along").x >= 1000) == MOST_POINTS
    tab.ask("zoom", windows={})
    assert np.array_equal(tab.points("along").observations.numbers, usual)


def test_a_point_that_a_zoom_brought_in_can_be_dragged(monkeypatch):
    tab = Watched(monkeypatch, "?lab=local&show=robustness")
    tab.ask("zoom", windows={"fit": [2000, 2100, None, None]})
    numbers = tab.points().observations.numbers
    tab.ask("drag", lab="local", name="fit", index=len(numbers) - 1, x=2050, y=33)
    assert len(numbers) > MOST_POINTS + 1 and tab.lab.moved == numbers[-1]


def test_labels_last_across_views_labs_and_a_reload(tab):
    undrawn = int(np.setdiff1d(np.arange(10, COUNT), tab.points().observations.numbers)[0])
    fit = tab.lab.get("fit")
    tab.set(labelled=f"7,{undrawn}")
    assert tab.lab.get("fit") is fit
    wanted = ["Town 7", f"Town {undrawn}"]
    assert tab.labels("fit") == wanted == tab.set(show="residuals").labels("shape")
    assert tab.set(without="1-3").ask("lab", key="density").labels("estimate") == wanted
    counties = list(TOWNS["county"][[6, undrawn - 1]])
    assert tab.set(label_by="county").reload().labels("estimate") == counties
    assert tab.ask("lab", key="additive").labels("term0") == counties
    assert tab.set(label_by="none").labels("term0") == ["7", str(undrawn)]
    assert tab.set(labelled="").ask("lab", key="density").labels("estimate") == []
    assert "labelled" not in tab.set(labelled="7").set(data="faithful").address


def test_too_many_labels_and_unknown_axes_are_refused():
    lab = opened("local")
    assert lab.apply({"labelled": ["1-101"]}) == ["You can pin up to 100 labels, not 101."]
    assert "such as fit.x" in lab.apply({"log_axes": ["fit.z"]})[0]


def test_exports_have_the_labels_and_the_log_axes(tab):
    tab.set(labelled="7", log_axes="fit.x").ask("export", names=["view.html"])
    plot = on_paper(tab.lab).plots[0]
    assert plot.x.scale == "log" and list(plot.marks[-2].text) == ["Town 7"]
    assert (plot.marks[-1].x, plot.marks[-1].y) == (TOWNS["people"][6], TOWNS["rent"][6])
    [html] = tab.saved.values()
    assert b"Town 7" in html and b'"title": "rent"' in html and b'"title": "county"' not in html


def test_a_log_axis_needs_positive_data_and_takes_its_linked_axes_along():
    lab = opened("local", "x=people&y=growth&log_axes=kernel.x&log_axes=fit.y", TOWNS)
    (fit, kernel), [sentence] = annotated(lab.view().plots, lab)
    assert (fit.x.scale, kernel.x.scale, fit.y.scale) == ("log", "log", "linear")
    assert (fit.x.low, fit.x.high) == (kernel.x.low, kernel.x.high)
    assert 0 < fit.x.low < TOWNS["people"].min() and "“growth” stays linear" in sentence


def test_a_layer_without_points_does_not_prevent_a_log_axis():
    lab = opened("local", "data=usarrests&x=Assault&y=Murder&degree=0&log_axes=fit.x")
    (fit, kernel), sentences = annotated(lab.view().plots, lab)
    assert any(mark.observations and not mark.observations.count for mark in kernel.marks)
    assert (fit.x.scale, sentences) == ("log", [])


def test_curves_and_bands_bend_on_log_axes():
    ends = np.array([-50.0, 1000])
    marks = [
        observed(Points(theme.DATA, [1, 1000], [2, 3000]), np.array([1, 2])),
        Line(theme.ESTIMATE, [*ends, np.nan, 1, 1], [*(100 + ends), np.nan, 5, 6]),
        Band(theme.BAND, ends, ends - 30, ends + 400),
    ]
    plot = Plot("p", "", Axis("x", -50, 1050), Axis("y", -100, 3100), marks)
    [plot], refused = with_log_axes([plot], ["p.x", "p.y"])
    _, line, band = plot.marks
    gap = np.flatnonzero(np.isnan(line.y))[0]
    assert not refused and np.isnan(line.y).sum() == 1

    def on_screen(x, y, at):
        """The browser joins the corners by lines that are straight on the screen."""
        return np.exp(np.interp(np.log(at), np.log(x), np.log(y)))

    at = np.geomspace(1, 1000, 500)
    assert on_screen(line.x[:gap], line.y[:gap], at) == pytest.approx(100 + at, rel=0.002)
    assert on_screen(band.x, band.high, at) == pytest.approx(400 + at, rel=0.002)
    lower, is_shown = on_screen(band.x, band.low, at), at - 30 > plot.y.low
    assert lower[is_shown] == pytest.approx(at[is_shown] - 30, rel=0.002)
    assert (lower[~is_shown] <= plot.y.low).all()


def test_a_selection_reaches_undrawn_rows_after_the_results_were_freed(tab):
    tab.page._memory.drop_results()
    box = [[2000, 0], [3000, 99]]
    tab.ask("select", lab=tab.lab.key, name="fit", outline=box, how="replace", stroke=1)
    assert len(tab.lab.source.selection) == TOWNS["people"].between(2000, 3000).sum()
