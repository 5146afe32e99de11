"""Counts one visitor's results against the server's memory, and frees them when it is short."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from time import monotonic

from . import capacity
from .footprint import Footprint, footprint
from .screen import Screen
from .steps import Stepper

# Measuring takes a few milliseconds, and memory cannot grow much in a step that is this short.
_SHORT_STEP_SECONDS, _MEASURED_EVERY_SECONDS = 0.05, 1


class ResultMemory:
    def __init__(self, stepper: Stepper, screen: Screen) -> None:
        self._stepper, self._screen = stepper, screen
        self._in_use = Lock()
        self._held: Footprint = {}
        self._measured_at = float("-inf")
        self._has_results = False

    @contextmanager
    def computing(self) -> Iterator[None]:
        """Keep the results during a step, and count them after it, even if it is dropped."""
        start = monotonic()
        try:
            with self._in_use:
                self._has_results = True
                yield
        finally:
            with self._in_use:
                is_short = monotonic() - start < _SHORT_STEP_SECONDS
                if not is_short or start - self._measured_at > _MEASURED_EVERY_SECONDS:
                    self._held, self._measured_at = self._measure(), monotonic()
            if not self._stepper.has_left:
                capacity.hold_results(self, self._held)

    def drop_results(self) -> Footprint | None:
        if not self._in_use.acquire(blocking=False):
            return None
        try:
            if self._has_results:
                self._stepper.release()
                self._held, self._has_results = self._measure(), False
                self._measured_at = float("-inf")
            return self._held
        finally:
            self._in_use.release()

    def _measure(self) -> Footprint:
        lab = self._stepper.page_state.session.lab
        return footprint([self._stepper, self._screen.held, *lab.cached_values()])
