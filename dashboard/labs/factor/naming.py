"""The names and the directions that the user gives to the rotated factors."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from .... import engine
from ....datasets import Hint
from ....engine import Loadings, Notice, Refusal
from ....engine.errors import listed, quoted
from ....engine.factors.naming import SignedItems, find_factor
from ....engine.results import FactorMatch, NamedFactors
from ...core.edited_settings import Edit, EntryList, NameBox
from ...core.graph import as_literal
from ...core.record import named, paragraph
from ...core.settings import LAST
from ...plots.arranging import shortened
from .entries import FactorNames, parsed, spelled

Labels = list[tuple[str, dict[str, int]]]
Titles = tuple[str, ...]
AFTER_THE_METHOD = LAST + 1
_ITEMS_SHOWN, _LONGEST_ITEM = 3, 40


@as_literal
def labels(names: Sequence[str] | None) -> Labels:
    return [parsed(entry) for entry in names or ()]


def named_factors(unnamed_loadings: Loadings, labels: Labels) -> NamedFactors:
    """Each label gives its name and its direction to the factor that has nearly its items."""
    return engine.name_factors(unnamed_loadings, labels)


def loadings(named_factors: NamedFactors) -> Loadings:
    return named_factors.loadings


def factor_names(named_factors: NamedFactors) -> Titles:
    return named_factors.names


def axis_titles(factor_names: Titles) -> Titles:
    return tuple(
        f"Factor {k}" if name == f"F{k}" else name for k, name in enumerate(factor_names, start=1)
    )


def _leading(items: SignedItems) -> str:
    """Return the first few items, with a minus before those that load negatively."""
    shown = [f"{'−' * (sign < 0)}{shortened(name, _LONGEST_ITEM)}" for name, sign in items.items()]
    return ", ".join(shown[:_ITEMS_SHOWN]) + (", …" if len(shown) > _ITEMS_SHOWN else "")


def name_boxes(named_factors: NamedFactors, labels: Labels) -> EntryList:
    pairs = list(zip(labels, named_factors.matches, strict=True))
    given = {match.factor: name for (name, _), match in pairs if match}
    boxes = []
    for k, is_flipped in enumerate(named_factors.flipped.tolist()):
        items = engine.factor_items(named_factors.loadings, k)
        key, name = spelled("", items), given.get(k, "")
        boxes.append(NameBox(key, f"F{k + 1}", name, _leading(items), is_flipped))
    unused = [
        (f"Not in use: {name or 'a flip'} ({_leading(items)})", spelled(name, items))
        for (name, items), match in pairs
        if not match
    ]
    return EntryList(boxes, unused)


def names_editor(named_factors: NamedFactors, labels: Labels) -> Callable[[Edit], list[str]]:
    return partial(_edited, named_factors, labels)


def _edited(named_factors: NamedFactors, labels: Labels, edit: Edit) -> list[str]:
    """The key of a box holds its factor's items, since the solution may have changed meanwhile."""
    entries = [spelled(*label) for label in labels]
    if edit.action == "remove":
        return [entry for entry in entries if entry != edit.key]
    name, items = " ".join(edit.text.split()), parsed(edit.key)[1]
    if not (target := find_factor(named_factors.loadings, items)):
        return [*entries, spelled(name, items)] if name else entries

    factor, others, old_name = target.factor, [], ""
    for entry, (own, _), match in zip(entries, labels, named_factors.matches, strict=True):
        if match and match.factor == factor:
            old_name = own
        elif match and name and own == name:
            raise Refusal(f"Another factor is already named {quoted(name)}. Choose another name.")
        else:
            others.append(entry)
    is_flip = edit.action == "flip"
    name = old_name if is_flip else name
    if not name and named_factors.flipped[factor] == is_flip:
        return others  # the factor is back at its default
    items = engine.factor_items(named_factors.loadings, factor)
    return [*others, spelled(name, items, -1 if is_flip else 1)]


def naming_notices(named_factors: NamedFactors, labels: Labels) -> list[Notice]:
    """Say which names and flips are not in use, and which factors have changed under theirs."""
    pairs = list(zip(labels, named_factors.matches, strict=True))
    unused = [name for (name, _), match in pairs if not match]
    changed = {
        name: match for (name, _), match in pairs if name and match and (match.gained or match.lost)
    }
    found = [_unused(unused)] if unused else []
    return [*found, _changed(changed, named_factors.loadings)] if changed else found


def _changed(matches: Mapping[str, FactorMatch], loadings: Loadings) -> Hint:
    """Its button restates each name with the items that its factor has now."""
    clauses, entries = [], []
    for name, match in matches.items():
        changes = {"gained": match.gained, "lost": match.lost}
        words = " and ".join(f"{verb} {quoted(*items)}" for verb, items in changes.items() if items)
        clauses.append(f"{quoted(name)} has {words}")
        entries.append(spelled(name, engine.factor_items(loadings, match.factor)))
    they, keep = ("them", "keep the names") if len(matches) > 1 else ("it", "keep the name")
    message = f"Since you named {they}, {'; '.join(clauses)}."
    return Hint("factor_changed", message, option="names", values=tuple(entries), meaning=keep)


def _unused(names: Sequence[str]) -> Notice:
    given, flips = [name for name in names if name], names.count("")
    what = [f"the name{'s' * (len(given) > 1)} {quoted(*given)}"] if given else []
    what += [f"{flips} flips" if flips > 1 else "one flip"] if flips else []
    them = "them" if len(names) > 1 else "it"
    message = (
        f"This solution does not use {' or '.join(what)}, because no factor has nearly the items "
        f"that you gave {them} to. You will get {them} back if such a factor returns."
    )
    return Notice("name_not_used", message)


def naming_methods(named_factors: NamedFactors) -> str:
    names = named_factors.names
    given = [k for k, name in enumerate(names) if name != f"F{k + 1}"]
    flipped = [str(k + 1) for k in range(len(names)) if named_factors.flipped[k]]

    def subject(numbers: Sequence[str]) -> str:
        return f"Factors {listed(numbers)} were" if len(numbers) > 1 else f"Factor {numbers[0]} was"

    sentences = []
    if flipped:
        sentences.append(f"{subject(flipped)} then reflected (multiplied by −1).")
    if given:
        numbers = [str(k + 1) for k in given]
        sentences.append(f"{subject(numbers)} named {named([names[k] for k in given])}.")
    return paragraph(*sentences)


SETTINGS = {
    "names": FactorNames(
        "Factor names",
        "Name each factor after what its items have in common, and flip it if it points the wrong "
        "way. A name stays with those items when you change the analysis.",
        name_boxes,
        names_editor,
        precedence=AFTER_THE_METHOD,
    )
}
