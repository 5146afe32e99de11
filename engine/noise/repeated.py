"""Noise that the rows of one subject share.

A random level for each subject guides the smoothness. The covariance that the bands use is a
sandwich estimate, which also holds where subjects fan out or each has a curve of its own.
"""

from dataclasses import replace
from math import exp, log

import numpy as np
from scipy.optimize import minimize_scalar

from ..arrays import Floats, blocks
from ..sample import Sample
from ..subjects import Subjects
from .model import Noise
from .reference import KNOTS, CellData, ReferenceCurve, fit_reference, reference_basis
from .varying import independent_noise

CONVINCING_GAIN = 5.41
"""In deviance: the likelihood ratio test of a variance, at the 1% level."""
_BETWEEN_RANGE = (1e-4, 1e4)
_MOST_LEVERAGE, _SUMS_AT_ONCE = 0.9, 50_000


def subject_levels(sample: Sample, y: Floats, subjects: Subjects) -> tuple[float, float]:
    """Return the variance of the subjects' intercepts, and the fall in deviance that they give.

    The first is a ratio to the variance of the noise in a row of weight 1, chosen by REML.
    """
    data = CellData(sample, y, reference_basis(sample, KNOTS[0]))
    unit = sample.n / sample.total

    def deviance(between: float) -> float:
        return data.with_subjects(subjects, between).posterior.deviance

    found = minimize_scalar(
        lambda position: deviance(unit * exp(position)),
        bounds=(log(_BETWEEN_RANGE[0]), log(_BETWEEN_RANGE[1])),
        method="bounded",
        options={"xatol": 0.05},
    )
    return unit * exp(found.x), deviance(0) - float(found.fun)


def subject_noise(sample: Sample, y: Floats, subjects: Subjects) -> Noise:
    """Estimate the noise in the rows used, allowing any correlation within a subject."""
    subjects.require_enough()
    cells, between = sample.cells, subject_levels(sample, y, subjects)[0]
    guide = replace(Noise.of_size(1, cells), subjects=subjects, between_subjects=between)
    reference = fit_reference(sample, y, guide)
    residuals = y - sample.at_rows(reference(sample.values))

    sums = subjects.sums(sample.weights * residuals, cells).tocoo()
    # A subject pulls the curve towards itself, which makes its residuals too small.
    leverages = _own_shares(sample, subjects, between, reference, *sums.coords)
    sums.data /= cells.mass[sums.coords[1]] * np.sqrt(1 - leverages.clip(0, _MOST_LEVERAGE))
    return replace(
        guide,
        kind="subjects",
        variance=independent_noise(sample, residuals, reference.df).variance,
        df=max(subjects.effective_count - 1, 1),
        covariance=(sums.T @ sums).toarray(),
    )


def _own_shares(
    sample: Sample,
    subjects: Subjects,
    between: float,
    reference: ReferenceCurve,
    subject: np.ndarray,
    cell: np.ndarray,
) -> Floats:
    """Return for each pair of a subject and a cell that subject's total weight in the fit there."""
    functions = reference.functions(sample.cells.centres)
    masses = subjects.sums(sample.weights, sample.cells)
    pulls, totals = functions @ reference.posterior.inverse, masses.sum(axis=1)
    shares = np.empty(len(cell))
    for block in blocks(len(cell), _SUMS_AT_ONCE):
        present, place = np.unique(subject[block], return_inverse=True)
        sums = (masses[present] @ functions)[place]
        shares[block] = np.einsum("ij,ij->i", sums, pulls[cell[block]])
    return shares / (1 + between * totals[subject])
