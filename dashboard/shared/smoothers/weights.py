"""The fit as weights: one row of the smoother matrix is the equivalent kernel."""

import numpy as np

from ....engine import Fit, Model, Sample
from ....engine.arrays import Floats, Indices
from ....engine.results import EquivalentKernel
from ...core.formatting import format_decimal, format_df, format_significant
from ...core.record import paragraph
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Levels, Picture, Plot, Targets
from .pairs import Pairs

TITLE = "Weights"
LEAD = "Every fitted value is a weighted sum of the y, with weights that depend only on the x."

_MOST_CELLS = 120
_FORMULA = (
    r"\hat f(x) = \sum_i \ell_i(x)\, y_i \qquad "
    r"\hat{\mathbf y} = S \mathbf y, \quad S_{ji} = \ell_i(x_j), \quad "
    r"\mathrm{df} = \operatorname{tr} S"
)


def smoother_matrix(fit: Fit) -> tuple[Indices, Floats]:
    return fit.smoother.matrix(_MOST_CELLS)


def view(
    fit_plot: Plot, kernel_plot: Plot, matrix_plot: Plot, reading: str, link_note: str
) -> View:
    layout = '"fit matrix" 1fr "kernel matrix" 1fr / 8fr 7fr'
    return View([fit_plot, kernel_plot, matrix_plot], layout, reading, _FORMULA + link_note)


def reading(
    pairs: Pairs, model: Model, probe: float, equivalent_kernel: EquivalentKernel | None
) -> str:
    where = pairs.format_x(probe)
    reading = f"At {where} there are too few rows for a fit."
    if kernel := equivalent_kernel:
        is_biased = abs(kernel.first_moment) > 1e-9 * pairs.sample.span
        moment = format_significant(kernel.first_moment) if is_biased else "0"
        sums = format_decimal(kernel.total, 3)
        if kernel.negative_total < -5e-4:
            sums += f", and the negative ones alone to {format_decimal(kernel.negative_total, 3)}"
        reading = (
            f"At {where} the weights sum to {sums}. Their first moment, the bias on a line, is "
            f"{moment}. Their sum of squares is {format_significant(kernel.sum_of_squares)}, that "
            f"of a plain mean of {format_significant(kernel.effective_rows)} rows."
        )
    if link := model.distribution.link_name:
        reading += f" These weights act on the working response, which is on the {link} scale."
    return reading


def matrix_plot(
    sample: Sample, fit: Fit, smoother_matrix: tuple[Indices, Floats], probe: float
) -> Plot:
    ranks, matrix = smoother_matrix
    # The root lifts the small weights, and so the negative ones, out of the white.
    usual = np.nanmedian(np.abs(matrix).max(axis=1)) or 1
    shades = np.sign(matrix) * np.sqrt(np.abs(matrix) / (1.5 * usual))
    ends, row = (0.5, sample.n + 0.5), np.interp(probe, sample.ordered[ranks], ranks + 1)
    marks = [
        Picture(theme.ESTIMATE, np.where(np.isnan(shades), 0, shades), ends, ends),
        Levels(theme.PROBE, row, label="Probe"),
    ]
    some = f" ({len(ranks)} rows drawn)" if len(ranks) < sample.n else ""
    return Plot(
        "matrix",
        f"The matrix S{some}, with trace {format_df(fit.df)}",
        Axis("Row that is weighted, in order of x", *ends, fixed=True),
        Axis("Row that is fitted (tap one)", *ends, fixed=True),
        marks,
        tap="probe",
        square=True,
        targets=Targets(0, ranks + 1, sample.ordered[ranks]),
    )


def methods(
    methods: str, pairs: Pairs, probe: float, equivalent_kernel: EquivalentKernel | None
) -> str:
    where = pairs.format_x(probe, finely=True)
    if not equivalent_kernel:
        return paragraph(methods, f"At x = {where} there were too few rows for a fit.")
    return paragraph(
        methods,
        "The equivalent kernel, the weight ℓ of each row’s y in the fit, was taken at x = "
        f"{where}.",
        f"It was worth 1 / Σ ℓ² = {format_significant(equivalent_kernel.effective_rows)} equal "
        "rows.",
    )
