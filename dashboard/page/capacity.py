"""How many visitors, and how much of their data, one process holds at a time."""

import gc
from threading import RLock
from weakref import WeakKeyDictionary, WeakSet

from ...datasets import Limits
from ...engine import Refusal

DEFAULTS = {"visitors": 100, "held_mb": 4000}

_seated: WeakSet[object] = WeakSet()
_held: WeakKeyDictionary[object, int] = WeakKeyDictionary()
_lock = RLock()


def most(name: str) -> int:
    return Limits.setting(name, DEFAULTS[name])


def visitors() -> int:
    return len(_seated)


def seat(visitor: object) -> bool:
    """False if the process is full."""
    if visitor not in _seated and visitors() < most("visitors"):
        _seated.add(visitor)
    return visitor in _seated


def hold(owner: object, size: int) -> None:
    """Count so many bytes for as long as the owner lives, or refuse."""

    def fits() -> bool:
        return sum(_held.values()) - _held.get(owner, 0) + size <= most("held_mb") * 10**6

    with _lock:
        if not fits():
            gc.collect()  # a file that was refused lives on in its own traceback
        if not fits():
            raise Refusal(
                "The server has no memory left for a file of this size. Try a smaller one, try "
                "again later, or run Smoothlab on your own computer."
            )
        _held[owner] = size


def release(owner: object) -> None:
    with _lock:
        _seated.discard(owner)
        _held.pop(owner, None)
