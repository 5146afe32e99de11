"""The plots and marks that several views of additive models hold."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ....engine.arrays import Floats, Indices, evenly_picked
from ...core.caching import cached_on
from ...plots import theme
from ...plots.arranging import drawn_rows, names_axis, point_look, rows_label, shortened
from ...plots.marks import Axis, Line, Mark, Plot, Points, Rules, limits
from ...shared.far_values import column_axis
from ...shared.multivariate.plots import names_across, row_bars
from .core import AdditiveCore

_POINTS_IN_ALL, _JITTER = 4000, 0.25
_WIDE_LINK = 4.0


@cached_on("inputs")
def some_rows(lab: AdditiveCore) -> Indices:
    """Those whose partial residuals are drawn."""
    rows = drawn_rows(lab.inputs.n)
    return rows[evenly_picked(len(rows), _POINTS_IN_ALL // min(max(len(lab.columns), 4), 8))]


def page_with(lab: AdditiveCore, name: str, size: int) -> Sequence[str]:
    """The predictors that are shown together with this one."""
    start = min(lab.columns.index(name) // size * size, max(len(lab.columns) - size, 0))
    return list(lab.columns[start : start + size])


def predictor_axis(lab: AdditiveCore, name: str, room: int = 30) -> Axis:
    if labels := lab.inputs[name].labels:
        return names_across(labels, 12, room)
    column = lab.table.column(name)
    axis = column_axis(column, lab.grids[name])
    label = column.label if len(column.label) <= room else shortened(name, room)
    return replace(axis, label=label, is_short=room < 30)


def on_axis(lab: AdditiveCore, name: str, values: Floats) -> Floats:
    return values + bool(lab.inputs[name].labels)


def row_places(lab: AdditiveCore, name: str, rows: Indices) -> Floats:
    """Rows of a category are spread out a little."""
    variable = lab.inputs[name]
    return on_axis(lab, name, variable.values[rows]) + bool(variable.labels) * jitter(len(rows))


def jitter(count: int) -> Floats:
    return np.random.default_rng(0).uniform(-_JITTER, _JITTER, count)


def term_line(
    lab: AdditiveCore, name: str, role: theme.Role, values: Floats, label: str = ""
) -> Line:
    """A curve over the term's grid; for categories, a dash at each. It may be empty."""
    at = lab.grids[name][: len(values)]
    if not lab.inputs[name].labels:
        return Line(role, at, values, label=label)
    return Line(role, (at[:, None] + [0.66, 1.34, np.nan]).ravel(), values.repeat(3), label=label)


def true_line(lab: AdditiveCore, name: str, label: str) -> list[Mark]:
    return [term_line(lab, name, theme.TRUTH, lab.true_term(name), label)] if lab.truth else []


def shared_scale(lab: AdditiveCore, residuals: Sequence[Floats]) -> tuple[float, float]:
    """For all the terms. The widest stretches of a band, and the outermost rows, may leave it.

    So may a term that separates the outcomes, whose size means nothing.
    """
    notices = [notice for notice in lab.result.notices if notice.code == "separation"]
    runaway = {name for notice in notices for name in notice.columns}
    curves = [curve for name, curve in lab.curves.items() if name not in runaway]
    least = [np.array([-_WIDE_LINK, _WIDE_LINK])] if runaway else []
    ends = [np.quantile([c.lower, c.upper], [0.1, 0.9]) for c in curves]
    values = [np.quantile(c.values, [0.02, 0.98]) * 1.15 for c in curves]
    # On the scale of a link, the residuals of rare outcomes are very large.
    tail = 0.05 if lab.link_name else 0.004
    has_rows = not (lab.inputs.event or runaway)
    rows = [np.quantile(each, [tail, 1 - tail]) for each in residuals if has_rows]
    most = 3 * np.abs([*values, *rows, *least]).max()
    return limits(*values, *rows, *least, *np.clip(ends, -most, most))


def event_label(lab: AdditiveCore, room: int) -> str:
    """The outcome whose probability is fitted. A bare number would not say what it is."""
    event = lab.inputs.event
    if event.lstrip("-").replace(".", "").isdigit():
        return f"{shortened(lab.y, max(room - len(event) - 3, 4))} = {event}"
    return shortened(event, room)


def effect_label(lab: AdditiveCore) -> str:
    if lab.inputs.event:
        return f"Log-odds of {event_label(lab, 12)}"
    return (
        f"Effect on log {shortened(lab.y, 10)}"
        if lab.link_name
        else f"Effect on {shortened(lab.y, 14)}"
    )


def fitted_plot(lab: AdditiveCore) -> Plot:
    inputs, rows = lab.inputs, drawn_rows(lab.inputs.n)
    fitted, y, look = lab.result.fitted[rows], inputs.y[rows], point_look(len(rows))
    label = rows_label(inputs.n) if len(rows) < inputs.n else ""
    if not inputs.event:
        axis = column_axis(lab.table.column(lab.y), np.quantile([fitted, y], [0.001, 0.999]))
        axis = replace(axis, label=shortened(lab.y, 20))
        ends = [axis.low, axis.high]
        marks = [Points(theme.DATA, fitted, y, *look, label=label), Line(theme.TRUTH, ends, ends)]
        return Plot("fitted", "Observed against fitted", replace(axis, label="Fitted"), axis, marks)
    marks = [
        Rules(theme.GUIDE, 0.5),
        Points(theme.DATA, fitted, y + jitter(len(y)), *look, label=label),
    ]
    x = Axis(f"Probability of {event_label(lab, 16)}", -0.03, 1.03, "percent", fixed=True)
    outcome = Axis(
        "",
        -0.5,
        1.5,
        ticks=((0, shortened(inputs.non_event, 12)), (1, shortened(inputs.event, 12))),
        fixed=True,
    )
    return Plot("fitted", "Fitted probabilities", x, outcome, marks)


def shares_plot(
    name: str, title: str, label: str, shares: Mapping[str, float], most: float
) -> Plot:
    x = Axis(label, 0, 1.08 * most, "percent", is_short=True)
    bars = row_bars(theme.ESTIMATE, 0, np.maximum([*shares.values()], 0))
    return Plot(name, title, x, names_axis(list(shares), 12), [bars])


def concurvity_plots(lab: AdditiveCore) -> list[Plot]:
    """One plot, or none for a single term, which has no others to be compared with."""
    if len(lab.columns) == 1:
        return []
    label = "R² of a term on the others"
    return [shares_plot("concurvity", "Concurvity", label, lab.result.concurvity, 1)]
