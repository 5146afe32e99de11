"""The values of a lab's settings, and the stages that follow from them."""

from collections.abc import Callable, KeysView, Mapping
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar

from ...engine import Refusal
from .definition import LabDefinition
from .evaluator import Evaluator
from .graph import Stage
from .settings import Setting
from .source import DataSource

_Result = TypeVar("_Result")
_ON_THE_PAGE = ("view", "results", "notices", "rows")


def _until_a_change(method: Callable[["LabState"], _Result]) -> Callable[["LabState"], _Result]:
    """Keep the answer of a method that is asked often in one step. Callers must not change it."""

    @wraps(method)
    def remembered(state: "LabState") -> _Result:
        answers = state.answers
        if method not in answers:
            answers[method] = method(state)
        answer: _Result = answers[method]
        return answer

    return remembered


class LabState:
    def __init__(self, definition: LabDefinition, source: DataSource) -> None:
        self.definition, self.source, self.settings = definition, source, definition.settings
        self.values: dict[str, Any] = source.values
        """The data source reads its own settings from this same dict."""
        self.values.update({name: setting.default for name, setting in self.settings.items()})
        self.lowered: dict[str, int] = {}
        """Counts that the data hold down, with the values to go back to when they allow."""
        self.answers: dict[object, Any] = {}
        self.stages = Evaluator(definition.graph(self.values.get("show")), self._read)

    def set(self, values: Mapping[str, object]) -> None:
        """Store these values as they are. `rules.settle` brings the others into line."""
        if values:
            self.values.update(values)
            self.answers = {}
            self.source.settings_changed()
            self.stages.settings_changed(self.definition.graph(self.values.get("show")))

    def of_this_view(self) -> Mapping[str, Setting[Any]]:
        """Return the lab's settings, without those that only other views declare."""
        return self.definition.settings_in(self.values.get("show"))

    def closed_views(self) -> dict[str, str]:
        """Return the views that cannot be shown now, each with a sentence on what it needs."""
        needs = {
            name: self.stages.value(Stage("requirement", view.requirement))
            for name, view in self.definition.views.items()
            if view.requirement
        }
        return {name: need for name, need in needs.items() if need}

    @_until_a_change
    def dependencies(self) -> frozenset[str]:
        """Return the settings that the present view reads, and "table" if it reads that."""
        return frozenset(self.stages.settings_behind(_ON_THE_PAGE))

    @_until_a_change
    def offered(self) -> KeysView[str]:
        """Return the settings that have an effect or a stand-in, in the order of the controls."""
        read = self.dependencies()
        of_the_data = self.source.parameters().keys()
        own = (
            name
            for name, setting in self.of_this_view().items()
            if name not in of_the_data
            and (name in read or name == "show" or self._is_replaced(setting))
            if self._has_an_effect(setting)
        )
        found = {*own, *(self.source.in_use() if "table" in read else of_the_data & read)}
        return dict.fromkeys(name for name in self.of_this_view() if name in found).keys()

    @_until_a_change
    def replaced(self) -> frozenset[str]:
        """Return the offered settings whose values do not count, since another stands in."""
        return frozenset(name for name in self.offered() if self._is_replaced(self.settings[name]))

    @_until_a_change
    def idle(self) -> frozenset[str]:
        """Return the settings that have no effect on the present view."""
        dormant = {
            name
            for name in self.offered()
            if (rule := self.settings[name].dormant) and self.stages.ask(rule)
        }
        return frozenset(self.settings.keys() - self.offered()) | self.replaced() | dormant

    @_until_a_change
    def used(self) -> dict[str, Any]:
        idle = self.idle()
        return {k: value for k, value in self.values.items() if k not in idle and value is not None}

    @_until_a_change
    def fields(self) -> dict[str, list[str]]:
        settings, values, replaced = self.settings, self.values, self.replaced()
        changed = {
            name for name in self.idle() - replaced if settings[name].is_unusual(values[name])
        }
        # A link that left out what these imply would open with the implied value.
        implied = {other for name in changed for other in settings[name].implies}
        names = {"data", *self.used(), *changed, *(implied - replaced)}
        return {
            name: setting.to_texts(values[name])
            for name, setting in settings.items()
            if name in names and values[name] is not None
        }

    def _read(self, name: str) -> Any:
        if name == "table":
            return self.source.table
        return self.settings if name == "settings" else self.values[name]

    def _is_replaced(self, setting: Setting[Any]) -> bool:
        return any(self.values[other] is not None for other in setting.replaced_by)

    def _has_an_effect(self, setting: Setting[Any]) -> bool:
        with suppress(Refusal):
            return setting.when is None or bool(self.stages.ask(setting.when))
        return True
