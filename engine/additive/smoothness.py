"""Each λ: chosen by REML, or such that a term has given degrees of freedom."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf, log

import numpy as np

from ..arrays import Floats
from ..lazy import cached_property
from ..tuning import crossing
from .design import Design
from .layout import Part
from .scoring import Scoring
from .system import Products, Solution, reml

_MOST_ROUNDS, _CLOSE_DF, _SETTLED = 25, 1e-3, 2e-3


@dataclass(frozen=True, eq=False)
class Penalised:
    """Every λ of the model, and the solution that they give."""

    scoring: Scoring
    lams: Floats
    solution: Solution

    @staticmethod
    def at(scoring: Scoring, lams: Floats, start: Solution | None = None) -> "Penalised":
        penalties = scoring.design.layout.penalties(lams)
        return Penalised(scoring, lams, scoring.solve(penalties, start))

    @cached_property
    def dfs(self) -> dict[Part, float]:
        """Each part's share of the trace of the hat matrix. The intercept has the remaining 1."""
        shares, parts = self.solution.df_shares, self.scoring.design.layout.parts
        return {part: float(shares[part.functions].sum()) for part in parts}


class AutomaticSmoothness:
    """REML's choice of every λ, with no curve above its limit of df. It is made when needed."""

    def __init__(self, scoring: Scoring) -> None:
        self.scoring = scoring

    @cached_property
    def chosen(self) -> Penalised:
        return with_df(self._unlimited, {p: p.basis.most_automatic_df for p in self.capped_parts})

    @cached_property
    def capped_parts(self) -> list[Part]:
        """The curves to which REML alone would give more than the limit."""
        dfs = self._unlimited.dfs
        return [part for part, df in dfs.items() if df > part.basis.most_automatic_df]

    @cached_property
    def _unlimited(self) -> Penalised:
        return by_reml(self.scoring)


def reml_range(design: Design, products: Products) -> tuple[Floats, Floats]:
    """Where the search starts, and its two bounds: a term that is all but free, and a line."""
    layout, reaches = design.layout, design.layout.roughness > 0
    # The functions are orthonormal in the rows, so the diagonal holds their mean weights.
    weights = reaches @ products.gram.diagonal() / reaches.sum(axis=1)
    spare_rows = (design.inputs.n - np.count_nonzero(~layout.is_rough)) / len(layout.parts)
    ranges = np.hstack([basis.search_range(spare_rows / 2) for basis in layout.bases]) * weights
    return ranges[0].clip(*ranges[1:]), ranges[1:]


def by_reml(scoring: Scoring) -> Penalised:
    """All λ chosen together. Beyond the Gaussian, each round chooses for the last working model."""
    design, roughness = scoring.design, scoring.design.layout.roughness
    products = scoring.products(np.zeros(roughness.shape[1]))
    lams, bounds = reml_range(design, products)
    rows = design.inputs.n if scoring.has_dispersion else 0
    if scoring.is_gaussian:
        return Penalised.at(scoring, reml(roughness, products, bounds, lams, rows))
    found = Penalised.at(scoring, lams)
    for _ in range(_MOST_ROUNDS):
        before, scoring = found, scoring.refitted(found.solution)
        products = scoring.products(before.solution.coefficients)
        lams = reml(roughness, products, bounds, before.lams, rows)
        found = Penalised.at(scoring, lams, before.solution)
        sizes = np.array([[*each.dfs.values()] for each in (before, found)]).clip(1e-3)
        moved = np.ptp(np.log(sizes), axis=0).max()
        if max(moved, abs(log(found.solution.misfit / before.solution.misfit))) < _SETTLED:
            break
    return found


def with_df(start: Penalised, wanted: Mapping[Part, float]) -> Penalised:
    """From `start`, with these parts' λ moved until they have the `wanted` df, or the nearest."""
    found, scoring = start, start.scoring
    for _ in range(_MOST_ROUNDS):
        lams = found.lams.copy()
        for part, df in wanted.items():
            if abs(found.dfs[part] - df) > _CLOSE_DF:
                lams[part.lams] = _lams_for_df(found, part, df)
        if np.allclose(lams, found.lams, rtol=1e-6, atol=0):
            break
        found = Penalised.at(scoring, lams, found.solution)
    return found


def within_limits(scoring: Scoring, part: Part, lams: Floats) -> Floats:
    """Keep a part's λ between those of no penalty and of a line, where rounding takes over."""
    own = part.lams[scoring.design.layout.lams_of[part.name]]
    return lams.clip(*(part.basis.lams_for(df)[own] * scoring.usual_weight for df in (inf, 0)))


def _lams_for_df(found: Penalised, part: Part, df: float) -> Floats:
    """Exact while the other λ and the weights stay as they are."""
    rough = part.functions & found.scoring.design.layout.is_rough
    lost, _ = found.solution.penalty_shares(rough)
    free = np.count_nonzero(part.functions) - len(lost)
    bends = min(max(df - free, 1e-6), len(lost) - 1e-6)

    def excess(factor: float) -> float:
        return log(((1 - lost) / (1 - lost + factor * lost)).sum() / bends)

    factor = crossing(excess, 1, factor=100, steps=20) or 1.0
    return within_limits(found.scoring, part, found.lams[part.lams] * factor)
