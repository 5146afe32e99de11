"""The fit at the probe: its window, the weight of each observation, and the local polynomial."""

import numpy as np

from ....engine import Fit, Model, Sample
from ....engine.arrays import Floats, Indices
from ....engine.results import EquivalentKernel, LocalWindow
from ....engine.smoothers.local_smoother import LocalSmoother
from ...core.graph import Variant, switch
from ...core.record import paragraph
from ...core.view import View
from ...plots import theme
from ...plots.marks import Bubbles, Line, Mark, Plot, Points, Rules
from ...shared.smoothers.pairs import Pairs
from ...shared.smoothers.wording import precision_words, undefined_at

TITLE = "Fit"
LEAD = (
    "Local regression estimates the trend at each x from the observations nearby. Larger purple "
    "points have more weight."
)

_MOST_BUBBLES = 300
_FIT = r"\min_p \sum_i w_i (y_i - p(x_i))^2 \qquad "
_FORMULAS = {
    "loess": _FIT + r"w_i = (1 - |x_i - x|^3 / d^3)_+^3, \quad d = \text{half the window}",
    "kernel": _FIT + r"w_i = K((x_i - x) / h)",
    "knn": r"\hat f(x) = \text{the mean } y \text{ of the } k \text{ observations nearest to } x",
}


def window(fit: Fit, probe: float) -> LocalWindow:
    assert isinstance(fit.smoother, LocalSmoother)
    return fit.smoother.window(fit.y, probe)


def underlay(
    underlay: list[Mark],
    sample: Sample,
    fit: Fit,
    window: LocalWindow,
    drawn_response: Floats,
    scattered: Indices,
) -> list[Mark]:
    assert isinstance(fit.smoother, LocalSmoother)
    weights = window.relative_weights(sample.x[scattered]) * fit.smoother.trust[scattered]
    near = np.flatnonzero(weights > 0.01)
    largest, shown = 15 if len(near) < 100 else 11, near[:: len(near) // _MOST_BUBBLES + 1]
    rows, sizes = scattered[shown], largest * np.sqrt(weights[shown])
    return [
        *underlay,
        Rules(theme.KNOT, window.x[[0, -1]], label="Window"),
        Bubbles(theme.PROBE, sample.x[rows], drawn_response[rows], sizes),
    ]


@switch
def moved_point(shows_a_move: bool) -> Variant:
    return _moved_point if shows_a_move else _no_point


def _moved_point(sample: Sample, moved_row: int, moved_to: float) -> list[Mark]:
    return [Points(theme.PICKED, sample.x[moved_row], moved_to, size=11)]


def _no_point() -> list[Mark]:
    return []


def overlay(
    overlay: list[Mark], model: Model, window: LocalWindow, moved_point: list[Mark]
) -> list[Mark]:
    local_fit = model.distribution.mean(window.polynomial)
    return [Line(theme.LOCAL_FIT, window.x, local_fit, label="Local fit"), *overlay, *moved_point]


def probe_reading(
    pairs: Pairs, probe: float, fit_at_probe: float, equivalent_kernel: EquivalentKernel | None
) -> str:
    where = pairs.format_x(probe)
    if equivalent_kernel is None:
        return undefined_at(where)
    return (
        f"At x = {where} the fit is {pairs.format_y(fit_at_probe)}, and is "
        f"{precision_words(equivalent_kernel)}."
    )


def reading(fit_reading: str, probe_reading: str, model_reading: str, band_reading: str) -> str:
    return paragraph(fit_reading, probe_reading, model_reading, band_reading)


def view(fit_plot: Plot, kernel_plot: Plot, reading: str, method: str, link_note: str) -> View:
    layout = '"fit" 8fr "kernel" 5fr / 1fr'
    return View([fit_plot, kernel_plot], layout, reading, _FORMULAS[method] + link_note)
