"""Whose samples a view shows: one student's, those of a live class, or a simulated class's.

A student's sample is the one that has the number of their seat. So the projector can draw every
sample again, and no result is collected from the students.
"""

from collections.abc import Sequence
from typing import Any

from ....datasets import RowSet
from ....engine import Notice, Refusal
from ....engine.results import RowsUsed
from ...core.graph import as_literal
from ...core.record import RowValues
from ...core.settings import LAST, Count, Flag, Setting
from .wording import Audience

MOST_STUDENTS, MOST_OBSERVATIONS, LAST_SEAT = 1000, 5000, 1_000_000
_MOST_SIMULATED = 300
_AFTER_THE_METHOD = LAST + 1


class Seats(Setting[RowSet]):
    """The seat numbers of the students who are present, or None if the class is simulated."""

    @property
    def expects(self) -> str:
        return f"up to {MOST_STUDENTS:,} seat numbers, such as 1-40,42"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, RowSet) and len(value) <= MOST_STUDENTS

    def parse(self, texts: Sequence[str]) -> Any:
        return super().parse([text]) if (text := ",".join(filter(None, texts))) else None

    def from_text(self, text: str) -> Any:
        try:
            return RowSet.parse(text) or None
        except Refusal:
            raise ValueError from None


SETTINGS = {
    "all_samples": Flag(
        "Show all samples",
        "If on, the plots show every student’s result. If off, they show the result from one "
        "sample, as a student in a live class sees it.",
        default=True,
        refits=True,
        when=lambda seat: seat is None,
        precedence=_AFTER_THE_METHOD,
    ),
    "class_size": Count(
        "Class size",
        "The number of simulated students, each with one sample. In a live class, the students who "
        "are present take their place.",
        1,
        _MOST_SIMULATED,
        log=True,
        default=60,
        when=lambda audience: audience.is_simulated_class,
        precedence=_AFTER_THE_METHOD,
    ),
    "seats": Seats(
        "Seats",
        "The seat numbers of the students in a live class. The classroom sets them.",
        section="plot",
        follows=["show"],
    ),
    "seat": Count(
        "Seat",
        "The seat number of the one student whose sample is shown. The classroom sets it.",
        1,
        LAST_SEAT,
        section="plot",
        follows=["show"],  # so that a student can see a simulated class after the lecture
    ),
}


def audience(seat: int | None, seats: RowSet | None, all_samples: bool) -> Audience:
    if seat is not None or not all_samples:
        return Audience(sees_all=False, is_live=seat is not None)
    return Audience(sees_all=True, is_live=seats is not None)


def sees_all(audience: Audience) -> bool:
    return audience.sees_all


@as_literal
def sample_numbers(
    sees_all: bool, seat: int | None, seats: RowSet | None, class_size: int
) -> list[int]:
    """Return the number of each sample that is shown. Sample 0 is the lab's own table."""
    if not sees_all:
        return [seat or 0]
    return seats.numbers.tolist() if seats else list(range(1, class_size + 1))


@as_literal
def sample_size(rows: RowsUsed) -> int:
    if rows.used > MOST_OBSERVATIONS:
        raise Refusal(
            "This view draws a sample for every student, so each sample can have at most "
            f"{MOST_OBSERVATIONS:,} observations. Reduce the sample size n."
        )
    return rows.used


def notices() -> list[Notice]:
    return []


def row_values() -> RowValues:
    return {}
