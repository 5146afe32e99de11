"""Which groups differ: every pair on all the responses, and the selected pair on each of them."""

from collections.abc import Sequence
from dataclasses import replace
from math import floor, log10

import numpy as np
from numpy.typing import ArrayLike

from .... import engine
from ....engine import Manova
from ....engine.errors import counted, listed
from ....engine.relations.estimates import CONFIDENCE
from ....engine.relations.marginal_means import Analysis, factors_of
from ....engine.relations.term_tests import LEVEL
from ....engine.results import Comparison, Comparisons
from ...core.formatting import format_decimal, format_df, format_p, p_is
from ...core.graph import Variant, switch
from ...core.record import paragraph
from ...core.settings import Choice, Pick
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import names_axis, shortened
from ...plots.marks import Axis, Mark, Plot, Points, Rules, Segments, limits
from ...shared.multivariate.tables import name_cell
from .wording import (
    CORRECTIONS,
    correction_name,
    describe_bias,
    f_cells,
    interval_cell,
    p_cell,
    pairs_note,
)

TITLE = "Pairs"
LEAD = (
    "Pairwise comparisons show which groups differ. Their p-values are corrected for the number of "
    "pairs."
)
SETTINGS = {
    "compare": Pick(
        "Factor to compare",
        "The levels of this factor are compared at each level of the other factors of the "
        "interaction. These comparisons are called simple effects.",
        menu=lambda analysis, term: factors_of(analysis, term),
        refits=True,
        when=lambda analysis, term: len(factors_of(analysis, term)) > 1,
    ),
    "correction": Choice(
        "Correction",
        "Keeps the chance of any false difference among the pairs at 5%. Tukey’s method applies "
        "to one response, so the joint tests then use Holm’s method. With the robust test, it "
        "becomes the Games-Howell method.",
        CORRECTIONS,
    ),
    "contrast": Pick(
        "Pair",
        "The pair of groups that is compared on each response.",
        menu=lambda listed_pairs: [pair.name for pair in listed_pairs],
        section="plot",
    ),
}
_JOINT_FORMULA = (
    r"D^2 = (\hat\mu_a - \hat\mu_b)^\top S^{-1} (\hat\mu_a - \hat\mu_b), \qquad "
    r"d_j = (\hat\mu_{aj} - \hat\mu_{bj}) \,/\, s_j"
)
_SINGLE_FORMULA = r"t = (\hat\mu_a - \hat\mu_b) \,/\, \mathit{SE}, \qquad F = t^2"
_JOINT_LAYOUT = '"pairs distances" 1fr "responses sizes" 1fr / 1.75fr 1fr'
_SINGLE_LAYOUT = '"pairs differences" 1fr / 1.75fr 1fr'
_MOST_LISTED, _MOST_NAMES, _MOST_IN_WORDS = 120, 12, 3
_SIGNIFICANT = f"Corrected p < {LEVEL}"
_LONGEST_NAME = 32
_INTERVAL = f"{CONFIDENCE:.0%} CI"


def comparisons(analysis: Analysis, term: str, compare: str, correction: str) -> Comparisons:
    return engine.pairwise_comparisons(analysis, term, factor=compare, correction=correction)


def listed_pairs(comparisons: Comparisons) -> Sequence[Comparison]:
    """The pairs on the page. The exported tables have all of them."""
    return comparisons.pairs[:_MOST_LISTED]


@switch
def view(within: Sequence[str] | None) -> Variant:
    return _single_view if within else _joint_view


def _joint_view(
    manova: Manova,
    comparisons: Comparisons,
    listed_pairs: Sequence[Comparison],
    contrast: str | None,
    reading: str,
) -> View:
    chosen = next((pair for pair in listed_pairs if pair.name == contrast), None)
    rows, picks = [], []
    for pair in listed_pairs:
        if overall := _simple_effect_row(comparisons, pair):
            rows.append([overall[0], Cell(""), Cell(""), *overall[1:]])
            picks.append("")
        size = [Cell(format_decimal(pair.distance)), interval_cell(*pair.distance_interval)]
        rows.append([name_cell(pair.name, _LONGEST_NAME), *size, *_test_cells(pair)])
        picks.append(pair.name)
    corrected = f"p ({CORRECTIONS[comparisons.joint_correction]})"
    joint = ResultTable(
        "pairs",
        "Joint tests of all the responses (select a pair)",
        ["Pair", "D", _INTERVAL, "F", "df1", "df2", "p", corrected],
        rows,
        setting="contrast",
        picks=picks,
        picked=contrast or "",
        caption=f"Multivariate comparisons of {comparisons.factor}",
        note=pairs_note(manova, comparisons, joint=True),
    )
    ends = np.reshape([pair.distance_interval for pair in listed_pairs], (-1, 2)).T
    distances = _intervals_plot(
        "distances",
        f"Distances, with {CONFIDENCE:.0%} confidence intervals",
        "Mahalanobis D",
        [pair.name for pair in listed_pairs],
        ([pair.distance for pair in listed_pairs], *ends),
        [pair.corrected_p_value for pair in listed_pairs],
    )
    tables = [joint, _responses_table(manova, comparisons, chosen)]
    plots = [distances, _sizes_plot(manova, chosen)]
    return View(plots, _JOINT_LAYOUT, reading, _JOINT_FORMULA, tables, main="pairs")


