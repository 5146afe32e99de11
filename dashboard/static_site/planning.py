"""Decides which positions of a step's controls the site holds, and checks that they suffice."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

import numpy as np

from ...engine import Refusal
from ...engine.errors import quoted
from ..core.link import from_query
from ..core.list_settings import Positions
from ..core.settings import Fields
from ..lessons.reading import Mistake
from ..lessons.staging import Staged
from . import dimensions
from .dimensions import Dimension, Plain
from .player import StepPlayer, is_solved

MOST_POSITIONS = 2000
"""The most combinations of one step's controls, before its answer and again after it."""
_USUAL_POSITIONS = 200
"""Several sliders get fewer stops each, so that together they stay near this."""
_STOPS, _STOPS_OF_A_SIZE, _FEWEST_STOPS = 46, 17, 7
_STATING = ("let", "pin", "then", "solution")
_NUMBER = re.compile(r"(?<![\w.])([−-]?\d+(?:,\d{3})*(?:\.\d+)?)(%?)")

Position = tuple[int, ...]
"""The index of an option for each dimension."""


@dataclass(frozen=True)
class Grid:
    """All combinations of some settings' options, around one state of a step."""

    dimensions: Sequence[Dimension]

    @property
    def start(self) -> Position:
        return tuple(each.start for each in self.dimensions)

    def positions(self) -> Iterator[Position]:
        """The last dimension changes fastest. Settings that exclude each other never both move."""
        for position in product(*(range(len(each.options)) for each in self.dimensions)):
            moved = self.changes(position)
            excluded = (each.excludes for each in self.dimensions if each.name in moved)
            if all(moved.keys().isdisjoint(names) for names in excluded):
                yield position

    def size(self) -> int:
        """Count the positions. A count far above the limit may be too high."""
        most = prod(len(each.options) for each in self.dimensions)
        return most if most > 50 * MOST_POSITIONS else sum(1 for _ in self.positions())

    def changes(self, position: Position) -> dict[str, Sequence[str]]:
        pairs = zip(self.dimensions, position, strict=True)
        return {each.name: each.options[k] for each, k in pairs if k != each.start}

    def position_of(self, fields: Fields) -> Position:
        """Return the position that has these values, as far as the grid offers them."""
        found = ((each, each.index_of(fields.get(each.name, ()))) for each in self.dimensions)
        return tuple(each.start if k is None or each.name not in fields else k for each, k in found)


@dataclass(frozen=True)
class StepPlan:
    place: str
    """The lesson's name and the step's number, as in a link."""
    grids: Sequence[Grid]
    """The first is around the step's start. A second is around its end, if the first lacks that."""
    end: Position
    """Where the step ends, in the last grid."""
    left_out: Sequence[str] = ()
    """The settings that the step names in `controls`, but that the site cannot offer."""

    @property
    def size(self) -> int:
        return sum(grid.size() for grid in self.grids)


def plan_step(place: str) -> StepPlan:
    """Raise a `Mistake` if the step has too many combinations, or a task that they cannot solve."""
    start = StepPlayer(place)
    staged = start.staged
    end = StepPlayer(place, at_end=True) if staged.end != staged.start else start
    for player in (start, end):
        problems = player.panel().get("mistake"), player.first_view.parts["refusal"].get("message")
        if problem := next(filter(None, problems), None):
            raise Refusal(f"The step {place} cannot be shown. {problem}")
    mentioned = list(_numbers_in_words(start))
    grid = _grid(start, end, mentioned)
    before, after = start.lab.fields(), end.lab.fields()
    at_end = grid.position_of({k: texts for k, texts in after.items() if texts != before.get(k)})
    if staged.step.kind == "task":
        _check_solvable(start, grid, likeliest=at_end)
    start.move_to(grid.changes(at_end))
    if start.query == end.query and at_end in grid.positions():
        return StepPlan(place, [grid], at_end, _left_out(start, grid))
    start.move_to({})
    second = _grid(end, start, mentioned)
    return StepPlan(place, [grid, second], second.start, _left_out(start, grid))


