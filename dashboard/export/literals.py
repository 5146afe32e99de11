"""Values as Python source. This is the only way for a user's text to get into a script."""

from collections.abc import Mapping, Sequence
from math import isfinite

import numpy as np

from ...datasets import RowSet

_WIDTH = 76


def literal(value: object) -> str:
    """Return the source of a plain value, or raise TypeError.

    >>> print(literal({"x": (1.5, float("inf")), "it's": ["a"]}))
    {'x': (1.5, float('inf')), "it's": ['a']}
    """
    match value:
        case np.generic():
            return literal(value.item())
        case RowSet():
            return f"datasets.{value!r}"
        case str():
            return repr(str(value))
        case float() if not isfinite(value):
            return f"float('{value}')"
        case None | int() | float():
            return repr(value)
        case Mapping():
            return bracketed("{", [f"{literal(k)}: {literal(v)}" for k, v in value.items()], "}")
        case tuple([only]):
            return f"({literal(only)},)"
        case tuple():
            return bracketed("(", [literal(item) for item in value], ")")
        case list():
            return bracketed("[", [literal(item) for item in value], "]")
    raise TypeError(f"A {type(value).__name__} cannot be written as Python source.")


def keywords(options: Mapping[str, object]) -> list[str]:
    """Return the arguments of a call. Those that are None are left out."""
    return [f"{name}={literal(value)}" for name, value in options.items() if value is not None]


def bracketed(start: str, items: Sequence[str], end: str) -> str:
    """Return the items between brackets, on several lines if one would be too long."""
    if len(line := start + ", ".join(items) + end) <= _WIDTH and "\n" not in line:
        return line
    lines: list[str] = []
    # Short items, such as names and numbers, share lines.
    is_short = all(len(item) <= _WIDTH // 3 and not {*item} & {*"=:"} for item in items)
    for item in items:
        if lines and is_short and len(lines[-1]) + len(item) < _WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{item},")
    return "\n    ".join([start, *(line.replace("\n", "\n    ") for line in lines)]) + f"\n{end}"
