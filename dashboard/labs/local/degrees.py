"""The same window with each degree: a local constant is biased at the ends, and a line is not."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ....engine import Fit, Model, Refusal
from ....engine.arrays import Floats
from ....engine.demos import KnownCurve
from ....engine.errors import listed
from ....engine.results import CurveOnGrid
from ...core.formatting import format_significant
from ...core.record import ExportedTable, Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Mark, Plot, limits
from ...shared.far_values import column_axis
from ...shared.smoothers.pairs import Pairs
from ...shared.smoothers.wording import DEGREE_NAMES

TITLE = "Boundary bias"
LEAD = (
    "A local constant is biased if the curve slopes at an end of the data. The plots compare it "
    "with higher degrees."
)

_END = 0.12
_FORMULA = (
    r"\mathrm{bias} \approx f'(x) \displaystyle\sum_i \ell_i (x_i - x) + "
    r"\tfrac12 f''(x) \sum_i \ell_i (x_i - x)^2"
)
ByDegree = dict[int, Floats]


def requirement(method: str) -> str:
    need = f"“{TITLE}” compares local polynomials. Under Method, choose LOESS or Kernel."
    return need if method == "knn" else ""


def fits(model: Model, tuned: Any) -> dict[int, Fit]:
    """Return a fit for each degree that the window allows."""
    fits = {}
    for each in DEGREE_NAMES:
        with suppress(Refusal):
            fits[each] = model.fit(replace(tuned, degree=each))
    return fits


def curves(fits: dict[int, Fit], curve: CurveOnGrid) -> ByDegree:
    return {degree: each.mean(curve.x) for degree, each in fits.items()}


def first_moments(fits: dict[int, Fit], curve: CurveOnGrid) -> ByDegree:
    return {degree: each.smoother.first_moments(curve.x) for degree, each in fits.items()}


def biases(fits: dict[int, Fit], curve: CurveOnGrid, truth: KnownCurve | None) -> ByDegree:
    return {d: each.smoother.bias(truth, curve.x) for d, each in fits.items()} if truth else {}


def fit_plot(
    curves: ByDegree, curve: CurveOnGrid, backdrop: list[Mark], x_axis: Axis, y_axis: Axis
) -> Plot:
    lines = [Line(theme.group(d), curve.x, y, label=DEGREE_NAMES[d]) for d, y in curves.items()]
    return Plot("fit", "Fit of each degree", x_axis, y_axis, [*backdrop, *lines])


def close_ups(
    fit_plot: Plot, pairs: Pairs, response: Floats, curve: CurveOnGrid, curves: ByDegree
) -> list[Plot]:
    """Plot the two ends, where the degrees differ. They share the middle plot's legend."""
    (low, high), marks = pairs.x_range, [replace(mark, label="") for mark in fit_plot.marks]
    width, plots = _END * (high - low), []
    for name, start, end in (("left", low, low + width), ("right", high - width, high)):
        near = (start <= curve.x) & (curve.x <= end)
        rows = response[(start <= pairs.sample.x) & (pairs.sample.x <= end)]
        heights = np.concatenate([rows, *(each[near] for each in curves.values())])
        x = replace(column_axis(pairs.x, (start, end)), is_short=True)
        y = column_axis(pairs.y, heights.clip(fit_plot.y.low, fit_plot.y.high))
        plots.append(Plot(name, f"{name.capitalize()} end", x, y, marks))
    return plots


def view(
    fit_plot: Plot,
    close_ups: list[Plot],
    curve: CurveOnGrid,
    first_moments: ByDegree,
    biases: ByDegree,
    link_scale: str,
    link_note: str,
) -> View:
    is_seen = fit_plot.x.holds(curve.x)

    def bias_plot(name: str, title: str, values: ByDegree) -> Plot:
        marks = [Line(theme.group(degree), curve.x, bias) for degree, bias in values.items()]
        seen = [bias[is_seen] for degree, bias in values.items() if degree < 2]
        y = Axis(f"Bias{link_scale}", *limits(0, *seen))
        return Plot(name, title, fit_plot.x, y, [Levels(theme.GUIDE, 0), *marks])

    plots = [fit_plot, *close_ups]
    plots.append(bias_plot("line", "Bias if the true curve were a line of slope 1", first_moments))
    if biases:
        plots.append(bias_plot("truth", "Bias for this true curve", biases))
    last = plots[-1].name
    layout = f'"left fit fit right" 7fr "line line {last} {last}" 5fr / 1fr 1fr 1fr 1fr'
    left, right = map(format_significant, first_moments[0][is_seen][[0, -1]])
    reading = (
        f"If the true curve were a line of slope 1, the local constant would have a bias of {left} "
        f"at the left end and {right} at the right end. Higher degrees have no bias on a line. A "
        "quadratic or cubic fit also has less bias at peaks and valleys, but it has more variance."
    )
    return View(plots, layout, reading, _FORMULA + link_note)


def results(results: Results, curves: ByDegree, first_moments: ByDegree) -> Results:
    degrees = [{"degree": d, "fit": curves[d], "first_moment": first_moments[d]} for d in curves]
    return results | {"degrees": degrees}


def methods(methods: str, curves: ByDegree, biases: ByDegree) -> str:
    return paragraph(
        methods,
        f"Polynomials of degree {listed(list(map(str, curves)))} were fitted in the same windows. "
        "The bias of each was computed from its weights, for a line of slope 1"
        f"{' and for the true curve' if biases else ''}.",
    )


def exports(
    exports: list[ExportedTable],
    pairs: Pairs,
    curve: CurveOnGrid,
    curves: ByDegree,
    first_moments: ByDegree,
    biases: ByDegree,
) -> list[ExportedTable]:
    columns = [pairs.x_column(curve.x)]
    for degree, heights in curves.items():
        columns.append((f"{DEGREE_NAMES[degree]}: fit", pairs.as_y(heights)))
        columns.append((f"{DEGREE_NAMES[degree]}: bias on a line", first_moments[degree]))
        if biases:
            columns.append((f"{DEGREE_NAMES[degree]}: bias", biases[degree]))
    return [*exports, ExportedTable("degrees", "The fit and the bias of each degree", columns)]
