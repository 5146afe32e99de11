"""Files past the real limits are refused, by a process whose memory is capped."""

import io
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from smoothlab.datasets import Limits, read
from smoothlab.engine import Refusal

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1_200_000_000, resource.RLIM_INFINITY))
from smoothlab.dashboard.cli import main
sys.exit(main(["run", "density", "--data", sys.argv[1]]))
"""


def huge(path):
    with path.open("wb") as file:
        file.truncate(3 * 10**9)


def long(path):
    path.write_bytes(b"x\n" + b"1\n" * 6_000_000)


def wide(path):
    path.write_bytes((b"1," * 3_000_000 + b"\n") * 3)


def ragged(path):
    """Few bytes, which would fill many cells."""
    path.write_text(
        ",".join(f"c{j}" for j in range(15_000))
        + "\n"
        + ("1," * 15_000 + "\n") * 3
        + "1,1\n" * 500_000
    )


def swollen_workbook(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as member,
    ):
        for _ in range(101):
            member.write(bytes(10**7))


def far_corners(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["x", 1, 2, 3])
        sheet.write(1_000_000, 16_000, 4)


def repeated_cells(path):
    names = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table")
    )
    one = 'office:value-type="float" office:value="1"'
    cell = f'<table:table-cell table:number-columns-repeated="16000" {one}/>'
    row = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
    body = (
        f'<office:spreadsheet><table:table table:name="a">{row}</table:table></office:spreadsheet>'
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            "<office:document-content "
            f"{names}><office:body>{body}</office:body></office:document-content>",
        )


def dense_parquet(path):
    zeros = pa.array(np.zeros(1_000_000, np.int8))
    pq.write_table(pa.table({f"c{j}": zeros for j in range(101)}), path)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux holds a process to the cap.")
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (huge, "limit of 200 MB"),
        (long, "limit of 5,000,000 rows"),
        (wide, "limit of 20,000 columns"),
        (ragged, "limit of 100,000,000 cells"),
        (swollen_workbook, "unpacks to more than the limit"),
        (far_corners, "limit of 100,000,000 cells"),
        (repeated_cells, "limit of 100,000,000 cells"),
        (dense_parquet, "limit of 100,000,000 cells"),
    ],
)
def test_a_file_past_a_limit(make, cause, tmp_path):
    make(path := tmp_path / "file")
    done = subprocess.run([sys.executable, "-c", CAPPED, path], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr, (
        done.stderr
    )


def test_lines_count_whatever_ends_them():
    with pytest.raises(Refusal, match="limit of 5,000,000 rows"):
        read(b"a,b\r1,2\r" + b"\r" * 6_000_000)
    assert read(b"a,b\n1,2\n" + b"\n" * 5000 + b"3,5\n").column("b").values.tolist() == [2, 5]


def test_a_repeated_text_in_parquet_counts_each_time():
    cells = pa.DictionaryArray.from_arrays([0, 1, *[2] * 30_000], ["1", "2", "x" * 50_000])
    pq.write_table(pa.table({"a": cells}), file := io.BytesIO())
    with pytest.raises(Refusal, match="unpacks to more than the limit"):
        read(file.getvalue())


@pytest.mark.parametrize(("name", "most"), [("rows", 30), ("columns", 5), ("cells", 150)])
@pytest.mark.parametrize("form", ["csv", "excel", "parquet"])
def test_a_lowered_limit_holds_to_the_cell(monkeypatch, clean, name, most, form):
    getattr(clean, f"to_{form}")(file := io.BytesIO(), index=False)
    monkeypatch.setenv(Limits.variable(name), str(most))
    assert read(file.getvalue()).rows == 30
    monkeypatch.setenv(Limits.variable(name), str(most - 1))
    with pytest.raises(Refusal, match=f"limit of {most - 1} {name}"):
        read(file.getvalue())


def test_a_limit_cannot_be_raised(monkeypatch):
    monkeypatch.setenv("SMOOTHLAB_MAX_MB", "201")
    with pytest.raises(Refusal, match="from 1 to 200"):
        Limits.in_force()
