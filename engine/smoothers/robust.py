"""Robustness passes for local fits."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, read_only
from ..extent import extent_of
from ..lazy import cached_property
from ..noise.estimation import estimate_noise
from ..noise.model import Noise
from ..progress import tracked
from ..sample import Column, Sample
from .linear import Curve, Fit
from .local import LocalFamily
from .local_smoother import LocalSmoother


def robust_fit(family: LocalFamily, x: Column, y: ArrayLike, passes: int) -> Fit:
    """Refit `passes` times, each time trusting a row by bisquare(residual / 6 median |residual|).

    The result is not linear in y. Its df and weights are those of the last pass, with the trust
    in each row taken as given.
    """
    if not passes:
        return family.fit(x, y)
    sample, response = Sample.of(x).paired_with(y)
    fit = _refitted(family.bind(sample.in_order()), response.take(sample.order), passes)
    assert isinstance(fit.smoother, LocalSmoother)
    if not fit.smoother.is_robust:
        return Fit(family.bind(sample), response)
    smoother = LocalSmoother(family, sample, _by_row(fit.smoother.trust, sample))
    return _Rearranged(smoother, response, fit)


@dataclass(frozen=True, eq=False)
class _Rearranged(Fit):
    """A fit that was made with the rows in order of x, for the rows as they were given."""

    _in_order: Fit

    @cached_property
    def residuals(self) -> Floats:
        return _by_row(self._in_order.residuals, self.smoother.sample)

    @property
    def _level(self) -> float:
        return self._in_order._level

    @cached_property
    def _curve(self) -> Curve:
        return self._in_order._curve


def _by_row(in_order: Floats, sample: Sample) -> Floats:
    by_row = np.empty(sample.n)
    by_row[sample.order] = in_order
    return read_only(by_row)


def _refitted(plain: LocalSmoother, y: Floats, passes: int) -> Fit:
    _, y = plain.sample.paired_with(y)
    fit, residuals = Fit(plain, y), plain.draft_residuals(y)
    # Judged by the bulk, or a code such as 999999999 would make real residuals look like none.
    low, high = extent_of(y).bulk
    rounding = 1e-9 * (high - low)

    def refit(trust: Floats, *, is_last: bool) -> tuple[Fit, Floats]:
        fit = Fit(smoother := plain.trusting(trust), y)
        return fit, fit.residuals if is_last else smoother.draft_residuals(y)

    for number in tracked(range(passes), "Refitting without stray rows"):
        misses, is_last = np.abs(residuals), number == passes - 1
        # When most rows are fitted exactly the median is 0, and would reject a spike's neighbours.
        scale = median if (median := _median(misses)) > rounding else misses.mean()
        if not scale > rounding:
            break
        fit, residuals = refit(_bisquare(misses, scale), is_last=is_last)
        if np.isnan(residuals).any():
            # One gross outlier drags a whole window off, so each row is held against its window.
            trust = _bisquare(misses, np.maximum(Fit(plain, misses).fitted, scale))
            fit, residuals = refit(trust, is_last=is_last)
            if (lost := np.isnan(residuals)).any():
                fit, residuals = refit(np.where(lost, 1.0, trust), is_last=is_last)
    return fit


def robust_noise(fit: Fit, kind: str = "auto") -> Noise:
    """The noise in the rows that a robust fit has not rejected."""
    assert isinstance(fit.smoother, LocalSmoother)
    kept, sample = fit.smoother.trust > 0, fit.smoother.sample
    noise = estimate_noise(sample, sample.as_given(np.where(kept, fit.y, fit.fitted)), kind)
    serial = None if noise.covariance is None else noise.covariance / kept.mean()
    return replace(noise, variance=noise.variance / kept.mean(), covariance=serial)


def _median(values: Floats) -> float:
    """NumPy's partitions at several places, which is three times slower than at one."""
    half = len(values) // 2
    parted = np.partition(values, half)
    upper = parted[half:].min()  # NaN if any value is
    return float(upper if len(values) % 2 else (parted[:half].max() + upper) / 2)


def _bisquare(misses: Floats, scale: Floats | float) -> Floats:
    trust = misses / (6 * scale)
    np.square(np.minimum(trust, 1, out=trust), out=trust)
    return np.square(np.subtract(1, trust, out=trust), out=trust)
