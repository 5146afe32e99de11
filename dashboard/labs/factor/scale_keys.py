"""The items of each scale, and the user's changes to them."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from .... import engine
from ....engine import Loadings, Notice
from ....engine.arrays import Floats
from ....engine.errors import quoted
from ....engine.results import ScoringKeys
from ...core.edited_settings import Edit, EntryList
from ...core.graph import as_literal
from ...plots.arranging import shortened
from .entries import KeyChanges, parsed, spelled
from .naming import AFTER_THE_METHOD, Titles

Changes = dict[str, dict[str, int]]


@as_literal
def key_changes(keys: Sequence[str] | None) -> Changes:
    return dict(map(parsed, keys or ()))


def scoring_keys(loadings: Loadings, key_changes: Changes) -> ScoringKeys:
    """Each item is in the scale of its main factor, unless `key_changes` gives it another."""
    return engine.scoring_keys(loadings, key_changes)


def changes_made(
    scoring_keys: ScoringKeys, loadings: Loadings, factor_names: Titles
) -> dict[str, str]:
    """For each changed item, the words that follow "was" to say what was done with it."""
    usual, made = engine.scoring_keys(loadings).matrix, {}
    for item in scoring_keys.changed:
        j = loadings.names.index(item)
        made[item] = _change(usual[j], scoring_keys.matrix[j], factor_names)
    return made


def _change(usual: Floats, key: Floats, factor_names: Titles) -> str:
    if not key.any():
        return f"taken out of the scale “{factor_names[np.abs(usual).argmax()]}”"
    k = int(np.abs(key).argmax())
    scale, is_reversed = f"the scale “{factor_names[k]}”", key[k] < 0
    if usual[k]:
        return f"{'reversed' if is_reversed else 'not reversed'} in {scale}"
    return f"{'moved' if usual.any() else 'added'} to {scale}{', reversed' if is_reversed else ''}"


def change_list(
    key_changes: Changes, scoring_keys: ScoringKeys, changes_made: dict[str, str]
) -> EntryList:
    unapplied = dict.fromkeys(scoring_keys.unapplied, "this change is not in use")
    words = changes_made | unapplied
    listed_changes = [
        (f"{shortened(item)}: {words[item]}", item) for item in key_changes if item in words
    ]
    hint = (
        "In the table of items, you can move an item to another scale, reverse it or take it out."
    )
    return EntryList(removable=listed_changes, hint="" if listed_changes else hint)


def keys_editor(
    key_changes: Changes, scoring_keys: ScoringKeys, loadings: Loadings
) -> Callable[[Edit], list[str]]:
    return partial(_edited, key_changes, scoring_keys, loadings)


def _edited(changes: Changes, keys: ScoringKeys, loadings: Loadings, edit: Edit) -> list[str]:
    """The key is an item. The text of a "move" is a factor's position, or blank for no scale."""
    others = [spelled(item, items) for item, items in changes.items() if item != edit.key]
    if edit.action == "remove" or edit.key not in loadings.names:
        return others
    j = loadings.names.index(edit.key)
    key = -keys.matrix[j]
    if edit.action == "move":  # the item's loading there decides whether it is reversed
        is_chosen = [str(k) == edit.text for k in range(loadings.factors)]
        key = np.where(is_chosen, np.where(loadings.matrix[j] < 0, -1, 1), 0)
    if (key == engine.scoring_keys(loadings).matrix[j]).all():
        return others
    k = int(np.abs(key).argmax())
    items = engine.factor_items(loadings, k) if key.any() else {}
    return [*others, spelled(edit.key, items, int(key[k]))]


def notices(notices: list[Notice], scoring_keys: ScoringKeys) -> list[Notice]:
    if not (items := scoring_keys.unapplied):
        return notices
    message = (
        f"Your change to {quoted(*items)} is not in use, because no factor has nearly the items of "
        "the scale that you chose."
    )
    return [Notice("key_not_used", message, items), *notices]


def keys_methods(changes_made: dict[str, str]) -> str:
    made = [f"“{item}” was {change}" for item, change in changes_made.items()]
    return f"As an exception, {'; '.join(made)}." if made else ""


SETTINGS = {
    "keys": KeyChanges(
        "Changes to the scales",
        "The items that you have moved to another scale, reversed or taken out.",
        change_list,
        keys_editor,
        precedence=AFTER_THE_METHOD,
    )
}