def _single_view(
    analysis: Analysis, comparisons: Comparisons, listed_pairs: Sequence[Comparison], reading: str
) -> View:
    """Repeated measures are of one variable, so each pair has one difference."""
    found = [pair.differences for pair in listed_pairs]
    places, rows = _places([each.standard_errors[0] for each in found]), []
    for pair, each in zip(listed_pairs, found, strict=True):
        if overall := _simple_effect_row(comparisons, pair):
            rows.append([overall[0], Cell(""), Cell(""), Cell(""), *overall[1:]])
        difference = Cell(format_decimal(each.estimates[0], places))
        sizes = interval_cell(each.lower[0], each.upper[0], places), Cell(format_decimal(each.d[0]))
        rows.append([name_cell(pair.name, _LONGEST_NAME), difference, *sizes, *_test_cells(pair)])
    corrected = f"p ({correction_name(analysis, comparisons.correction)})"
    table = ResultTable(
        "pairs",
        "Differences of estimated marginal means",
        ["Pair", "Difference", _INTERVAL, "d", "F", "df1", "df2", "p", corrected],
        rows,
        caption=f"Pairwise comparisons of {comparisons.factor}",
        note=pairs_note(analysis, comparisons, joint=False),
    )
    values = np.reshape([(each.estimates, each.lower, each.upper) for each in found], (-1, 3))
    plot = _intervals_plot(
        "differences",
        f"Simultaneous {CONFIDENCE:.0%} intervals",
        "Difference of means",
        [pair.name for pair in listed_pairs],
        values.T,
        [pair.corrected_p_value for pair in listed_pairs],
        most_names=2 * _MOST_NAMES,
    )
    return View([plot], _SINGLE_LAYOUT, reading, _SINGLE_FORMULA, [table], main="pairs")


def _test_cells(pair: Comparison) -> list[Cell]:
    return [*f_cells(pair.joint.test), Cell(format_p(pair.p_value)), p_cell(pair.corrected_p_value)]


def _simple_effect_row(comparisons: Comparisons, pair: Comparison) -> list[Cell]:
    """The test of all the levels together. It heads their pairs, if there are several."""
    family = [each for each in comparisons.pairs if each.at == pair.at]
    effect = next((each for each in comparisons.simple_effects if each.at == pair.at), None)
    if effect is None or len(family) == 1 or pair is not family[0]:
        return []
    name, test = f"All levels ({', '.join(pair.at.values())})", effect.joint.test
    p_values = Cell(format_p(test.p_value)), p_cell(effect.corrected_p_value)
    return [Cell(shortened(name, _LONGEST_NAME), "strong", name), *f_cells(test), *p_values]


def _places(standard_errors: Sequence[float]) -> int:
    """The decimal places that give the smallest standard error two digits, but never just one."""
    places = int(np.clip(1 - floor(log10(min(standard_errors, default=1))), 0, 12))
    return 2 if places == 1 else places


def _responses_table(
    manova: Manova, comparisons: Comparisons, pair: Comparison | None
) -> ResultTable:
    rows = []
    for j, name in enumerate(manova.names if pair else ()):
        assert pair
        found = pair.differences
        places = _places([found.standard_errors[j]])
        rows.append(
            [
                name_cell(name, _LONGEST_NAME),
                Cell(format_decimal(found.estimates[j], places)),
                interval_cell(found.lower[j], found.upper[j], places),
                Cell(format_decimal(found.d[j])),
                Cell(format_decimal(found.t[j])),
                Cell(format_df(found.dfs[j])),
                Cell(format_p(found.p_values[j])),
                p_cell(found.corrected_p_values[j]),
            ]
        )
    corrected = f"p ({correction_name(manova, comparisons.correction)})"
    header = ["Response", "Difference", _INTERVAL, "d", "t", "df", "p", corrected]
    title = f"{shortened(pair.name, 40)}, on each response" if pair else "Each response"
    note = pairs_note(manova, comparisons, joint=False)
    return ResultTable("responses", title, header, rows, note=note)


