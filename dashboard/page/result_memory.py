"""Counts one visitor's results against the server's memory, and frees them when it is short."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from threading import Lock
from time import thread_time

from ...engine.progress import checkpoint
from . import capacity
from .footprint import Footprint, footprint
from .screen import Screen
from .steps import Stepper

# Measuring takes a few milliseconds, and memory cannot grow much in this little CPU time.
_SHORT_STEP_SECONDS, _MOST_UNMEASURED_SECONDS = 0.03, 0.5


class ResultMemory:
    def __init__(self, stepper: Stepper, screen: Screen | None = None) -> None:
        self._stepper, self._screen = stepper, screen
        self._in_use = Lock()
        self._held: Footprint = {}
        self._unmeasured_seconds = inf
        self._has_results = False

    @contextmanager
    def computing(self) -> Iterator[None]:
        """Keep the results during a step, and count them after it, even if it is dropped."""
        start = thread_time()
        try:
            with self._in_use:
                self._has_results = True
                yield
        finally:
            with self._in_use:
                seconds = thread_time() - start
                self._unmeasured_seconds += seconds
                is_due = self._unmeasured_seconds > _MOST_UNMEASURED_SECONDS
                if is_due or seconds > _SHORT_STEP_SECONDS:
                    self._held, self._unmeasured_seconds = self._measure(), 0
            if not self._stepper.has_left:
                capacity.hold_results(self, self._held)

    @contextmanager
    def borrowing(self) -> Iterator[None]:
        """Keep the results, and any step, waiting while some work reads them."""
        with self._in_use:
            checkpoint()  # a step may have come first, and dropped this work
            yield

    def drop_results(self) -> Footprint | None:
        if not self._in_use.acquire(blocking=False):
            return None
        try:
            if self._has_results:
                self._stepper.release()
                self._held, self._has_results = self._measure(), False
                self._unmeasured_seconds = inf
            return self._held
        finally:
            self._in_use.release()

    def _measure(self) -> Footprint:
        lab = self._stepper.page_state.session.lab
        return footprint([self._stepper, self._screen and self._screen.held, *lab.cached_values()])
