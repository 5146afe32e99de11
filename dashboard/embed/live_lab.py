"""A lab that keeps Panel's widgets and HoloViews' plots in step with its settings."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, ClassVar

import holoviews as hv
import param
from holoviews.streams import Counter
from panel.viewable import Viewable

from ...datasets import Source
from ...engine import Refusal
from ...engine.errors import listed, quoted
from ..core.annotations import annotated
from ..core.lab import Lab
from ..core.parameters import Undo, Way
from ..core.record import Results
from ..core.settings import Bound, Ranged
from ..core.source import DATA_SETTINGS
from ..core.view import SliderRange, View
from ..page.controls import by_hand
from ..plots.marks import Plot
from . import widgets
from .dynamic_plot import DynamicPlot
from .whole_view import WholeView

_AFTER_OTHER_WATCHERS = 1000


class LiveLab(Lab):
    """What `open_lab` adds to a lab: `plot`, widgets that follow the data, and `pn.panel`."""

    plain: ClassVar[type[Lab]]
    """The lab's own class."""

    def __init__(self, upload: Source | None, settings: Mapping[str, Any]) -> None:
        self._is_open = False
        super().__init__(upload=upload, **settings)
        self._changes = Counter()
        self._followed: object = None
        """The settings that the sliders and the plots last saw."""
        self._copies: dict[str, tuple[Lab, object]] = {}
        """A lab for each other view that has a plot, with the settings that it last took."""

        widgets.prepare(self)
        for name in self.settings():
            widgets.offer_options(self, name, keep=False)
        self._follow()
        for holder in (self, self.source):
            names = list(holder.parameters())
            holder.param.watch(self._follow, names, precedence=_AFTER_OTHER_WATCHERS)
        self._is_open = True

    def plot(self, name: str, show: str | None = None) -> hv.DynamicMap:
        """Return one of the lab's plots. It follows the settings, and takes taps and boxes.

        It belongs to the view `show`. That is the present view if it has a plot of this name, and
        otherwise the first view that has one. The plot keeps to its view when the lab's changes.
        """
        if show is not None:
            show = self._checked({"show": show})["show"]
        view = self._view_with(name, show)

        def find() -> tuple[Plot, Lab]:
            user = self._in_view(view)
            for plot in (plots := annotated(user.view().plots, user)[0]):
                if plot.name == name:
                    return _with_row_names(plot, plots), user
            raise Refusal(f"With these settings, there is no plot {quoted(name)}.")

        dynamic = DynamicPlot(self, find, self._changes)
        self._place_sliders()
        return dynamic.map

    @param.depends("_changes.counter")
    def results(self) -> Results:
        """Return the numbers of the present view. Panel calls this again after every change."""
        return super().results()

    @param.depends("_changes.counter")
    def view(self) -> View:
        """Return the present view, with its `reading`. Panel calls this again after a change."""
        return super().view()

    def __panel__(self) -> Viewable:
        return WholeView(self, self._changes).layout

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.used().items())
        return f"{type(self).__name__}({settings})"

    # Other views.

    def _in_view(self, view: str | None) -> Lab:
        """Return this lab, or a copy with the same settings that shows another view."""
        if view is None or view == self.value("show"):
            return self
        copy, taken = self._copies.get(view) or (self.plain({}, upload=self.source.upload), None)
        if taken != (saved := self.saved()):
            copy.restore(saved)
            if (problems := copy.apply({"show": [view]})) and copy.value("show") != view:
                raise Refusal(problems[0])
            self._copies[view] = copy, saved
        return copy

    def _view_with(self, name: str, show: str | None) -> str | None:
        first = show or (self.value("show") if self.views else None)
        try:
            names = {first: [plot.name for plot in self._in_view(first).view().plots]}
        except Refusal:  # the plot will show it, until the settings allow a view
            return first
        if name in names[first]:
            return first
        for view, found in self._other_plots(first) if show is None else ():
            if name in found:
                return view
            names[view] = found
        offers = "; ".join(
            listed(list(map(repr, found))) + (f" with show={view!r}" if view else "")
            for view, found in names.items()
            if found
        )
        raise Refusal(f"There is no plot {quoted(name)}. The plots are {offers or 'none'}.")

    def _other_plots(self, present: str | None) -> Iterator[tuple[str, list[str]]]:
        """Yield the names of the plots of each view. A copy is kept only if the search stops."""
        for view in (view for view in self.views if view != present):
            was_kept = view in self._copies
            with suppress(Refusal):
                yield view, [plot.name for plot in self._in_view(view).view().plots]
            if not was_kept:
                self._copies.pop(view, None)

    def _users(self) -> list[Lab]:
        """Return the lab and its copies, whose views together use the settings."""
        users: list[Lab] = [self]
        for view in list(self._copies):
            with suppress(Refusal):
                users.append(self._in_view(view))
        return users

    def _user_of(self, name: str) -> Lab:
        return next((user for user in self._users() if name in user.offered()), self)

    # Widgets.

    def _assign(self, values: Mapping[str, Any], way: Way) -> Undo:
        """A widget calls `param.update` with one value. It does what the page's control does."""
        if way != "update" or len(values) > 1:
            return super()._assign(values, way)
        [(name, value)] = self._checked(values).items()
        companions: dict[str, Any] = {}
        if value is not None:
            user, moved = self._user_of(name), {name: self.settings()[name].to_texts(value)}
            companions = self._parsed(by_hand(user, moved, _sliders_of(user)))[0]
        return self._change(companions | {name: value}, also=values)

    def _before_publishing(self) -> None:
        if self._is_open:
            for name in self.settings():
                widgets.offer_options(self, name, keep=True)

    def _follow(self, *events: param.parameterized.Event) -> None:
        for event in events:
            widgets.offer_options(self, event.name, keep=False)
        # One change can reach here twice, from the source and from the lab.
        if self._followed != (saved := self.saved()):
            self._followed = saved
            self._place_sliders()
            self._changes.event()

    def _place_sliders(self) -> None:
        ranges = {user: _sliders_of(user) for user in self._users()}
        in_use = self.source.in_use()
        for name, setting in self.settings().items():
            if not widgets.has_a_widget(setting):
                continue
            if isinstance(setting, Ranged) and not isinstance(setting, Bound):
                user = next((user for user in ranges if name in user.offered()), self)
                widgets.place_slider(self, name, user, ranges[user])
            if name in DATA_SETTINGS:
                self.source.param[name].precedence = 1 if name in in_use else -1


def _with_row_names(plot: Plot, plots: Sequence[Plot]) -> Plot:
    """In its view, a plot may leave it to a neighbour to name its rows."""
    lenders = (p.y for p in plots if p.y.ticks and p.y.link and p.y.link == plot.y.link)
    return replace(plot, y=next(lenders, plot.y)) if plot.y.ticks == () else plot


def _sliders_of(lab: Lab) -> Mapping[str, SliderRange]:
    with suppress(Refusal):
        return lab.sliders()
    return {}


@cache
def live_class(kind: type[Lab]) -> type[LiveLab]:
    """Return a subclass of a lab with all that `LiveLab` adds."""
    title = param.String(kind.title, constant=True, doc="The title that `pn.Param` shows.")
    namespace = {"name": title, "plain": kind, "__doc__": kind.__doc__, "__module__": __name__}
    return type(kind.__name__, (LiveLab, kind), namespace)
