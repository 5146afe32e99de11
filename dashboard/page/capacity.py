"""How many visitors, and how much of their data, one process holds at a time.

Files cannot be recomputed, so a file that does not fit is refused. Cached results can be, so
they are dropped to make room, starting with the visitor who has been inactive for longest.
"""

import gc
from functools import cache
from threading import RLock
from typing import Protocol
from weakref import WeakKeyDictionary, WeakSet

import proclimits
import psutil

from ...datasets import Limits
from ...engine import Refusal
from .footprint import Footprint, total_bytes

MOST_SHARED_MB = 80
"""For the views of public data that all visitors share."""
MOST_VISITORS = 400
"""A class of 300 must fit even if the system hands all of it to one worker."""
_PROGRAM_MB = 350 + MOST_SHARED_MB
"""What a worker takes apart from its visitors."""
_LEAST_HELD_MB = 100


class Cache(Protocol):
    def drop_results(self) -> Footprint | None:
        """Free the results, and return what is still held. Return None if they are in use."""


_admitted: WeakSet[object] = WeakSet()
_files: WeakKeyDictionary[object, Footprint] = WeakKeyDictionary()
_results: WeakKeyDictionary[Cache, Footprint] = WeakKeyDictionary()
"""In the order of their last use."""
_lock = RLock()


def most_visitors() -> int:
    return Limits.setting("visitors", MOST_VISITORS)


def most_held_mb(workers: int = 1) -> int:
    """Return one worker's limit. By default, half of the memory stays free for computing."""
    spare_mb = memory_mb() // workers - _PROGRAM_MB
    return Limits.setting("held_mb", max(spare_mb // 2, _LEAST_HELD_MB))


@cache
def memory_mb() -> int:
    container = proclimits.get_memory_budget()
    return int(container.limit if container else psutil.virtual_memory().total) // 10**6


def visitors() -> int:
    return len(_admitted)


def seat(visitor: object) -> bool:
    """Admit a visitor, and return whether there was room for them."""
    if visitor not in _admitted and visitors() < most_visitors():
        _admitted.add(visitor)
    return visitor in _admitted


def holds_files() -> bool:
    return bool(_files)


def held_bytes() -> int:
    with _lock:
        return total_bytes([*_results.values(), *_files.values()])


def hold_file(owner: object, held: Footprint, *, needs: int = 0) -> None:
    """Count a file's memory for as long as the owner lives, or refuse the file.

    `needs` is the room in bytes without which the file would be of no use, if that is more.
    """
    needs = max(needs, sum(held.values()))

    def fits() -> bool:
        others = total_bytes(each for key, each in _files.items() if key is not owner)
        return others + needs <= most_held_mb() * 10**6

    with _lock:
        if not fits():
            gc.collect()  # a file that was refused lives on in its own traceback
        if not fits():
            raise Refusal(
                "The server has no memory left for a file of this size. Try a smaller file, try "
                "again later, or run Smoothlab on your own computer."
            )
        _files[owner] = held
        _make_room()


def hold_results(owner: Cache, held: Footprint) -> None:
    """Count the results of the visitor who was active last."""
    with _lock:
        is_unchanged = _results.pop(owner, None) is held
        _results[owner] = held
        if not is_unchanged:
            _make_room()


def release(owner: object) -> None:
    with _lock:
        _admitted.discard(owner)
        _files.pop(owner, None)
        _results.pop(owner, None)  # type: ignore[call-overload]


def _make_room() -> None:
    limit = most_held_mb() * 10**6
    # This sum counts shared blocks twice, but it is quick enough for every step.
    if sum(sum(each.values()) for each in [*_files.values(), *_results.values()]) <= limit:
        return
    before = now = held_bytes()
    for owner in list(_results):
        if now <= limit:
            break
        if (rest := owner.drop_results()) is not None:
            _results[owner] = rest
            now = held_bytes()
    if now < before:
        gc.collect()  # results can refer to each other in cycles
