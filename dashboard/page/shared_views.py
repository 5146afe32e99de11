"""The rendered views of public data, which all the visitors of one process share.

On bundled, simulated and course data a view depends only on its settings. So a class that moves
one slider computes each position once. A view of a visitor's own file is never kept here.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from threading import Event, Lock

from ...datasets import course_tables
from ...engine.progress import checkpoint
from ..core.source import UPLOAD
from .footprint import footprint, total_bytes
from .rendered_view import RenderedView
from .rendering import Showing

MOST_MB = 60
_WAIT_SECONDS = 0.02


def key_of(showing: Showing) -> Hashable | None:
    """Return what decides the view, or None if the view must not be shared."""
    lab, pinned_result = showing.lab, showing.pinned_result
    # A link can pin the result of another table than the one that is shown.
    if lab.source.data == UPLOAD or (pinned_result and lab.source.upload):
        return None
    if showing.zooms.windows:
        return None  # no two visitors have the same zoom
    return (
        type(lab),
        repr(lab.fields()),
        course_tables().get(lab.source.data),
        pinned_result and tuple(pinned_result.to_texts(lab)),
        showing.is_presented,
        showing.may_send,
    )


class SharedViews:
    """When it is full, the view that was used least recently is dropped."""

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes, self.held_bytes = most_bytes, 0
        self._views: OrderedDict[Hashable, tuple[RenderedView, int]] = OrderedDict()
        self._under_way: dict[Hashable, Event] = {}
        self._lock = Lock()

    def get(self, key: Hashable | None, render: Callable[[], RenderedView]) -> RenderedView:
        """Return the view of a key. It is rendered only if nobody has it or is working on it."""
        if key is None:
            return render()
        with self._turn(key):
            if not (view := self._known(key)):
                view = render()
                if view.figures is not None:  # a refusal may be a passing lack of memory
                    self._keep(key, view)
        return view

    def clear(self) -> None:
        with self._lock:
            self._views.clear()
            self.held_bytes = 0

    @contextmanager
    def _turn(self, key: Hashable) -> Iterator[None]:
        own = Event()
        while (other := self._under_way.setdefault(key, own)) is not own:
            other.wait(_WAIT_SECONDS)
            checkpoint()
        try:
            yield
        finally:
            del self._under_way[key]
            own.set()

    def _known(self, key: Hashable) -> RenderedView | None:
        with self._lock:
            if key not in self._views:
                return None
            self._views.move_to_end(key)
            return self._views[key][0]

    def _keep(self, key: Hashable, view: RenderedView) -> None:
        size = total_bytes([footprint([key, view])])
        with self._lock:
            self._views[key] = view, size
            self.held_bytes += size
            while self.held_bytes > self.most_bytes:
                self.held_bytes -= self._views.popitem(last=False)[1][1]


shared_views = SharedViews(MOST_MB * 10**6)
