"""Computes every position of a step, and writes them to files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..lessons.questions import question_of
from ..page.rendered_view import RenderedView
from ..plots.live import packed
from .files import write_data
from .gestures import gestures_of
from .offering import offered_view
from .planning import Grid, Position, StepPlan
from .player import Panel, StepPlayer

_BYTES_IN_A_FILE = 500_000
"""Before compression. A phone loads such a file in a moment, and a site needs some hundreds."""

Plain = dict[str, Any]


def record_step(plan: StepPlan, folder: Path, on_position: Callable[[], None]) -> str:
    """Write a step's files, and return the name of the one that leads to the others.

    site_messages.d.ts describes what they hold.
    """
    players = [StepPlayer(plan.place, at_end=k > 0) for k in range(len(plan.grids))]
    step = _answers(players[0]) | {"title": players[0].first_view.parts["address"]["title"]}
    grids = []
    for player, grid in zip(players, plan.grids, strict=True):
        is_checked = player is players[0] and player.staged.step.kind == "task"
        recorder = _GridRecorder(player, plan.place, grid, is_checked=is_checked)
        at_hand = {grid.start, plan.end} if grid is plan.grids[-1] else {grid.start}
        grids.append(recorder.record(folder, at_hand, on_position))
    end = _key(plan.end) if players[0].staged.end != players[0].staged.start else None
    return write_data(folder, step | {"grids": grids, "end": end})


def _answers(player: StepPlayer) -> Plain:
    """Return the step's panel for each answer that a link can hold, and how a number is marked."""
    question, answers = question_of(player.staged), ["", "shown"]
    if question is None:
        return {"panels": {"": player.panel()}}
    answers += [str(k + 1) for k in range(len(question.choices))]
    answers += {"task": ["met"], "text": ["written"]}.get(question.kind, [])
    recorded: Plain = {"panels": {answer: player.panel(answer) for answer in answers}}
    if question.kind == "text":
        recorded["unread"] = {"blank": player.replied("")}
    if question.kind == "number":
        low, high = question.right_range()
        faults = {"blank": "", "percent": "1%", "comma": "1,234"}
        recorded["unread"] = {fault: player.replied(typed) for fault, typed in faults.items()}
        recorded["number"] = {
            "range": [low, high],
            "right": player.panel(f"{question.right}"),
            "wrong": player.panel(f"{2 * abs(high) + 1:.6g}"),
            "unit": question.unit,
            "suffix": question.in_words("0").removeprefix("0"),
        }
    return recorded


class _GridRecorder:
    """Each position is kept as the news that turn the view at the grid's start into its own."""

    def __init__(self, player: StepPlayer, place: str, grid: Grid, *, is_checked: bool) -> None:
        self._player, self._place, self._grid = player, place, grid
        self._offered = {each.name: each for each in grid.dimensions}
        self._open_panel: Panel | None = player.panel() if is_checked else None
        self._first_views = self._views(grid.start)

    def record(
        self, folder: Path, at_hand: set[Position], on_position: Callable[[], None]
    ) -> Plain:
        """The positions `at_hand` stay in the step's own file, so that they need no other."""
        queries, kept, files = {}, {}, []
        waiting, waiting_bytes = {}, 0
        positions = list(self._grid.positions())
        for position in positions:
            key, recorded = _key(position), self._recorded(position)
            queries[key] = self._player.query
            if position in at_hand:
                kept[key] = recorded
            else:
                waiting[key] = recorded
                waiting_bytes += sum(map(len, packed(recorded)))
            if waiting and (waiting_bytes > _BYTES_IN_A_FILE or position == positions[-1]):
                files.append({"name": write_data(folder, waiting), "positions": list(waiting)})
                waiting, waiting_bytes = {}, 0
            on_position()
        return {
            "dimensions": [vars(each) for each in self._grid.dimensions],
            "first_views": [view.news(RenderedView()) for view in self._first_views],
            "queries": queries,
            "at_hand": kept,
            "files": files,
        }

    def _recorded(self, position: Position) -> Plain:
        pairs = zip(self._views(position), self._first_views, strict=True)
        recorded: Plain = {"views": [view.news(first) for view, first in pairs]}
        if before := self._open_panel:
            checked = self._player.checked().items()
            recorded["checked"] = {k: part for k, part in checked if part != before.get(k)}
        return recorded

    def _views(self, position: Position) -> list[RenderedView]:
        """Return the view of a position, and the same in presentation mode."""
        player, offered = self._player, self._offered
        player.move_to(self._grid.changes(position))
        views = [player.view(), player.view(is_presented=True)]
        plots = () if views[0].figures is None else player.lab.view().plots
        gestures = {plot.name: each for plot in plots if (each := gestures_of(plot, offered))}
        chosen = {d.name: d.options[k] for d, k in zip(offered.values(), position, strict=True)}
        return [offered_view(view, self._place, offered, chosen, gestures) for view in views]


def _key(position: Position) -> str:
    return ",".join(map(str, position))
