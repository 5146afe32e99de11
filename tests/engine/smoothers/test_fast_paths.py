"""Each fast path stays within 0.2% of the curve's range of the exact answer."""

import numpy as np
import pytest

from smoothlab.engine import LocalPolynomial, Loess, Sample, SmoothingSpline, summation
from smoothlab.engine.smoothers import local, smoothing_spline

FAMILIES = {
    "narrow loess": lambda x, width: Loess(0.03, 1),
    "loess parabola": lambda x, width: Loess(0.3, 2),
    "gaussian line": lambda x, width: LocalPolynomial(width / 30, 1),
    "gaussian parabola": lambda x, width: LocalPolynomial(width / 100, 2),
    "uniform line": lambda x, width: LocalPolynomial(width / 10, 1, "uniform"),
    "epanechnikov parabola": lambda x, width: LocalPolynomial(width / 8, 2, "epanechnikov"),
    "stiff spline": lambda x, width: SmoothingSpline().with_df(x, 4),
    "supple spline": lambda x, width: SmoothingSpline().with_df(x, 80),
}


@pytest.mark.parametrize("name", FAMILIES)
def test_against_the_exact_path(awkward_x, name, monkeypatch):
    sample = Sample(awkward_x)
    assert len(sample.values) > smoothing_spline._EXACT_KNOTS
    family = FAMILIES[name](sample, np.ptp(np.quantile(awkward_x, [0.1, 0.9])))
    # Pure noise is the hardest case, since its curve has the smallest range.
    y, grid = np.random.default_rng(1).normal(size=sample.n), sample.grid(100)

    def answers():
        fit = family.fit(sample, y)
        return fit.fitted, fit.predict(grid), fit.df

    *fast, fast_df = answers()
    for module, limit in (
        (summation, "EXACT_POINTS"),
        (local, "EXACT_POINTS"),
        (smoothing_spline, "_EXACT_KNOTS"),
    ):
        monkeypatch.setattr(module, limit, np.inf)
    *exact, exact_df = answers()

    for got, wanted in zip(fast, exact, strict=True):
        np.testing.assert_allclose(
            got, wanted, rtol=0, atol=0.002 * (np.nanmax(wanted) - np.nanmin(wanted))
        )
    assert fast_df == pytest.approx(exact_df, rel=0.005)
