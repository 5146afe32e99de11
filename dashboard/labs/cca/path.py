"""The first canonical correlation at each ridge, in the sample and cross-validated."""

import numpy as np

from ....engine import CanonicalCorrelations, TwoSets
from ....engine.arrays import Floats
from ....engine.relations.ridge import FEWEST_TO_VALIDATE
from ....engine.results import RidgePath
from ...core.formatting import format_decimal
from ...core.record import Columns, ExportedTable, Results
from ...core.view import ResultTable, View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Plot, Points, Rules, limits
from .ridge import RIDGE_FORMULA

TITLE = "Ridge"
LEAD = (
    "With many variables, CCA fits the noise. A ridge lowers the correlation in the sample, but "
    "can raise it in new observations."
)
_LAYOUT = '"path sizes" 1.3fr "path tests" 1fr / 1fr 1fr'


def path(sets: TwoSets) -> RidgePath:
    return sets.path


def view(path_plot: Plot, sizes_plot: Plot, sizes_table: ResultTable, reading: str) -> View:
    return View([path_plot, sizes_plot], _LAYOUT, reading, RIDGE_FORMULA, [sizes_table])


def path_plot(path: RidgePath, cca: CanonicalCorrelations, cross_validated: Floats) -> Plot:
    """A logarithmic axis has no place for a ridge of 0, so that is a horizontal line."""
    at, held_out = path.ridges[1:], path.cross_validated[1:]
    is_best = held_out == np.nanmax(path.cross_validated, initial=-1)
    plain = path.cross_validated[:1][~np.isnan(path.cross_validated[:1])]
    now = [cca.ridge] * 2 if cca.ridge else []
    marks = [
        Line(theme.ESTIMATE, at, path.in_sample[1:], label="In the sample"),
        Line(theme.CRITERION, at, held_out, label="Cross-validated"),
        Levels(theme.KNOT, plain, label="Cross-validated, no ridge" if len(plain) else ""),
        Points(theme.AUTOMATIC[0], at[is_best][:1], held_out[is_best][:1], 13),
        Rules(theme.PROBE, now[:1]),
        Points(theme.PROBE, now, [cca.correlations[0], cross_validated[0]][: len(now)], 9),
    ]
    x = Axis("Ridge λ (tap to set)", *limits(at, log=True), "log")
    y = Axis("Correlation of pair 1", *limits(path.in_sample, path.cross_validated))
    return Plot("path", "The first correlation at each ridge", x, y, marks, tap="ridge")


def _with(ridge: float) -> str:
    return f"with λ = {ridge:g}" if ridge else "with no ridge"


def reading(path: RidgePath, cca: CanonicalCorrelations, cross_validated: Floats) -> str:
    text = (
        f"The first correlation {_with(cca.ridge)} is {format_decimal(cca.correlations[0], 3)} in "
        "the sample"
    )
    if np.isnan(path.cross_validated).all():
        return (
            f"{text}. Cross-validation needs at least {FEWEST_TO_VALIDATE} observations, and "
            "variables that vary in every fold."
        )
    if not np.isnan(cross_validated[0]):
        text += f", and {format_decimal(cross_validated[0], 3)} when it is cross-validated"
    return (
        f"{text}. The cross-validated value estimates the correlation in new observations. Of the "
        f"ridges on the curve, it is largest {_with(path.best)}, where it is "
        f"{format_decimal(np.nanmax(path.cross_validated), 3)}."
    )


def results(results: Results, path: RidgePath) -> Results:
    fields = "ridges", "in_sample", "cross_validated"
    return results | {"path": {field: getattr(path, field) for field in fields}}


def exports(exports: list[ExportedTable], path: RidgePath) -> list[ExportedTable]:
    columns: Columns = [
        ("Ridge", path.ridges),
        ("In-sample r", path.in_sample),
        ("Cross-validated r", path.cross_validated),
    ]
    title = "The first canonical correlation at each ridge"
    return [*exports, ExportedTable("ridge_path", title, columns)]
