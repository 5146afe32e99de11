"""Stages: plain functions whose parameters name the settings and the other stages that they read.

    def fit(sample: engine.Sample, response: Floats, span: float) -> engine.Fit:
        return engine.Loess(span).fit(sample, response)

Every public function of a lab's modules is a stage, under its own name. A later module can
replace a stage of an earlier one. If the new stage has its own name as a parameter, it gets the
value of the stage that it replaces. A parameter with a default gets that default when its stage
raises `Refusal`. Two more names are always there: `table`, and `settings` with their declarations.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from types import FunctionType, ModuleType
from typing import Any, TypeVar

from ...engine.lazy import cached_property

Function = Callable[..., Any]
Variant = Function | None
"""What a `switch` returns."""

_Switch = TypeVar("_Switch", bound=Callable[..., Variant])
_Function = TypeVar("_Function", bound=Function)


def switch(function: _Switch) -> _Switch:
    """Mark a stage that returns the function which computes it, among those that its body names.

    Only that function's inputs are computed, shown as controls and written to the script. To keep
    the stage that it replaces, a switch returns None.

        @switch
        def smoother(method: str) -> Variant:
            return _loess if method == "loess" else _kernel
    """
    vars(function)["is_switch"] = True
    return function


def as_literal(function: _Function) -> _Function:
    """Mark a stage that only restates settings. A script has its value, and not its source."""
    vars(function)["is_literal"] = True
    return function


@dataclass(frozen=True, eq=False)
class Stage:
    name: str
    function: Function
    replaced: "Stage | None" = None

    @cached_property
    def is_switch(self) -> bool:
        return "is_switch" in vars(self.function)

    @property
    def is_literal(self) -> bool:
        return "is_literal" in vars(self.function)

    @cached_property
    def inputs(self) -> Mapping[str, Any]:
        """The names that it reads, each with its default or with `REQUIRED`."""
        return _parameters(self.function)


REQUIRED = inspect.Parameter.empty


@cache
def _parameters(function: Function) -> dict[str, Any]:
    return {name: each.default for name, each in inspect.signature(function).parameters.items()}


class Graph:
    """The stages of some modules, by name. It holds no values, so all visitors share it."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        self.stages: dict[str, Stage] = {}
        self._reaches: dict[object, tuple[frozenset[str], tuple[Stage, ...]]] = {}
        for module in modules:
            for name, value in vars(module).items():
                is_own = isinstance(value, FunctionType) and value.__module__ == module.__name__
                if is_own and not name.startswith("_"):
                    self.stages[name] = Stage(name, value, self.stages.get(name))

    def input_of(self, stage: Stage, name: str) -> Stage | None:
        """Return the stage behind one of a stage's parameters, or None if that is a setting."""
        return stage.replaced if name == stage.name else self.stages.get(name)

    def reach(self, stage: Stage) -> tuple[frozenset[str], tuple[Stage, ...]]:
        """Return the settings and the switches behind a stage, without any switch's branches.

        Every step of a slider asks for these, so they are found only once.
        """
        key = stage.name, stage.function, stage.replaced
        if key not in self._reaches:
            waiting, seen, settings = [stage], {stage: None}, set()
            while waiting:
                for name in (reader := waiting.pop()).inputs:
                    if not (source := self.input_of(reader, name)):
                        settings.add(name)
                    elif source not in seen:
                        seen[source] = None
                        waiting.append(source)
            self._reaches[key] = frozenset(settings), tuple(s for s in seen if s.is_switch)
        return self._reaches[key]

    def stage_for(self, function: Function) -> Stage:
        """Return the stage that now has this function's name, or else the function as a stage."""
        return self.stages.get(function.__name__) or Stage(function.__name__, function)

    def variant(self, switching: Stage, chosen: Variant) -> Stage:
        """Return the stage that a switch has chosen. A private function takes the switch's name."""
        if chosen is None:
            assert switching.replaced, f"{switching.name} replaces no stage"
            return switching.replaced
        return self.stages.get(chosen.__name__) or Stage(switching.name, chosen, switching.replaced)

    def variants(self, switching: Stage) -> list[Stage]:
        """Return every stage that a switch could choose."""
        function = switching.function
        named = (function.__globals__.get(name) for name in function.__code__.co_names)
        found = [self.variant(switching, each) for each in named if isinstance(each, FunctionType)]
        return [*found, switching.replaced] if switching.replaced else found
