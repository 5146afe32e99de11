"""The site's files. Each is named by its content, so a cached old file can never pass for a new."""

import gzip
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from ..plots.live import packed

FOLDER = "smoothlab-files"
"""It lies beside index.html, and holds all the other files of the site."""


def checksum(content: bytes) -> str:
    return sha256(content).hexdigest()[:20]


def write_script(folder: Path, script: str) -> str:
    """Write a script, and return its file's name."""
    content = script.encode()
    name = f"{checksum(content)}.js"
    (folder / name).write_bytes(content)
    return name


def write_data(folder: Path, data: object) -> str:
    """Write plain data and arrays for site_files.js, and return the file's name.

    The file is a script, because a page that was opened from a disk may load nothing else. It is
    compressed here, because many web spaces would not do that.
    """
    text, arrays = packed(data)
    content = gzip.compress(text.encode() + b"\n" + arrays, compresslevel=6, mtime=0)
    return write_script(folder, f'document.currentScript.data="{b64encode(content).decode()}"\n')
