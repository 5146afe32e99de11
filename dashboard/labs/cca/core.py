"""The settings and the stages that the views of canonical correlation share."""

from collections.abc import Mapping, Sequence

import numpy as np

from .... import engine
from ....engine import CanonicalCorrelations, Notice
from ....engine.arrays import Floats, Indices, Mask
from ....engine.errors import counted
from ....engine.results import RowsUsed
from ...core.brush import Brush, box_mark, brushing, inside
from ...core.caching import cached_on
from ...core.column_settings import MOST_CHOSEN, ColumnNames
from ...core.formatting import format_decimal
from ...core.lab import Fields
from ...core.named_views import ViewedLab
from ...core.settings import Count
from ...core.source import DataName
from ...plots import theme
from ...plots.arranging import drawn_rows
from ...plots.marks import Axis, Line, Mark, Plot
from ...shared.multivariate.brushing import rings_around
from ...shared.multivariate.colouring import Colouring, colour_setting, colouring, first_colour
from ...shared.multivariate.unticked import left_out

SCATTER = ("colour", "brush")
_SETS = ("left", "right")


class CcaCore(ViewedLab):
    data = DataName("sim-twosets")
    left = ColumnNames("Left set", "One set of columns.")
    right = ColumnNames("Right set", "The other set. Rows with a blank in either are dropped.")
    pair = Count(
        "Pair", "Which pair of variates is shown.", 1, MOST_CHOSEN, default=1, follows=["data"]
    )
    colour = colour_setting()
    brush = Brush("The box, on one pair’s variates, whose rows are picked.", ["data", *_SETS])

    def first_choices(self) -> None:
        first = self.table.first_sets()
        for name, own, other in zip(_SETS, first, _SETS[::-1], strict=True):
            taken = getattr(self, other) or ()
            free = [column for column in own if column not in taken] or [
                column for column in self.table.first_variables() if column not in taken
            ]
            self.choose(name, tuple(free[:MOST_CHOSEN]))
        self.choose("colour", first_colour(self.table))

    def along_with(self, fields: Fields) -> Fields:
        """A column that is ticked in one set leaves the other."""
        return self.kept_apart(fields, *_SETS)

    def ceilings(self) -> Mapping[str, int]:
        return {"pair": self.result.count}

    def rows(self) -> RowsUsed:
        return self.result.rows

    def notices(self) -> Sequence[Notice]:
        left, right = self.table.first_sets()
        unticked = left_out(self.table, [*self.left, *self.right], [*left, *right])
        return [*self.result.notices, *super().notices(), *unticked]

    def numbers(self) -> Mapping[str, object]:
        result = self.result
        fields = ("names", "weights", "standardised_weights", "loadings", "cross_loadings")
        sides = {
            name: {field: getattr(side, field) for field in (*fields, "shares", "redundancy")}
            for name, side in zip(_SETS, (result.left, result.right), strict=True)
        }
        tests = {
            name: [test.as_dict() for test in getattr(result, name)]
            for name in ("wilks", "bartlett")
        }
        return {"correlations": result.correlations, **tests, **sides, **super().numbers()}

    @cached_on("table", "left", "right")
    def result(self) -> CanonicalCorrelations:
        left, right = self.data_matrix(self.left), self.data_matrix(self.right)
        return engine.cca(left, right, self.left, self.right)

    @property
    def shown(self) -> int:
        """The pair, counted from 0."""
        if self.pair > (count := self.result.count):
            raise engine.Refusal(
                f"These sets have {counted(count, 'pair')}, not {self.pair}. Ask for an earlier "
                "one."
            )
        return int(self.pair) - 1

    def variates(self, left: int, right: int) -> Floats:
        """Counted from 1."""
        sides = self.result.left, self.result.right
        return np.column_stack([sides[0].variates[:, left - 1], sides[1].variates[:, right - 1]])

    @property
    def drawn(self) -> Indices:
        return drawn_rows(self.result.rows.used)

    def brushed(self) -> Mask:
        return self.picked

    @cached_on("result", "brush")
    def picked(self) -> Mask:
        return inside(self.brush, self.result.count, self.result.rows.used, self.variates)

    @cached_on("table", "result", "colour")
    def colours(self) -> Colouring:
        return colouring(self.table, self.colour, self.result.rows.kept)

    def reach(self, pair: int) -> float:
        """How far from zero a plot of this pair must go."""
        places = self.variates(pair, pair)[self.drawn]
        return max(3.2, 1.06 * float(np.abs(engine.extent_of(places.ravel()).bulk).max()))

    def scatter(
        self, name: str, pair: int, reach: float, *, keyed: bool, over: Sequence[Mark] = ()
    ) -> Plot:
        """One pair's variates, counted from 1. A drag on it picks rows."""
        places, r = self.variates(pair, pair)[self.drawn], self.result.correlations[pair - 1]
        x, y = (
            Axis(f"{side} variate {pair}", -reach, reach, fixed=True) for side in ("Left", "Right")
        )
        marks = [
            box_mark(self.brush, (pair, pair)),
            *self.colours.points(places, self.drawn, keyed=keyed),
            Line(theme.ESTIMATE, [-reach, reach], [-r * reach, r * reach]),
            *over,
            rings_around(places, self.picked[self.drawn], "Picked" if keyed else ""),
        ]
        edits = brushing((pair, pair), places, x, y)
        return Plot(
            name, f"Pair {pair}: r = {format_decimal(r, 3)}", x, y, marks, square=True, edits=edits
        )
