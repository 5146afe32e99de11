"""All that a link holds: a visit's lab, and the page, lesson, ghost and mode around it."""

from urllib.parse import urlencode

from ...datasets import Source
from ...engine import Refusal
from ..core.link import Link
from ..core.migrations import VERSION
from ..core.pinned import PinnedResult
from ..core.source import UPLOAD
from ..lessons.library import place_named
from ..lessons.staging import Staged, State
from .sitting import Sitting
from .visit import Visit

HOME, DATA_PAGE, PRESENT = "home", "data", "present"


class Room:
    """Like a visit's, each method that changes the state returns what it turned down."""

    def __init__(self, upload: Source | None = None) -> None:
        self.visit = Visit(upload)
        self.page = ""
        """What stands in the place of the lab, if anything does."""
        self.mode = ""
        self.unopened = ""
        """A link that was refused. It stays in the address bar, to be copied elsewhere."""
        self._opens_on_a_file = upload is not None
        self.sitting: Sitting | None = None
        self.answered_steps: dict[str, str] = {}
        """For each step of a lesson that was answered and then left, its link at that time."""
        self._ghost: PinnedResult | None = None

    @property
    def ghost(self) -> PinnedResult | None:
        if self._ghost and not self._ghost.fits(self.visit.lab):
            self._ghost = None
        return self._ghost

    @property
    def query(self) -> str:
        return self.unopened if self.page == HOME else self._query(self.mode)

    @property
    def shared_query(self) -> str:
        """Without the mode, which is for a projector. A step as it was set has a short link."""
        if (sitting := self.sitting) and not self.page:
            staged = sitting.staged
            lab, ghost, own = self.visit.lab, self.ghost, self._ghost_of(staged)
            is_pinned_so = (ghost and ghost.to_texts(lab)) == (own and own.to_texts(lab))
            if is_pinned_so and staged.lab(_state_of(sitting)).fields() == lab.fields():
                answer = {"answer": sitting.answer} if sitting.answer else {}
                return "?" + urlencode({"v": VERSION, "lesson": sitting.place} | answer)
        return "" if self.page == HOME else self._query("")

    def open_link(self, text: str) -> list[str]:
        self.leave_lesson()
        self.page, self.mode, self._ghost = HOME, "", None
        self.unopened = text
        link = Link.of(text)
        if self._opens_on_a_file and link == Link({}):
            link = Link({"data": [UPLOAD]}, page=DATA_PAGE)
        self._opens_on_a_file, self.unopened = False, ""
        if not (link.lab or link.fields or link.lesson or link.page == DATA_PAGE):
            return []
        self.mode = PRESENT if link.mode == PRESENT else ""
        if link.lesson and not link.lab:
            return self._start_step(Staged(*place_named(link.lesson)), link.answer)
        self.page = DATA_PAGE if link.page == DATA_PAGE else ""
        problems = self.visit.open_link(link)
        self._ghost = None if link.ghost is None else PinnedResult.of(self.visit.lab, link.ghost)
        try:
            if link.lesson:
                self.sitting = Sitting(Staged(*place_named(link.lesson)))
                self.sitting.take_answer(link.answer)
        except Refusal as refusal:
            problems.append(str(refusal))
        return problems

    def take_upload(self, source: Source) -> list[str]:
        """A file that leaves columns in doubt, or that comes with no lab open, shows as a table."""
        lab, pinned = self.visit.lab, self._ghost
        differences = pinned.differences(lab) if pinned and self.visit.awaits(source) else None
        problems = self.visit.take_upload(source)
        if differences is not None:
            self._ghost = PinnedResult.of(self.visit.lab, differences)
        try:
            in_doubt = bool(self.visit.lab.source.given.questions)
        except Refusal:
            in_doubt = False
        self.page = DATA_PAGE if in_doubt or self.page else ""
        return problems

    def toggle_pin(self) -> None:
        self._ghost = None if self.ghost else PinnedResult.of(self.visit.lab)

    def go_to_step(self, place: str) -> list[str]:
        """An answered step is found as it was left. Going to the present step resets it."""
        staged, mode = Staged(*place_named(place)), self.mode
        place = Sitting(staged).place
        is_reset = self.sitting and self.sitting.place == place
        self.leave_lesson()
        if is_reset or place not in self.answered_steps:
            return self._start_step(staged)
        problems = self.open_link(self.answered_steps[place])
        self.page, self.mode = "", mode
        return problems

    def leave_lesson(self) -> None:
        if (sitting := self.sitting) and sitting.answer:
            self.answered_steps[sitting.place] = self._query("")
        elif sitting:
            self.answered_steps.pop(sitting.place, None)
        self.sitting = None

    def choose(self, index: int) -> list[str]:
        if not (self.sitting and self.sitting.choose(index)):
            return []
        staged = self.sitting.staged
        return self._stage(staged, staged.end) if staged.step.get("then") else []

    def show_solution(self) -> list[str]:
        if not (self.sitting and self.sitting.staged.step.get("solution")):
            return []
        self.sitting.give_up()
        return self._stage(self.sitting.staged, self.sitting.staged.end)

    def _start_step(self, staged: Staged, answer: str = "") -> list[str]:
        self.sitting, self.page = Sitting(staged), ""
        self.sitting.take_answer(answer)
        return self._stage(staged, _state_of(self.sitting))

    def _stage(self, staged: Staged, state: State) -> list[str]:
        self.page = ""
        problems = self.visit.open_link(staged.link(state))
        self._ghost = self._ghost_of(staged)
        return problems

    def _ghost_of(self, staged: Staged) -> PinnedResult | None:
        pinned = staged.pinned
        return PinnedResult(self.visit.lab, staged.lab(pinned).fields()) if pinned else None

    def _query(self, mode: str) -> str:
        lab, sitting = self.visit.lab, self.sitting
        around = {
            "ghost": self.ghost and self.ghost.to_texts(lab),
            "lesson": sitting and sitting.place,
            "answer": sitting and sitting.answer,
            "page": self.page,
            "mode": mode,
        }
        rest = urlencode({name: value for name, value in around.items() if value}, doseq=True)
        return self.visit.query + (f"&{rest}" if rest else "")


def _state_of(sitting: Sitting) -> State:
    """Return the state that the lesson itself gives the step, before or after its answer."""
    return sitting.staged.end if sitting.answer else sitting.staged.start
