"""Simulated curved shapes, on which linear PCA fails. They replace the table in `kernel.py`."""

from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import KernelSample, Notice, PrincipalComponents
from ....engine.arrays import Floats, Indices
from ....engine.components.kernel_pca import MOST_ROWS
from ....engine.results import KernelEmbedding
from ...core.formatting import format_percent
from ...core.graph import Variant, switch
from ...core.record import Columns, Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.marks import Plot
from ...shared.multivariate.colouring import Colouring, by_groups
from .kernel import Draw
from .plots import bulk_axes

_SEED = 1
_NAMES = {"rings": "two concentric rings", "roll": "a Swiss roll (a rolled sheet in 3 dimensions)"}
_HIDDEN = {"rings": "ring membership", "roll": "position along the sheet"}
_FROM_THE_SIDE = np.array([[1, 0], [0, 1], [0.55, 0.22]])
Simulation = tuple[Floats, Floats]


def is_simulated(shape: str | None, kernel: str | None) -> bool:
    """Neither setting gets its first value while the table is refused. The view then says why."""
    return shape in _NAMES and kernel is not None


def simulation(shape: str) -> Simulation:
    """The points, and the hidden quantity that a first component should find."""
    simulate = engine.rings if shape == "rings" else engine.swiss_roll
    return simulate(MOST_ROWS, _SEED)


@switch
def pca(is_simulated: bool) -> Variant:
    return _pca if is_simulated else None


def _pca(simulation: Simulation) -> PrincipalComponents:
    return engine.pca(simulation[0], standardize=False)


@switch
def row_numbers(is_simulated: bool) -> Variant:
    return _row_numbers if is_simulated else None


def _row_numbers() -> Indices:
    return np.arange(1, MOST_ROWS + 1)


@switch
def unticked_notices(is_simulated: bool) -> Variant:
    return _no_notices if is_simulated else None


@switch
def supplementary_notices(is_simulated: bool) -> Variant:
    return _no_notices if is_simulated else None


def _no_notices() -> list[Notice]:
    return []


@switch
def colours(is_simulated: bool) -> Variant:
    return _colours if is_simulated else None


def _colours(shape: str, simulation: Simulation) -> Colouring:
    hidden = simulation[1]
    if shape == "rings":
        return by_groups(["Inner", "Outer"], hidden.astype(int))
    return Colouring(theme.STEPS, ["Inner end", "", "", "", "Outer end"], (5 * hidden).astype(int))


@switch
def draw(is_simulated: bool) -> Variant:
    return _draw if is_simulated else None


def _draw(draw: Draw) -> Draw:
    """Simulated points are not rows of the table, and only the plot of the data has a legend."""
    return lambda places: [replace(mark, label="", observations=None) for mark in draw(places)]


def explained(
    simulation: Simulation,
    pca: PrincipalComponents,
    sample: KernelSample,
    embedding: KernelEmbedding,
) -> dict[str, float]:
    """The share of the hidden quantity's variance that each method's first score explains."""
    hidden = simulation[1][sample.rows]
    return {
        "pca": engine.explained(pca.scores[sample.rows], hidden),
        "kernel": engine.explained(embedding.scores, hidden),
    }


def shape_plot(
    shape: str, simulation: Simulation, sample: KernelSample, colours: Colouring, draw: Draw
) -> Plot:
    title, labels, places = "Data: two rings", ["x", "y"], simulation[0][sample.rows]
    if shape == "roll":
        title, labels = "Data: a rolled sheet, seen from one side", ["x + depth", "y + depth"]
        places = places @ _FROM_THE_SIDE
    marks = [
        replace(mark, label=label) for mark, label in zip(draw(places), colours.labels, strict=True)
    ]
    return Plot("data", title, *bulk_axes(labels, places), marks, square=True)


@switch
def view(is_simulated: bool, data: str) -> Variant:
    """It reads `data` to keep that menu in sight, since a choice there brings back the table."""
    return _view if is_simulated else None


def _view(view: View, shape: str, shape_plot: Plot, explained: dict[str, float]) -> View:
    reading = (
        f"The first component of ordinary PCA explains {format_percent(explained['pca'])} of the "
        f"variance in {_HIDDEN[shape]}, which the colours show. The first component of kernel PCA "
        f"explains {format_percent(explained['kernel'])}. Ordinary PCA can only rotate and project "
        "the data, so it cannot follow a curve."
    )
    layout = '"data linear" 1fr "data kernel" 1fr / 1fr 1fr'
    return View([shape_plot, *view.plots], layout, reading, view.formula, main="kernel")


@switch
def results(is_simulated: bool) -> Variant:
    return _results if is_simulated else None


def _results(results: Results, explained: dict[str, float]) -> Results:
    return results | {"explained": explained}


@switch
def methods(is_simulated: bool) -> Variant:
    return _methods if is_simulated else None


def _methods(shape: str, kernel_methods: str) -> str:
    return paragraph(
        f"The {MOST_ROWS} observations were simulated, with a fixed seed, on {_NAMES[shape]}. The "
        "principal components of their covariance matrix were computed.",
        kernel_methods,
        "Each method was judged by the squared correlation of its first component with "
        f"{_HIDDEN[shape]}.",
    )


def row_labels(row_labels: Columns, shape: str, simulation: Simulation) -> Columns:
    if shape == "table":
        return row_labels
    points, hidden = simulation
    coordinates = zip(("x", "y", "depth"), points.T, strict=False)
    heading = "Outer ring" if shape == "rings" else "Along the sheet"
    return [*row_labels, *coordinates, (heading, hidden)]
