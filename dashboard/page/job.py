"""A step's computation, on a thread of its own so that the server can go on answering."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from time import monotonic
from typing import Generic, TypeVar

from ...engine import Refusal
from ...engine.progress import Dropped, Progress, watched
from .failures import attempt

_Outcome = TypeVar("_Outcome")


class Job(Generic[_Outcome]):
    """It starts at once. Dropped, it ends at its next checkpoint, without an outcome."""

    def __init__(self, work: Callable[[], _Outcome]) -> None:
        self.outcome: _Outcome | None = None
        self.failure: Refusal | None = None
        self.seconds = 0.0
        """How long it took, once it has ended."""
        self._progress, self._start = Progress(), monotonic()
        # A daemon, so that Ctrl+C need not wait for it.
        self._thread = Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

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
