"""Settings as the parameters of a param object, whose watchers see each change as one batch."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import param

from .settings import Setting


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
            self._assign(name, value)
        else:
            super().__setattr__(name, value)

    def publish(self, values: Mapping[str, Any], also: str = "") -> None:
        """Set the parameters that differ from these values, and `also` one that may not."""
        for name, setting in self.parameters().items():
            value = setting.for_param(values[name])
            if name == also or value != getattr(self, name):
                super().__setattr__(name, value)

    def _assign(self, name: str, value: Any) -> None:
        raise NotImplementedError
