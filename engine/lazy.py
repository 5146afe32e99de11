"""Parts of a result that are computed when they are first asked for."""

import functools
from contextlib import nullcontext
from typing import Any, TypeVar

_Value = TypeVar("_Value", covariant=True)


class cached_property(functools.cached_property[_Value]):
    """Python 3.11's holds one lock for all instances, so one visitor's slow fit would stall all."""

    def __set_name__(self, owner: type[Any], name: str) -> None:
        super().__set_name__(owner, name)
        vars(self)["lock"] = nullcontext()
