"""Describes how the reader treated cells that are not plain values, and offers the alternatives."""

import re
from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from ..engine.errors import counted, quoted
from .columns import Column, Text
from .files.spellings import LIMIT, NOT_DETECTED
from .questions import Question
from .reading import CENSORED, Reading

_SUBSTITUTES = {"half": "half the limit", "limit": "the limit", "zero": "zero"}
_UNDETECTED = f"(?i)^({'|'.join(map(re.escape, NOT_DETECTED))})$"


def remarks(columns: Iterable[Column | Text], reading: Reading) -> list[str]:
    """Return a sentence on each kind of change, for the data page and the methods paragraph."""
    numbers, sentences = [column for column in columns if isinstance(column, Column)], []

    def add_sentence(option: str, pattern: str, sentence: str) -> None:
        found = {c.name: c.altered[option] for c in numbers if option in c.altered}
        found = {name: c.filter(pc.match_substring_regex(c, pattern)) for name, c in found.items()}
        if found := {name: cells for name, cells in found.items() if len(cells)}:
            cells = pa.concat_arrays(found.values())
            examples = quoted(*cells.unique()[:3].to_pylist())
            values = f"{counted(len(cells), 'cell')} of {quoted(*found)}, such as {examples}"
            sentences.append(sentence.format(values))

    if substitute := _SUBSTITUTES.get(reading.censored or ""):
        add_sentence(
            "censored", "^[^>≥]", f"Values below a limit were replaced by {substitute}, in {{}}."
        )
        if reading.censored != "zero":
            smallest = (
                "The limit was taken to be the column’s smallest positive value or limit, in {}."
            )
            add_sentence("censored", _UNDETECTED, smallest)
        add_sentence(
            "censored", "^[>≥]", "Values above a limit were replaced by that limit, in {}."
        )
    else:
        add_sentence("censored", "", "Censored values were treated as missing, in {}.")
    add_sentence("flags", "", "The flag after the number was ignored in {}.")
    add_sentence("words", "", "Text among numbers was treated as missing, in {}.")
    if times := [column.name for column in numbers if column.is_time]:
        sentences.append(
            f"The times in {quoted(*times)} were read as decimal numbers, so 1:30 became 1.5."
        )
    return sentences


def other_choices(columns: Iterable[Column | Text], reading: Reading) -> Iterator[Question]:
    """Yield a question wherever the reader's choice may be wrong, with the alternatives."""
    censored: list[str] = []
    with_na: dict[bool, list[str]] = {}
    for column in columns:
        if isinstance(column, Text):
            if "na" in column.altered and not reading.na:
                with_na.setdefault("NA" in column.cells.categories, []).append(column.name)
        elif words := column.altered.get("words"):
            has_limits = pc.match_substring_regex(
                words, rf"{LIMIT}[.,]?\d|{_UNDETECTED}"
            ).true_count
            censored += [column.name] if has_limits else []
    if censored and not reading.censored:
        message = (
            f"In {quoted(*censored)}, censored values (those beyond a limit) are treated as "
            "missing. This biases the results."
        )
        yield Question("censored", message, tuple(censored), "censored", CENSORED)
    for is_word, names in with_na.items():
        message = (
            f"In {quoted(*names)}, “NA” is read as {'text' if is_word else 'a missing value'}."
        )
        answers = {"blank": "treat it as missing"} if is_word else {"word": "read it as text"}
        yield Question("na", message, tuple(names), "na", answers)
