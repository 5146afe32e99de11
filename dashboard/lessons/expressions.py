"""A lesson's arithmetic on a lab's results. It is walked node by node, and never run as Python."""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from ...engine import Refusal
from ...engine.errors import listed, quoted
from ..core.parsing import parsed

_LONGEST = 400
_OPERATORS: Mapping[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def _peaks(heights: Any) -> int:
    """Local maxima that reach a hundredth of the highest."""
    rises = np.diff(heights, prepend=-np.inf, append=-np.inf) > 0
    return int((rises[:-1] & ~rises[1:] & (heights > np.nanmax(heights) / 100)).sum())


_OF_ONE: Mapping[str, Callable[[Any], Any]] = {
    "abs": np.abs,
    "sqrt": np.sqrt,
    "log": np.log,
    "exp": np.exp,
    "round": np.round,
    "sum": np.nansum,
    "mean": np.nanmean,
    "median": np.nanmedian,
    "count": len,
    "all": np.all,
    "any": np.any,
    "peaks": _peaks,
}
_OF_SEVERAL: Mapping[str, Callable[[Sequence[Any]], Any]] = {
    "min": lambda parts: min(map(np.nanmin, parts)),
    "max": lambda parts: max(map(np.nanmax, parts)),
    "at": lambda parts: np.interp(parts[2], parts[0], parts[1]),
    "where_min": lambda parts: parts[0][np.nanargmin(parts[1])],
    "where_max": lambda parts: parts[0][np.nanargmax(parts[1])],
}


def evaluate(text: str, names: Mapping[str, Any]) -> Any:
    """Lists count from 1, and a range of them holds both its ends.

    >>> float(evaluate("sum(shares[1:2]) / max(shares)", {"shares": [0.5, 0.25, 0.1]}))
    1.5
    """
    if len(text) > _LONGEST:
        raise Refusal(f"An expression can have up to {_LONGEST} characters.")
    try:
        with np.errstate(all="ignore"):
            return _value(_tree_of(text), names)
    except Refusal:
        raise
    except (SyntaxError, RecursionError, MemoryError):
        raise Refusal(f"{quoted(text)} is not a valid expression.") from None
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise Refusal(f"{quoted(text)} cannot be computed: {error}.") from None


@lru_cache(maxsize=2000)
def _tree_of(text: str) -> ast.expr:
    tree: ast.Expression = parsed(" ".join(text.split()), "eval")
    return tree.body


def holds(text: str, names: Mapping[str, Any]) -> bool:
    if not isinstance(truth := evaluate(text, names), bool | np.bool_):
        raise Refusal(f"{quoted(text)} is not a single condition, such as mise < 0.01.")
    return bool(truth)


def _value(node: ast.expr, names: Mapping[str, Any]) -> Any:
    def of(part: ast.expr) -> Any:
        return _value(part, names)

    match node:
        case ast.Name("true" | "false" as word):
            return word == "true"
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.Constant(str(word)):
            return word
        case ast.Name(name):
            return _part(names, name)
        case ast.Attribute(owner, name):
            return _part(of(owner), name)
        case ast.Subscript(owner, ast.Slice(first, last, None)):
            items = _listed(of(owner))
            return items[
                _index(of(first), items) if first else 0 : _index(of(last), items) + 1
                if last
                else None
            ]
        case ast.Subscript(owner, index):
            return _item(of(owner), of(index))
        case ast.UnaryOp(ast.Not(), operand):
            return np.logical_not(of(operand))
        case ast.UnaryOp(ast.USub(), operand):
            return -_numbers(of(operand))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_numbers(of(left)), _numbers(of(right)))
        case ast.BoolOp(joint, parts):
            return reduce(
                np.logical_and if isinstance(joint, ast.And) else np.logical_or, map(of, parts)
            )
        case ast.Compare(first, signs, rest) if all(type(sign) in _OPERATORS for sign in signs):
            sides = [of(first), *map(of, rest)]
            tests = zip(signs, sides, sides[1:], strict=False)
            return reduce(np.logical_and, (_OPERATORS[type(sign)](a, b) for sign, a, b in tests))
        case ast.Call(ast.Name(name), [argument], []) if name in _OF_ONE:
            return _OF_ONE[name](of(argument))
        case ast.Call(ast.Name(name), arguments, []) if name in _OF_SEVERAL:
            return _OF_SEVERAL[name](list(map(of, arguments)))
        case ast.Call(ast.Name(name)) if name not in _OF_ONE:
            known = listed([*_OF_ONE, *_OF_SEVERAL])
            raise Refusal(f"There is no function {quoted(name)}. The functions are {known}.")
    raise Refusal(f"{quoted(ast.unparse(node))} is not allowed in an expression.")


def _part(owner: Any, name: str) -> Any:
    """Only keys are looked up, never attributes. Of a list of records, it is each one's."""
    if isinstance(owner, Sequence) and owner and all(isinstance(each, Mapping) for each in owner):
        return _arrayed([_part(each, name) for each in owner])
    if not isinstance(owner, Mapping):
        raise Refusal(f"The value before {quoted(name)} has no named parts.")
    if name not in owner:
        raise Refusal(
            f"There is no {quoted(name)} here. The names are {listed([*map(str, owner)])}."
        )
    return _arrayed(owner[name])


def _item(owner: Any, index: Any) -> Any:
    if isinstance(index, str):
        return _part(owner, index)
    if isinstance(index, np.ndarray) and index.dtype == bool:
        return np.asarray(owner)[index]
    return _arrayed(_listed(owner)[_index(index, owner)])


def _index(position: Any, items: Any) -> int:
    if not (float(position).is_integer() and 1 <= abs(position) <= len(items)):
        raise Refusal(
            f"This list of {len(items):,} items has no item {position:g}. Lists count from 1, or "
            "from -1 at the end."
        )
    return int(position - 1 if position > 0 else len(items) + position)


def _listed(value: Any) -> Any:
    if isinstance(value, str | Mapping) or not hasattr(value, "__len__"):
        raise TypeError("only a list has numbered items")
    return value


def _arrayed(value: Any) -> Any:
    is_flat = isinstance(value, list | tuple) and all(map(np.isscalar, value))
    return np.array(value) if is_flat else value


def _numbers(value: Any) -> Any:
    return np.asarray(value, dtype=float)[()]
