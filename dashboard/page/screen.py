"""The page's one Panel component. Its scripts and styles are in assets."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from ... import assets
from ..core.glossary import entries
from ..plots.live import packed
from .internals import Channel
from .rendered_view import Parts, RenderedView
from .wire import Message

SCRIPT = assets.bundle(assets.modules_of("main"), glossary=entries())
_LARGE_MESSAGE_BYTES = 500_000


class Screen(Channel):
    """It brings the browser's requests one at a time, so that a drag can never build a backlog."""

    def __init__(self, receive: Callable[[Any], None]) -> None:
        super().__init__(receive)
        self.held = RenderedView()
        """All that the browser has been told to show."""

    @property
    def parts(self) -> Mapping[str, Any]:
        return self.held.parts

    def tell(self, **parts: Any) -> None:
        """Send those of the parts that changed."""
        self.display(RenderedView(parts))

    def display(self, view: RenderedView) -> None:
        """Send what the browser lacks of a view."""
        display_on_all([self], view)

    def hand_over(self, name: str, content: bytes) -> None:
        """Let the browser save a file. It goes through the websocket, so it has no address."""
        self.deliver(Message(name=name, content=content))

    def deliver(self, message: Message) -> None:
        """A browser sees nothing of a message until it is whole, and would think the line dead."""
        if (size := sum(map(len, message.values()))) > _LARGE_MESSAGE_BYTES:
            self.send(Message(news=json.dumps({"bytes_coming": size})))
        self.send(message)


def display_on_all(screens: Iterable[Screen], view: RenderedView) -> None:
    """Send a view to many browsers. Those that lack the same things get the same message."""
    # Each old view is kept, so that its ids cannot pass to other objects.
    updates: dict[object, tuple[RenderedView, RenderedView, Message]] = {}
    for screen in screens:
        old = screen.held
        lack = id(old.figures), id(old.details), *view.changed_parts(old)
        if lack not in updates:
            updates[lack] = old, view.after(old), message_of(view.news(old))
        _, new, message = updates[lack]
        screen.held = replace(new, parts={**old.parts, **view.parts})
        screen.deliver(message)


def message_of(news: Parts) -> Message:
    # One string, because Panel and Bokeh would each search every nested value.
    text, arrays = packed(news)
    return Message(news=text, arrays=arrays) if arrays else Message(news=text)


Screen.use_script(SCRIPT)
