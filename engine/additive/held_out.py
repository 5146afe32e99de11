"""Cross-validation of an additive fit at its own penalties, by one step of scoring."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Indices
from ..progress import tracked
from .dependence import Dependence
from .scoring import Scoring
from .system import Products, Solution, grouped

# A weight of exactly 0 would leave no estimate for a category that lies in a single fold.
_LEFT_OUT = 1e-9


def held_out_sums(scoring: Scoring, found: Solution, sums: Floats, rows: Indices) -> Floats:
    """The `sums` of some rows, each from the fit without it, or without its fold."""
    if scoring.noise.dependence:
        return _without_folds(scoring, found, sums, rows, scoring.noise.dependence)
    functions = scoring.design.raw[rows] @ scoring.design.layout.mix
    residuals, weights = (part[rows] for part in scoring.working(sums))
    leverages = weights * ((functions @ found.inverse) * functions).sum(axis=1)
    return np.asarray(sums[rows] - residuals * leverages / np.maximum(1 - leverages, 1e-9))


def _without_folds(
    scoring: Scoring, found: Solution, sums: Floats, rows: Indices, dependence: Dependence
) -> Floats:
    design, (residuals, weights) = scoring.design, scoring.working(sums)
    layout, response, of_row = design.layout, sums + residuals, dependence.groups
    # The rows are passed over once, and each fit adds up the products of the folds.
    parts = {
        fold: Products.of(layout, design.raw[own], response[own], weights[own])
        for fold in np.unique(dependence.folds).tolist()
        for own in [np.flatnonzero(dependence.folds[of_row] == fold)]
    }
    by_group = grouped(design.raw, response, weights, of_row)
    folds, held_out = dependence.folds[of_row[rows]], np.empty(len(rows))
    for fold in tracked(np.unique(folds).tolist(), "Leaving out each fold in turn"):
        kept = dependence.folds != fold
        shares = [_LEFT_OUT if other == fold else 1 for other in parts]
        products = Products.total(list(parts.values()), shares).correlated(
            layout,
            csr_array(by_group * np.sqrt(np.where(kept, 1, _LEFT_OUT))[:, None]),
            dependence.among(kept),
        )
        mixed = layout.mix @ Solution(products, found.penalties).coefficients
        held_out[folds == fold] = design.raw[rows[folds == fold]] @ mixed
    return held_out
