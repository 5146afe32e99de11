"""A lab with more plots than fit on a screen. Only the view that is shown is computed."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ...engine import Notice
from .settings import Views
from .view import View

_Lab = TypeVar("_Lab")


@dataclass(frozen=True)
class NamedView(Generic[_Lab]):
    title: str
    lead: str
    """One sentence on what it shows."""
    uses: Collection[str]
    """Of the settings that only some views read, those that this one does."""
    draw: Callable[[_Lab], View]
    numbers: Callable[[_Lab], Mapping[str, object]] = lambda _: {}
    notices: Callable[[_Lab], Sequence[Notice]] = lambda _: ()


ViewTable = Mapping[str, NamedView[Any]]


def views_setting(views: Mapping[str, NamedView[_Lab]]) -> Views:
    return Views({name: (view.title, view.lead) for name, view in views.items()})


def used_elsewhere(views: Mapping[str, NamedView[_Lab]], shown: str) -> set[str]:
    """The settings that only other views read."""
    return {name for view in views.values() for name in view.uses} - set(views[shown].uses)
