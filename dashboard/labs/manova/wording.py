"""Phrases, cells and records of tests that several views of MANOVA share."""

from collections.abc import Sequence
from math import isnan

from ....engine import Manova
from ....engine.relations.estimates import CONFIDENCE
from ....engine.relations.linear_model import LinearModel
from ....engine.relations.marginal_means import Analysis
from ....engine.relations.term_tests import LEVEL
from ....engine.results import Comparisons, EqualSlopes, FTest, MarginalMeans, TermTest
from ...core.formatting import format_decimal, format_df, format_p, format_significant, p_is
from ...core.record import Columns, ExportedTable, Results, named, paragraph
from ...core.view import Cell
from ...plots.abridged import Abridged
from ...shared.multivariate.record import fields_of
from ...shared.multivariate.tables import bold_if

CRITERIA = {
    "pillai": "Pillai’s trace",
    "wilks": "Wilks’ lambda",
    "hotelling-lawley": "Hotelling-Lawley trace",
    "roy": "Roy’s largest root",
}
ROBUST = "Robust Wilks’ lambda"
CORRECTIONS = {"tukey": "Tukey", "holm": "Holm", "bonferroni": "Bonferroni"}
BOLD = f"P-values below {LEVEL} are in bold."
TYPES = {
    2: (
        "Type II sums of squares were used: each term was adjusted for all terms that did not "
        "contain it."
    ),
    3: (
        "Type III sums of squares were used, with sum-to-zero contrasts: each term was adjusted "
        "for all other terms."
    ),
}


def f_is(test: FTest) -> str:
    """Format an F test for a sentence, as a paper would."""
    dfs = f"{format_df(test.df1)}, {format_df(test.df2)}"
    return f"F({dfs}) = {format_significant(test.f)}, {p_is(test.p_value)}"


def test_is(tested: TermTest) -> str:
    """Name the chosen multivariate test, and give its result."""
    if tested.robust:
        return f"the robust test gives {f_is(tested.test)}"
    return f"Pillai’s trace is {format_significant(tested.test.statistic)}, {f_is(tested.test)}"


def p_cell(p: float) -> Cell:
    return Cell("–") if isnan(p) else bold_if(p < LEVEL, format_p(p))


def f_cells(test: FTest) -> list[Cell]:
    """Return the cells for F, df1 and df2."""
    return [Cell(format_decimal(test.f)), Cell(format_df(test.df1)), Cell(format_df(test.df2))]


def interval_cell(low: float, high: float, places: int = 2) -> Cell:
    text = f"[{format_decimal(low, places)}, {format_decimal(high, places)}]"
    return Cell(Abridged(text.replace(" ", "\N{NO-BREAK SPACE}"), {"lower": low, "upper": high}))


def f_columns(tests: Sequence[FTest]) -> Columns:
    return fields_of(tests, f="F", df1="df1", df2="df2", p_value="p")


def record_of(tested: TermTest) -> Results:
    """Return the chosen test of a term, and then the four classical tests and the robust one."""
    chosen = {name: getattr(tested.test, name) for name in ("f", "df1", "df2", "p_value")}
    record = {"df": tested.df, "test": tested.method, **chosen}
    record |= {criterion: each.as_dict() for criterion, each in tested.tests.items()}
    return record | ({"robust": tested.robust.as_dict()} if tested.robust else {})


def slopes_record(slopes: EqualSlopes | None) -> Results | None:
    if slopes is None:
        return None
    of_each = {name: record_of(tested) for name, tested in slopes.covariates.items()}
    return record_of(slopes.overall) | {"covariates": of_each}


def model_note(model: LinearModel) -> str:
    """Return the note under a table: the sample size and any covariates."""
    covariates = model.design.covariate_names
    adjusted = f"The results are adjusted for {named(covariates)}." if covariates else ""
    return paragraph(f"N = {model.rows.used:,}.", adjusted)


def variance_note(model: LinearModel) -> str:
    if model.choice.is_robust:
        return "The groups’ variances and covariances are not assumed to be equal."
    return "The groups are assumed to have equal variances and covariances."


def describe_terms(groups: Sequence[str], kind: int, *, interactions: bool) -> str:
    """Return the words that follow "with" in a sentence on several grouping variables."""
    if not interactions:
        return "main effects only. Each was adjusted for all the others."
    crossed = "their interaction" if len(groups) == 2 else "all their interactions"
    return f"{crossed}. {TYPES[kind]}"


