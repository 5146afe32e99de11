"""The scatterplot of a pair of variates, on which a box selects points. Two views draw it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .... import engine
from ....engine import CanonicalCorrelations
from ....engine.arrays import Floats, Indices, Mask
from ...core.brush import Box, box_mark, brushing, inside
from ...core.formatting import format_decimal
from ...core.graph import Variant, switch
from ...core.record import RowValues, paragraph
from ...plots import theme
from ...plots.marks import Axis, Line, Mark, Plot
from ...shared.multivariate.brushing import rings_around
from ...shared.multivariate.colouring import Colouring
from ...shared.multivariate.record import describe_box


@dataclass(frozen=True, eq=False)
class Scatter:
    """Its methods count the pairs from 1."""

    cca: CanonicalCorrelations
    drawn: Indices
    colours: Colouring
    box: Box | None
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
            box_mark(self.box, (pair, pair)),
            *self.colours.points(places, self.drawn, keyed=keyed),
            Line(theme.ESTIMATE, [-reach, reach], [-r * reach, r * reach]),
            *over,
            rings_around(places, self.picked[self.drawn], "Selected" if keyed else ""),
        ]
        title = f"Pair {pair}: r = {format_decimal(r, 3)}"
        edits = brushing((pair, pair), places, x, y)
        return Plot(name, title, x, y, marks, square=True, edits=edits)


def box(cca: CanonicalCorrelations, brush: Box | None) -> Box | None:
    """The box is (left variate, right variate, left, right, bottom, top)."""
    return brush if brush and max(brush[:2]) <= cca.count else None


@switch
def picked(box: Box | None) -> Variant:
    return _in_the_box if box else None


def _in_the_box(cca: CanonicalCorrelations, box: Box) -> Mask:
    return inside(box, cca.left.variates[:, box[0] - 1], cca.right.variates[:, box[1] - 1])


def scatter(
    cca: CanonicalCorrelations, drawn: Indices, colours: Colouring, box: Box | None, picked: Mask
) -> Scatter:
    return Scatter(cca, drawn, colours, box, picked)


def methods(methods: str, box: Box | None, picked: Mask) -> str:
    if box is None:
        return methods
    axes = f"left variate {box.across}", f"right variate {box.up}"
    return paragraph(methods, describe_box(box, picked, *axes))


def row_values(row_values: RowValues, box: Box | None, picked: Mask) -> RowValues:
    return row_values | {"Picked": picked} if box else row_values
