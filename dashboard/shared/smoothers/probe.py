"""The fit at the probe and each observation's weight in it, for the views that show them."""

from dataclasses import replace

import numpy as np

from ....datasets import Column
from ....datasets.places import along
from ....engine import Fit, Notice
from ....engine.arrays import Floats, Indices
from ....engine.errors import quoted
from ....engine.results import EquivalentKernel
from ...core.record import Results, RowValues
from ...plots import theme
from ...plots.marks import Axis, Levels, Mark, Plot, Points, Rules, Segments, limits
from ...plots.observations import observed
from .pairs import Pairs

_FEWEST_STEMS, _MOST_STEMS = 24, 220


def fit_at_probe(fit: Fit, probe: float) -> float:
    return float(fit.mean(probe)[0])


def equivalent_kernel(fit: Fit, probe: float) -> EquivalentKernel | None:
    return fit.smoother.equivalent_kernel(probe)


def overlay(probe: float, fit_at_probe: float) -> list[Mark]:
    return [
        Rules(theme.PROBE, probe, label="Probe"),
        Points(theme.PROBE, probe, fit_at_probe, size=11),
    ]


def fit_plot(fit_plot: Plot) -> Plot:
    return replace(fit_plot, tap="probe")


def kernel_plot(
    equivalent_kernel: EquivalentKernel | None, probe: float, x_axis: Axis, row_numbers: Indices
) -> Plot:
    label = "Weight of an observation"
    x = weights = np.empty(0)
    drawn = weighted = np.empty(0, dtype=np.intp)
    if kernel := equivalent_kernel:
        x, weights, weighted = kernel.x, kernel.weights, kernel.weighted
        # Crowded stems are thinned to what their share of the axis has room for.
        room = _MOST_STEMS * min(np.ptp(kernel.window) / (x_axis.high - x_axis.low), 1)
        is_crowded = len(weighted) > _MOST_STEMS
        drawn = kernel.positions(max(int(room), _FEWEST_STEMS) if is_crowded else None)
        label += f" ({len(drawn)} of {len(weighted):,} shown)" if is_crowded else ""

    def stems(role: theme.Role, sign: int, label: str) -> list[Mark]:
        own, members = (each[sign * weights[each] > 0] for each in (drawn, weighted))
        heads = Points(role, x, weights, size=4.5, label=label)
        lines = Segments(role, x[own], 0, x[own], weights[own])
        return [lines, observed(heads, row_numbers, own, members)]

    negative = "Negative weight" if (weights[drawn] < 0).any() else ""
    marks = [
        Levels(theme.GUIDE, 0),
        *stems(theme.POSITIVE, 1, label),
        *stems(theme.NEGATIVE, -1, negative),
        Rules(theme.PROBE, probe),
    ]
    y = Axis("Weight", *limits(0, weights[drawn]))
    return Plot("kernel", "Equivalent kernel (tap to move the probe)", x_axis, y, marks, "probe")


def notices(notices: list[Notice], pairs: Pairs, gaps: Floats, probe: float) -> list[Notice]:
    (low, high), x = pairs.sample.extent.whole, pairs.x.name
    if not low <= probe <= high:
        message = (
            "The probe is outside the range of the data, so the fit there is an extrapolation."
        )
        return [Notice("extrapolation", message, (x,)), *notices]
    if ((gaps[:, 0] < probe) & (probe < gaps[:, 1])).any():
        message = (
            f"The probe is in a long gap in {quoted(x)}, so no observations support the fit there."
        )
        return [Notice("in_a_gap", message, (x,)), *notices]
    return notices


def results(
    results: Results,
    predictor: Column,
    probe: float,
    fit_at_probe: float,
    equivalent_kernel: EquivalentKernel | None,
) -> Results:
    at_probe: Results = {"x": probe, "fit": fit_at_probe}
    if equivalent_kernel:
        kernel_x, kernel_weights = equivalent_kernel.outline()
        at_probe |= {
            "sum": equivalent_kernel.total,
            "negative_sum": equivalent_kernel.negative_total,
            "first_moment": equivalent_kernel.first_moment,
            "sum_of_squares": equivalent_kernel.sum_of_squares,
            "effective_rows": equivalent_kernel.effective_rows,
            "kernel": along(predictor, kernel_x) | {"weight": kernel_weights},
        }
    return results | {"probe": at_probe}


def exported_row_values(
    exported_row_values: RowValues,
    pairs: Pairs,
    probe: float,
    equivalent_kernel: EquivalentKernel | None,
) -> RowValues:
    name = f"Weight in the fit at {pairs.format_x(probe, finely=True)}"
    return exported_row_values | ({name: equivalent_kernel.weights} if equivalent_kernel else {})
