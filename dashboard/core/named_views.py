"""A lab with more plots than fit on a screen. Only the view that is shown is computed."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from ...engine import Notice
from .lab import Lab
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


class ViewedLab(Lab):
    """A subclass states `views`, and `show = views_setting(views)`."""

    views: ClassVar[ViewTable]
    show: Any

    def view(self) -> View:
        return self.views[self.show].draw(self)

    def numbers(self) -> Mapping[str, object]:
        return self.views[self.show].numbers(self)

    def notices(self) -> Sequence[Notice]:
        return self.views[self.show].notices(self)

    def unused(self) -> Collection[str]:
        """The settings that only other views read."""
        some = {name for view in self.views.values() for name in view.uses}
        return some - set(self.views[self.show].uses)
