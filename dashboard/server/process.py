"""`smoothlab serve`: the server, its workers and its address."""

import asyncio
import secrets
import socket
import webbrowser
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from bokeh.server.server import BaseServer
from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop
from tornado.netutil import bind_sockets

from ...datasets import Source
from ...engine import Refusal
from ..classroom.instructor_link import instructor_link, key_at_start
from ..classroom.location import StoreLocation
from ..core.link import LONGEST_LINK
from ..labs import LABS
from ..page.page import Page
from ..page.workspace_file import Workspace
from .application import Application
from .balancing import accept_in_turn
from .classrooms import configure_classroom, import_classroom
from .garbage import open_pages
from .handlers import Ticket
from .hosts import Hosts
from .login import login_options
from .sessions import prepare_process
from .workers import run_workers


@dataclass(frozen=True)
class Options:
    port: int
    address: str = "localhost"
    origins: Sequence[str] = ()
    """The hosts that visitors have in their address bar. The server answers to no others."""
    workers: int = 1
    prefix: str = ""
    show: bool = False
    file: Source | Workspace | None = None
    login: Mapping[str, Any] = field(default_factory=dict)
    """Panel's own options, as `panel.serve` takes them."""
    prints_instructor_link: bool = True
    instructor_key: str = field(default="", repr=False)
    about_classes: str = ""
    """`serve` fills in these two."""


def serve(options: Options) -> None:
    """Serve until interrupted."""
    hosts = Hosts(options.address, options.port, options.origins)
    # The cookie secret is settled before the workers start, so that a login holds in all of them.
    options = replace(options, login=login_options(options.login))
    serve_on = partial(_serve_on, options if options.file else _with_classes(options), hosts)
    sockets = bind_sockets(options.port, options.address, backlog=1024)
    with suppress(KeyboardInterrupt):
        if options.workers > 1:
            run_workers(options.workers, serve_on, sockets)
        else:
            serve_on(sockets, True)


def _with_classes(options: Options) -> Options:
    """Find the instructor's key. The labs can do without the default store, if that is faulty."""
    location = StoreLocation.in_force()
    try:
        key = key_at_start(location)
    except Refusal as refusal:
        if not location.is_default:
            raise Refusal(f"{location}: {refusal}") from None
        return replace(options, about_classes=f"Classes are not available. {location}: {refusal}")
    about = f"Classes are stored in {location} (nothing is stored until one is started)"
    return replace(options, instructor_key=key, about_classes=about)


def _serve_on(
    options: Options, hosts: Hosts, sockets: Sequence[socket.socket], is_first: bool
) -> None:
    if hosts.is_public or options.workers > 1:
        _warm_up()
    prepare_process()
    asyncio.run(_listen(options, hosts, sockets, is_first))


async def _listen(
    options: Options, hosts: Hosts, sockets: Sequence[socket.socket], is_first: bool
) -> None:
    # A file is served under a path that others on this machine cannot guess.
    path = f"/{secrets.token_urlsafe(16)}" if options.file else "/"
    ticket = Ticket(path) if options.file else None
    routes = [ticket.route] if ticket else []
    application = Application(hosts, options.prefix, path, options.file, options.login, routes)
    http_server = HTTPServer(
        application,
        xheaders=options.login.get("use_xheaders", False),
        # A request can hold a link twice, as its address and as its referrer or in cookies.
        max_header_size=3 * LONGEST_LINK,
    )
    if options.workers > 1:
        for listener in sockets:
            accept_in_turn(http_server, listener, open_pages)
    else:
        http_server.add_sockets(sockets)
    BaseServer(IOLoop.current(), application, http_server).start()
    first, *others = (url + application.prefix for url in hosts.urls())
    configure_classroom(
        options.instructor_key,
        lambda: [f"{url}{application.prefix}/" for url in hosts.urls() if hosts.is_public],
    )
    if is_first:
        also = f"; also at {' and '.join(url + path for url in others)}" if others else ""
        lines = [f"Smoothlab is at {first}{path} (press Ctrl+C to stop it){also}"]
        if options.prints_instructor_link and (key := options.instructor_key):
            lines.append(f"Instructor link (keep it private): {instructor_link(first + path, key)}")
        print("\n".join([*lines, options.about_classes]).strip(), flush=True)
    if options.show:
        webbrowser.open_new_tab(first + (ticket.path if ticket else path))
    await asyncio.Event().wait()


def _warm_up() -> None:
    """Do now what each lab's first visitor would otherwise wait for."""
    import_classroom()
    for key in LABS:
        Page(f"?lab={key}").close()
