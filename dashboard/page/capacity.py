"""How many visitors, and how much of their data, one process holds at a time."""

import os
from weakref import WeakKeyDictionary, WeakSet

from ...datasets import Limits, Source
from ...engine import Refusal
from ...engine.errors import quoted

DEFAULTS = {"visitors": 100, "held_mb": 4000}
_BYTES_A_CELL = 32
"""As it was read, as it is prepared, and in a lab's results."""

_seated: WeakSet[object] = WeakSet()
_held: WeakKeyDictionary[object, int] = WeakKeyDictionary()


def most(name: str) -> int:
    text = os.environ.get(Limits.variable(name), str(DEFAULTS[name]))
    if not (text.isdecimal() and int(text)):
        option = name.replace("_", "-")
        raise Refusal(
            f"--max-{option}, or {Limits.variable(name)}, must be a whole number above 0, not "
            f"{quoted(text)}."
        )
    return int(text)


def visitors() -> int:
    return len(_seated)


def seat(visitor: object) -> bool:
    """False if the process is full."""
    if visitor not in _seated and visitors() < most("visitors"):
        _seated.add(visitor)
    return visitor in _seated


def hold(owner: object, size: int) -> None:
    """Count so many bytes, and a file's cells, for as long as the owner lives; or refuse."""
    held = {**_held, owner: size}
    cells = sum(each.cells for each in held if isinstance(each, Source))
    if sum(held.values()) + _BYTES_A_CELL * cells > most("held_mb") * 10**6:
        raise Refusal(
            "The server has no memory left for a file of this size. Try a smaller one, try again "
            "later, or run Smoothlab on your own computer."
        )
    _held[owner] = size


def release(*owners: object) -> None:
    for owner in owners:
        _seated.discard(owner)
        _held.pop(owner, None)
