"""The page's two Panel components. Their scripts and styles are in assets."""

import json
from collections.abc import Callable
from typing import Any

import param
from panel.custom import JSComponent
from panel.viewable import Children

from ... import assets


class Screen(JSComponent):
    """Everything but the figures: controls, captions, words and the address.

    It brings the browser's requests one at a time, so that a drag can never build a backlog.
    """

    # One string, because Panel and Bokeh each search every nested value that a step changes.
    news = param.String(doc="As JSON, the parts that changed since the last news.")

    _esm = assets.scripts(
        *(
            "shared",
            "courier",
            "address",
            "recovery",
            "header",
            "slider",
            "player",
            "mixture",
            "controls",
        ),
        *("reading", "lesson", "dialogs", "share", "swatch", "pictures", "exports", "screen"),
    )

    def __init__(self, receive: Callable[[Any], None]) -> None:
        super().__init__()
        self._receive = receive
        self.parts: dict[str, Any] = {}
        """What the browser has been told to show, by the name that its scripts follow."""

    def tell(self, **parts: Any) -> None:
        if changed := {name: part for name, part in parts.items() if self.parts.get(name) != part}:
            self.parts |= changed
            self.news = json.dumps(changed, allow_nan=False, separators=(",", ":"))

    def hand_over(self, name: str, content: bytes) -> None:
        """Let the browser save a file. It goes through the websocket, so it has no address."""
        self._send_msg({"name": name, "content": content})

    def _handle_msg(self, data: Any) -> None:
        self._receive(data)


class Board(JSComponent):
    """The figures, which its script lays out under the screen's captions."""

    figures = Children()

    _esm = assets.scripts("shared", "swatch", "data_table", "hand", "board", "live_board")
    _stylesheets = [assets.styles("base", "board", "data")]
