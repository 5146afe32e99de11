"""Array types, and results that cannot be changed once made."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .progress import checkpoint

MS_A_DAY = 86_400_000
_WORTH_PACKING, _MOST_PRINTED = 200_000, 8

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

_Array = TypeVar("_Array", bound=NDArray[Any])

# glibc returns freed memory to the system unless it has seen a larger block freed. Every fit of a
# mid-sized sample would then spend up to half of its time in page faults. The block is never used.
np.empty(16_000_000, np.uint8)


def read_only(array: _Array) -> _Array:
    """Lock an array, so that a cached result cannot be changed by whoever holds it."""
    array.setflags(write=False)
    return array


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Base of the engine's results: their fields are frozen, and so are the arrays in them."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                read_only(value)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # `dataclass` would otherwise write one that prints every array in full.
        cls.__repr__ = Result.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        return str(self)

    def __str__(self) -> str:
        """One line for each field. The results of the main methods print a full summary."""
        names = [each.name for each in fields(self) if each.repr]
        shown = (f"  {name}: {_briefly(getattr(self, name))}" for name in names)
        return "\n".join([type(self).__name__, *shown])


def _briefly(value: object) -> str:
    if isinstance(value, np.ndarray):
        if value.ndim == 1 and len(value) <= _MOST_PRINTED:
            return f"[{', '.join(map(_briefly, value.tolist()))}]"
        return f"array of shape {value.shape}"
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, tuple | list):
        is_short = len(value) <= _MOST_PRINTED
        return f"({', '.join(map(_briefly, value))})" if is_short else f"{len(value):,} items"
    text = str(value)
    is_readable = isinstance(value, str) or not ("\n" in text or " object at " in text)
    return text if is_readable else type(value).__name__


def as_floats(values: ArrayLike) -> Floats:
    """Return a float copy with at least one dimension. Dates become days since 1970-01-01."""
    array = np.asarray(values)
    if array.dtype == object:
        # pandas converts its dates with a time zone, and its NA, only if it is told the type.
        has_dates = getattr(getattr(values, "dtype", None), "kind", "") == "M"
        array = np.asarray(values, dtype="datetime64[us]" if has_dates else np.float64)
    if array.dtype.kind == "m":
        array = np.where(np.isnat(array), np.nan, array.astype(np.float64))
    if array.dtype.kind == "M":
        array = (array - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    return np.array(array, dtype=np.float64, ndmin=1)


def blocks(count: int, size: int) -> Iterator[slice]:
    """Split `count` items into slices of `size`. No items give one empty slice."""
    size = max(size, 1)
    for start in range(0, max(count, 1), size):
        checkpoint()
        yield slice(start, start + size)


def evenly_picked(count: int, most: int) -> Indices:
    """Return at most `most` evenly spread indices of `count`, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def sorting(values: Floats) -> Indices:
    """Return the `argsort` of finite values. For large arrays it is twice as fast as NumPy's."""
    if len(values) < _WORTH_PACKING:
        return np.argsort(values)
    # Each value carries its position in place of its last digits.
    last_digits = (1 << len(values).bit_length()) - 1
    packed = (values + 0.0).view(np.int64)  # adding turns -0 into 0
    packed &= ~last_digits
    packed |= np.arange(len(values))
    packed.view(np.float64).sort()
    order = packed & last_digits
    packed &= ~last_digits
    alike = packed[1:] == packed[:-1]
    doubtful = np.flatnonzero(np.append(alike, False) | np.append(False, alike))
    rows = order[doubtful]
    order[doubtful] = rows[np.argsort(values[rows])]
    return order


def stream(seed: int, purpose: int) -> np.random.RandomState:
    # NumPy freezes RandomState's streams, so a seed in a link gives the same sample for good.
    # One stream for each purpose lets a larger n add rows and keep the earlier ones.
    return np.random.RandomState([seed, purpose])
