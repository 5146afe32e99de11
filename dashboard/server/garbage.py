"""Keeps Python's search for garbage from stalling a class. With 150 pages it takes 0.4 s."""

import gc
from time import monotonic
from weakref import WeakSet

from ..page.internals import collect_garbage_only_if

_FEW_PAGES, _SECONDS_BETWEEN_SEARCHES = 20, 120

open_pages: WeakSet[object] = WeakSet()


class _Searches:
    """While many pages are open, a search after a page has closed is allowed only now and then."""

    def __init__(self) -> None:
        self._last = monotonic()

    def is_due(self) -> bool:
        if len(open_pages) > _FEW_PAGES and monotonic() - self._last < _SECONDS_BETWEEN_SEARCHES:
            return False
        self._last = monotonic()
        return True


searches = _Searches()


def search_seldom() -> None:
    gc.freeze()  # the libraries need not be searched each time
    gc.set_threshold(2000, 20, 100)
    collect_garbage_only_if(searches.is_due)
