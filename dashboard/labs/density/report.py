"""The notices and the exported tables of the estimate."""

from ....datasets import Column, Table
from ....engine import Density, NormalMixture, Notice, Sample
from ....engine.errors import quoted
from ....engine.results import Bandwidth
from ...core.formatting import format_percent
from ...core.record import ExportedTable, RowValues
from ...shared.far_values import far_notices
from .curves import Curves
from .drawing import density_label

_NOTABLE_SHARE = 0.015


def curves(column: Column, density: Density, choice: Bandwidth | None) -> Curves:
    return Curves(column, {"": density}, {"": choice} if choice else {})


def fit_notices(density: Density, choice: Bandwidth | None) -> list[Notice]:
    return [*(choice.notices if choice else ()), *density.notices]


def below_zero_notices(
    curves: Curves, x: str, is_non_negative: bool, lower: float | None
) -> list[Notice]:
    """A notice if a column has no negative values, but its estimate has area below 0."""
    shares = [density.share_below_zero for density in curves.densities.values()]
    if max(shares) < _NOTABLE_SHARE or not is_non_negative or lower is not None:
        return []
    share = f"{'up to ' if len(shares) > 1 else ''}{format_percent(max(shares))}"
    message = (
        f"{quoted(x)} has no negative values, but {share} of the estimate lies below 0. To stop "
        "the curve at 0, set Bounds to Automatic under More settings."
    )
    return [Notice("spills_below_zero", message, (x,))]


def notices(
    fit_notices: list[Notice],
    below_zero_notices: list[Notice],
    table: Table,
    column: Column,
    sample: Sample,
    far: bool,
) -> list[Notice]:
    return [*fit_notices, *below_zero_notices, *far_notices(table, column, sample.extent, far)]


def exports(curves: Curves, truth: NormalMixture | None = None) -> list[ExportedTable]:
    grids = [density.grid for density in curves.densities.values()]
    return [ExportedTable("density", "The estimated density", curves.heights(grids, truth))]


def row_values(density: Density, column: Column, truth: NormalMixture | None = None) -> RowValues:
    found: RowValues = {density_label(column): density.at_rows}
    return found | {"True density": truth(density.sample.x)} if truth else found
