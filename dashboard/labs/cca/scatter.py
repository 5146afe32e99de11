"""The scatterplot of a pair of variates. Three views draw it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from .... import engine
from ....engine import CanonicalCorrelations, Notice
from ....engine.arrays import Floats, Indices, Mask
from ...core.brush import BrushAxes
from ...core.formatting import format_decimal
from ...core.record import paragraph
from ...plots import theme
from ...plots.arranging import drawn_points
from ...plots.marks import Axis, Line, Mark, Plot
from ...shared.far_values import far_switch
from ...shared.multivariate.colouring import Colouring
from ...shared.multivariate.outliers import outside_the_plot
from ...shared.multivariate.plots import squares_over
from ...shared.multivariate.record import describe_selection

_LEAST_REACH, _MARGIN = 3.2, 1.06


def has_far_scores(far: bool, hidden_count: int = 0) -> bool:
    return far or hidden_count > 0


SETTINGS = {"far": far_switch(when=has_far_scores)}


@dataclass(frozen=True, eq=False)
class Scatter:
    """Its methods count the pairs from 1."""

    cca: CanonicalCorrelations
    drawn: Indices
    colours: Colouring
    row_numbers: Indices
    supplementary_at: Indices
    reach: float

    def variates(self, pair: int, rows: Indices) -> Floats:
        return np.column_stack(
            [s.variates[rows, pair - 1] for s in (self.cca.left, self.cca.right)]
        )

    def plot(self, name: str, pair: int, *, keyed: bool, over: Sequence[Mark] = ()) -> Plot:
        r, reach = self.cca.correlations[pair - 1], self.reach
        x, y = (
            Axis(f"{side} variate {pair}", -reach, reach, fixed=True) for side in ("Left", "Right")
        )
        places = partial(self.variates, pair)
        marks = [
            *self.colours.observed(places, self.row_numbers, self.drawn, keyed=keyed),
            *squares_over(places, self.row_numbers, self.supplementary_at, keyed=keyed),
            Line(theme.ESTIMATE, [-reach, reach], [-r * reach, r * reach]),
            *over,
        ]
        title, caption = f"Pair {pair}: r = {format_decimal(r, 3)}", f"Canonical pair {pair}"
        return Plot(name, title, x, y, marks, square=True, caption=caption)


def brush_axes(cca: CanonicalCorrelations) -> BrushAxes:
    return list(cca.left.variates.T), list(cca.right.variates.T)


def places(cca: CanonicalCorrelations, pair_index: int) -> Floats:
    """The two variates of the chosen pair."""
    return np.column_stack([cca.left.variates[:, pair_index], cca.right.variates[:, pair_index]])


def axis_names(pair: int) -> list[str]:
    return [f"Left {pair}", f"Right {pair}"]


def drawn(cca: CanonicalCorrelations) -> Indices:
    """Every pair draws the same observations, which include the outliers of any pair."""
    return drawn_points(cca.left.variates[:, 0], _distances(cca, range(1, cca.count + 1)))


def _distances(cca: CanonicalCorrelations, pairs: Iterable[int]) -> Floats:
    sizes = (np.abs(side.variates[:, k - 1]) for k in pairs for side in (cca.left, cca.right))
    return np.asarray(reduce(np.maximum, sizes))


def pairs(pair_index: int) -> list[int]:
    """The pairs that are plotted, counted from 1."""
    return [pair_index + 1]


def distances(cca: CanonicalCorrelations, pairs: list[int]) -> Floats:
    """How far from zero the axes must go in order to show each observation."""
    return _distances(cca, pairs)


def body_ends(cca: CanonicalCorrelations) -> Floats:
    """For each pair, how far from zero its variates go without their outliers."""
    ends = [[engine.body_of(v).bulk for v in side.variates.T] for side in (cca.left, cca.right)]
    return np.asarray(np.abs(ends).max(axis=(0, 2)))


def reach(body_ends: Floats, pairs: list[int], distances: Floats, far: bool) -> float:
    ends = distances if far else body_ends[np.subtract(pairs, 1)]
    return max(_LEAST_REACH, _MARGIN * float(ends.max()))


def hidden_count(distances: Floats, reach: float) -> int:
    return int(np.count_nonzero(distances > reach))


def scatter(
    cca: CanonicalCorrelations,
    drawn: Indices,
    colours: Colouring,
    row_numbers: Indices,
    supplementary_at: Indices,
    reach: float,
) -> Scatter:
    return Scatter(cca, drawn, colours, row_numbers, supplementary_at, reach)


def notices(notices: list[Notice], hidden_count: int) -> list[Notice]:
    return [*notices, *outside_the_plot(hidden_count)]


def methods(methods: str, picked: Mask) -> str:
    return paragraph(methods, describe_selection(picked))
