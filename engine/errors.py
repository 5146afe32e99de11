"""Refusals, notices, and helpers for writing their messages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import isfinite

MOST_NAMES, _LONGEST_NAME = 6, 60


class Refusal(ValueError):
    """An input that cannot be computed. The message names the cause and the remedy."""


@dataclass(frozen=True)
class Notice:
    """A warning about a result. Programs test its `code`, and people read its `message`."""

    code: str
    message: str
    columns: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.message


def quoted(*names: str) -> str:
    """Return names in quotation marks, listed as in a sentence.

    >>> quoted("a", "b", "c")
    '“a”, “b” and “c”'
    """
    shown = [
        f"“{name}”" if len(name) <= _LONGEST_NAME else f"“{name[:_LONGEST_NAME]}…”"
        for name in names[:MOST_NAMES]
    ]
    if len(names) > MOST_NAMES:
        shown.append(f"{len(names) - MOST_NAMES:,} more")
    return listed(shown)


def listed(words: Sequence[str], joint: str = "and") -> str:
    """Join words with commas and a last `joint`."""
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, in the plural where needed."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def require_positive(name: str, value: float) -> None:
    """Refuse anything but a finite number above zero."""
    if not (isfinite(value) and value > 0):
        raise Refusal(f"{name} must be a number above 0, not {value:g}.")


def require_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Refuse a value that is not among the choices."""
    if value not in choices:
        options = listed([str(choice) for choice in choices], "or")
        raise Refusal(f"{name} must be {options}, not {quoted(str(value))}.")
