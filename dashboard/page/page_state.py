"""All that a link holds: a lab, and the page, lesson, pinned result and mode around it."""

from collections.abc import Collection
from copy import copy
from typing import Any, Self
from urllib.parse import urlencode

from ...datasets import Source
from ...engine import Refusal
from ..core.link import Link
from ..core.migrations import VERSION
from ..core.pinned import PinnedResult
from ..core.source import UPLOAD
from ..lessons.staging import Staged, State
from .lab_session import LabSession
from .lesson_progress import LessonProgress
from .lesson_source import LessonPage, LessonSource

HOME, DATA_PAGE, RECAP, PRESENT = "home", "data", "recap", "present"


class PageState:
    """Each method that changes the state returns a sentence on every value that it turned down."""

    def __init__(self, upload: Source | None = None, lessons: LessonSource | None = None) -> None:
        self.session, self._lessons = LabSession(upload), lessons or LessonSource()
        self.page = ""
        """What stands in the place of the lab, if anything does."""
        self.mode = ""
        self.unopened = ""
        """A link that was refused. It stays in the address bar, to be copied elsewhere."""
        self._opens_on_a_file = upload is not None
        self.lesson_progress: LessonProgress | None = None
        self.answered_steps: dict[str, str] = {}
        """For each step of a lesson that was answered and then left, its link at that time."""
        self.withheld: Collection[str] = ()
        """The steps, such as "kernels.2", that take no answer when they are next opened."""
        self.recap = LessonPage("", {})
        self._pinned_result: PinnedResult | None = None

    def copy(self) -> Self:
        """Return the same state, in which a setting can change without changing this one."""
        other = copy(self)
        other.session, other.pinned_result = self.session.copy(), copy(self._pinned_result)
        return other

    @property
    def pinned_result(self) -> PinnedResult | None:
        if self._pinned_result and not self._pinned_result.fits(self.session.lab):
            self._pinned_result = None
        return self._pinned_result

    @pinned_result.setter
    def pinned_result(self, result: PinnedResult | None) -> None:
        self._pinned_result = result

    @property
    def has_lab(self) -> bool:
        """Whether the page shows the lab or its table."""
        return self.page not in (HOME, RECAP)

    def lesson_panel(self) -> dict[str, Any]:
        if self.page == RECAP:
            return self.recap.panel
        return self.lesson_progress.panel() if self.lesson_progress else {}

    @property
    def query(self) -> str:
        return self.unopened if self.page == HOME else self._query(self.mode)

    @property
    def query_without_mode(self) -> str:
        return "" if self.page == HOME else self._query("")

    @property
    def shared_query(self) -> str:
        """Without the mode, which is for a projector. A step as it was set has a short link."""
        if (lesson_progress := self.lesson_progress) and not self.page:
            staged = lesson_progress.staged
            lab, pinned_result, own = (
                self.session.lab,
                self.pinned_result,
                self._pinned_result_of(staged),
            )
            is_pinned_so = (pinned_result and pinned_result.to_texts(lab)) == (
                own and own.to_texts(lab)
            )
            if is_pinned_so and staged.lab(_state_of(lesson_progress)).fields() == lab.fields():
                answer = {"answer": lesson_progress.answer} if lesson_progress.answer else {}
                return "?" + urlencode({"v": VERSION, "lesson": lesson_progress.place} | answer)
        return self.query_without_mode

    def open_link(self, text: str) -> list[str]:
        self.leave_lesson()
        self.page, self.mode, self._pinned_result = HOME, "", None
        self.unopened = text
        link = Link.of(text)
        if self._opens_on_a_file and link == Link({}):
            link = Link({"data": [UPLOAD]}, page=DATA_PAGE)
        self._opens_on_a_file, self.unopened = False, ""
        if not (link.lab or link.fields or link.lesson or link.page == DATA_PAGE):
            return []
        self.mode = PRESENT if link.mode == PRESENT else ""
        try:
            opened, problems = self._lessons.open(link.lesson) if link.lesson else None, []
        except Refusal as refusal:
            if not link.lab:
                raise
            opened, problems = None, [str(refusal)]
        if isinstance(opened, LessonPage):
            return self._show_recap(opened, text)
        if opened and not (link.lab and opened.goes_with(link)):
            return self._start_step(opened, link.answer)
        self.page = DATA_PAGE if link.page == DATA_PAGE else ""
        problems = self.session.open_link(link) + problems
        self._pinned_result = (
            None
            if link.pinned_result is None
            else PinnedResult.of(
                self.session.lab, self.session.row_sets.restored(link.pinned_result)
            )
        )
        if opened:
            self._take_up(opened, link.answer)
        return problems

    def take_upload(self, source: Source) -> list[str]:
        """A file that leaves columns in doubt, or that comes with no lab open, shows as a table."""
        lab, pinned = self.session.lab, self._pinned_result
        differences = pinned.differences(lab) if pinned and self.session.awaits(source) else None
        problems = self.session.take_upload(source)
        if differences is not None:
            self._pinned_result = PinnedResult.of(self.session.lab, differences)
        try:
            in_doubt = bool(self.session.lab.source.given.questions)
        except Refusal:
            in_doubt = False
        self.page = DATA_PAGE if in_doubt or self.page else ""
        return problems

    def toggle_pin(self) -> None:
        self._pinned_result = None if self.pinned_result else PinnedResult.of(self.session.lab)

    def go_to_step(self, place: str) -> list[str]:
        """An answered step is found as it was left. Going to the present step resets it."""
        opened = self._lessons.open(place)
        if isinstance(opened, LessonPage):
            return self._show_recap(opened, "?" + urlencode({"v": VERSION, "lesson": place}))
        place, mode = opened.place, self.mode
        is_reset = self.lesson_progress and self.lesson_progress.place == place
        self.leave_lesson()
        if is_reset or place not in self.answered_steps:
            return self._start_step(opened)
        problems = self.open_link(self.answered_steps[place])
        self.page, self.mode = "", mode
        return problems

    def leave_lesson(self) -> None:
        if (lesson_progress := self.lesson_progress) and lesson_progress.answer:
            self.answered_steps[lesson_progress.place] = self._query("")
        elif lesson_progress:
            self.answered_steps.pop(lesson_progress.place, None)
        self.lesson_progress = None

    def forget_answers(self, lesson: str) -> None:
        """Open the answered steps of one lesson again, or with a blank name those of all."""
        self.answered_steps = {
            place: link
            for place, link in self.answered_steps.items()
            if lesson not in ("", place.partition(".")[0])
        }

    def switch_lab(self, key: str) -> list[str]:
        """Show a lab. A lesson's step is about one lab, so going to another leaves the lesson."""
        if key != self.session.lab.key:
            self.leave_lesson()
        self.page = ""
        return self.session.switch_to(key)

    def answer(self, typed: str) -> list[str]:
        """Answer the step's question. A choice is given by its number, counted from 1."""
        progress = self._answerable()
        if progress and progress.respond(typed) and progress.staged.step.get("then"):
            return self._stage(progress.staged, progress.staged.end)
        return []

    def check_task(self) -> list[str]:
        progress = self._answerable()
        if progress and progress.check(self.session.lab):
            return self._stage(progress.staged, progress.staged.end)
        return []

    def show_solution(self) -> list[str]:
        progress = self._answerable()
        if progress and progress.give_up():
            return self._stage(progress.staged, progress.staged.end)
        return []

    def _answerable(self) -> LessonProgress | None:
        if self.lesson_progress:
            self._lessons.check_offered(self.lesson_progress.staged.lesson)
        return self.lesson_progress

    def _show_recap(self, recap: LessonPage, link: str) -> list[str]:
        self.leave_lesson()
        self.page, self.recap, self.unopened = RECAP, recap, "" if recap.place else link
        return []

    def _start_step(self, progress: LessonProgress, answer: str = "") -> list[str]:
        self.page = ""
        self._take_up(progress, answer)
        return self._stage(progress.staged, _state_of(progress))

    def _take_up(self, progress: LessonProgress, answer: str) -> None:
        self.lesson_progress = progress
        progress.awaits_presenter = progress.place in self.withheld
        progress.take_answer(answer)

    def _stage(self, staged: Staged, state: State) -> list[str]:
        self.page = ""
        problems = self.session.open_link(staged.link(state))
        self._pinned_result = self._pinned_result_of(staged)
        return problems

    def _pinned_result_of(self, staged: Staged) -> PinnedResult | None:
        pinned = staged.pinned
        return PinnedResult(self.session.lab, staged.lab(pinned).fields()) if pinned else None

    def _query(self, mode: str) -> str:
        if self.page == RECAP:
            fields = {"v": VERSION, "lesson": self.recap.place, "mode": mode}
            return self.unopened or "?" + urlencode({k: v for k, v in fields.items() if v})
        lab, lesson_progress = self.session.lab, self.lesson_progress
        around = {
            "ghost": self.pinned_result and self.pinned_result.to_texts(lab),
            "lesson": lesson_progress and lesson_progress.place,
            "answer": lesson_progress and lesson_progress.answer,
            "page": self.page,
            "mode": mode,
        }
        rest = urlencode({name: value for name, value in around.items() if value}, doseq=True)
        return self.session.query + (f"&{self.session.row_sets.shortened(rest)}" if rest else "")


def _state_of(lesson_progress: LessonProgress) -> State:
    """Return the state that the lesson itself gives the step, before or after its answer."""
    return lesson_progress.staged.end if lesson_progress.answer else lesson_progress.staged.start
