"""The requests of the instructor's page, and of the screen that shows how to join."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Connection

from ...engine import Refusal
from ..page.requests import Request
from ..page.sharing import qr_code
from . import classes, keys
from .actions import Role, action
from .asking.polls import end_question
from .instructor_link import new_key
from .limits import Rate, checked_text
from .store import NothingStored, StoreUnavailable
from .visitor import INVALID_KEY, Visitor

LONGEST_CLASS_NAME = 80


@action("sign in", Role.ANYONE, Rate(burst=5, per_second=0.5))
async def sign_in(visitor: Visitor, request: Request) -> None:
    key = checked_text(request.get("key"), "A key", 200)
    if not await visitor.classroom.is_instructor_key(key):
        raise Refusal(INVALID_KEY)
    visitor.key = key
    # Where classes are stored already, a provisional key need not wait for the next one.
    with suppress(NothingStored, StoreUnavailable):
        await visitor.store.write(keys.keep, key)
    visitor.tell(instructor={"is_signed_in": True})


@action("sign out", Role.ANYONE)
async def sign_out(visitor: Visitor, _: Request) -> None:
    visitor.sign_out()


@action("replace key", Role.INSTRUCTOR)
async def replace_key(visitor: Visitor, _: Request) -> str:
    """Cancel every instructor link, and return the key of a new one, which this page then has."""
    key, presented = new_key(), visitor.live.record if visitor.is_in_class else None
    await visitor.store.create()
    visitor.leave_class()  # or the class would send this page out with the others
    await visitor.store.write(keys.replace, key)
    visitor.key = key
    if presented:
        with suppress(Refusal):  # the new key must reach its owner in any case
            await visitor.enter_class(presented)
    return key


@action("list classes", Role.INSTRUCTOR)
async def list_classes(visitor: Visitor, _: Request) -> dict[str, Any]:
    try:
        records = await visitor.store.read(classes.all_classes)
    except NothingStored:
        records = []
    shown = ("id", "name", "code", "is_open", "seats", "created")
    return {
        "classes": [{name: getattr(record, name) for name in shown} for record in records],
        "store": str(visitor.store.location),
    }


@action("start class", Role.INSTRUCTOR)
async def start_class(visitor: Visitor, request: Request) -> str:
    """Start a class and present it. Return its id."""
    name = checked_text(request.get("name"), "The name of a class", LONGEST_CLASS_NAME)
    await visitor.store.create()
    record = await visitor.store.write(_start, name or "Class", visitor.key)
    await visitor.enter_class(record)
    return record.id


def _start(connection: Connection, name: str, key: str) -> classes.ClassRecord:
    keys.keep(connection, key)
    return classes.start_class(connection, name)


@action("present class", Role.INSTRUCTOR)
async def present_class(visitor: Visitor, request: Request) -> None:
    """Present a class. One that has ended is opened again only if the request `resumes` it."""
    if request.get("resumes") is True:
        await visitor.store.write(classes.set_open, _class_id(request), True)
    record = await visitor.store.read(classes.class_with_id, _class_id(request))
    await visitor.enter_class(record)


@action("end class", Role.INSTRUCTOR)
async def end_class(visitor: Visitor, request: Request) -> None:
    await visitor.store.write(_end, _class_id(request))
    _leave(visitor, _class_id(request))


def _end(connection: Connection, class_id: str) -> None:
    classes.set_open(connection, class_id, False)
    end_question(connection, class_id)


@action("delete class", Role.INSTRUCTOR)
async def delete_class(visitor: Visitor, request: Request) -> None:
    await visitor.store.write(classes.delete_class, _class_id(request))
    _leave(visitor, _class_id(request))
    await erase_traces(visitor)


async def erase_traces(visitor: Visitor) -> None:
    """Clear what deleted records have left in the store's files, or say that it remains."""
    if not await visitor.store.erase_deleted():
        raise Refusal(
            "The records are deleted. Another program is reading the store, so traces of them "
            "stay in the store’s files until that program and this server have stopped."
        )


@action("invitation", Role.PRESENTER)
async def invitation(visitor: Visitor, request: Request) -> dict[str, Any]:
    """Say how to join. `base` is the page's address as the presenter's browser has it."""
    record, known = visitor.live.record, visitor.classroom.addresses
    base = checked_text(request.get("base"), "An address", 500)
    addresses = addresses_for(visitor, base)
    ways = [(address, f"{address}?join={record.link_token}") for address in addresses or [base]]
    return {
        "code": record.code,
        "ways": [{"address": address, "link": link, "qr": qr_code(link)} for address, link in ways],
        "reach": "network" if addresses else "this computer" if known else "unknown",
    }


def addresses_for(visitor: Visitor, base: str) -> list[str]:
    """List the addresses under which other devices reach this server, as far as they are known."""
    known = visitor.classroom.addresses
    candidates = dict.fromkeys([base, *(known() if known else ())])
    return [each for each in candidates if not _is_local(each)]


def _is_local(address: str) -> bool:
    try:
        name = urlsplit(address).hostname or "localhost"
    except ValueError:
        raise Refusal("The page’s address is not valid.") from None
    return name in ("localhost", "::1", "0.0.0.0") or name.startswith("127.")


def _class_id(request: Request) -> str:
    return checked_text(request.get("id"), "A class’s id", 40)


def _leave(visitor: Visitor, class_id: str) -> None:
    if visitor.is_in_class and visitor.live.id == class_id:
        visitor.leave_class()
