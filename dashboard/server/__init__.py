"""Serving the page: one for each visitor, from `smoothlab serve` or from `panel serve`."""

from .process import Options, serve
from .sessions import open_page

__all__ = ["Options", "open_page", "serve"]
