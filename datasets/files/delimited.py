"""Delimited text, as columns of cells. Arrow's CSV reader does all the splitting."""

import codecs
import re

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ...engine import Refusal
from ...engine.arrays import Mask, blocks
from ...engine.errors import quoted
from ...engine.progress import tracked
from ..limits import Limits
from ..questions import Ambiguity, Question
from ..reading import ENCODINGS, SEPARATORS
from .cell_bytes import GrowingCells, bytes_of, count_of
from .layout import Head
from .spellings import is_clear_unit, is_value
from .values import Cells, matches

_SAMPLE_BYTES, _SAMPLE_LINES, _LONGEST_LINE, _HEAD_CELLS = 1_000_000, 300, 4_000_000, 200_000
# Text is split in pieces, which shows the progress and saves memory. Each needs many rows.
_PIECE_BYTES, _PIECE_BYTES_A_COLUMN = 2_000_000, 20_000
# Among more code pages, a few accents in a table of numbers are too little to tell by.
_USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_INVISIBLE = " \t\r\n\0\x1a\xa0\u200b\u202f\u3000\ufeff"


def encoding_of(content: bytes) -> str:
    # After the start, a stretch of plain ASCII tells nothing more, and detection is slow.
    pieces = (content[block] for block in blocks(len(content), _SAMPLE_BYTES))
    telling = b"".join(piece for k, piece in enumerate(pieces) if not (k and piece.isascii()))
    found = chardet.detect(
        telling, max_bytes=len(telling) + 1, include_encodings=_USUAL_ENCODINGS, compat_names=False
    )
    return re.sub("-(sig|le|be)$", "", found["encoding"] or "cp1252")


def as_utf8(content: bytes, encoding: str, name: str) -> bytes:
    """The text in UTF-8. Binary files are refused, and so are lines too long to be a row."""
    start, codec = content[:4000].decode(encoding, "replace"), encoding
    if start.startswith(("%PDF", "{\\rtf")) or re.search("\x01|\0\0", start.rstrip("\0")):
        raise Refusal(
            f"{quoted(name)} is {'a PDF' if start.startswith('%PDF') else 'not a text file'}, so "
            "Smoothlab cannot read it as a table. Save the table as CSV, xlsx, ods, Parquet, SPSS "
            "or Stata."
        )
    for at in range(0, len(content) - _LONGEST_LINE, _LONGEST_LINE):
        if all(content.find(end, at, at + _LONGEST_LINE + 1) < 0 for end in b"\r\n"):
            raise Refusal(
                f"{quoted(name)} has a line of more than {_LONGEST_LINE // 10**6} MB. Put each "
                f"row on its own line, and keep to the limit of {Limits.in_force().columns:,} "
                "columns."
            )
    if codec == "utf-16" and not content.startswith((codecs.BOM_LE, codecs.BOM_BE)):
        # Digits and separators have a zero byte, whose place shows the byte order.
        codec += "-be" if content[:2000:2].count(0) > content[1:2000:2].count(0) else "-le"
    if encoding == "utf-8" and content.isascii():
        return content
    try:
        # Bytes that one code page lacks are letters in another, which the user can then choose.
        text = content.decode(codec, "replace" if encoding == "cp1252" else "strict")
    except UnicodeError:
        raise Refusal(
            f"{quoted(name)} is not {ENCODINGS[encoding]} text. Choose another encoding, such as "
            f"encoding={'utf-8' if encoding == 'utf-16' else 'cp1252'}."
        ) from None
    return (content if encoding == "utf-8" else text.encode()).removeprefix(codecs.BOM_UTF8)


def separator_of(text: bytes, name: str) -> str:
    """Detect the separator: the first that gives a table of values, trying the rarest first."""
    for word, separator in SEPARATORS.items():
        if text.startswith((f"sep={separator}".encode(), f'"sep={separator}'.encode())):
            return word
    heads = {word: _sample(text, word) for word in SEPARATORS}
    splitting = [w for w, head in heads.items() if w == "none" or _splits(head, w)]
    # A space may stand between thousands, if whole lines are numbers.
    are_numbers = all(is_value(row[0]) for row in heads["none"].body[:-1])
    order = sorted(splitting, key=lambda word: word == ("space" if are_numbers else "none"))
    valued = [word for word in order if heads[word].valued]
    named = [word for word in valued if word == "none" or _has_names(heads[word])]
    # Under a single name, “1,5” is one number; under none, it is two.
    if named == ["none"] and not all(heads[w].words(heads[w].filled[0]) for w in valued):
        named = []
    return "none" if _is_one_column(heads["none"], name) else (named or valued or order)[0]


