"""The settings and the views of MANOVA."""

from collections.abc import Collection, Mapping, Sequence

from ....datasets import Table
from ....datasets.groups import MOST_GROUPS
from ...core.column_settings import MOST_CHOSEN, ColumnNames, GroupNames
from ...core.lab import Lab
from ...core.settings import LAST, Choice, Fields, Flag, Pick
from . import (
    classification,
    discriminants,
    drawing,
    ellipses,
    means,
    pairs,
    pairs_record,
    profiles,
    record,
    repeated,
    repeated_tests,
    scatter,
    significance,
    slopes,
    stages,
)
from .stages import has_other_terms, is_factorial
from .within_setting import is_first_choice, names_columns, within_setting

Names = Sequence[str] | None


def first_responses(
    table: Table, groups: Names, covariates: Names, within: Names
) -> tuple[str, ...]:
    if within and names_columns(within, table):
        return tuple(within)
    responses, taken = table.first_design()[0], {*(groups or ()), *(covariates or ())}
    return tuple(name for name in responses if name not in taken)[:MOST_CHOSEN]


def first_groups(table: Table, columns: Sequence[str], covariates: Names) -> tuple[str, ...]:
    _, groups = table.first_design()
    return tuple(name for name in groups if name not in {*columns, *(covariates or ())})


def first_covariates(
    table: Table, columns: Sequence[str], groups: Sequence[str]
) -> tuple[str, ...]:
    suggested = table.suggested.covariates
    return tuple(n for n in suggested if n in table.columns and n not in {*columns, *groups})


def giving_way(
    named: Collection[str],
    table: Table,
    columns: Names,
    groups: Names,
    covariates: Names,
    within: Names,
) -> Mapping[str, object]:
    """A column that is chosen as a response, a group or a covariate leaves the other two lists."""
    roles = {"columns": columns, "groups": groups, "covariates": covariates}
    changes: dict[str, object] = {}
    if "within" in named and "columns" not in named and names_columns(within, table):
        changes["columns"] = roles["columns"] = within
    elif "columns" in named and "within" not in named and is_first_choice(within, table):
        changes["within"] = None
    chosen = {*named, *changes}
    taken = {column for role in roles.keys() & chosen for column in roles[role] or ()}
    for role in roles.keys() - chosen:
        if taken.intersection(held := roles[role] or ()):
            changes[role] = tuple(column for column in held if column not in taken)
    return changes


def along_with(moved: Fields, within: Names, table: Table) -> Fields:
    """The within-subject factors stay while the user ticks the responses one by one."""
    if not within or "columns" not in moved:
        return {}
    return {"within": ["auto"] if names_columns(within, table) else list(within)}


def conflicts(
    named: Collection[str], columns: Names, within: Names, table: Table | None = None
) -> list[str]:
    is_listed = "within" in named and table is not None and names_columns(within, table)
    if is_listed and set(within or ()) != set(columns or ()):
        return ["If within lists columns, they must be the same as those of columns."]
    return []


def _types_differ(groups: Names, interactions: bool, within: Names) -> bool:
    """A within-subject term is always crossed with the groups, so one grouping column is enough."""
    return bool(groups) if within else is_factorial(groups) and interactions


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
    stages = [stages, record, repeated]
    views = {
        "groups": (scatter, drawing),
        "means": (means, drawing),
        "profiles": profiles,
        "tests": (significance, repeated_tests),
        "pairs": (pairs, pairs_record),
        "slopes": (drawing, slopes),
        "ellipses": (ellipses, drawing),
        "axes": (discriminants, classification, drawing),
    }

    columns = ColumnNames(
        "Responses",
        "The dependent variables, whose means are compared. An observation with a missing "
        "response or group is left out.",
        first=first_responses,
    )
    within = within_setting()
    groups = GroupNames(
        "Groups",
        f"The grouping variables (factors), each with 2 to {MOST_GROUPS} levels. Choose several "
        "for a factorial design.",
        first=first_groups,
    )
    covariates = ColumnNames(
        "Covariates",
        "Numeric variables to adjust for (MANCOVA), such as a pretest. The groups are then "
        "compared at the same values of these variables.",
        first=first_covariates,
        when=lambda table: len(table.columns) > 2,
    )
    term = Pick(
        "Term",
        "The main effect or interaction to show.",
        menu=lambda analysis: list(analysis.effects),
        refits=True,
        when=lambda is_factorial, within: is_factorial or bool(within),
    )
    test = Choice(
        "Test",
        "The classical tests assume that all groups have the same covariance matrix, and the "
        "robust test does not. Automatic is robust if the groups differ in size, or if Box’s M "
        "finds unequal matrices.",
        {"auto": "Automatic", "robust": "Robust", "classical": "Classical"},
        when=lambda groups: bool(groups),
        precedence=LAST,
    )
    across, up = _response("Horizontal axis", "x", "up"), _response("Vertical axis", "y", "across")
    type = Choice(
        "Sums of squares",
        "Type II adjusts each term for the terms that do not contain it. Type III adjusts it for "
        "all other terms, as SPSS does.",
        {2: "Type II", 3: "Type III"},
        when=_types_differ,
    )
    interactions = Flag(
        "Interactions",
        "Includes the interactions of the grouping variables in the model.",
        default=True,
        when=is_factorial,
    )
    adjusted = Flag(
        "Adjust for the other terms",
        "If on, the plots remove the effects of the covariates and the other terms, as the test "
        "does. If off, they show the observations as recorded.",
        default=True,
        refits=True,
        when=has_other_terms,
    )
