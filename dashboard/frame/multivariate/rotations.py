"""The rotations by name, and the table of the correlations that some give."""

from ....engine import Loadings
from ..view import Cell, Sheet
from ..words import decimal

ROTATIONS = {
    "none": "None",
    "varimax": "Varimax",
    "quartimax": "Quartimax",
    "promax": "Promax (oblique)",
    "oblimin": "Oblimin (oblique)",
}


def correlations_sheet(loadings: Loadings, stem: str, title: str) -> Sheet:
    """The lower triangle, with the factors named `stem` and a number."""
    names = [f"{stem}{k + 1}" for k in range(loadings.factors)]
    rows = [
        [Cell(names[i]), *(Cell(decimal(r) if j < i else "") for j, r in enumerate(row[:-1]))]
        for i, row in enumerate(loadings.phi)
    ]
    return Sheet("phi", title, ["", *names[:-1]], rows[1:])
