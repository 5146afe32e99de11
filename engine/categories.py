"""Categorical columns, as labels and codes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Result


@dataclass(frozen=True, eq=False)
class Categories(Result):
    """For each row, its position among the `labels`, or NaN if it is missing."""

    labels: tuple[str, ...]
    codes: Floats
    is_ordered: bool = False


def categories(
    values: ArrayLike, labels: Sequence[str] | None = None, *, ordered: bool = False
) -> Categories:
    """Make a categorical column from values, or from positions among `labels`.

    A missing value is None or NaN, and a missing position is -1.

    Without `labels`, numbers are in their own order and words in that of the alphabet.

    >>> categories([10, 9, np.nan]).labels, categories(["b", None, "a"]).codes
    (('9', '10'), array([ 1., nan,  0.]))
    """
    cells = np.asarray(values)
    if labels is not None:
        return Categories(tuple(labels), np.where(cells < 0, np.nan, cells), ordered)
    if cells.dtype.kind in "iuf":
        blank, spell = np.isnan(cells), "{:z.15g}".format
    else:
        objects, cells, spell = np.asarray(values, dtype=object), cells.astype(str), "{}".format
        # A blank of pandas cannot be compared, so blanks are told by type and spelling.
        blank = np.isin(cells, ["None", "nan", "<NA>", "NaT"])
        blank[blank] = [not isinstance(cell, str) for cell in objects[blank]]
    codes = np.full(len(cells), np.nan)
    found, codes[~blank] = np.unique(cells[~blank], return_inverse=True)
    return Categories(tuple(map(spell, found)), codes, ordered)
