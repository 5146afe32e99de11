"""Canonical correlation, for export."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ....engine.errors import counted
from ...frame.record import Numbers, Record, literal, named, results
from .core import CcaCore


def _methods(lab: CcaCore) -> str:
    return (
        f"Canonical correlation analysis related {named(lab.left)} to {named(lab.right)}, which "
        f"gave {counted(lab.result.count, 'pair')} of variates. Each variate was scaled to a "
        "variance of 1. Each pair was tested together with all later ones, by Wilks’ Λ with Rao’s "
        "F approximation and by Bartlett’s χ². Redundancy is Stewart and Love’s index."
    )


def _code(lab: CcaCore) -> Sequence[str]:
    fields = ("weights", "standardised_weights", "loadings", "cross_loadings", "redundancy")
    return [
        f"left = {literal(lab.left)}",
        f"right = {literal(lab.right)}",
        "result = engine.cca(table.matrix(left), table.matrix(right), left, right)",
        results(
            correlations="result.correlations",
            wilks='[vars(test) | {"p_value": test.p_value} for test in result.wilks]',
            left={field: f"result.left.{field}" for field in fields},
            right={field: f"result.right.{field}" for field in fields},
        ),
    ]


def _tables(lab: CcaCore) -> Sequence[Numbers]:
    sides = lab.result.left, lab.result.right
    names = [name for side in sides for name in side.names]
    sets = [word for word, side in zip(("Left", "Right"), sides, strict=True) for _ in side.names]

    def table(field: str, title: str) -> Numbers:
        pairs = np.vstack([getattr(side, field) for side in sides]).T
        columns = [(f"Pair {k}", values) for k, values in enumerate(pairs, start=1)]
        return Numbers(field, title, [("Column", names), ("Set", sets), *columns])

    return [table("weights", "Weights of all pairs"), table("loadings", "Loadings of all pairs")]


def _by_row(lab: CcaCore) -> Mapping[str, ArrayLike]:
    return {
        f"{side} variate {k}": values
        for k in range(1, lab.result.count + 1)
        for side, values in zip(("Left", "Right"), lab.variates(k, k).T, strict=True)
    }


RECORD = Record(_methods, _code, _tables, _by_row)
