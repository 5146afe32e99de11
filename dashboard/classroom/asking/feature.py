"""Keeps the pages of one class, in one process, in step with its stored question."""

import asyncio

from ...page.rendered_view import RenderedView
from ...page.screen import display_on_all
from ..following.feature import Following
from ..live_class import Feature, LiveClass
from ..visitor import Visitor
from .eye_screens import EyeScreens
from .polls import ANSWER, ANSWERS, QUESTION, Poll, present_poll, voter
from .showing import Part, own_answer_part, question_part

_COUNTING_PAUSE_SECONDS = 0.1
"""Counting after every single answer would take the time that is needed to save the others."""


class Asking(Feature):
    topics = (QUESTION, ANSWERS)

    def __init__(self, live: LiveClass) -> None:
        super().__init__(live)
        self._poll: Poll | None = None
        self._part: Part = {}
        self._eye: EyeScreens | None = None

    async def refresh(self, topics: set[str]) -> None:
        poll = await self.store.read(present_poll, self.live.id)
        if _state_of(poll) != _state_of(self._poll):
            return await self._show(poll)
        self._poll = poll
        for visitor in self.live.visitors:
            self._tell_answers(visitor)
        if topics == {ANSWERS}:
            await asyncio.sleep(_COUNTING_PAUSE_SECONDS)

    def enter(self, visitor: Visitor) -> None:
        self._tell_answers(visitor)
        if self._eye:
            self._cover(visitor, self._eye)
        if self._poll:
            visitor.tell(question=self._part)

    def leave(self, visitor: Visitor) -> None:
        if visitor.page.screen.parts.get("question"):
            visitor.tell(question={})

    async def show_trial(self, student: Visitor, value: float) -> None:
        """Show a student the estimate at a value that they are trying."""
        if (eye := self._eye) and not eye.shows_results:
            view = await eye.trial(value)
            if eye is self._eye and student in self.live.students:
                self.live.feature(Following).cover(student, view)

    async def _show(self, poll: Poll | None) -> None:
        """Bring every page to a new question, round or stage."""
        part = await asyncio.to_thread(question_part, poll) if poll else {}
        eye = await asyncio.to_thread(EyeScreens, poll) if poll and poll.content.sample else None
        was_covered, self._poll, self._part, self._eye = self._eye, poll, part, eye
        following = self.live.feature(Following)
        following.withhold(poll.content.place if poll and poll.stage != ANSWER else "")
        for visitor in self.live.visitors:
            self._tell_answers(visitor)
            if eye:
                self._cover(visitor, eye)
            elif was_covered:
                following.uncover(visitor)
        screens = [visitor.page.screen for visitor in self.live.visitors]
        display_on_all(screens, RenderedView({"question": part}))

    def _cover(self, visitor: Visitor, eye: EyeScreens) -> None:
        view = eye.for_students if visitor.seat else eye.for_presenters
        self.live.feature(Following).cover(visitor, view)

    def _tell_answers(self, visitor: Visitor) -> None:
        """A student hears only of their own answer, and a presenter only of the count."""
        if not (poll := self._poll):
            return
        if visitor.seat:
            given = poll.rounds[-1].get(voter(visitor.token, poll.id, poll.round))
            visitor.tell(own_answer=own_answer_part(poll, given))
        else:
            visitor.tell(answer_count=len(poll.rounds[-1]))


def _state_of(poll: Poll | None) -> object:
    """Return all that `question_part` depends on. Answers change only while it shows none."""
    return poll and (poll.id, poll.round, poll.stage, poll.hidden)
