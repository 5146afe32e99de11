"""One visitor's session. All of this holds under plain `panel serve` too."""

import gc
import sys
from functools import cache
from typing import TYPE_CHECKING, Any

import panel as pn
from bokeh.document import Document
from bokeh.events import ConnectionLost
from bokeh.models import CustomJS
from threadpoolctl import threadpool_limits
from tornado import httputil
from tornado.ioloop import PeriodicCallback

from ...datasets import Source
from ..page import capacity
from ..page.internals import Connection, use_local_style_sheets
from ..page.job import drop_spare_jobs
from ..page.page import Page
from ..page.page_state import HOME
from ..page.spare_time import spare_time
from ..page.workspace_file import Workspace
from . import garbage
from .classrooms import ServedLessons, new_visitor
from .logs import keep_data_out_of_logs

if TYPE_CHECKING:
    from ..classroom.visitor import Visitor

_PATIENCE = 0.12
"""The seconds for which the event loop waits on one visitor's step."""
_MOST_FIELDS = 10_000
_LOST = "document.dispatchEvent(new CustomEvent('smoothlab:lost'))"
_BEAT_MS, _MOST_SILENT_BEATS = 4000, 5
_UPLOADING_BYTES_A_BEAT = 10_000


def open_page(file: Source | Workspace | None = None) -> pn.Template:
    """An empty page, which its script then asks to show the link.

    With several workers, the websocket may reach another one than the HTML did, so nothing is
    computed before it is open.
    """
    prepare_process()
    drop_spare_jobs()
    page = Page(patience=_PATIENCE, upload=file)
    page.lessons = ServedLessons(page)
    if document := pn.state.curdoc:
        use_local_style_sheets(document)
        document.js_on_event(ConnectionLost, CustomJS(code=_LOST))
        # A silent reconnection would meet a new session, with every setting back at its default.
        document.config.update(reconnect_session=False, notify_connection_status=False)
        session = _Session(page, document)
        page.screen.receive = session.receive
        document.on_event(ConnectionLost, lambda _: session.end())
    return page.template("" if file or pn.state.session_args else HOME)


class _Session:
    """Ties a page to one browser, and closes it when that browser leaves or falls silent."""

    def __init__(self, page: Page, document: Document) -> None:
        self._page, self._document = page, document
        self._browser: Connection | None = None
        self._visitor: Visitor | None = None
        self._has_ended = False
        self._beats = PeriodicCallback(self._beat, _BEAT_MS)
        self._silent_beats = self._received_bytes = 0

    def receive(self, request: Any) -> None:
        connections = Connection.all_of(self._document)
        if not self._browser and not self._has_ended and len(connections) == 1:
            self._attach(*connections)
        # Bokeh lets a second browser join a session by its id, and so see the first one's data.
        if self._has_ended or connections != {self._browser}:
            self.end()
        elif request.get("kind") == "beat":
            self._page.screen.tell()
        elif request.get("kind") == "ahead":
            self._page.ahead.receive(request)
        else:
            with spare_time.real_request(self._page.ahead):
                self._pass_on(request)

    def _pass_on(self, request: Any) -> None:
        if self._visitor or request.get("kind") == "class":
            assert self._browser
            self._visitor = self._visitor or new_visitor(self._page, self._browser.address)
            self._visitor.receive(request)
        else:
            self._page.receive(request)

    def end(self) -> None:
        self._beats.stop()
        garbage.open_pages.discard(self)
        for connection in Connection.all_of(self._document):
            connection.close()
        if not self._has_ended:
            self._has_ended = True
            if self._visitor:
                self._visitor.close()
            self._page.close()
            # A lab is in a cycle, which would keep the visitor's file and results.
            if capacity.holds_files() or garbage.searches.is_due():
                gc.collect()

    def _attach(self, browser: Connection) -> None:
        self._browser = self._page.screen.connection = browser
        garbage.open_pages.add(self)
        browser.prepare_to_write()
        browser.on_frequent_request(self.receive)
        browser.on_traffic(self._note_traffic)
        self._beats.start()

    def _note_traffic(self, received_bytes: int) -> None:
        self._silent_beats = 0
        self._received_bytes += received_bytes

    def _beat(self) -> None:
        """Beats are counted instead of seconds, so a busy server disconnects nobody."""
        assert self._browser
        self._silent_beats += 1
        if self._silent_beats > _MOST_SILENT_BEATS:
            self._browser.abort()
            return self.end()
        self._browser.ping()  # a browser answers this even in a tab whose timers it has stopped
        if self._received_bytes > _UPLOADING_BYTES_A_BEAT:
            # The browser's own request for a sign of life is waiting behind its upload.
            self._page.screen.tell()
        self._received_bytes = 0


@cache
def prepare_process() -> None:
    # Small solves cost many times the CPU when BLAS spreads them over threads.
    threadpool_limits(1)
    # Each time that a quick step lets go of Python's lock, a long one may keep it for this long.
    sys.setswitchinterval(0.0005)
    garbage.search_seldom()
    keep_data_out_of_logs()
    # A link repeats a setting's name for each column of a list.
    fields = httputil.ParseUrlEncodedConfig(max_arguments=_MOST_FIELDS)
    httputil.set_parse_body_config(httputil.ParseBodyConfig(urlencoded=fields))
