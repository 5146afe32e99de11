"""Every view that draws observations says which rows they are, and says it truly."""

import numpy as np
import pandas as pd
import pytest

from helpers.labs import in_each_view, opened
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.plots import theme
from smoothlab.dashboard.plots.marks import Points, Segments
from smoothlab.dashboard.plots.observations import all_places, drawn_places

COUNT, MANY_POINTS = 2800, 250
# These plots have many points that are no rows of the table.
NOT_OF_THE_TABLE = {("cca", "chance", "example")}


def survey():
    """More rows than are drawn, in no order, and with blanks."""
    random = np.random.default_rng(0)
    common = random.normal(size=COUNT)
    table = pd.DataFrame({name: 9 + common + random.normal(size=COUNT) for name in "abcd"})
    table["kind"] = random.choice(["p", "q", "r"], COUNT)
    table.loc[::97, ["a", "d"]] = np.nan
    return table


TABLE = survey()


def check_rows(mark, plot):
    drawn, every = drawn_places(mark), all_places(mark)
    assert len(drawn.numbers) == len(drawn.x) and len(every.numbers) == len(every.x)
    assert not np.isin(every.numbers, [2, 3, 4]).any()
    if mark.observations.copies > 1:
        return
    places = pd.DataFrame({"x": every.x, "y": every.y}, index=every.numbers)
    assert places.index.is_unique
    np.testing.assert_allclose(places.loc[drawn.numbers].T, drawn[1:], atol=1e-9)
    for axis, values in ((plot.x, every.x), (plot.y, every.y)):
        if axis.label in [*"abcd"] and mark.role != theme.BEYOND:
            differ = ~np.isclose(values, TABLE[axis.label].to_numpy()[every.numbers - 1])
            assert differ.sum() <= mark.draggable  # the robustness view moves one point


@pytest.mark.parametrize(
    ("key", "query"),
    [*((key, "") for key in LABS), ("density", "group=kind"), ("trend", "group=kind")],
)
def test_no_view_draws_observations_without_their_rows(key, query):
    anonymous, lab = set(), opened(key, f"without=2-4&{query}", TABLE)
    for _ in in_each_view(lab) if lab.views else [lab]:
        for plot in lab.view().plots if lab.reads_table else ():
            observed = [mark for mark in plot.marks if mark.observations]
            for mark in observed:
                check_rows(mark, plot)
            sizes = [
                np.size(mark.x if isinstance(mark, Points) else mark.x0)
                for mark in plot.marks
                if isinstance(mark, Points | Segments)
            ]
            if not observed and max(sizes, default=0) > MANY_POINTS:
                anonymous.add((key, lab.fields().get("show", [""])[0], plot.name))
    assert anonymous <= NOT_OF_THE_TABLE


@pytest.mark.parametrize("key", ["local", "splines", "smoothing-spline"])
def test_each_weight_of_an_equivalent_kernel_belongs_to_its_row(key):
    """The fit at the probe is the sum of each weight times the response in that weight's row."""
    table = TABLE[:120]
    lab = opened(key, "without=2-4&x=a&y=b&show=weights&probe=9", table)
    (plot,) = (plot for plot in lab.view().plots if plot.name == "kernel")
    stems = [drawn_places(mark) for mark in plot.marks if mark.observations]
    fit = sum(weights @ table["b"].to_numpy()[numbers - 1] for numbers, _, weights in stems)
    assert fit == pytest.approx(lab.results()["probe"]["fit"], rel=2e-3)


@pytest.mark.parametrize("key", ["density", "density-2d", "local", "trend"])
def test_the_notice_of_an_outlier_beyond_the_plot_gives_its_row(key):
    table = TABLE[:120].assign(a=lambda table: table["a"].mask(table.index == 11, 900))
    lab = opened(key, "without=2-4&x=a" + ("" if key == "density" else "&y=b"), table)
    (notice,) = (each for each in lab.notices() if each.code == "far_values")
    assert "as far as 900 in row 12." in notice.message
    assert lab.apply({notice.option: [*notice.answers]}) == [] and lab.far
