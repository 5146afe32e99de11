"""The analysis that all views of MANOVA share."""

from collections.abc import Sequence

import numpy as np

from .... import engine
from ....datasets import Table
from ....datasets.groups import MOST_GROUPS
from ....datasets.places import in_units
from ....engine import Manova, Notice, Refusal
from ....engine.arrays import Floats
from ....engine.errors import quoted
from ....engine.results import Effect, RowsUsed
from ...core.formatting import format_df, format_significant, p_is
from ...core.record import (
    Columns,
    ExportedTable,
    Results,
    RowValues,
    describe_dates,
    named,
    paragraph,
)
from ...plots.arranging import shortened
from ...shared.multivariate.record import fields_of, numbered
from ...shared.multivariate.unticked import left_out

CRITERIA = {
    "pillai": "Pillai’s trace",
    "wilks": "Wilks’ lambda",
    "hotelling-lawley": "Hotelling-Lawley trace",
    "roy": "Roy’s largest root",
}
_TYPES = {
    2: (
        "Type II sums of squares were used: each term was adjusted for all terms that did not "
        "contain it."
    ),
    3: (
        "Type III sums of squares were used, with sum-to-zero contrasts: each term was adjusted "
        "for all other terms."
    ),
}


def manova(
    table: Table, columns: Sequence[str], groups: Sequence[str], type: int, interactions: bool
) -> Manova:
    responses = table.observations(columns)
    if not table.groupings:
        raise Refusal(
            f"MANOVA needs a grouping column with 2 to {MOST_GROUPS} different values, and "
            f"{quoted(table.title)} has none. Choose other data, such as the penguins."
        )
    codes = {name: table.groups(name).codes for name in groups}
    labels = {name: table.groups(name).labels for name in groups}
    return engine.manova(
        responses, codes, columns, kind=type, interactions=interactions, labels=labels
    )


def rows(manova: Manova) -> RowsUsed:
    return manova.rows


def effect(manova: Manova, term: str) -> Effect:
    return manova.effects[term]


def is_factorial(groups: Sequence[str] | None) -> bool:
    return len(groups or ()) > 1


def is_adjusted(adjusted: bool, is_factorial: bool) -> bool:
    """Whether the other terms are taken out of the plots."""
    return adjusted and is_factorial


def scores(manova: Manova, term: str, is_adjusted: bool) -> Floats:
    """Every observation on the term's discriminant axes."""
    return manova.scores(term, adjusted=is_adjusted)


def test_reading(effect: Effect) -> str:
    """The term's test, as a paper would give it."""
    test = effect.tests["pillai"]
    return (
        f"For {shortened(effect.name, 40)}, {CRITERIA['pillai']} is "
        f"{format_significant(test.statistic)}, F({format_df(test.df1)}, {format_df(test.df2)}) = "
        f"{format_significant(test.f)}, {p_is(test.p_value)}."
    )


def notices(manova: Manova, table: Table, groups: Sequence[str]) -> list[Notice]:
    first_responses, first_groups = table.first_design()
    unticked = left_out(table, [*manova.names, *groups], [*first_responses, *first_groups])
    return [*manova.notices, *unticked]


def results(manova: Manova) -> Results:
    terms = {
        name: {
            "df": each.df,
            **{criterion: test.as_dict() for criterion, test in each.tests.items()},
            "anovas": vars(each.anovas),
            "discriminants": vars(each.discriminants),
            "hypothesis": each.hypothesis,
        }
        for name, each in manova.effects.items()
    }
    return {
        "columns": manova.names,
        "terms": terms,
        "error": manova.error,
        "error_df": manova.error_df,
        "box_m": manova.box_m and manova.box_m.as_dict(),
        **({} if manova.box_m else {"why_no_box_m": manova.why_no_box_m}),
    }


def design_methods(manova: Manova, groups: Sequence[str], type: int, interactions: bool) -> str:
    compared = f"multivariate analysis of variance compared {named(manova.names)} across"
    if len(groups) == 1:
        count = len(manova.effects[groups[0]].labels)
        return f"A one-way {compared} the {count} groups of {named(groups)}."
    model = "main effects only. Each was adjusted for all the others."
    if interactions:
        crossed = "their interaction" if len(groups) == 2 else "all their interactions"
        model = f"{crossed}. {_TYPES[type]}"
    untested = [
        f"{named(notice.columns)} could not be tested, because of confounding with the other terms."
        for notice in manova.notices
        if notice.code == "confounded"
    ]
    return paragraph(f"A {compared} the groups of {named(groups)}, with {model}", *untested)


