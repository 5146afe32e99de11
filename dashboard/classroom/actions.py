"""The requests that a browser can make of the classroom, and who may make each."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from .limits import Rate

if TYPE_CHECKING:
    from .visitor import Visitor

Handler = Callable[["Visitor", Mapping[str, Any]], Awaitable[Any]]
Signal = Callable[["Visitor", Mapping[str, Any]], None]
USUAL_RATE = Rate(burst=30, per_second=5)


class Role(Enum):
    ANYONE = auto()
    STUDENT = auto()
    """Has a seat in a class that is open."""
    INSTRUCTOR = auto()
    """Holds the private link's key."""
    PRESENTER = auto()
    """An instructor whose page is in a class that is open."""


@dataclass(frozen=True)
class Action:
    handler: Handler
    role: Role
    rate: Rate


ACTIONS: dict[str, Action] = {}
SIGNALS: dict[str, Signal] = {}
"""Requests that are handled at once, with no check and no reply. Each must cost next to nothing."""


def action(name: str, role: Role, rate: Rate = USUAL_RATE) -> Callable[[Handler], Handler]:
    """Register the handler of a request. Its result, or its `Refusal`, is the browser's reply.

    The role and the rate for one connection are checked before the handler is called.
    """

    def register(handler: Handler) -> Handler:
        assert name not in ACTIONS, name
        ACTIONS[name] = Action(handler, role, rate)
        return handler

    return register