def _left_out(player: StepPlayer, grid: Grid) -> list[str]:
    is_named = any(entry.key == "controls" for entry in player.staged.step.entries)
    offered = {each.name for each in grid.dimensions}
    return [name for name in _main_controls(player) if is_named and name not in offered]


def _main_controls(player: StepPlayer) -> list[str]:
    return [spec["name"] for spec in player.first_view.parts["specs"] if spec["section"] == "main"]


def _check_solvable(player: StepPlayer, grid: Grid, likeliest: Position) -> None:
    for position in sorted(grid.positions(), key=lambda each: each != likeliest):
        player.move_to(grid.changes(position))
        if is_solved(player.checked()):
            return
    raise _mistake(
        player.staged,
        "has a task that no position of the site’s controls solves. Give it a solution that "
        "changes only sliders, menus, tick boxes or the view, or make it a question.",
    )


def _grid(player: StepPlayer, other: StepPlayer, mentioned: Sequence[float]) -> Grid:
    """The `other` player is at the step's other end, whose values the controls must reach."""
    maker = _DimensionMaker(player, other, mentioned)
    coarse = maker.dimensions(_FEWEST_STOPS)
    sliders = [each for each in coarse if each.kind == "slider" and not each.excludes]
    others = [each for each in coarse if each.kind != "slider" and not each.excludes]
    room = _USUAL_POSITIONS / prod(len(each.options) for each in others)
    stops = int(room ** (1 / (len(sliders) + any(each.excludes for each in coarse) or 1)))
    grid = Grid(maker.dimensions(max(stops, _FEWEST_STOPS)))
    if (size := grid.size()) > MOST_POSITIONS:
        counts = " × ".join(f"{len(each.options)} of {each.name}" for each in grid.dimensions)
        raise _mistake(
            player.staged,
            f"has {size:,} combinations of its controls ({counts}), and a site can hold "
            f"{MOST_POSITIONS:,} for one step. Name one or two controls in the step, as in "
            f"“controls: {grid.dimensions[-1].name}”.",
        )
    return grid


def _mistake(staged: Staged, problem: str) -> Mistake:
    step = staged.step
    name = f"Step {staged.index + 1}, {quoted(step.title)},"
    return Mistake(staged.lesson.file, step.line, f"{name} {problem}")