def _is_one_column(lines: Head, name: str) -> bool:
    """Whether lines like “171,6” are single numbers, under a name like “Height, cm”."""
    first, *rest = [lines.rows[k][0] for k in lines.filled] or [""]
    is_prose = re.fullmatch(r'[^,;\t"]*[^\d,], ([^,;\t]+)', first)
    if not (is_prose and rest and all(re.fullmatch(r"-?\d+(,\d+)?|NA", line) for line in rest)):
        return False
    if is_clear_unit(is_prose[1]) or not all("," in line for line in rest):
        return True
    message = (
        f"In {quoted(name)}, the comma in {quoted(rest[0])} may be a decimal mark, or it may "
        "separate two columns."
    )
    answers = {"none": "it is one number", "comma": "it is two numbers"}
    raise Ambiguity(Question("separator", message, option="separator", answers=answers))


def _splits(head: Head, word: str) -> bool:
    share = sum(len(row) > 1 for row in head.body) / max(len(head.body), 1)
    return share > 0.5 and (word != "space" or len({len(row) for row in head.body[:-1]}) <= 1)


def _has_names(head: Head) -> bool:
    first = next(filter(head.is_data, head.filled), 0)
    return any(len(head.rows[k]) > 1 for k in head.filled if k < first)


def _sample(text: bytes, separator: str) -> Head:
    """The first rows, cut off just past the greatest width that a table may have."""
    mark, most = SEPARATORS[separator].encode(), Limits.columns + 2
    start = text[:_SAMPLE_BYTES].decode(errors="ignore").encode()  # without a broken letter
    tidy = _tidy(b"\n".join(start.splitlines()[:_SAMPLE_LINES]), separator)
    cut = b"\n".join(mark.join(line.split(mark, most)[:most]) for line in tidy.splitlines())
    if (rows := SplitText(cut, separator, 1)).ends_in_quotation:
        rows = SplitText(cut + b'"', separator, 1)
    return Head(rows.first(_SAMPLE_LINES))


def _tidy(text: bytes, separator: str) -> bytes:
    """Remove what Arrow would misread: a `sep=` line, and spaces that only align the cells."""
    if line := re.match(rb'"?sep=.?"?[,;\t ]*(?=[\r\n])', text):
        text = text[line.end() :]
    if separator == "space":
        text = b"\n".join(b" ".join(line.split()) for line in text.splitlines())
        return re.sub(rb"(?m)^#( |(?=[A-Za-z]+ ))", b"#\t", text)  # a comment's mark is no cell
    if not (b'"' in text and b" " in text and b' "' in text):  # one byte is far quicker to find
        return text
    quoted_cell = rf'(^|[\r\n{SEPARATORS[separator]}]) *("(?:[^"]|"")*"?)'
    return bytes(pc.replace_substring_regex(text, quoted_cell, r"\1\2").as_py())