def _sizes_plot(manova: Manova, pair: Comparison | None) -> Plot:
    title = f"Effect sizes, with {CONFIDENCE:.0%} confidence intervals"
    if pair is None:
        return _intervals_plot("sizes", title, "Cohen’s d", [], ([], [], []), [])
    found, label = pair.differences, f"Cohen’s d for {shortened(pair.name, _LONGEST_NAME)}"
    sizes = found.d, found.d_lower, found.d_upper
    return _intervals_plot("sizes", title, label, manova.names, sizes, found.corrected_p_values)


def _intervals_plot(
    name: str,
    title: str,
    label: str,
    names: Sequence[str],
    estimates: ArrayLike,
    corrected_p_values: ArrayLike,
    most_names: int = _MOST_NAMES,
) -> Plot:
    """Draw `estimates`, whose three rows are the values and the two ends of their intervals."""
    (values, lows, highs), at = np.asarray(estimates, dtype=float), np.arange(1, len(names) + 1)
    is_clear, size = np.less(corrected_p_values, LEVEL), 9 if len(names) <= most_names else 5
    marks: list[Mark] = [
        Rules(theme.KNOT, 0),
        Segments(theme.POSITIVE, lows, at, highs, at),
        Points(theme.ESTIMATE, values[is_clear], at[is_clear], size, label=_SIGNIFICANT),
        Points(theme.DOUBTFUL, values[~is_clear], at[~is_clear], size, label="Not significant"),
    ]
    # A pair's name is longer than the names that `names_axis` leaves whole.
    ticks = [(k + 1, shortened(name, _LONGEST_NAME)) for k, name in enumerate(names)]
    step = max(-(-len(names) // most_names), 1)
    y = replace(names_axis(names or [""]), ticks=tuple(ticks[::step]))
    return Plot(name, title, Axis(label, *limits(0, lows, highs, values)), y, marks)


def reading(analysis: Analysis, comparisons: Comparisons, term: str) -> str:
    pairs, untested = comparisons.pairs, ""
    if comparisons.untested:
        untested = (
            f"{counted(comparisons.untested, 'pair')} cannot be compared, for lack of observations "
            "or of variation."
        )
    if not pairs:
        return untested
    clear = [pair for pair in pairs if pair.corrected_p_value < LEVEL]
    best = min(pairs, key=lambda pair: (pair.p_value, -pair.distance))
    p = p_is(best.corrected_p_value)
    if len(pairs) == 1:
        finding = f"The two groups {'differ' if clear else 'do not differ'} significantly ({p})."
    elif not clear:
        finding = (
            f"No pair differs significantly after the correction. The strongest evidence is for "
            f"{shortened(best.name, 40)} (corrected {p})."
        )
    else:
        verb = "differs" if len(clear) == 1 else "differ"
        finding = f"After the correction, {len(clear)} of {len(pairs)} pairs {verb} significantly"
        if len(clear) == len(pairs):
            finding = "After the correction, every pair differs significantly"
        if len(clear) <= _MOST_IN_WORDS and len(clear) < len(pairs):
            finding += f": {listed([shortened(pair.name, 40) for pair in clear])}."
        else:
            finding += f". The evidence is strongest for {shortened(best.name, 40)}."
    bias = describe_bias(comparisons) if isinstance(analysis, Manova) else ""
    return paragraph(finding, _what_is_compared(analysis, comparisons, term), bias, untested)


def _what_is_compared(analysis: Analysis, comparisons: Comparisons, term: str) -> str:
    design, factors = analysis.model.design, factors_of(analysis, term)
    within = () if isinstance(analysis, Manova) else analysis.within.names
    at = listed([shortened(name) for name in factors if name != comparisons.factor])
    over = listed([shortened(name) for name in (*design.names, *within) if name not in factors])
    if over and design.empty_cells() and not design.is_additive:
        over = f"the levels of {over} that both groups have"
    how = [f"averaged equally over {over}"] if over else []
    how += ["adjusted for the covariates"] if design.covariate_names else []
    return paragraph(
        f"These are simple effects of {shortened(comparisons.factor)} at each level of {at}, and "
        "each level is corrected separately."
        if at
        else "",
        f"The means are {listed(how)}." if how else "",
    )
