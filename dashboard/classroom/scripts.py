"""The classroom's scripts and styles. They come through the websocket, and only when needed."""

from functools import cache
from typing import Any

from ... import assets
from ...engine import Refusal
from ..page.requests import Request
from .actions import Role, action
from .limits import Rate
from .visitor import Visitor

ENTRIES: dict[str, tuple[str, ...]] = {
    "class_student": ("classroom", "class_bar", "following", "question", "question_board"),
    "class_instructor": (
        "classroom",
        "class_bar",
        "following",
        "class_instructor",
        "class_samples",
        "homework_instructor",
        "question",
        "question_board",
        "question_presenter",
    ),
    "homework_student": ("homework_student",),
}
"""Each module that a page can ask for, with its style sheets. The module exports `start`."""


@action("load", Role.ANYONE, Rate(burst=6, per_second=0.2))
async def load(_: Visitor, request: Request) -> dict[str, Any]:
    if (entry := str(request.get("entry"))) not in ENTRIES:
        raise Refusal("The server does not have this script. Please reload the page.")
    return _package(entry)


@cache
def _package(entry: str) -> dict[str, Any]:
    loaded = assets.modules_of("main")
    modules = assets.modules_of(entry)
    return {
        "modules": {name: source for name, source in modules.items() if name not in loaded},
        "styles": {name: assets.styles(name) for name in ENTRIES[entry]},
    }
