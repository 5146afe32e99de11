"""Limits on how long a visitor's text may be, and on how often they may ask for something."""

import math
import time
import unicodedata
from dataclasses import dataclass

from sqlalchemy import Connection

from ...engine import Refusal
from ..lessons.questions import without_controls
from .databases import insert_into
from .schema import allowances


class TooFast(Refusal):
    def __init__(self, seconds: float, reason: str = "That was too many requests.") -> None:
        wait = math.ceil(seconds)
        super().__init__(f"{reason} Please try again in {wait} second{'' if wait == 1 else 's'}.")


@dataclass(frozen=True)
class Rate:
    """It allows `burst` uses at once, and gives `per_second` of them back.

    One number records the use so far: the time at which the whole burst is available again.
    """

    burst: int
    per_second: float

    def wait(self, full_at: float, now: float) -> float:
        """Return the seconds until the next use is allowed, which are 0 if it is allowed now."""
        return max(0.0, full_at - now - (self.burst - 1) / self.per_second)

    def after_use(self, full_at: float, now: float) -> float:
        return max(full_at, now) + 1 / self.per_second


class Allowance:
    """A rate that is counted in memory, as for one connection."""

    def __init__(self, rate: Rate) -> None:
        self._rate, self._full_at = rate, -math.inf

    def spend(self) -> None:
        now = time.monotonic()
        if wait := self._rate.wait(self._full_at, now):
            raise TooFast(wait)
        self._full_at = self._rate.after_use(self._full_at, now)


class SharedAllowance:
    """A rate that is counted in the store, for all workers together.

    It belongs to one transaction that writes, and other workers wait until that has ended. Rows
    outlive classes, so a `name` must say nothing about a person, and there must be few names.
    """

    def __init__(self, connection: Connection, name: str, rate: Rate) -> None:
        self._connection, self._name, self._rate = connection, name, rate
        new = insert_into(connection, allowances).values(name=name, full_at=0)
        locking = new.on_conflict_do_update(index_elements=["name"], set_={"name": name})
        self._full_at: float = connection.execute(
            locking.returning(allowances.c.full_at)
        ).scalar_one()

    @property
    def wait(self) -> float:
        return self._rate.wait(self._full_at, time.time())

    def spend(self) -> None:
        self._full_at = self._rate.after_use(self._full_at, time.time())
        row = allowances.c.name == self._name
        self._connection.execute(allowances.update().where(row).values(full_at=self._full_at))


def checked_text(text: object, what: str, longest: int) -> str:
    """Return a visitor's text as one line without control characters, or refuse it as too long.

    `what` starts the refusal, as in "A name". Anything that is not text counts as blank. A second
    check changes nothing, so a stored text is found again when a browser sends it back.
    """
    if not isinstance(text, str):
        return ""
    if len(text) <= 4 * longest:
        words = map(without_controls, text.split())
        text = unicodedata.normalize("NFC", " ".join(filter(None, words)))
    if len(text) > longest:
        raise Refusal(f"{what} can have at most {longest:,} characters.")
    return text
