"""The fit's derivative, beside the one slope of the least-squares line."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine.arrays import Floats
from ....engine.smoothers.local_smoother import LocalFamily
from ...core.caching import cached_on
from ...core.formatting import format_percent, format_significant
from ...core.named_views import NamedView
from ...core.report import along
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Mark, Plot, limits
from .lab import BANDED, TunedLab

_FORMULA = r"\hat f{}'(x) = \displaystyle\sum_i \ell_i'(x)\, y_i"
_DAYS_A_YEAR, _YEARLY_FROM = 365.25, 1000


@cached_on("pairs", "drawn_response")
def _line(lab: TunedLab) -> engine.Fit:
    return engine.Fit(engine.GlobalPolynomial(1).bind(lab.pairs.sample), lab.drawn_response)


@cached_on("result", "curve")
def curve_slopes(lab: TunedLab) -> Floats:
    return lab.result.derivative(lab.curve.x)


def _draw(lab: TunedLab) -> View:
    x, line, axis = lab.curve.x, _line(lab), lab.x_axis()
    per, unit = 1.0, ""
    if lab.pairs.x.is_date:
        per, unit = (
            (_DAYS_A_YEAR, " a year") if lab.pairs.sample.span > _YEARLY_FROM else (1, " a day")
        )
    slopes, straight = per * curve_slopes(lab), per * float(line.derivative(x[0])[0])
    marks: list[Mark] = [Levels(theme.GUIDE, 0), Levels(theme.RIVAL, straight, label="Line")]
    seen = slopes[(x >= axis.low) & (x <= axis.high) & ~np.isnan(slopes)]
    heights = limits(0, straight, seen)
    if lab.truth:
        true = lab.truth.slope(x)
        marks.append(Line(theme.TRUTH, x, true, label="Truth"))
        heights = limits(0, straight, seen, np.quantile(true, [0.01, 0.99]))
    marks.append(Line(theme.ESTIMATE, x, slopes, label="Fit"))
    is_local = isinstance(lab.tuned, LocalFamily)
    title = "The slope of each local polynomial" if is_local else "The derivative"
    ends = x[[0, -1]]
    plots = [
        lab.banded_plot(
            over=[Line(theme.RIVAL, ends, line.predict(ends), label="Least-squares line")]
        ),
        Plot("slope", title, axis, Axis(f"Slope{unit}", *heights), marks),
    ]
    reading = (
        f"The line has the slope {format_significant(straight)}{unit} and R² = {format_percent(line.r_squared)}; "
        f"the curve has R² = {format_percent(lab.result.r_squared)}. "
    )
    if getattr(lab.tuned, "degree", None) == 0:
        reading += "It is fitted from constants, which have no slope. A fit of lines has one."
    elif not len(seen):
        reading += "No window holds enough distinct values of x to give a slope."
    elif format_significant(seen.min()) == format_significant(seen.max()):
        reading += f"Its slope is {format_significant(seen[0])} wherever it is defined."
    else:
        reading += (
            f"Its slope runs from {format_significant(seen.min())} to {format_significant(seen.max())}, and needs more "
            "smoothing than the curve does."
        )
    return View(plots, '"fit" 7fr "slope" 5fr / 1fr', reading, _FORMULA)


def _numbers(lab: TunedLab) -> Mapping[str, object]:
    line = _line(lab)
    return {
        "derivative": along(lab.pairs.x, lab.curve.x) | {"slope": curve_slopes(lab)},
        "line": {
            "slope": line.derivative(0)[0],
            "intercept": line.predict(0)[0],
            "r_squared": line.r_squared,
        },
    }


VIEW = NamedView(
    "Slope",
    "A straight line has one slope; the curve has one at every x, and it is noisier than the "
    "curve.",
    BANDED,
    _draw,
    _numbers,
)
