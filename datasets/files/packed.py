"""Files that are not text: workbooks, Parquet, SPSS and Stata."""

import json
import os
import pickle
import re
import subprocess
import sys
import zipfile
from io import BytesIO
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...engine import Refusal
from ...engine.errors import quoted
from ...engine.progress import checkpoint
from ..limits import Limits
from . import worker

_SIGNATURES = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[\x00-\x1f]",
    "spss": rb"\$FL[23]",
    "stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
}
_FORMS = {"workbook": "a workbook", "parquet": "Parquet", "spss": "SPSS", "stata": "Stata"}
_MOST_SECONDS, _ROWS_AT_ONCE = 300, 20_000


def form_of(content: bytes) -> str:
    """By its first bytes, since a file's ending is often wrong."""
    return next((form for form, start in _SIGNATURES.items() if re.match(start, content)), "text")


def unpacked(content: bytes, form: str, name: str, sheet: str | None, limits: Limits) -> Any:
    """What `worker` finds in a workbook, or in an SPSS or Stata file."""
    if content.startswith(b"PK"):
        try:
            members = zipfile.ZipFile(BytesIO(content)).infolist()
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise _damaged(name, form) from None
        limits.require_unpacked(sum(member.file_size for member in members), name)
    request = json.dumps([form, sheet, vars(limits)]).encode() + b"\n"
    try:
        done = subprocess.run(
            [sys.executable, "-P", worker.__file__],
            input=request + content,
            capture_output=True,
            timeout=_MOST_SECONDS,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
    except subprocess.TimeoutExpired:
        raise Refusal(f"{quoted(name)} takes too long to unpack. Save it as CSV.") from None
    if re.search(rb"memory allocation|MemoryError|capacity overflow|Cell ?[Ll]imit", done.stderr):
        raise Refusal(
            f"{quoted(name)} spans more than the limit of {limits.cells:,} cells. Delete any stray "
            "cells far from the table, or keep only the columns or rows that you need."
        )
    if b"PasswordError" in done.stderr:
        raise Refusal(f"{quoted(name)} is locked with a password. Save a copy without one.")
    if done.returncode and b"opendocument" in content[:100]:  # its reader does not say which
        raise Refusal(
            f"{quoted(name)} is damaged, locked with a password, or spans more than the limit of "
            f"{limits.cells:,} cells. Save the table alone again, or as CSV."
        )
    if done.returncode:
        raise _damaged(name, form)
    found = pickle.loads(done.stdout)
    rows, columns = found.get("shape", (0, 0))
    limits.require_shape(rows, columns, name)
    limits.require_unpacked(len(done.stdout), name)
    return found


def parquet(content: bytes, name: str, limits: Limits) -> pd.DataFrame:
    import pyarrow.parquet as pq

    try:
        about = (plain := pq.ParquetFile(pa.BufferReader(content))).metadata
        limits.require_shape(about.num_rows, about.num_columns, name)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.require_unpacked(sum(group.total_byte_size for group in groups), name)
        flat = [each.name for each in plain.schema_arrow if not pa.types.is_nested(each.type)]
        # As a dictionary, a long text that fills a million rows is measured before it does.
        file = pq.ParquetFile(pa.BufferReader(content), read_dictionary=flat)
        batches, size = [], 0
        for batch in file.iter_batches(_ROWS_AT_ONCE, columns=flat, use_pandas_metadata=True):
            checkpoint()
            limits.require_unpacked(size := size + sum(map(_unpacked_size, batch.columns)), name)
            batches.append(batch)
        frame: pd.DataFrame = (
            pa.Table.from_batches(batches).to_pandas() if batches else pd.DataFrame()
        )
    except Refusal:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError):
        raise _damaged(name, "parquet") from None
    return frame


def _unpacked_size(cells: Any) -> int:
    values = cells.dictionary if pa.types.is_dictionary(cells.type) else None
    if values is None or pa.types.is_primitive(values.type):
        return int(cells.nbytes)
    return int(cells.nbytes + (pc.sum(pc.binary_length(values).take(cells.indices)).as_py() or 0))


def _damaged(name: str, form: str) -> Refusal:
    return Refusal(
        f"{quoted(name)} begins like {_FORMS[form]} but cannot be read as that. It may be damaged "
        "or cut short: save it again, or as CSV."
    )
