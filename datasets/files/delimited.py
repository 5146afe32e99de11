"""Delimited text, as rows of cells."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from itertools import chain, islice
from typing import Any

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...engine import Refusal
from ...engine.arrays import Indices
from ...engine.errors import quoted
from ..reading import ENCODINGS, SEPARATORS
from .layout import Head
from .spellings import is_value
from .values import Cells

Batch = tuple[Cells, Indices]
"""The cells of some rows, one after the other, and each row's length."""

_SAMPLE_CHARACTERS, _SAMPLE_LINES = 1_000_000, 300
# Among more code pages, a few accents in a table of numbers are too little to tell by.
_USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_LONGEST_LINE = 4_000_000
_END = "\x1eend"
_CELLS_AT_ONCE, _CHARACTERS_AT_ONCE = 1_000_000, 4_000_000


def encoding_of(content: bytes) -> str:
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_USUAL_ENCODINGS, compat_names=False
    )
    return (found["encoding"] or "cp1252").removesuffix("-sig")


@contextmanager
def _lines(content: bytes, encoding: str, name: str) -> Iterator[TextIOWrapper]:
    # Bytes that one code page lacks are letters in another, which the user can then choose.
    errors = "replace" if encoding == "cp1252" else "strict"
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
    try:
        yield TextIOWrapper(BytesIO(content), codec, errors, newline="")
    except UnicodeError:
        raise Refusal(f"{quoted(name)} is not {ENCODINGS[encoding]} text.") from None


def require_line_ends(content: bytes, name: str, most_columns: int) -> None:
    """A line is split whole, before its cells can be counted."""
    for start in range(0, len(content) - _LONGEST_LINE, _LONGEST_LINE):
        if all(content.find(end, start, start + _LONGEST_LINE + 1) < 0 for end in b"\r\n"):
            raise Refusal(
                f"{quoted(name)} has a line of more than {_LONGEST_LINE // 10**6} MB. Give each "
                f"row a line of its own, within the limit of {most_columns:,} columns."
            )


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
    with _lines(content, encoding, name) as text:
        yield from text if most < 0 else text.readlines(most)


class Rows:
    """A file's first rows one by one, and then the rest in batches."""

    def __init__(self, content: bytes, encoding: str, separator: str, name: str) -> None:
        self._content, self._encoding, self._separator = content, encoding, separator
        self.can_skip_cells = separator == "space"
        """Whether an empty cell leaves no trace, so that those after it move left."""
        self._name, self.first = name, _rows_of(content, encoding, separator, name)

    def after(self, count: int) -> Iterator[Batch]:
        """`count` is how many were taken from `first`."""
        if not _is_plain(self._content, self._encoding, self._separator):
            yield from batches(self.first)
            return
        with _lines(self._content, self._encoding, self._name) as text:
            list(islice(text, count))
            while lines := text.readlines(_CHARACTERS_AT_ONCE):
                bare = pc.replace_substring(pa.array(lines, pa.string()), '"', "")
                rows = pc.split_pattern(bare, SEPARATORS[self._separator])
                lengths = pc.list_value_length(rows).to_numpy().astype(np.intp)
                height = _CELLS_AT_ONCE // int(lengths.max()) + 1
                for start in range(0, len(rows), height):
                    yield rows.slice(start, height).flatten(), lengths[start : start + height]


def _is_plain(content: bytes, encoding: str, separator: str) -> bool:
    """Whether quotation marks only wrap simple cells, so that lines can be split all at once."""
    if separator == "space" or encoding not in ("utf-8", "cp1252"):
        return False
    ends = rf"\x{ord(SEPARATORS[separator]):02x}\r\n"
    cell = rf'(?:"[^"{ends}]*"|[^"{ends}]*)'
    pattern = rf"^(?:\xef\xbb\xbf)?{cell}(?:[{ends}]{cell})*$"
    return b'"' not in content or pc.match_substring_regex(pa.scalar(content), pattern).as_py()


def batches(rows: Iterator[Sequence[str]]) -> Iterator[Batch]:
    """The rows are not kept, since they would busy the garbage collector."""
    width = 1
    while True:
        cells: list[str] = []
        lengths = []
        for row in rows:
            cells += row
            lengths.append(length := len(row))
            if length > width:
                width = length
            if len(lengths) * width > _CELLS_AT_ONCE:
                break
        if not lengths:
            return
        yield pa.array(cells, pa.string()), np.array(lengths)


def _rows_of(content: bytes, encoding: str, separator: str, name: str) -> Iterator[list[str]]:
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
        raise Refusal(
            f"In {quoted(name)}, row {count + 1:,} has a quotation mark that is never closed, or a "
            f"cell of more than {csv.field_size_limit():,} characters."
        ) from None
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
