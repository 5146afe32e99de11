"""Axes, plots and numbers that several of the density lab's views show."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ....engine import Density, LogScale
from ....engine.results import Histogram
from ...core.formatting import format_percent, format_place
from ...core.report import along
from ...plots import theme
from ...plots.arranging import drawn_rows, shortened
from ...plots.marks import Axis, Bars, Line, Mark, Plot, Points, Rules, Segments, from_zero, limits
from ...shared.far_values import column_axis, stretch
from .core import DensityCore

FORMULA = r"\hat f(x) = \dfrac{1}{nh} \displaystyle\sum_i K\!\left(\dfrac{x - x_i}{h}\right)"
_LOG_FORMULA = (
    r"\hat f(x) = \dfrac{t'(x)}{nh} \displaystyle\sum_i K\!\left(\dfrac{t(x) - t(x_i)}{h}\right)"
)
_FROM_ZERO = r"\qquad t(x) \propto \operatorname{asinh}(x / c) \approx \log(2x / c)"
_FROM_ELSEWHERE = r"\qquad t(x) \propto \operatorname{asinh}((x - x_0) / c)"
_TOWERING, _MOST_CROSS_VALIDATED = 2.0, 50_000


def formula(lab: DensityCore) -> str:
    """The estimate as it is computed, apart from any reflection."""
    tex = FORMULA
    if scale := lab.support.log:
        tex = _LOG_FORMULA + (_FROM_ELSEWHERE if scale.origin else _FROM_ZERO)
    if lab.sample.is_weighted:
        tex = tex.replace("{nh}", r"{h \sum_i w_i}").replace("K", "w_i K")
    return tex


def x_axis(lab: DensityCore) -> Axis:
    low, high = stretch(lab.sample.extent, lab.far)
    tail = min(lab.usual.reach / 2, high - low)
    ends = np.clip([low - tail, high + tail], lab.usual.lower, lab.usual.upper)
    return column_axis(
        lab.x_column, lab.truth.support if lab.truth else ends, (low, high), link="x"
    )


def log_axis(lab: DensityCore, scale: LogScale) -> Axis:
    """The scale on which the estimate is made, with ticks at round values of the column."""
    ends = scale(lab.sample.ends) + np.array([-1, 1]) * lab.usual.reach / 2
    low, high = limits(ends.clip(*lab.support.scaled_bounds))
    ticks = tuple(
        (float(scale(value)), format_place(value, lab.x_column, abs(value - scale.origin) or 1))
        for value in scale.round_values(low, high)
    )
    return Axis(shortened(lab.x_column.label, 40), low, high, ticks=ticks)


def h_axis(lab: DensityCore, *bandwidths: ArrayLike) -> Axis:
    unit = " in days" if lab.x_column.is_date else ""
    return Axis(f"Bandwidth h{unit} (tap to set)", *limits(*bandwidths, lab.h, log=True), "log")


def density_axis(lab: DensityCore, *heights: ArrayLike) -> Axis:
    return Axis("Density per day" if lab.x_column.is_date else "Density", *from_zero(*heights))


def peak(estimate: Density) -> float:
    """The height that a plot must reach. The spike on a heap of equal values may leave it."""
    return float(min(estimate.curve.max(), _TOWERING * estimate.curve_without_heaps.max()))


def bar_peak(lab: DensityCore, bins: Histogram) -> float:
    """The same for bars."""
    return float(min(bins.density.max(), _TOWERING * lab.usual.curve_without_heaps.max()))


def bars(bins: Histogram, label: str = "Data") -> Bars:
    gap = np.minimum(np.diff(bins.edges) / 40, np.ptp(bins.edges) / 1000)
    return Bars(
        theme.DATA, bins.edges[:-1] + gap, 0, bins.edges[1:] - gap, bins.density, label=label
    )


def estimate_plot(lab: DensityCore, title: str, beside: Sequence[Mark] = ()) -> Plot:
    """The estimate over the histogram, with the truth, the heaps and the bounds that there are."""
    estimate, sample, top = lab.result, lab.sample, bar_peak(lab, lab.histogram)
    rug = np.union1d(sample.x[drawn_rows(sample.n)], sample.extent.whole)
    marks: list[Mark] = [
        bars(lab.histogram),
        Segments(theme.DATA, rug, 0, rug, top / 40),
        *beside,
        Line(theme.ESTIMATE, estimate.grid, estimate.curve, label="Estimate"),
    ]
    heights: list[ArrayLike] = [top, peak(estimate)]
    if lab.truth:
        heights.append(lab.truth(lab.truth_grid))
        marks.append(Line(theme.TRUTH, lab.truth_grid, heights[-1], label="Truth"))
    values, shares = estimate.heaps
    if len(values):
        where = format_place(values[0], lab.x_column, np.ptp(sample.extent.bulk))
        label = f"Heap ({format_percent(shares[0])} at {where})" if len(values) == 1 else "Heaps"
        marks.append(Rules(theme.KNOT, values, label=label))
    given = [] if lab.truth else [bound for bound in (lab.lower, lab.upper) if bound is not None]
    if bounds := sorted({*given, *lab.usual.bounds_reached}):
        marks.append(Rules(theme.PROBE, bounds, label="Bound"))
    return Plot("estimate", title, x_axis(lab), density_axis(lab, *heights), marks)


def mise_plot(lab: DensityCore) -> Plot:
    sweep, best, total = lab.risk_sweep, lab.best, lab.risk[1]
    marks = [
        Line(theme.BIAS, sweep.bandwidths, sweep.squared_bias, label="Bias²"),
        Line(theme.VARIANCE, sweep.bandwidths, sweep.variance, label="Variance"),
        Line(theme.ASYMPTOTIC, sweep.bandwidths, sweep.amise, label="AMISE"),
        Line(theme.CRITERION, sweep.bandwidths, sweep.mise, label="MISE"),
        Points(theme.ASYMPTOTIC, best.asymptotic_bandwidth, best.amise, size=12),
        Points(theme.CRITERION, best.bandwidth, best.mise),
        Rules(theme.PROBE, lab.h, label="h"),
        Points(theme.PICKED, lab.h, total.mise, size=11),
    ]
    y = Axis("Integrated error", *limits(best.mise / 12, best.amise, sweep.mise, log=True), "log")
    return Plot(
        "right", "Error against h", h_axis(lab, sweep.bandwidths), y, marks, tap="bandwidth"
    )


def curve_numbers(lab: DensityCore, estimate: Density) -> dict[str, object]:
    return {
        "bandwidth": estimate.bandwidth,
        "modes": estimate.modes,
        "curve": along(lab.x_column, estimate.grid) | {"density": estimate.curve},
    }


def estimate_numbers(lab: DensityCore) -> dict[str, object]:
    numbers = curve_numbers(lab, lab.result)
    numbers["rules"] = lab.known_rules(with_cv=lab.sample.n <= _MOST_CROSS_VALIDATED)
    numbers["scale"] = "log" if lab.support.log else "linear"
    numbers["bounds"] = {"lower": lab.support.lower, "upper": lab.support.upper}
    if scale := lab.support.log:
        numbers["log"] = {
            "knee": scale.knee,
            "median": scale.median,
            "bandwidth": lab.h / scale.unit,
        }
    if lab.sample.is_weighted:
        numbers["effective_n"] = lab.sample.effective_n
    if lab.truth:
        (local, total), sweep, best = lab.risk, lab.risk_sweep, lab.best
        numbers["risk"] = {
            "mise": total.mise[0],
            "amise": total.amise[0],
            "integrated_squared_bias": total.squared_bias[0],
            "integrated_variance": total.variance[0],
            "best_bandwidth": best.bandwidth,
            "least_mise": best.mise,
            "asymptotic_bandwidth": best.asymptotic_bandwidth,
            "curve": {
                "x": local.at,
                "truth": local.truth,
                "bias": local.bias,
                "variance": local.variance,
                "asymptotic_bias": local.asymptotic_bias,
                "asymptotic_variance": local.asymptotic_variance,
            },
            "mise_curve": {"bandwidth": sweep.bandwidths, "mise": sweep.mise, "amise": sweep.amise},
        }
    return numbers
