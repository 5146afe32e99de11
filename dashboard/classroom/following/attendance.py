"""Which students are connected to any worker, and how many of them follow the presenter."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress

from ..store import Store
from ..tasks import failures_logged, start_task
from . import records

_PAUSE_SECONDS = 0.25
"""Between two reports, so that a class that arrives at once causes only a few."""
_RENEWAL_SECONDS, _LASTS_SECONDS = 5, 15
"""A report expires, because a worker that is killed cannot withdraw it."""


class Attendance:
    def __init__(
        self,
        store: Store,
        class_id: str,
        process: str,
        seats_here: Callable[[], tuple[Collection[int], Collection[int]]],
    ) -> None:
        """`seats_here` gives the seats connected here, and those of them that follow."""
        self.present: frozenset[int] = frozenset()
        self.following: frozenset[int] = frozenset()
        self._store, self._class_id, self._seats_here = store, class_id, seats_here
        self._process = process
        self._has_changed = asyncio.Event()
        self._task = start_task(self._run())

    def note_change(self) -> None:
        self._has_changed.set()

    async def refresh(self) -> None:
        self.present, self.following = await self._store.read(records.attendance_of, self._class_id)

    def close(self) -> None:
        self._task.cancel()
        start_task(self._report((), ()))

    async def _run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_RENEWAL_SECONDS):
                    await self._has_changed.wait()
            self._has_changed.clear()
            with failures_logged():
                await self._report(*self._seats_here())
            await asyncio.sleep(_PAUSE_SECONDS)

    async def _report(self, present: Collection[int], following: Collection[int]) -> None:
        report = self._class_id, self._process, present, following, _LASTS_SECONDS
        await self._store.write(records.report_attendance, *report)
