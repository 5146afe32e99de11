"""Sends the presenter's view to the students who follow it in one process.

The work goes in rounds. A round takes the newest position, computes each distinct view once, and
sends it to the browsers that have drawn what they were sent last. The steps that a round or a slow
browser misses are never sent, so nothing can queue up.
"""

import asyncio
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from time import monotonic

from ....engine.progress import Dropped, Progress, watched
from ...page.rendered_view import RenderedView
from ...page.screen import Screen, display_on_all
from ..student_links import student_link
from ..tasks import failures_logged, start_task
from .link_renderer import LinkRenderer
from .position import Position
from .shared_table import SharedTable

_ROUND_SECONDS, _ROUND_SECONDS_A_FOLLOWER = 0.03, 0.0004
"""A round lasts at least this long, so that a large class leaves time for other visitors."""
_SLOW_SECONDS = 0.4
"""A view that takes longer than this gives way to a newer position."""


@dataclass(frozen=True)
class Delivery:
    """A view that was sent to students, by the number with which their browsers confirm it."""

    number: int
    position: Position
    link: str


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
        self._table: SharedTable | None = None
        self.is_paused = False
        self._followers: set[Follower] = set()
        self._renderers: dict[str, LinkRenderer] = {}
        self._views: dict[str, tuple[Delivery, RenderedView]] = {}
        """By each link, its view. They are all of one position."""
        self._is_due = asyncio.Event()
        self._task = start_task(self._run())

    def show(self, position: Position, table: SharedTable | None, *, is_paused: bool) -> None:
        if table is not self._table:
            self._table = table
            self._forget_results()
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
        self._forget_results()

    def _forget_results(self) -> None:
        for renderer in self._renderers.values():
            renderer.close()
        self._renderers, self._views = {}, {}

    async def _run(self) -> None:
        while await self._is_due.wait():
            self._is_due.clear()
            end = monotonic() + _ROUND_SECONDS + _ROUND_SECONDS_A_FOLLOWER * len(self._followers)
            with failures_logged(), suppress(Dropped):
                await self._send_round(self.position, self._table)
            await asyncio.sleep(end - monotonic())

    async def _send_round(self, position: Position, table: SharedTable | None) -> None:
        self._views = {k: each for k, each in self._views.items() if each[0].position is position}
        groups = _by_link(position, self._followers)
        for link, group in groups.items():
            if self._ready(group, position, table) and link not in self._views:
                # A pinned result is computed anew for another seat, so each seat then has a lab.
                is_apart = len(groups) > 1 and "&ghost=" in link
                view = await self._render(position, link, str(group[0].seat) if is_apart else "")
                delivery = Delivery(next(self._numbers), position, link)
                about = {"mirrored": delivery.number, "is_presenter_away": not link}
                self._views[link] = delivery, replace(view, parts={**view.parts, **about})
            # Students may have broken away, and the sharing may have stopped, in the meantime.
            if ready := self._ready(group, position, table):
                delivery, view = self._views[link]
                for follower in ready:
                    follower.sent = delivery
                display_on_all([follower.screen for follower in ready], view)
        if "&ghost=" not in position.link:
            for name in self._renderers.keys() - {""}:
                self._renderers.pop(name).close()

    def _ready(
        self, group: Collection[Follower], position: Position, table: SharedTable | None
    ) -> list[Follower]:
        if self.is_paused or table is not self._table:
            return []
        return [each for each in group if each in self._followers and each.lacks(position)]

    async def _render(self, position: Position, link: str, lab_name: str) -> RenderedView:
        renderers, table, progress = self._renderers, self._table, Progress()

        def render() -> RenderedView | None:
            with watched(progress), suppress(Dropped):
                if lab_name not in renderers:
                    renderers[lab_name] = LinkRenderer(table)
                return renderers[lab_name].render(position, link)
            return None

        work = asyncio.get_running_loop().run_in_executor(None, render)
        try:
            while not (await asyncio.wait([work], timeout=_SLOW_SECONDS))[0]:
                progress.is_dropped = position is not self.position
        finally:
            progress.is_dropped = True  # the class may have ended
        if not (view := work.result()):
            raise Dropped
        return view


def _by_link(position: Position, followers: Collection[Follower]) -> dict[str, list[Follower]]:
    """Group the followers by the link that they see. Most views give all of them the same one."""
    if not followers:
        return {}
    if not position.has_own_samples:
        return {position.link: list(followers)}
    groups = defaultdict(list)
    for follower in sorted(followers, key=lambda each: each.seat):
        groups[student_link(position.link, follower.seat)].append(follower)
    return groups
