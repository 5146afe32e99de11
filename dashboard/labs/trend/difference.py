"""The difference between the trends of two groups, and a test for every pair."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from .... import engine
from ....datasets import Column, Question, Table, roles
from ....datasets.places import along
from ....engine import Notice, TrendFit
from ....engine.errors import quoted
from ....engine.results import CurveDifference, CurveEstimate
from ...core.formatting import format_p, format_significant, in_words, p_is
from ...core.graph import Variant, as_literal, switch
from ...core.record import ExportedTable, Results, paragraph
from ...core.settings import Flag, Pick
from ...core.view import Cell, ResultTable, View
from ...plots.abridged import Abridged
from ...plots.arranging import shortened
from ...plots.marks import Axis, Band, Levels, Mark, Plot, limits
from .display import SIMULTANEOUS, Display, stacked
from .model import Curves
from .significance import NEUTRAL_BAND, NO_EFFECT, by_significance

TITLE = "Difference"
LEAD = "Two groups differ significantly where the confidence band excludes 0, or 1 for a ratio."

_LAYOUT = '"difference fit" 1fr "difference pairs" fit-content(58%) / 4fr 3fr'
_LEVEL, _WIDEST_RATIO, _MOST_OFFERS = 0.05, 100.0, 3
_CLEAREST = "Most significant pair"

Pairs = dict[str, tuple[str, str]]


def pairs(group_labels: Sequence[str]) -> Pairs:
    return {f"{later} vs {first}": (later, first) for first, later in combinations(group_labels, 2)}


def _pair_names(pairs: Pairs) -> list[str]:
    return [_CLEAREST, *pairs] if len(pairs) > 1 else [*pairs]


SETTINGS = {
    "pair": Pick(
        "Groups compared",
        "The plot shows the first group minus the second, or the first divided by the second.",
        _pair_names,
        when=lambda pairs: len(pairs) > 1,
    ),
    "reverse": Flag(
        "Swap the two groups",
        "Use the first group as the reference, in place of the second.",
        default=False,
        refits=True,
    ),
}


@as_literal
def compared(
    pairs: Pairs, pair: str, reverse: bool, differences: Sequence[CurveDifference]
) -> tuple[str, str]:
    clearest = min(differences, key=lambda each: each.curve.p_value).groups if differences else None
    first, second = pairs.get(pair) or clearest or next(iter(pairs.values()))
    return (second, first) if reverse else (first, second)


def difference(fit: TrendFit, compared: tuple[str, str]) -> CurveDifference:
    return engine.curve_difference(fit, *compared)


def contrast(difference: CurveDifference, link: str) -> CurveEstimate:
    """Under a link, the difference becomes a ratio."""
    return difference.curve.as_ratio if link else difference.curve


def measure(display: Display, link: str) -> str:
    if link == "log":
        return "rate ratio" if "exposure" in display.inputs.sizes.names else "ratio of means"
    return "odds ratio" if link else "difference"


def _difference_plot(
    display: Display, difference: CurveDifference, contrast: CurveEstimate, measure: str
) -> Plot:
    (lower, upper), estimate = contrast.simultaneous, contrast.fit
    first, second = (display.name(each, 20) for each in difference.groups)
    if is_ratio := measure != "difference":
        shown = np.clip([lower, upper], 1 / _WIDEST_RATIO, _WIDEST_RATIO)
        lower, upper, estimate = np.clip([lower, upper, estimate], 1e-12, 1e12)
        y = Axis(measure.capitalize(), *limits(shown, 1, estimate, log=True), "log")
    else:
        unit = "days" if display.y.is_date else display.y.unit
        label = f"Difference in {shortened(display.y.name)}{f' ({unit})' if unit else ''}"
        y = Axis(label, *limits(lower, upper, 0))
    marks = [
        Band(NEUTRAL_BAND, contrast.at, lower, upper, label=SIMULTANEOUS),
        Levels(NO_EFFECT, 1 if is_ratio else 0),
        *by_significance(contrast, estimate, "Estimate", ("Higher", "Lower", "Not significant")),
    ]
    title = f"{first} {'divided by' if is_ratio else 'minus'} {second}"
    return Plot("difference", title, display.x_axis, y, marks)


def pair_plot(display: Display, trends: Curves, compared: tuple[str, str], y_axis: Axis) -> Plot:
    labels = [label for label in trends if label in compared]
    marks: list[Mark] = [display.band(label, trends[label]) for label in labels]
    marks += display.all_points(labels)
    marks += [display.line(label, trends[label]) for label in labels]
    return Plot("fit", "The two trends", display.x_axis, y_axis, marks)


def pairs_table(
    display: Display,
    differences: Sequence[CurveDifference],
    compared: tuple[str, str],
    pairs: Pairs,
) -> ResultTable:
    def where(each: CurveDifference) -> str:
        sides = {"Higher": each.curve.above, "Lower": each.curve.below}
        spelled = {k: display.format_ranges(v, names_x=False) for k, v in sides.items() if v}
        found = [f"{side} {ranges}" for side, ranges in spelled.items()]
        return "; ".join(found).capitalize() or "Nowhere"

    names = {groups: name for name, groups in pairs.items()}
    rows = [
        [
            Cell(Abridged(" vs ".join(shortened(g, 12) for g in each.groups), names[each.groups])),
            Cell(format_p(each.p_value), "strong" if each.p_value < _LEVEL else ""),
            Cell(where(each)),
        ]
        for each in differences
    ]
    return ResultTable(
        "pairs",
        "All pairs (select a row to plot it)" if len(pairs) > 1 else "Test of the difference",
        [shortened(display.group, 14), "p-value", "Significant difference"],
        rows or [[Cell("No pair overlaps"), Cell(""), Cell("")]],
        setting="pair" if len(rows) > 1 else "",
        picks=[names[each.groups] for each in differences] if len(rows) > 1 else (),
        picked=names.get(compared) or names[compared[1], compared[0]],
        caption="The difference between the trends of each pair of groups",
    )


def _reading(
    display: Display, difference: CurveDifference, contrast: CurveEstimate, measure: str
) -> str:
    first, second = map(display.name, difference.groups)
    sides = {"higher": contrast.above, "lower": contrast.below}
    if found := [(side, display.format_ranges(own)) for side, own in sides.items() if own]:
        rest = "".join(f", and {side} {ranges}" for side, ranges in found[1:])
        side, ranges = found[0]
        verdict = f"The trend for {first} is significantly {side} than for {second} {ranges}{rest}"
    else:
        verdict = f"The trends for {first} and {second} do not differ significantly anywhere"
    (lower, upper), clearest = (
        contrast.simultaneous,
        np.abs(contrast.linear / contrast.errors).argmax(),
    )
    estimate, low, high = (format_significant(v[clearest]) for v in (contrast.fit, lower, upper))
    return paragraph(
        f"{verdict} ({p_is(difference.p_value)}).",
        f"The evidence is strongest {display.at(contrast.at[clearest])}, where the "
        f"{measure} is {estimate} ({low} to {high}).",
        f"The band and the p-value are adjusted for {in_words(difference.comparisons)} comparisons."
        if difference.comparisons > 1
        else "",
    )


@switch
def view(group: str | None) -> Variant:
    return _comparison if group else _one_curve


def _comparison(
    display: Display,
    pair_plot: Plot,
    pairs_table: ResultTable,
    measure: str,
    assumptions: str,
    link: str,
    difference: CurveDifference | None = None,
    contrast: CurveEstimate | None = None,
) -> View:
    formula = r"\exp\big(f_a(x) - f_b(x)\big)" if link else "f_a(x) - f_b(x)"
    formula = rf"\text{{{measure}}} = {formula} \qquad a, b = \text{{the two groups}}"
    if not (difference and contrast):
        reading = (
            f"These two groups have no range of {quoted(display.x.name)} in common, so their "
            f"trends cannot be compared. {assumptions}"
        )
        return View([pair_plot], '"fit pairs" 1fr / 4fr 3fr', reading, formula, [pairs_table])
    plots = [_difference_plot(display, difference, contrast, measure), pair_plot]
    reading = paragraph(_reading(display, difference, contrast, measure), assumptions)
    return View(plots, _LAYOUT, reading, formula, [pairs_table])


def _one_curve(fit_plot: Plot, assumptions: str, formula: str) -> View:
    reading = f"The plot shows one trend for all observations. {assumptions}"
    return View([fit_plot], '"fit" 1fr / 1fr', reading, formula)


def notices(
    notices: list[Notice], table: Table, group: str | None, possible_groups: Sequence[str]
) -> list[Notice]:
    if group:
        return notices
    names = [name for name in possible_groups if not roles.is_label(name)][:_MOST_OFFERS]
    message = "A difference needs two or more groups, and no grouping column is chosen."
    option, answers = "group", {name: f"compare the groups of {name}" for name in names}
    if not names:
        message = f"A difference needs a grouping column, and {quoted(table.title)} has none."
        option, answers = "data", {"chick_weight": "open an example with groups"}
    return [Question("no_groups", message, (), option, answers), *notices]


@switch
def results(group: str | None) -> Variant:
    return _with_the_contrast if group else None


def _with_the_contrast(
    results: Results,
    x_column: Column,
    compared: tuple[str, str],
    link: str,
    contrast: CurveEstimate | None = None,
) -> Results:
    return results | {"difference": contrast and _contrast(x_column, compared, link, contrast)}


def _contrast(
    x_column: Column, groups: tuple[str, str], link: str, curve: CurveEstimate
) -> Results:
    lower, upper = curve.simultaneous
    about = {"groups": groups, "is_ratio": bool(link), **along(x_column, curve.at)}
    return about | {"estimate": curve.fit, "lower": lower, "upper": upper}


def methods(
    methods: str, display: Display, differences: Sequence[CurveDifference], measure: str
) -> str:
    if not differences:
        return methods
    count = differences[0].comparisons
    return paragraph(
        methods,
        f"The trends of two groups{', without their seasons,' if display.periods else ''} were "
        f"compared by their {measure}, over the range of {quoted(display.x.name)} that they "
        "shared. Its simultaneous 95% confidence band, and the test of no difference anywhere, "
        "came from the volume-of-tube formula.",
        f"Both were adjusted for {count} comparisons by Bonferroni’s rule." if count > 1 else "",
    )


def exports(
    exports: list[ExportedTable],
    display: Display,
    differences: Sequence[CurveDifference],
    link: str,
    measure: str,
) -> list[ExportedTable]:
    parts: dict[str, Mapping[str, ArrayLike]] = {}
    for each in differences:
        curve = each.curve.as_ratio if link else each.curve
        lower, upper = curve.simultaneous
        parts[" vs ".join(each.groups)] = {
            display.x.name: display.in_x(curve.at),
            measure.capitalize(): curve.fit,
            "95% lower": lower,
            "95% upper": upper,
        }
    if not parts:
        return exports
    title = f"The {measure} for each pair of groups, with its simultaneous confidence band"
    return [*exports, ExportedTable("differences", title, stacked(display.group, parts))]
