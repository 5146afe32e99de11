"""Runs the steps of a build in several processes, and counts the positions that they finish."""

import itertools
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, Executor, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from threading import Thread
from typing import Any, Self, TypeVar

from threadpoolctl import threadpool_limits

from ...engine import Refusal

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
Work = Callable[[_Task, Callable[[], None]], _Result]
"""It takes a task, and a function to call after each unit of its work."""

_SECONDS_BETWEEN_REPORTS = 0.2
_done: Any = None
"""In a worker, the count of finished units that all the workers share."""


class Workers:
    """With a count of one, the work is done in this process.

    Other processes find the course and the user's labs through the environment.
    """

    def __init__(self, count: int) -> None:
        self._pool: Executor | None = None
        if count > 1:
            # On macOS, a forked copy of a process that has used NumPy can crash.
            context = multiprocessing.get_context("spawn")
            self._done = context.Value("q", 0)
            self._others = set(multiprocessing.active_children())
            self._pool = ProcessPoolExecutor(count, context, _start, (self._done,))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._pool:
            for worker in set(multiprocessing.active_children()) - self._others if failure else ():
                worker.terminate()
            self._pool.shutdown(cancel_futures=True)

    def run(
        self, work: Work[_Task, _Result], tasks: Iterable[_Task], report: Callable[[int], None]
    ) -> list[_Result]:
        """Return the result of each task. Meanwhile, `report` is told how many units are done."""
        if not self._pool:
            units = itertools.count(1)
            return [work(task, lambda: report(next(units))) for task in tasks]
        self._done.value = 0
        futures = [self._pool.submit(_counted, work, task) for task in tasks]
        waiting = set(futures)
        try:
            while waiting:
                finished, waiting = wait(waiting, _SECONDS_BETWEEN_REPORTS, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                report(self._done.get_obj().value)  # a killed worker may still hold the lock
        except BrokenProcessPool:
            raise Refusal(
                "A worker stopped unexpectedly, perhaps for lack of memory. Try --workers 1."
            ) from None
        return [future.result() for future in futures]


def _start(done: Any) -> None:
    global _done
    _done = done
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl+C, the parent stops the workers
    Thread(target=_stop_with_parent, daemon=True).start()
    threadpool_limits(1)


def _stop_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _counted(work: Work[_Task, _Result], task: _Task) -> _Result:
    def count() -> None:
        with _done.get_lock():
            _done.value += 1

    try:
        return work(task, count)
    except Refusal as refusal:
        raise Refusal(str(refusal)) from None  # not every subclass survives pickling
