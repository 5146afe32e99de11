"""How much memory some objects hold, including everything that they refer to."""

import gc
import sys
from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import param
import pyarrow as pa

Footprint = dict[object, int]
"""Bytes by block of memory. A block that two footprints share has the same key in both."""


class Unmeasured:
    """The base of an object that leads from one visitor to what all of them share."""


# These lead to the whole program. A lab's results are measured through `cached_values`.
_NOT_FOLLOWED = (type, ModuleType, param.Parameterized, Unmeasured)
_PLAIN = (str, list, tuple, dict, set, frozenset)


def footprint(roots: Iterable[object]) -> Footprint:
    """Measure the objects. An array's buffer counts once, however many views of it there are."""
    blocks: Footprint = {}
    seen: dict[int, object] = {}
    waiting: list[Any] = list(roots)
    small_objects = 0
    while waiting:
        item = waiting.pop()
        kind = type(item)
        if id(item) in seen or issubclass(kind, _NOT_FOLLOWED):
            continue
        seen[id(item)] = item
        if issubclass(kind, np.ndarray):
            if item.base is None:
                blocks[id(item)] = item.nbytes
            elif isinstance(item.base, np.ndarray | bytes | bytearray):
                waiting.append(item.base)
            else:  # another library owns the buffer
                blocks[item.ctypes.data] = item.nbytes
            if item.dtype == object:
                waiting.extend(item.flat)
        elif kind in (bytes, bytearray):
            blocks[id(item)] = len(item)
        elif issubclass(kind, pa.ChunkedArray):
            waiting.extend(item.chunks)
        elif issubclass(kind, pa.Array):
            blocks |= {buffer.address: buffer.size for buffer in item.buffers() if buffer}
        elif kind is FunctionType:
            waiting += [item.__closure__, item.__defaults__]
        else:
            # `getsizeof` of a pandas object would include the arrays that are counted above.
            small_objects += sys.getsizeof(item) if kind in _PLAIN else kind.__basicsize__
            waiting += gc.get_referents(item)
    return blocks | {object(): small_objects}


def total_bytes(footprints: Iterable[Footprint]) -> int:
    """Add up the footprints, counting each shared block once."""
    blocks: Footprint = {}
    for each in footprints:
        blocks |= each
    return sum(blocks.values())
