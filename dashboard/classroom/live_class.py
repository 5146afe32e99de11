"""An open class as one process sees it: the pages here that are in it, and its features."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar, TypeVar

from ...engine import Refusal
from .classes import ENDED, ClassRecord, class_with_id
from .revisions import CLASS, SEATS
from .store import NoSuchClass, StoreUnavailable
from .tasks import failures_logged, start_task

if TYPE_CHECKING:
    from .classroom import Classroom
    from .visitor import Visitor

_RETRY_SECONDS = 1.0


class Feature:
    """What a feature keeps in memory for one class in one process. The store has the truth.

    It is made when the first page here enters the class, and closed when the last one leaves.
    """

    topics: ClassVar[tuple[str, ...]] = ()
    """The topics whose changes it hears of. A query names one to `announce`."""

    def __init__(self, live: "LiveClass") -> None:
        self.live, self.store = live, live.classroom.store

    async def refresh(self, topics: set[str]) -> None:
        """Read what has changed in the store, and tell the pages.

        The first call has all the topics, and ends before any page enters. Calls never overlap,
        and the changes that come during one are gathered into the next.
        """

    def enter(self, visitor: "Visitor") -> None:
        """Tell a student or a presenter who has just come in how things stand."""

    def leave(self, visitor: "Visitor") -> None:
        """Forget a visitor who has left, and clear their parts. Their page may be closed."""

    def close(self) -> None:
        """Stop any work of its own."""


_Feature = TypeVar("_Feature", bound=Feature)


class LiveClass:
    def __init__(self, classroom: "Classroom", record: ClassRecord) -> None:
        self.classroom, self.record, self.id = classroom, record, record.id
        self.students: set[Visitor] = set()
        self.presenters: set[Visitor] = set()
        self.arriving = 0
        """How many pages are waiting to enter."""
        self._revisions: Mapping[str, int] | None = None
        kinds: list[type[Feature]] = [_Membership, *classroom.features]
        self._refreshers = {kind: _Refresher(kind(self)) for kind in kinds}

    @property
    def visitors(self) -> list["Visitor"]:
        return [*self.presenters, *self.students]

    def feature(self, kind: type[_Feature]) -> _Feature:
        feature = self._refreshers[kind].feature
        assert isinstance(feature, kind)
        return feature

    def note_revisions(self, revisions: Mapping[str, int]) -> None:
        """Refresh the features whose topics have changed."""
        earlier, self._revisions = self._revisions, revisions
        for refresher in self._refreshers.values():
            topics = set(refresher.feature.topics)
            if earlier is None:
                refresher.ask(topics)
            elif changed := {each for each in topics if revisions.get(each) != earlier.get(each)}:
                refresher.ask(changed)

    async def ready(self) -> None:
        """Wait until every feature has read the store once."""
        for refresher in self._refreshers.values():
            await refresher.has_run.wait()

    def add(self, visitor: "Visitor") -> None:
        (self.students if visitor.seat else self.presenters).add(visitor)
        for refresher in self._refreshers.values():
            with failures_logged():
                refresher.feature.enter(visitor)

    def remove(self, visitor: "Visitor") -> None:
        self.students.discard(visitor)
        self.presenters.discard(visitor)
        for refresher in reversed(self._refreshers.values()):
            with failures_logged():
                refresher.feature.leave(visitor)

    def close(self) -> None:
        for refresher in self._refreshers.values():
            refresher.close()


class _Refresher:
    """Refreshes one feature, on a task of its own, so that a slow feature delays no other."""

    def __init__(self, feature: Feature) -> None:
        self.feature, self.has_run = feature, asyncio.Event()
        self._topics: set[str] = set()
        self._is_due = asyncio.Event()
        self._task = start_task(self._run())

    def ask(self, topics: set[str]) -> None:
        self._topics |= topics
        self._is_due.set()

    def close(self) -> None:
        self._task.cancel()
        with failures_logged():
            self.feature.close()

    async def _run(self) -> None:
        while await self._is_due.wait():
            self._is_due.clear()
            topics, self._topics = self._topics, set()
            with failures_logged():
                try:
                    await self.feature.refresh(topics)
                except StoreUnavailable:
                    await asyncio.sleep(_RETRY_SECONDS)
                    self.ask(topics)
                    continue
            self.has_run.set()


class _Membership(Feature):
    """Tells each page which class it is in, and sends it out when it may no longer be there."""

    topics = (CLASS, SEATS)

    async def refresh(self, topics: set[str]) -> None:
        live = self.live
        try:
            live.record = await self.store.read(class_with_id, live.id)
        except NoSuchClass as refusal:
            live.record = replace(live.record, is_open=False)
            return self._send_out(str(refusal))
        if not live.record.is_open:
            return self._send_out(ENDED)
        for presenter in list(live.presenters):
            if CLASS in topics:
                try:
                    await presenter.check_key()
                except StoreUnavailable:
                    raise
                except Refusal:
                    continue
            if presenter in live.presenters:
                self.enter(presenter)

    def enter(self, visitor: "Visitor") -> None:
        record = self.live.record
        role = "student" if visitor.seat else "presenter"
        visitor.tell(
            membership={"role": role, "id": record.id, "name": record.name, "seat": visitor.seat}
        )
        if not visitor.seat:
            visitor.tell(joined=record.seats)

    def _send_out(self, reason: str) -> None:
        for visitor in self.live.visitors:
            visitor.leave_class(reason)
