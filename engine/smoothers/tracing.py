"""A fitted curve evaluated on a grid, for drawing."""

from dataclasses import dataclass
from math import ceil, log2

import numpy as np

from ..arrays import Floats, Mask, Result
from ..errors import Notice, quoted
from .linear import Family, Fit, Smoother

FEWEST_POINTS, _MOST_POINTS = 256, 4096
_FEWEST_BAND_POINTS, _MOST_BAND_POINTS = 64, 256
_POINTS_PER_DF = 4


@dataclass(frozen=True, eq=False)
class CurveOnGrid(Result):
    """The curve on a grid, on the scale of y, with NaN in its gaps."""

    x: Floats
    y: Floats
    notices: tuple[Notice, ...]
    linear: Floats
    """The same on the scale of the link."""

    @property
    def isolated(self) -> Mask:
        """The points with a gap on both sides, which a line would not show."""
        known = np.pad(~np.isnan(self.y), 1)
        return known[1:-1] & ~known[:-2] & ~known[2:]


def band_grid(smoother: Smoother[Family]) -> Floats:
    """Return a coarse grid for standard errors, which are smoother than the fit and cost more."""
    return smoother.sample.grid(_in_doublings(smoother.df, _FEWEST_BAND_POINTS, _MOST_BAND_POINTS))


def _in_doublings(df: float, fewest: int, most: int) -> int:
    """Round a grid's size to a doubling, so that it rarely changes while a parameter moves."""
    return int(min(max(2 ** ceil(log2(_POINTS_PER_DF * max(df, 1))), fewest), most))


def trace(fit: Fit, corners: Floats | None = None) -> CurveOnGrid:
    """Evaluate a fit on a grid fine enough for its df, and on both sides of any `corners`."""
    sample = fit.smoother.sample
    x = sample.grid(_in_doublings(fit.df, FEWEST_POINTS, _MOST_POINTS))
    if corners is not None:
        x = np.union1d(x, [corners - 1e-9 * sample.span, corners])
    y = fit.distribution.mean(linear := fit.predict(x))
    low, high = sample.extent.bulk
    if not np.isnan(y[(x >= low) & (x <= high)]).any():
        return CurveOnGrid(x, y, (), linear)
    message = (
        "The curve has gaps where the window contains too few distinct values of "
        f"{quoted(sample.name)}. To close the gaps, widen the window or lower the degree."
    )
    return CurveOnGrid(x, y, (Notice("gaps", message, (sample.name,)),), linear)
