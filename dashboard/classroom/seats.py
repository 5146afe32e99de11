"""Students' seats, and the limit on wrong join codes."""

import hashlib
import ipaddress
import re
import zlib
from contextlib import suppress

from sqlalchemy import Connection, select

from ...engine import Refusal
from .classes import LINK_TOKEN_LENGTH, ClassRecord, lock_open_class
from .limits import Rate, SharedAllowance, TooFast
from .revisions import SEATS, announce
from .schema import classes, seats

MOST_SEATS = 2000
WRONG_CODES_FROM_ONE_NETWORK = Rate(burst=300, per_second=0.5)
"""A whole lecture hall can share one address, and each student may mistype once."""
WRONG_CODES_IN_ALL = Rate(burst=900, per_second=1)
_NETWORK_GROUPS = 256


def hashed(token: object) -> str:
    """Return what the store keeps of a browser's secret, which is of no use to a reader of it."""
    if not (isinstance(token, str) and re.fullmatch(r"[\w-]{20,100}", token, re.ASCII)):
        raise Refusal("This browser sent an invalid token. Please reload the page.")
    return hashlib.sha256(token.encode()).hexdigest()


def class_for_code(connection: Connection, code: str, address: str) -> ClassRecord | None:
    """Find a class by its code or by its link's token. A wrong code is counted against a limit.

    At the limit a right code is refused too, or a guesser would still learn which one is right.
    A link's token cannot be guessed, so a guesser can never keep out those who scan the QR code.
    """
    if len(code) == LINK_TOKEN_LENGTH:
        row = connection.execute(select(classes).where(classes.c.link_token == code)).first()
        return ClassRecord(*row) if row else None
    group = f"wrong codes {_network_group(address)}"
    allowances = (
        SharedAllowance(connection, "wrong codes", WRONG_CODES_IN_ALL),
        SharedAllowance(connection, group, WRONG_CODES_FROM_ONE_NETWORK),
    )
    if wait := max(allowance.wait for allowance in allowances):
        raise TooFast(wait, "Too many wrong codes have been tried. The QR code still works.")
    if row := connection.execute(select(classes).where(classes.c.code == code)).first():
        return ClassRecord(*row)
    for allowance in allowances:
        allowance.spend()
    return None


def _network_group(address: str) -> int:
    """Put an address in one of a few groups, so that the store never holds the address."""
    with suppress(ValueError):
        parsed = ipaddress.IPv6Address(address)
        # One IPv6 customer has at least all the addresses that share their first half.
        address = str(parsed.ipv4_mapped or parsed.packed[:8].hex())
    return zlib.crc32(address.encode()) % _NETWORK_GROUPS


def seat_of(connection: Connection, class_id: str, token_hash: str) -> int | None:
    is_theirs = (seats.c.class_id == class_id) & (seats.c.token_hash == token_hash)
    number: int | None = connection.scalar(select(seats.c.number).where(is_theirs))
    return number


def take_seat(connection: Connection, class_id: str, token_hash: str) -> int:
    """Return this browser's seat, which is a new one only the first time that it joins."""
    # The lock makes other workers wait, so that no number is given twice or skipped.
    record = lock_open_class(connection, class_id)
    if number := seat_of(connection, class_id, token_hash):
        return number
    number = record.seats + 1
    if number > MOST_SEATS:
        raise Refusal(f"This class is full, because {MOST_SEATS:,} students have joined it.")
    connection.execute(classes.update().where(classes.c.id == class_id).values(seats=number))
    connection.execute(
        seats.insert().values(class_id=class_id, number=number, token_hash=token_hash)
    )
    announce(connection, class_id, SEATS)
    return number
