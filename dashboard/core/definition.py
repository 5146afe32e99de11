"""What a lab's class and its modules declare, gathered once for all visitors."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from . import default_stages
from .graph import Function, Graph
from .settings import Setting, Views

Settings = Mapping[str, Setting[Any]]
ViewModules = ModuleType | tuple[ModuleType, ...]
"""A view's module, or that module after others whose stages it needs."""


@dataclass(frozen=True)
class ViewDefinition:
    title: str
    lead: str
    """One sentence on what the view shows."""
    graph: Graph
    settings: Settings
    """Those that its own modules declare."""
    requirement: Function | None

    @classmethod
    def of(cls, given: ViewModules, lab_modules: Sequence[ModuleType]) -> "ViewDefinition":
        modules = given if isinstance(given, tuple) else (given,)
        names = {name: value for module in modules for name, value in vars(module).items()}
        graph, settings = Graph([*lab_modules, *modules]), _declared(modules)
        return cls(names["TITLE"], names["LEAD"], graph, settings, names.get("requirement"))


class LabDefinition:
    def __init__(
        self,
        of_the_data: Settings,
        own: Settings,
        modules: Sequence[ModuleType],
        views: Mapping[str, ViewModules],
    ) -> None:
        modules = [default_stages, *modules]
        self.views = {name: ViewDefinition.of(view, modules) for name, view in views.items()}
        self._only_graph = Graph(modules)

        shared = {**of_the_data, **_declared(modules), **own}
        of_views = {k: s for view in self.views.values() for k, s in view.settings.items()}
        show = {"show": Views({k: view.title for k, view in self.views.items()})} if views else {}
        self.settings: Settings = _in_order({**shared, **of_views}) | show
        """All that a link can hold."""
        self._settings_in: dict[str | None, Settings] = {
            name: _in_order({k: self.settings[k] for k in (*shared, *view.settings)}) | show
            for name, view in self.views.items()
        }
        for view in self.views or [None]:
            self._require_distinct_names(self.graph(view), self.settings_in(view), of_the_data)

    def graph(self, view: str | None) -> Graph:
        return self.views[view].graph if view else self._only_graph

    def settings_in(self, view: str | None) -> Settings:
        """Return the settings of a view, in the order of its controls."""
        return self._settings_in.get(view, self.settings)

    @staticmethod
    def _require_distinct_names(graph: Graph, settings: Settings, of_the_data: Settings) -> None:
        if both := sorted(graph.stages.keys() & {*settings.keys() - of_the_data.keys(), "table"}):
            raise TypeError(f"The stage {both[0]} has the name of a setting. Rename the stage.")


def _in_order(settings: Settings) -> dict[str, Setting[Any]]:
    return dict(sorted(settings.items(), key=lambda each: each[1].precedence or 0))


def _declared(modules: Sequence[ModuleType]) -> dict[str, Setting[Any]]:
    """Return copies of the modules' `SETTINGS`, since a parameter belongs to one class."""
    every = (vars(module).get("SETTINGS", {}) for module in modules)
    return {name: copy(setting) for settings in every for name, setting in settings.items()}
