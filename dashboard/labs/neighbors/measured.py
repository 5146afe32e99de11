"""The prediction errors of kernel, additive and linear fits, as predictors are added."""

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

TITLE = "Prediction error"
LEAD = (
    "Kernel regression gets much worse as predictors are added. An additive model suffers far "
    "less, because it assumes more."
)
SETTINGS = {"size": common.SIZE}
_FORMULA = (
    rf"y = \dfrac{{1}}{{\sqrt d}} \textstyle\sum_j \sin \pi x_j + \text{{noise with SD }} {NOISE}"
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
    plot = Plot(
        "errors",
        "Prediction error at new points",
        Axis("Number of predictors d", *limits(_DIMENSIONS)),
        y,
        marks,
    )
    rows = [
        [Cell(str(d)), *(Cell(format_percent(getattr(error, fit))) for fit in _ROLES)]
        for d, error in errors.items()
    ]
    caption = "Squared error at new points, as a percentage of the variance of the true function"
    header = ["d", *(fit.capitalize() for fit in _ROLES)]
    table = ResultTable("table", "Relative squared error", header, rows, caption=caption)
    first, *_, last = errors.values()
    reading = (
        f"From 1 to {max(errors)} predictors, the error of kernel regression goes from "
        f"{format_percent(first.kernel)} to {format_percent(last.kernel)} of the true function’s "
        f"variance. With {max(errors)} predictors, linear regression has an error of "
        f"{format_percent(last.linear)}, and the additive model has "
        f"{format_percent(last.additive)}. The additive model’s assumption is correct here, "
        "because the true function is a sum of one curve for each predictor."
    )
    return View([plot], '"errors table" 1fr / 2fr 1fr', reading, _FORMULA, [table])


def results(errors: dict[int, MeasuredError]) -> Results:
    return {"errors": [{"dimensions": d, **vars(error)} for d, error in errors.items()]}


def methods(size: int) -> str:
    return (
        f"For each of d = {listed([str(d) for d in _DIMENSIONS])}, {SAMPLES} samples of {size} "
        "observations were simulated with fixed seeds. The d predictors were independent and "
        "uniform on (−1, 1). Apart from a constant and a scale factor, the response was Σ sin(πx) "
        f"/ √d plus normal noise with standard deviation {NOISE}. Three models were fitted to each "
        "sample. The first was a local linear regression with a Gaussian product kernel, whose "
        "single bandwidth factor was chosen by leave-one-out cross-validation on at most "
        f"{SEARCHED_ROWS} observations. The second was an additive model of natural cubic splines "
        f"with {KNOTS} knots each, penalised by REML. The third was a linear model. Each error is "
        f"the mean squared difference from the true function at {TEST_ROWS} new points, averaged "
        "over the samples and divided by the variance of that function at those points."
    )
