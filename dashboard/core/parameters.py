"""Settings as the parameters of a param object, whose watchers see each change as one batch."""

from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from functools import cache
from typing import Any, Literal

import param
from param.parameterized import Parameters, batch_call_watchers

from ...engine import Refusal
from ...engine.errors import quoted
from .settings import Setting

Way = Literal["assignment", "update", "trigger"]
"""How param was asked for a change: by `lab.NAME = ...`, `param.update` or `param.trigger`."""
Undo = Callable[[], None]


class _NamespaceOfInstances:
    """It gives an instance the `param` below, and leaves a class with param's own."""

    def __get__(self, holder: Any, kind: Any) -> Any:
        if holder is None:
            return vars(param.Parameterized)["param"].__get__(None, kind)
        return _Namespace(kind, holder)


class SettingParameters(param.Parameterized):
    """One assignment can change other settings too, so it goes through `_assign`.

    That decides all the new values, and then gives them to `publish`.
    """

    @classmethod
    @cache
    def parameters(cls) -> dict[str, Setting[Any]]:
        every = cls.param.objects(instance=False)
        return {name: each for name, each in every.items() if isinstance(each, Setting)}

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.parameters():
            self._assign({name: value}, "assignment")
        else:
            super().__setattr__(name, value)

    def publish(self, values: Mapping[str, Any], also: Collection[str] = ()) -> None:
        """Set the parameters that differ from these values, and `also` some that may not."""
        for name, setting in self.parameters().items():
            value = setting.for_param(values[name])
            if name in also or value != getattr(self, name):
                super().__setattr__(name, value)

    def _assign(self, values: Mapping[str, Any], way: Way) -> Undo:
        raise NotImplementedError

    param: Parameters = _NamespaceOfInstances()  # type: ignore[assignment]


class _Namespace(Parameters):
    """Param's own `update` assigns one by one, so a bad value would leave half of a change made."""

    self: SettingParameters
    _way: Way = "update"

    def update(self, given: Any = (), /, **named: Any) -> ExitStack:  # type: ignore[override]
        """Set several parameters together. In a `with` statement, the change ends with it."""
        holder, others, undo = self.self, dict(given, **named), ExitStack()
        if unknown := [name for name in others if name not in self]:
            raise Refusal(f"{type(holder).__name__} has no parameter {quoted(unknown[0])}.")
        settings = {name: others.pop(name) for name in list(others) if name in holder.parameters()}
        with batch_call_watchers(holder):
            if settings:
                undo.callback(holder._assign(settings, self._way))
            undo.enter_context(super().update(others))
        return undo

    def trigger(self, *names: str) -> None:
        """Call the watchers of these parameters, as after a list was changed in place."""
        namespace = _Namespace(self.cls, self.self)
        namespace._way = "trigger"
        Parameters.trigger(namespace, *names)
