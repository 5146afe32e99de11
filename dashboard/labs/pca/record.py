"""Principal components, for export: the tables here, and the words and the code beside."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .... import engine
from ....engine import Loadings, PrincipalComponents
from ...core.record import Columns, ExportedTable, Record, in_units
from ...shared.multivariate.record import numbered, parallel_table, rotation_table
from . import counting, idea, kernel
from .core import PcaCore
from .methods import methods
from .script import code


def _tables(lab: PcaCore) -> Sequence[ExportedTable]:
    match lab.show:
        case "digits":
            return []
        case "idea":
            return _decomposition(idea.pair(lab))
        case "kernel":
            return [_embedding(lab)]
    tables = [*_decomposition(lab.decomposition), _columns(lab)]
    if lab.rotated:
        tables += _rotation(lab.rotated)
    return tables + (_rules(lab) if lab.show == "count" else [])


def _decomposition(whole: PrincipalComponents) -> list[ExportedTable]:
    names = ("Column", whole.names)
    variances: Columns = [
        ("Component", np.arange(1, whole.count + 1)),
        ("Eigenvalue", whole.variances),
        ("Share", whole.shares),
        ("Cumulative share", whole.cumulative_shares),
    ]
    loadings, directions = (
        [names, *numbered("PC{}", m)] for m in (whole.correlations, whole.directions)
    )
    return [
        ExportedTable("eigenvalues", "The variance of each component", variances),
        ExportedTable(
            "loadings", "Loadings: correlations of the columns with the scores", loadings
        ),
        ExportedTable("directions", "Unit directions (eigenvectors)", directions),
    ]


def _columns(lab: PcaCore) -> ExportedTable:
    whole, kept = lab.decomposition, lab.result
    columns: Columns = [
        ("Column", whole.names),
        ("Mean", whole.means),
        ("Sd", whole.sds),
        ("Share kept", kept.column_shares),
        ("RMS error", kept.column_errors),
    ]
    return ExportedTable(
        "columns", "The columns, and what the kept components hold of each", columns
    )


def _rotation(rotated: Loadings) -> list[ExportedTable]:
    loadings = rotated.standardised
    columns = [("Column", loadings.names), *numbered("RC{}", loadings.matrix)]
    title = "Rotated loadings"
    if rotated.oblique is not None:
        columns += numbered("r with RC{}", loadings.structure)
        title = "Rotated pattern, and correlations with the rotated components"
    return [
        ExportedTable("rotated_loadings", title, columns),
        rotation_table("rotated_components", "The rotated components", "RC{}", rotated),
    ]


def _rules(lab: PcaCore) -> list[ExportedTable]:
    errors = counting.cell_errors(lab)
    held_out: Columns = [
        ("Components", np.arange(len(errors.held_out))),
        ("Cells", errors.held_out),
        ("Whole rows", errors.own_row),
    ]
    return [
        parallel_table(counting.parallel(lab)),
        ExportedTable(
            "held_out_errors", "Held-out squared error, against that with no components", held_out
        ),
    ]


def _embedding(lab: PcaCore) -> ExportedTable:
    order = np.argsort(kernel.sampled(lab).rows)
    rows = kernel.sampled(lab).rows[order]
    columns: Columns = [("Row", kernel.row_numbers(lab)[order])]
    if lab.shape != "table":
        points, hidden = kernel.simulated(lab)
        columns += zip(("x", "y", "depth"), points[rows].T, strict=False)
        columns.append(("Outer ring" if lab.shape == "rings" else "Along the sheet", hidden[rows]))
    columns += numbered("PC{}", kernel.linear(lab).scores[rows, :2])
    columns += numbered("KPC{}", kernel.embedding(lab).scores[order])
    return ExportedTable(
        "kernel_scores", "The rows in the kernel, with both kinds of scores", columns
    )


def _by_row(lab: PcaCore) -> Mapping[str, ArrayLike]:
    match lab.show:
        case "digits":
            return {}
        case "idea":
            along, off = engine.demos.projected_coordinates(idea.pair(lab), lab.angle).T
            scores = dict(numbered("PC{}", idea.pair(lab).scores))
            return scores | {"Along the line": along, "Off the line": off}
        case "kernel":
            return _kernel_scores(lab) if lab.shape == "table" else {}
    whole, count = lab.decomposition, lab.result.count
    found = dict(numbered("PC{}", whole.scores[:, :count]))
    if "across" not in lab.idle():
        found |= {f"PC{k}": whole.scores_of(k) for k in sorted(lab.plane)}
    if lab.rotated:
        found |= numbered("RC{}", lab.rotated_scores)
    if lab.show == "rebuild":
        for name, values in zip(whole.names, whole.rebuilt(count).T, strict=True):
            found[f"Rebuilt {name}"] = in_units(lab.table.column(name), values)
    return found | ({"Picked": lab.picked} if lab.box else {})


def _kernel_scores(lab: PcaCore) -> Mapping[str, ArrayLike]:
    """Rows that the kernel did not take have none of its scores."""
    curved = np.full((lab.rows().used, 2), np.nan)
    curved[kernel.sampled(lab).rows] = kernel.embedding(lab).scores
    return dict(numbered("PC{}", lab.decomposition.scores[:, :2]) + numbered("KPC{}", curved))


RECORD = Record(methods, code, _tables, _by_row)
