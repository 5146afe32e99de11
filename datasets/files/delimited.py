"""Delimited text, as rows of cells. Python's `csv` module does all the splitting."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO, TextIOWrapper
from itertools import chain, islice
from typing import Any

import chardet

from ...engine import Refusal
from ...engine.errors import quoted
from ..questions import Ambiguity, Question
from ..reading import ENCODINGS, SEPARATORS
from .layout import Head
from .spellings import is_clear_unit, is_value

_SAMPLE_CHARACTERS, _SAMPLE_LINES, _LONGEST_LINE = 1_000_000, 300, 4_000_000
# Among more code pages, a few accents in a table of numbers are too little to tell by.
_USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_END = "\x1eend"


def encoding_of(content: bytes) -> str:
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_USUAL_ENCODINGS, compat_names=False
    )
    return re.sub("-(sig|le|be)$", "", found["encoding"] or "cp1252")


def _lines(content: bytes, encoding: str, name: str, most: int = -1) -> Iterator[str]:
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
    if codec == "utf-16" and not content.startswith((codecs.BOM_LE, codecs.BOM_BE)):
        # Digits and separators have a zero byte, whose place shows the byte order.
        codec += "-be" if content[:2000:2].count(0) > content[1:2000:2].count(0) else "-le"
    # Bytes that one code page lacks are letters in another, which the user can then choose.
    errors = "replace" if encoding == "cp1252" else "strict"
    text = TextIOWrapper(BytesIO(content), codec, errors, newline="")
    try:
        yield from text if most < 0 else text.readlines(most)
    except UnicodeError:
        raise Refusal(
            f"{quoted(name)} is not {ENCODINGS[encoding]} text. Give another encoding, such as "
            f"encoding={'utf-8' if encoding == 'utf-16' else 'cp1252'}."
        ) from None


def require_text(content: bytes, encoding: str, name: str, most_columns: int) -> None:
    """Refuse binary files, and lines so long that splitting them would take all the memory."""
    start = content[:4000].decode(encoding, "replace")
    if start.startswith(("%PDF", "{\\rtf")) or re.search("\x01|\0\0", start.rstrip("\0")):
        raise Refusal(
            f"{quoted(name)} is {'a PDF' if start.startswith('%PDF') else 'not text'}, and cannot "
            "be read as a table. Save the table as CSV, xlsx, ods, Parquet, SPSS or Stata."
        )
    for at in range(0, len(content) - _LONGEST_LINE, _LONGEST_LINE):
        if all(content.find(end, at, at + _LONGEST_LINE + 1) < 0 for end in b"\r\n"):
            raise Refusal(
                f"{quoted(name)} has a line of more than {_LONGEST_LINE // 10**6} MB. Give each "
                f"row a line of its own, within the limit of {most_columns:,} columns."
            )


def separator_of(content: bytes, encoding: str, name: str) -> str:
    """The first one, from the least likely to stand within a cell, that gives a table of values."""
    sample = list(islice(_lines(content, encoding, name, _SAMPLE_CHARACTERS), _SAMPLE_LINES))
    for word, separator in SEPARATORS.items():
        if sample and sample[0].lstrip('"').startswith(f"sep={separator}"):
            return word
    heads = {word: Head(_tidy(sample, separator)) for word, separator in SEPARATORS.items()}
    splitting = [w for w, head in heads.items() if w == "none" or _splits(head, w)]
    # A space may stand between thousands, if whole lines are numbers.
    are_numbers = all(is_value(row[0]) for row in heads["none"].body[:-1] if row)
    order = sorted(splitting, key=lambda word: word == ("space" if are_numbers else "none"))
    valued = [word for word in order if heads[word].valued]
    named = [word for word in valued if word == "none" or _has_names(heads[word])]
    # Under a single name, “1,5” is one number; under none, it is two.
    if named == ["none"] and not all(heads[w].words(heads[w].filled[0]) for w in valued):
        named = []
    return "none" if _is_one_column(sample, name) else (named or valued or order)[0]


def _is_one_column(sample: Sequence[str], name: str) -> bool:
    """Whether lines like “171,6” are single numbers, under a name like “Height, cm”."""
    first, *rest = [line.strip() for line in sample if line.strip()] or [""]
    is_prose = re.fullmatch(r'[^,;\t"]*[^\d,], ([^,;\t]+)', first)
    if not (is_prose and rest and all(re.fullmatch(r"-?\d+(,\d+)?|NA", line) for line in rest)):
        return False
    if is_clear_unit(is_prose[1]) or not all("," in line for line in rest):
        return True
    message = f"In {quoted(name)}, the comma in {quoted(rest[0])} may be a decimal mark."
    answers = {"none": "it is one number", "comma": "it is two numbers"}
    raise Ambiguity(Question("separator", message, option="separator", answers=answers))


def _splits(head: Head, word: str) -> bool:
    share = sum(len(row) > 1 for row in head.body) / max(len(head.body), 1)
    return share > 0.5 and (word != "space" or len({len(row) for row in head.body[:-1]}) <= 1)


def _has_names(head: Head) -> bool:
    first = next(filter(head.is_data, head.filled), 0)
    return any(len(head.rows[k]) > 1 for k in head.filled if k < first)


def _tidy(sample: Sequence[str], separator: str) -> list[list[str]]:
    try:
        return [[cell.strip().strip("\0\x1a") for cell in row] for row in _split(sample, separator)]
    except csv.Error:
        return []


def _split(text: Iterable[str], separator: str) -> Any:
    if separator == " ":
        text = (line.replace("\t", " ").rstrip() + "\n" for line in text)
    return csv.reader(text, delimiter=separator, skipinitialspace=True)


def rows_of(content: bytes, encoding: str, separator: str, name: str) -> Iterator[list[str]]:
    """A `sep=` line comes as an empty row, so that the others keep their numbers."""
    previous, count = None, 0
    try:
        # A quotation that stays open swallows the mark at the end.
        text = chain(_lines(content, encoding, name), [_END])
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
