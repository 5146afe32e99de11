"""Answers a browser that asks what a slider would show at a value that it has not reached yet.

The view is computed on a copy of the page's state, so the page itself stays as it is. It passes
through the shared cache like any other.
"""

from functools import partial
from time import monotonic
from typing import Any

from .rendered_view import RenderedView
from .requests import Request
from .result_memory import ResultMemory
from .screen import Screen, message_of
from .spare_time import LONGEST_SECONDS, Skipped, spare_time
from .steps import Stepper

_MOST_BYTES, _LONGEST_TEXT = 150_000, 40
_LONGEST_OTHER_STEP_SECONDS = 1.0
"""A step that opens a lab or a view does more than a slider's, so it may take longer."""
_PAUSES = {Skipped.OVERTAKEN: 0, Skipped.NOT_NOW: 0.1}
_LONG_PAUSE = 2
"""The seconds until the browser may ask again. It asks soon if the refusal cost nothing."""
_NOT_SENT = ("address", "visit", "tables", "lesson")
"""Only a real request changes these parts."""


class WorkAhead:
    """The work ahead of one page."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._basis: tuple[Stepper, ResultMemory] | None = None
        """It is None unless the page is at rest on a result of its own."""
        self._states: object = None
        self._slow_sliders: set[str] = set()
        self._is_slow = False
        self._moved = ""
        """The setting that the latest request changed, if it changed one."""

    def stop(self, request: Request) -> None:
        """Make way for a real request. Waiting work is kept only if that moves the same slider."""
        moved = str(request.get("name")) if request.get("kind") == "set" else ""
        if not moved or moved != self._moved:
            spare_time.withdraw(self)
        self._moved, self._basis, self._states = moved, None, None

    def go_on(
        self, stepper: Stepper, memory: ResultMemory, view: RenderedView, seconds: float
    ) -> None:
        """Work from this result, unless the time that it took shows that the steps are slow."""
        self._basis, self._states = (stepper, memory), view.parts.get("states")
        self._is_slow = seconds > _LONGEST_OTHER_STEP_SECONDS
        if seconds > LONGEST_SECONDS:
            self._slow_sliders.add(self._moved)
        else:
            self._slow_sliders.discard(self._moved)

    def receive(self, request: Request) -> None:
        """Reply to the request now or later, with its view or without."""
        match request:
            case {"ticket": int(ticket), "lab": str(lab), "name": str(name), "text": str(text)}:
                reply = partial(self._reply, ticket, monotonic(), name)
                if not self._may_work_on(lab, name) or len(text) > _LONGEST_TEXT:
                    reply(Skipped.NOT_NOW)
                elif spare_time.is_busy(self):
                    reply(Skipped.BUSY)
                elif not text:
                    reply(Skipped.OVERTAKEN)
                else:
                    change = {"kind": "set", "lab": lab, "name": name, "texts": [text]}
                    spare_time.offer(self, partial(self._compute, change), reply)

    def _may_work_on(self, lab: str, name: str) -> bool:
        parts = self._screen.parts
        # A page that follows a class shows another state than its own.
        if not self._basis or parts.get("states") is not self._states or parts.get("lab") != lab:
            return False
        is_slider = any(s["name"] == name and s["kind"] == "slider" for s in parts["specs"])
        is_quick = not (self._is_slow or name in self._slow_sliders or self._screen.is_behind)
        return is_slider and is_quick

    def _compute(self, change: Request) -> RenderedView | Skipped:
        if not (basis := self._basis):
            return Skipped.OVERTAKEN
        stepper, memory = basis
        # The copy shares the stages' values, which are not made for two threads.
        with memory.borrowing():
            return stepper.try_out(change)

    def _reply(self, ticket: int, start: float, name: str, outcome: RenderedView | Skipped) -> None:
        if outcome is Skipped.TOO_SLOW:
            self._slow_sliders.add(name)
        pause = _PAUSES.get(outcome, _LONG_PAUSE) if isinstance(outcome, Skipped) else _LONG_PAUSE
        reply: dict[str, Any] = {"ticket": ticket, "seconds": round(monotonic() - start, 4)}
        if isinstance(outcome, RenderedView):
            news = {k: v for k, v in outcome.news(self._screen.held).items() if k not in _NOT_SENT}
            message = message_of(news | {"ahead": reply | {"has_view": True, "pause": 0}})
            if sum(map(len, message.values())) <= _MOST_BYTES:
                return self._screen.deliver(message)
            self._slow_sliders.add(name)
        self._screen.deliver(message_of({"ahead": reply | {"has_view": False, "pause": pause}}))
