"""The files that a visitor has opened, and the text in which their browser's tab stores each."""

import json
import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass
from hashlib import sha256
from itertools import count

from ...datasets import Limits, Source
from .upload import unread, uploaded

PASTED_NAME = "pasted.txt"
"""The name that the page's script gives to a pasted table."""
MOST_FILES = 10
_VERSION = 1
_TAB_CHARACTERS = 4_000_000
"""For all files together. Browsers give a tab about 5 million, and the settings need some."""
_LARGEST_STORED = 20_000_000
"""In bytes. A larger file would seldom fit, so no time is spent on compressing it."""


def title_of(name: str) -> str:
    return "Pasted table" if name == PASTED_NAME else name


def fingerprint_of(source: Source) -> str:
    assert isinstance(source.content, bytes)
    return sha256(source.content).hexdigest()[:10]


@dataclass
class _File:
    source: Source
    label: str
    text: str
    """What the tab stores. It is blank if the file is too large, or is the server's own."""


class OpenedFiles:
    """Each goes by its fingerprint. Only the one used last keeps the table read from it."""

    def __init__(self) -> None:
        self._files: dict[str, _File] = {}
        """In the order of their last use."""
        self.in_tab: set[str] = set()

    @property
    def latest(self) -> str:
        return next(reversed(self._files), "")

    @property
    def labels(self) -> dict[str, str]:
        return {fingerprint: file.label for fingerprint, file in self._files.items()}

    def source(self, fingerprint: str) -> Source | None:
        return file.source if (file := self._files.get(fingerprint)) else None

    def named(self, name: str) -> str:
        """Return the fingerprint of the latest file of this name, or a blank."""
        return next((k for k, f in reversed(self._files.items()) if f.source.name == name), "")

    def use(self, fingerprint: str, source: Source) -> None:
        """Make this the latest file. The oldest make way if there are too many, or too large."""
        if (latest := self._files.get(self.latest)) and self.latest != fingerprint:
            latest.source = unread(latest.source)
        file = self._files.pop(fingerprint, None)
        if not file or file.source is not source:
            label = self._free_label(source)
            file = _File(source, label, _as_text(source, label))
            self.in_tab.discard(fingerprint)
        while len(self._files) >= MOST_FILES or self._bytes() > Limits.in_force().bytes:
            del self._files[next(iter(self._files))]
        self._files[fingerprint] = file

    def forget(self, fingerprint: str) -> None:
        self._files.pop(fingerprint, None)

    def to_store(self) -> list[tuple[str, str]]:
        """Return the files that fit in the tab, latest first, with the texts that it lacks."""
        fitting, page_state = [], _TAB_CHARACTERS
        for fingerprint, file in reversed(self._files.items()):
            if 0 < len(file.text) <= page_state:
                page_state -= len(file.text)
                fitting.append((fingerprint, "" if fingerprint in self.in_tab else file.text))
        return fitting

    def restore(self, text: str) -> None:
        """Take back a file that the tab stored. Raise ValueError if it is damaged or too large."""
        match json.loads(text):
            case {
                "version": 1,
                "name": str(name),
                "label": str(label),
                "is_pasted": bool(is_pasted),
                "content": str(packed),
            } if len(text) <= _TAB_CHARACTERS:
                source = uploaded(name, _unpacked(packed), is_pasted=is_pasted)
                fingerprint = fingerprint_of(source)
                self._files.setdefault(fingerprint, _File(source, label, text))
                self.in_tab.add(fingerprint)

    def _bytes(self) -> int:
        return sum(len(file.source.content) for file in self._files.values())

    def _free_label(self, source: Source) -> str:
        name, taken = title_of(source.name), self.labels.values()
        numbered = (f"{name} ({number})" for number in count(2))
        return next(label for label in numbered if label not in taken) if name in taken else name


def _as_text(source: Source, label: str) -> str:
    assert isinstance(source.content, bytes)
    if source.path or len(source.content) > _LARGEST_STORED:
        return ""
    about = {"version": _VERSION, "name": source.name, "label": label}
    packed = b64encode(zlib.compress(source.content, level=1)).decode()
    text = json.dumps(about | {"is_pasted": source.is_pasted, "content": packed})
    return text if len(text) <= _TAB_CHARACTERS else ""


def _unpacked(packed: str) -> bytes:
    unpacker, most = zlib.decompressobj(), min(_LARGEST_STORED, Limits.in_force().bytes)
    try:
        content = unpacker.decompress(b64decode(packed), most + 1)
    except zlib.error:
        raise ValueError("The stored file is damaged.") from None
    if not unpacker.eof or len(content) > most:
        raise ValueError("The stored file is cut short, or too large.")
    return content
