"""The page's one Panel component. Its scripts and styles are in assets."""

from collections.abc import Callable
from typing import Any

from panel.custom import JSComponent

from ... import assets
from ..plots.live import packed


class Screen(JSComponent):
    """It brings the browser's requests one at a time, so that a drag can never build a backlog."""

    _esm = assets.scripts(
        *assets.OF_A_VIEW,
        *("courier", "storage", "zoom", "address", "recovery"),
        *("header", "slider", "player", "mixture", "controls"),
        *("hand", "data_table", "lesson", "dialogs", "share", "pictures", "exports", "screen"),
    )

    def __init__(self, receive: Callable[[Any], None]) -> None:
        super().__init__()
        self.receive = receive
        self.parts: dict[str, Any] = {}
        """What the browser has been told to show, by the name that its scripts follow."""

    def tell(self, ink: object = None, **parts: Any) -> None:
        """Send the parts that changed, and any `ink`, which holds only changes itself."""
        news = {name: part for name, part in parts.items() if self.parts.get(name) != part}
        self.parts |= news
        if ink is not None:
            news["ink"] = ink
        # One string, because Panel and Bokeh would each search every nested value.
        text, arrays = packed(news)
        self._send_msg({"news": text, "arrays": arrays} if arrays else {"news": text})

    def hand_over(self, name: str, content: bytes) -> None:
        """Let the browser save a file. It goes through the websocket, so it has no address."""
        self._send_msg({"name": name, "content": content})

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        """Panel's own also keeps a busy indicator, which costs a millisecond and is not shown."""
        if event.event_name == "data_event":
            self.receive(event.data)
