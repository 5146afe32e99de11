"""A test of one column's cells, as people write it: age >= 18."""

import csv
import operator
import re
from collections.abc import Collection, Sequence
from io import StringIO
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..engine import Refusal
from ..engine.arrays import Mask
from ..engine.errors import listed, quoted
from .columns import Column, Text
from .files.spellings import DOTTED_DATE
from .files.values import values_of
from .reading import Reading

EVERY_COLUMN = "*"
SIGNS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
_BARE_NAME = r'[^<>=!"]+'
# No two neighbouring parts may both match spaces, or a run of them would take cubic time.
_CONDITION = re.compile(rf'(?:\s*"((?:[^"]|"")*)"\s*|({_BARE_NAME}))(<=|>=|!=|==?|<|>)(.*)', re.S)


def parts_of(text: str, known: Collection[str] = ()) -> list[str]:
    """Split a list like A|B, unless the whole text is a `known` word.

    >>> parts_of('low | "a|b"'), parts_of("a|b", known=["a|b"])
    (['low', 'a|b'], ['a|b'])
    """
    if "|" not in text or text in known:
        return [text]
    try:
        return [
            part.strip() for part in next(csv.reader([text], delimiter="|", skipinitialspace=True))
        ]
    except csv.Error:
        return [text]


def as_list(parts: Sequence[str]) -> str:
    """Join the parts into a list like A|B. This is the inverse of `parts_of`."""
    csv.writer(text := StringIO(), delimiter="|", lineterminator="").writerow(parts)
    return text.getvalue() if len(parts) > 1 else parts[0]


class Condition(NamedTuple):
    column: str
    sign: str
    value: str
    """With an empty value, = finds the missing cells and != the others. A|B is a list."""

    @staticmethod
    def of(text: str) -> "Condition":
        """Parse a condition. A name that contains a sign is quoted as it would be in CSV.

        >>> Condition.of("body mass>=3.5"), str(Condition("a=b", "=", "<c>"))
        (Condition(column='body mass', sign='>=', value='3.5'), '"a=b" = <c>')
        """
        if not (found := _CONDITION.fullmatch(text)):
            raise Refusal(
                f"{quoted(text)} is not a condition. Write a column, a sign and a value, such as "
                "age>=18 or sex=female."
            )
        name = found[2].strip() if found[2] else found[1].replace('""', '"')
        return Condition(name, found[3].replace("==", "="), found[4].strip())

    def __str__(self) -> str:
        is_bare = re.fullmatch(_BARE_NAME, self.column)
        name = self.column if is_bare else '"{}"'.format(self.column.replace('"', '""'))
        return f"{name} {self.sign} {self.value}".strip()

    def said(self, known: Collection[str] = ()) -> str:
        """Return the condition in words. The `known` names and values are never split at |."""
        names = parts_of(self.column, known)
        subject = quoted(*names) if len(names) == 1 else f"any of {quoted(*names)}"
        if self.column == EVERY_COLUMN and self.column not in known:
            subject = "any column"
        if not self.value:
            return f"{subject} is {'missing' if self.sign == '=' else 'not missing'}"
        sign = {"<=": "≤", ">=": "≥", "!=": "≠"}.get(self.sign, self.sign)
        values = listed(parts_of(self.value, known), "and" if self.sign == "!=" else "or")
        return f"{subject} {sign} {values}"

    def holds(self, column: Column | Text, reading: Reading | None = None) -> Mask:
        """Return which rows meet the condition. A missing cell is unequal to every value.

        A number or a date is understood as the `reading` of the column's file understands it.
        """
        if self.value and isinstance(column, Column):
            texts = parts_of(self.value, [*column.value_labels.values()])
            numbers = [number_of(text, column, reading or Reading()) for text in texts]
            if len(numbers) == 1:
                return np.asarray(SIGNS[self.sign](column.values, numbers[0]))
            found, why = np.isin(column.values, numbers), " with a list of values"
        elif self.value and isinstance(column, Text):
            words = parts_of(self.value, column.cells.categories)
            found, why = np.asarray(column.cells.isin(words)), ", which is text"
        else:
            found, why = column.is_blank, " with an empty value"
        if self.sign not in ("=", "!="):
            raise Refusal(f"Only = and != can be used to compare {quoted(column.name)}{why}.")
        return found if self.sign == "=" else ~found

    def require_value(self) -> None:
        """Refuse a missing-value code without a value, such as "score =" alone."""
        if not self.value:
            raise Refusal(
                f"The missing-value code {quoted(str(self))} has no value after its sign. Add the "
                "value that means “missing”, as in score=-999."
            )

    def require_words(self, *columns: Column | Text) -> None:
        """Refuse a word that none of the columns has, since it is probably misspelt."""
        texts = [column for column in columns if isinstance(column, Text)]
        if self.value and self.sign in ("=", "!=") and len(texts) == len(columns):
            known = dict.fromkeys(word for text in texts for word in text.cells.categories)
            if unknown := [word for word in parts_of(self.value, known) if word not in known]:
                name, levels = quoted(texts[0].name), quoted(*texts[0].cells.categories[:50])
                raise Refusal(
                    f"{name} does not contain the value {quoted(unknown[0])}. Its values are "
                    f"{levels}."
                )


def number_of(text: str, column: Column, reading: Reading) -> float:
    """Parse a text as a value of the column: a label's code, a number, a date or a time."""
    for value, label in column.value_labels.items():
        if label == text:
            return value
    is_time = column.is_time and ":" in text
    option = "dates" if column.is_date else "times" if is_time else "decimal"
    values = values_of(pa.array([text]), reading.dates, as_option=option)
    assert values
    worth = {way: float(found[0]) for way, found in values.ways.items() if not np.isnan(found[0])}
    if not any(mark.any() for mark in values.marks.values()):
        if len(set(worth.values())) == 1:
            return worth.popitem()[1]
        usual = None
        if column.is_date and re.search(DOTTED_DATE, text):
            usual = "day-first"
        elif option == "decimal" and "." in text and reading.separator != "semicolon":
            usual = "point"
        if (way := getattr(reading, option) or usual) in worth:
            return worth[way]
    example = "a date like 2024-03-31" if column.is_date else "a number like 1234.5"
    raise Refusal(f"The value for {quoted(column.name)} must be {example}, not {quoted(text)}.")
