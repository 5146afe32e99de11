"""Serving the page: one for each visitor, from `smoothlab serve` or from `panel serve`."""

import gc
import os
import secrets
from collections.abc import Sequence
from functools import cache
from typing import Any
from urllib.parse import urlencode

import panel as pn
from bokeh.events import ConnectionLost, DocumentReady, Event
from bokeh.models import CustomJS
from panel.io.resources import LOCAL_DIST
from threadpoolctl import threadpool_limits
from tornado.ioloop import IOLoop, PeriodicCallback
from tornado.process import task_id

from ..datasets import Source
from .frame.data import UPLOAD
from .page.page import Page

_LOOPBACK = ("localhost", "127.0.0.1")
_PATIENCE = 0.15
"""The seconds for which the event loop waits on one visitor's step."""


def open_page(file: Source | None = None) -> pn.Template:
    """The page for the visitor whose request is being served."""
    _prepare_process()
    arguments = {
        name: [value.decode(errors="replace") for value in values]
        for name, values in pn.state.session_args.items()
        if not name.startswith("bokeh-")
    }
    if file and not arguments:
        arguments = {"data": [UPLOAD], "page": ["data"]}
    page = Page(f"?{urlencode(arguments, doseq=True)}", _PATIENCE, file)
    if document := pn.state.curdoc:
        # Panel sets this only for a page whose HTML it renders. With several workers the websocket
        # can reach another one, whose page would then take its style sheets from Panel's CDN.
        document._template_variables["dist_url"] = LOCAL_DIST
        offline = CustomJS(code="document.body.toggleAttribute('data-offline', true)")
        document.js_on_event(ConnectionLost, offline)
        # A silent reconnection would meet a new session, with every setting back at its default.
        document.config.update(reconnect_session=False, notify_connection_status=False)
        document.on_event(DocumentReady, _send_without_delay)
        document.on_session_destroyed(lambda _: page.drop_work())
    return page.template()


def serve(
    *,
    port: int,
    address: str,
    origins: Sequence[str],
    workers: int,
    show: bool,
    file: Source | None,
) -> None:
    """Serve until interrupted. Only pages from the `origins`, or this machine, may connect.

    A `file` is served under a path that others on this machine cannot guess.
    """
    path = f"/{secrets.token_urlsafe(16)}" if file else "/"
    allowed = [f"{host}:{port}" for host in (*_LOOPBACK, address)]
    allowed += [o if ":" in o or o == "*" else f"{o}:{p}" for o in origins for p in (port, 80, 443)]
    parent = os.getpid()
    server: Any = pn.serve(
        {path: lambda: open_page(file)},
        use_index=False,
        port=port,
        address=address,
        websocket_origin=allowed,
        num_procs=workers,
        title="Smoothlab",
        location=False,
        verbose=False,
        show=False,
        start=False,
    )
    if not task_id():  # with several workers, only the first speaks
        host = origins[0].split(":")[0] if origins and origins[0] != "*" else address
        print(f"Smoothlab is at http://{host}:{port}{path} (Ctrl+C stops it)", flush=True)
    server.start()
    if show:
        server.io_loop.add_callback(server.show, path)
    if workers > 1:
        _stop_with(parent)
    server.io_loop.start()


def _stop_with(parent: int) -> None:
    """Tornado does not pass a kill on to its workers, which would hold the port for ever."""

    def check() -> None:
        if os.getppid() != parent:
            IOLoop.current().stop()

    PeriodicCallback(check, 1000).start()


def _send_without_delay(_: Event) -> None:
    """A step is many small frames, which TCP would otherwise hold back for up to 40 ms."""
    document: Any = pn.state.curdoc
    for connection in document.session_context.session._subscribed_connections:
        connection._socket.set_nodelay(True)


@cache
def _prepare_process() -> None:
    # Small solves cost many times the CPU when BLAS spreads them over threads.
    threadpool_limits(1)
    # Panel collects garbage whenever a page closes; the libraries need not be searched each time.
    gc.freeze()
