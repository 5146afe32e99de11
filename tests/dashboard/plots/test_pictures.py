"""The numbers that a tooltip reads from the shades of a picture."""

import numpy as np
import pytest

from smoothlab.dashboard.plots import theme
from smoothlab.dashboard.plots.elements import columns, numbers_of_shades
from smoothlab.dashboard.plots.marks import Axis, Picture, ShadeScale


def read_back(values, scale):
    mark, axis = Picture(theme.ESTIMATE, [values], (0, 1), (0, 1), scale), Axis("", 0, 1)
    shades = np.ravel(columns(mark, axis, axis)["image"]).astype(int)
    return numbers_of_shades(mark)[shades + 127]


def test_correlations_have_two_decimals():
    values = np.linspace(-1, 1, 301)
    found = read_back(values, ShadeScale(1))
    assert found == pytest.approx(values, abs=0.01) and found == pytest.approx(found.round(2))


def test_a_map_gives_its_heights_but_none_for_a_blank_or_a_clipped_cell():
    heights = np.array([1500, 1950, 2000, 2333, 9000, np.nan])
    values = ((heights - 2000) / 1000).clip(-0.9, 0.9)
    found = read_back(values, ShadeScale(1000, 2000, clipped_at=0.9))
    assert found[:4] == pytest.approx(heights[:4], abs=10)
    assert found[4] == np.inf and np.isnan(found[5])
