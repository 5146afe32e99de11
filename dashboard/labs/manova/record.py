"""MANOVA, for export."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ....engine.relations.ellipses import SHARE
from ...core.formatting import format_significant
from ...core.record import (
    Code,
    Columns,
    ExportedTable,
    Record,
    call,
    dates_said,
    in_units,
    literal,
    named,
    paragraph,
    results,
)
from ...shared.multivariate.record import fields_of, numbered
from .core import CRITERIA, ManovaCore

_TYPES = {
    2: "Sums of squares were of Type II: each term was tested after all that do not contain it.",
    3: (
        "Sums of squares were of Type III, with sum-to-zero contrasts: each term was tested after "
        "all the others."
    ),
}
_CRITICAL = {
    "exact": "from its exact F distribution",
    "johnstone": "by Johnstone’s Tracy-Widom approximation",
    "simulation": "by simulation with a fixed seed",
}
_TERMS = """terms = {}
for name, effect in result.effects.items():
    tests = {criterion: test.as_dict() for criterion, test in effect.tests.items()}
    terms[name] = {"df": effect.df, **tests, "anovas": vars(effect.anovas)}"""


def _methods(lab: ManovaCore) -> str:
    return paragraph(
        _design_said(lab),
        dates_said(lab.table, lab.columns),
        "The tests were Pillai’s trace, Wilks’ Λ (with Rao’s F), the Hotelling-Lawley trace and "
        "Roy’s largest root, each with the F approximation of R’s summary.manova.",
        "With more than one root, Roy’s F is an upper bound, so its p is too small."
        * any(effect.df > 1 for effect in lab.result.effects.values()),
        "Each response was also tested by itself in the same model, with p adjusted over the "
        "responses by Holm’s method. Partial η² was F df₁ / (F df₁ + df₂).",
        _box_m_said(lab),
        _view_said(lab),
        _adjustment_said(lab),
    )


def _design_said(lab: ManovaCore) -> str:
    compared = f"multivariate analysis of variance compared {named(lab.columns)} across"
    if len(lab.groups) == 1:
        return f"A one-way {compared} the {len(lab.effect.labels)} groups of {named(lab.groups)}."
    untested = [n for each in lab.result.notices if each.code == "confounded" for n in each.columns]
    interactions = "their interaction" if len(lab.groups) == 2 else "all their interactions"
    return paragraph(
        f"A {compared} the groups of {named(lab.groups)},",
        f"with {interactions}. {_TYPES[lab.type]}"
        if lab.interactions
        else "with main effects only. Each was tested after all the others.",
        f"{named(untested)} could not be told apart from the other terms, and had no test."
        * bool(untested),
    )


def _box_m_said(lab: ManovaCore) -> str:
    cell = "group" if len(lab.groups) == 1 else "combination of groups"
    if not lab.result.box_m:
        return f"Box’s M was undefined, since a {cell} had a singular covariance matrix."
    return (
        f"Box’s M, with its χ² approximation, tested whether every {cell} had the same covariance "
        "matrix."
    )


def _adjustment_said(lab: ManovaCore) -> str:
    if "adjusted" in lab.idle():
        return ""
    if not lab.is_adjusted:
        return "Unlike the tests, the groups in the figure were not adjusted for the other terms."
    return (
        "The groups were adjusted for the same terms as the test was. An adjusted mean was the "
        "overall mean plus the term’s estimated effect, with the effects centred over the "
        "observations. An adjusted observation was that mean plus its residual from the full model."
    )


def _view_said(lab: ManovaCore) -> str:
    term, pair = named([lab.term]), named([lab.result.names[j] for j in lab.plane])
    match lab.show:
        case "groups":
            return (
                f"The groups of {term} were drawn on {pair}, each with the ellipse that holds "
                f"{SHARE:.0%} of a normal distribution with that group’s mean and covariance."
            )
        case "means":
            spreads = "standard errors" if lab.is_adjusted else "sds (divisor n − 1)"
            return (
                f"The means of the groups of {term} were given with their {spreads}, and drawn in "
                "residual sds from the overall mean, with 95% intervals from Student’s t."
            )
        case "ellipses":
            evidence = (
                " H was also divided by the 5% critical value of Roy’s largest root, "
                f"{format_significant(lab.effect.critical_root)}, found {_CRITICAL[lab.effect.critical_by]}."
            )
            return (
                f"The hypothesis matrix H of {term} and the error matrix E were divided by the "
                f"error’s degrees of freedom, and drawn as {SHARE:.0%} ellipses on {pair}."
            ) + evidence * (lab.scaling == "evidence")
        case "axes":
            return (
                f"The discriminant axes of {term} were the eigenvectors of E⁻¹H, for its "
                "hypothesis matrix H and the error matrix E, scaled to scores with a residual "
                "variance of 1. Standardised weights were for responses with a residual variance "
                "of 1. Structure coefficients were the residual correlations of the responses with "
                "the scores, and each axis was signed so that its largest was positive."
            )
    return ""


def _code(lab: ManovaCore) -> Sequence[str]:
    idle = lab.idle()
    fit = call(
        "engine.manova",
        Code("table.matrix(responses)"),
        Code("{each.name: each.codes for each in groups}"),
        Code("responses"),
        labels=Code("{each.name: each.labels for each in groups}"),
        kind=None if "type" in idle else lab.type,
        interactions=None if "interactions" in idle else lab.interactions,
    )
    lines, found = _view_code(lab)
    return [
        f"responses = {literal(lab.columns)}",
        f"groups = [table.groups(name) for name in {literal(lab.groups)}]",
        f"result = {fit}",
        _TERMS,
        *([f"term = {literal(lab.term)}", *lines] if lines else []),
        results(
            columns="result.names",
            terms="terms",
            error_df="result.error_df",
            box_m="result.box_m.as_dict()" if lab.result.box_m else "result.box_m",
            **found,
        ),
    ]


def _view_code(lab: ManovaCore) -> tuple[list[str], dict[str, Any]]:
    match lab.show:
        case "means":
            groups = {
                "labels": "result.effects[term].labels",
                "counts": "counts",
                "means": "means",
                "sds": "result.group_sds(term)",
            }
            lines = ["counts, means = result.group_means(term)"]
            if lab.is_adjusted:
                lines.append("adjusted, errors = result.adjusted_means(term)")
                groups |= {
                    "means": "adjusted",
                    "standard_errors": "errors",
                    "observed_means": "means",
                }
            return lines, {"groups": groups}
        case "ellipses":
            across, up = (literal(lab.result.names[j]) for j in lab.plane)
            evidence = lab.scaling == "evidence"
            return [
                f"pair = responses.index({across}), responses.index({up})",
                'terms[term]["hypothesis"] = result.effects[term].hypothesis',
                "between, within = result.correlations(term, pair)",
                f"outlines = engine.hypothesis_and_error(result, term, pair, evidence={evidence})",
            ], {
                "error": "result.error",
                "critical_root": "result.effects[term].critical_root",
                "correlations": {"hypothesis": "between", "error": "within"},
                "ellipses": {"hypothesis": "outlines[0]", "error": "outlines[1]"},
            }
        case "axes":
            return [
                "axes = result.effects[term].discriminants",
                'terms[term]["discriminants"] = vars(axes)',
            ], {
                "shares": "axes.shares",
                "canonical_correlations": "axes.correlations",
                "scores": f"result.scores(term{'' if lab.adjusted else ', adjusted=False'})",
            }
    return [], {}


def _tables(lab: ManovaCore) -> Sequence[ExportedTable]:
    own = {"ellipses": [_matrices], "axes": [_axes, _weights]}.get(lab.show, [])
    return [table(lab) for table in (_tests, _anovas, _means, *own)]


def _tests(lab: ManovaCore) -> ExportedTable:
    effects = lab.result.effects
    columns: Columns = [
        ("Term", [name for name in effects for _ in CRITERIA]),
        ("Test", [*CRITERIA.values()] * len(effects)),
        *fields_of(
            (effect.tests[name] for effect in effects.values() for name in CRITERIA),
            statistic="Value",
            f="F",
            df1="df 1",
            df2="df 2",
            p_value="p",
            partial_eta_squared="Partial η²",
        ),
    ]
    return ExportedTable("multivariate_tests", "Multivariate tests of every term", columns)


def _anovas(lab: ManovaCore) -> ExportedTable:
    effects, names = lab.result.effects.values(), lab.result.names

    def stacked(field: str) -> ArrayLike:
        return np.concatenate([getattr(effect.anovas, field) for effect in effects])

    columns: Columns = [
        ("Term", [effect.name for effect in effects for _ in names]),
        ("Response", [*names] * len(effects)),
        ("F", stacked("f")),
        ("df 1", [effect.df for effect in effects for _ in names]),
        ("df 2", [lab.result.error_df] * len(effects) * len(names)),
        ("p", stacked("p_values")),
        ("Holm’s p", stacked("adjusted")),
        ("Partial η²", stacked("partial_eta_squared")),
    ]
    return ExportedTable("univariate_tests", "Univariate tests of every term", columns)


def _means(lab: ManovaCore) -> ExportedTable:
    (counts, means), sds = lab.result.group_means(lab.term), lab.result.group_sds(lab.term)
    columns: Columns = [("Group", lab.effect.labels), ("n", counts)]
    for name, mean, sd in zip(lab.result.names, means.T, sds.T, strict=True):
        columns += [
            (f"Mean of {name}", in_units(lab.table.column(name), mean)),
            (f"Sd of {name}", sd),
        ]
    if lab.is_adjusted:
        adjusted, errors = lab.result.adjusted_means(lab.term)
        for name, mean, error in zip(lab.result.names, adjusted.T, errors.T, strict=True):
            columns += [
                (f"Adjusted mean of {name}", in_units(lab.table.column(name), mean)),
                (f"Standard error for {name}", error),
            ]
    return ExportedTable("group_means", f"Means and sds by {lab.term}", columns)


def _matrices(lab: ManovaCore) -> ExportedTable:
    names, effects = lab.result.names, lab.result.effects
    titles = [*(f"H of {name}" for name in effects), "E"]
    stacked = np.vstack([*(effect.hypothesis for effect in effects.values()), lab.result.error])
    columns: Columns = [
        ("Matrix", [title for title in titles for _ in names]),
        ("Response", [*names] * len(titles)),
        *zip(names, stacked.T, strict=True),
    ]
    return ExportedTable("sums_of_squares", "Sums of squares and products of every term", columns)


def _axes(lab: ManovaCore) -> ExportedTable:
    axes = lab.effect.discriminants
    columns: Columns = [
        ("Axis", np.arange(1, len(axes.roots) + 1)),
        ("Eigenvalue", axes.roots),
        ("Share", axes.shares),
        ("Canonical correlation", axes.correlations),
    ]
    return ExportedTable("discriminants", f"Discriminant axes for {lab.term}", columns)


def _weights(lab: ManovaCore) -> ExportedTable:
    axes = lab.effect.discriminants
    columns = [
        ("Response", lab.result.names),
        *numbered("Weight {}", axes.weights),
        *numbered("Standardised {}", axes.standardised_weights),
        *numbered("Structure {}", axes.structure),
    ]
    return ExportedTable(
        "discriminant_weights", f"Discriminant weights and structure for {lab.term}", columns
    )


def _by_row(lab: ManovaCore) -> Mapping[str, ArrayLike]:
    result, found = lab.result, {}
    for name, fitted, residuals in zip(
        result.names, result.fitted.T, result.residuals.T, strict=True
    ):
        found[f"Fitted {name}"] = in_units(lab.table.column(name), fitted)
        found[f"Residual of {name}"] = residuals
    scores = numbered("Discriminant {}", lab.scores)
    return found | {f"{heading} for {lab.term}": values for heading, values in scores}


RECORD = Record(_methods, _code, _tables, _by_row)
