"""One connection as the classroom sees it: who it is, and its requests."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from ...engine import Refusal
from ..page.failures import UNEXPECTED, log, type_and_place
from ..page.page import Page
from ..page.requests import Request
from ..page.screen import message_of
from .actions import ACTIONS, SIGNALS, Role
from .classes import ENDED, ClassRecord
from .classroom import Classroom
from .homework.lessons import HomeworkLessons
from .limits import Allowance, TooFast
from .live_class import LiveClass
from .store import StoreUnavailable
from .tasks import failures_logged, start_task

_MOST_WAITING = 64
_NOT_IN_A_CLASS = "This page is not in a class."
_NOT_THE_INSTRUCTOR = "Only the instructor can do this. Please open the private instructor link."
INVALID_KEY = (
    "This instructor link is not valid on this server. It may have been replaced. Use the link "
    "that the server printed when it started, or run “smoothlab instructor” to get the present one."
)


class Visitor:
    def __init__(self, classroom: Classroom, page: Page, address: str = "") -> None:
        self.classroom, self.store, self.page = classroom, classroom.store, page
        self.address = address
        """The network address. It only limits wrong codes, and is never stored."""
        self.key = ""
        """The instructor's key that the browser gave. It is checked again for every request."""
        self.seat = 0
        """A student's number in their class, from 1. Everybody else has 0."""
        self.token = ""
        """A student's secret. The store has only its hash, so cannot be searched by it."""
        self.gates: list[Callable[[str], None]] = []
        """Each is given the name of an action before it is carried out, and may refuse it."""
        self.interceptors: list[Callable[[Request], bool]] = []
        """Each sees a request for the page first, and returns True if it has answered it."""
        self.after_request: list[Callable[[], None]] = []
        """Each is called when the page has been given a request."""
        self.lessons = page.lessons = HomeworkLessons(classroom, lambda: self.key)
        self.is_closed = False
        self._live: LiveClass | None = None
        self._allowances: dict[str, Allowance] = {}
        self._waiting: deque[Request] = deque()
        self._worker: asyncio.Task[None] | None = None

    @property
    def live(self) -> LiveClass:
        """The class that the page is in. Without one, the request is refused."""
        if not self._live:
            raise Refusal(_NOT_IN_A_CLASS)
        return self._live

    @property
    def is_in_class(self) -> bool:
        return self._live is not None

    def tell(self, **parts: Any) -> None:
        """Send the parts that have changed. This can be called at any time on the event loop."""
        screen = self.page.screen
        if not self.is_closed and any(screen.parts.get(name) != parts[name] for name in parts):
            screen.tell(**parts)

    def receive(self, request: Request) -> None:
        """Take any request of the browser. The classroom's are carried out in their order."""
        if request.get("kind") != "class":
            return self._pass_to_page(request)
        if signal := SIGNALS.get(str(request.get("action"))):
            with failures_logged():
                signal(self, request)
            return None
        if len(self._waiting) >= _MOST_WAITING:
            return self._reply(request, problem=str(TooFast(1)), may_retry=True)
        self._waiting.append(request)
        self._worker = self._worker or start_task(self._work())

    async def check_key(self) -> None:
        """Refuse unless the visitor holds a key that is valid now."""
        if not self.key:
            raise Refusal(_NOT_THE_INSTRUCTOR)
        if not await self.classroom.is_instructor_key(self.key):
            self.sign_out(INVALID_KEY)
            raise Refusal(INVALID_KEY)

    def sign_out(self, reason: str = "") -> None:
        self.key = ""
        if not self.seat:
            self.leave_class()
        self.tell(instructor={"is_signed_in": False, "reason": reason})

    async def enter_class(self, record: ClassRecord, seat: int = 0, token: str = "") -> None:
        """Put the page in a class, as a student with a seat, or else as a presenter."""
        self.leave_class()
        if not record.is_open:
            raise Refusal(ENDED)
        async with self.classroom.entering(record) as live:
            if not live.record.is_open:  # it ended during the wait
                raise Refusal(ENDED)
            if not self.is_closed:
                self._live, self.seat, self.token = live, seat, token
                live.add(self)

    def leave_class(self, reason: str = "") -> None:
        if live := self._live:
            live.remove(self)
            self._live, self.seat, self.token = None, 0, ""
            self.classroom.close_if_empty(live)
            self.tell(membership={"role": "", "reason": reason})

    def close(self) -> None:
        """A request that is under way still ends, but nothing more is sent."""
        self.is_closed = True
        self._waiting.clear()
        self.leave_class()
        self.gates, self.interceptors, self.after_request = [], [], []

    def _pass_to_page(self, request: Request) -> None:
        if any(intercept(request) for intercept in list(self.interceptors)):
            return
        self.page.receive(request)
        for callback in list(self.after_request):
            with failures_logged():
                callback()

    async def _work(self) -> None:
        while self._waiting:
            request = self._waiting.popleft()
            try:
                self._reply(request, result=await self._carry_out(request))
            except Refusal as refusal:
                may_retry = isinstance(refusal, StoreUnavailable | TooFast)
                self._reply(request, problem=str(refusal), may_retry=may_retry)
            except Exception as error:
                log.error("%s", type_and_place(error))
                self._reply(request, problem=UNEXPECTED, may_retry=False)
        self._worker = None

    async def _carry_out(self, request: Request) -> Any:
        name = str(request.get("action"))
        if not (action := ACTIONS.get(name)):
            raise Refusal("The server does not know this request. Please reload the page.")
        self._allowances.setdefault(name, Allowance(action.rate)).spend()
        if action.role in (Role.INSTRUCTOR, Role.PRESENTER):
            await self.check_key()
        if action.role is Role.PRESENTER and self not in self.live.presenters:
            raise Refusal(_NOT_IN_A_CLASS)
        if action.role is Role.STUDENT and self not in self.live.students:
            raise Refusal(_NOT_IN_A_CLASS)
        for gate in list(self.gates):
            gate(name)
        return await action.handler(self, request)

    def _reply(self, request: Request, **reply: Any) -> None:
        if not self.is_closed:
            news = {"class_reply": {"ticket": request.get("ticket"), **reply}}
            self.page.screen.deliver(message_of(news))
