"""The settings and the views of MANOVA."""

from collections.abc import Sequence

from ....datasets import Table
from ....datasets.groups import MOST_GROUPS
from ...core.column_settings import MOST_CHOSEN, ColumnNames, GroupNames, kept_apart
from ...core.lab import Lab
from ...core.settings import Choice, Fields, Flag, Pick
from ...shared.multivariate import stages as shared_stages
from . import discriminants, drawing, ellipses, means, scatter, significance, stages
from .stages import is_factorial


def first_responses(table: Table, groups: Sequence[str] | None) -> tuple[str, ...]:
    responses, _ = table.first_design()
    return tuple(name for name in responses if name not in (groups or ()))[:MOST_CHOSEN]


def first_groups(table: Table, columns: Sequence[str]) -> tuple[str, ...]:
    _, groups = table.first_design()
    return tuple(name for name in groups if name not in columns)


def along_with(moved: Fields, columns: Sequence[str], groups: Sequence[str]) -> Fields:
    """A column that is ticked as a group leaves the responses, and the other way round."""
    return kept_apart(moved, columns=columns, groups=groups)


def _response(label: str, axis: str, other: str) -> Pick:
    return Pick(
        label,
        f"The response on the {axis} axis.",
        menu=lambda columns: columns or (),
        swaps=other,
        follows=["data"],
        refits=True,
        when=lambda columns: len(columns or ()) > 2,
    )


class ManovaLab(Lab):
    key = "manova"
    title = "MANOVA"
    example = "sim-groups"
    featured = ["separation", "correlation"]
    stages = [shared_stages, stages]
    views = {
        "groups": (scatter, drawing),
        "means": (means, drawing),
        "tests": significance,
        "ellipses": (ellipses, drawing),
        "axes": (discriminants, drawing),
    }

    columns = ColumnNames(
        "Responses",
        "The dependent variables, whose means are compared. An observation with a missing "
        "response or group is left out.",
        first=first_responses,
    )
    groups = GroupNames(
        "Groups",
        f"The grouping variables (factors), each with 2 to {MOST_GROUPS} levels. Choose several "
        "for a factorial design.",
        first=first_groups,
    )
    term = Pick(
        "Term",
        "The main effect or interaction to show.",
        menu=lambda manova: list(manova.effects),
        refits=True,
        when=is_factorial,
    )
    across, up = _response("Horizontal axis", "x", "up"), _response("Vertical axis", "y", "across")
    type = Choice(
        "Sums of squares",
        "Type II adjusts each term for the terms that do not contain it. Type III adjusts it for "
        "all other terms, as SPSS does.",
        {2: "Type II", 3: "Type III"},
        when=lambda is_factorial, interactions: is_factorial and interactions,
    )
    interactions = Flag(
        "Interactions",
        "Includes the interactions of the grouping variables in the model.",
        default=True,
        when=is_factorial,
    )
    adjusted = Flag(
        "Adjust for the other terms",
        "If on, the plots remove the effects of the other terms, as the test does. If off, they "
        "show the observations as recorded.",
        default=True,
        refits=True,
        when=is_factorial,
    )
