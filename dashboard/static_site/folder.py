"""Puts a built site into the instructor's folder, and touches nothing else that is there."""

import json
import os
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from ...engine import Refusal
from .files import FOLDER, checksum

PAGE = "index.html"
RECORD = "smoothlab-site.json"
"""It lists what Smoothlab wrote into the folder. The site itself does not read it."""
_VERSION = 1
_FILE_NAME = re.compile(r"[0-9a-f]{20}\.js")
_UNFINISHED = ".smoothlab-part"


@dataclass(frozen=True)
class _Written:
    pages: set[str] = field(default_factory=set)
    """The checksums that index.html may have. There are two while it is being replaced."""
    files: set[str] = field(default_factory=set)


def check_folder(out: Path) -> None:
    """Refuse a folder in which a site could not be written, or would replace somebody's file."""
    nearest = next(each for each in (out / FOLDER, out, *out.absolute().parents) if each.exists())
    if not nearest.is_dir():
        raise Refusal(f"“{nearest}” is a file. Choose another folder with --out.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise Refusal(f"You may not write to “{nearest}”. Choose another folder with --out.")
    page, pages = out / PAGE, _written_to(out).pages
    if os.path.lexists(page) and not (page.is_file() and checksum(page.read_bytes()) in pages):
        raise _not_ours(page)


def publish(page: str, files: Path, out: Path) -> None:
    """Write the page and a folder of its files. At every moment, `out` holds one whole site."""
    check_folder(out)
    before, content = _written_to(out), page.encode()
    missing = [path for path in files.iterdir() if not _is_copied(path, out / FOLDER / path.name)]
    for path in missing:
        if path.name not in before.files and os.path.lexists(out / FOLDER / path.name):
            raise _not_ours(out / FOLDER / path.name)
    ours = before.files | {path.name for path in missing}
    (out / FOLDER).mkdir(parents=True, exist_ok=True)

    _note(out, _Written(before.pages | {checksum(content)}, ours))
    for path in missing:
        shutil.copyfile(path, out / FOLDER / path.name)
    _replace(out / PAGE, content)
    unused = ours - {path.name for path in files.iterdir()}
    for name in unused:
        (out / FOLDER / name).unlink(missing_ok=True)
    _note(out, _Written({checksum(content)}, ours - unused))


def _is_copied(source: Path, target: Path) -> bool:
    return target.is_file() and target.read_bytes() == source.read_bytes()


def _written_to(out: Path) -> _Written:
    if not os.path.lexists(path := out / RECORD):
        return _Written()
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError):
        raise _not_ours(path) from None
    match record:
        case {"smoothlab_site": int(version)} if version > _VERSION:
            raise Refusal(
                f"A later release of Smoothlab built the site in “{out}”. Upgrade Smoothlab, or "
                "choose another folder with --out."
            )
        case {"smoothlab_site": 1, "pages": [*pages], "files": [*files]}:
            names = {name for name in map(str, files) if _FILE_NAME.fullmatch(name)}
            return _Written(set(map(str, pages)), names)
    raise _not_ours(path)


def _note(out: Path, written: _Written) -> None:
    record = {"pages": sorted(written.pages), "files": sorted(written.files)}
    _replace(out / RECORD, json.dumps({"smoothlab_site": _VERSION} | record, indent=0).encode())


def _replace(path: Path, content: bytes) -> None:
    """Write a file so that nobody can find it half written."""
    unfinished = path.with_name(path.name + _UNFINISHED)
    unfinished.write_bytes(content)
    unfinished.replace(path)


def _not_ours(path: Path) -> Refusal:
    return Refusal(
        f"Smoothlab did not write “{path}”, or the file was changed since, so it will not be "
        "replaced. Move that file away, or choose another folder with --out."
    )
