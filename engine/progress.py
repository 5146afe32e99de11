"""Reports the progress of long computations, and lets their caller cancel them.

Outside `watched`, as in a script, these calls do nothing.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

_Item = TypeVar("_Item")


class Dropped(BaseException):
    """Ends work that is no longer wanted. Like an interrupt, it passes every error handler."""


@dataclass
class Progress:
    """Another thread may read the task and its share, and set `is_dropped`."""

    task: str = ""
    share: float = 0
    is_dropped: bool = False


_watcher: ContextVar[Progress | None] = ContextVar("watcher", default=None)


@contextmanager
def watched(progress: Progress | None) -> Iterator[None]:
    """Report the work within to `progress`. With None, it runs to its end unseen."""
    token = _watcher.set(progress)
    try:
        yield
    finally:
        _watcher.reset(token)


def checkpoint() -> None:
    """A place where work may stop."""
    if (progress := _watcher.get()) and progress.is_dropped:
        raise Dropped


def tracked(items: Collection[_Item], task: str) -> Iterator[_Item]:
    """The items, with a checkpoint before each. Of nested loops, the outermost reports."""
    watcher = _watcher.get()
    progress = watcher if watcher and not watcher.task else Progress()
    try:
        for done, item in enumerate(items):
            checkpoint()
            progress.task, progress.share = task, done / len(items)
            yield item
    finally:
        progress.task = ""
