"""The curse, measured: a kernel fit beside an additive one, as columns are added."""

from collections.abc import Mapping
from functools import lru_cache

from .... import engine
from ....engine.demos import MeasuredError
from ....engine.neighbors.curse import NOISE
from ....engine.progress import tracked
from ...core.formatting import format_percent
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.marks import Axis, Line, Mark, Plot, Points, limits
from .core import NeighborsCore

SWEPT = (1, 2, 3, 4, 6, 8, 10)
_FITS = {
    "kernel": ("Kernel", theme.group(0)),
    "additive": ("Additive", theme.group(1)),
    "linear": ("Linear", theme.RIVAL),
}
_FORMULA = (
    rf"y = \dfrac{{1}}{{\sqrt d}} \textstyle\sum_j \sin \pi x_j + \text{{noise of sd }} {NOISE}"
)

# It depends on nobody's data, so all visitors share it.
_measured = lru_cache(maxsize=256)(engine.measured_error)


def _errors(lab: NeighborsCore) -> dict[int, MeasuredError]:
    return {d: _measured(lab.size, d) for d in tracked(SWEPT, "Fitting in each dimension")}


def _draw(lab: NeighborsCore) -> View:
    errors, marks = _errors(lab), list[Mark]()
    heights = {name: [getattr(error, name) for error in errors.values()] for name in _FITS}
    for name, (title, role) in _FITS.items():
        marks += [
            Line(role, SWEPT, heights[name], label=title),
            Points(role, SWEPT, heights[name]),
        ]
    y = Axis(
        "Relative squared error",
        *limits(*heights.values(), 0.002, 1, log=True),
        "log",
    )
    plot = Plot("errors", "Error at new points", Axis("Dimensions", *limits(SWEPT)), y, marks)
    rows = [
        [Cell(str(d)), *(Cell(format_percent(getattr(e, name))) for name in _FITS)]
        for d, e in errors.items()
    ]
    caption = "Squared error at new points, as a share of the truth’s variance"
    header = ["d", *(title for title, _ in _FITS.values())]
    sheet = ResultTable(
        "table", "As a share of the truth’s variance", header, rows, caption=caption
    )
    first, last = errors[SWEPT[0]], errors[SWEPT[-1]]
    reading = (
        f"From 1 to {SWEPT[-1]} dimensions, the kernel fit’s error goes from "
        f"{format_percent(first.kernel)} to {format_percent(last.kernel)}, beside {format_percent(last.linear)} for a "
        f"plane. The additive fit’s goes to {format_percent(last.additive)}: it is spared because this "
        f"truth is additive."
    )
    return View([plot], '"errors table" 1fr / 2fr 1fr', reading, _FORMULA, [sheet])


def _numbers(lab: NeighborsCore) -> Mapping[str, object]:
    return {"errors": [{"dimensions": d, **vars(error)} for d, error in _errors(lab).items()]}


VIEW = NamedView(
    "Measured",
    "The way out is to assume something: with the same rows, an additive fit escapes the curse.",
    ("size",),
    _draw,
    _numbers,
)
