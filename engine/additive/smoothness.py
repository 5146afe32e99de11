"""Each term's λ: chosen by REML, or such that the term has given degrees of freedom.

Here `lams` has an entry for every term. It has no effect on a term that is not smooth.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from math import log

import numpy as np

from ..arrays import Floats
from ..lazy import cached_property
from ..terms.bases import SplineBasis
from ..tuning import crossing
from .design import Design
from .scoring import Scoring
from .system import Products, Solution, reml

MOST_AUTOMATIC_DF = 25
_STARTING_TRACE, _LINE_TRACE = 5, 2.001
_MOST_ROUNDS, _CLOSE_DF, _SETTLED = 25, 1e-3, 2e-3


@dataclass(frozen=True, eq=False)
class Penalised:
    """A λ for each term, and the solution that they give."""

    scoring: Scoring
    lams: Floats
    solution: Solution

    @staticmethod
    def at(scoring: Scoring, lams: Floats, start: Solution | None = None) -> "Penalised":
        penalties = scoring.design.layout.penalties(lams)
        return Penalised(scoring, lams, scoring.solve(penalties, start))

    @property
    def dfs(self) -> Floats:
        """Each term's part of the trace of the hat matrix. The intercept has the remaining 1."""
        return self.scoring.design.layout.members @ self.solution.df_shares


class AutomaticSmoothness:
    """REML's choice of every λ, with no term above `MOST_AUTOMATIC_DF`. It is made when needed."""

    def __init__(self, scoring: Scoring) -> None:
        self.scoring = scoring

    @cached_property
    def chosen(self) -> Penalised:
        return with_df(self._unlimited, dict.fromkeys(self.capped_terms, MOST_AUTOMATIC_DF))

    @cached_property
    def capped_terms(self) -> list[int]:
        """The smooth terms to which REML alone would give more than the limit."""
        terms = enumerate(zip(self.scoring.design.layout.bases, self._unlimited.dfs, strict=True))
        return [k for k, (basis, df) in terms if basis.kind == "smooth" and df > MOST_AUTOMATIC_DF]

    @cached_property
    def _unlimited(self) -> Penalised:
        return by_reml(self.scoring)


def _lams_at_trace(design: Design, trace: float | Floats, weights: float | Floats) -> Floats:
    """The λ at which each term's own smoother has this trace, for rows of these weights."""
    traces = np.broadcast_to(trace, len(design.bases))
    found = [
        basis.lam_for(each) if isinstance(basis, SplineBasis) else 1.0
        for basis, each in zip(design.layout.bases, traces, strict=True)
    ]
    return np.array(found) * weights


def reml_range(design: Design, products: Products) -> tuple[Floats, Floats]:
    """Where the search starts, and its two bounds: a line, and a term that is all but free."""
    layout, information = design.layout, products.gram.diagonal()
    # The functions are orthonormal in the rows, so the diagonal holds their mean weights.
    weights = layout.members @ information / layout.members.sum(axis=1)
    spare_rows = (design.inputs.n - np.count_nonzero(layout.roughness == 0)) / len(design.bases)
    most = np.minimum(layout.members.sum(axis=1) + 0.99, 2 + spare_rows / 2)
    start, *bounds = (
        _lams_at_trace(design, t, weights) for t in (_STARTING_TRACE, most, _LINE_TRACE)
    )
    return start.clip(*bounds), np.array(bounds)


def by_reml(scoring: Scoring) -> Penalised:
    """All λ chosen together. Beyond the Gaussian, each round chooses for the last working model."""
    design = scoring.design
    products = scoring.products(np.zeros(len(design.layout.roughness)))
    lams, bounds = reml_range(design, products)
    rows = design.inputs.n if scoring.has_dispersion else 0
    if scoring.is_gaussian:
        return Penalised.at(scoring, reml(design.layout, products, bounds, lams, rows))
    found = Penalised.at(scoring, lams)
    for _ in range(_MOST_ROUNDS):
        before, scoring = found, scoring.refitted(found.solution)
        products = scoring.products(before.solution.coefficients)
        lams = reml(design.layout, products, bounds, before.lams, rows)
        found = Penalised.at(scoring, lams, before.solution)
        if np.abs(np.log(found.dfs.clip(1e-3) / before.dfs.clip(1e-3))).max() < _SETTLED:
            break
    return found


def with_df(start: Penalised, wanted: Mapping[int, float]) -> Penalised:
    """From `start`, with these terms' λ moved until they have the `wanted` df, or the nearest."""
    found, scoring = start, start.scoring
    for _ in range(_MOST_ROUNDS):
        lams, dfs = found.lams.copy(), found.dfs
        for term, df in wanted.items():
            if abs(dfs[term] - df) > _CLOSE_DF:
                lams[term] = _lam_for_df(found, term, df)
        if np.allclose(lams, found.lams, rtol=1e-6, atol=0):
            break
        found = Penalised.at(scoring, lams, found.solution)
    return found


def _lam_for_df(found: Penalised, term: int, df: float) -> float:
    """Exact while the other λ and the weights stay as they are."""
    layout, solution = found.scoring.design.layout, found.solution
    basis, lam = layout.bases[term], float(found.lams[term])
    assert isinstance(basis, SplineBasis)
    lost, _ = solution.penalty_shares(layout.members[term] & (layout.roughness > 0))
    bends = min(max(df - 1, 1e-6), len(lost) - 1e-6)

    def excess(factor: float) -> float:
        return log(((1 - lost) / (1 - lost + factor * lost)).sum() / bends)

    factor = crossing(excess, 1, factor=100, steps=20) or 1.0
    least, most = (basis.lam_for(trace) * found.scoring.usual_weight for trace in (np.inf, 2))
    return min(max(lam * factor, least), most)
