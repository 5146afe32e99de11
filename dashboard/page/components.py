"""The page's parts. Each shows plain values that the page writes; their scripts are in assets."""

from collections.abc import Callable
from typing import Any

import param
from panel.custom import Children, JSComponent

from ... import assets
from ...datasets import MOST_BYTES


def _script(*names: str) -> str:
    return assets.read(*(f"scripts/{name}.js" for name in ("shared", *names)))


def _styles(name: str) -> list[str]:
    return [assets.read("styles/base.css", f"styles/{name}.css")]


class Courier(JSComponent):
    """Brings the browser's requests one at a time, so that a drag can never build a backlog."""

    answered = param.Integer(default=0, doc="The number of the last request that was dealt with.")
    address = param.Dict(default={}, doc="The link's query, what changed it, and the page's title.")
    most_bytes = param.Integer(default=MOST_BYTES)

    _esm = _script("courier")

    def __init__(self, receive: Callable[[Any], None]) -> None:
        super().__init__()
        self._receive = receive

    def _handle_msg(self, data: Any) -> None:
        self._receive(data)


class Navigation(JSComponent):
    labs = param.List(default=[])
    current = param.String()

    _esm, _stylesheets = _script("navigation"), _styles("navigation")


class Controls(JSComponent):
    lab = param.String()
    specs = param.List(default=[])
    states = param.Dict(default={})

    _esm, _stylesheets = _script("slider", "controls"), _styles("controls")


class Board(JSComponent):
    heading = param.Dict(default={})
    grid = param.String()
    figures = Children()
    captions = param.List(default=[])
    sheet = param.Dict(default={})
    refusal = param.Dict(default={})

    _esm, _stylesheets = _script("board"), _styles("board")

    @classmethod
    def _patch_datamodel_ref(cls, props: Any, ref: str) -> None:
        # Panel searches every figure for nested components on each change of a caption, which
        # costs more than the rest of a step. There are none, so only the board needs its tag.
        if (tag := f"__ref:{ref}") not in props.tags:
            props.tags.append(tag)


class Reading(JSComponent):
    text = param.String()
    formula = param.String(doc="In TeX.")

    _esm, _stylesheets = _script("reading"), _styles("notes")


class Notes(JSComponent):
    notes = param.List(default=[])

    _esm, _stylesheets = _script("notes"), _styles("notes")
