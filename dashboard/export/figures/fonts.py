"""Chooses the fonts of a figure, so that every letter of a user's names can be drawn."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from matplotlib import font_manager
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.ft2font import FT2Font

_ASKED_FOR_BY_JOURNALS = ("Arial", "Liberation Sans")
_BUNDLED = "DejaVu Sans"
"""It comes with Matplotlib, and has Greek, Cyrillic, Arabic, Hebrew and mathematical signs."""
_PLACEHOLDERS = "Last Resort High-Efficiency"
"""It has a box for every letter. If it is not named, Matplotlib logs the letters that it lacks."""


class Fonts(NamedTuple):
    families: list[str]
    """Each letter is drawn in the first of these that has it."""
    missing: str
    """The letters that no font on this computer has."""
    are_truetype: bool


def fonts_for(texts: Iterable[str]) -> Fonts:
    known = _families()
    families = [*[name for name in _ASKED_FOR_BY_JOURNALS if name in known][:1], _BUNDLED]
    missing = [c for c in dict.fromkeys("".join(texts)) if unicodedata.category(c) != "Cf"]
    for name in families:
        missing = _lacking(known[name], missing)
    if missing:
        lacks = {name: _lacking(entry, missing) for name, entry in known.items()}
        for name in sorted(lacks, key=lambda name: (len(lacks[name]), "Sans" not in name, name)):
            if len(left := [c for c in missing if c in lacks[name]]) < len(missing):
                families, missing = [*families, name], left
    are_truetype = all(_is_truetype(known[name]) for name in families)
    return Fonts([*families, *[_PLACEHOLDERS] * bool(missing)], "".join(missing), are_truetype)


@cache
def _families() -> dict[str, FontEntry]:
    """Return the upright font of each family that is nearest to the normal weight."""
    # Matplotlib lists the fonts once and for all, and so misses any that were installed later.
    for path in set(font_manager.findSystemFonts()) - {e.fname for e in fontManager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):  # such as a font of bitmaps
            fontManager.addfont(path)

    def distance(entry: FontEntry) -> int:
        return abs(int(font_manager.weight_dict.get(str(entry.weight), entry.weight)) - 400)

    return {
        entry.name: entry
        for entry in sorted(fontManager.ttflist, key=distance, reverse=True)
        if entry.style == "normal" and not entry.name.replace(" ", "").startswith((".", "LastRes"))
    }


def _lacking(entry: FontEntry, letters: list[str]) -> list[str]:
    try:
        font = FT2Font(entry.fname, face_index=entry.index)
    except (OSError, RuntimeError):  # it has been removed
        return letters
    return [letter for letter in letters if not font.get_char_index(ord(letter))]


def _is_truetype(entry: FontEntry) -> bool:
    """Only a font with TrueType outlines has a table `maxp` of version 1."""
    table = FT2Font(entry.fname, face_index=entry.index).get_sfnt_table("maxp")
    return table is not None and table["version"][0] == 1
