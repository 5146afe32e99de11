"""One point is moved to make an outlier. It pulls the ordinary fit, but not the robust fit."""

from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import Fit, Sample
from ....engine.arrays import Floats, Indices
from ....engine.errors import counted
from ....engine.results import CurveOnGrid
from ....engine.smoothers.local_smoother import LocalFamily, LocalSmoother
from ....engine.smoothers.robust import BISQUARE_CUTOFF
from ...core.formatting import format_decimal, format_significant
from ...core.record import Results, RowValues, paragraph
from ...core.settings import Fields, serialize
from ...core.view import SliderRange, View
from ...plots import theme
from ...plots.marks import Axis, Edits, Line, Mark, Plot, Points, Segments, limits
from ...shared.smoothers.marks import scatter
from ...shared.smoothers.pairs import Pairs
from .stages import USUAL_PASSES

TITLE = "Robustness"
LEAD = (
    "An outlier pulls an ordinary fit towards it, but a robust fit gives it little weight. Drag "
    "any point up or down."
)

_FORMULA = (
    r"w_i \leftarrow w_i \big(1 - u_i^2\big)_+^2, \quad "
    rf"u_i = \dfrac{{r_i}}{{{BISQUARE_CUTOFF} \operatorname{{median}} |r|}}"
)


def requirement(can_be_robust: bool) -> str:
    return "" if can_be_robust else f"“{TITLE}” needs a Gaussian fit. Set Family to “Gaussian”."


def asked_family(family: str) -> str:
    return "gaussian" if family == "auto" else family


def shows_a_move() -> bool:
    return True


def passes(robust: int | str) -> int:
    return USUAL_PASSES if robust == "auto" else int(robust)


def robust_before(tuned: LocalFamily, sample: Sample, response: Floats, passes: int) -> Fit:
    return engine.robust_fit(tuned, sample, sample.as_given(response), passes)


def robust_after(tuned: LocalFamily, sample: Sample, moved_response: Floats, passes: int) -> Fit:
    return engine.robust_fit(tuned, sample, sample.as_given(moved_response), passes)


def plain_after(fit: Fit, moved_response: Floats) -> Fit:
    return engine.Fit(fit.smoother, moved_response)


def robustness_weights(robust_after: Fit) -> Floats:
    assert isinstance(robust_after.smoother, LocalSmoother)
    return robust_after.smoother.trust


def move(
    fit: Fit,
    curve: CurveOnGrid,
    plain_after: Fit,
    robust_before: Fit,
    robust_after: Fit,
    robustness_weights: Floats,
    moved_row: int,
) -> Results:
    """Return the two curves after the move, and how much each changed at the moved point."""
    return {
        "plain": plain_after.predict(curve.x),
        "robust": robust_after.predict(curve.x),
        "trust": robustness_weights[moved_row],
        "plain_change": plain_after.fitted[moved_row] - fit.fitted[moved_row],
        "robust_change": robust_after.fitted[moved_row] - robust_before.fitted[moved_row],
    }


def scattered(scattered: Indices, default_moved_row: int) -> Indices:
    return np.union1d(scattered, default_moved_row)


def fit_marks(
    sample: Sample,
    response: Floats,
    moved_response: Floats,
    moved_row: int,
    curve: CurveOnGrid,
    move: Results,
    row_numbers: Indices,
    scattered: Indices,
) -> list[Mark]:
    x, y = sample.x[moved_row], moved_response[moved_row]
    return [
        Segments(theme.KNOT, x, response[moved_row], x, y),
        replace(scatter(sample.x, moved_response, row_numbers, scattered), draggable=True),
        Line(theme.RIVAL, curve.x, move["plain"], label="Ordinary fit"),
        Line(theme.ESTIMATE, curve.x, move["robust"], label="Robust fit"),
        Points(theme.PICKED, x, y, size=15, label="Moved point"),
    ]


def fit_plot(fit_plot: Plot, moved_range: SliderRange, row_numbers: Indices) -> Plot:
    low, high = moved_range.low, moved_range.high

    def dragged(position: int, _: float, y: float) -> Fields:
        to = round(min(max(y, low), high), moved_range.decimals)
        row = row_numbers[position]
        return {"moved_to": [serialize(to)], "moved": [str(row)]}

    y = replace(fit_plot.y, low=low, high=high + 0.04 * (high - low), fixed=True)
    return replace(fit_plot, title="Ordinary and robust fits", y=y, edits=Edits(dragged))


def change_plot(curve: CurveOnGrid, move: Results, robust_before: Fit, x_axis: Axis) -> Plot:
    plain, robust = move["plain"] - curve.y, move["robust"] - robust_before.predict(curve.x)
    marks = [Line(theme.RIVAL, curve.x, plain), Line(theme.ESTIMATE, curve.x, robust)]
    y = Axis("Change", *limits(0, plain, robust))
    return Plot("pull", "Change in each fit caused by the move", x_axis, y, marks)


def weights_plot(
    sample: Sample,
    robustness_weights: Floats,
    moved_row: int,
    x_axis: Axis,
    row_numbers: Indices,
    scattered: Indices,
) -> Plot:
    marks = [
        replace(scatter(sample.x, robustness_weights, row_numbers, scattered), label=""),
        Points(theme.PICKED, sample.x[moved_row], robustness_weights[moved_row], size=13),
    ]
    y = Axis("Weight", -0.1, 1.1, fixed=True)
    return Plot("trust", "Robustness weight of each point", x_axis, y, marks)


def reading(
    response: Floats, row_numbers: Indices, moved_row: int, new_y: float, move: Results, passes: int
) -> str:
    plain = (
        f"Moving the circled point (row {row_numbers[moved_row]:,}) by "
        f"{format_significant(new_y - response[moved_row])} changes the ordinary fit at that x by "
        f"{format_significant(move['plain_change'])}."
    )
    if not passes:
        return f"{plain} With no robustness iterations, the two fits are the same."
    return (
        f"{plain} The robust fit changes by {format_significant(move['robust_change'], 2)}. After "
        f"{counted(passes, 'robustness iteration')}, it gives the point a weight of "
        f"{format_decimal(move['trust'])}."
    )


def view(fit_plot: Plot, change_plot: Plot, weights_plot: Plot, reading: str) -> View:
    layout = '"fit fit" 8fr "pull trust" 5fr / 1fr 1fr'
    return View([fit_plot, change_plot, weights_plot], layout, reading, _FORMULA)


def results(results: Results, move: Results) -> Results:
    return results | {"moved": move}


def fit_details() -> str:
    return ""


def methods(methods: str, move_methods: str, refit_words: str) -> str:
    repeated = (
        "The fit was repeated in the same windows, once by ordinary least squares and once with "
        f"{refit_words}."
    )
    return paragraph(methods, move_methods, repeated)


def exported_row_values(
    exported_row_values: RowValues,
    pairs: Pairs,
    plain_after: Fit,
    robust_after: Fit,
    robustness_weights: Floats,
) -> RowValues:
    return exported_row_values | {
        "After the move: y": pairs.as_y(plain_after.y),
        "After the move: plain fit": pairs.as_y(plain_after.fitted),
        "After the move: robust fit": pairs.as_y(robust_after.fitted),
        "After the move: robustness weight": robustness_weights,
    }
