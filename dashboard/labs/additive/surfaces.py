"""The additive fit and the kernel fit over two predictors."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ....datasets import Table
from ....engine import AdditiveFit, Inputs, KernelRegression
from ....engine.arrays import Floats
from ....engine.demos import KnownSurface
from ...core.formatting import format_decimal, format_percent, format_place, format_significant
from ...core.graph import Variant, switch
from ...core.record import ExportedTable, Results, named, paragraph
from ...core.settings import Pick
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import shortened
from ...plots.contours import level_curves, outline
from ...plots.marks import Line, Mark, Picture, Plot, ShadeScale
from ...shared.multivariate.plots import names_across
from .kernel import HELD, HELD_READING
from .plots import Display
from .specification import Specification
from .term_controls import term_names

TITLE = "Interaction"
LEAD = (
    "Two predictors interact if the effect of one depends on the other. Kernel regression can fit "
    "any interaction, but separate curves cannot."
)
_MENU: dict[str, Any] = {"menu": term_names, "follows": ["data"], "refits": True}
SETTINGS = {
    "across": Pick("Horizontal axis", "The predictor on the horizontal axis.", swaps="up", **_MENU),
    "up": Pick("Vertical axis", "The predictor on the vertical axis.", swaps="across", **_MENU),
}
FINE_MESH, COARSE_MESH, FEW_ROWS = 64, 36, 2000
_DEEPEST, _FARTHEST = 0.8, 1.1
_CONTOURS = np.linspace(-0.9, 0.9, 10)
_CLEAR_GAIN = 0.05
_TITLES = {"additive": "Additive model", "kernel": "Kernel regression", "truth": "True surface"}
Surfaces = dict[str, Floats]


def requirement(term_names: Sequence[str], kernel_obstacle: str) -> str:
    if len(term_names) < 2:
        return "An interaction needs two predictors. Tick another column under Predictors."
    return kernel_obstacle


@switch
def pair(term_names: Sequence[str]) -> Variant:
    return _picked_pair if len(term_names) > 2 else _only_pair


def _picked_pair(across: str, up: str) -> Sequence[str]:
    return across, up


def _only_pair(columns: Sequence[str]) -> Sequence[str]:
    return columns


def sides(inputs: Inputs, pair: Sequence[str], far: bool) -> list[Floats]:
    size = FINE_MESH if inputs.n <= FEW_ROWS else COARSE_MESH
    return [inputs[name].grid(size, whole=far) for name in pair]


def mesh(inputs: Inputs, pair: Sequence[str], sides: Sequence[Floats]) -> Floats:
    """Every combination of the two predictors, with the others at their usual values."""
    return inputs.held({name: x.ravel() for name, x in zip(pair, np.meshgrid(*sides), strict=True)})


def fitted_surfaces(fit: AdditiveFit, kernel_fit: KernelRegression, mesh: Floats) -> Surfaces:
    return {"additive": fit.at(mesh), "kernel": kernel_fit.at(mesh)}


@switch
def surfaces(is_simulated: bool) -> Variant:
    return _with_true_surface if is_simulated else fitted_surfaces


def _with_true_surface(
    fitted_surfaces: Surfaces,
    truth: KnownSurface | None,
    table: Table,
    inputs: Inputs,
    mesh: Floats,
) -> Surfaces:
    """The truth takes the predictors in the table's order, which may not be the model's."""
    order = [[*inputs.predictors].index(name) for name in table.columns if name != inputs.name]
    return fitted_surfaces | ({"truth": truth(mesh[:, order])} if truth else {})


def heights(surfaces: Surfaces, sides: Sequence[Floats]) -> Surfaces:
    return {name: each.reshape(-1, len(sides[0])) for name, each in surfaces.items()}


def colour_range(inputs: Inputs, heights: Surfaces) -> tuple[float, float]:
    """Far from the data a fit can be extreme, and that must not use up the colours."""
    plausible = np.clip([*heights.values()], inputs.y.min(), inputs.y.max())
    low, high = np.quantile(plausible, [0.01, 0.99])
    return low, high


def view(surface_plots: list[Plot], errors_table: ResultTable, reading: str, formula: str) -> View:
    names, count = " ".join(plot.name for plot in surface_plots), len(surface_plots)
    layout = f'"{names}" 1fr "{"table " * count}" auto / {"1fr " * count}'
    return View(surface_plots, layout, reading, formula, [errors_table])


def surface_plots(
    display: Display,
    pair: Sequence[str],
    sides: Sequence[Floats],
    heights: Surfaces,
    colour_range: tuple[float, float],
) -> list[Plot]:
    across, up = (display.predictors[name] for name in pair)
    (x, x_axis), (y, y_axis) = across.image_axis(sides[0]), up.image_axis(sides[1])
    x_ends, y_ends = (x_axis.low, x_axis.high), (y_axis.low, y_axis.high)
    if across.labels:
        x_axis = replace(names_across(across.labels, 12, 40), label=x_axis.label)
    points = display.points_on_a_map(across, up, 0.35)
    levels = np.empty(0) if across.labels or up.labels else _CONTOURS
    (low, high), plots = colour_range, []
    middle, half = (low + high) / 2, (high - low) / 2 or 1
    scale = ShadeScale(half / _DEEPEST, middle, clipped_at=_DEEPEST * _FARTHEST)
    for name, values in heights.items():
        shades = (values - middle) / half
        image = _DEEPEST * shades.clip(-_FARTHEST, _FARTHEST)
        contours = [curve for level in levels for curve in level_curves(x, y, shades, level)]
        marks: list[Mark] = [
            Picture(theme.ESTIMATE, image, x_ends, y_ends, scale),
            Line(theme.CONTOUR, *outline(contours)),
            points,
        ]
        plots.append(Plot(name, _TITLES[name], x_axis, y_axis, marks, square=len(heights) < 3))
    return plots


def reading(verdict: str, colours_reading: str, folds_reading: str, assumptions: str) -> str:
    return paragraph(verdict, colours_reading, folds_reading, assumptions)


def verdict(errors: Mapping[str, float], error_name: str, fit: AdditiveFit) -> str:
    has_one = any(len(basis.variables) > 1 for basis in fit.bases.values())
    interaction = "a further interaction" if has_one else "an interaction"
    gain = 1 - errors["kernel"] / (errors["additive"] or 1)
    opening = f"The {error_name} of kernel regression is {format_percent(abs(gain))}"
    if gain > _CLEAR_GAIN:
        return f"{opening} lower than the additive model’s, which suggests {interaction}."
    if gain < -_CLEAR_GAIN:
        return f"{opening} higher than the additive model’s, so it gives no sign of {interaction}."
    return f"The two models predict about equally well, so they give no sign of {interaction}."


def colours_reading(
    display: Display, colour_range: tuple[float, float], truth: KnownSurface | None
) -> str:
    response, (low, high) = display.response, colour_range
    what, ends = shortened(response.name), [format_significant(low), format_significant(high)]
    if display.fit.inputs.event:
        what = f"the probability of {display.event_label(24)}"
    elif response.is_date:
        ends = [format_place(end, response, high - low) for end in colour_range]
    example = "To see an interaction, choose the data “Two effects that interact”."
    return paragraph(
        example if truth and not truth.interaction else "",
        f"The colour shows {what}, from {ends[0]} (orange) to {ends[1]} (blue).",
        f"The plots {HELD_READING}." if len(display.predictors) > 2 else "",
    )


def errors_table(
    fit: AdditiveFit,
    kernel_fit: KernelRegression,
    pair: Sequence[str],
    specification: Specification,
    bandwidth_texts: Mapping[str, str],
    errors: Mapping[str, float],
    error_name: str,
) -> ResultTable:
    dfs, widths = [fit.df_of(specification.owner(name)) for name in pair], kernel_fit.bandwidths
    smoothness = {
        "additive": [Abridged(f"{format_decimal(df, 1)} df", {"df": df}) for df in dfs],
        "kernel": [Abridged(f"h = {bandwidth_texts[name]}", {"h": widths[name]}) for name in pair],
    }
    rows = [
        [
            *map(Cell, [_TITLES[name], *smoothness[name]]),
            Cell(format_significant(error), "strong" if error == min(errors.values()) else ""),
        ]
        for name, error in errors.items()
    ]
    header = ["Model", *map(shortened, pair), error_name.capitalize()]
    return ResultTable("table", "Smoothness and mean squared prediction error", header, rows)


def results(results: Results, sides: Sequence[Floats], heights: Surfaces) -> Results:
    return results | {"surfaces": {"across": sides[0], "up": sides[1], **heights}}


def methods(methods: str, pair: Sequence[str], columns: Sequence[str]) -> str:
    held = HELD if len(columns) > 2 else ""
    return paragraph(methods, f"Both fits were plotted over {named(pair)}{held}.")


def exports(
    exports: list[ExportedTable],
    display: Display,
    pair: Sequence[str],
    sides: Sequence[Floats],
    surfaces: Surfaces,
) -> list[ExportedTable]:
    places = zip(pair, np.meshgrid(*sides), strict=True)
    columns = [(name, display.predictors[name].in_units(x.ravel())) for name, x in places]
    columns += [(name.capitalize(), display.in_units(each)) for name, each in surfaces.items()]
    return [*exports, ExportedTable("surfaces", "Both fits over two predictors", columns)]
