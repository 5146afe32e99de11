"""The coefficients as a table, as a plot of intervals and as a sentence."""

from collections.abc import Sequence

import numpy as np

from ....engine.additive.uncertainty import LEVEL
from ....engine.errors import quoted
from ....engine.results import Coefficient
from ...core.formatting import format_p, format_significant, p_is
from ...core.view import Cell, ResultTable
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import names_axis, shortened
from ...plots.marks import Axis, Plot, Points, Rules, Segments, limits
from .phrases import averaged_over, ratio_name, with_interval
from .plots import Display

_WIDEST_RATIO, _LONGEST_LABEL = 1000, 22


def coefficients_table(display: Display, coefficients: Sequence[Coefficient]) -> ResultTable:
    """Under a link, the interval is that of the ratio. The intercept is no ratio."""
    ratio, (intercept, *others) = ratio_name(display.fit.distribution), coefficients

    def row(name: str, each: Coefficient) -> list[Cell]:
        (shown, interval), error = _spelled(display, each), format_significant(each.standard_error)
        texts = [shown, error, interval]
        if ratio:
            as_ratio = ["", Abridged("", {})] if each is intercept else [shown, interval]
            texts = [format_significant(each.estimate), error, *as_ratio]
        return [Cell(shortened(name, 36), hint=name), *map(Cell, (*texts, format_p(each.p_value)))]

    rows = [row("Intercept", intercept), *(row(_name(display, each), each) for each in others)]
    header = ["Coefficient", "Estimate", "SE", *filter(None, [ratio]), f"{LEVEL:.0%} CI", "p-value"]
    has_references = any(each.reference for each in others)
    return ResultTable(
        "coefficients",
        "Coefficients (select a row to change its reference)" if has_references else "Coefficients",
        header,
        rows,
        setting="term" if has_references else "",
        picks=["", *(each.term for each in others)] if has_references else (),
        caption="Coefficients, with standard errors (SE) and confidence intervals (CI)",
    )


def coefficients_plot(display: Display, coefficients: Sequence[Coefficient]) -> Plot:
    """An estimate that separates the outcomes has no limit, so the axis of ratios has one."""
    ratio, at = ratio_name(display.fit.distribution), np.arange(1, len(coefficients) + 1)
    numbers = np.transpose([_numbers(display, each) for each in coefficients])
    x = Axis(f"Change in {shortened(display.response.name, 16)}", *limits(0, numbers))
    if ratio:
        x = Axis(ratio, *limits(1, numbers.clip(1 / _WIDEST_RATIO, _WIDEST_RATIO), log=True), "log")
        numbers = numbers.clip(x.low / 10, x.high * 10)
    marks = [
        Rules(theme.KNOT, 1 if ratio else 0, label="No effect"),
        Segments(theme.ESTIMATE, numbers[1], at, numbers[2], at),
        Points(theme.ESTIMATE, numbers[0], at, 9),
    ]
    y = names_axis([_short_name(display, each) for each in coefficients], 16)
    title = f"{LEVEL:.0%} confidence intervals"
    return Plot("intervals", title, x, y, marks)


def finding(display: Display, each: Coefficient) -> str:
    """Return one coefficient as a sentence."""
    predictor, ratio = display.predictors[each.term], ratio_name(display.fit.distribution)
    estimate, interval = _spelled(display, each)
    change = f"an {predictor.unit_step.lower()} in {quoted(each.term)}"
    if each.reference:
        change = (
            f"{quoted(each.term)} = {shortened(each.level)} against {shortened(each.reference)}"
        )
        if over := averaged_over(display.fit, each.term):
            change += f", averaged over {quoted(*over)},"
    elif each.level:
        change += f" in the group {quoted(each.level)}"
    elif np.array_equal(predictor.variable.distinct[0], [0, 1]):
        change = f"{quoted(each.term)} = 1 against 0"
    what = ratio.lower() or f"difference in {quoted(display.response.name)}"
    if display.fit.inputs.event:
        what = f"odds ratio of {display.event_label(24)}"
    return (
        f"The {what} for {change} is {estimate} ({LEVEL:.0%} confidence interval {interval}, "
        f"{p_is(each.p_value)})."
    )


def _numbers(display: Display, each: Coefficient) -> Sequence[float]:
    """Return the estimate and its interval, as ratios if the model has a link."""
    if display.fit.distribution.link_name:
        return list(each.ratios)
    return each.estimate, each.lower, each.upper


def _spelled(display: Display, each: Coefficient) -> tuple[str, str]:
    return with_interval(
        *_numbers(display, each), is_ratio=bool(display.fit.distribution.link_name)
    )


def _short_name(display: Display, each: Coefficient) -> str:
    """Long categories do without the name of their predictor."""
    if len(name := _name(display, each)) <= _LONGEST_LABEL or not each.reference:
        return name
    return f"{shortened(each.level, 9)} vs {shortened(each.reference, 9)}"


def _name(display: Display, each: Coefficient) -> str:
    if each.reference:
        return f"{each.term}: {each.level} vs {each.reference}"
    name = f"{each.term}, per day" if display.predictors[each.term].is_date else each.term
    return f"{name} in {each.level}" if each.level else name
