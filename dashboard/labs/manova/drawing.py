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
from ...plots.arranging import drawn_points, drawn_rows, points_at, shortened
from ...plots.marks import Axis, Line, Mark, Points
from ...shared.far_values import column_axis
from ...shared.multivariate.colouring import Colouring, by_groups

Pair = tuple[int, int]
_MOST_NAMED = 4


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
    """The x and y of all the rows used."""
    row_numbers: Indices
    drawn: Indices
    colours: Colouring
    ellipses: GroupEllipses

    @classmethod
    def of(cls, places: Floats, row_numbers: Indices, colours: Colouring) -> "GroupedPoints":
        ellipses = engine.group_ellipses(places, colours.codes)
        return cls(places, row_numbers, drawn_points(*places.T), colours, ellipses)

    def bulk(self, axis: int) -> tuple[float, float]:
        return engine.extent_of(self.places[drawn_rows(len(self.places)), axis]).bulk

    def points(self, *, keyed: bool = True) -> list[Points]:
        return self.colours.observed(self.places, self.row_numbers, self.drawn, keyed=keyed)

    def marks(self) -> list[Mark]:
        """Return the points, with each group's ellipse and mean."""
        roles, means, outlines = self.colours.roles, self.ellipses.means, self.ellipses.outlines
        return [
            *self.points(),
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
    manova: Manova,
    term: str,
    pair: Pair,
    is_adjusted: bool,
    row_numbers: Indices,
    colours: Colouring,
) -> GroupedPoints:
    return GroupedPoints.of(
        manova.responses(term, pair, adjusted=is_adjusted), row_numbers, colours
    )


def adjustment_reading(
    groups: Sequence[str], covariates: Sequence[str], term: str, adjusted: bool
) -> str:
    """A sentence that says whether the plots are adjusted for the other terms, if there are any."""
    if not (others := [shortened(name) for name in (*groups, *covariates) if name != term]):
        return ""
    if not adjusted:
        return "The test is adjusted for the other terms, but the plots are not."
    if term not in groups:
        return "The plots show only the interaction, with the effects of the other terms removed."
    some = listed(others) if len(others) <= _MOST_NAMED else "the other terms"
    return f"Like the test, the plots are adjusted for {some}."


def methods(methods: str, has_other_terms: bool, adjusted: bool) -> str:
    adjustment = (
        "The groups were adjusted for the same terms as the test was. An adjusted mean was the "
        "overall mean plus the term’s estimated effect, with the effects centred over the "
        "observations. An adjusted observation was that mean plus its residual from the full model."
    )
    if not adjusted:
        adjustment = (
            "Unlike the tests, the groups in the figure were not adjusted for the other terms."
        )
    return paragraph(methods, adjustment if has_other_terms else "")
