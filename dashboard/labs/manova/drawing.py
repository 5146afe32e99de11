"""The groups of one term as the plots show them, with or without the other terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from numpy.typing import ArrayLike

from .... import engine
from ....datasets import Column, Table
from ....engine import Manova
from ....engine.arrays import Floats, Indices
from ....engine.errors import listed
from ....engine.results import Effect, GroupEllipses
from ...core.record import paragraph
from ...plots import theme
from ...plots.arranging import points_at, shortened
from ...plots.marks import Axis, Line, Mark
from ...shared.far_values import column_axis
from ...shared.multivariate.colouring import Colouring, by_groups

Pair = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Responses:
    """The two plotted responses."""

    columns: list[Column]
    is_adjusted: bool

    def axis(self, side: int, *values: ArrayLike) -> Axis:
        axis = column_axis(self.columns[side], *values)
        return replace(axis, label=f"{axis.label}, adjusted") if self.is_adjusted else axis


@dataclass(frozen=True, eq=False)
class GroupedPoints:
    """The observations in a plane, with each group's colour, mean and ellipse."""

    places: Floats
    """The x and y of the `drawn` rows."""
    drawn: Indices
    colours: Colouring
    ellipses: GroupEllipses

    @classmethod
    def of(cls, places: Floats, drawn: Indices, colours: Colouring) -> "GroupedPoints":
        """The means and the ellipses come from all the `places`, and not only the drawn ones."""
        return cls(places[drawn], drawn, colours, engine.group_ellipses(places, colours.codes))

    def bulk(self, axis: int) -> tuple[float, float]:
        return engine.extent_of(self.places[:, axis]).bulk

    def marks(self) -> list[Mark]:
        """Return the points, with each group's ellipse and mean."""
        roles, means, outlines = self.colours.roles, self.ellipses.means, self.ellipses.outlines
        return [
            *self.colours.points(self.places, self.drawn),
            *(Line(role, *outline.T) for role, outline in zip(roles, outlines, strict=True)),
            points_at(theme.ON_SUMMIT, means, 17),
            *(points_at(role, mean, 13) for role, mean in zip(roles, means, strict=True)),
        ]


def colours(manova: Manova, effect: Effect) -> Colouring:
    return by_groups(effect.labels, manova.groups_of(effect.name))


def pair(columns: Sequence[str], across: str, up: str) -> Pair:
    """The positions of the two plotted responses."""
    return (columns.index(across), columns.index(up)) if len(columns) > 2 else (0, 1)


def responses(manova: Manova, table: Table, pair: Pair, is_adjusted: bool) -> Responses:
    return Responses([table.column(manova.names[j]) for j in pair], is_adjusted)


def grouped(
    manova: Manova, term: str, pair: Pair, is_adjusted: bool, drawn: Indices, colours: Colouring
) -> GroupedPoints:
    return GroupedPoints.of(manova.responses(term, pair, adjusted=is_adjusted), drawn, colours)


def adjustment_reading(groups: Sequence[str], term: str, adjusted: bool) -> str:
    """A sentence that says whether the plots are adjusted for the other terms, if there are any."""
    if len(groups) == 1:
        return ""
    if not adjusted:
        return "The test is adjusted for the other terms, but the plots are not."
    if term not in groups:
        return "The plots show only the interaction, with the effects of the other terms removed."
    others = listed([shortened(name) for name in groups if name != term])
    return f"Like the test, the plots are adjusted for {others}."


def methods(methods: str, is_factorial: bool, adjusted: bool) -> str:
    adjustment = (
        "The groups were adjusted for the same terms as the test was. An adjusted mean was the "
        "overall mean plus the term’s estimated effect, with the effects centred over the "
        "observations. An adjusted observation was that mean plus its residual from the full model."
    )
    if not adjusted:
        adjustment = (
            "Unlike the tests, the groups in the figure were not adjusted for the other terms."
        )
    return paragraph(methods, adjustment if is_factorial else "")
