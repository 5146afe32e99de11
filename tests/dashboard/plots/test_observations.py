"""Marks of observations know their rows, and the points that they draw include the outliers."""

import numpy as np
import pytest

from smoothlab.dashboard.plots import theme
from smoothlab.dashboard.plots.arranging import MOST_POINTS, drawn_points
from smoothlab.dashboard.plots.marks import Members, Points, Segments
from smoothlab.dashboard.plots.observations import all_places, drawn_places, observed, observed_by
from smoothlab.dashboard.shared.multivariate.colouring import by_groups

COUNT = 60_000
X, Y = np.random.default_rng(1).normal(size=(2, COUNT))
NUMBERS = 2 * np.arange(COUNT) + 1


@pytest.mark.parametrize(
    "mark",
    [
        Points(theme.DATA, X, Y),
        Members(theme.DATA, X, Y, group=NUMBERS % 3),
        Segments(theme.DATA, X, 0, X, Y),
    ],
)
def test_a_thinned_mark_names_its_rows_and_finds_the_others(mark):
    thinned = observed(mark, NUMBERS)
    numbers, x, y = drawn_places(thinned)
    assert len(numbers) == MOST_POINTS
    assert np.array_equal([x, y], [X[numbers // 2], Y[numbers // 2]])
    assert np.array_equal(all_places(thinned), [NUMBERS, X, Y])


def test_the_places_of_other_observations_are_computed_only_on_demand():
    asked = []

    def draw(rows):
        asked.append(len(rows))
        return Points(theme.DATA, X[rows], Y[rows])

    mark = observed_by(draw, NUMBERS, np.arange(10))
    assert asked == [10]
    all_places(mark)
    assert asked == [10, COUNT]


def test_each_colour_stands_for_its_own_group():
    codes = (X > 1).astype(int)
    layers = by_groups("ab", codes).observed(np.column_stack([X, Y]), NUMBERS, drawn_points(X, Y))
    assert sum(len(layer.x) for layer in layers) == MOST_POINTS
    for k, layer in enumerate(layers):
        assert np.array_equal(all_places(layer).numbers, NUMBERS[codes == k])


def test_outliers_are_drawn_even_if_neither_of_their_values_is_extreme():
    x, y = X.copy(), X + 0.05 * Y
    x[:4], y[:4] = (1, -1, 1e9, 0), (-1, 0.5, 0, -40)
    x[4:14], y[4:14] = 2, -2  # a small cluster
    drawn = drawn_points(x, y)
    assert {0, 1, 2, 3} <= set(drawn)
    assert set(range(4, 14)) & set(drawn)
    assert len(np.unique(drawn)) == MOST_POINTS
    assert np.quantile(x[drawn], [0.25, 0.75]) == pytest.approx([-0.67, 0.67], abs=0.12)
