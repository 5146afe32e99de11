"""Names and directions for factors, which stay with a factor when the solution changes.

The position of a factor depends on the number of factors and on the rotation. So a factor is
identified by its items: the variables that load mainly on it, each with the sign of its loading.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Mask, Result
from ..multivariate.loadings import Loadings

LEAST_OVERLAP = 2 / 3
"""The share of their items that two factors must have in common to count as the same factor.
Neither half of a factor that splits reaches it, and nor does a merger of two similar factors."""

SignedItems = Mapping[str, int]
"""The names of some variables, each with 1, or with −1 if it loads negatively."""


@dataclass(frozen=True)
class FactorMatch:
    """The factor that some items identify."""

    factor: int
    """Its position, counted from 0."""
    sign: int
    """It is −1 if the factor points in the direction opposite to the items."""
    overlap: float
    gained: tuple[str, ...]
    """The factor's items that are not among the given ones."""
    lost: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class NamedFactors(Result):
    """Loadings whose factors have been given names and directions."""

    loadings: Loadings
    """With the flipped factors multiplied by −1."""
    names: tuple[str, ...]
    """A factor without a name is called F1, F2 and so on, after its position."""
    flipped: Mask
    matches: tuple[FactorMatch | None, ...]
    """For each of the labels, its factor. It is None if the label was not used."""


def factor_items(loadings: Loadings, factor: int) -> dict[str, int]:
    """Return the variables that load mainly on a factor, largest first, each with its sign.

    A weak factor may have none. It is then identified by its own largest loadings.
    """
    column = loadings.standardised.matrix[:, factor]
    sizes, is_item = np.abs(column), loadings.main_factors == factor
    if not is_item.any():
        is_item = sizes >= sizes.max() / 2
    order = np.argsort(-sizes.round(8), kind="stable")
    return {loadings.names[j]: 1 if column[j] > 0 else -1 for j in order[is_item[order]]}


def find_factor(loadings: Loadings, items: SignedItems) -> FactorMatch | None:
    """Return the factor that has nearly these items, or None. Items not analysed are ignored."""
    analysed = set(loadings.names)
    wanted = {name: sign for name, sign in items.items() if name in analysed}
    matches = []
    for factor in range(loadings.factors):
        own = factor_items(loadings, factor)
        agreement = [own[name] * wanted[name] for name in own if name in wanted]
        sign = 1 if sum(agreement) >= 0 else -1
        overlap = agreement.count(sign) / len(own | wanted)
        gained = tuple(name for name in own if name not in wanted)
        lost = tuple(name for name in wanted if name not in own)
        matches.append(FactorMatch(factor, sign, overlap, gained, lost))
    best = max(matches, key=lambda match: match.overlap)
    return best if best.overlap >= LEAST_OVERLAP else None


def name_factors(loadings: Loadings, labels: Sequence[tuple[str, SignedItems]]) -> NamedFactors:
    """Name the factors, and flip those that point against their items.

    Parameters
    ----------
    loadings : Loadings
        The loadings after any rotation.
    labels : sequence of pairs
        Each has a name, and the items that identify its factor. An empty name only sets the
        direction. A label that fits no factor is not used. Of two labels that fit the same
        factor, the closer one is used, or else the later one.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("holzinger_swineford").frame()
    >>> model = engine.factor_analysis(frame[["x1", "x2", "x3", "x4", "x5", "x6"]], 2)
    >>> named = engine.name_factors(model.loadings, [("Visual", {"x1": 1, "x2": 1, "x3": 1})])
    >>> named.names
    ('F1', 'Visual')
    """
    found = [find_factor(loadings, items) for _, items in labels]
    candidates = sorted((match.overlap, i, match.factor) for i, match in enumerate(found) if match)
    used = set({factor: i for _, i, factor in candidates}.values())
    matches = tuple(match if i in used else None for i, match in enumerate(found))

    names, signs = [f"F{k + 1}" for k in range(loadings.factors)], np.ones(loadings.factors)
    for (name, _), match in zip(labels, matches, strict=True):
        if match:
            names[match.factor], signs[match.factor] = name or names[match.factor], match.sign
    if (signs < 0).any():
        oblique = None if loadings.oblique is None else loadings.oblique * np.outer(signs, signs)
        loadings = replace(loadings, matrix=loadings.matrix * signs, oblique=oblique)
    return NamedFactors(loadings, tuple(names), signs < 0, matches)
