"""A student's page in a class. It follows the presenter, until the student uses it."""

from collections.abc import Callable

from ....engine import Refusal
from ...core.link import from_query
from ...page import capacity
from ...page.lesson_source import RECAP
from ...page.page_state import PageState
from ...page.rendered_view import RenderedView
from ...page.requests import Request
from ..actions import ACTIONS, Role
from ..visitor import Visitor
from .member_page import MemberPage
from .mirror import Delivery, Follower, Mirror
from .position import Position
from .shared_table import TableSharing, take_back

_CHANGE_NOTHING = ("poll", "zoom", "refresh")
_ANSWERS = ("choose", "reply", "check", "solution")
_HOME_PAGE = Delivery(0, Position(), "")
WITHHELD = "Please wait until the presenter asks this question or shows its answer."
NOT_REACHED = "This part of the lesson opens when the presenter gets there."
NO_ROOM = "The server has no room for another lab now, so your page still follows the presenter."
PAUSED = "The presenter has paused the class."


class StudentPage(MemberPage):
    def __init__(
        self, visitor: Visitor, mirror: Mirror, sharing: TableSharing, on_change: Callable[[], None]
    ) -> None:
        super().__init__(visitor)
        self._mirror, self._sharing, self._on_change = mirror, sharing, on_change
        self.is_following = False
        self._borrowed = ""
        """The fingerprint of the shared table that the student's own lab has been given."""
        self._follower = Follower(self.page.screen, visitor.seat)
        self._start: Delivery | None = None
        """The view that the student's own lab must open before it takes a request."""
        visitor.gates.append(self._refuse_while_paused)

    def follow(self) -> None:
        """Show the presenter's view. The student's lab is freed, unless it holds their files."""
        self.page.rest(keeps_state=self._has_own_files())
        self._borrowed = self._borrowed if self.page.has_state else ""
        self._set_following(True)
        if not self.is_covered:
            self._start_mirroring()

    def note_sharing(self) -> None:
        """Offer a table that is now shared. A student who worked on an earlier one follows."""
        if self.is_following:
            return
        shown = self.page.page_state.session.fingerprint if self.page.has_state else ""
        if self._must_return_table and shown == self._borrowed:
            self.follow()
        else:
            self.refresh()

    def confirm(self, number: object) -> None:
        self._mirror.confirm(self._follower, number)

    def intercept(self, request: Request) -> bool:
        kind = request.get("kind")
        is_paused = self._mirror.is_paused and kind not in ("poll", "refresh")
        if self.is_covered or is_paused:
            return self.ignore(request)
        if kind in _ANSWERS and self._shown_step() in self._mirror.withheld:
            return self._turn_down(request, WITHHELD)
        # A later step often gives the answer away, and the recap always does.
        place = _place_opened_by(request)
        if any(_comes_after(place, step) for step in self._mirror.withheld):
            return self._turn_down(request, NOT_REACHED)
        if not self.is_following:
            return False
        # A follower's address is blank. After a reload, any other is the student's own view.
        if kind in _CHANGE_NOTHING or (kind == "resume" and not _names_a_view(request)):
            return self.ignore(request)
        if not capacity.seat(self.page):
            return self._turn_down(request, NO_ROOM)
        self._mirror.remove(self._follower)
        if kind != "resume":
            self._start = self._follower.seen or self._follower.sent or _HOME_PAGE
        self._set_following(False)
        return False

    def cover(self, view: RenderedView) -> None:
        self._mirror.remove(self._follower)
        super().cover(view)
        self.visitor.tell(is_presenter_away=False)

    def uncover(self) -> None:
        if not self.is_following:
            return super().uncover()
        self.is_covered = False
        self._start_mirroring()

    @property
    def has_own_view(self) -> bool:
        return super().has_own_view or self._start is not None

    def leave(self) -> None:
        """A student who followed keeps the last view as their own, unless it shows a table."""
        super().leave()
        self.visitor.gates.remove(self._refuse_while_paused)
        self._mirror.remove(self._follower)
        last = self._follower.sent
        if self.is_following:
            self._start = last if last and not last.position.file else _HOME_PAGE
        if self.is_following and last and self._start is last and not self.is_covered:
            # The lab is opened only when it is used, or a large class would fill the server.
            self.visitor.tell(address=self.page.screen.parts["address"] | {"query": last.link})
        else:
            self.refresh()

    def prepare(self, page_state: PageState) -> None:
        page_state.withheld = () if self.has_left else self._mirror.withheld
        if self._must_return_table:
            take_back(page_state, self._borrowed)
            self._borrowed = ""
        if not self.has_left and (table := self._sharing.table) and table.lend_to(page_state):
            self._borrowed = table.fingerprint
        super().prepare(page_state)
        start, self._start = self._start, None
        if start:
            start.position.open_in(page_state, start.link)
        elif page_state.has_lab and page_state.session.lab.source.awaits_file:
            session = page_state.session
            if session.files.source(session.fingerprint):  # the table came after the page did
                page_state.open_link(page_state.query)
        if progress := page_state.lesson_progress:
            progress.awaits_presenter = progress.place in page_state.withheld

    @property
    def _must_return_table(self) -> bool:
        table = None if self.has_left else self._sharing.table
        return self._borrowed not in ("", table and table.fingerprint)

    def _start_mirroring(self) -> None:
        self._mirror.remove(self._follower)
        self._follower, self._start = Follower(self.page.screen, self.visitor.seat), None
        self.visitor.tell(mirrored=0)  # or the browser would not confirm a view that it had before
        self._mirror.add(self._follower)

    def _refuse_while_paused(self, action: str) -> None:
        if self._mirror.is_paused and ACTIONS[action].role is Role.STUDENT:
            raise Refusal(PAUSED)

    def _set_following(self, is_following: bool) -> None:
        self.is_following = is_following
        self.visitor.tell(is_following=is_following)
        self._on_change()

    def _turn_down(self, request: Request, reason: str) -> bool:
        self.visitor.tell(turned_down=[request.get("id"), reason])
        return self.ignore(request)

    def _shown_step(self) -> str:
        lesson = self.page.screen.parts.get("lesson")
        return f"{lesson['name']}.{lesson['index'] + 1}" if lesson else ""

    def _has_own_files(self) -> bool:
        if not self.page.has_state:
            return False
        files = self.page.page_state.session.files
        return any(not source.path for key in files.labels if (source := files.source(key)))


def _place_opened_by(request: Request) -> str:
    """Return the step or the recap that a button or a link leads to, such as "kernels.2"."""
    if request.get("kind") == "lesson":
        return str(request.get("place"))
    return from_query(str(request.get("query"))).get("lesson", [""])[-1]


def _comes_after(place: str, step: str) -> bool:
    """Whether a place is a later step of the same lesson, or its recap."""
    (name, _, number), (lesson, _, own) = place.lower().partition("."), step.partition(".")
    is_later = number.isdecimal() and float(number) > float(own)
    return name == lesson and (is_later or number == RECAP)


def _names_a_view(request: Request) -> bool:
    return not {"lab", "lesson"}.isdisjoint(from_query(str(request.get("query"))))
