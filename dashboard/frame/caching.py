"""A lab's stages, each computed once for the settings that it reads."""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, Generic, TypeVar, cast

import numpy as np

from ...engine import Refusal
from ...engine.progress import checkpoint

_Result = TypeVar("_Result")
_LATEST, _CURRENT = "_stages", "_current"


class Stage(Generic[_Result]):
    """A property that keeps its latest value, or refusal, while what it names stays equal.

    The value lives on the lab, so it is one visitor's alone and is freed with them. A stage that
    only one view needs can stand beside that view, as a function of the lab.
    """

    def __init__(self, compute: Callable[[Any], _Result], inputs: tuple[str, ...]) -> None:
        self.compute, self.inputs = compute, inputs
        self.__doc__ = compute.__doc__

    def __get__(self, lab: Any, owner: type | None = None) -> _Result:
        if lab is None:
            return self  # type: ignore[return-value]
        return self(lab)

    def __call__(self, lab: Any) -> _Result:
        if self in (current := vars(lab).get(_CURRENT, ())):
            outcome = current[self]
        else:
            outcome = self._checked(lab)
            vars(lab).setdefault(_CURRENT, {})[self] = outcome
        if isinstance(outcome, Refusal):
            raise outcome.with_traceback(None)
        return cast(_Result, outcome)

    def _checked(self, lab: Any) -> Any:
        key = tuple(getattr(lab, name) for name in self.inputs)
        latest = vars(lab).setdefault(_LATEST, {})
        if self not in latest or not all(map(_same, latest[self][0], key)):
            checkpoint()
            try:
                latest[self] = key, self.compute(lab)
            except Refusal as refusal:
                latest[self] = key, refusal
        return latest[self][1]


def _same(old: object, new: object) -> bool:
    """Arrays are the same only if they were not computed again."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_same(old[key], new[key]) for key in old)
    by_identity = isinstance(old, np.ndarray) or isinstance(new, np.ndarray)
    return old is new or (not by_identity and old == new)


def cached_on(*inputs: str) -> Callable[[Callable[[Any], _Result]], Stage[_Result]]:
    """Make a method a stage. Name every setting and stage that it reads."""
    return lambda compute: Stage(compute, inputs)


def until_a_change(compute: Callable[[Any], _Result]) -> Callable[[Any], _Result]:
    """For a method that is asked often within a step. Its value must not be changed."""

    @wraps(compute)
    def kept(lab: Any) -> _Result:
        if compute not in vars(lab).get(_CURRENT, ()):
            value = compute(lab)
            vars(lab).setdefault(_CURRENT, {})[compute] = value
        found: _Result = vars(lab)[_CURRENT][compute]
        return found

    return kept


def unsettle(lab: object) -> None:
    """After a change of any setting, each stage must check its inputs again."""
    vars(lab).pop(_CURRENT, None)


def cached_values(lab: object) -> Iterator[object]:
    """Yield all that a lab's stages keep, so that its memory can be measured."""
    for store in (_LATEST, _CURRENT):
        yield from list(vars(lab).get(store, {}).values())


def release(lab: object) -> None:
    """Free all that a lab's stages keep."""
    unsettle(lab)
    vars(lab).pop(_LATEST, None)
