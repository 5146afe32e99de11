"""The workspace file: a ZIP archive of the settings as JSON, and the table as it was opened.

Nothing in it is code, and nothing in it is written to a disk.
"""

import json
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from ...datasets import Limits, Source
from ...engine import Refusal
from ...engine.errors import quoted
from ..export.figures.stored import StoredEdits
from .lab_session import Spelled
from .left_labs import MOST_LINKS
from .tab_storage import is_columns, is_texts
from .upload import uploaded

SUFFIX = ".smoothlab"
VERSION = 1
_SETTINGS = "workspace.json"
_MOST_SETTINGS_BYTES = 20_000_000
_ZIP_HEADER_BYTES = 30


@dataclass(frozen=True)
class Workspace:
    address: str
    """The link of the view that was shown."""
    links: Sequence[str]
    """How each lab was left on this table. The latest comes last."""
    columns: Mapping[str, Spelled]
    """For each sheet, the columns that the user chose, which go with them from lab to lab."""
    table: Source | None
    """The user's file. A simulation or a bundled table needs none."""
    figure_edits: StoredEdits = StoredEdits()


def is_workspace(file: Source) -> bool:
    """A workspace is also known by its first member, in case a mail program has renamed it."""
    return file.name.lower().endswith(SUFFIX) or (
        isinstance(file.content, bytes)
        and file.content.startswith(_SETTINGS.encode(), _ZIP_HEADER_BYTES)
    )


def as_bytes(workspace: Workspace) -> bytes:
    table = workspace.table
    settings = {
        "version": VERSION,
        "table": table and {"name": table.name, "is_pasted": table.is_pasted},
        "address": workspace.address,
        "links": workspace.links,
        "columns": workspace.columns,
        "figures": vars(workspace.figure_edits),
    }
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_SETTINGS, json.dumps(settings, indent=1))
        if table:
            assert isinstance(table.content, bytes)
            archive.writestr(_member_of(table.name), table.content)
    return buffer.getvalue()


def read_workspace(file: Source) -> Workspace:
    """Return the workspace in a file, or refuse the file if it is damaged or too large."""
    assert isinstance(file.content, bytes)
    Limits.in_force().require_size(len(file.content), file.name)
    try:
        with ZipFile(BytesIO(file.content)) as archive:
            return _workspace_in(archive, file.name)
    except Refusal:
        raise
    # A RuntimeError comes from a password, or from JSON that is nested too deeply.
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError):
        raise Refusal(
            f"{quoted(file.name)} cannot be opened as a Smoothlab workspace. It is damaged or "
            "incomplete, or another program made it. Copy the file again, or save it again."
        ) from None


def _workspace_in(archive: ZipFile, name: str) -> Workspace:
    match settings := json.loads(_unpacked(archive, _SETTINGS, _MOST_SETTINGS_BYTES)):
        case {"version": int(version)} if version > VERSION:
            raise Refusal(
                f"{quoted(name)} is a workspace of version {version}, but this release of "
                f"Smoothlab opens only version {VERSION}. Use a newer release."
            )
        case {
            "version": 1,
            "table": about,
            "address": str(address),
            "links": links,
            "columns": dict(columns),
        } if is_texts(links) and len(links) <= MOST_LINKS and is_columns(columns):
            table = None if about is None else _table_in(archive, about)
            return Workspace(
                address, links, columns, table, StoredEdits.read(settings.get("figures"))
            )
    raise ValueError("The settings are not those of a workspace.")


def _table_in(archive: ZipFile, about: object) -> Source:
    match about:
        case {"name": str(name), "is_pasted": bool(is_pasted)}:
            limits, member = Limits.in_force(), _member_of(name)
            limits.require_size(archive.getinfo(member).file_size, name)
            return uploaded(name, _unpacked(archive, member, limits.bytes), is_pasted=is_pasted)
    raise ValueError("The table is not described.")


def _member_of(name: str) -> str:
    """Return the table's place in the archive, from which any ZIP program can extract it."""
    return "table/" + re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)


def _unpacked(archive: ZipFile, name: str, most_bytes: int) -> bytes:
    member = archive.getinfo(name)
    # Only with these two methods does `read` unpack no more than it is asked for.
    if member.file_size > most_bytes or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError("Smoothlab writes no such member.")
    with archive.open(member) as content:
        return content.read(member.file_size + 1)
