"""Serial noise: AR(1) along x or along the order of x, with an independent part beside it."""

from collections.abc import Iterator
from math import exp, sqrt
from operator import itemgetter

import numpy as np
from scipy.optimize import minimize_scalar

from ..arrays import Floats, evenly_picked
from ..cells import Cells
from .trend import Correlation, Trend, TrendFit

_INDEPENDENT_SHARES = (0.1, 0.3, 0.6)
_POOLED_SHARES = (0.8, 0.95, 1.0)
# What a parameter must gain in deviance: the 95% point of chi-square.
_WORTHWHILE = 3.84
_MOST_PAIRS, _LEAST_CORRELATION, _LEAST_Z = 20_000, 0.1, 1.5


def seems_serial(residuals: Floats) -> bool:
    """Return whether neighbours are correlated, both in their values and in their ranks.

    Ranks keep a missed jump from counting much. But alone they mislead for a response with few
    values, where neighbours with the same value have almost the same residual.
    """
    first = evenly_picked(len(residuals) - 1, _MOST_PAIRS)
    pairs = np.array([residuals[first], residuals[first + 1]])
    least = max(_LEAST_CORRELATION, _LEAST_Z / sqrt(len(first)))
    ranks = pairs.argsort(axis=1).argsort(axis=1)
    return bool(np.ptp(pairs, axis=1).all()) and all(
        np.asarray(np.corrcoef(each))[0, 1] > least for each in (ranks, pairs)
    )


def fit_serial(trend: Trend, cells: Cells, sizes: Floats) -> TrendFit:
    """Return the most likely correlation, for noise of these relative `sizes` in the cells.

    The independent part must earn its place.
    """
    own = cells.mass.mean() / cells.mass

    def best_for(gaps: Floats, share: float) -> tuple[float, Correlation]:
        tried: list[tuple[float, Correlation]] = []

        def deviance(log_range: float) -> float:
            carried = np.exp(-np.minimum(gaps / exp(log_range), 100))
            correlation = Correlation(carried, 1 - share, share * own, sizes)
            tried.append((trend.deviance(correlation), correlation))
            return tried[-1][0]

        # A correlation that lasts for over a tenth of the data is a trend by another name.
        bounds = (np.log(0.3), np.log(max(len(cells) / 10, 2)))
        if share == 1:  # nothing is left to fade
            deviance(bounds[0])
        else:
            minimize_scalar(deviance, bounds=bounds, method="bounded", options={"xatol": 0.1})
        return min(tried, key=itemgetter(0))

    distances = list(_cell_distances(cells))
    plain_deviance, plain = min((best_for(gaps, 0) for gaps in distances), key=itemgetter(0))
    # Within a cell of many rows the correlation can fade altogether.
    shares = _INDEPENDENT_SHARES + (_POOLED_SHARES if cells.sizes.max() > 1 else ())
    mixed_deviance, mixed = min((best_for(distances[-1], s) for s in shares), key=itemgetter(0))
    return trend.fit(mixed if mixed_deviance < plain_deviance - _WORTHWHILE else plain)


def _cell_distances(cells: Cells) -> Iterator[Floats]:
    """Return the distances between cells: in rank, if that differs from x, and in x."""
    by_x, by_order = np.diff(cells.centres), (cells.sizes[1:] + cells.sizes[:-1]) / 2
    by_x, by_order = by_x / np.median(by_x), by_order / np.median(by_order)
    if not np.allclose(by_x, by_order, rtol=0.2):
        yield by_order
    yield by_x