def describe_covariates(model: LinearModel, slopes: EqualSlopes | None) -> str:
    if not (names := model.design.covariate_names):
        return ""
    adjusted = f"The tests were adjusted for {named(names)}, with the same slopes in all groups."
    if not model.design.names:
        return f"The tests were adjusted for {named(names)}."
    if slopes is None:
        return f"{adjusted} The groups were too small to test that assumption."
    return paragraph(
        f"{adjusted} That assumption was checked by testing the interaction of the groups with the "
        f"covariates, {f_is(slopes.overall.test)}.",
        "So the slopes differed significantly." if slopes.overall.test.p_value < LEVEL else "",
    )


def describe_robust_test(model: LinearModel) -> str:
    """Return the methods sentences on the robust test, or "" if it was not used."""
    if not model.choice.is_robust:
        return ""
    why = f" It was chosen because {model.choice.reason}." if model.choice.reason else ""
    return (
        f"The main test did not assume equal covariance matrices.{why} It was Wilks’ Λ with a "
        "correction of the Brown-Forsythe type: the error matrix was a weighted sum of the groups’ "
        "own covariance matrices, and the degrees of freedom of the hypothesis and error matrices "
        "were estimated by matching their variances to those of Wishart matrices."
    )


def describe_bias(comparisons: Comparisons) -> str:
    """Explain a distance that lies outside its own interval, if there is one."""
    if not any(pair.distance > pair.distance_interval[1] for pair in comparisons.pairs):
        return ""
    return "A sample’s D tends to be too large, so it can lie above its interval."


def correction_name(analysis: Analysis, correction: str) -> str:
    """Tukey's method has another name when it is applied to Welch's t."""
    is_games_howell = correction == "tukey" and analysis.model.choice.is_robust
    return "Games-Howell" if is_games_howell else CORRECTIONS[correction]


def correction_method(analysis: Analysis, correction: str) -> str:
    name = correction_name(analysis, correction)
    return f"{name}’s method" if name in CORRECTIONS.values() else f"the {name} method"


def pairs_note(
    analysis: Analysis, comparisons: Comparisons, *, joint: bool, bold: bool = True
) -> str:
    """Return the note under a table of the joint tests, or of the single differences."""
    about = (
        f"The {CONFIDENCE:.0%} intervals of the differences are simultaneous, and d is the "
        "difference in residual standard deviations."
    )
    if joint:
        about = paragraph(
            f"D is Mahalanobis’ distance, with its {CONFIDENCE:.0%} confidence interval.",
            describe_bias(comparisons),
        )
    correction = comparisons.joint_correction if joint else comparisons.correction
    overall = CORRECTIONS[comparisons.simple_correction]
    family = "the pairs at each level" if comparisons.simple_effects else "the number of pairs"
    return paragraph(
        model_note(analysis.model),
        variance_note(analysis.model) if analysis.model.design.names else "",
        about,
        f"The corrected p-values use {correction_method(analysis, correction)} for {family}.",
        f"A test of all the levels is corrected by {overall}’s method for the number of such tests."
        if bold and comparisons.simple_effects and (joint or not isinstance(analysis, Manova))
        else "",
        f"Corrected p-values below {LEVEL} are in bold." if bold else "",
    )


def marginal_means_record(means: MarginalMeans) -> Results:
    found = means.estimates
    return {
        "groups": means.groups,
        **({"occasions": means.occasions} if means.within else {}),
        "means": found.values,
        "standard_errors": found.standard_errors,
        "lower": found.values - found.margins,
        "upper": found.values + found.margins,
    }


def marginal_means_table(analysis: Analysis, means: MarginalMeans) -> ExportedTable:
    """Return a table with a row for each group and each response or occasion."""
    factors, occasions = means.within, means.occasions
    if not occasions:
        factors, occasions = ("Response",), tuple((name,) for name in analysis.names)
    labels = [(*group, *occasion) for group in means.groups for occasion in occasions]
    found = means.estimates
    columns: Columns = [
        *zip((*means.between, *factors), zip(*labels, strict=True), strict=True),
        ("Mean", found.values.ravel()),
        ("SE", found.standard_errors.ravel()),
        ("Lower", (found.values - found.margins).ravel()),
        ("Upper", (found.values + found.margins).ravel()),
    ]
    note = (
        f"{model_note(analysis.model)} The levels of any other factors have equal weights. The "
        f"confidence level is {CONFIDENCE:.0%}."
    )
    return ExportedTable("marginal_means", "Estimated marginal means", columns, note=note)
