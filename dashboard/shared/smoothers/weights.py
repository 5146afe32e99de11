"""The fit as weights: one row of the smoother matrix is the equivalent kernel."""

import numpy as np

from ....engine import Fit, Model, Sample
from ....engine.arrays import Floats, Indices
from ....engine.results import EquivalentKernel
from ...core.formatting import format_decimal, format_significant
from ...core.record import paragraph
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Levels, Picture, Plot, ShadeScale, Targets
from .pairs import Pairs
from .wording import precision_words, undefined_at

TITLE = "Weights"
LEAD = (
    "Each fitted value is a weighted sum of the observed y values. The plots show how much each "
    "observation counts."
)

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
    return View(
        [fit_plot, kernel_plot, matrix_plot], layout, reading, _FORMULA + link_note, main="kernel"
    )


def reading(
    pairs: Pairs, model: Model, probe: float, equivalent_kernel: EquivalentKernel | None
) -> str:
    where = pairs.format_x(probe)
    reading = undefined_at(where)
    if kernel := equivalent_kernel:
        is_biased = abs(kernel.first_moment) > 1e-9 * pairs.sample.span
        moment = format_significant(kernel.first_moment) if is_biased else "0"
        sums = format_decimal(kernel.total, 3)
        if kernel.negative_total < -5e-4:
            sums += (
                ", and the negative weights alone sum to "
                f"{format_decimal(kernel.negative_total, 3)}"
            )
        reading = (
            f"The fit at x = {where} is {precision_words(kernel)}, because the squares of its "
            f"weights sum to {format_significant(kernel.sum_of_squares)}. The weights themselves "
            f"sum to {sums}. If the true curve were a line of slope 1, the bias here would be "
            f"{moment}."
        )
    if link := model.distribution.link_name:
        reading += f" The weights apply to the working response, on the {link} scale."
    return reading


def matrix_plot(sample: Sample, smoother_matrix: tuple[Indices, Floats], probe: float) -> Plot:
    ranks, matrix = smoother_matrix
    # The square root makes small weights visible, and the negative weights are small.
    usual = np.nanmedian(np.abs(matrix).max(axis=1)) or 1
    shades = np.sign(matrix) * np.sqrt(np.abs(matrix) / (1.5 * usual))
    scale = ShadeScale(1.5 * usual, power=2, clipped_at=1)
    ends, row = (0.5, sample.n + 0.5), np.interp(probe, sample.ordered[ranks], ranks + 1)
    marks = [
        Picture(theme.ESTIMATE, np.where(np.isnan(shades), 0, shades), ends, ends, scale),
        Levels(theme.PROBE, row, label="Probe"),
    ]
    some = f" ({len(ranks)} drawn)" if len(ranks) < sample.n else ""
    return Plot(
        "matrix",
        "Smoother matrix S (orange is negative)",
        Axis(f"Observation, in order of x{some}", *ends, fixed=True),
        Axis("Fitted value (tap to choose)", *ends, fixed=True),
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
        return paragraph(methods, f"There were too few observations for a fit at x = {where}.")
    return paragraph(
        methods,
        "The equivalent kernel, which is the weight ℓ of each observation in the fit, was computed "
        f"at x = {where}.",
        "Its effective sample size was 1 / Σ ℓ² = "
        f"{format_significant(equivalent_kernel.effective_rows)}.",
    )
