"""Which rows a gesture selects, and how they are marked."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from smoothlab.dashboard.plots import theme
from smoothlab.dashboard.plots.live import structure
from smoothlab.dashboard.plots.marks import Axis, Bubbles, Line, Plot, Points, Segments, Selected
from smoothlab.dashboard.plots.observations import observed
from smoothlab.dashboard.plots.selecting import (
    nearest_row,
    rows_within,
    selects_along,
    with_selection,
)
from smoothlab.datasets import RowSet

X, Y = np.random.default_rng(0).uniform(0.01, 1, (2, 20_000))
NUMBERS, DRAWN = 2 * np.arange(1, 20_001), np.arange(0, 20_000, 10)
CURVE = Line(theme.ESTIMATE, [0, 1], [0, 1])


def plot_of(*marks, scale="linear"):
    marks = marks or [observed(Points(theme.DATA, X, Y), NUMBERS, DRAWN)]
    return Plot("p", "", Axis("x", 0.01, 1, scale), Axis("y", 0, 1), [*marks, CURVE])


def test_a_box_covers_the_rows_that_are_not_drawn_too():
    found = rows_within(plot_of(), np.array([[0.6, 0.2], [0.3, 0.9]]))
    assert_array_equal(found.numbers, NUMBERS[(X >= 0.3) & (X <= 0.6) & (Y >= 0.2) & (Y <= 0.9)])


@pytest.mark.parametrize("direction", [1, -1])
def test_a_lasso_follows_its_outline_into_a_bay(direction):
    corners = np.array([[0.1, 0.1], [0.9, 0.1], [0.9, 0.9], [0.5, 0.5], [0.1, 0.9]])[::direction]
    is_inside = (abs(X - 0.5) < 0.4) & (Y > 0.1) & (abs(X - 0.5) > Y - 0.5)
    assert_array_equal(rows_within(plot_of(), corners).numbers, NUMBERS[is_inside])


def test_a_lasso_that_goes_round_twice_still_holds_its_inside():
    turns = np.linspace(0, 4 * np.pi, 900)
    found = rows_within(plot_of(), 0.5 + 0.3 * np.column_stack([np.cos(turns), np.sin(turns)]))
    radius = np.hypot(X - 0.5, Y - 0.5)
    assert found.holds(NUMBERS[radius < 0.2999]).all()
    assert not found.holds(NUMBERS[radius > 0.3]).any()


def test_a_lassos_edges_are_straight_on_a_log_axis():
    found = rows_within(plot_of(scale="log"), np.array([[0.01, 0], [1, 1], [1, 0]]))
    assert_array_equal(found.numbers, NUMBERS[1 + np.log10(X) / 2 > Y])


def test_over_a_rug_only_the_range_counts():
    plot = plot_of(observed(Segments(theme.DATA, X, 0, X, 0.03), NUMBERS, DRAWN))
    assert (selects_along(plot), selects_along(plot_of())) == ("x", "xy")
    found = rows_within(plot, np.array([[0.2, 0.7], [0.25, 0.8]]))
    assert_array_equal(found.numbers, NUMBERS[(X >= 0.2) & (X <= 0.25)])


def test_a_tap_takes_the_nearest_drawn_point_within_its_reach():
    place = np.array([X[30], Y[30]])
    assert nearest_row(plot_of(), place + [[-0.05], [0.051]]) == RowSet([NUMBERS[30]])
    assert not nearest_row(plot_of(), np.array([[2.0, 2], [3, 3]]))


def test_rings_mark_the_drawn_points_of_a_large_selection_and_all_of_a_small_one():
    groups = [np.flatnonzero(side) for side in (Y < 0.5, Y >= 0.5)]
    marks = [
        observed(Points(theme.DATA, X, Y), NUMBERS, np.intersect1d(DRAWN, each), each)
        for each in groups
    ]
    for rows, marked in ((X > 0.5, DRAWN[X[DRAWN] > 0.5]), (X > 0.998, X > 0.998)):
        [plot] = with_selection([plot_of(*marks)], RowSet(NUMBERS[rows]))
        *_, rings, curve = plot.marks
        assert isinstance(rings, Selected) and curve is CURVE
        assert sorted(zip(rings.x, rings.y, strict=True)) == sorted(
            zip(X[marked], Y[marked], strict=True)
        )


def test_a_selection_needs_no_new_figure_and_has_one_key():
    plots = [plot_of(CURVE), plot_of(), plot_of()]
    before, after = with_selection(plots, None), with_selection(plots, RowSet([2]))
    assert [*map(structure, before)] == [*map(structure, after)]
    assert [[mark.label for mark in plot.marks if mark.label] for plot in after] == [
        [],
        ["Selected"],
        [],
    ]
    assert after[0] is plots[0] and not selects_along(plots[0])


def test_rings_differ_in_colour_from_the_bubbles_under_them():
    plot = plot_of(Bubbles(theme.PROBE, X[:9], Y[:9], 9), *plot_of().marks[:1])
    before, after = (with_selection([plot], rows)[0] for rows in (None, RowSet([2])))
    (rings,) = (mark for mark in after.marks if isinstance(mark, Selected))
    assert rings.role.colour != theme.PROBE.colour and structure(before) == structure(after)
