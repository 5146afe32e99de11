"""Marks, plots and tables that compare a class's estimates with the theory."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....engine.arrays import Floats
from ....engine.demos import PointwiseRisk, RepeatedEstimates
from ...core.formatting import format_decimal
from ...core.record import Columns
from ...core.view import Cell, ResultTable
from ...plots import theme
from ...plots.arranging import closed_band
from ...plots.marks import Axis, Band, Line, Mark, Plot, Points, Rules, joined, limits

LAYOUT = '"samples dots" 1fr "samples table" auto / 3fr 2fr'
ONE_PLOT = '"samples" 1fr / 1fr'
_FEW, _MANY, _FINE_GRID = 12, 100, 200
_SDS_SHOWN, _LOWEST_STACK = 3.5, 8
_DOTS = (24, 10), (34, 7), (64, 4)
"""The number of bins and the size of a dot, for each `class_scale`."""


class Target(NamedTuple):
    """One quantity that the class estimates, with its estimator's mean and SD. Any can be NaN."""

    truth: float
    mean: float
    sd: float

    @classmethod
    def of(cls, risk: PointwiseRisk) -> "Target":
        return cls(float(risk.truth[0]), float(risk.mean[0]), float(risk.sd[0]))

    def around_mean(self, sds: float) -> tuple[float, float]:
        return self.mean - sds * self.sd, self.mean + sds * self.sd

    def format(self, value: float) -> str:
        """Format a value of the quantity, with enough decimal places for two digits of its SD."""
        unit = self.sd if self.sd > 1e-9 else 0.05
        return format_decimal(value, int(np.clip(1 - np.floor(np.log10(unit / 2)), 2, 6)))


def class_scale(count: int) -> int:
    """Return 0, 1 or 2 for a small, a medium or a large class, to choose the look of its marks."""
    return (count > _FEW) + (count > _MANY)


def all_curves(
    x: Floats,
    curves: Floats,
    count: int,
    label: str,
    roles: Sequence[theme.Role] = theme.CLASS_CURVES,
) -> Line:
    """Return the rows of `curves` as one line, in the look for a class of `count` students.

    To keep the message small, a large class's curves skip every second point of a fine, even grid.
    """
    is_fine = len(x) > _FINE_GRID and np.allclose(np.diff(x, 2), 0)
    step = 2 if count > _MANY and is_fine else 1
    thinned = [(x[::step], curve[::step]) for curve in curves]
    return Line(roles[class_scale(count)], *joined(thinned), label=label)


def exact_spread(risk: PointwiseRisk, floor: float = -np.inf) -> Band:
    low, high = np.maximum(risk.band, floor)
    return Band(theme.SPREAD, *closed_band(risk.at, low, high), label="Exact mean ± 1 SD")


def class_summary(x: Floats, estimates: RepeatedEstimates, floor: float = -np.inf) -> list[Mark]:
    """Return the mean of the class's curves, and one standard deviation to each side of it."""
    mean, sd = estimates.mean, estimates.sd
    edges = joined([(x, np.maximum(mean - sd, floor)), (x, mean + sd)])
    return [
        Line(theme.VARIANCE, *edges, label="Class mean ± 1 SD" if estimates.count > 1 else ""),
        Line(theme.ESTIMATE, x, mean, label="Class mean"),
    ]


def dot_plot(
    title: str, x: Axis, estimates: RepeatedEstimates, target: Target, names: Sequence[str]
) -> Plot:
    """Return a dot for each sample, stacked in bins. `names` are for the truth and the mean."""
    bins, size = _DOTS[class_scale(estimates.count)]
    # A bin ends at the truth, so every dot is drawn on its own side of it.
    edge, width = np.nan_to_num(target.truth), (x.high - x.low) / bins
    centres, heights = _stacked(estimates.values[:, 0], edge, width)
    y = Axis("Number of samples", 0, 1.1 * max(heights.max(), _LOWEST_STACK))
    spread = target.around_mean(1) if np.isfinite(target.sd) else ()
    marks = [
        Band(theme.SPREAD, spread, 0, 4 * y.high, label="± 1 SD" if spread else ""),
        Points(theme.ESTIMATE, centres, heights, size, 0.8),
        _rule(theme.TRUTH, target.truth, names[0]),
        _rule(theme.BIAS, target.mean, names[1]),
    ]
    return Plot("dots", title, x, y, marks)


def dots_axis(label: str, estimates: RepeatedEstimates, target: Target, *also: float) -> Axis:
    """Return an axis for the estimates, the truth and nearly all of the sampling distribution."""
    likely = target.around_mean(_SDS_SHOWN)
    return Axis(label, *limits(estimates.values, target.truth, likely, also))


def _rule(role: theme.Role, place: float, label: str) -> Rules:
    """Return a rule, which is empty if it has no place or no label."""
    return Rules(role, place, label=label) if label and np.isfinite(place) else Rules(role, [])


def _stacked(values: Floats, edge: float, width: float) -> tuple[Floats, Floats]:
    """Return the centre of each value's bin, and its place in that bin's stack, from 1."""
    bins = np.sort(np.floor((values - edge) / width) + 0.5)
    return edge + width * bins, 1.0 + np.arange(len(bins)) - np.searchsorted(bins, bins)


def comparison_table(
    title: str, estimates: RepeatedEstimates, target: Target, theory: str = "Exact"
) -> ResultTable:
    """Return the mean, bias and SD of the class's estimates of one quantity, beside the theory."""

    def row(name: str, mean: float, sd: float) -> list[Cell]:
        return [Cell(name), *(Cell(target.format(v)) for v in (mean, mean - target.truth, sd))]

    rows = [
        row("Class", estimates.mean.item(), estimates.sd.item()),
        row(theory, target.mean, target.sd),
    ]
    return ResultTable("table", title, ["", "Mean", "Bias", "SD"], rows)


def along_x(risk: PointwiseRisk, estimates: RepeatedEstimates) -> Columns:
    """Return the columns of an exported table that compares the class with the theory at each x."""
    return [
        ("x", risk.at),
        ("Truth", risk.truth),
        ("Class mean", estimates.mean),
        ("Exact mean", risk.mean),
        ("Class SD", estimates.sd),
        ("Exact SD", risk.sd),
    ]
