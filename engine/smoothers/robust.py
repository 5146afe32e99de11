"""Robustness iterations for local fits."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, read_only
from ..extent import extent_of
from ..lazy import cached_property
from ..noise.estimation import noise_in_rows
from ..noise.model import Noise
from ..noise.reference import fit_reference
from ..noise.repeated import subject_noise
from ..progress import tracked
from ..sample import Column, Sample
from .linear import Curve, Fit
from .local_smoother import LocalFamily, LocalSmoother
from .model import Model

BISQUARE_CUTOFF = 6
"""A residual of so many times the median absolute residual gets no weight."""


def robust_fit(family: LocalFamily, x: Column, y: ArrayLike, passes: int) -> Fit:
    """Refit `passes` times, weighting each row by bisquare(residual / 6 median |residual|).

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
    smoother = type(fit.smoother)(family, sample, _by_row(fit.smoother.trust, sample))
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

    for number in tracked(range(passes), "Refitting with less weight on outliers"):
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
    """Estimate the noise from the observations that a robust fit has not rejected."""
    cleaned, share = _without_outliers(fit)
    return noise_in_rows(fit.smoother.sample, cleaned, kind).scaled(1 / share)


def robust_model(model: Model, family: LocalFamily, passes: int, kind: str = "auto") -> Model:
    """Estimate a Gaussian model again, with each outlier replaced by the robust fit at its x.

    So outliers decide neither the smoothness nor the bands. `kind` is that of the noise.
    """
    sample, subjects, y = model.sample, model.noise.subjects, model.sample.as_given(model.y)
    # The first robust fit has a smoothness that the outliers helped to choose.
    for _ in range(2):
        fit = robust_fit(model.tune(family).best, sample, y, passes)
        cleaned, share = _without_outliers(fit)
        if subjects:
            noise = subject_noise(sample, cleaned, subjects).scaled(1 / share)
        else:
            noise = robust_noise(fit, kind)
        reference = fit_reference(sample, cleaned, noise)
        model = replace(model, y=cleaned, noise=noise, reference=reference)
    return model


def _without_outliers(fit: Fit) -> tuple[Floats, float]:
    """Return the response with outliers replaced by the fit, and the proportion that is kept."""
    assert isinstance(fit.smoother, LocalSmoother)
    kept = fit.smoother.trust > 0
    return np.where(kept, fit.y, fit.fitted), float(kept.mean())


def _median(values: Floats) -> float:
    """Return the median by one partition. NumPy's uses several, and is three times slower."""
    half = len(values) // 2
    parted = np.partition(values, half)
    upper = parted[half:].min()  # NaN if any value is
    return float(upper if len(values) % 2 else (parted[:half].max() + upper) / 2)


def _bisquare(misses: Floats, scale: Floats | float) -> Floats:
    trust = misses / (BISQUARE_CUTOFF * scale)
    np.square(np.minimum(trust, 1, out=trust), out=trust)
    return np.square(np.subtract(1, trust, out=trust), out=trust)
