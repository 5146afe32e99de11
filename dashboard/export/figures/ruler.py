"""Measures and wraps the text of a figure. All lengths are in points."""

from collections.abc import Sequence
from typing import Any

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

SMALLEST_TYPE = 5.0
LINE = 1.2
"""The height of a line, as a multiple of the size of its type."""


class Ruler:
    def __init__(self, families: Sequence[str]) -> None:
        self._font: Any = FontProperties(family=list(families), size=100)
        self._ems: dict[str, float] = {"": 0}

    def width(self, text: str, size: float) -> float:
        """Return the width of a text's longest line."""
        lines = text.split("\n")
        for line in set(lines) - self._ems.keys():
            width, _, _ = text_to_path.get_text_width_height_descent(line, self._font, False)
            self._ems[line] = width / 100
        return size * max(self._ems[line] for line in lines)

    def wrapped(self, text: str, size: float, room: float) -> str:
        """Break a text between its words, or inside a word that is longer than a line."""
        lines = [""]
        for word in text.split(" "):
            if self.width(joined := f"{lines[-1]} {word}".lstrip(), size) <= room:
                lines[-1] = joined
                continue
            lines += [""] * bool(lines[-1])
            for letter in word:
                if lines[-1] and self.width(lines[-1] + letter, size) > room:
                    lines.append("")
                lines[-1] += letter
        return "\n".join(lines)


def height_of(text: str, size: float) -> float:
    return LINE * size * (text.count("\n") + 1) if text else 0


def sizes_from(largest: float) -> list[float]:
    """Return ever smaller sizes of type, down to the smallest that is legible in print."""
    return sorted({max(largest * share, SMALLEST_TYPE) for share in (1, 0.9, 0.8, 0.7, 0.6)})[::-1]
