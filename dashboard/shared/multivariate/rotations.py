"""The names of the rotations, and the table of factor correlations after an oblique one."""

from collections.abc import Sequence

from ....engine import Loadings
from ...core.formatting import format_coefficient, format_decimal
from ...core.view import Cell, ResultTable

ROTATIONS = {
    "none": "None",
    "varimax": "Varimax",
    "quartimax": "Quartimax",
    "promax": "Promax (oblique)",
    "oblimin": "Oblimin (oblique)",
}
MOST_IN_FULL = 6
"""Tables of more factors than this drop their leading zeros, in order to fit."""


def correlations_table(
    loadings: Loadings, stem: str, title: str, names: Sequence[str] = ()
) -> ResultTable:
    """Return the lower triangle. Without `names`, the factors are called `stem` and a number."""
    names = names or [f"{stem}{k + 1}" for k in range(loadings.factors)]
    format_r = format_decimal if loadings.factors <= MOST_IN_FULL else format_coefficient
    rows = [
        [Cell(names[i]), *(Cell(format_r(r) if j < i else "") for j, r in enumerate(row[:-1]))]
        for i, row in enumerate(loadings.phi)
    ]
    return ResultTable("phi", title, ["", *names[:-1]], rows[1:])
