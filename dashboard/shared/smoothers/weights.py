"""The fit as weights: one row of the smoother matrix is the equivalent kernel."""

import numpy as np

from ....engine.arrays import Floats, Indices
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_df, format_significant
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Levels, Picture, Plot, Targets
from .lab import TunedLab
from .plots import kernel_plot, probe_marks

_MOST_CELLS = 120
_FORMULA = (
    r"\hat f(x) = \sum_i \ell_i(x)\, y_i \qquad "
    r"\hat{\mathbf y} = S \mathbf y, \quad S_{ji} = \ell_i(x_j), \quad "
    r"\mathrm{df} = \operatorname{tr} S"
)


@cached_on("result")
def _matrix(lab: TunedLab) -> tuple[Indices, Floats]:
    return lab.result.smoother.matrix(_MOST_CELLS)


def _draw(lab: TunedLab) -> View:
    kernel, where = lab.at_probe[1], lab.at_x(lab.probe)
    reading = f"At {where} there are too few rows for a fit."
    if kernel:
        span = lab.pairs.sample.span
        moment = (
            format_significant(kernel.first_moment)
            if abs(kernel.first_moment) > 1e-9 * span
            else "0"
        )
        negative = (
            f", and the negative ones alone to {format_decimal(kernel.negative_total, 3)}"
            if kernel.negative_total < -5e-4
            else ""
        )
        reading = (
            f"At {where} the weights sum to {format_decimal(kernel.total, 3)}{negative}. Their first "
            f"moment, the bias on a line, is {moment}. Their sum of squares is "
            f"{format_significant(kernel.sum_of_squares)}, that of a plain mean of "
            f"{format_significant(kernel.effective_rows)} rows."
        )
    if link := lab.model.distribution.link_name:
        reading += f" These weights act on the working response, which is on the {link} scale."
    plots = [
        lab.banded_plot(over=probe_marks(lab), tap="probe"),
        kernel_plot(lab),
        _matrix_plot(lab),
    ]
    return View(plots, '"fit matrix" 1fr "kernel matrix" 1fr / 8fr 7fr', reading, _FORMULA)


def _matrix_plot(lab: TunedLab) -> Plot:
    (ranks, matrix), sample = _matrix(lab), lab.pairs.sample
    # The root lifts the small weights, and so the negative ones, out of the white.
    usual = np.nanmedian(np.abs(matrix).max(axis=1)) or 1
    shades = np.sign(matrix) * np.sqrt(np.abs(matrix) / (1.5 * usual))
    ends, row = (0.5, sample.n + 0.5), np.interp(lab.probe, sample.ordered[ranks], ranks + 1)
    marks = [
        Picture(theme.ESTIMATE, np.where(np.isnan(shades), 0, shades), ends, ends),
        Levels(theme.PROBE, row, label="Probe"),
    ]
    some = f" ({len(ranks)} rows drawn)" if len(ranks) < sample.n else ""
    return Plot(
        "matrix",
        f"The matrix S{some}, with trace {format_df(lab.result.df)}",
        Axis("Row that is weighted, in order of x", *ends, fixed=True),
        Axis("Row that is fitted (tap one)", *ends, fixed=True),
        marks,
        tap="probe",
        square=True,
        targets=Targets(0, ranks + 1, sample.ordered[ranks]),
    )


VIEW = NamedView(
    "Weights",
    "Every fitted value is a weighted sum of the y, with weights that depend only on the x.",
    ("probe",),
    _draw,
)