def rows_of(text: bytes, separator: str, name: str, limits: Limits) -> "SplitText":
    sample = _sample(text, separator)
    for row in sample.rows:  # a trailing separator makes no column
        limits.require_shape(1, len(row) - (row[-1] == ""), name)
    width = int(np.median([len(row) for row in sample.body] or [1]))
    codes = np.frombuffer(text, np.uint8)
    line_ends = [count_of(codes, end) if end.encode() in text else 0 for end in "\r\n"]
    lines = max(line_ends) - _SAMPLE_LINES
    limits.require_shape(lines, 1, name)
    limits.require_shape(lines // 2, width - 1, name)  # a cell may have several lines
    rows = SplitText(_tidy(text, separator), separator, width, sum(line_ends))
    limits.require_shape(1, int(rows.lengths.max(initial=0)) - 1, name)
    if rows.ends_in_quotation:
        last = len(rows.lengths) + 1
        raise Refusal(
            f"In {quoted(name)}, a quotation mark in row {last:,} is never closed. Remove it, or "
            "add the closing mark."
        )
    if b'"' in text and (cell := rows.multirow_cell()):
        raise Refusal(
            f"In {quoted(name)}, the quotation mark before {quoted(cell.splitlines()[0])} joins "
            "several rows into one cell. Remove it, or save the file again from a spreadsheet."
        )
    return rows


def _trimmed(cells: Cells) -> Cells:
    codes = bytes_of(cells)[0]
    is_all_visible = codes.min(initial=ord("!")) > ord(" ") and codes.max(initial=0) < 128
    cells = cells if is_all_visible else pc.utf8_trim(cells, _INVISIBLE)
    return cells.fill_null("") if cells.null_count else cells


class SplitText:
    """Text that has been split into cells.

    Arrow reads only rows of one width. It hands back the others, which are padded and read again.
    """

    def __init__(self, text: bytes, separator: str, width: int, line_ends: int = 0) -> None:
        """A count of the text's `line_ends` limits the memory that is reserved for its rows."""
        self.separator, self._odd = SEPARATORS[separator], list[csv.InvalidRow]()
        self.is_quoted = text.startswith(b'"')
        size, start = max(_PIECE_BYTES, width * _PIECE_BYTES_A_COLUMN), 0
        most_rows = (line_ends or len(text)) + 2
        columns, odd = [GrowingCells(most_rows) for _ in range(width)], list[Mask]()
        for least in tracked(range(size, len(text) + size + 1, size), "Reading the rows"):
            if odd and start >= min(least, len(text)):
                continue
            table, is_odd, start = self._piece(text, start, least, width)
            for column, cells in zip(columns, table.columns, strict=True):
                column.extend(cells, share=(start + 1) / (len(text) + 1))
            odd.append(is_odd)
        self._even = pa.table([column.cells() for column in columns], table.column_names)
        self._is_odd = np.concatenate(odd)
        lengths = np.full(len(self._is_odd), width)
        lengths[self._is_odd] = [row.actual_columns for row in self._odd]
        self.lengths = lengths[:-1]

    def _piece(self, text: bytes, start: int, least: int, width: int) -> tuple[pa.Table, Mask, int]:
        """Read whole rows up to `least` or beyond. Return the even, which are odd, and the end."""
        while True:
            stop = text.find(b"\n", least) + 1 or len(text)
            is_last = stop == len(text)
            # A quotation that stays open includes the empty row that is added here.
            ending = b"\r\n\r\n" if is_last else b"\r\n"
            even, odd = self._split(b"".join([memoryview(text)[start:stop], ending]), width)
            is_odd = np.zeros(len(even) + len(odd), dtype=bool)
            is_odd[[row.number - 1 for row in odd]] = True
            self.ends_in_quotation = is_odd[-1] or bool(even[-1][-1].as_py())
            if is_last or not self.ends_in_quotation:
                self._odd += odd
                return (even, is_odd, stop) if is_last else (even[:-1], is_odd[:-1], stop)
            least = stop + (stop - start)

    def _split(self, text: bytes, width: int) -> tuple[pa.Table, list[csv.InvalidRow]]:
        odd: list[csv.InvalidRow] = []

        def set_aside(row: csv.InvalidRow) -> str:
            odd.append(row)
            return "skip"

        names = list(map(str, range(width)))
        reading = csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text))
        parsing = csv.ParseOptions(delimiter=self.separator, invalid_row_handler=set_aside)
        parsing.newlines_in_values, parsing.ignore_empty_lines = True, False
        as_text = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), null_values=[])
        as_text.check_utf8 = False  # `as_utf8` has done that
        return csv.read_csv(pa.BufferReader(text), reading, parsing, as_text), odd

    def _between(self, start: int, stop: int) -> pa.Table:
        is_odd, before = self._is_odd[start:stop], int(self._is_odd[:start].sum())
        even = self._even.slice(start - before, int((~is_odd).sum()))
        if not (odd := self._odd[before : before + is_odd.sum()]):
            return even
        width = max(row.actual_columns for row in odd)
        padded = "".join(f"{r.text}{self.separator * (width - r.actual_columns)}\n" for r in odd)
        both = [even, self._split(padded.encode(), width)[0]]
        order = np.argsort(np.argsort(is_odd, kind="stable"))
        return pa.concat_tables(both, promote_options="default").take(order)

    def columns(self, start: int) -> list[Cells]:
        """The cells from this row on, with empty ones at the end of a short row."""
        columns = self._between(start, len(self.lengths)).columns
        return [_trimmed(c.chunk(0) if c.num_chunks == 1 else c.combine_chunks()) for c in columns]

    def first(self, count: int, at_least: int = 0) -> list[list[str]]:
        """Up to `count` rows, and fewer of a wide table."""
        count = min(count, _HEAD_CELLS // int(self.lengths[:count].max(initial=1)) + 1)
        lengths = self.lengths[: max(count, at_least)]
        rows = zip(*self._between(0, len(lengths)).to_pydict().values(), strict=True)
        return [
            [c.strip(_INVISIBLE) for c in row[:n]] for row, n in zip(rows, lengths, strict=True)
        ]

    def multirow_cell(self) -> str | None:
        """A cell that is really whole rows between two stray quotation marks."""
        for cells in self._even.columns if self._even.num_columns > 1 else ():
            if all(bytes_of(part)[0].min(initial=255) > ord("\r") for part in cells.chunks):
                continue
            for cell in cells.filter(matches(cells, r"[\r\n].")).to_pylist():
                first, *later = (line.split(self.separator) for line in cell.splitlines())
                widths = {len(first + later[-1]) - 1, *map(len, later[:-1])}
                fits = widths == {self._even.num_columns}
                if fits and all(any(map(is_value, line)) for line in later):
                    return str(cell)
        return None
