"""One visitor's page: a request comes in, and one message goes out, with a result or progress."""

from collections import deque
from dataclasses import replace
from functools import partial

import panel as pn

from ...datasets import Source
from . import capacity
from .common_labs import close_common_labs
from .contents import pictures
from .failures import attempt
from .job import Job
from .lesson_source import LessonSource
from .page_state import HOME, PageState
from .rendered_view import RenderedView
from .requests import Request
from .result_memory import ResultMemory
from .screen import Screen
from .shared_views import shared_views
from .shell import shell
from .steps import Answer, StepHooks, Stepper
from .work_ahead import WorkAhead
from .workspace_file import Workspace

_MOST_WAITING = 64
_WHEN_SLOW = 0.1
"""The share of the patience that is left for a visitor whose last step outlasted it."""


class Page:
    """The screen and the figures, kept in step with a `PageState`.

    A step that outlasts `patience` seconds goes on in the background. The browser then polls for
    it, or sends a newer request, which drops it. With no patience given, every step is awaited.
    """

    def __init__(
        self,
        link: str | None = None,
        patience: float | None = None,
        upload: Source | Workspace | None = None,
    ) -> None:
        self.screen, self.hooks = Screen(self.receive), StepHooks()
        self.lessons = LessonSource()
        """A server may replace this before the first request."""
        self.ahead = WorkAhead(self.screen)
        self._upload, self._patience, self._was_slow = upload, patience, False
        self._stepper: Stepper | None = None
        self._memory: ResultMemory | None = None
        self._job: Job[Answer] | None = None
        self._waiting: deque[Request] = deque(maxlen=_MOST_WAITING)
        if link is not None:
            self.receive({"kind": "link", "query": link, "id": 0})

    @property
    def has_state(self) -> bool:
        return self._stepper is not None

    @property
    def page_state(self) -> PageState:
        assert self._stepper
        return self._stepper.page_state

    def template(self, page: str) -> pn.Template:
        if page == HOME:
            # They come with the HTML.
            self.screen.held = RenderedView({"pictures": pictures()}).after(self.screen.held)
        return shell(page, screen=self.screen)

    def receive(self, request: Request) -> None:
        """Deal with one of the browser's requests, and tell it so whatever happens."""
        if failure := attempt(lambda: self._answer(request)):
            notes: list[object] = [("problem", str(failure), [])]
            self.screen.tell(notes=notes, working={}, answered=request.get("id"))

    def close(self) -> None:
        """Stop the visitor's work and let go of their data, whoever still holds the page."""
        self.rest(keeps_state=False)
        self.screen.held = RenderedView()
        if not capacity.visitors():
            shared_views.clear()
            close_common_labs()

    def rest(self, *, keeps_state: bool) -> None:
        """Stop the visitor's work, and free their results and their place on the server.

        The screen stays as it is, and the next request takes a place again.
        """
        self._drop_work()
        self._waiting.clear()
        capacity.release(self)
        if keeps_state and self._memory:
            self._memory.drop_results()
            return
        if self._stepper:
            self._stepper.leave()
            capacity.release(self._memory)
        self._stepper = self._memory = self._job = None

    def _answer(self, request: Request) -> None:
        if not capacity.seat(self):
            return self.screen.tell(full=True, working={}, answered=request["id"])
        stepper = self._stepper = self._stepper or Stepper(self._upload, self.lessons, self.hooks)
        memory = self._memory = self._memory or ResultMemory(stepper, self.screen)
        patience: float | None = 0
        if request.get("kind") == "cancel file":
            stepper.upload.stop_reading()
        if request.get("kind") != "poll":
            self._waiting.append(request)
            self._drop_work(request)
            patience = self._patience and self._patience * (_WHEN_SLOW if self._was_slow else 1)
        view = self._advance(stepper, memory, patience)
        self.screen.display(
            replace(view, parts={"full": False, **view.parts, "answered": request["id"]})
        )

    def _drop_work(self, request: Request | None = None) -> None:
        self.ahead.stop(request or {})
        if self._job:
            self._job.drop()

    def _advance(
        self, stepper: Stepper, memory: ResultMemory, patience: float | None
    ) -> RenderedView:
        if self._waiting and (not self._job or self._job.ends_within(patience)):
            self._job = Job(partial(_take_step, stepper, memory, list(self._waiting)))
            self._waiting.clear()
        if not (job := self._job):
            return RenderedView()
        if self._waiting or not job.ends_within(patience):
            return RenderedView(
                {**stepper.meanwhile, "working": job.status() | stepper.upload.status()}
            )
        self._job, self._was_slow = None, job.seconds > (self._patience or 0)
        if job.failure:
            raise job.failure
        if not (answer := job.outcome):
            return RenderedView({"working": {}})
        for name, content in answer.downloads:
            self.screen.hand_over(name, content)
        stepper.shown(answer)
        self.ahead.go_on(stepper, memory, answer.view, job.seconds)
        answer.parts["working"] = {}
        return answer.view


def _take_step(stepper: Stepper, memory: ResultMemory, requests: list[Request]) -> Answer:
    with memory.computing():
        return stepper.take(requests)
