"""The results, the methods paragraph and the tables of repeated measures.

They replace those of `record.py` while there are within-subject factors.
"""

from collections.abc import Sequence

from ....datasets import Table
from ....datasets.places import in_units
from ....engine import RepeatedMeasures
from ....engine.errors import listed
from ....engine.results import RepeatedTerm
from ...core.graph import Variant, switch
from ...core.record import Columns, ExportedTable, Results, RowValues, named, paragraph
from ...plots.arranging import shortened
from ...shared.multivariate.record import fields_of
from .wording import (
    CRITERIA,
    ROBUST,
    TYPES,
    describe_covariates,
    describe_robust_test,
    f_columns,
    f_is,
    model_note,
    record_of,
    slopes_record,
    test_is,
)


def repeated_term(measures: RepeatedMeasures, term: str) -> RepeatedTerm:
    return measures.terms[term]


def repeated_reading(repeated_term: RepeatedTerm) -> str:
    """The term's test, as a paper would give it."""
    result = f"the Greenhouse-Geisser test gives {f_is(repeated_term.test)}"
    if tested := repeated_term.multivariate:
        result = test_is(tested)
    return f"For {shortened(repeated_term.name, 40)}, {result}."


@switch
def results(within: Sequence[str] | None) -> Variant:
    return _results if within else None


def _results(measures: RepeatedMeasures) -> Results:
    terms = {}
    for name, each in measures.terms.items():
        chosen = {"test": each.method, "f": each.test.f, "p_value": each.test.p_value}
        terms[name] = {
            **(record_of(each.multivariate) if each.multivariate else chosen),
            "univariate": each.univariate.as_dict(),
            "greenhouse_geisser": each.greenhouse_geisser.as_dict(),
            "huynh_feldt": each.huynh_feldt.as_dict(),
            "partial_eta_squared": each.partial_eta_squared,
        }
    covariates = measures.model.design.covariate_names
    of_covariates = {"covariates": covariates, "equal_slopes": slopes_record(measures.equal_slopes)}
    return {
        "columns": measures.names,
        "within": dict(zip(measures.within.names, measures.within.labels, strict=True)),
        "test": measures.model.choice.name,
        "terms": terms,
        "sphericity": {name: vars(each) for name, each in measures.sphericities.items()},
        **(of_covariates if covariates else {}),
        "error_df": measures.model.error_df,
    }


@switch
def methods(within: Sequence[str] | None) -> Variant:
    return _methods if within else None


def _methods(measures: RepeatedMeasures, groups: Sequence[str], interactions: bool) -> str:
    within, model = measures.within, measures.model
    factors = [
        f"{named([name])} ({len(labels)} levels)"
        for name, labels in zip(within.names, within.labels, strict=True)
    ]
    between = f"The subjects were grouped by {named(groups)}."
    if len(groups) > 1:
        between = f"{between[:-1]}, {'with' if interactions else 'without'} their interactions."
    return paragraph(
        f"{named(measures.names)} were analysed as repeated measures, with the within-subject "
        f"{'factors' if len(factors) > 1 else 'factor'} {listed(factors)}.",
        f"{between} {TYPES[measures.kind]}" if groups else "",
        describe_covariates(model, measures.equal_slopes),
        "The covariates were centred at their means." if model.design.covariate_names else "",
        "Each term was tested by Pillai’s trace on orthonormal contrasts of the measurements, "
        "which does not assume sphericity, and by a univariate F test.",
        describe_robust_test(model),
        "Sphericity was assessed by Mauchly’s test, and the univariate tests were also given with "
        "the Greenhouse-Geisser and Huynh-Feldt corrections."
        if measures.sphericities
        else "",
    )


@switch
def exports(within: Sequence[str] | None) -> Variant:
    return _exports if within else None


def _exports(measures: RepeatedMeasures) -> list[ExportedTable]:
    terms, note = list(measures.terms.values()), model_note(measures.model)
    tests = [
        (term.name, title, test)
        for term in terms
        if (tested := term.multivariate)
        for title, test in [
            (ROBUST, tested.robust),
            *((CRITERIA[k], tested.tests[k]) for k in CRITERIA),
        ]
        if test
    ]
    multivariate: Columns = [
        ("Term", [name for name, _, _ in tests]),
        ("Test", [title for _, title, _ in tests]),
        ("Value", [test.statistic for _, _, test in tests]),
        *f_columns([test for _, _, test in tests]),
    ]
    univariate: Columns = [
        *fields_of(terms, name="Term"),
        ("Sum of squares", [term.univariate.statistic for term in terms]),
        *fields_of(terms, error_sum_of_squares="Error sum of squares"),
        *f_columns([term.univariate for term in terms]),
        ("p (Greenhouse-Geisser)", [term.greenhouse_geisser.p_value for term in terms]),
        ("p (Huynh-Feldt)", [term.huynh_feldt.p_value for term in terms]),
        *fields_of(terms, partial_eta_squared="Partial η²"),
    ]
    sphericity: Columns = [
        ("Term", list(measures.sphericities)),
        *fields_of(
            measures.sphericities.values(),
            mauchly="Mauchly’s W",
            p_value="p",
            greenhouse_geisser="Greenhouse-Geisser ε",
            huynh_feldt="Huynh-Feldt ε",
        ),
    ]
    tables = [
        ExportedTable("multivariate_tests", "Multivariate tests of every term", multivariate, note),
        ExportedTable("univariate_tests", "Univariate tests of every term", univariate, note),
        ExportedTable(
            "sphericity_tests", "Sphericity of the within-subject terms", sphericity, note
        ),
    ]
    return [table for table in tables if table.columns[0][1]]


@switch
def row_values(within: Sequence[str] | None) -> Variant:
    return _row_values if within else None


def _row_values(measures: RepeatedMeasures, table: Table) -> RowValues:
    fitted, residuals = measures.model.fitted, measures.residuals
    found: RowValues = {}
    for j, name in enumerate(measures.names):
        found[f"Fitted {name}"] = in_units(table.column(name), fitted[:, j])
        found[f"Residual of {name}"] = residuals[:, j]
    return found
