"""Delimited text, as rows of cells."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO, TextIOWrapper
from itertools import chain
from typing import Any

import chardet

from ...engine import Refusal
from ...engine.errors import quoted
from ..reading import ENCODINGS, SEPARATORS
from .layout import Head
from .spellings import is_value

_SAMPLE_CHARACTERS, _SAMPLE_LINES = 1_000_000, 300
# Among more code pages, a few accents in a table of numbers are too little to tell by.
_USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_END = "\x1eend"


def encoding_of(content: bytes) -> str:
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_USUAL_ENCODINGS, compat_names=False
    )
    return (found["encoding"] or "cp1252").removesuffix("-sig")


def _lines(content: bytes, encoding: str) -> TextIOWrapper:
    # Bytes that one code page lacks are letters in another, which the user can then choose.
    errors = "replace" if encoding == "cp1252" else "strict"
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
    return TextIOWrapper(BytesIO(content), codec, errors, newline="")


def separator_of(content: bytes, encoding: str, name: str) -> str:
    """The first one, from the least likely to stand within a cell, that gives a table of values."""
    sample = list(_decoded(content, encoding, name, _SAMPLE_CHARACTERS))[:_SAMPLE_LINES]
    if any("\0\0" in line[:8] or "\x01" in line for line in sample[:3]):
        raise Refusal(
            f"{quoted(name)} is not text, nor a kind of file that Smoothlab reads. Save it as CSV, "
            "xlsx, ods, Parquet, SPSS or Stata."
        )
    for word, separator in SEPARATORS.items():
        if sample and sample[0].lstrip('"').startswith(f"sep={separator}"):
            return word
    heads = {word: Head(_tidy(sample, separator)) for word, separator in SEPARATORS.items()}
    splitting = [w for w, head in heads.items() if w == "none" or _splits(head, w)]
    order = sorted(splitting, key=lambda word: word == "space")
    valued = [word for word in order if heads[word].valued]
    named = [word for word in valued if word == "none" or _has_names(heads[word])]
    # Under a single name, “1,5” is one number; under none, it is two.
    if named == ["none"] and not all(heads[w].words(heads[w].filled[0]) for w in valued):
        named = []
    return (named or valued or order)[0]


def _splits(head: Head, word: str) -> bool:
    body = [head.rows[k] for k in head.filled[len(head.filled) // 2 :]]
    share = sum(len(row) > 1 for row in body) / max(len(body), 1)
    return share > 0.5 and (word != "space" or len({len(row) for row in body[:-1]}) <= 1)


def _has_names(head: Head) -> bool:
    first = next(filter(head.is_data, head.filled), 0)
    return any(len(head.rows[k]) > 1 for k in head.filled if k < first)


def _tidy(sample: Sequence[str], separator: str) -> list[list[str]]:
    try:
        return [[cell.strip() for cell in row] for row in _split(sample, separator)]
    except csv.Error:
        return []


def _split(text: Iterable[str], separator: str) -> Any:
    if separator == " ":
        text = (line.replace("\t", " ").rstrip() + "\n" for line in text)
    return csv.reader(text, delimiter=separator, skipinitialspace=True)


def _decoded(content: bytes, encoding: str, name: str, most: int = -1) -> Iterator[str]:
    try:
        text = _lines(content, encoding)
        yield from text if most < 0 else text.readlines(most)
    except UnicodeError:
        raise Refusal(f"{quoted(name)} is not {ENCODINGS[encoding]} text.") from None


def rows_of(content: bytes, encoding: str, separator: str, name: str) -> Iterator[list[str]]:
    """A `sep=` line comes as an empty row, so that the others keep their numbers."""
    previous, count = None, 0
    try:
        # A quotation that stays open swallows the mark at the end.
        text = chain(_decoded(content, encoding, name), [_END])
        reader, lines = _split(text, SEPARATORS[separator]), 0
        for row in reader:
            if reader.line_num > lines + 1 and _swallows_rows(row, SEPARATORS[separator]):
                raise Refusal(
                    f"In {quoted(name)}, a quotation mark in row {count + 1:,} takes in the rows "
                    "under it. Remove it, or save the file from a spreadsheet."
                )
            lines = reader.line_num
            if previous is not None:
                yield previous
            previous, count = row, count + 1
            if count == 1 and row and re.fullmatch("sep=.?", row[0].strip()):
                previous = []
    except csv.Error:
        previous, count = None, count + 1
    if previous != [_END]:
        raise Refusal(f"In {quoted(name)}, a quotation mark in row {count:,} is never closed.")


def _swallows_rows(row: Sequence[str], separator: str) -> bool:
    """Whether a cell of several lines is really whole rows between two stray quotation marks."""
    for first, *later in filter(None, map(str.splitlines, row)):
        if later and len(row) > 1:
            pieces = [line.split(separator) for line in (*later[:-1], first + later[-1])]
            if all(len(cells) == len(row) for cells in pieces) and all(
                any(map(is_value, line.split(separator))) for line in later
            ):
                return True
    return False
