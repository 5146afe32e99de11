"""Estimated marginal means: the model's fits, averaged equally over the factors left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..arrays import Floats, Indices, Mask, Result
from ..errors import require_choice
from .estimates import Estimates, estimates
from .manova import Manova
from .repeated import RepeatedMeasures

Analysis = Manova | RepeatedMeasures
Levels = Mapping[str, int]
"""Some factors, each with the position of one of its labels."""


class FactorGrid:
    """All the combinations of an analysis's factors, between subjects and within them."""

    def __init__(self, result: Analysis) -> None:
        self.result, design = result, result.model.design
        self._between = dict(zip(design.names, design.grid, strict=True))
        self.within: dict[str, Indices] = {}
        self.labels: dict[str, Sequence[str]] = dict(zip(design.names, design.labels, strict=True))
        if isinstance(result, RepeatedMeasures):
            self.within = dict(zip(result.within.names, result.within.levels, strict=True))
            self.labels.update(zip(result.within.names, result.within.labels, strict=True))
        self._is_known = ~np.isnan(design.mean_maps[:, 0])

    def combinations(self, factors: Sequence[str]) -> list[Levels]:
        positions = product(*(range(len(self.labels[name])) for name in factors))
        return [dict(zip(factors, each, strict=True)) for each in positions]

    def named(self, levels: Levels) -> dict[str, str]:
        return {name: self.labels[name][level] for name, level in levels.items()}

    def mean_map(self, levels: Levels) -> Floats | None:
        """The map from the model's coordinates to a mean, or None if no cell has these levels."""
        maps = self.result.model.design.mean_maps[self._cells(levels) & self._is_known]
        return maps.mean(axis=0) if len(maps) else None

    def column_weights(self, levels: Levels) -> Floats:
        """The weights that average the repeated measures at these levels."""
        chosen = _matching(self.within, levels, len(self.result.names))
        return np.asarray(chosen / chosen.sum())[:, None]

    def difference(self, first: Levels, second: Levels) -> tuple[Floats, Floats | None] | None:
        """Return the map for a difference of two means, and any weights of the repeated measures.

        With empty cells, two groups are compared only where the other factors have both of them.
        The result is None if there is no such place.
        """
        one, other = (np.flatnonzero(self._cells(levels)) for levels in (first, second))
        if not (both := self._is_known[one] & self._is_known[other]).any():
            return None
        maps = self.result.model.design.mean_maps
        ahead, behind = maps[one[both]].mean(axis=0), maps[other[both]].mean(axis=0)
        if not self.within:
            return ahead - behind, None
        if one[0] == other[0]:  # the same subjects, on different occasions
            return ahead, self.column_weights(first) - self.column_weights(second)
        return ahead - behind, self.column_weights(first)

    def _cells(self, levels: Levels) -> Mask:
        return _matching(self._between, levels, len(self._is_known))


def _matching(factors: Mapping[str, Indices], levels: Levels, count: int) -> Mask:
    chosen = np.ones(count, dtype=bool)
    for name in factors.keys() & levels.keys():
        chosen &= factors[name] == levels[name]
    return chosen


def factors_of(result: Analysis, term: str) -> tuple[str, ...]:
    """Return the names of the factors that a main effect or an interaction crosses."""
    require_choice("term", term, result.effects)
    design = result.model.design
    if isinstance(result, Manova):
        return next(
            tuple(design.names[j] for j in own) for own in design.terms if design.name(own) == term
        )
    own = result.effects[term]
    return (*(design.names[j] for j in own.between), *(result.within.names[j] for j in own.within))


@dataclass(frozen=True, eq=False)
class MarginalMeans(Result):
    """The means of some groups, on each response or on each occasion of repeated measures."""

    between: tuple[str, ...]
    """The factors that make the groups."""
    groups: tuple[tuple[str, ...], ...]
    """For each group that has observations, its label in each of those factors."""
    within: tuple[str, ...]
    occasions: tuple[tuple[str, ...], ...]
    """The same for the within-subject factors. In a MANOVA it is empty."""
    estimates: Estimates
    """Groups by responses, or groups by occasions."""


def marginal_means(result: Analysis, factors: Sequence[str]) -> MarginalMeans:
    """Return the estimated marginal means of some factors of a MANOVA or of repeated measures.

    Covariates are held at their means, and the other factors' levels get equal weights.

    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("obrien_kaiser").frame()
    >>> result = engine.repeated_measures(frame.iloc[:, 2:], frame[["treatment", "gender"]])
    >>> means = engine.marginal_means(result, ["phase"])
    >>> means.occasions, means.estimates.values[0].round(2)
    ((('pre',), ('post',), ('fup',)), array([4.47, 5.74, 6.29]))
    """
    grid = FactorGrid(result)
    for name in factors:
        require_choice("factor", name, grid.labels)
    within = grid.combinations([name for name in factors if name in grid.within])
    between = grid.combinations([name for name in factors if name not in grid.within])
    maps = {k: own for k, at in enumerate(between) if (own := grid.mean_map(at)) is not None}
    model = result.model
    if grid.within:
        model = model.combined(np.hstack([grid.column_weights(at) for at in within]))
    found = estimates(model, np.array(list(maps.values())))
    groups = tuple(tuple(grid.named(between[k]).values()) for k in maps)
    occasions = tuple(tuple(grid.named(at).values()) for at in within) if grid.within else ()
    return MarginalMeans(tuple(between[0]), groups, tuple(within[0]), occasions, found)


def subject_profiles(result: RepeatedMeasures, factors: Sequence[str], rows: Indices) -> Floats:
    """Return some subjects' own means at the levels of some within-subject factors.

    `rows` are positions among the rows used. The means are adjusted for any covariates.
    """
    grid, model = FactorGrid(result), result.model
    values = result.deviations[rows] + model.means - model.design.covariates[rows] @ model.slopes
    return np.asarray(
        values @ np.hstack(list(map(grid.column_weights, grid.combinations(factors))))
    )
