"""The process's spare time, in which views are computed ahead of sliders.

Such work starts only while no real request is running or waiting, and never on a busy server. One
piece runs at a time, and it is dropped as soon as real work comes.
"""

from asyncio import TimerHandle, get_running_loop
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from time import monotonic
from typing import Any

from .job import Job, drop_spare_jobs, is_real_work_running

LONGEST_SECONDS = 0.15
"""Work that takes longer is dropped, because a real request could have to wait for its end."""
_BUSY_SHARE, _RECENT_SECONDS = 0.25, 1.0
"""The server is busy if other visitors' requests took this share of the recent time."""
_LOOK_SECONDS = 0.001
"""The event loop is given this long to read any requests that came while it was occupied."""


class Skipped(Enum):
    """Why a piece of work was not done."""

    OVERTAKEN = auto()
    """A real request came, or a newer piece for the same visitor."""
    NOT_NOW = auto()
    """The visitor's own page is computing, or is not fit for such work."""
    BUSY = auto()
    TOO_SLOW = auto()


@dataclass(frozen=True)
class _Piece:
    owner: object
    work: Callable[[], Any]
    then: Callable[[Any], None]


class SpareTime:
    """Only the event loop's thread may use it."""

    def __init__(self) -> None:
        self._waiting: dict[object, _Piece] = {}
        self._running: Job[Any] | None = None
        self._timer: TimerHandle | None = None
        self._requests: deque[tuple[float, float, int]] = deque()
        """For each recent real request, its end, its duration and the id of its owner."""

    def offer(self, owner: object, work: Callable[[], Any], then: Callable[[Any], None]) -> None:
        """Run `work` on a thread when there is time. `then` gets its outcome, or a `Skipped`."""
        older, self._waiting[owner] = self._waiting.get(owner), _Piece(owner, work, then)
        if older:
            older.then(Skipped.OVERTAKEN)
        self._start_soon()

    def withdraw(self, owner: object) -> None:
        """Skip an owner's waiting piece."""
        if piece := self._waiting.pop(owner, None):
            piece.then(Skipped.OVERTAKEN)

    def is_busy(self, owner: object) -> bool:
        """Whether a slow step is running, or visitors other than this one ask for much."""
        self._forget_old_requests()
        taken = sum(seconds for _, seconds, whose in self._requests if whose != id(owner))
        return is_real_work_running() or taken > _BUSY_SHARE * _RECENT_SECONDS

    @contextmanager
    def real_request(self, owner: object) -> Iterator[None]:
        """Give way to what happens within, and count its time."""
        start = monotonic()
        drop_spare_jobs()
        try:
            yield
        finally:
            self._requests.append((monotonic(), monotonic() - start, id(owner)))
            self._forget_old_requests()
            if self._waiting:
                self._start_soon()

    def _forget_old_requests(self) -> None:
        since = monotonic() - _RECENT_SECONDS
        while self._requests and self._requests[0][0] < since:
            self._requests.popleft()

    def _start_soon(self) -> None:
        if not self._running:
            self._set_timer(_LOOK_SECONDS, self._start)

    def _set_timer(self, seconds: float, action: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = get_running_loop().call_later(seconds, action)

    def _start(self) -> None:
        while self._waiting and not self._running:
            piece = self._waiting.pop(next(iter(self._waiting)))
            if self.is_busy(piece.owner):
                piece.then(Skipped.BUSY)
            else:
                self._run(piece)

    def _run(self, piece: _Piece) -> None:
        loop, skipped = get_running_loop(), Skipped.OVERTAKEN

        def give_up() -> None:
            nonlocal skipped
            if not job.is_dropped:
                skipped = Skipped.TOO_SLOW
                job.drop()

        def finish() -> None:
            self._running = None
            self._start_soon()
            if job.outcome is not None:
                piece.then(job.outcome)
            else:
                piece.then(Skipped.TOO_SLOW if job.failure else skipped)

        def on_end() -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(finish)

        job = self._running = Job(piece.work, is_spare=True, on_end=on_end)
        self._set_timer(LONGEST_SECONDS, give_up)


spare_time = SpareTime()
