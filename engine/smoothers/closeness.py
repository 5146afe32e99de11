"""The automatic criterion: a fit's expected error under the reference curve's posterior."""

import numpy as np

from ..arrays import evenly_picked
from ..noise.model import Noise
from ..noise.reference import ReferenceCurve
from ..sample import Sample
from .linear import Fit
from .tracing import FEWEST_POINTS

_POINTS_BY_RANK = 160
_GAP_FACTOR = 1000


class ExpectedError:
    """The expected squared error of a fit in predicting a new y. Call it with the fit.

    It is the fit's squared distance from the reference curve, plus that curve's variance, plus
    the noise. A degree of freedom beyond the reference's own is charged the variance that it adds,
    so that a few outlying points cannot draw the whole curve into the noise.
    """

    def __init__(self, sample: Sample, noise: Noise, reference: ReferenceCurve) -> None:
        # A curve is also judged between the values of x, where it is drawn and used.
        by_rank = sample.values[evenly_picked(len(sample.values), _POINTS_BY_RANK)]
        self._at = at = np.union1d(sample.grid(FEWEST_POINTS), by_rank)
        middles = sample.mass_below[:-1] + sample.mass / 2
        below = np.interp((at[1:] + at[:-1]) / 2, sample.values, middles)
        self._shares = np.diff([0, *below, sample.total]) / sample.n
        self._in_bulk = (at >= sample.extent.bulk[0]) & (at <= sample.extent.bulk[1])
        self._reference = reference(at)
        uncertainty = self._shares @ reference.variance_of(reference.functions(at))
        variance = float(noise.variance[noise.cells.of_row].mean())
        self._least = float(uncertainty) + variance
        self._free_df, self._charge = reference.df, variance / sample.n

    def at_least(self, df: float) -> float:
        """Return the error of a fit with this df that would coincide with the reference curve."""
        return self._least + self._charge * max(df - self._free_df, 0)

    def __call__(self, fit: Fit) -> float:
        misses = fit.predict(self._at) - self._reference
        gaps = np.isnan(misses)
        error = self.at_least(fit.df) + float(self._shares[~gaps] @ misses[~gaps] ** 2)
        # A curve with gaps is chosen only if every curve has them.
        return error * (1 + _GAP_FACTOR * np.count_nonzero(gaps & self._in_bulk))
