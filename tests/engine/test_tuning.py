import numpy as np
import pytest

from smoothlab import engine
from smoothlab.engine import Refusal
from smoothlab.engine.tuning import crossing, minimise


def bowl(centre):
    return lambda value: np.log(value / centre) ** 2


@pytest.mark.parametrize("centre", [0.5, 1.003, 7, 99.9, 200])
def test_the_optimum_is_found_inside_the_range_and_a_little_beyond(centre):
    search = minimise(bowl(centre), 1, 100, name="h")
    assert search.best == pytest.approx(centre, rel=1e-5)
    assert search.notices == ()


@pytest.mark.parametrize(("centre", "side"), [(1e-9, "smallest"), (1e9, "largest")])
def test_an_optimum_that_stays_on_the_edge_is_said_to(centre, side):
    [notice] = minimise(bowl(centre), 1, 100, name="h").notices
    assert notice.code == "optimum_on_edge" and side in notice.message


def test_the_deeper_of_two_minima_wins():
    search = minimise(lambda v: min(bowl(2)(v) + 0.1, bowl(50)(v)), 1, 100, name="h")
    assert search.best == pytest.approx(50, rel=1e-5)


def test_undefined_scores_are_passed_over():
    search = minimise(lambda v: np.nan if v < 9.5 else bowl(10)(v), 1, 100, name="h")
    assert search.best == pytest.approx(10, rel=1e-5)
    with pytest.raises(Refusal, match="The h cannot be chosen"):
        minimise(lambda v: np.nan, 1, 100, name="h")


def test_a_crossing_is_found_on_either_side_or_not_at_all():
    for root in (0.03, 40):
        assert crossing(lambda v, root=root: root - v, 1, factor=2, steps=8) == pytest.approx(root)
    assert crossing(lambda v: 1e6 - v, 1, factor=2, steps=8) is None


@pytest.mark.parametrize("family", [engine.RegressionSpline(), engine.Loess()])
def test_a_stepped_search_says_when_it_ends_on_its_rough_edge(family):
    x = np.linspace(0, 1, 2000)
    noise = np.random.default_rng(0).normal(0, 0.01, len(x))
    [notice] = engine.tune(family, x, np.sin(170 * x) + noise / 100).notices
    assert notice.code == "optimum_on_edge"
    assert not engine.tune(family, x, np.sin(9 * x) + noise).notices
    assert not engine.tune(family, x, x + noise).notices
