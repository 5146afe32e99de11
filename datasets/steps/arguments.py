"""What a formula's functions receive and return."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...engine import Refusal
from ...engine.arrays import Floats
from ...engine.errors import listed, quoted
from ..columns import Column, Text
from ..questions import Ambiguity
from ..table import Table
from .syntax import Call, Name, Node


class Computed(NamedTuple):
    """A function's result, with words that complete “The column … was computed as”."""

    column: Column | Text
    wording: str = ""


@dataclass(frozen=True)
class Arguments:
    """The arguments of one call. Each method checks the kind of one of them."""

    call: Call
    table: Table
    column: Callable[[Node], Column | Text]
    """It computes any part of the formula."""
    example: str

    def take(self, fewest: int, most: int | None, *options: str) -> Sequence[Node]:
        """Return the plain arguments, after checking their number and the names of the options."""
        given = self.call.arguments
        if unknown := [name for name in self.call.options if name not in options]:
            known = f"Its options are {listed(options)}." if options else "It has no options."
            raise Refusal(
                f"{self.call.function} has no option {quoted(unknown[0])}. {known} To compare two "
                "values, write ==."
            )
        if len(given) < fewest or (most is not None and len(given) > most):
            raise self.mistake("more arguments" if len(given) < fewest else "fewer arguments")
        return given

    def option(self, name: str, default: Node) -> Node:
        return self.call.options.get(name, default)

    def mistake(self, wanted: str) -> Refusal:
        return Refusal(f"{self.call.function} needs {wanted}, as in {self.example}.")

    def numbers(self, node: Node) -> Column:
        return as_numbers(self.column(node), self.call.function)

    def name(self, node: Node) -> str:
        """Return the name of a column that exists."""
        if not isinstance(node, Name):
            raise self.mistake("the names of columns")
        return column_named(self.table, node.name).name

    def names(self, node: Node) -> list[str]:
        return [self.name(each) for each in as_tuple(node)]

    def number(self, node: Node, what: str) -> float:
        if not (isinstance(node, float) and np.isfinite(node)):
            raise self.mistake(f"a number for {what}")
        return node

    def count(self, node: Node, what: str, low: int, high: int) -> int:
        if not (isinstance(node, float) and node.is_integer() and low <= node <= high):
            raise self.mistake(f"a whole number from {low} to {high} for {what}")
        return int(node)

    def text(self, node: Node, what: str) -> str:
        if not (isinstance(node, str) and node.strip()):
            raise self.mistake(f"a text in quotation marks for {what}")
        return node.strip()


class Function(NamedTuple):
    compute: Callable[[Arguments], Computed]
    example: str


def as_tuple(node: Node) -> tuple[Node, ...]:
    """A list of one needs no square brackets."""
    return node if isinstance(node, tuple) else (node,)


def column_named(table: Table, name: str) -> Column | Text:
    """Return a column of any kind, or refuse with the names that may have been meant."""
    if name not in table.every:
        names = {each.casefold(): each for each in table.every if len(each) < 200}
        close = [names[each] for each in get_close_matches(name.casefold()[:200], names, 2)]
        advice = f"Its columns are {quoted(*table.every)}."
        if close:
            advice = f"Did you mean {listed([quoted(each) for each in close], 'or')}?"
        raise Refusal(f"The table has no column {quoted(name)}. {advice}")
    if isinstance(column := table.every[name], Text) and column.question:
        raise Ambiguity(column.question)
    return column


def subject_of(column: Column | Text) -> str:
    """Return how a sentence refers to a column, or to a part of a formula, which has no name."""
    return quoted(column.name) if column.name else "the formula’s value"


def as_numbers(column: Column | Text, user: str) -> Column:
    """Return the column if it holds numbers. `user` is the function or the sign that needs them."""
    if isinstance(column, Text):
        advice = " Change its type, or recode it first." if column.name else ""
        raise Refusal(f"{user} needs numbers, but {subject_of(column)} is text.{advice}")
    if column.is_date:
        raise Refusal(
            f"{user} needs numbers, but {subject_of(column)} holds dates. Subtract another date "
            "to get a number of days."
        )
    return column


def numbers(values: Floats) -> Column:
    return Column("", np.asarray(values, dtype=float))


def categories(codes: Floats, labels: Sequence[str], *, ordered: bool = False) -> Text:
    """Return text that has the label of each code. NaN is missing, and equal labels are merged."""
    same, distinct = pd.factorize(pd.Index(list(labels), dtype="str"))
    places = np.append(same, -1)[np.where(np.isnan(codes), -1, codes).astype(np.intp)]
    cells = pd.Categorical.from_codes(places, distinct, ordered=ordered)
    return Text("", cells.remove_unused_categories())


def plain_number(value: float) -> str:
    return f"{value:z.15g}".replace("-", "−")
