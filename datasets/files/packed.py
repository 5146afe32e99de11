"""Files that are not text: workbooks, Parquet, SPSS and Stata."""

import json
import os
import pickle
import re
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...engine import Refusal
from ...engine.errors import quoted
from ...engine.progress import checkpoint
from ..columns import Column
from ..limits import Limits
from . import worker

_SIGNATURES = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[\x00-\x1f]",
    "spss": rb"\$FL[23]",
    "stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
}
_FORMS = {
    "workbook": "a workbook",
    "parquet": "a Parquet file",
    "spss": "an SPSS file",
    "stata": "a Stata file",
}
_MOST_SECONDS, _ROWS_AT_ONCE = 300, 20_000
_SPSS_EPOCH, _STATA_EPOCH = -141_428, -3653  # 1582-10-14 and 1960-01-01, in days since 1970


def form_of(content: bytes) -> str:
    """Detect a file's format from its first bytes, since its extension is often wrong."""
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
        done = _run_worker(request + content)
    except subprocess.TimeoutExpired:
        raise Refusal(f"{quoted(name)} takes too long to unpack. Save it as CSV.") from None
    if re.search(rb"memory allocation|MemoryError|capacity overflow|Cell ?[Ll]imit", done.stderr):
        raise Refusal(
            f"{quoted(name)} spans more than the limit of {limits.cells:,} cells. Delete any "
            "cells that lie far outside the table, or keep only the columns and rows that you "
            "need."
        )
    if b"PasswordError" in done.stderr:
        raise Refusal(f"{quoted(name)} is locked with a password. Save a copy without one.")
    if done.returncode and b"opendocument" in content[:100]:  # its reader does not say which
        raise Refusal(
            f"{quoted(name)} is damaged, is locked with a password, or spans more than the limit "
            f"of {limits.cells:,} cells. Copy the table to a new file without a password, or save "
            "it as CSV."
        )
    if done.returncode:
        raise _damaged(name, form)
    found = pickle.loads(done.stdout)
    rows, columns = found.get("shape", (0, 0))
    limits.require_shape(rows, columns, name)
    limits.require_unpacked(len(done.stdout), name)
    return found


def _run_worker(request: bytes) -> subprocess.CompletedProcess[bytes]:
    """Run `worker` in a new process, and end it if its result is no longer wanted."""
    command, pipe = [sys.executable, "-P", worker.__file__], subprocess.PIPE
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    # Without `close_fds`, Python does not fork, which can crash on macOS after NumPy has run.
    process = subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=pipe, env=env, close_fds=os.name == "nt"
    )
    with process, ThreadPoolExecutor(1) as pool:
        try:
            output = pool.submit(process.communicate, request, _MOST_SECONDS)
            while wait([output], timeout=0.1).not_done:
                checkpoint()
            return subprocess.CompletedProcess(command, process.returncode, *output.result())
        finally:
            process.kill()


def with_format(column: Column, form: str) -> Column:
    """A column of SPSS or Stata as dates or as hours, if its display format says so."""
    values = column.values
    if re.match(r"[DM]?TIME", form):
        return replace(column, values=values / 3600, unit="hours", is_time=True)
    if re.fullmatch(r"%-?t[cC](HH|Hh|hH|hh|MM|mm|SS|ss|[ap]m|AM|[\W_s])+", form):
        return replace(column, values=values / 3_600_000, unit="hours", is_time=True)
    if re.match(r"[AEJS]?DATE|MOYR|QYR|WKYR|YMDHMS", form):
        return replace(column, values=values / 86_400 + _SPSS_EPOCH, is_date=True)
    if not (stata := re.match(r"%-?(?:t([cCdwmqh])|d)", form)):
        return column
    if (step := (stata[1] or "d").lower()) in "cd":
        days = values / (86_400_000 if step == "c" else 1) + _STATA_EPOCH
    else:  # periods since 1960. Stata's year has 52 weeks, and the first starts on 1 January.
        known = np.nan_to_num(values)
        months = known // 52 * 12 if step == "w" else known * {"m": 1, "q": 3, "h": 6}[step]
        days = (months - 120).astype("datetime64[M]").astype("datetime64[D]").astype(float)
        days += 7 * (known % 52) if step == "w" else 0
    return replace(column, values=np.where(column.is_blank, np.nan, days), is_date=True)


def parquet(content: bytes, name: str, limits: Limits) -> pd.DataFrame:
    import pyarrow.parquet as pq

    try:
        about = (plain := pq.ParquetFile(pa.BufferReader(content))).metadata
        limits.require_shape(about.num_rows, about.num_columns, name)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.require_unpacked(sum(group.total_byte_size for group in groups), name)
        flat = [each.name for each in plain.schema_arrow if not pa.types.is_nested(each.type)]
        # As a dictionary, a long text that fills a million rows is measured before it does.
        coded = [each.name for each in plain.schema_arrow if pa.types.is_dictionary(each.type)]
        options = {"read_dictionary": {*flat} - {*coded}, "coerce_int96_timestamp_unit": "us"}
        file = pq.ParquetFile(pa.BufferReader(content), **options)
        batches, size = [], 0
        for batch in file.iter_batches(_ROWS_AT_ONCE, columns=flat, use_pandas_metadata=True):
            checkpoint()
            limits.require_unpacked(size := size + sum(map(_unpacked_size, batch.columns)), name)
            batches.append(batch)
        whole = pa.Table.from_batches(batches) if batches else pa.table({})
        frame: pd.DataFrame = whole.to_pandas(date_as_object=False)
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
        f"{quoted(name)} looks like {_FORMS[form]}, but Smoothlab cannot read it. It may be "
        "damaged or incomplete. Save it again, or save it as CSV."
    )
