"""A coverage experiment, which draws new noise on the same x and recomputes the band each time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Mask, Result, as_floats
from ..lazy import cached_property
from ..noise.estimation import estimate_noise
from ..noise.model import Noise, known_noise
from ..noise.reference import KNOTS, ReferenceCurve, fit_reference, reference_basis
from ..progress import tracked
from ..risk import PointwiseRisk
from ..sample import Sample
from ..truths import KnownCurve, KnownNoise
from .bands import bands_from
from .linear import Smoother
from .spread import FitVariance


@dataclass(frozen=True, eq=False)
class SimulatedResponses(Result):
    """Responses from one true curve on one x, each with its own estimated noise model."""

    truth: KnownCurve
    noise: Noise
    responses: Floats
    models: Sequence[Noise]
    sample: Sample

    @cached_property
    def references(self) -> Sequence[ReferenceCurve]:
        """Each response's own reference curve."""
        basis = reference_basis(self.sample, KNOTS[0])
        pairs = list(zip(self.responses, self.models, strict=True))
        each = tracked(pairs, "Estimating the bias in each sample")
        return [fit_reference(self.sample, y, model, basis) for y, model in each]


def redraw(
    sample: Sample, truth: KnownCurve, noise: KnownNoise, count: int, seed: int, model: str = "auto"
) -> SimulatedResponses:
    """Simulate `count` new responses. `model` is the kind of noise that the bands will assume."""
    responses = truth(sample.x) + [noise.draw(sample.x, seed, r) for r in range(1, count + 1)]
    each = tracked(responses, "Drawing new samples")
    models = [estimate_noise(sample, sample.as_given(y), model) for y in each]
    return SimulatedResponses(truth, known_noise(sample, noise), responses, models, sample)


@dataclass(frozen=True, eq=False)
class Coverage(Result):
    """The results of the experiment, with a row for each sample and a column for each point."""

    risk: PointwiseRisk
    curves: Floats
    standard_errors: Floats
    pointwise_multiples: Floats
    simultaneous_multiples: Floats

    @property
    def of_truth(self) -> Floats:
        """At each point, the proportion of pointwise bands that contain the true curve."""
        return self._along(self._contains(self.risk.truth, self.pointwise_multiples))

    @property
    def of_mean(self) -> Floats:
        """At each point, the proportion of pointwise bands that contain the expected fit."""
        return self._along(self._contains(self.risk.mean, self.pointwise_multiples))

    @property
    def truth_held(self) -> float:
        """The mean of `of_truth` over all points."""
        return float(np.nanmean(self.of_truth))

    @property
    def mean_held(self) -> float:
        return float(np.nanmean(self.of_mean))

    @property
    def whole_truth(self) -> float:
        """The proportion of simultaneous bands that contain the whole true curve."""
        return float(
            self._contains(self.risk.truth, self.simultaneous_multiples).all(axis=1).mean()
        )

    @property
    def whole_mean(self) -> float:
        return float(self._contains(self.risk.mean, self.simultaneous_multiples).all(axis=1).mean())

    @property
    def bias_in_sds(self) -> Floats:
        """The absolute bias at each point, divided by the standard deviation of the fit."""
        return self._in_sds(np.abs(self.risk.bias))

    @property
    def claimed_sd(self) -> Floats:
        """The mean standard error, divided by the standard deviation of the fit. It should be 1."""
        return self._in_sds(self.standard_errors.mean(axis=0))

    def _in_sds(self, lengths: Floats) -> Floats:
        sd = np.sqrt(self.risk.variance)
        return np.divide(lengths, sd, out=np.full(len(sd), np.nan), where=sd > 0)

    def _contains(self, curve: Floats, multiples: Floats) -> Mask:
        """Return where each band contains `curve`. A gap in the fit does not count as a miss."""
        return ~(np.abs(self.curves - curve) > multiples[:, None] * self.standard_errors)

    def _along(self, holds: Mask) -> Floats:
        return np.where(np.isnan(self.risk.mean), np.nan, holds.mean(axis=0))


def coverage(
    smoother: Smoother[Any],
    redraws: SimulatedResponses,
    at: ArrayLike,
    level: float = 0.95,
    *,
    with_bias: bool = False,
) -> Coverage:
    """Fit each response with the same smoother, and measure the coverage of its bands."""
    references = redraws.references if with_bias else [None] * len(redraws.models)
    spread = FitVariance(smoother, as_floats(at))
    curves = smoother.apply(redraws.responses, spread.at)
    made = [
        bands_from(curve, spread, model, level, reference)
        for curve, model, reference in zip(curves, redraws.models, references, strict=True)
    ]
    return Coverage(
        smoother.risk(redraws.truth, redraws.noise, spread.at),
        curves,
        np.array([band.standard_error for band in made]),
        np.array([band.pointwise_multiple for band in made]),
        np.array([band.simultaneous_multiple for band in made]),
    )
