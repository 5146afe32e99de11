"""One visitor's page: a request comes in, and one message goes out, with a result or progress."""

from collections import deque
from functools import partial

import panel as pn

from ...datasets import Limits, Source
from .components import Screen
from .failures import attempt
from .figures import Figures
from .job import Job
from .requests import Request
from .shell import shell
from .steps import Parts, Step, Stepper

_MOST_WAITING = 64


class Page:
    """The screen and the figures, kept in step with a room.

    A step that outlasts `patience` seconds goes on in the background. The browser then polls for
    it, or sends a newer request, which drops it. With no patience given, every step is awaited.
    """

    def __init__(
        self, link: str, patience: float | None = None, upload: Source | None = None
    ) -> None:
        self.screen, self.figures = Screen(self.receive), Figures()
        self._stepper, self._patience = Stepper(upload), patience
        self.room = self._stepper.room
        self._job: Job[Step] | None = None
        self._waiting: deque[Request] = deque([{"kind": "link", "query": link}], _MOST_WAITING)
        self.screen.tell(most_bytes=Limits.in_force().bytes, **self._advance(patience))

    def template(self) -> pn.Template:
        return shell(
            self.screen.parts.get("room", {}), screen=self.screen, board=self.figures.board
        )

    def receive(self, request: Request) -> None:
        """Deal with one of the browser's requests, and tell it so whatever happens."""
        if not (is_poll := request.get("kind") == "poll"):
            self._waiting.append(request)
            self.drop_work()
        with pn.io.hold():
            parts = self._advance(0 if is_poll else self._patience)
            self.screen.tell(**parts, answered=request["id"])

    def drop_work(self) -> None:
        if self._job:
            self._job.drop()

    def _advance(self, patience: float | None) -> Parts:
        if self._waiting and (not self._job or self._job.ends_within(patience)):
            self._job = Job(partial(self._stepper.take, list(self._waiting)))
            self._waiting.clear()
        if not (job := self._job):
            return {}
        if self._waiting or not job.ends_within(patience):
            return {**self._stepper.meanwhile, "working": job.status()}
        self._job = None
        return (self._draw(job.outcome) if job.outcome else {}) | {"working": {}}

    def _draw(self, step: Step) -> Parts:
        if step.plots is not None and (
            failure := attempt(partial(self.figures.show, step.plots, step.scene))
        ):
            self._stepper.refuse(step, failure)
        for name, content in step.downloads:
            self.screen.hand_over(name, content)
        self._stepper.shown(step)
        return step.parts
