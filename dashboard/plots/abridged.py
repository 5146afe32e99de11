"""Text that remembers what it stands for, so that a table on the screen can be exported in full."""

from typing import Self


class Abridged(str):
    """A rounded number or a shortened name. Any operation on it gives a plain string."""

    __slots__ = ("whole",)
    whole: object

    def __new__(cls, text: str, whole: object) -> Self:
        abridged = super().__new__(cls, text)
        abridged.whole = whole
        return abridged

    def __getnewargs__(self) -> tuple[str, object]:  # type: ignore[override]
        return str(self), self.whole


class Abbreviation(Abridged):
    """A column heading that stays short on the page too. Only the exports spell it out."""

    __slots__ = ()


def whole(text: str) -> object:
    return text.whole if isinstance(text, Abridged) else text
