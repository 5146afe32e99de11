"""A presenter's page in a class. After each of its requests, it reports where the presenter is."""

import asyncio
import contextvars
from collections.abc import Callable

from ...core.source import UPLOAD
from ...page.opened_files import title_of
from ...page.page_state import PageState
from ..student_links import show_seats
from ..visitor import Visitor
from .member_page import MemberPage
from .position import Position


class PresenterPage(MemberPage):
    def __init__(self, visitor: Visitor, on_move: Callable[[Position], None]) -> None:
        super().__init__(visitor)
        self._on_move, self._loop = on_move, asyncio.get_running_loop()
        self._position: Position | None = None
        self._seats: frozenset[int] = frozenset()
        self._is_away = False
        self.page.hooks.after_requests.append(self._note_step)
        visitor.after_request.append(self._tell_own_table)
        self.refresh()

    def show_seats(self, seats: frozenset[int]) -> None:
        """Take the seats that are present. A view of the class's samples is then drawn again."""
        is_new, self._seats = seats != self._seats, seats
        if is_new and self._position and self._position.has_own_samples:
            self.refresh()

    def set_away(self, is_away: bool) -> None:
        if is_away != self._is_away:
            self._is_away = is_away
            self._report()

    def leave(self) -> None:
        super().leave()
        self.visitor.after_request.remove(self._tell_own_table)
        self.show_seats(frozenset())
        if self.is_covered:
            self.refresh()

    def _note_step(self, page_state: PageState) -> None:
        """This runs on the step's thread, so the class need not wait for a slow projector."""
        show_seats(page_state.session.lab, self._seats)
        if self.has_left:
            return self.page.hooks.after_requests.remove(self._note_step)
        position = Position.of(page_state)
        self._loop.call_soon_threadsafe(self._move_to, position, context=contextvars.Context())

    def _move_to(self, position: Position) -> None:
        # An instructor may have a second tab open, which must not take the class by a refresh.
        if position != self._position and not self.has_left:
            self._position = position
            self._report()

    def _report(self) -> None:
        if position := self._position:
            self._on_move(Position(withheld=position.withheld) if self._is_away else position)

    def _tell_own_table(self) -> None:
        """Tell the bar which file is shown, so that it can offer to share it."""
        if not self.page.has_state:
            return
        page_state, table = self.page.page_state, {}
        session = page_state.session
        source = session.lab.source.opened_file if session.lab.source.data == UPLOAD else None
        if source and page_state.has_lab:
            table = {
                "fingerprint": session.fingerprint,
                "name": title_of(source.name),
                "sheets": len(source.sheets),
            }
        self.visitor.tell(own_table=table)
