"""The rendered views of public data, which all the visitors of one process share.

On bundled, simulated and course data a view depends only on its settings. So a class that moves
one slider computes each position once. A view of a visitor's own file is never kept here.
"""

from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Lock
from weakref import ref

from ...engine.progress import checkpoint
from ..core.source import UPLOAD
from .capacity import MOST_SHARED_MB
from .footprint import footprint
from .rendered_view import RenderedView
from .rendering import Showing

_BYTES_TO_HOLD_A_PIECE = 150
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
        # A weak reference, or each view would be charged for the memory of the course's table.
        (file := lab.source.opened_file) and ref(file),
        pinned_result and tuple(pinned_result.to_texts(lab)),
        showing.is_presented,
        showing.may_send,
    )


class SharedViews:
    """When it is full, the view that was used least recently is dropped."""

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes, self._memory = most_bytes, _Memory()
        self._views: OrderedDict[Hashable, RenderedView] = OrderedDict()
        self._under_way: dict[Hashable, Event] = {}
        self._lock = Lock()

    @property
    def held_bytes(self) -> int:
        return self._memory.bytes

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
            self._memory = _Memory()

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
            return self._views[key]

    def _keep(self, key: Hashable, view: RenderedView) -> None:
        pieces = [key, *view.pieces()]
        with self._lock:
            self._views[key] = view
            self._memory.add(pieces)
            while self._memory.bytes > self.most_bytes:
                old_key, old = self._views.popitem(last=False)
                self._memory.remove([old_key, *old.pieces()])


class _Memory:
    """Counts each object once, however many views hold it."""

    def __init__(self) -> None:
        self.bytes = 0
        self._holders: Counter[int] = Counter()
        self._sizes: dict[int, int] = {}

    def add(self, pieces: Sequence[object]) -> None:
        self.bytes += _BYTES_TO_HOLD_A_PIECE * len(pieces)
        for piece in pieces:
            self._holders[id(piece)] += 1
            if id(piece) not in self._sizes:
                self._sizes[id(piece)] = size = sum(footprint([piece]).values())
                self.bytes += size

    def remove(self, pieces: Sequence[object]) -> None:
        self.bytes -= _BYTES_TO_HOLD_A_PIECE * len(pieces)
        for piece in pieces:
            self._holders[id(piece)] -= 1
            if not self._holders[id(piece)]:
                del self._holders[id(piece)]
                self.bytes -= self._sizes.pop(id(piece))


shared_views = SharedViews(MOST_SHARED_MB * 10**6)
