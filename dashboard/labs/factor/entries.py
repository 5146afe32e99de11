"""How a link spells a factor's name, and a change to a scale.

Both are a list like HEAD|x1|x2|-x3. The parts after the head identify a factor: they are its
items, with a minus before those that load negatively.
"""

import re
from collections.abc import Sequence

from ....datasets.conditions import as_list, parts_of
from ....engine import Refusal
from ....engine.errors import quoted
from ....engine.factors.naming import SignedItems
from ...core.edited_settings import Entries

LONGEST_FACTOR_NAME = 40


def spelled(head: str, items: SignedItems, sign: int = 1) -> str:
    """Write an entry. With a `sign` of −1, it stands for the opposite direction of the factor.

    >>> spelled("Calm", {"N1": 1, "-x": -1}, sign=-1), spelled("A5", {})
    ('Calm|-N1|+-x', 'A5|')
    """
    parts = [
        ("-" if own * sign < 0 else "+" if name[:1] in "+-" else "") + name
        for name, own in items.items()
    ]
    return as_list([head, *(parts or [""])])


def parsed(entry: str) -> tuple[str, dict[str, int]]:
    """Return an entry's head and its items.

    >>> parsed("Calm|-N1|+-x")
    ('Calm', {'N1': -1, '-x': 1})
    """
    head, *parts = parts_of(entry)
    return head, {
        part[1:] if part[0] in "+-" else part: -1 if part[0] == "-" else 1 for part in parts if part
    }


class FactorNames(Entries):
    """Each entry has a name, which may be blank, and the items of its factor."""

    @property
    def expects(self) -> str:
        return "a name and the items of its factor, such as Extraversion|E3|E4|-E1"

    def tidied(self, entries: Sequence[str]) -> Sequence[str]:
        """A name that is given twice keeps its later items. A name becomes one line of text."""
        kept: dict[str, str] = {}
        for entry in entries:
            head, items = parsed(entry)
            name = " ".join("".join(c if c.isprintable() else " " for c in head).split())
            if not items:
                raise self._refusal(entry)
            if len(name) > LONGEST_FACTOR_NAME:
                raise Refusal(f"A factor’s name can have up to {LONGEST_FACTOR_NAME} characters.")
            if re.fullmatch(r"F\d+", name):
                raise Refusal(
                    f"The name {quoted(name)} is reserved for a factor that has no name. Choose "
                    "another one."
                )
            kept[name or entry] = spelled(name, items)
        return list(kept.values())


class KeyChanges(Entries):
    """Each entry has an item, and the items of the factor whose scale it joins, if any."""

    @property
    def expects(self) -> str:
        return "an item and the items of the scale that it joins, such as A5|E3|E4|-E1"

    def tidied(self, entries: Sequence[str]) -> Sequence[str]:
        """An item that is given twice keeps its later entry."""
        changes = dict(map(parsed, entries))
        if "" in changes:
            raise self._refusal(spelled("", changes[""]))
        return [spelled(item, items) for item, items in changes.items()]
