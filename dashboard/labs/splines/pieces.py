"""The fitted spline above its basis functions, with knots that the user can move."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....engine import Fit, RegressionSpline, Sample
from ....engine.errors import counted, listed
from ....engine.smoothers.regression_spline import SplineProjection
from ...core.formatting import format_percent
from ...core.list_settings import MOST_POSITIONS
from ...core.record import paragraph
from ...core.settings import Fields, serialize
from ...core.view import SliderRange, View
from ...plots import theme
from ...plots.marks import Edits, Mark, Plot, Rules
from ...shared.smoothers.wording import AGREED

TITLE = "Fit"
LEAD = (
    "A regression spline fits the trend with polynomial pieces that join at knots. Drag a knot, or "
    "tap to add or remove one."
)

_NEAR_A_KNOT = 0.012
_FORMULA = (
    r"f(x) = \displaystyle\sum_j \beta_j B_j(x), \quad "
    r"\min_\beta \sum_i \big(y_i - f(x_i)\big)^2"
)


def handles(positions: Sequence[float] | None, spline: SplineProjection) -> list[float]:
    """Return the knots to draw. Given knots keep their order, so that one can pass another."""
    return list(positions or spline.knots.tolist())


def underlay(underlay: list[Mark], handles: list[float]) -> list[Mark]:
    return [*underlay, Rules(theme.HANDLE, handles, label="Knots", draggable=True)]


def fit_plot(
    fit_plot: Plot, sample: Sample, handles: list[float], probe_slider: SliderRange
) -> Plot:
    """A drag moves a knot. A tap adds one, or removes the one that it hits."""
    (low, high), width = sample.extent.whole, fit_plot.x.high - fit_plot.x.low

    def placed(x: float) -> float:
        return round(min(max(x, low + width / 300), high - width / 300), probe_slider.decimals + 1)

    def fields(knots: list[float]) -> Fields:
        return {"positions": [serialize(at) for at in knots]} if knots else {"knots": ["0"]}

    def dragged(index: int, x: float, _: float) -> Fields:
        return fields([placed(x) if k == index else at for k, at in enumerate(handles)])

    def tapped(x: float, _: float) -> Fields:
        away = np.abs(np.subtract(handles, x)) / width
        if handles and away.min() < _NEAR_A_KNOT:
            return fields(np.delete(handles, away.argmin()).tolist())
        return fields([*handles, placed(x)]) if len(handles) < MOST_POSITIONS else {}

    return replace(
        fit_plot, edits=replace(fit_plot.edits or Edits(), dragged=dragged, tapped=tapped)
    )


def parameter_reading(tuned: RegressionSpline, spline: SplineProjection) -> str:
    """Explain how the pieces and the constraints give the number of free parameters."""
    knots, constraints = len(spline.knots), []
    coefficients = counted(tuned.degree + 1, "coefficient")
    pieces = f"Its {knots + 1} pieces have {coefficients} each"
    if not knots:
        pieces = f"Its single piece has {coefficients}"
    elif each := tuned.constraints_per_knot:
        constraints.append(
            f"matching the {listed(AGREED[:each])} at the knots removes {knots * each}"
        )
    if tuned.basis == "natural":
        constraints.append("making the ends linear removes 2")
    *first, last = pieces, *constraints
    return f"{', '.join(first)}, and {last}." if first else f"{last}."


def reading(
    fit: Fit,
    tuned: RegressionSpline,
    spline: SplineProjection,
    parameter_reading: str,
    model_reading: str,
    band_reading: str,
) -> str:
    parameters = counted(tuned.free_parameters(len(spline.knots)), "free parameter")
    finding = f"The fit has {parameters}, and R² = {format_percent(fit.r_squared)}."
    return paragraph(finding, parameter_reading, model_reading, band_reading)


def view(fit_plot: Plot, basis_plot: Plot, reading: str, link_note: str) -> View:
    return View(
        [fit_plot, basis_plot], '"fit" 8fr "basis" 5fr / 1fr', reading, _FORMULA + link_note
    )
