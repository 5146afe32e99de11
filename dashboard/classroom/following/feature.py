"""Following, for one class in one process: it saves the presenter's steps, and hears of them."""

import asyncio
import secrets

from ...page.opened_files import title_of
from ...page.rendered_view import RenderedView
from ..live_class import Feature, LiveClass
from ..store import StoreUnavailable
from ..tasks import failures_logged, start_task
from ..visitor import Visitor
from . import records
from .attendance import Attendance
from .member_page import MemberPage
from .mirror import Mirror
from .position import Position
from .presenter_page import PresenterPage
from .records import ATTENDANCE, PRESENTATION, SHARED_TABLE, Presentation
from .shared_table import TableSharing
from .student_page import StudentPage

_SAVING_PAUSE_SECONDS, _RETRY_SECONDS = 0.015, 1.0


class Following(Feature):
    topics = (PRESENTATION, SHARED_TABLE, ATTENDANCE)

    def __init__(self, live: LiveClass) -> None:
        super().__init__(live)
        self._process = secrets.token_hex(8)
        self.sharing = TableSharing(self.store, live.id)
        self.attendance = Attendance(self.store, live.id, self._process, self._seats_here)
        self._mirror = Mirror()
        self.students: dict[Visitor, StudentPage] = {}
        self.presenters: dict[Visitor, PresenterPage] = {}
        self._presentation = Presentation()
        self._own_position: Position | None = None
        """That of the presenter here who moved last. It may be about a table that is private."""
        self._has_moved = asyncio.Event()
        self._saver = start_task(self._save_positions())

    def withhold(self, step: str) -> None:
        """Keep the answer to a lesson's step from the students. A blank one releases it."""
        self._mirror.asked_step = step

    def cover(self, visitor: Visitor, view: RenderedView) -> None:
        """Show a view in place of any other, and ignore the page's requests, until `uncover`."""
        self._page_of(visitor).cover(view)

    def uncover(self, visitor: Visitor) -> None:
        page = self.students.get(visitor) or self.presenters.get(visitor)
        if page and page.is_covered:
            page.uncover()

    async def refresh(self, topics: set[str]) -> None:
        if SHARED_TABLE in topics:
            await self._refresh_table()
        if topics & {PRESENTATION, SHARED_TABLE}:
            self._take(await self.store.read(records.presentation_of, self.live.id))
        if ATTENDANCE in topics:
            await self.attendance.refresh()
        for page in self.presenters.values():
            self._tell_presenter(page)

    def enter(self, visitor: Visitor) -> None:
        visitor.tell(is_paused=self._presentation.is_paused)
        if not visitor.seat:
            self.presenters[visitor] = PresenterPage(visitor, self._move_to)
            return self._tell_presenter(self.presenters[visitor])
        page = StudentPage(visitor, self._mirror, self.sharing, self.attendance.note_change)
        self.students[visitor] = page
        page.follow()

    def leave(self, visitor: Visitor) -> None:
        self._page_of(visitor).leave()
        self.students.pop(visitor, None)
        self.presenters.pop(visitor, None)
        self.attendance.note_change()
        visitor.tell(is_paused=False)

    def close(self) -> None:
        self._saver.cancel()
        self._mirror.close()
        self.sharing.table = None  # a page that has left may refer to this object for a while
        self.attendance.close()

    def _page_of(self, visitor: Visitor) -> MemberPage:
        return self.students.get(visitor) or self.presenters[visitor]

    def _seats_here(self) -> tuple[set[int], set[int]]:
        following = {each.seat for each, page in self.students.items() if page.is_following}
        return {each.seat for each in self.students}, following

    # From the store to the pages.

    async def _refresh_table(self) -> None:
        earlier = self.sharing.table
        await self.sharing.refresh()
        if (table := self.sharing.table) is earlier:
            return
        for page in self.students.values():
            page.note_sharing()
        # A position that was private can now be saved, under the table's key.
        own = self._own_position if self.presenters else None
        if table and own and own.file == table.fingerprint:
            self._has_moved.set()

    def _take(self, presentation: Presentation) -> None:
        earlier, self._presentation = self._presentation, presentation
        # The store may not yet have the newest position of a presenter who is here.
        own = self._own_position if presentation.process == self._process else None
        self._show(own or self._position_in(presentation))
        if presentation.recalls != earlier.recalls:
            for page in self.students.values():
                if not page.is_following:
                    page.follow()
        if presentation.is_paused != earlier.is_paused:
            for visitor in self.live.visitors:
                visitor.tell(is_paused=presentation.is_paused)
            for visitor in self.students:
                visitor.page.ahead.stop({})  # requests for views ahead pass no interceptor

    def _show(self, position: Position) -> None:
        table = self.sharing.table
        if position.file and not (table and table.fingerprint == position.file):
            position = Position(withheld=position.withheld)
        self._mirror.show(position, table, is_paused=self._presentation.is_paused)

    def _position_in(self, presentation: Presentation) -> Position:
        table, encrypted = self.sharing.table, presentation.encrypted_link
        if table and encrypted and (link := table.key.decrypt(encrypted)):
            return Position.from_lines(link.decode(), presentation.withheld, table.fingerprint)
        return Position.from_lines(presentation.link, presentation.withheld)

    def _tell_presenter(self, page: PresenterPage) -> None:
        present, table = self.attendance.present, self.sharing.table
        page.show_seats(present)
        page.visitor.tell(
            class_code=self.live.record.code,
            attendance={"present": len(present), "following": len(self.attendance.following)},
            shared_table={
                "id": self.sharing.share_id,
                "fingerprint": table.fingerprint if table else "",
                "name": title_of(table.source.name) if table else "",
            },
        )

    # From the presenter to the store.

    def _move_to(self, position: Position) -> None:
        self._own_position = position
        self._has_moved.set()
        if self._presentation.process == self._process:
            self._show(position)  # the students here need not wait for the store

    async def _save_positions(self) -> None:
        """Save one position at a time, and then only the newest of those that came meanwhile."""
        while await self._has_moved.wait():
            self._has_moved.clear()
            assert self._own_position
            with failures_logged():
                try:
                    await self._save(self._own_position)
                except StoreUnavailable:
                    self._has_moved.set()
                    await asyncio.sleep(_RETRY_SECONDS)
            await asyncio.sleep(_SAVING_PAUSE_SECONDS)

    async def _save(self, position: Position) -> None:
        """A link about the presenter's own file is saved encrypted, and only if that is shared."""
        table, encrypted = self.sharing.table, None
        if table and position.file == table.fingerprint:
            encrypted = table.key_id, table.key.encrypt(position.link_lines.encode())
        link = "" if position.file else position.link_lines
        withheld = "\n".join(position.withheld)
        place = self.live.id, self._process
        await self.store.write(records.save_position, *place, link, withheld, encrypted)
