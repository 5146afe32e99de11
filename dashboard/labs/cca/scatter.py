"""The scatterplot of a pair of variates, on which a box selects points. Two views draw it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .... import engine
from ....engine import CanonicalCorrelations
from ....engine.arrays import Floats, Indices, Mask
from ...core.brush import BrushAxes
from ...core.formatting import format_decimal
from ...core.record import RowValues, paragraph
from ...plots import theme
from ...plots.marks import Axis, Line, Mark, Plot
from ...shared.multivariate.colouring import Colouring
from ...shared.multivariate.record import describe_selection


@dataclass(frozen=True, eq=False)
class Scatter:
    """Its methods count the pairs from 1."""

    cca: CanonicalCorrelations
    drawn: Indices
    colours: Colouring
    picked: Mask

    def variates(self, pair: int, rows: Indices) -> Floats:
        return np.column_stack(
            [s.variates[rows, pair - 1] for s in (self.cca.left, self.cca.right)]
        )

    def reach(self, pair: int) -> float:
        """Return how far from zero a plot of this pair must go."""
        bulk = engine.extent_of(self.variates(pair, self.drawn).ravel()).bulk
        return max(3.2, 1.06 * float(np.abs(bulk).max()))

    def plot(
        self, name: str, pair: int, reach: float, *, keyed: bool, over: Sequence[Mark] = ()
    ) -> Plot:
        places, r = self.variates(pair, self.drawn), self.cca.correlations[pair - 1]
        x, y = (
            Axis(f"{side} variate {pair}", -reach, reach, fixed=True) for side in ("Left", "Right")
        )
        marks = [
            *self.colours.points(places, self.drawn, keyed=keyed),
            Line(theme.ESTIMATE, [-reach, reach], [-r * reach, r * reach]),
            *over,
        ]
        title = f"Pair {pair}: r = {format_decimal(r, 3)}"
        return Plot(name, title, x, y, marks, square=True)


def brush_axes(cca: CanonicalCorrelations) -> BrushAxes:
    return list(cca.left.variates.T), list(cca.right.variates.T)


def scatter(
    cca: CanonicalCorrelations, drawn: Indices, colours: Colouring, picked: Mask
) -> Scatter:
    return Scatter(cca, drawn, colours, picked)


def methods(methods: str, picked: Mask) -> str:
    return paragraph(methods, describe_selection(picked))


def row_values(row_values: RowValues, picked: Mask) -> RowValues:
    return row_values | {"Picked": picked} if picked.any() else row_values
