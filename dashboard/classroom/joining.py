"""The requests with which a student joins a class, returns to it and leaves it."""

import re
from contextlib import suppress

from sqlalchemy import Connection

from ...engine import Refusal
from ..page.requests import Request
from .actions import Role, action
from .classes import CODE_ALPHABET, CODE_LENGTH, LINK_TOKEN_LENGTH, ClassRecord, class_with_id
from .limits import Rate, checked_text
from .seats import class_for_code, hashed, seat_of, take_seat
from .store import NothingStored
from .visitor import Visitor

JOINING_RATE = Rate(burst=10, per_second=0.5)
_CODE = re.compile(f"[{CODE_ALPHABET}]{{{CODE_LENGTH}}}|[{CODE_ALPHABET}]{{{LINK_TOKEN_LENGTH}}}")


@action("join", Role.ANYONE, JOINING_RATE)
async def join(visitor: Visitor, request: Request) -> None:
    """The browser makes its own token, so a request that is sent twice takes only one seat."""
    code = re.sub(r"[\s-]", "", checked_text(request.get("code"), "A code", 40)).upper()
    token_hash = hashed(request.get("token"))
    if not _CODE.fullmatch(code):
        raise Refusal(
            f"A code has {CODE_LENGTH} letters and digits, and never contains 0, 1, I, L or O."
        )
    with suppress(NothingStored):
        if found := await visitor.store.write(_join, code, token_hash, visitor.address):
            return await visitor.enter_class(*found, request["token"])
    raise Refusal("No class has this code. Please check it and try again.")


def _join(
    connection: Connection, code: str, token_hash: str, address: str
) -> tuple[ClassRecord, int] | None:
    """A wrong code must not raise, since that would undo its count."""
    if not (record := class_for_code(connection, code, address)):
        return None
    return record, take_seat(connection, record.id, token_hash)


@action("rejoin", Role.ANYONE, JOINING_RATE)
async def rejoin(visitor: Visitor, request: Request) -> None:
    """Return to a seat after a reload. This needs no code, so the limit on codes cannot stop it."""
    class_id = checked_text(request.get("id"), "A class’s id", 40)
    found = await visitor.store.read(_rejoin, class_id, hashed(request.get("token")))
    await visitor.enter_class(*found, request["token"])


def _rejoin(connection: Connection, class_id: str, token_hash: str) -> tuple[ClassRecord, int]:
    record = class_with_id(connection, class_id)
    if not (seat := seat_of(connection, class_id, token_hash)):
        raise Refusal("This browser has no seat in the class. Please join it with its code.")
    return record, seat


@action("leave", Role.ANYONE)
async def leave(visitor: Visitor, _: Request) -> None:
    visitor.leave_class()
