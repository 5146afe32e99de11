"""The components as the plots name them, and the two that are plotted against each other."""

from dataclasses import dataclass

import numpy as np

from ....engine import Loadings, PrincipalComponents, Refusal
from ....engine.arrays import Floats
from ...core.column_settings import MOST_CHOSEN
from ...core.formatting import format_percent
from ...core.record import RowValues
from ...core.settings import plane_settings

Plane = tuple[int, int]


def last_across(pca: PrincipalComponents, across: int, up: int) -> int:
    """If both axes must come down, the lower one stops one short, so that they still differ."""
    return pca.count - 1 if pca.count <= across < up else pca.count


def last_up(pca: PrincipalComponents, across: int, up: int) -> int:
    return pca.count - 1 if pca.count <= up <= across else pca.count


_ACROSS, _UP = plane_settings("Component", MOST_CHOSEN, ["data"], (last_across, last_up))
SETTINGS = {"across": _ACROSS, "up": _UP}


@dataclass(frozen=True, eq=False)
class ShownComponents:
    """Any rotated components, and then the rest. Its methods count them from 1."""

    pca: PrincipalComponents
    rotated: Loadings | None = None

    @property
    def loadings(self) -> Floats:
        if self.rotated is None:
            return self.pca.correlations
        rest = self.pca.correlations[:, self.rotated.factors :]
        return np.hstack([self.rotated.standardised.matrix, rest])

    def name(self, k: int) -> str:
        return f"RC{k}" if self.rotated and k <= self.rotated.factors else f"PC{k}"

    def label(self, k: int) -> str:
        shares = self.pca.shares
        if self.rotated and k <= self.rotated.factors:
            shares = self.rotated.shares_of_total
        return f"{self.name(k)} ({format_percent(shares[k - 1])})"


def shown(pca: PrincipalComponents) -> ShownComponents:
    return ShownComponents(pca)


def scores(pca: PrincipalComponents) -> list[Floats]:
    """The scores on each component."""
    return list(pca.scores.T)


def plane(pca: PrincipalComponents, across: int, up: int) -> Plane:
    """The two plotted components, counted from 1."""
    if across == up:
        raise Refusal("Choose two different components to plot.")
    pca.require(max(across, up))
    return across, up


def axes(plane: Plane) -> list[int]:
    """The two plotted components, counted from 0."""
    return [k - 1 for k in plane]


def axis_names(shown: ShownComponents, plane: Plane) -> list[str]:
    return [shown.name(k) for k in plane]


def row_values(row_values: RowValues, pca: PrincipalComponents, plane: Plane) -> RowValues:
    return row_values | {f"PC{k}": pca.scores_of(k) for k in sorted(plane)}
