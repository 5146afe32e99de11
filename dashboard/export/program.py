"""The stages behind a lab's results, written out in order as one program."""

import builtins
import inspect
import sys
from collections.abc import Sequence
from types import FunctionType, ModuleType
from typing import Any

from ... import datasets, engine
from ...engine import Refusal, arrays, demos, results
from ..core.graph import Function, Stage
from ..core.lab import Lab
from .function_source import Definition, definition_of
from .literals import bracketed, literal

_PACKAGE = engine.__name__.partition(".")[0]


class Program:
    """Each stage becomes a variable of its own name, and each setting a literal."""

    def __init__(self, lab: Lab, wanted: Sequence[str] = ("results",)) -> None:
        """The program ends with a variable for each of the `wanted` stages."""
        self.imports: dict[str, set[str]] = {}
        """For each module, the names taken from it. Plain imports stand under ""."""
        self.helpers: list[str] = []
        """Constants, functions and classes that the stages use."""
        self._stages = lab.evaluator
        self._order: list[Stage | str] = []
        """The stages, each after its inputs, and any plain assignments between them."""
        self._literals: list[str] = []
        self._seen: set[Function] = set()
        self._variables: set[str] = set()
        self._globals: dict[str, object] = {}

        for name in wanted:
            self._add(self._stages.graph.stages[name])
        self._order.sort(key=_is_results)
        stages = [each for each in self._order if isinstance(each, Stage)]
        for stage in stages:
            self._bring_names(definition_of(stage.function), stage.function.__globals__)
        read = self._variables - self._stages.graph.stages.keys()
        self.reads_table = "table" in read
        self.settings = [f"{n} = {literal(lab.value(n))}" for n in lab.settings() if n in read]
        self.settings += self._literals
        self.steps = [each if isinstance(each, str) else self._code(each) for each in self._order]

    def _add(self, asked: Stage) -> None:
        if asked.function in self._seen:
            return
        self._seen.add(asked.function)
        self._variables.add(asked.name)
        if (stage := self._stages.resolved(asked)) is not asked:
            self._add(stage)
            if stage.name != asked.name:
                self._order.append(f"{asked.name} = {stage.name}")
            return
        if stage.is_literal:
            return self._literals.append(f"{stage.name} = {literal(self._stages.value(stage))}")
        for name, default in stage.inputs.items():
            self._variables.add(name)
            if source := self._stages.graph.input_of(stage, name):
                try:
                    self._stages.value(source)
                except Refusal:
                    self._order.append(f"{name} = {literal(default)}")
                else:
                    self._add(source)
        self._order.append(stage)

    def _code(self, stage: Stage) -> str:
        """Return a stage's own statements, or its function and a call if they would not be safe."""
        source = definition_of(stage.function)
        taken = {*self._variables, *self._globals, *vars(builtins)} - {stage.name}
        if source.is_straight and not source.assigned & taken:
            return source.as_statements(stage.name)
        function = f"compute_{stage.name}"
        call = bracketed(f"{function}(", list(stage.inputs), ")")
        return f"{source.as_definition(function)}\n\n{stage.name} = {call}"

    def _bring_names(self, source: Definition, namespace: dict[str, Any]) -> None:
        for name in source.read:
            if name in self._variables or name in self._globals:
                if self._globals.get(name, self) is not namespace.get(name):
                    raise TypeError(f"The name {name} would mean two things in the script.")
            elif name in namespace:
                self._globals[name] = namespace[name]
                self._bring(name, namespace[name], namespace["__name__"])

    def _bring(self, name: str, value: Any, user: str) -> None:
        """Import what is public, and copy what belongs to the labs."""
        if isinstance(value, ModuleType):
            parent, _, last = value.__name__.rpartition(".")
            return self._import(parent, last, name)
        if not isinstance(value, int | float | str):
            for module in (engine, datasets, results, demos, arrays):
                if getattr(module, name, None) is value:
                    return self._import(module.__name__, name, name)
        home, value = getattr(value, "__module__", ""), inspect.unwrap(value)
        if isinstance(value, FunctionType | type) and (home == user or _is_dashboard(home)):
            source = definition_of(value)
            self._bring_names(source, vars(sys.modules[home]))
            self.helpers.append(f"\n{source.as_definition(name)}\n")
        elif hasattr(value, "__name__"):
            self._import(home, value.__name__, name)
        else:
            self.helpers.append(f"{name} = {literal(value)}")

    def _import(self, module: str, name: str, alias: str) -> None:
        if _is_dashboard(f"{module}.{name}"):
            raise TypeError(f"A script cannot import {module}.{name}, which is part of the page.")
        self.imports.setdefault(module, set()).add(name if alias == name else f"{name} as {alias}")


def _is_results(step: Stage | str) -> bool:
    return isinstance(step, Stage) and step.name == "results"


def _is_dashboard(module: str) -> bool:
    return module.startswith(f"{_PACKAGE}.dashboard")
