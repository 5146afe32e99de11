"""A test of one column's cells, as people write it: age >= 18."""

import operator
import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..engine import Refusal
from ..engine.arrays import Mask
from ..engine.errors import quoted
from .columns import Column, Text
from .files.values import values_of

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


class Condition(NamedTuple):
    column: str
    sign: str
    value: str
    """Against an empty value, = finds the blanks and != the rest."""

    @staticmethod
    def of(text: str) -> "Condition":
        """A name that holds one of the signs stands in quotation marks, and doubles its own.

        >>> Condition.of("body mass>=3.5"), str(Condition("a=b", "=", "<c>"))
        (Condition(column='body mass', sign='>=', value='3.5'), '"a=b" = <c>')
        """
        if not (found := _CONDITION.fullmatch(text)):
            raise Refusal(f"A condition is written like age>=18 or sex=female, not {quoted(text)}.")
        name = found[2].strip() if found[2] else found[1].replace('""', '"')
        return Condition(name, found[3].replace("==", "="), found[4].strip())

    def __str__(self) -> str:
        is_bare = re.fullmatch(_BARE_NAME, self.column)
        name = self.column if is_bare else '"{}"'.format(self.column.replace('"', '""'))
        return f"{name} {self.sign} {self.value}".strip()

    def said(self) -> str:
        if not self.value:
            return f"{quoted(self.column)} is {'blank' if self.sign == '=' else 'not blank'}"
        sign = {"<=": "≤", ">=": "≥", "!=": "≠"}.get(self.sign, self.sign)
        return f"{quoted(self.column)} {sign} {self.value}"

    def holds(self, column: Column | Text) -> Mask:
        """For each row. A blank is unequal to any value, and neither less nor greater."""
        compare = SIGNS[self.sign]
        if self.value and isinstance(column, Column):
            return np.asarray(compare(column.values, self._number(column)))
        if self.sign not in ("=", "!="):
            raise Refusal(
                f"Only = and != can test {quoted(column.name)}"
                + (", which is text." if self.value else " for blanks.")
            )
        if isinstance(column, Column) or not self.value:
            return np.asarray(compare(column.is_blank, True))
        if self.value not in column.cells.categories:
            levels = quoted(*column.cells.categories[:50])
            raise Refusal(f"{quoted(column.name)} has no {quoted(self.value)}; it has {levels}.")
        return np.asarray(compare(column.cells, self.value))

    def _number(self, column: Column) -> float:
        for value, label in column.value_labels.items():
            if label == self.value:
                return value
        option = "dates" if column.is_date else "decimal"
        values = values_of(pa.array([self.value]), as_option=option)
        worth = {way: float(found[0]) for way, found in values.ways.items()} if values else {}
        # A point is a decimal one, as in every setting. Other spellings must leave no doubt.
        possible = {worth["point"]} if "point" in worth and "." in self.value else {*worth.values()}
        if len(known := [value for value in possible if not np.isnan(value)]) != 1:
            example = "a date like 2024-03-31" if column.is_date else "a number like 1234.5"
            raise Refusal(f"{quoted(column.name)} needs {example}, not {quoted(self.value)}.")
        return known[0]
