"""Renders the presenter's links for the class, with one lab that it keeps from step to step."""

from dataclasses import replace
from zlib import crc32

from ...core.link import from_query
from ...core.settings import Fields, text_of
from ...page import capacity
from ...page.page_state import PageState
from ...page.rendered_view import RenderedView
from ...page.result_memory import ResultMemory
from ...page.steps import StepHooks, Stepper
from .position import Position
from .shared_table import SharedTable

_OF_ONE_TAB = ("visit", "tables", "refused_upload", "reopened_edits", "exports", "share")
"""The parts that belong to a visitor's own storage and dialogs."""


class Renderers:
    """One lab serves all the seats, so that they share what does not depend on their samples."""

    def __init__(self, table: SharedTable | None) -> None:
        self._table = table
        self._by_seat: dict[int, LinkRenderer] = {}

    def render(self, position: Position, link: str, seat: int) -> RenderedView:
        # A pinned result would be computed anew for each seat, so each then keeps a lab.
        if not ("&ghost=" in link and position.has_own_samples):
            seat = 0
            for other in self._by_seat.keys() - {seat}:
                self._by_seat.pop(other).close()
        if seat not in self._by_seat:
            self._by_seat[seat] = LinkRenderer(self._table)
        return self._by_seat[seat].render(position, link)

    def close(self) -> None:
        for renderer in list(self._by_seat.values()):
            renderer.close()


class LinkRenderer:
    """One thread at a time may use it."""

    def __init__(self, table: SharedTable | None) -> None:
        self._stepper = Stepper(hooks=StepHooks(before_requests=[self._go_to_link]))
        self._memory = ResultMemory(self._stepper)
        self._table, self._position, self._link = table, Position(), ""
        self._opened: Fields = {}
        """The fields of the link that is open."""

    def render(self, position: Position, link: str) -> RenderedView:
        """Return what a student who follows sees at their `link` for this position."""
        self._position, self._link = position, link
        with self._memory.computing():
            answer = self._stepper.take([])
        self._stepper.shown(answer)
        parts = {name: part for name, part in answer.parts.items() if name not in _OF_ONE_TAB}
        # The address stays blank, because browsers limit how often it may change.
        parts["address"] = parts["address"] | {"query": ""}
        # The axes start afresh at each step of a lesson, and at its answer.
        step = [text_of(self._opened, name) for name in ("lesson", "answer")]
        parts["jumps"] = crc32(repr(step).encode())
        return replace(answer.result, parts=parts)

    def close(self) -> None:
        self._stepper.leave()
        capacity.release(self._memory)

    def _go_to_link(self, page_state: PageState) -> None:
        opened, self._opened, wanted = self._opened, {}, from_query(self._link)
        if self._table and self._position.file:
            self._table.lend_to(page_state)
        if not _change_settings(page_state, opened, wanted):
            self._position.open_in(page_state, self._link)
        self._opened = wanted


def _change_settings(page_state: PageState, opened: Fields, wanted: Fields) -> bool:
    """Go to a link by changing the open lab, which keeps the results that are still valid.

    Return False if that did not give the link's state, as when a change implies other changes.
    """
    lab = page_state.session.lab
    if page_state.page or not wanted or opened.keys() != wanted.keys():
        return False
    changed = {name: texts for name, texts in wanted.items() if texts != opened[name]}
    if not changed.keys() <= lab.settings().keys() - {"data", "file"}:
        return False
    expected, pinned = {**lab.fields(), **changed}, _pinned_texts(page_state)
    is_applied = not lab.apply(changed) and lab.fields() == expected
    return is_applied and _pinned_texts(page_state) == pinned


def _pinned_texts(page_state: PageState) -> list[str] | None:
    pinned_result = page_state.pinned_result
    return pinned_result.to_texts(page_state.session.lab) if pinned_result else None
