"""A state as the query of a link: ?v=1&lab=LAB&data=NAME&NAME=VALUE."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import parse_qs, urlencode

from ...engine import Refusal
from .lab import Lab
from .migrations import VERSION, migrated, stated_version

LONGEST_LINK = 200_000
_AROUND = ("lab", "page", "mode", "lesson", "answer", "fingerprint")
_NOT_FOR_A_LAB = re.compile(
    # The browser alone reads the zoom.
    r"v|zoom|bokeh-.*"
    # Mail programs, social networks and advertisers add these to the links that pass through them.
    r"|(utm|mtm|pk|mc|hsa|gad|vero|oly)?_.*|.*clid|[gw]braid|igsh(id)?|mibextid|mkt_tok|srsltid"
    r"|li_fat_id|trk|si|ref(_src|_url)?|authuser|usp",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Link:
    """The lab's own fields, and apart from them what the page shows around the lab."""

    fields: dict[str, list[str]]
    lab: str = ""
    page: str = ""
    mode: str = ""
    lesson: str = ""
    answer: str = ""
    """How the lesson's step was answered."""
    fingerprint: str = ""
    """It tells the user's file from another of the same name."""
    pinned_result: dict[str, list[str]] | None = None
    """How a pinned result differs. A setting that it lacks has no texts."""

    @classmethod
    def of(cls, text: str, assumed_version: int = VERSION) -> Self:
        """Parse a whole link or its query, and migrate its fields to the current version."""
        if len(text) > LONGEST_LINK:
            raise Refusal(
                f"This link is too long. A link can have up to {LONGEST_LINK:,} characters."
            )
        version = version_of(text, assumed_version)
        fields = {
            name: texts
            for name, texts in from_query(text).items()
            if not _NOT_FOR_A_LAB.fullmatch(name)
        }
        around = {name: fields.pop(name, [""])[-1] for name in _AROUND}
        pin, pinned_result = fields.pop("ghost", None), None
        own = migrated(version, around["lab"], fields)
        if pin is not None:
            pinned = migrated(version, around["lab"], fields | _pinned_differences(pin))
            pinned_result = {
                k: pinned.get(k, []) for k in pinned | own if pinned.get(k) != own.get(k)
            }
        return cls(own, pinned_result=pinned_result, **around)


def version_of(link: str, assumed: int = VERSION) -> int:
    """The version that a link states, or the `assumed` one if it states none."""
    return stated_version(from_query(link).get("v", [str(assumed)])[-1])


def _pinned_differences(texts: Sequence[str]) -> dict[str, list[str]]:
    """The fields that a link spells as `ghost=NAME=VALUE`, or as a bare `ghost=NAME`."""
    differences: dict[str, list[str]] = {}
    for name, equals, text in (each.partition("=") for each in texts if each):
        differences.setdefault(name, []).extend([text] if equals else [])
    return differences


def to_query(lab: Lab) -> str:
    return "?" + urlencode({"v": [VERSION], "lab": [lab.key], **lab.fields()}, doseq=True)


def from_query(link: str) -> dict[str, list[str]]:
    """The fields of a whole link, or of its query alone.

    >>> from_query("http://localhost:5006/?lab=pca&columns=a&columns=b+c#top")
    {'lab': ['pca'], 'columns': ['a', 'b c']}
    """
    before, mark, after = link.partition("#")[0].partition("?")
    return parse_qs(after if mark else before if "=" in before else "", keep_blank_values=True)
