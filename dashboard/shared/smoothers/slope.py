"""The derivative of the fit, compared with the slope of the least-squares line."""

import numpy as np

from .... import engine
from ....datasets import Column
from ....datasets.places import along
from ....engine import Fit, Sample, Tunable
from ....engine.arrays import Floats
from ....engine.demos import KnownCurve
from ....engine.results import CurveOnGrid
from ....engine.smoothers.local_smoother import LocalFamily
from ...core.formatting import format_percent, format_significant
from ...core.record import ExportedTable, Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Mark, Plot, limits
from .pairs import Pairs

TITLE = "Slope"
LEAD = (
    "The slope of the fit shows how fast y changes at each x. A least-squares line has the same "
    "slope everywhere."
)

_FORMULA = r"\hat f{}'(x) = \displaystyle\sum_i \ell_i'(x)\, y_i"
_DAYS_A_YEAR, _YEARLY_FROM = 365.25, 1000


def line(sample: Sample, drawn_response: Floats) -> Fit:
    return engine.Fit(engine.GlobalPolynomial(1).bind(sample), drawn_response)


def slopes(fit: Fit, curve: CurveOnGrid) -> Floats:
    return fit.derivative(curve.x)


def overlay(curve: CurveOnGrid, line: Fit) -> list[Mark]:
    ends = curve.x[[0, -1]]
    return [Line(theme.RIVAL, ends, line.predict(ends), label="Least-squares line")]


def view(
    fit_plot: Plot,
    pairs: Pairs,
    fit: Fit,
    curve: CurveOnGrid,
    slopes: Floats,
    line: Fit,
    truth: KnownCurve | None,
    link_note: str,
) -> View:
    per, unit = 1.0, ""
    if pairs.x.is_date:
        per, unit = (
            (_DAYS_A_YEAR, " per year") if pairs.sample.span > _YEARLY_FROM else (1, " per day")
        )
    x, slopes, straight = curve.x, per * slopes, per * float(line.derivative(curve.x[0])[0])
    marks: list[Mark] = [
        Levels(theme.GUIDE, 0),
        Levels(theme.RIVAL, straight, label="Least-squares line"),
    ]
    seen = slopes[fit_plot.x.holds(x) & ~np.isnan(slopes)]
    heights = limits(0, straight, seen)
    if truth:
        marks.append(Line(theme.TRUTH, x, truth.slope(x), label="True curve"))
        heights = limits(0, straight, seen, np.quantile(truth.slope(x), [0.01, 0.99]))
    marks.append(Line(theme.ESTIMATE, x, slopes, label="Fit", called="Slope of the fit"))
    is_local = isinstance(fit.smoother.family, LocalFamily)
    title = (
        "Slope of the local polynomial at each x" if is_local else "Slope (derivative) at each x"
    )
    plots = [fit_plot, Plot("slope", title, fit_plot.x, Axis(f"Slope{unit}", *heights), marks)]
    reading = (
        f"{_slopes_reading(fit, seen, unit)} The least-squares line has a slope of "
        f"{format_significant(straight)}{unit}. R² is {format_percent(fit.r_squared)} for the fit "
        f"and {format_percent(line.r_squared)} for the line."
    )
    return View(plots, '"fit" 7fr "slope" 5fr / 1fr', reading, _FORMULA + link_note, main="slope")


def _slopes_reading(fit: Fit, seen: Floats, unit: str) -> str:
    if getattr(fit.smoother.family, "degree", None) == 0:
        return "This fit is made of constants, whose slope is 0, so a slope needs a higher degree."
    if not len(seen):
        return "No window contains enough distinct values of x to give a slope."
    least, most = format_significant(seen.min()), format_significant(seen.max())
    if least == most:
        return f"The slope of the fit is {least}{unit} wherever it is defined."
    return f"The slope of the fit ranges from {least} to {most}{unit}."


def results(
    results: Results, predictor: Column, curve: CurveOnGrid, slopes: Floats, line: Fit
) -> Results:
    return results | {
        "derivative": along(predictor, curve.x) | {"slope": slopes},
        "line": {
            "slope": line.derivative(0)[0],
            "intercept": line.predict(0)[0],
            "r_squared": line.r_squared,
        },
    }


def methods(methods: str, tuned: Tunable) -> str:
    is_local = isinstance(tuned, LocalFamily)
    slope = "the slope of the local polynomial" if is_local else "the derivative of the curve"
    return paragraph(
        methods,
        f"The slope at each x was estimated by {slope}, and compared with the slope of the "
        "least-squares line.",
    )


def exports(
    exports: list[ExportedTable], pairs: Pairs, curve: CurveOnGrid, slopes: Floats
) -> list[ExportedTable]:
    columns = [pairs.x_column(curve.x), ("Slope a day" if pairs.x.is_date else "Slope", slopes)]
    return [*exports, ExportedTable("slope", "The slope of the curve", columns)]
