"""Helpers for the tables that several views export."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from textwrap import wrap

from ....engine.arrays import Floats
from ...core.record import Columns, ExportedTable, RowValues
from ...plots.abridged import Abbreviation
from ...plots.arranging import cut_apart

_SHORTEST_HEADING, _LONGEST_HEADING, _MOST_LINES = 5, 18, 3
_SOFT_HYPHEN = "\N{SOFT HYPHEN}"
_SYLLABLE = re.compile(r"(?<=[a-z]{3})(?<![bcdfgpt](?=[hlr]))(?=([bcdfgpt][hlr]|[^aeiou])[aeiouy])")


def _hyphenated(word: str, most: int) -> str:
    """Let a word of over `most` letters break at the syllable that is nearest to its middle."""
    starts = [found.start() for found in _SYLLABLE.finditer(word[:-1])]
    if len(word) <= most or not starts:
        return word
    middle = min(starts, key=lambda start: abs(2 * start - len(word)))
    return f"{word[:middle]}{_SOFT_HYPHEN}{word[middle:]}"


def wrapped_width(heading: str) -> int:
    """Return the characters that a heading needs across, if it may take a few lines.

    >>> wrapped_width("State anxiety and worry"), wrapped_width("Openness")
    (9, 8)
    """
    words = heading.replace(_SOFT_HYPHEN, " ")
    width = max(map(len, words.split()), default=1)
    while len(wrap(words, width)) > _MOST_LINES:
        width += 1
    return width


def width_of(factor_names: Sequence[str], most: int = _LONGEST_HEADING) -> int:
    """Return the characters that columns of loadings need, if no heading has more than `most`."""
    return sum(min(max(wrapped_width(name), _SHORTEST_HEADING), most) for name in factor_names)


def headings(factor_names: Sequence[str], room: int) -> list[str]:
    """Return the names as column headings, which wrap or are cut to fit in `room` characters."""
    for most in range(_LONGEST_HEADING, _SHORTEST_HEADING - 1, -1):
        broken = [" ".join(_hyphenated(w, most) for w in name.split()) for name in factor_names]
        if width_of(broken, most) <= room:
            break
    return [
        Abbreviation(text if wrapped_width(text) <= most else cut, name)
        for name, text, cut in zip(factor_names, broken, cut_apart(factor_names, most), strict=True)
    ]


def noted(tables: Iterable[ExportedTable], note: str) -> list[ExportedTable]:
    """Return the tables with this note under each."""
    return [replace(table, note=note) for table in tables]


def by_factor(factor_names: Sequence[str], matrix: Floats, prefix: str = "") -> Columns:
    """Return a matrix's columns, each headed by the name of its factor."""
    return [(prefix + name, column) for name, column in zip(factor_names, matrix.T, strict=True)]


def score_columns(factor_names: Sequence[str], scores: Floats, scoring: str) -> RowValues:
    """Return factor scores under column names that begin with any name that the user gave."""
    kind = "regression" if scoring == "regression" else "Bartlett"
    return {
        f"{kind.capitalize()} score {name}" if name == f"F{k}" else f"{name} ({kind} score)": column
        for k, (name, column) in enumerate(by_factor(factor_names, scores), start=1)
    }