def methods(manova: Manova, table: Table, design_methods: str, is_factorial: bool) -> str:
    cell = "combination of groups" if is_factorial else "group"
    box_m = (
        f"Box’s M, with its χ² approximation, tested whether every {cell} had the same covariance "
        "matrix."
    )
    if not manova.box_m:
        box_m = f"Box’s M was undefined, since a {cell} had a singular covariance matrix."
    roy = (
        "With more than one non-zero eigenvalue, Roy’s F is an upper bound, so its p-value is a "
        "lower bound."
    )
    return paragraph(
        design_methods,
        describe_dates(table, manova.names),
        "The tests were Pillai’s trace, Wilks’ Λ (with Rao’s F), the Hotelling-Lawley trace and "
        "Roy’s largest root, each with the F approximation of R’s summary.manova.",
        roy if any(effect.df > 1 for effect in manova.effects.values()) else "",
        "Each response was also tested in a univariate ANOVA with the same model, and these "
        "p-values were adjusted by Holm’s method. Partial η² was F df₁ / (F df₁ + df₂).",
        box_m,
    )


def exports(manova: Manova, table: Table, term: str, is_adjusted: bool) -> list[ExportedTable]:
    (counts, means), sds = manova.group_means(term), manova.group_sds(term)
    columns: Columns = [("Group", manova.effects[term].labels), ("n", counts)]
    summaries = [("Mean of", means, "Sd of", sds)]
    if is_adjusted:
        adjusted, errors = manova.adjusted_means(term)
        summaries.append(("Adjusted mean of", adjusted, "Standard error for", errors))
    for centre, centres, spread, spreads in summaries:
        for j, name in enumerate(manova.names):
            columns.append((f"{centre} {name}", in_units(table.column(name), centres[:, j])))
            columns.append((f"{spread} {name}", spreads[:, j]))
    by_group = ExportedTable("group_means", f"Means and standard deviations by {term}", columns)
    return [_multivariate_tests(manova), _univariate_tests(manova), by_group]


def _multivariate_tests(manova: Manova) -> ExportedTable:
    tests = [effect.tests[name] for effect in manova.effects.values() for name in CRITERIA]
    columns: Columns = [
        ("Term", [term for term in manova.effects for _ in CRITERIA]),
        ("Test", [*CRITERIA.values()] * len(manova.effects)),
        *fields_of(tests, statistic="Value", f="F", df1="df 1", df2="df 2", p_value="p"),
        *fields_of(tests, partial_eta_squared="Partial η²"),
    ]
    return ExportedTable("multivariate_tests", "Multivariate tests of every term", columns)


def _univariate_tests(manova: Manova) -> ExportedTable:
    effects, names = manova.effects.values(), manova.names
    anovas = [effect.anovas for effect in effects]
    columns: Columns = [
        ("Term", [effect.name for effect in effects for _ in names]),
        ("Response", [*names] * len(effects)),
        ("F", np.ravel([each.f for each in anovas])),
        ("df 1", [effect.df for effect in effects for _ in names]),
        ("df 2", [manova.error_df] * len(effects) * len(names)),
        ("p", np.ravel([each.p_values for each in anovas])),
        ("Holm’s p", np.ravel([each.adjusted for each in anovas])),
        ("Partial η²", np.ravel([each.partial_eta_squared for each in anovas])),
    ]
    return ExportedTable("univariate_tests", "Univariate tests of every term", columns)


def row_values(manova: Manova, table: Table, term: str, scores: Floats) -> RowValues:
    fitted, residuals, found = manova.fitted, manova.residuals, {}
    for j, name in enumerate(manova.names):
        found[f"Fitted {name}"] = in_units(table.column(name), fitted[:, j])
        found[f"Residual of {name}"] = residuals[:, j]
    return found | {
        f"{axis} for {term}": each for axis, each in numbered("Discriminant {}", scores)
    }
