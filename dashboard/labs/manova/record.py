"""The results, the methods paragraph and the tables of a MANOVA, which every view extends."""

from collections.abc import Sequence

import numpy as np

from ....datasets import Table
from ....datasets.places import in_units
from ....engine import Manova
from ....engine.arrays import Floats
from ...core.record import (
    Columns,
    ExportedTable,
    Results,
    RowValues,
    describe_dates,
    named,
    paragraph,
)
from ...shared.multivariate.record import fields_of, numbered
from .wording import (
    CRITERIA,
    describe_covariates,
    describe_robust_test,
    describe_terms,
    f_columns,
    model_note,
    record_of,
    slopes_record,
    variance_note,
)


def results(manova: Manova) -> Results:
    terms = {}
    for name, each in manova.terms.items():
        terms[name] = record_of(each) | {"anovas": vars(each.anovas), "hypothesis": each.hypothesis}
        if each.robust_anovas:
            terms[name]["robust_anovas"] = vars(each.robust_anovas)
    for name, effect in manova.effects.items():
        terms[name]["discriminants"] = vars(effect.discriminants)
    of_covariates = {
        "covariates": list(manova.covariates),
        "slopes": manova.slopes.values,
        "equal_slopes": slopes_record(manova.equal_slopes),
    }
    return {
        "columns": manova.names,
        "test": manova.model.choice.name,
        "terms": terms,
        **(of_covariates if manova.covariates else {}),
        "error": manova.error,
        "error_df": manova.error_df,
        "box_m": manova.box_m and manova.box_m.as_dict(),
        **({} if manova.box_m else {"why_no_box_m": manova.why_no_box_m}),
    }


def design_methods(manova: Manova, groups: Sequence[str], type: int, interactions: bool) -> str:
    kind = "covariance" if manova.covariates else "variance"
    compared = f"multivariate analysis of {kind} compared {named(manova.names)} across"
    if len(groups) == 1:
        count = len(manova.effects[groups[0]].labels)
        return f"A one-way {compared} the {count} groups of {named(groups)}."
    untested = [
        f"{named(notice.columns)} could not be tested, because of confounding with the other terms."
        for notice in manova.notices
        if notice.code == "confounded"
    ]
    model = describe_terms(groups, type, interactions=interactions)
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
    robust = (
        ", with the Brown-Forsythe F and estimated degrees of freedom" if manova.is_robust else ""
    )
    return paragraph(
        design_methods,
        describe_covariates(manova.model, manova.equal_slopes),
        describe_dates(table, [*manova.names, *manova.covariates]),
        describe_robust_test(manova.model),
        f"The {'classical ' if manova.is_robust else ''}tests were Pillai’s trace, Wilks’ Λ (with "
        "Rao’s F), the Hotelling-Lawley trace and Roy’s largest root, each with the F "
        "approximation of R’s summary.manova.",
        roy if any(effect.df > 1 for effect in manova.effects.values()) else "",
        f"Each response was also tested in a univariate ANOVA with the same model{robust}, and "
        "these p-values were adjusted by Holm’s method. Partial η² was F df₁ / (F df₁ + df₂), from "
        "the classical F.",
        box_m,
    )


def exports(manova: Manova, table: Table, term: str, is_adjusted: bool) -> list[ExportedTable]:
    (counts, means), sds = manova.group_means(term), manova.group_sds(term)
    columns: Columns = [("Group", manova.effects[term].labels), ("n", counts)]
    summaries = [("Mean of", means, "SD of", sds)]
    if is_adjusted:
        found = manova.mean_estimates(term)
        summaries.append(("Adjusted mean of", found.values, "SE for", found.standard_errors))
    for centre, centres, spread, spreads in summaries:
        for j, name in enumerate(manova.names):
            columns.append((f"{centre} {name}", in_units(table.column(name), centres[:, j])))
            columns.append((f"{spread} {name}", spreads[:, j]))
    title, note = f"Means and standard deviations by {term}", f"N = {manova.rows.used:,}."
    by_group = ExportedTable("group_means", title, columns, note=note)
    return [
        *_robust_tests(manova),
        _multivariate_tests(manova),
        _univariate_tests(manova),
        by_group,
    ]


def _robust_tests(manova: Manova) -> list[ExportedTable]:
    if not (tests := {name: each.robust for name, each in manova.terms.items() if each.robust}):
        return []
    columns: Columns = [
        ("Term", list(tests)),
        *fields_of(tests.values(), statistic="Wilks’ lambda"),
        *f_columns(list(tests.values())),
    ]
    note = paragraph(model_note(manova.model), variance_note(manova.model))
    return [ExportedTable("robust_tests", "Robust tests of every term", columns, note=note)]


def _multivariate_tests(manova: Manova) -> ExportedTable:
    tests = [term.tests[name] for term in manova.terms.values() for name in CRITERIA]
    columns: Columns = [
        ("Term", [term for term in manova.terms for _ in CRITERIA]),
        ("Test", [*CRITERIA.values()] * len(manova.terms)),
        *fields_of(tests, statistic="Value"),
        *f_columns(tests),
        *fields_of(tests, partial_eta_squared="Partial η²"),
    ]
    note = paragraph(model_note(manova.model), "These tests assume equal covariance matrices.")
    title = "Multivariate tests of every term"
    return ExportedTable("multivariate_tests", title, columns, note=note)


def _univariate_tests(manova: Manova) -> ExportedTable:
    anovas = [term.response_tests for term in manova.terms.values()]
    headings = {"f": "F", "df1": "df1", "df2": "df2", "p_values": "p", "adjusted": "p (Holm)"}
    headings["partial_eta_squared"] = "Partial η²"
    columns: Columns = [
        ("Term", [term for term in manova.terms for _ in manova.names]),
        ("Response", [*manova.names] * len(anovas)),
        *((heading, np.ravel(values)) for heading, values in fields_of(anovas, **headings)),
    ]
    holm = "The corrected p-values use Holm’s method for the number of responses."
    note = paragraph(model_note(manova.model), variance_note(manova.model), holm)
    return ExportedTable("univariate_tests", "Univariate tests of every term", columns, note=note)


def row_values(manova: Manova, table: Table, term: str, scores: Floats) -> RowValues:
    fitted, residuals, found = manova.fitted, manova.residuals, {}
    for j, name in enumerate(manova.names):
        found[f"Fitted {name}"] = in_units(table.column(name), fitted[:, j])
        found[f"Residual of {name}"] = residuals[:, j]
    return found | {
        f"{axis} for {term}": each for axis, each in numbered("Discriminant {}", scores)
    }
