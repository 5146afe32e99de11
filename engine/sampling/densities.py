"""Kernel density estimates from repeated samples of a known density."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..density.estimate import kde
from ..progress import tracked
from ..sample import Sample
from ..truths import NormalMixture
from .estimates import RepeatedEstimates


def numbered_samples(
    truth: NormalMixture, n: int, seed: int, numbers: Sequence[int]
) -> list[Sample]:
    """Draw an independent sample of n values for each number."""
    each = tracked(numbers, "Drawing the samples")
    return [Sample(truth.draw(n, seed, number), quick=True) for number in each]


def repeated_densities(
    samples: Sequence[Sample], bandwidth: float, at: ArrayLike, kernel: str = "gaussian"
) -> RepeatedEstimates:
    """Return each sample's density estimate at some points, all with the same bandwidth."""
    each = tracked(samples, "Estimating each density")
    return RepeatedEstimates(np.array([kde(sample, bandwidth, kernel)(at) for sample in each]))
