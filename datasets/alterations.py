"""What the reader did to cells that are not plain values: the sentences, and the other choices."""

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
    """A sentence on each kind of change, for the data page and the methods paragraph."""
    numbers, said = [column for column in columns if isinstance(column, Column)], []

    def say(option: str, pattern: str, sentence: str) -> None:
        found = {c.name: c.altered[option] for c in numbers if option in c.altered}
        found = {name: c.filter(pc.match_substring_regex(c, pattern)) for name, c in found.items()}
        if found := {name: cells for name, cells in found.items() if len(cells)}:
            cells = pa.concat_arrays(found.values())
            examples = quoted(*cells.unique()[:3].to_pylist())
            values = f"{counted(len(cells), 'cell')} of {quoted(*found)}, such as {examples}"
            said.append(sentence.format(values))

    if substitute := _SUBSTITUTES.get(reading.censored or ""):
        say("censored", "^[^>≥]", f"Used {substitute} for values below a limit, in {{}}.")
        if reading.censored != "zero":
            smallest = "Took the column’s smallest positive value or limit as the limit in {}."
            say("censored", _UNDETECTED, smallest)
        say("censored", "^[>≥]", "Used the limit for values above a limit, in {}.")
    else:
        say("censored", "", "Counted values beyond a limit as blanks, in {}.")
    say("flags", "", "Used the number without its flag in {}.")
    say("words", "", "Counted stray words as blanks, in {}.")
    if times := [column.name for column in numbers if column.is_time]:
        said.append(f"Read the times in {quoted(*times)} as decimal numbers, so that 1:30 is 1.5.")
    return said


def other_choices(columns: Iterable[Column | Text], reading: Reading) -> Iterator[Question]:
    """Where the reader's choice may be the wrong one, a notice that offers the others."""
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
            f"In {quoted(*censored)}, values beyond a limit count as blanks, which biases the "
            "results."
        )
        yield Question("censored", message, tuple(censored), "censored", CENSORED)
    for is_word, names in with_na.items():
        message = f"In {quoted(*names)}, “NA” is read as {'a word' if is_word else 'a blank'}."
        answers = {"blank": "count it as a blank"} if is_word else {"word": "read it as a word"}
        yield Question("na", message, tuple(names), "na", answers)
