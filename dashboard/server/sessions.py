"""One visitor's session. All of this holds under plain `panel serve` too."""

import gc
import logging
import re
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import panel as pn
from bokeh.events import ConnectionLost
from bokeh.models import CustomJS
from panel.io.resources import LOCAL_DIST
from threadpoolctl import threadpool_limits
from tornado import httputil

from ...datasets import Source
from ..page.page import Page
from ..page.room import HOME

_PATIENCE = 0.12
"""The seconds for which the event loop waits on one visitor's step."""
_MOST_FIELDS = 10_000
_LOST = "document.dispatchEvent(new CustomEvent('smoothlab:lost'))"


def open_page(file: Source | None = None) -> pn.Template:
    """An empty page, which its script then asks to show the link.

    With several workers, the websocket may reach another one than the HTML did, so nothing is
    computed before it is open.
    """
    prepare_process()
    page = Page(patience=_PATIENCE, upload=file)
    if document := pn.state.curdoc:
        # Panel sets this only for a page whose HTML it renders. Another worker's page would take
        # its style sheets from Panel's CDN.
        document._template_variables["dist_url"] = LOCAL_DIST
        document.js_on_event(ConnectionLost, CustomJS(code=_LOST))
        # A silent reconnection would meet a new session, with every setting back at its default.
        document.config.update(reconnect_session=False, notify_connection_status=False)
        page.screen.receive = _for_one_browser(page, document)
        document.on_session_destroyed(lambda _: page.close())
    return page.template("" if file or pn.state.session_args else HOME)


def _for_one_browser(page: Page, document: Any) -> Callable[[Any], None]:
    """Bokeh lets a second browser join a session by its id, and so see the first one's data."""
    first: set[Any] = set()

    def receive(request: Any) -> None:
        connections = set(document.session_context.session._subscribed_connections)
        if not first and len(connections) == 1:
            first.update(connections)
            for connection in connections:
                # Or TCP would hold back the small frames of a step for up to 40 ms.
                connection._socket.set_nodelay(True)
        if connections == first:
            return page.receive(request)
        page.close()
        for connection in connections:
            connection._socket.close()

    return receive


@cache
def prepare_process() -> None:
    # Small solves cost many times the CPU when BLAS spreads them over threads.
    threadpool_limits(1)
    # Each time that a quick step lets go of Python's lock, a long one may keep it for this long.
    sys.setswitchinterval(0.0005)
    # Panel collects garbage whenever a page closes; the libraries need not be searched each time.
    gc.freeze()
    # A visitor who leaves in mid-step is no news.
    for name in ("bokeh.server.views.ws", "panel.io.document"):
        logging.getLogger(name).addFilter(lambda record: "was closed" not in str(record.msg))
    for name in ("tornado.access", "tornado.application", "tornado.general"):
        logging.getLogger(name).addFilter(_without_queries)
    # A link repeats a setting's name for each column of a list.
    fields = httputil.ParseUrlEncodedConfig(max_arguments=_MOST_FIELDS)
    httputil.set_parse_body_config(httputil.ParseBodyConfig(urlencoded=fields))


def _without_queries(record: logging.LogRecord) -> bool:
    """A link holds the names of files and columns, and the values in conditions."""
    record.msg, record.args = re.sub(r"\?\S+", "", record.getMessage()), ()
    return True
