"""The additive fit and the kernel fit over two predictors."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from ....engine.arrays import Floats
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_percent, format_place, format_significant
from ...core.named_views import NamedView
from ...core.record import paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import named_ticks, shortened
from ...plots.contours import level_curves, outline
from ...plots.marks import Axis, Line, Mark, Picture, Plot, Points
from ...shared.multivariate.plots import names_across
from . import kernel_fit
from .core import KERNEL, AdditiveCore
from .plots import event_label, row_places, some_rows
from .readings import assumptions

_FINE, _COARSE, _FEW_ROWS = 64, 36, 2000
_LEVELS = np.linspace(-0.9, 0.9, 10)
_CLEARLY = 0.05


def surface_pair(lab: AdditiveCore) -> tuple[str, str]:
    return (lab.columns[0], lab.columns[1]) if len(lab.columns) == 2 else (lab.across, lab.up)


def mesh_size(lab: AdditiveCore) -> int:
    return _FINE if lab.inputs.n <= _FEW_ROWS else _COARSE


@cached_on("inputs", "across", "up", "far")
def surface_mesh(lab: AdditiveCore) -> tuple[list[Floats], Floats]:
    """The two predictors' values, and the points that they make, row by row from the bottom."""
    sides = [lab.inputs[name].grid(mesh_size(lab), whole=lab.far) for name in surface_pair(lab)]
    columns = (values.ravel() for values in np.meshgrid(*sides))
    return sides, lab.inputs.held(dict(zip(surface_pair(lab), columns, strict=True)))


@cached_on("result", "across", "up", "far", *KERNEL)
def surface_heights(lab: AdditiveCore) -> dict[str, Floats]:
    (x, y), points = surface_mesh(lab)
    fits: dict[str, Callable[[Floats], Floats]] = {
        "additive": lab.result.at,
        "kernel": kernel_fit.kernel_fit(lab).at,
    }
    fits |= {"truth": lab.true_surface} if lab.truth else {}
    return {name: at(points).reshape(len(y), len(x)) for name, at in fits.items()}


def _draw(lab: AdditiveCore) -> View:
    heights, errors = surface_heights(lab), kernel_fit.errors(lab)
    # Where there are no rows a fit can run wild, and must not wash out the rest.
    bounds = lab.inputs.y.min(), lab.inputs.y.max()
    low, high = np.quantile(np.clip([*heights.values()], *bounds), [0.01, 0.99])
    middle, reach = (low + high) / 2, (high - low) / 2 or 1
    shown = [
        _surface(lab, name, name.capitalize(), (values - middle) / reach)
        for name, values in heights.items()
    ]
    gain = 1 - errors["kernel"] / (errors["additive"] or 1)
    error, verdict = kernel_fit.error_name(lab), "The two fits predict about equally well."
    if gain > _CLEARLY:
        verdict = (
            f"The kernel fit’s {error} is {format_percent(gain)} lower, which suggests that "
            "the effects do not simply add."
        )
    elif gain < -_CLEARLY:
        verdict = (
            f"The kernel fit’s {error} is {format_percent(-gain)} higher, so its extra "
            "flexibility does not help here."
        )
    reading = f"{verdict} Orange to blue is {_scale_said(lab, low, high)}"
    reading += ", with other predictors at their usual values." if len(lab.columns) > 2 else "."
    if lab.truth and not lab.truth.interaction:
        reading += " Try the data “Two effects that interact”."
    reading = paragraph(reading, kernel_fit.folds_reading(lab), assumptions(lab))
    layout = f'"{" ".join(heights)}" 1fr "{"table " * len(heights)}" auto / {"1fr " * len(heights)}'
    return View(shown, layout, reading, kernel_fit.FORMULA, [_sheet(lab)])


def _scale_said(lab: AdditiveCore, low: float, high: float) -> str:
    what, ends = shortened(lab.y), [format_significant(low), format_significant(high)]
    if lab.inputs.event:
        what = f"the probability of {event_label(lab, 24)}"
    elif (column := lab.table.column(lab.y)).is_date:
        ends = [format_place(end, column, high - low) for end in (low, high)]
    return f"{what} from {ends[0]} to {ends[1]}"


def _sheet(lab: AdditiveCore) -> ResultTable:
    errors, widths = kernel_fit.errors(lab), kernel_fit.kernel_fit(lab).bandwidths
    smoothness = {
        "additive": [
            Abridged(f"{format_decimal(df, 1)} df", {"df": df})
            for df in map(lab.result.df_of, surface_pair(lab))
        ],
        "kernel": [
            Abridged(f"h = {kernel_fit.bandwidth_said(lab, name)}", {"h": widths[name]})
            for name in surface_pair(lab)
        ],
    }
    rows = [
        [
            *map(Cell, [name.capitalize(), *smoothness[name]]),
            Cell(format_significant(error), "strong" * (error == min(errors.values()))),
        ]
        for name, error in errors.items()
    ]
    header = ["Fit", *map(shortened, surface_pair(lab)), kernel_fit.error_name(lab).capitalize()]
    return ResultTable("table", "How smooth each is, and how well it predicts", header, rows)


def _surface(lab: AdditiveCore, name: str, title: str, shades: Floats) -> Plot:
    names, rows, sides = surface_pair(lab), some_rows(lab), surface_mesh(lab)[0]
    at = [
        _shown(lab, each, side + bool(lab.inputs[each].labels))
        for each, side in zip(names, sides, strict=True)
    ]
    ends = [(side[0] - (half := (side[1] - side[0]) / 2), side[-1] + half) for side in at]
    x, y = (
        _axis(lab, each, end, across=each == names[0])
        for each, end in zip(names, ends, strict=True)
    )
    is_smooth = not any(lab.inputs[each].labels for each in names)
    curves = [
        c for level in _LEVELS if is_smooth for c in level_curves(at[0], at[1], shades, level)
    ]
    places = [_shown(lab, each, row_places(lab, each, rows)) for each in names]
    marks: list[Mark] = [
        Picture(theme.ESTIMATE, 0.8 * shades.clip(-1.1, 1.1), ends[0], ends[1]),
        Line(theme.CONTOUR, *outline(curves)),
        Points(theme.SUMMIT, places[0], places[1], 2.5, 0.35),
    ]
    return Plot(name, title, x, y, marks, square=len(surface_heights(lab)) < 3)


def _shown(lab: AdditiveCore, name: str, values: Floats) -> Floats:
    """An image cannot lie on a date axis, so dates count in years."""
    return 1970 + values / 365.2425 if lab.is_date(name) else values


def _axis(lab: AdditiveCore, name: str, ends: tuple[float, float], *, across: bool) -> Axis:
    if labels := lab.inputs[name].labels:
        if across:
            return replace(names_across(labels, 12, 40), label=shortened(name, 36))
        return Axis(shortened(name, 36), *ends, ticks=named_ticks(labels, 20), fixed=True)
    label = f"{name} (year)" if lab.is_date(name) else lab.table.column(name).label
    return Axis(shortened(label, 36), *ends, fixed=True)


def _numbers(lab: AdditiveCore) -> Mapping[str, object]:
    across, up = surface_mesh(lab)[0]
    return {
        **kernel_fit.numbers(lab),
        "surfaces": {"across": across, "up": up, **surface_heights(lab)},
    }


VIEW = NamedView(
    "Surfaces",
    "An additive surface has the same shape along every line. A kernel fit assumes no such thing.",
    ("across", "up", "far", *KERNEL),
    _draw,
    _numbers,
    kernel_fit.notices,
)
