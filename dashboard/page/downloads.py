"""What the export dialog lists, and the files that it asks for."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import Any

from ..core.lab import Lab
from ..core.pinned import PinnedResult
from ..core.source import UPLOAD
from ..export.files import File, files_of
from ..export.methods import paragraph
from ..export.paper import rewordings

_LONGEST_STEM = 60


def exported(
    lab: Lab, pinned_result: PinnedResult | None, wanted: Collection[str]
) -> tuple[dict[str, Any], list[tuple[str, bytes]]]:
    files, prefix = list(files_of(lab, pinned_result)), _prefix(lab)
    saved_as = {file.name: prefix + file.name for file in files}
    # The script reads a file, which the visitor lacks if it was pasted or is the course's.
    if (source := lab.source.opened_file) and (source.is_pasted or lab.source.data != UPLOAD):
        content, saved_as["table"] = source.content, source.name
        assert isinstance(content, bytes)
        files.append(File("table", "Code", "The data file that the code reads", lambda: content))
    listing = {
        "prefix": prefix,
        "files": [[file.section, file.title, file.form, file.name] for file in files],
        "rewordings": list(rewordings(lab, lab.view()).items()),
        "methods": paragraph(lab),
    }
    return listing, [(saved_as[f.name], f.content()) for f in files if f.name in wanted]


def _prefix(lab: Lab) -> str:
    """The data's name, but for the characters that some system's file names cannot hold."""
    name = (
        PurePosixPath(lab.source.file.replace("/", "_")).stem
        if lab.source.data == UPLOAD and lab.source.file
        else lab.source.data
    )
    stem = re.sub(r'[\x00-\x1f<>:"\\|?*]', "_", name)[:_LONGEST_STEM].strip(". ")
    return f"{stem}-{lab.key}-"
