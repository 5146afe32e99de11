"""The curse, measured: a kernel fit beside an additive one, as columns are added."""

from functools import lru_cache

from .... import engine
from ....engine.additive.bandwidths import SEARCHED_ROWS
from ....engine.demos import MeasuredError
from ....engine.errors import listed
from ....engine.neighbors.curse import KNOTS, NOISE, SAMPLES, TEST_ROWS
from ....engine.progress import tracked
from ....engine.results import RowsUsed
from ...core.formatting import format_percent
from ...core.record import Results
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.marks import Axis, Line, Mark, Plot, Points, limits
from . import common

TITLE = "Measured"
LEAD = "The way out is to assume something: with the same rows, an additive fit escapes the curse."
SETTINGS = {"size": common.SIZE}
_FORMULA = (
    rf"y = \dfrac{{1}}{{\sqrt d}} \textstyle\sum_j \sin \pi x_j + \text{{noise of sd }} {NOISE}"
)
_DIMENSIONS = (1, 2, 3, 4, 6, 8, 10)
_ROLES = {"kernel": theme.group(0), "additive": theme.group(1), "linear": theme.RIVAL}

# It depends on nobody's data, so all visitors share it.
measured_error = lru_cache(maxsize=256)(engine.measured_error)


def rows(size: int) -> RowsUsed:
    return common.simulated_rows(size)


def errors(size: int) -> dict[int, MeasuredError]:
    return {d: measured_error(size, d) for d in tracked(_DIMENSIONS, "Fitting in each dimension")}


def view(errors: dict[int, MeasuredError]) -> View:
    heights = {fit: [getattr(error, fit) for error in errors.values()] for fit in _ROLES}
    marks: list[Mark] = []
    for fit, role in _ROLES.items():
        marks.append(Line(role, _DIMENSIONS, heights[fit], label=fit.capitalize()))
        marks.append(Points(role, _DIMENSIONS, heights[fit]))
    y = Axis("Relative squared error", *limits(*heights.values(), 0.002, 1, log=True), "log")
    plot = Plot("errors", "Error at new points", Axis("Dimensions", *limits(_DIMENSIONS)), y, marks)
    rows = [
        [Cell(str(d)), *(Cell(format_percent(getattr(error, fit))) for fit in _ROLES)]
        for d, error in errors.items()
    ]
    caption = "Squared error at new points, as a share of the truth’s variance"
    header = ["d", *(fit.capitalize() for fit in _ROLES)]
    table = ResultTable(
        "table", "As a share of the truth’s variance", header, rows, caption=caption
    )
    first, *_, last = errors.values()
    reading = (
        f"From 1 to {max(errors)} dimensions, the kernel fit’s error goes from "
        f"{format_percent(first.kernel)} to {format_percent(last.kernel)}, beside "
        f"{format_percent(last.linear)} for a plane. The additive fit’s goes to "
        f"{format_percent(last.additive)}: it is spared because this truth is additive."
    )
    return View([plot], '"errors table" 1fr / 2fr 1fr', reading, _FORMULA, [table])


def results(errors: dict[int, MeasuredError]) -> Results:
    return {"errors": [{"dimensions": d, **vars(error)} for d, error in errors.items()]}


def methods(size: int) -> str:
    return (
        f"For d = {listed([str(d) for d in _DIMENSIONS])}, samples of {size} rows were simulated "
        f"with fixed seeds, {SAMPLES} for each d. The d predictors were independent and uniform on "
        "(−1, 1), and the response was, but for a constant and a scale, Σ sin(πx) / √d plus normal "
        f"noise of standard deviation {NOISE}. Three models were fitted to each: a local linear "
        "regression with a Gaussian product kernel, whose one bandwidth factor was chosen by "
        f"leave-one-out on at most {SEARCHED_ROWS} rows; an additive model of natural cubic "
        f"splines with {KNOTS} knots each, penalised by REML; and a linear model. Each error is "
        f"the mean squared difference from the true function at {TEST_ROWS} new points, averaged "
        "over the samples and divided by that function’s variance there."
    )
