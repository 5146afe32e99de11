"""This process's classroom. It is made, and imported, only when a page first asks for it."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from ..classroom.location import StoreLocation
from ..page.page import Page

if TYPE_CHECKING:
    from ..classroom.classroom import Classroom
    from ..classroom.visitor import Visitor

_from_the_command: dict[str, Any] = {}


def configure_classroom(provisional_key: str, addresses: Callable[[], Sequence[str]]) -> None:
    """Pass on what only `smoothlab serve` knows. Under `panel serve`, the store has the key."""
    _from_the_command.update(provisional_key=provisional_key, addresses=addresses)


def import_classroom() -> None:
    from ..classroom import features  # noqa: F401


def new_visitor(page: Page, address: str) -> "Visitor":
    from ..classroom.visitor import Visitor

    return Visitor(_classroom(), page, address)


@cache
def _classroom() -> "Classroom":
    from ..classroom.classroom import Classroom
    from ..classroom.features import FEATURES
    from ..classroom.store import Store

    return Classroom(Store(StoreLocation.in_force()), FEATURES, **_from_the_command)