class _DimensionMaker:
    """Makes a dimension of each control of the step, and of each setting that its task needs."""

    def __init__(self, player: StepPlayer, other: StepPlayer, mentioned: Sequence[float]) -> None:
        self._player, self._mentioned = player, mentioned
        self._own, self._other = player.lab.fields(), other.lab.fields()
        step, parts = player.staged.step, player.first_view.parts
        self._stated = [from_query(entry.text) for entry in step.entries if entry.key in _STATING]
        solution = (from_query(entry.text) for entry in step.every("solution"))
        self._shown = _main_controls(player)
        # A task may need a control that appears only on the way to its solution.
        self._controls = {
            spec["name"]: (spec, each["states"][spec["name"]])
            for each in (other.first_view.parts, parts)
            for spec in each["specs"]
        }
        changed = [
            name
            for fields in solution
            for name in fields
            if self._own.get(name) != self._other.get(name)
        ]
        # A slider for `df` would give away a task that asks for the span with those df.
        self._needed = [name for name in changed if not self._sliders_set_by(name)]
        states = other.first_view.parts["states"]
        self._solving = {
            slider: bounds["value"]
            for name in changed
            for slider in self._sliders_set_by(name)
            if (bounds := states.get(slider, {}).get("bounds"))
        }

    def dimensions(self, stops: int) -> list[Dimension]:
        """The longest comes last, so that its neighbouring positions share a file."""
        names = dict.fromkeys([*self._shown, *self._needed])
        made = [each for name in names if (each := self._dimension(name, stops))]
        made = [each for each in made if len(each.options) > 1]
        made = [replace(each, excludes=self._rivals(each.name, made)) for each in made]
        return sorted(made, key=lambda each: (each.kind == "slider", len(each.options)))

    def _sliders_set_by(self, name: str) -> list[str]:
        """Return the step's own sliders whose value this other slider sets in another way."""
        sliders = {each for each, (spec, _) in self._controls.items() if spec["kind"] == "slider"}
        settings = self._player.lab.settings()
        return [
            each
            for each in self._shown
            if {name, each} <= sliders and name in settings[each].replaced_by
        ]

    def _rivals(self, name: str, made: Sequence[Dimension]) -> list[str]:
        settings = self._player.lab.settings()
        return [
            each.name
            for each in made
            if each.name in settings[name].replaced_by or name in settings[each.name].replaced_by
        ]

    def _dimension(self, name: str, stops: int) -> Dimension | None:
        named = [texts for fields in (self._other, *self._stated) if (texts := fields.get(name))]
        singles, present = [texts[-1] for texts in named], (self._own.get(name) or [""])[-1]
        if name == "show":
            return dimensions.listed(name, "tabs", [present, *self._other[name]], present)
        if name not in self._controls:
            return self._dragged(name)
        spec, state = self._controls[name]
        match spec["kind"]:
            case "slider":
                return self._slider(spec, state, singles, stops)
            case "menu" | "segments":
                values = (value for value, _ in spec["options"])
                return dimensions.listed(name, spec["kind"], values, state["text"])
            case "flag":
                return dimensions.listed(name, "flag", ["false", "true"], state["text"])
            case "seed":
                return dimensions.seeds(name, state["text"], singles)
            case "checklist":
                ticked = (text for texts in named for text in texts)
                return dimensions.checklist(spec, state["chosen"], ticked)
            case "box" | "data" if all(len(texts) == 1 for texts in named):
                others = [text for text in singles if text != present]
                return dimensions.typed(self._player.lab.settings()[name], present, others)
        return None

    def _slider(self, spec: Plain, state: Plain, named: Sequence[str], stops: int) -> Dimension:
        numbers = [number for text in named if (number := dimensions.number_in(text)) is not None]
        if spec["name"] in self._solving:
            numbers += dimensions.short_values_around(self._solving[spec["name"]])
        # A size, such as n, makes a new sample at every stop, which takes long.
        most = _STOPS_OF_A_SIZE if spec["whole"] and spec["log"] else _STOPS
        return dimensions.slider(spec, state, [*numbers, *self._mentioned], min(stops, most))

    def _dragged(self, name: str) -> Dimension | None:
        """Return the dimension of a list of places, if a drag on a plot sets that list."""
        lab = self._player.lab
        if not isinstance(lab.settings()[name], Positions):
            return None
        for plot in lab.view().plots:
            mark: Any = next((mark for mark in plot.marks if mark.draggable), None)
            if mark and plot.edits and plot.edits.dragged and len(mark.x):
                present = [float(f"{at:.12g}") for at in np.asarray(mark.x, dtype=float)]
                solved = [float(text) for text in self._other.get(name, ())]
                if name in plot.edits.dragged(0, present[0], 0) and len({*present}) == len(present):
                    return dimensions.handles(name, present, solved, (plot.x.low, plot.x.high))
        return None


def _numbers_in_words(player: StepPlayer) -> Iterator[float]:
    """Yield each number that a student can read in the step, before or after an answer."""
    step = player.staged.step
    keys = ("text", "ask", "write", "task", "choice", "feedback", "explain")
    paragraphs = player.staged.prose(*(entry for entry in step.entries if entry.key in keys))
    paragraphs += player.checked()["feedback"]  # a task's hint
    for paragraph in paragraphs:
        for digits, percent in _NUMBER.findall("".join(text for _, text in paragraph)):
            number = float(digits.replace("−", "-").replace(",", ""))
            yield float(f"{number / 100:.12g}") if percent else number
