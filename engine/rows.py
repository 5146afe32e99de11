"""Which rows a method could use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Mask, Result, as_floats
from .errors import Refusal, counted, quoted

# Fourth powers of the values and of their reciprocals must stay within floating point.
_LARGEST_VALUE = 1e60


@dataclass(frozen=True, eq=False)
class RowsUsed(Result):
    """For each row given, whether it was kept."""

    kept: Mask
    empty: int = 0
    """How many were dropped for an exposure, trials or weight of 0, and not for missing values."""

    @property
    def used(self) -> int:
        return int(np.count_nonzero(self.kept))

    @property
    def dropped(self) -> int:
        return len(self.kept) - self.used

    @property
    def fault(self) -> str:
        """What the dropped rows had."""
        causes = {"missing values": self.dropped > self.empty, "a size of 0": self.empty}
        return " or ".join(cause for cause in causes if causes[cause])

    def __str__(self) -> str:
        left_out = f" ({counted(self.dropped, 'row')} with {self.fault} left out)"
        return f"{self.used:,}{left_out if self.dropped else ''}"


def numbers(values: ArrayLike, name: str) -> Floats:
    """Return one column as floats, with NaN for missing values."""
    return numbers_and_ends(values, name)[0]


def numbers_and_ends(values: ArrayLike, name: str) -> tuple[Floats, tuple[float, float]]:
    """`numbers`, with the least and the greatest, which the check on size finds anyway."""
    try:
        column = as_floats(values)
    except (TypeError, ValueError):
        raise Refusal(f"{quoted(name)} holds text. Choose a column of numbers or dates.") from None
    if column.ndim != 1:
        raise Refusal(f"{quoted(name)} must be one column, not an array of shape {column.shape}.")
    least, most = np.fmin.reduce(column, initial=np.inf), np.fmax.reduce(column, initial=-np.inf)
    if max(most, -least) > _LARGEST_VALUE:
        huge = np.flatnonzero(np.abs(column) > _LARGEST_VALUE)
        raise Refusal(
            f"{quoted(name)} contains {column[huge[0]]:g} in row {huge[0] + 1:,}, which is too "
            "large to compute with. Correct that cell or leave it empty."
        )
    return column, (float(least), float(most))


def require_same_length(columns: Sequence[Floats], names: Sequence[str]) -> None:
    if len({len(column) for column in columns}) > 1:
        lengths = ", ".join(f"{len(column):,}" for column in columns)
        raise Refusal(
            f"{quoted(*names)} differ in length ({lengths}). Give one value for each row."
        )


def complete_rows(columns: Sequence[Floats], names: Sequence[str], least: int) -> RowsUsed:
    """Return the rows with a value in every column. Refuse if there are fewer than `least`."""
    require_same_length(columns, names)
    blanks = [np.isnan(column) for column in columns]
    empty = [name for name, blank in zip(names, blanks, strict=True) if blank.all()]
    if empty:
        raise Refusal(f"There are no values in {quoted(*empty)}. Choose other columns.")
    rows = RowsUsed(~reduce(np.logical_or, blanks))
    if rows.used < least:
        raise Refusal(
            f"This method needs at least {least} rows with a value in {quoted(*names)}, but the "
            f"data have {counted(rows.used, 'such row')}. Add rows, or choose columns with fewer "
            "missing values."
        )
    return rows


def require_variation(columns: Sequence[Floats], names: Sequence[str]) -> None:
    """Refuse constant columns. Their standard deviation can round to more than 0."""
    constant = [
        name
        for name, column in zip(names, columns, strict=True)
        if np.nanmax(column) - np.nanmin(column) < 1 / _LARGEST_VALUE
    ]
    if constant:
        verb = "has" if len(constant) == 1 else "each have"
        raise Refusal(
            f"{quoted(*constant)} {verb} the same value in every row used. "
            "Choose columns that vary."
        )
