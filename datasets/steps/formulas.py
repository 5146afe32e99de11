"""Computes a formula for every row of a table. A missing value makes the result missing."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import partial

import numpy as np

from ...engine import Refusal
from ...engine.arrays import Floats
from ...engine.errors import counted, listed, quoted
from ...engine.progress import checkpoint
from ..columns import Column, Text
from ..conditions import SIGNS, number_of
from ..table import Table
from . import dates, grouping, summaries
from .arguments import (
    Arguments,
    Computed,
    Function,
    as_numbers,
    categories,
    column_named,
    numbers,
    subject_of,
)
from .syntax import COMPARISONS, Call, Name, Node, Operation, Statement, names_in

_ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_OF_EACH_VALUE: Mapping[str, Callable[[Floats], Floats]] = {
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "floor": np.floor,
    "ceiling": np.ceil,
    "sin": np.sin,
    "cos": np.cos,
}
_OTHER_NAMES = {"standardize": "standardise", "center": "centre", "ln": "log", "ifelse": "if"}
_FIRST_DAY, _LAST_DAY = -719_162, 2_932_896
"""The years 1 to 9999, in days since 1970."""


def computed(table: Table, statement: Statement) -> tuple[Column | Text, str]:
    """Return the new column of a statement with one name, and a remark on how it was computed."""
    [name] = statement.names
    with np.errstate(all="ignore"):
        column, wording = _computed(table, statement.formula)
    remark = f"The column {quoted(name)} was computed as {wording or statement.source}."
    if column.is_blank.all():
        raise Refusal(
            f"{quoted(name)} would be missing in every row. Check the formula for a division by "
            "zero, and the columns for missing values."
        )
    if isinstance(column, Column):
        column = replace(column, values=np.ascontiguousarray(column.values), altered={})
        if count := 0 if wording else _count_undefined(column, table, statement.formula):
            remark += f" The formula had no value in {counted(count, 'row')} with complete data."
    return replace(column, name=name, about=""), remark


def _count_undefined(column: Column, table: Table, formula: Node) -> int:
    """Count the rows that are missing because of the formula, as after a division by zero."""
    is_undefined = column.is_blank.copy()
    for name in set(names_in(formula)):
        is_undefined &= ~table.every[name].is_blank
    return int(is_undefined.sum())


def arguments_of(table: Table, call: Call, example: str) -> Arguments:
    return Arguments(call, table, partial(_column, table), example)


def _computed(table: Table, node: Node) -> Computed:
    if not isinstance(node, Call):
        return Computed(_column(table, node))
    name = _OTHER_NAMES.get(node.function.lower(), node.function.lower())
    if name not in FUNCTIONS:
        raise _unknown_function(table, node.function)
    function = FUNCTIONS[name]
    column, wording = function.compute(
        arguments_of(table, replace(node, function=name), function.example)
    )
    return Computed(_finite(column), wording)


def _unknown_function(table: Table, name: str) -> Refusal:
    advice = f"The functions are {listed(sorted(FUNCTIONS))}."
    if longer := [each for each in table.every if each.startswith((f"{name}(", f"{name} ("))]:
        advice = f"To use the column, put its name between backticks: `{longer[0]}`."
    elif close := get_close_matches(name.lower()[:100], FUNCTIONS, 1):
        advice = f"Did you mean {close[0]}?"
    return Refusal(f"There is no function {quoted(name)}. {advice}")


def _column(table: Table, node: Node) -> Column | Text:
    checkpoint()
    match node:
        case float():
            return _finite(numbers(np.broadcast_to(node, table.rows)))
        case str():
            return categories(np.full(table.rows, 0.0 if node else np.nan), [node])
        case Name(name):
            return column_named(table, name)
        case Call():
            return _computed(table, node).column
        case Operation(sign, (left, right)) if sign in COMPARISONS:
            return _compared(table, sign, left, right)
        case Operation("and" | "or" | "not" as sign, operands):
            return numbers(_logical(sign, *(_truth(_column(table, n), sign) for n in operands)))
        case Operation("-", (operand,)):
            return numbers(-as_numbers(_column(table, operand), "The sign -").values)
        case Operation(sign, (left, right)) if sign in _ARITHMETIC:
            return _finite(_arithmetic(sign, *_two_sides(table, left, right)))
    raise Refusal(
        "Square brackets and the sign -> belong only inside a function, as in "
        'recode(x, [1, 2] -> "low").'
    )


def _finite(column: Column | Text) -> Column | Text:
    """What is infinite, or beyond the calendar, becomes missing."""
    if isinstance(column, Text):
        return column
    is_beyond = np.isinf(column.values)
    if column.is_date:
        is_beyond = (column.values < _FIRST_DAY) | (column.values >= _LAST_DAY + 1)
    if not is_beyond.any():
        return column
    return replace(column, values=np.where(is_beyond, np.nan, column.values))


def _two_sides(table: Table, left: Node, right: Node) -> tuple[Column | Text, Column | Text]:
    """Beside dates or labelled codes, a text in quotation marks is a date or a label."""

    def beside(node: Node, own: Column | Text, other: Column | Text) -> Column | Text:
        if not (isinstance(node, str) and node and isinstance(other, Column)):
            return own
        value = number_of(node, other, table.reading)
        return Column("", np.broadcast_to(value, table.rows), other.is_date)

    first, second = _column(table, left), _column(table, right)
    return beside(left, first, second), beside(right, second, first)


def _arithmetic(sign: str, left: Column | Text, right: Column | Text) -> Column:
    """Two dates differ by a number of days, and days can be added to a date."""
    if isinstance(left, Column) and isinstance(right, Column) and sign in "+-":
        dates = left.is_date + (right.is_date if sign == "+" else -right.is_date)
        if dates in (0, 1):
            unit = "days" if left.is_date and right.is_date else ""
            return Column("", _ARITHMETIC[sign](left.values, right.values), dates == 1, unit)
    first, second = (as_numbers(side, f"The sign {sign}") for side in (left, right))
    values = _ARITHMETIC[sign](first.values, second.values)
    # NumPy makes a missing value to the power 0 equal to 1.
    return numbers(np.where(first.is_blank | second.is_blank, np.nan, values))


def _compared(table: Table, sign: str, left: Node, right: Node) -> Column:
    """Return 1 where the comparison holds, and 0 where it does not."""
    if "" in (left, right):
        raise Refusal("To find the rows where a column is missing, write missing(x).")
    first, second = _two_sides(table, left, right)
    compare = SIGNS["=" if sign == "==" else sign]
    if isinstance(first, Column) and isinstance(second, Column) and first.is_date == second.is_date:
        holds = compare(first.values, second.values)
    elif isinstance(first, Text) and isinstance(second, Text):
        if sign not in ("==", "!="):
            raise Refusal("Text can be compared only with == and !=.")
        for word, other in ((left, second), (right, first)):
            if isinstance(word, str):
                grouping.require_word(other, word)
        places = np.append(first.cells.categories.get_indexer(second.cells.categories), -1)
        holds = compare(first.cells.codes, places[second.cells.codes])
    else:
        raise Refusal(
            f"The comparison {sign} has {_kind(first)} on its left and {_kind(second)} on its "
            'right. Put a text or a date in quotation marks, as in "2024-03-31".'
        )
    return numbers(np.where(first.is_blank | second.is_blank, np.nan, holds))


def _kind(column: Column | Text) -> str:
    return "text" if isinstance(column, Text) else "dates" if column.is_date else "numbers"


def _truth(column: Column | Text, user: str) -> Floats:
    values = as_numbers(column, f"“{user}”").values
    if ((values != 0) & (values != 1) & ~np.isnan(values)).any():
        raise Refusal(
            f"“{user}” needs a condition such as age >= 18, but {subject_of(column)} is not "
            "always 0 or 1."
        )
    return values


def _logical(sign: str, first: Floats, second: Floats | None = None) -> Floats:
    """As in R, a missing operand does not matter if the other one decides the result."""
    if second is None:
        return 1 - first
    deciding = float(sign == "or")
    return np.where((first == deciding) | (second == deciding), deciding, first * second)


def _if(arguments: Arguments) -> Computed:
    """An empty text in one of the two results means a missing value."""
    condition, *nodes = arguments.take(3, 3)
    truth = _truth(arguments.column(condition), "if")
    yes, no = map(arguments.column, nodes)
    if isinstance(yes, Text) and isinstance(no, Text):
        codes = [np.where(text.is_blank, np.nan, text.cells.codes) for text in (yes, no)]
        chosen = _chosen(truth, codes[0], codes[1] + yes.levels)
        return Computed(categories(chosen, [*yes.cells.categories, *no.cells.categories]))
    sides = [side for side, node in zip((yes, no), nodes, strict=True) if node != ""]
    if len({_kind(side) for side in sides}) > 1:
        raise Refusal(
            f"The two results of “if” must be of one kind, not {_kind(yes)} and {_kind(no)}."
        )
    values = [side.values if isinstance(side, Column) else np.array(np.nan) for side in (yes, no)]
    return Computed(Column("", _chosen(truth, *values), _kind(sides[0]) == "dates"))


def _chosen(truth: Floats, yes: Floats, no: Floats) -> Floats:
    return np.where(np.isnan(truth), np.nan, np.where(truth == 1, yes, no))


def _of_each_value(function: Callable[[Floats], Floats], arguments: Arguments) -> Computed:
    [node] = arguments.take(1, 1)
    return Computed(numbers(function(arguments.numbers(node).values)))


def _round(arguments: Arguments) -> Computed:
    node, *rest = arguments.take(1, 2)
    digits = arguments.count(rest[0], "the decimal places", -15, 15) if rest else 0
    return Computed(numbers(arguments.numbers(node).values.round(digits)))


FUNCTIONS: Mapping[str, Function] = {
    **{
        name: Function(partial(_of_each_value, function), f"{name}(x)")
        for name, function in _OF_EACH_VALUE.items()
    },
    "round": Function(_round, "round(x, 2)"),
    "if": Function(_if, 'if(age >= 18, "adult", "child")'),
    **summaries.FUNCTIONS,
    **grouping.FUNCTIONS,
    **dates.FUNCTIONS,
}
