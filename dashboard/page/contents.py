"""The groups of labs and the examples, as assets/questions.toml states them."""

import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from ... import assets
from ..catalogue import all_labs
from ..core.lab import Lab
from ..core.link import Link
from ..core.migrations import VERSION
from ..labs import LABS

QUESTIONS = tomllib.loads(assets.read("questions.toml"))


class LabEntry(NamedTuple):
    lab: type[Lab]
    asks: str
    reasons: Mapping[str, str]
    """The sentence that suggests the lab, for each pattern of columns that suits it."""


class LabGroup(NamedTuple):
    name: str
    about: str
    entries: Sequence[LabEntry]


class Example(NamedTuple):
    lab: type[Lab]
    asks: str
    picture: str
    """Its name among the `pictures`."""
    link: str


def lab_groups() -> list[LabGroup]:
    """Return the groups. The last holds the labs that have no entry, such as a user's own."""
    labs, groups = dict(all_labs()), []
    for group in QUESTIONS["group"]:
        entries = [_entry(labs.pop(key), stated) for key, stated in group["labs"].items()]
        groups.append(LabGroup(group["name"], group["about"], entries))
    if others := [_entry(lab, {"asks": lab.lead}) for lab in labs.values()]:
        groups.append(LabGroup("More labs", "These labs were added to this server.", others))
    return groups


@cache
def examples() -> Sequence[Example]:
    return [
        Example(
            LABS[Link.of(stated["link"]).lab],
            stated["asks"],
            f"example-{name}",
            f"?v={VERSION}&{stated['link']}",
        )
        for name, stated in QUESTIONS["example"].items()
    ]


def pictures() -> dict[str, str]:
    """Return the SVG of each lab's picture by the lab's key, and that of each example."""
    return {name: _picture(name) for name in (*all_labs(), *(each.picture for each in examples()))}


def _entry(lab: type[Lab], stated: Mapping[str, Any]) -> LabEntry:
    return LabEntry(lab, stated["asks"], stated.get("suggest", {}))


@cache
def _picture(name: str) -> str:
    """Return a picture as SVG, or a plain curve if none has been drawn."""
    with suppress(FileNotFoundError):
        return assets.read(f"pictures/{name}.svg")
    return assets.read("plain_picture.svg")
