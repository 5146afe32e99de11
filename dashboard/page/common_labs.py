"""Labs that compute the missing views for a whole class, so that no student's own lab has to.

A student whose views have all been shared has computed nothing. Their first new position would
repeat the slow stages, such as the choice of a model, that their neighbours have just run. Stages
are not made for two threads, so their values cannot be shared, but one lab can serve all in turn.
"""

from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import replace
from threading import Lock
from time import thread_time

from ...engine.progress import checkpoint
from ..core.pinned import PinnedResult
from . import capacity
from .footprint import Footprint, footprint
from .rendered_view import RenderedView
from .rendering import Showing, render

_MOST_LABS = 16
_SHORT_STEP_SECONDS, _WAIT_SECONDS = 0.03, 0.02


class _CommonLab:
    def __init__(self, showing: Showing) -> None:
        self._lab = type(showing.lab)(showing.lab.fields())
        self._pinned: PinnedResult | None = None
        self._latest: RenderedView | None = None
        self._in_use = Lock()

    def render(self, showing: Showing) -> RenderedView:
        while not self._in_use.acquire(timeout=_WAIT_SECONDS):
            checkpoint()
        try:
            start, is_first = thread_time(), self._latest is None
            self._lab.restore(showing.lab.saved())
            # Pinning runs stages, so it must not happen while all the other labs are locked.
            if (pinned := showing.pinned_result) and not self._pinned:
                self._pinned = PinnedResult.of(self._lab, pinned.differences(showing.lab))
            own = replace(showing, lab=self._lab, pinned_result=self._pinned)
            view = self._latest = render(own, self._latest)[0]
            if is_first or thread_time() - start > _SHORT_STEP_SECONDS:
                capacity.hold_results(self, footprint([self._pinned, *self._lab.cached_values()]))
            return view
        finally:
            self._in_use.release()

    def drop_results(self) -> Footprint | None:
        if not self._in_use.acquire(blocking=False):
            return None
        self._lab.release()
        self._latest = self._pinned = None
        self._in_use.release()
        return {}


_labs: OrderedDict[Hashable, _CommonLab] = OrderedDict()
_lock = Lock()


def render_in_common(showing: Showing, moved: str) -> RenderedView:
    """Render a view of public data on the lab of all who move this setting from the same state."""
    lab, pinned = showing.lab, showing.pinned_result
    others = {name: texts for name, texts in lab.fields().items() if name != moved}
    pinned_fields = pinned and sorted((lab.fields() | pinned.differences(lab)).items())
    key = type(lab), lab.source.opened_file, repr((others, pinned_fields))
    with _lock:
        common = _labs[key] = _labs.pop(key) if key in _labs else _CommonLab(showing)
        if len(_labs) > _MOST_LABS:
            _labs.popitem(last=False)[1].drop_results()
    return common.render(showing)


def close_common_labs() -> None:
    with _lock:
        while _labs:
            _labs.popitem()[1].drop_results()
