"""Reads the files of a built site, as its scripts do."""

import gzip
import json
from base64 import b64decode
from pathlib import Path

COURSE = Path(__file__).parents[1] / "inputs" / "site-course"


def read_data(path):
    """Return the JSON of one of a site's files of data, and the bytes of its arrays."""
    text, _, arrays = gzip.decompress(b64decode(path.read_text().split('"')[1])).partition(b"\n")
    return json.loads(text), arrays


def contents_of(folder):
    """Return every file under a folder, by its path from there."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
