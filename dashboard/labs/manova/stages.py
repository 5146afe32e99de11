"""The analysis that all views of MANOVA share."""

from collections.abc import Sequence

from .... import engine
from ....datasets import Hint, Question, Table
from ....datasets.groups import MOST_GROUPS
from ....engine import Manova, Notice, Refusal, RepeatedMeasures
from ....engine.arrays import Floats
from ....engine.errors import quoted
from ....engine.relations.marginal_means import Analysis
from ....engine.relations.robust import TOO_SMALL
from ....engine.relations.within import Within
from ....engine.results import Effect, RowsUsed
from ...core.graph import Variant, as_literal, switch
from ...plots.arranging import shortened
from ...shared.multivariate.unticked import left_out
from .long_tables import repeated_rows
from .within_setting import parse_factors, proposal
from .wording import test_is

_TO_CLASSICAL = {"classical": "use the classical tests"}
_TO_ROBUST = {"robust": "use the robust test"}


def manova(
    table: Table,
    columns: Sequence[str],
    groups: Sequence[str],
    covariates: Sequence[str],
    type: int,
    interactions: bool,
    test: str,
) -> Manova:
    responses = table.observations(columns)
    if not table.groupings:
        raise Refusal(
            f"MANOVA needs a grouping column with 2 to {MOST_GROUPS} different values, and "
            f"{quoted(table.title)} has none. Choose other data, such as the penguins. For "
            "repeated measures, choose the within-subject factors."
        )
    return engine.manova(
        responses,
        {name: table.groups(name).codes for name in groups},
        columns,
        labels={name: table.groups(name).labels for name in groups},
        covariates={name: table.column(name).values for name in covariates},
        kind=type,
        interactions=interactions,
        test=test,
    )


@as_literal
def factors(within: Sequence[str], table: Table) -> Within:
    return parse_factors(within, table)


def measures(
    table: Table,
    columns: Sequence[str],
    groups: Sequence[str],
    covariates: Sequence[str],
    factors: Within,
    type: int,
    interactions: bool,
    test: str,
) -> RepeatedMeasures:
    return engine.repeated_measures(
        table.observations(columns),
        {name: table.groups(name).codes for name in groups},
        columns,
        within=factors,
        labels={name: table.groups(name).labels for name in groups},
        covariates={name: table.column(name).values for name in covariates},
        kind=type,
        interactions=interactions,
        test=test,
    )


@switch
def analysis(within: Sequence[str] | None) -> Variant:
    return measures if within else manova


def rows(analysis: Analysis) -> RowsUsed:
    return analysis.rows


def effect(manova: Manova, term: str) -> Effect:
    return manova.effects[term]


def is_factorial(groups: Sequence[str] | None) -> bool:
    return len(groups or ()) > 1


def has_other_terms(is_factorial: bool, covariates: Sequence[str] | None) -> bool:
    return is_factorial or bool(covariates)


def is_adjusted(adjusted: bool, has_other_terms: bool) -> bool:
    """Whether the covariates and the other terms are taken out of the plots."""
    return adjusted and has_other_terms


def without_within(within: Sequence[str] | None) -> str:
    """The requirement of the views that need several different responses."""
    if within:
        return "This view is not for repeated measures. Set the within-subject factors to None."
    return ""


def scores(manova: Manova, term: str, is_adjusted: bool) -> Floats:
    """Every observation on the term's discriminant axes."""
    return manova.scores(term, adjusted=is_adjusted)


def test_reading(effect: Effect) -> str:
    """The term's test, as a paper would give it."""
    return f"For {shortened(effect.name, 40)}, {test_is(effect)}."


def notices(
    analysis: Analysis,
    table: Table,
    groups: Sequence[str],
    covariates: Sequence[str],
    within: Sequence[str],
) -> list[Notice]:
    found = [*map(_with_remedy, analysis.notices)]
    if (choice := analysis.model.choice).is_robust and choice.reason:
        message = f"The robust test is used, because {choice.reason}."
        found.insert(0, Question("robust_test", message, (), "test", _TO_CLASSICAL))
    elif choice.reason == TOO_SMALL:
        message = f"The classical tests are used, because {choice.reason}."
        found.insert(0, Question("classical_tests", message, (), "test", _TO_ROBUST))
    if not within and (design := proposal(table, analysis.names)):
        message = f"The names of the responses suggest repeated measures: {design[0]}."
        action = "analyse as repeated measures"
        found.append(Hint("repeated_measures", message, (), "within", tuple(design[1]), action))
    first_responses, first_groups = table.first_design()
    chosen = [*analysis.names, *groups, *covariates]
    unticked = left_out(table, chosen, [*first_responses, *first_groups])
    return [*repeated_rows(table, analysis.names, groups), *found, *unticked]


def _with_remedy(notice: Notice) -> Notice:
    if notice.code == "unequal_covariances":
        return Question(notice.code, notice.message, notice.columns, "test", _TO_ROBUST)
    return notice
