"""The language of formulas. A formula is parsed into a tree here, and is never run as Python."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...engine import Refusal
from ...engine.errors import quoted

MOST_TOKENS, _DEEPEST = 4000, 80
_BARE_NAME = r"[^\W\d][\w.]*"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<name>{_BARE_NAME}|`(?:[^`]|``)+`)
    |(?P<text>"(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”)
    |(?P<sign>->|\*\*|[<>=!]=|[-+*/^<>=()\[\],&|−×÷≤≥≠])
    |(?P<other>\S)""",
    re.VERBOSE,
)
_WORDS = ("and", "or", "not")
_OTHER_SPELLINGS = {"**": "^", "&": "and", "|": "or", "−": "-", "×": "*", "÷": "/"}
_OTHER_SPELLINGS |= {"≤": "<=", "≥": ">=", "≠": "!="}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_PRECEDENCE = {"->": 1, "or": 2, "and": 3, **dict.fromkeys(COMPARISONS, 5)}
_PRECEDENCE |= {"+": 6, "-": 6, "*": 7, "/": 7, "^": 9}
_PRECEDENCE_OF_PREFIXES = {"not": 4, "-": 8, "+": 8}


@dataclass(frozen=True)
class Name:
    """The name of a column."""

    name: str


@dataclass(frozen=True)
class Operation:
    """A sign with one operand, or with two."""

    sign: str
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple["Node", ...]
    options: Mapping[str, "Node"]


Node = float | str | Name | Operation | Call | tuple["Node", ...]
"""A tuple is a list in square brackets."""


class Statement(NamedTuple):
    """`NAMES = FORMULA`, or a formula alone."""

    names: tuple[str, ...]
    formula: Node
    source: str
    """The formula as it was written."""
    size: int
    """How many names, numbers and signs the formula has, apart from commas."""
    functions: tuple[str, ...] = ()
    """The function of each of its calls, in small letters."""


class _Token(NamedTuple):
    kind: str
    value: str
    start: int


def spelled_name(name: str) -> str:
    """Return a column's name as a formula writes it.

    >>> print(spelled_name("Sepal.Length"), spelled_name("body mass (g)"), spelled_name("or"))
    Sepal.Length `body mass (g)` `or`
    """
    is_bare = re.fullmatch(_BARE_NAME, name) and name not in _WORDS
    return name if is_bare else "`{}`".format(name.replace("`", "``"))


def spelled_text(text: str) -> str:
    """Return a text as a formula writes it. A quotation mark inside it is doubled."""
    return '"{}"'.format(text.replace('"', '""'))


def parse(text: str) -> Statement:
    """Parse a statement, or refuse it with the place of the mistake.

    >>> parse("half = `body mass` / 2").formula
    Operation(sign='/', operands=(Name(name='body mass'), 2.0))
    """
    return _Parser(text).statement()


def names_in(node: Node) -> Iterator[str]:
    """Yield the names of the columns that a formula reads."""
    if isinstance(node, Name):
        yield node.name
    for part in _parts(node):
        yield from names_in(part)


def _parts(node: Node) -> tuple[Node, ...]:
    match node:
        case Call(_, arguments, options):
            return (*arguments, *options.values())
        case Operation(_, parts) | tuple(parts):
            return parts
    return ()


def _require_shallow(depth: int) -> None:
    if depth > _DEEPEST:
        raise Refusal(
            f"A formula can have up to {_DEEPEST} operations that each wait for the one before. "
            "Split it into several new columns, or use row_sum for a long sum."
        )


def _tokens(text: str) -> Iterator[_Token]:
    for count, found in enumerate(_TOKEN.finditer(text)):
        kind, value = str(found.lastgroup), found[0]
        if count == MOST_TOKENS:
            raise Refusal(f"A formula can have up to {MOST_TOKENS:,} names, numbers and signs.")
        if kind == "other":
            if value in "`\"'“":
                raise Refusal(f"The formula has a quotation mark {value} that is never closed.")
            raise Refusal(
                f"A formula cannot contain the sign {quoted(value)}. If it is part of a column’s "
                "name, put the name between backticks, as in `weight (kg)`."
            )
        if kind == "sign" or value in _WORDS:
            kind, value = "sign", _OTHER_SPELLINGS.get(value, value)
        elif kind == "text" or value[0] == "`":
            value = value[1:-1].replace(2 * value[-1], value[-1])
        yield _Token(kind, value, found.start())
    yield _Token("end", "", len(text))


