"""The results, the methods sentences and the exported tables of the pairwise comparisons."""

import numpy as np

from .... import engine
from ....engine import Manova
from ....engine.relations.estimates import CONFIDENCE
from ....engine.relations.marginal_means import Analysis, factors_of
from ....engine.results import Comparisons, MarginalMeans
from ...core.record import Columns, ExportedTable, Results, named, paragraph
from ...shared.multivariate.record import fields_of
from .wording import (
    CORRECTIONS,
    correction_method,
    correction_name,
    f_columns,
    marginal_means_record,
    marginal_means_table,
    model_note,
    pairs_note,
    record_of,
)


def marginal(analysis: Analysis, term: str) -> MarginalMeans:
    return engine.marginal_means(analysis, factors_of(analysis, term))


def results(results: Results, comparisons: Comparisons, marginal: MarginalMeans) -> Results:
    pairs = [
        {
            "groups": pair.groups,
            "at": pair.at,
            **record_of(pair.joint),
            "corrected_p_value": pair.corrected_p_value,
            "distance": pair.distance,
            "distance_interval": pair.distance_interval,
            "differences": vars(pair.differences),
        }
        for pair in comparisons.pairs
    ]
    simple_effects = [
        {"at": each.at, **record_of(each.joint), "corrected_p_value": each.corrected_p_value}
        for each in comparisons.simple_effects
    ]
    return results | {
        "pairs": pairs,
        "simple_effects": simple_effects,
        "marginal_means": marginal_means_record(marginal),
    }


def methods(methods: str, analysis: Analysis, comparisons: Comparisons, term: str) -> str:
    others = [name for name in factors_of(analysis, term) if name != comparisons.factor]
    at = f" at each level of {named(others)} (simple effects)" if others else ""
    family = " at the same level" if others else ""
    is_robust, is_tukey = analysis.model.choice.is_robust, comparisons.correction == "tukey"
    method = correction_method(analysis, comparisons.correction)
    intervals = "" if is_tukey else ", by Bonferroni’s method"
    t_test = "Welch’s t" if is_robust else "a t test"
    design, joint = analysis.model.design, ""
    if isinstance(analysis, Manova):
        joint = (
            f"Each pair was tested on all the responses together by "
            f"{'the robust test' if is_robust else 'Hotelling’s T²'}, "
            f"with {CORRECTIONS[comparisons.joint_correction]}’s correction for the pairs{family}. "
            "Its effect size was Mahalanobis’ D, with an interval from the noncentral F "
            "distribution."
        )
    return paragraph(
        methods,
        f"The levels of {named([comparisons.factor])} were compared in pairs{at}, by their "
        "estimated marginal means, with equal weights for the levels of any other factors.",
        "Two groups were compared only at those levels at which both had observations."
        if design.empty_cells() and not design.is_additive
        else "",
        "The covariates were held at their means." if design.covariate_names else "",
        joint,
        f"Each difference{' in a single response' if joint else ''} was tested by {t_test}, and "
        f"corrected by {method} for the pairs{family}. Its {CONFIDENCE:.0%} confidence interval "
        f"was simultaneous over those pairs{intervals}. Cohen’s d was the difference divided by "
        "the residual standard deviation"
        + ("." if joint else " of the subjects’ own means, or of their own differences."),
    )


def exports(
    exports: list[ExportedTable],
    analysis: Analysis,
    comparisons: Comparisons,
    marginal: MarginalMeans,
) -> list[ExportedTable]:
    tables = [marginal_means_table(analysis, marginal)]
    if comparisons.pairs:
        tables.append(_differences(analysis, comparisons))
    if comparisons.pairs and isinstance(analysis, Manova):
        tables.append(_joint_tests(analysis, comparisons))
    if effects := comparisons.simple_effects:
        method = CORRECTIONS[comparisons.simple_correction]
        columns: Columns = [
            ("At", [", ".join(each.at.values()) for each in effects]),
            *f_columns([each.joint.test for each in effects]),
            *fields_of(effects, corrected_p_value=f"p ({method})"),
        ]
        title, note = f"Simple effects of {comparisons.factor}", model_note(analysis.model)
        tables.append(ExportedTable("simple_effects", title, columns, note=note))
    return [*exports, *tables]


def _joint_tests(manova: Manova, comparisons: Comparisons) -> ExportedTable:
    pairs = comparisons.pairs
    lower, upper = np.transpose([pair.distance_interval for pair in pairs])
    columns: Columns = [
        *fields_of(pairs, name="Pair", distance="D"),
        ("Lower", lower),
        ("Upper", upper),
        *f_columns([pair.joint.test for pair in pairs]),
        *fields_of(pairs, corrected_p_value=f"p ({CORRECTIONS[comparisons.joint_correction]})"),
    ]
    note = pairs_note(manova, comparisons, joint=True, bold=False)
    return ExportedTable("joint_pairs", "Joint tests of all the pairs", columns, note=note)


def _differences(analysis: Analysis, comparisons: Comparisons) -> ExportedTable:
    pairs, names = comparisons.pairs, analysis.names if isinstance(analysis, Manova) else ()
    values = fields_of(
        [pair.differences for pair in pairs],
        estimates="Difference",
        standard_errors="SE",
        lower="Lower",
        upper="Upper",
        t="t",
        dfs="df",
        p_values="p",
        corrected_p_values=f"p ({correction_name(analysis, comparisons.correction)})",
        d="d",
        d_lower="Lower d",
        d_upper="Upper d",
    )
    columns: Columns = [
        ("Pair", [pair.name for pair in pairs for _ in pair.differences.t]),
        *([("Response", [*names] * len(pairs))] if names else []),
        *((heading, np.ravel(column)) for heading, column in values),
    ]
    note = pairs_note(analysis, comparisons, joint=False, bold=False)
    return ExportedTable("pair_differences", "Differences of all the pairs", columns, note=note)
