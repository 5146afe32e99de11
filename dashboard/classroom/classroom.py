"""One process's side of all classes: its store, and the watcher that hears of changes."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress

from ...engine import Refusal
from ..page.failures import log
from . import keys
from .classes import ClassRecord
from .live_class import Feature, LiveClass
from .revisions import revisions_of
from .store import NothingStored, Store
from .tasks import failures_logged, start_task

_WATCH_SECONDS, _RETRY_SECONDS = 0.025, 1.0


class Classroom:
    def __init__(
        self,
        store: Store,
        features: Sequence[type[Feature]],
        provisional_key: str = "",
        addresses: Callable[[], Sequence[str]] | None = None,
    ) -> None:
        """`addresses` lists those under which other devices reach the server, if that is known."""
        self.store, self.features, self.addresses = store, features, addresses
        self._provisional_key = provisional_key
        self._live: dict[str, LiveClass] = {}
        self._watcher: asyncio.Task[None] | None = None
        self._has_news = asyncio.Event()
        store.after_write = self._has_news.set  # this process's own changes need no waiting

    async def is_instructor_key(self, key: str) -> bool:
        try:
            return await self.store.read(keys.is_valid, key, self._provisional_key)
        except NothingStored:
            return keys.is_same(key, self._provisional_key)

    def is_instructor_key_now(self, key: str) -> bool:
        """The same test for a page's own thread, once the store exists."""
        return self.store.read_now(keys.is_valid, key, self._provisional_key)

    @asynccontextmanager
    async def entering(self, record: ClassRecord) -> AsyncIterator[LiveClass]:
        """Give the class once its features are ready, and keep it while a page enters."""
        if not (live := self._live.get(record.id)):
            live = self._live[record.id] = LiveClass(self, record)
            self._has_news.set()
        if not self._watcher:
            self._watcher = start_task(self._watch())
        live.arriving += 1
        try:
            await live.ready()
            yield live
        finally:
            live.arriving -= 1
            self.close_if_empty(live)

    def close_if_empty(self, live: LiveClass) -> None:
        if not (live.students or live.presenters or live.arriving):
            del self._live[live.id]
            live.close()

    async def _watch(self) -> None:
        """Ask the store for changes while any page here is in a class, with one query for all."""
        was_failing = False
        while watched := dict(self._live):
            self._has_news.clear()
            is_failing = True
            with failures_logged():
                try:
                    found = await self.store.read(revisions_of, list(watched))
                except Refusal as refusal:
                    if not was_failing:
                        log.warning("%s", refusal)
                    raise
                is_failing = False
                for class_id, revisions in found.items():
                    watched[class_id].note_revisions(revisions)
            was_failing = is_failing
            with suppress(TimeoutError):
                async with asyncio.timeout(_RETRY_SECONDS if is_failing else _WATCH_SECONDS):
                    await self._has_news.wait()
        self._watcher = None
