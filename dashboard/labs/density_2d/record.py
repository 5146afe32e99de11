"""The joint density, for export: its tables and its values by row."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ....engine.arrays import Floats
from ...core.record import Columns, ExportedTable, Record, in_units
from ...shared.multivariate.record import square_table
from . import classes, contours, modes
from .core import JointCore
from .methods import methods
from .script import code


def _tables(lab: JointCore) -> Sequence[ExportedTable]:
    matrix = square_table("bandwidth", "The bandwidth matrix H", [lab.x, lab.y], lab.result.matrix)
    own = {"contours": _of_contours, "modes": _of_modes, "classes": _of_classes}.get(lab.show)
    return [*(own(lab) if own else ()), matrix]


def _places(lab: JointCore, points: Floats) -> Columns:
    return [(c.name, in_units(c, at)) for c, at in zip(lab.columns, points.T, strict=True)]


def _of_contours(lab: JointCore) -> list[ExportedTable]:
    surface = lab.surface
    levels: Columns = [
        ("Share", surface.shares),
        ("Density on the contour", surface.levels),
        ("Share that lies around far rows", surface.outlier_shares),
    ]
    heights = [*_places(lab, surface.mesh.places), ("Density", surface.heights.ravel())]
    marginals = [
        ExportedTable(
            f"marginal_{axis}",
            f"The marginal density of {axis}",
            [(column.name, in_units(column, marginal.grid)), ("Density", marginal.curve)],
        )
        for axis, column, marginal in zip(
            "xy", lab.columns, contours.marginals_of(lab), strict=True
        )
    ]
    return [
        ExportedTable("levels", "The regions of highest density", levels),
        _outlines(lab),
        ExportedTable("surface", "The estimated density on its mesh", heights),
        *marginals,
    ]


def _outlines(lab: JointCore) -> ExportedTable:
    rings = [
        np.column_stack([np.tile([share, number], (len(ring), 1)), ring])
        for share, level in zip(lab.shares, lab.contours, strict=True)
        for number, ring in enumerate(level, start=1)
    ]
    points = np.vstack([np.empty((0, 4)), *rings])
    columns: Columns = [("Share", points[:, 0]), ("Ring", points[:, 1].astype(int))]
    return ExportedTable(
        "contours", "The points of each contour", columns + _places(lab, points[:, 2:])
    )


def _of_modes(lab: JointCore) -> list[ExportedTable]:
    found, path = modes.of_every_row(lab), modes.path_of(lab)
    every: Columns = [
        ("Mode", np.arange(len(found.sizes)) + 1),
        *_places(lab, found.places),
        ("Density", found.heights),
        ("Rows", found.sizes),
        ("Share", found.shares),
    ]
    steps = [("Step", np.arange(len(path))), *_places(lab, path), ("Density", lab.result(path))]
    return [
        ExportedTable("modes", "All the modes, with every row climbing", every),
        ExportedTable("climb", "The climb from the probe", steps),
    ]


def _of_classes(lab: JointCore) -> list[ExportedTable]:
    labels, counts = lab.classes.labels, classes.classifier(lab).confusion
    chosen = [(f"Chosen: {label}", rows) for label, rows in zip(labels, counts.T, strict=True)]
    title = "Rows by their class and their leave-one-out class"
    return [ExportedTable("confusion", title, [(lab.group, list(labels)), *chosen])]


def _by_row(lab: JointCore) -> Mapping[str, ArrayLike]:
    if lab.show == "classes":
        rule, labels = classes.classifier(lab), lab.classes.labels
        posteriors = zip(labels, rule.leave_one_out_posteriors.T, strict=True)
        return {
            "Leave-one-out class": np.array(labels)[rule.leave_one_out],
            "Missed": rule.leave_one_out != rule.classes.codes,
            **{f"Leave-one-out P({label})": values for label, values in posteriors},
        }
    if lab.show == "anomalies":
        ranks = np.empty(lab.cloud.n, dtype=int)
        ranks[lab.result.anomalies(lab.cloud.n).used] = np.arange(lab.cloud.n) + 1
        return {
            "Leave-one-out log density": lab.result.leave_one_out,
            "Rank from the lowest": ranks,
        }
    heights = lab.result(lab.cloud.values)
    if lab.show == "modes":
        return {"Density": heights, "Mode": modes.of_every_row(lab).labels + 1}
    picked = {"In the box": lab.brushed()} if lab.brush else {}
    return {"Density": heights, "Innermost region": lab.surface.innermost(heights), **picked}


RECORD = Record(methods, code, _tables, _by_row)
