"""A state as the query of a link: ?v=1&lab=LAB&data=NAME&NAME=VALUE."""

from dataclasses import dataclass
from typing import Self
from urllib.parse import parse_qs, urlencode

from ...engine import Refusal
from ...engine.errors import quoted
from .lab import Lab

VERSION = 1
"""What a link's settings mean, the defaults of those that it leaves out included.

A change of either needs the next version, and a step in `Link.of` that restates older links.
"""
LONGEST_LINK = 200_000


@dataclass(frozen=True)
class Link:
    """The lab's own fields, and apart from them what the page shows around the lab."""

    fields: dict[str, list[str]]
    lab: str = ""
    page: str = ""
    mode: str = ""
    lesson: str = ""
    ghost: list[str] | None = None

    @classmethod
    def of(cls, text: str) -> Self:
        """From a whole link, or its query alone. One without a version is of the first."""
        if len(text) > LONGEST_LINK:
            raise Refusal(f"A link can have up to {LONGEST_LINK:,} characters.")
        fields = {k: texts for k, texts in from_query(text).items() if not k.startswith("bokeh-")}
        if (version := fields.pop("v", ["1"])[-1]) != str(VERSION):
            raise Refusal(
                f"This link is of version {quoted(version)}, and this Smoothlab opens those up to "
                f"{VERSION}. Use a newer release."
            )
        around = {name: fields.pop(name, [""])[-1] for name in ("lab", "page", "mode", "lesson")}
        return cls(fields, ghost=fields.pop("ghost", None), **around)


def to_query(lab: Lab) -> str:
    return "?" + urlencode({"v": [VERSION], "lab": [lab.key], **lab.fields()}, doseq=True)


def from_query(link: str) -> dict[str, list[str]]:
    """The fields of a whole link, or of its query alone.

    >>> from_query("http://localhost:5006/?lab=pca&columns=a&columns=b+c#top")
    {'lab': ['pca'], 'columns': ['a', 'b c']}
    """
    before, mark, after = link.partition("#")[0].partition("?")
    return parse_qs(after if mark else before if "=" in before else "", keep_blank_values=True)
