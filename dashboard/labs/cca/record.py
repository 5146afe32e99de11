"""Canonical correlation, for export."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ....engine.errors import counted
from ...core.brush import Box
from ...core.record import (
    Columns,
    ExportedTable,
    Record,
    dates_said,
    literal,
    named,
    paragraph,
    results,
)
from ...shared.multivariate.record import box_code, box_said, fields_of, numbered, row_numbers_code
from .chance import shuffled
from .core import CcaCore

_BY_COLUMN = {
    "weights": "Weights of the centred columns",
    "standardised_weights": "Weights of the standardised columns",
    "loadings": "Loadings: correlations with the set’s own variates",
    "cross_loadings": "Cross-loadings: correlations with the other set’s variates",
}


def _box(lab: CcaCore) -> Box | None:
    box: Box | None = None if "brush" in lab.idle() else lab.brush
    return box if box and max(box.across, box.up) <= lab.result.count else None


def _methods(lab: CcaCore) -> str:
    count, box = lab.result.count, _box(lab)
    tested = (
        "The correlation was tested"
        if count == 1
        else "Each pair was tested together with all later ones,"
    )
    return paragraph(
        f"Canonical correlation analysis related a left set, {named(lab.left)}, to a right set, "
        f"{named(lab.right)}, which gave {counted(count, 'pair')} of variates.",
        dates_said(lab.table, [*lab.left, *lab.right]),
        "Each variate was scaled to a variance of 1 (divisor n − 1), and each pair was signed so "
        "that its largest left loading was positive. Loadings were the correlations of the columns "
        "with their own set’s variates, and cross-loadings those with the other set’s. Redundancy "
        "was Stewart and Love’s index, a set’s mean squared cross-loading.",
        f"{tested} by Wilks’ Λ with Rao’s F approximation and by Bartlett’s χ².",
        _counting_said(lab) if lab.show == "tables" and count > 1 else "",
        _shuffles_said(lab) if lab.show == "chance" else "",
        box_said(box, lab.picked, f"left variate {box.across}", f"right variate {box.up}")
        if box
        else "",
    )


def _counting_said(lab: CcaCore) -> str:
    return (
        "Pairs counted as significant until the first whose F was not, at the 5% level; this "
        f"left {lab.result.significant() or 'none'}."
    )


def _shuffles_said(lab: CcaCore) -> str:
    count = len(shuffled(lab).correlations)
    return (
        f"For a permutation test of the first correlation, the right set’s rows were shuffled "
        f"{count} times with a fixed seed, and p was (b + 1) / {count + 1}, where b shuffles gave "
        "a "
        "first correlation at least as large as the observed one."
    )


def _code(lab: CcaCore) -> Sequence[str]:
    lines = [
        f"left = {literal(lab.left)}",
        f"right = {literal(lab.right)}",
        "result = engine.cca(table.matrix(left), table.matrix(right), left, right)",
    ]
    found: dict[str, Any] = {"correlations": "result.correlations"}
    for test in ("wilks", "bartlett"):
        found[test] = f"[test.as_dict() for test in result.{test}]"
    for side in ("left", "right"):
        fields = ("names", *_BY_COLUMN, "shares", "redundancy")
        found[side] = {field: f"result.{side}.{field}" for field in fields}
    if lab.show == "pair":
        found["largest_single_correlation"] = "result.largest_single"
        found["variates"] = {"left": "result.left.variates", "right": "result.right.variates"}
    elif lab.show == "tables":
        found["significant_pairs"] = "result.significant(level=0.05)"
    elif lab.show == "chance":
        lines.append("by_chance = engine.shuffles(result)")
        found["shuffles"] = {
            "count": "len(by_chance.correlations)",
            "p_value": "by_chance.p_value",
            "median": "by_chance.quantile(0.5)",
            "95th_percentile": "by_chance.quantile(0.95)",
        }
    elif box := _box(lab):
        across, up = f"left.variates[:, {box.across - 1}]", f"right.variates[:, {box.up - 1}]"
        lines += box_code(box, f"result.{across}", f"result.{up}")
        found["picked_rows"] = row_numbers_code("result", "picked")
    return [*lines, results(**found)]


def _tables(lab: CcaCore) -> Sequence[ExportedTable]:
    left, right = lab.result.left, lab.result.right
    labels: Columns = [
        ("Column", [*left.names, *right.names]),
        ("Set", ["Left"] * len(left.names) + ["Right"] * len(right.names)),
    ]
    tables = [_pairs(lab)]
    for field, title in _BY_COLUMN.items():
        matrix = np.vstack([getattr(left, field), getattr(right, field)])
        tables.append(ExportedTable(field, title, [*labels, *numbered("Pair {}", matrix)]))
    return tables + (_by_chance(lab) if lab.show == "chance" else [])


def _pairs(lab: CcaCore) -> ExportedTable:
    result = lab.result
    columns: Columns = [
        ("Pair", np.arange(1, result.count + 1)),
        ("r", result.correlations),
        *fields_of(
            result.wilks,
            statistic="Wilks’ Λ",
            f="Rao’s F",
            df1="df 1",
            df2="df 2",
            p_value="p of F",
        ),
        *fields_of(result.bartlett, statistic="Bartlett’s χ²", df="df", p_value="p of χ²"),
    ]
    for name, side in (("Left", result.left), ("Right", result.right)):
        columns += [(f"{name} share", side.shares), (f"{name} redundancy", side.redundancy)]
    return ExportedTable(
        "pairs", "Canonical correlations, with their tests and redundancy", columns
    )


def _by_chance(lab: CcaCore) -> list[ExportedTable]:
    null, result = shuffled(lab), lab.result
    beside: Columns = [
        ("Pair", np.arange(1, result.count + 1)),
        ("Observed r", result.correlations),
        *((f"Shuffled, {share:.0%}", null.quantile(share)) for share in (0.05, 0.5, 0.95)),
    ]
    each = [
        ("Shuffle", np.arange(1, len(null.correlations) + 1)),
        *numbered("Pair {}", null.correlations),
    ]
    return [
        ExportedTable(
            "by_chance", "Canonical correlations beside percentiles of shuffled rows", beside
        ),
        ExportedTable("shuffles", "Canonical correlations in each shuffle", each),
    ]


def _by_row(lab: CcaCore) -> Mapping[str, ArrayLike]:
    variates: dict[str, ArrayLike] = {
        f"{side} variate {k}": values
        for k in range(1, lab.result.count + 1)
        for side, values in zip(("Left", "Right"), lab.variates(k, k).T, strict=True)
    }
    return variates | ({"Picked": lab.picked} if _box(lab) else {})


RECORD = Record(_methods, _code, _tables, _by_row)
