"""Sends the presenter's view to the students who follow it in one process.

The work goes in rounds. A round takes the newest position, computes each distinct view once, and
sends it to the browsers that have drawn what they were sent last. The steps that a round or a slow
browser misses are never sent, so nothing can queue up.
"""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from time import monotonic

from ....engine.progress import Dropped, Progress, watched
from ...page.job import real_work
from ...page.rendered_view import RenderedView
from ...page.screen import Screen, display_on_all
from ..student_links import student_link
from ..tasks import failures_logged, start_task
from .link_renderer import Renderers
from .position import Position
from .shared_table import SharedTable

_ROUND_SECONDS, _ROUND_SECONDS_A_FOLLOWER = 0.03, 0.0004
"""A round's least time grows with those it serves, so a large class leaves time for others."""
_SEATS_AT_ONCE = 6
"""If each seat has its own view, a round takes the newest position again after this many."""
_SLOW_SECONDS = 0.4
"""A view that takes longer than this gives way to a newer position."""


@dataclass(frozen=True)
class Delivery:
    """A view that was sent to students, by the number with which their browsers confirm it."""

    number: int
    position: Position
    link: str


_Views = dict[str, tuple[Delivery, RenderedView]]


@dataclass(eq=False)
class Follower:
    screen: Screen
    seat: int
    sent: Delivery | None = None
    seen: Delivery | None = None

    def lacks(self, position: Position) -> bool:
        """Whether the browser is ready for a view, and does not have that of this position."""
        return self.sent is self.seen and not (self.sent and self.sent.position is position)


class Mirror:
    _numbers = count(1)

    def __init__(self) -> None:
        self.position = Position()
        self.asked_step = ""
        """A lesson's step that is put to the class. It is withheld wherever the presenter goes."""
        self._table: SharedTable | None = None
        self.is_paused = False
        self._followers: set[Follower] = set()
        self._renderers = Renderers(None)
        self._views: _Views = {}
        """By each link, its view. They are all of one position."""
        self._is_due = asyncio.Event()
        self._task = start_task(self._run())

    @property
    def withheld(self) -> tuple[str, ...]:
        """The steps whose answers the students' own pages must not reveal."""
        return (*self.position.withheld, *filter(None, [self.asked_step]))

    def show(self, position: Position, table: SharedTable | None, *, is_paused: bool) -> None:
        if table is not self._table:
            self._use_table(table)
        if position != self.position:
            self.position = position
        self.is_paused = is_paused
        self._is_due.set()

    def add(self, follower: Follower) -> None:
        self._followers.add(follower)
        self._is_due.set()

    def remove(self, follower: Follower) -> None:
        self._followers.discard(follower)

    def confirm(self, follower: Follower, number: object) -> None:
        """Note that a browser has drawn a view."""
        if follower.sent and follower.sent.number == number:
            follower.seen = follower.sent
            if follower.lacks(self.position):
                self._is_due.set()

    def close(self) -> None:
        self._task.cancel()
        self._use_table(None)

    def _use_table(self, table: SharedTable | None) -> None:
        """Start afresh, so that nothing of an earlier table stays in memory."""
        self._renderers.close()
        self._table, self._renderers, self._views = table, Renderers(table), {}

    async def _run(self) -> None:
        while await self._is_due.wait():
            self._is_due.clear()
            followers = sorted(self._followers, key=lambda each: each.seat)
            served = len(self._ready(followers, self.position))
            end = monotonic() + _ROUND_SECONDS + _ROUND_SECONDS_A_FOLLOWER * served
            size = _SEATS_AT_ONCE if self.position.has_own_samples else len(followers) + 1
            for start in range(0, len(followers), size):
                with failures_logged():
                    await self._send_newest(followers[start : start + size])
            await asyncio.sleep(end - monotonic())

    async def _send_newest(self, followers: Collection[Follower]) -> None:
        position, table = self.position, self._table
        groups = _by_link(position, self._ready(followers, position))
        views = {k: each for k, each in self._views.items() if each[0].position is position}
        if lacking := {link: group[0].seat for link, group in groups.items() if link not in views}:
            views |= await self._render(position, lacking)
        if table is not self._table:  # the sharing has stopped in the meantime
            return
        self._views = views
        for link, group in _by_link(position, self._ready(followers, position)).items():
            if link in views:
                delivery, view = views[link]
                for follower in group:
                    follower.sent = delivery
                display_on_all([follower.screen for follower in group], view)

    def _ready(self, followers: Collection[Follower], position: Position) -> list[Follower]:
        if self.is_paused:
            return []
        return [each for each in followers if each in self._followers and each.lacks(position)]

    async def _render(self, position: Position, seats_by_link: Mapping[str, int]) -> _Views:
        renderers, progress, views = self._renderers, Progress(), _Views()

        def render() -> None:
            with real_work(), watched(progress), suppress(Dropped):
                for link, seat in seats_by_link.items():
                    view = renderers.render(position, link, seat)
                    delivery = Delivery(next(self._numbers), position, link)
                    about = {"mirrored": delivery.number, "is_presenter_away": not link}
                    views[link] = delivery, replace(view, parts={**view.parts, **about})

        work = asyncio.get_running_loop().run_in_executor(None, render)
        try:
            # A drag moves all the time, so only a single view that is slow is dropped.
            finished = 0
            while not (await asyncio.wait([work], timeout=_SLOW_SECONDS))[0]:
                if position is not self.position and len(views) == finished:
                    progress.is_dropped = True
                finished = len(views)
        finally:
            progress.is_dropped = True  # the class may have ended
        work.result()
        return views


def _by_link(position: Position, followers: list[Follower]) -> Mapping[str, list[Follower]]:
    """Group the followers by the link that they see. Most views give all of them the same one."""
    if followers and not position.has_own_samples:
        return {position.link: followers}
    groups = defaultdict(list)
    for follower in followers:
        groups[student_link(position.link, follower.seat)].append(follower)
    return groups
