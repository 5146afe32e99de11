"""Robustness passes for local fits."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..extent import extent_of
from ..noise.estimation import estimate_noise
from ..noise.model import Noise
from ..progress import tracked
from ..sample import Column
from .linear import Fit
from .local import LocalFamily, LocalSmoother


def robust_fit(family: LocalFamily, x: Column, y: ArrayLike, passes: int) -> Fit:
    """Refit `passes` times, each time trusting a row by bisquare(residual / 6 median |residual|).

    The result is not linear in y. Its df and weights are those of the last pass, with the trust
    in each row taken as given.
    """
    fit = family.fit(x, y)
    if not passes:
        return fit
    sample = fit.smoother.sample
    # Judged by the bulk, or a code such as 999999999 would make real residuals look like none.
    rounding = 1e-9 * np.ptp(extent_of(fit.y).bulk)
    for _ in tracked(range(passes), "Refitting without stray rows"):
        misses = np.abs(fit.residuals)
        # When most rows are fitted exactly the median is 0, and would reject a spike's neighbours.
        scale = next((s for s in (np.median(misses), misses.mean()) if s > rounding), None)
        if scale is None:
            break
        refit = _trusting(family, fit, _bisquare(misses, scale))
        if np.isnan(refit.residuals).any():
            # One gross outlier drags a whole window off, so each row is held against its window.
            nearby = Fit(family.bind(sample), misses).fitted
            trust = _bisquare(misses, np.maximum(nearby, scale))
            refit = _trusting(family, fit, trust)
            if (lost := np.isnan(refit.residuals)).any():
                refit = _trusting(family, fit, np.where(lost, 1.0, trust))
        fit = refit
    return fit


def robust_noise(fit: Fit, kind: str = "auto") -> Noise:
    """The noise in the rows that a robust fit has not rejected."""
    assert isinstance(fit.smoother, LocalSmoother)
    kept, sample = fit.smoother.trust > 0, fit.smoother.sample
    noise = estimate_noise(sample, sample.as_given(np.where(kept, fit.y, fit.fitted)), kind)
    serial = None if noise.covariance is None else noise.covariance / kept.mean()
    return replace(noise, variance=noise.variance / kept.mean(), covariance=serial)


def _bisquare(misses: Floats, scale: Floats | float) -> Floats:
    return (1 - np.minimum(misses / (6 * scale), 1) ** 2) ** 2


def _trusting(family: LocalFamily, fit: Fit, trust: Floats) -> Fit:
    return Fit(LocalSmoother(family, fit.smoother.sample, trust), fit.y)
