"""Work in the background of the event loop. No failure may stop it, or take data to the log."""

import asyncio
import contextvars
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from ...engine import Refusal
from ..page.failures import log, type_and_place

_running: set[asyncio.Task[None]] = set()
"""The event loop itself keeps only weak references to its tasks."""


def start_task(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """Start a task in an empty context, or Panel would take it for part of the present request."""
    task = asyncio.get_running_loop().create_task(work, context=contextvars.Context())
    _running.add(task)
    task.add_done_callback(_finish)
    return task


def _finish(task: asyncio.Task[None]) -> None:
    _running.discard(task)
    if not task.cancelled():
        with failures_logged():
            task.result()


@contextmanager
def failures_logged() -> Iterator[None]:
    """Go on after a failure. A refusal, such as that the class was deleted, is not logged."""
    try:
        yield
    except Refusal:
        pass
    except Exception as error:
        log.error("%s", type_and_place(error))
