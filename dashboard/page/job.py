"""A step's computation, on a thread of its own so that the server can go on answering."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Thread
from time import monotonic
from typing import Any, Generic, TypeVar

from ...engine import Refusal
from ...engine.progress import Dropped, Progress, watched
from .failures import attempt

_Outcome = TypeVar("_Outcome")
_spare_jobs: "set[Job[Any]]" = set()
_real_work: set[object] = set()


class Job(Generic[_Outcome]):
    """It starts at once. Dropped, it ends at its next checkpoint, without an outcome.

    A job that `is_spare` is dropped when any other starts. `on_end` is called on the job's thread.
    """

    def __init__(
        self,
        work: Callable[[], _Outcome],
        *,
        is_spare: bool = False,
        on_end: Callable[[], None] = lambda: None,
    ) -> None:
        self._on_end = on_end
        self.outcome: _Outcome | None = None
        self.failure: Refusal | None = None
        self.seconds = 0.0
        """How long it took, once it has ended."""
        self._progress, self._start = Progress(), monotonic()
        # A daemon, so that Ctrl+C need not wait for it.
        self._thread = Thread(target=self._run, args=[work], daemon=True)
        drop_spare_jobs()
        (_spare_jobs if is_spare else _real_work).add(self)
        self._thread.start()

    @property
    def is_dropped(self) -> bool:
        return self._progress.is_dropped

    def ends_within(self, seconds: float | None) -> bool:
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def drop(self) -> None:
        self._progress.is_dropped = True

    def status(self) -> dict[str, object]:
        task, share = self._progress.task, self._progress.share
        return {"task": task, "share": share, "seconds": round(monotonic() - self._start, 2)}

    def _run(self, work: Callable[[], _Outcome]) -> None:
        def keep_outcome() -> None:
            self.outcome = work()

        with watched(self._progress), suppress(Dropped):
            self.failure = attempt(keep_outcome)
        self.seconds = monotonic() - self._start
        _spare_jobs.discard(self)
        _real_work.discard(self)
        self._on_end()


@contextmanager
def real_work() -> Iterator[None]:
    """Make spare jobs give way to a computation that somebody waits for, and that is no `Job`."""
    _real_work.add(token := object())
    drop_spare_jobs()
    try:
        yield
    finally:
        _real_work.discard(token)


def is_real_work_running() -> bool:
    return bool(_real_work)


def drop_spare_jobs() -> None:
    for job in list(_spare_jobs):
        job.drop()