class _Parser:
    """A parser by precedence climbing. `depth` bounds its recursion."""

    def __init__(self, text: str) -> None:
        self._text, self._tokens, self._at = text, list(_tokens(text)), 0
        self._functions: list[str] = []

    def statement(self) -> Statement:
        names = self._new_names()
        rest = self._tokens[self._at :]
        formula = self._expression(0, depth=0)
        if self._next.kind != "end":
            raise self._mistake("a sign such as + or *")
        # A long sum is parsed in a loop, but it is computed by recursion.
        level, depth = [formula], 0
        while level := [part for node in level for part in _parts(node)]:
            _require_shallow(depth := depth + 1)
        size = sum(token[:2] != ("sign", ",") for token in rest)
        source = self._text[rest[0].start :].strip()
        return Statement(names, formula, source, size, tuple(self._functions))

    def _new_names(self) -> tuple[str, ...]:
        names = []
        while self._next.kind == "name":
            names.append(self._take().value)
            if self._skip("="):
                return tuple(names)
            if not self._skip(","):
                break
        self._at = 0
        return ()

    def _expression(self, weakest: int, depth: int) -> Node:
        _require_shallow(depth)
        left = self._operand(depth)
        while self._next.kind == "sign" and _PRECEDENCE.get(self._next.value, 0) > weakest:
            sign = self._take().value
            # Powers group from the right, and all other signs from the left.
            right = self._expression(_PRECEDENCE[sign] - (sign == "^"), depth + 1)
            if (
                sign in COMPARISONS
                and self._next.kind == "sign"
                and self._next.value in COMPARISONS
            ):
                raise Refusal("Join two comparisons with “and”, as in 18 <= age and age < 65.")
            left = Operation(sign, (left, right))
        return left

    def _operand(self, depth: int) -> Node:
        kind, value, _ = self._next
        if kind == "end" or (kind == "sign" and value not in ("(", "[", *_PRECEDENCE_OF_PREFIXES)):
            raise self._mistake("a column or a number")
        self._take()
        if kind == "number":
            return float(value)
        if kind == "text":
            return value
        if kind == "name":
            return self._call(value, depth) if self._skip("(") else Name(value)
        if value == "[":
            return tuple(self._expression(0, depth + 1) for _ in self._items_until("]"))
        if value == "(":
            inner = self._expression(0, depth + 1)
            if not self._skip(")"):
                raise self._mistake("a closing bracket")
            return inner
        operand = self._expression(_PRECEDENCE_OF_PREFIXES[value], depth + 1)
        if value == "-" and isinstance(operand, float):
            return -operand
        return operand if value == "+" else Operation(value, (operand,))

    def _call(self, function: str, depth: int) -> Call:
        self._functions.append(function.lower())
        arguments, options = [], {}
        for _ in self._items_until(")"):
            if self._next.kind == "name" and self._tokens[self._at + 1][:2] == ("sign", "="):
                option, _ = self._take(), self._take()
                options[option.value] = self._expression(0, depth + 1)
            else:
                arguments.append(self._expression(0, depth + 1))
        return Call(function, tuple(arguments), options)

    def _items_until(self, bracket: str) -> Iterator[None]:
        """Yield before each item of a list, and step over the commas and the closing bracket."""
        while not self._skip(bracket):
            yield
            if not self._skip(",") and self._next[:2] != ("sign", bracket):
                raise self._mistake("a comma or a closing bracket")

    @property
    def _next(self) -> _Token:
        return self._tokens[self._at]

    def _take(self) -> _Token:
        self._at += 1
        return self._tokens[self._at - 1]

    def _skip(self, sign: str) -> bool:
        if found := self._next[:2] == ("sign", sign):
            self._take()
        return found

    def _mistake(self, wanted: str) -> Refusal:
        token = self._next
        if token.kind == "end":
            return Refusal(f"The formula needs {wanted} at its end.")
        advice = ""
        if token.kind == "sign" and token.value == "=":
            advice = " To compare two values, write ==."
        elif token.kind != "sign" and self._tokens[self._at - 1].kind in ("name", "number"):
            advice = (
                " Put a name between backticks if it has spaces or starts with a digit, as in "
                "`body mass`."
            )
        place = quoted(self._text[token.start :][:20].strip())
        return Refusal(f"The formula needs {wanted} before {place}.{advice}")
