"""The page's one Panel component. Its scripts and styles are in assets."""

import json
from collections.abc import Callable
from typing import Any

from ... import assets
from ..core.glossary import entries
from ..plots.live import packed
from .internals import Channel

SCRIPT = assets.bundle(assets.modules_of("main"), glossary=entries())
_LARGE_MESSAGE_BYTES = 500_000


class Screen(Channel):
    """It brings the browser's requests one at a time, so that a drag can never build a backlog."""

    def __init__(self, receive: Callable[[Any], None]) -> None:
        super().__init__(receive)
        self.parts: dict[str, Any] = {}
        """What the browser has been told to show, by the name that its scripts follow."""

    def tell(self, patches: object = None, row_details: object = None, **parts: Any) -> None:
        """Send the parts that changed, and any `patches` and `row_details`, which are news."""
        news = {name: part for name, part in parts.items() if self.parts.get(name) != part}
        self.parts |= news
        if row_details is not None:
            news["row_details"] = row_details
        if patches is not None:
            news["patches"] = patches
        # One string, because Panel and Bokeh would each search every nested value.
        text, arrays = packed(news)
        self._warn_if_large(len(text) + len(arrays))
        self.send({"news": text, "arrays": arrays} if arrays else {"news": text})

    def hand_over(self, name: str, content: bytes) -> None:
        """Let the browser save a file. It goes through the websocket, so it has no address."""
        self._warn_if_large(len(content))
        self.send({"name": name, "content": content})

    def _warn_if_large(self, size: int) -> None:
        """A browser sees nothing of a message until it is whole, and would think the line dead."""
        if size > _LARGE_MESSAGE_BYTES:
            self.send({"news": json.dumps({"bytes_coming": size})})


Screen.use_script(SCRIPT)
