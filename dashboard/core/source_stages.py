"""The stages of a data source: its table before and after the preparation, and the doubts."""

from functools import partial
from typing import Any

from ...datasets import SIMULATIONS, Reading, Source, Table, hints, load, simulate
from ...datasets.hints import unordered_answers
from ...datasets.preparation import Preparer
from ...engine import Notice, Refusal
from ...engine.errors import quoted
from .lab_columns import run_lab


class MissingFile(Refusal):
    """The settings are for a user's file, which has not been given."""


def given(
    data: str,
    opened_file: Source | None,
    awaits_file: bool,
    file: str | None,
    reading: Reading,
    simulation: dict[str, Any],
) -> Table:
    if data in SIMULATIONS:
        return simulate(data, **simulation)
    if awaits_file:
        raise MissingFile(
            f"This view uses {quoted(file) if file else 'a file of your own'}, which is not open "
            "in this browser tab. Open that file to restore the view."
        )
    return opened_file.table(reading) if opened_file else load(data)


def choice_of_data(data: str, simulation: dict[str, Any]) -> dict[str, Any]:
    return {"data": data, **simulation}


def preparer() -> Preparer:
    """It keeps the tables between the steps, so that a change repeats only the steps after it."""
    return Preparer()


def table(
    given: Table, preparation: dict[str, Any], preparer: Preparer, choice_of_data: dict[str, Any]
) -> Table:
    return preparer.prepare(given, partial(run_lab, data=choice_of_data), **preparation)


def doubts(table: Table, opened_file: Source | None) -> list[Notice]:
    return [*table.questions, *table.notices, *hints(table)] if opened_file else []


def remedies(table: Table, opened_file: Source | None) -> list[Notice]:
    return [*table.notices, *unordered_answers(table)] if opened_file else []
