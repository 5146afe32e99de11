"""The values of one visitor's stages. Each is computed only when its inputs have changed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from ...engine import Refusal
from ...engine.progress import checkpoint
from .graph import REQUIRED, Function, Graph, Stage


class Evaluator:
    """Each stage keeps its latest value, or its refusal. `read` gives the value of a setting."""

    def __init__(self, graph: Graph, read: Callable[[str], Any]) -> None:
        self.graph, self._read = graph, read
        self._latest: dict[Function, tuple[dict[str, Any], Any]] = {}
        """For each stage, the inputs of its latest run and the outcome."""
        self._checked: set[Function] = set()
        """The stages whose latest run is known to fit the present settings."""

    def settings_changed(self, graph: Graph | None = None) -> None:
        self.graph = graph or self.graph
        self._checked = set()

    def release(self) -> None:
        """Free every value. It is computed again when it is next needed."""
        self._checked, self._latest = set(), {}

    def take_over(self, other: "Evaluator") -> None:
        """Start from another evaluator's values. Each is used only if its inputs are the same."""
        self._checked, self._latest = set(), dict(other._latest)

    def held(self) -> Iterator[object]:
        """Yield all that the cache keeps alive."""
        yield from list(self._latest.values())

    def get(self, name: str) -> Any:
        """Return the value of a stage or of a setting."""
        stage = self.graph.stages.get(name)
        return self.value(stage) if stage else self._read(name)

    def ask(self, function: Function) -> Any:
        """Return the value of any function that reads stages and settings as a stage does."""
        return self.value(self.graph.stage_for(function))

    def value(self, stage: Stage) -> Any:
        return self._outcome(self.resolved(stage))

    def resolved(self, stage: Stage) -> Stage:
        """Return the stage itself, or for a switch the stage that it chooses now."""
        while stage.is_switch:
            stage = self.graph.variant(stage, self._outcome(stage))
        return stage

    def call(self, name: str, **given: object) -> Any:
        """Run a stage that also takes arguments which are not settings. Its value is not kept."""
        stage = self.graph.stages[name]
        return stage.function(
            **{n: given[n] if n in given else self._input(stage, n) for n in stage.inputs}
        )

    def settings_behind(self, names: Iterable[str]) -> set[str]:
        """Return the settings on which these stages now depend. Only switches are computed."""
        waiting, settings = [self.graph.stages[name] for name in names], set[str]()
        followed: set[Function] = set()
        while waiting:
            read, switches = self.graph.reach(waiting.pop())
            settings |= read
            for switch in (each for each in switches if each.function not in followed):
                followed.add(switch.function)
                try:
                    waiting.append(self.graph.variant(switch, self._outcome(switch)))
                except Refusal:  # the user needs every control that might end the refusal
                    waiting += self.graph.variants(switch)
        return settings

    def _input(self, stage: Stage, name: str) -> Any:
        try:
            source = self.graph.input_of(stage, name)
            return self.value(source) if source else self._read(name)
        except Refusal:
            if stage.inputs[name] is REQUIRED:
                raise
            return stage.inputs[name]

    def _outcome(self, stage: Stage) -> Any:
        function = stage.function
        latest = self._latest.get(function)
        if latest is None or function not in self._checked:
            inputs = {name: self._input(stage, name) for name in stage.inputs}
            if latest is None or not all(map(_same, latest[0].values(), inputs.values())):
                checkpoint()
                try:
                    latest = inputs, function(**inputs)
                except Refusal as refusal:
                    latest = inputs, _without_traceback(refusal)
                self._latest[function] = latest
            self._checked.add(function)
        if isinstance(latest[1], Refusal):
            raise _without_traceback(latest[1])
        return latest[1]


def _without_traceback(refusal: Refusal) -> Refusal:
    """Return a copy. One that was raised would keep all its callers' variables in memory."""
    fresh = Refusal.__new__(type(refusal), *refusal.args)
    vars(fresh).update(vars(refusal))
    return fresh


def _same(old: Any, new: Any) -> bool:
    """Small values are compared. Arrays and results are the same only if they are one object."""
    if old is new:
        return True
    if type(old) is not type(new):
        return False
    if isinstance(old, tuple | list):
        return len(old) == len(new) and all(map(_same, old, new))
    if isinstance(old, dict):
        return list(old) == list(new) and all(map(_same, old.values(), new.values()))
    if is_dataclass(old) and type(old).__eq__ is not object.__eq__:
        return all(_same(getattr(old, n), getattr(new, n)) for n in old.__dataclass_fields__)
    # A subclass of str, such as a rounded number, can hold more than its text.
    is_plain = type(old) is str or isinstance(old, int | float | frozenset | np.generic)
    return is_plain and bool(old == new)
