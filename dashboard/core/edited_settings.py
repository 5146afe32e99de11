"""Settings that hold a list of entries, which the page edits one at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...engine import Refusal
from .graph import Function
from .settings import Setting

MOST_ENTRIES = 500


class Edit(NamedTuple):
    """What the user did to one entry. The lab decides which actions and keys there are."""

    action: str
    key: str
    text: str = ""


class NameBox(NamedTuple):
    """A box in which the user names something. It sends the actions "name" and "flip"."""

    key: str
    label: str
    name: str
    placeholder: str
    is_flipped: bool


class EntryList(NamedTuple):
    """What the control of an `Entries` setting shows."""

    boxes: Sequence[NameBox] = ()
    removable: Sequence[tuple[str, str]] = ()
    """Each entry in words, with the key for the action "remove"."""
    hint: str = ""


class Entries(Setting[Sequence[str]]):
    """Several texts. A link repeats the setting's name for each, and gives "" for none.

    The browser sends only an `Edit`, so two quick edits cannot undo each other. The entries name
    their own columns, so they stay when the table is prepared differently.

    shown: a function, like `first`, that returns the `EntryList` for the control.
    editor: a function, like `first`, that returns a function from an `Edit` to the new entries.
    """

    def __init__(
        self, label: str, doc: str, shown: Function, editor: Function, **rest: Any
    ) -> None:
        self.shown, self.editor = shown, editor
        super().__init__(label, doc, follows=["data"], **rest)

    def tidied(self, entries: Sequence[str]) -> Sequence[str]:
        """Return the entries in their standard spelling, or raise `Refusal` for a bad one."""
        raise NotImplementedError

    def accepts(self, value: Any) -> bool:
        return isinstance(value, tuple) and all(isinstance(entry, str) for entry in value)

    def parse(self, texts: Sequence[str]) -> Any:
        if len(entries := [text for text in texts if text.strip()]) > MOST_ENTRIES:
            raise Refusal(f"{self.name} takes up to {MOST_ENTRIES} values, not {len(entries):,}.")
        return tuple(self.tidied(entries)) or None

    def to_texts(self, value: Any) -> list[str]:
        return list(value)
