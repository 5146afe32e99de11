"""A large file is split in pieces, and its plain cells are passed over. Neither changes a table."""

import csv
import io
import tracemalloc

import pytest

from smoothlab.datasets import Limits, read
from smoothlab.datasets.files import delimited, spellings


@pytest.mark.parametrize("size", [1, 7, 40, 10_000])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_pieces_give_the_rows_that_pythons_csv_module_gives(size, end, monkeypatch):
    monkeypatch.setattr(delimited, "_PIECE_BYTES", size)
    monkeypatch.setattr(delimited, "_PIECE_BYTES_A_COLUMN", 0)
    lines = ["title", "a,b,c", '1,"two\n\nmore, lines",3', '4,5" nail,6', "7,8", "é,,longer,9"] * 3
    text = end.join(lines)
    wanted = list(csv.reader(io.StringIO(text, newline="")))
    rows = delimited.SplitText(text.encode(), "comma", 3)
    assert rows.first(100) == wanted and not rows.ends_in_quotation
    assert delimited.SplitText(
        f'{text}{end}1,"open{end * 9}'.encode(), "comma", 3
    ).ends_in_quotation


def test_short_rows_at_the_start_reserve_no_memory_for_rows_that_never_come(monkeypatch):
    monkeypatch.setattr(delimited, "_PIECE_BYTES", 20_000)
    monkeypatch.setattr(delimited, "_PIECE_BYTES_A_COLUMN", 0)
    short, long = b"1," * 19 + b"2\n", b"1," * 19 + b"w" * 2000 + b"\n"
    content = short * 400 + b"\n" * 20_000 + long * 1000
    tracemalloc.start()
    rows = delimited.rows_of(content, "comma", "sparse.csv", Limits())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(rows.lengths) >= 21_400 and peak < 5 * len(content)


def test_no_word_for_a_blank_ends_in_a_digit():
    assert not [word for word in spellings.BLANK_AMONG_VALUES if word[-1:].isdigit()]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_decides_its_encoding(encoding, monkeypatch):
    monkeypatch.setattr(delimited, "_SAMPLE_BYTES", 1000)
    table = read(
        ("x,town\n" + "1,Basel\n" * 999 + "2,Zürich\n" + "3,Bern\n" * 999).encode(encoding)
    )
    assert table.reading.encoding == encoding
    assert list(table.texts["town"].cells.categories) == ["Basel", "Bern", "Zürich"]
