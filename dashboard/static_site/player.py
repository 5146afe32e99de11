"""Plays one step of a lesson on the real page state, without a browser."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ...engine import Refusal
from ..core.lab import Lab
from ..core.settings import Fields
from ..lessons.library import place_named
from ..lessons.staging import Staged
from ..page.controls import by_hand
from ..page.lesson_progress import LessonProgress
from ..page.page_state import PRESENT
from ..page.rendered_view import RenderedView
from ..page.steps import Stepper

Panel = dict[str, Any]


class StepPlayer:
    """A step as it starts, or as it ends once answered, and any change of settings from there."""

    def __init__(self, place: str, *, at_end: bool = False) -> None:
        self.staged = Staged(*place_named(place))
        self._stepper = Stepper()
        self._place, self._at_end = place, at_end
        self._open()
        self.first_view = self.view()
        """What the step shows before any change."""

    @property
    def lab(self) -> Lab:
        return self._stepper.page_state.session.lab

    @property
    def query(self) -> str:
        """The link of the present state, without an answer."""
        return self._stepper.page_state.query

    def move_to(self, changes: Fields) -> None:
        """Return to the first state, and then change some settings as their controls would."""
        page_state = self._stepper.page_state
        if (self.lab, page_state.pinned_result) != self._opened:
            self._open()  # another table has replaced the lab, or has removed the pinned result
        self.lab.restore(self._saved)
        if changes:
            page_state.session.change(by_hand(self.lab, changes, self.first_view.sliders))

    def view(self, *, is_presented: bool = False) -> RenderedView:
        page_state = self._stepper.page_state
        page_state.mode = PRESENT if is_presented else ""
        try:
            return self._take()
        finally:
            page_state.mode = ""

    def panel(self, answer: str = "") -> Panel:
        """Return the step's panel with an answer, which is spelled as in a link."""
        progress = LessonProgress(self.staged)
        progress.take_answer(answer)
        return progress.panel()

    def replied(self, typed: str) -> Panel:
        """Return the panel after a typed answer, which may be one that cannot be read."""
        progress = LessonProgress(self.staged)
        progress.respond(typed)
        return progress.panel()

    def checked(self) -> Panel:
        """Return the panel after “Check” in the present state. A refused state stays unchecked."""
        progress = LessonProgress(self.staged)
        with suppress(Refusal):
            progress.check(self.lab)
        return progress.panel()

    def _open(self) -> None:
        page_state = self._stepper.page_state
        page_state.go_to_step(self._place)
        if self._at_end:
            page_state.show_solution()
            page_state.lesson_progress = LessonProgress(self.staged)
        self._opened, self._saved = (self.lab, page_state.pinned_result), self.lab.saved()

    def _take(self) -> RenderedView:
        answer = self._stepper.take([])
        self._stepper.shown(answer)
        return answer.view


def is_solved(panel: Mapping[str, Any]) -> bool:
    return bool(panel.get("verdict", [""])[0] == "met")
