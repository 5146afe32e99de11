"""`smoothlab serve`: the server, its workers and its address."""

import os
import secrets
import socket
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import panel as pn
import psutil
from tornado.ioloop import IOLoop, PeriodicCallback
from tornado.process import task_id

from ...datasets import Source
from ..core.link import LONGEST_LINK
from ..labs import LABS
from ..page.page import Page
from .handlers import Ticket, routes
from .login import login_options
from .sessions import open_page, prepare_process

_LOOPBACK, _EVERYWHERE = ("localhost", "127.0.0.1"), ("0.0.0.0", "::")


@dataclass(frozen=True)
class Options:
    port: int
    address: str = "localhost"
    origins: Sequence[str] = ()
    """The hosts that visitors have in their address bar. Only pages from those may connect."""
    workers: int = 1
    prefix: str = ""
    show: bool = False
    file: Source | None = None
    login: Mapping[str, Any] = field(default_factory=dict)
    """Panel's own options, as `panel.serve` takes them."""


def serve(options: Options) -> None:
    """Serve until interrupted."""
    port, hosts, parent = options.port, _hosts(options), os.getpid()
    allowed = [f"{host}:{port}" for host in (*_LOOPBACK, *hosts) if ":" not in host]
    allowed += [
        o if ":" in o or o == "*" else f"{o}:{p}" for o in options.origins for p in (80, 443)
    ]
    # A file is served under a path that others on this machine cannot guess.
    path = f"/{secrets.token_urlsafe(16)}" if options.file else "/"
    ticket = Ticket(path) if options.file else None
    login = login_options(options.login)
    if options.workers > 1 or options.address not in _LOOPBACK or options.origins:
        _warm_up()
    prepare_process()
    server: Any = pn.serve(
        {path: lambda: open_page(options.file)},
        port=port,
        address=options.address,
        prefix=options.prefix,
        websocket_origin=allowed,
        num_procs=options.workers,
        extra_patterns=[*routes(), *([ticket.route] if ticket else [])],
        # A request can hold a link twice, as its address and as its referrer.
        http_server_kwargs={"max_header_size": 3 * LONGEST_LINK},
        # A page never rejoins its session, so its data and its seat need not wait for it.
        unused_session_lifetime_milliseconds=3000,
        check_unused_sessions_milliseconds=2000,
        use_index=False,
        title="Smoothlab",
        location=False,
        verbose=False,
        show=False,
        start=False,
        **login,
    )
    if not task_id():  # with several workers, only the first speaks
        first, *others = (
            f"http://{host if ':' in host else f'{host}:{port}'}{server.prefix}{path}"
            for host in hosts
        )
        also = f"; also at {' and '.join(others)}" if others else ""
        print(f"Smoothlab is at {first} (Ctrl+C stops it){also}", flush=True)
    server.start()
    if options.show:
        server.io_loop.add_callback(server.show, ticket.path if ticket else path)
    if options.workers > 1:
        _stop_with(parent)
    server.io_loop.start()


def _hosts(options: Options) -> list[str]:
    """The names to hand out: those given, or else this machine's on its networks."""
    if named := [origin for origin in options.origins if origin != "*"]:
        return named
    if options.address not in _EVERYWHERE:
        return [options.address]
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        each.address
        for name, found in psutil.net_if_addrs().items()
        for each in found
        if name in running and each.family == socket.AF_INET
        if not each.address.startswith(("127.", "169.254."))
    ]
    return [*addresses, socket.gethostname().lower()]


def _warm_up() -> None:
    """What a lab's first visitor would wait for is done once, and shared by the workers."""
    for key in LABS:
        Page(f"?lab={key}").close()


def _stop_with(parent: int) -> None:
    """Tornado does not pass a kill on to its workers, which would hold the port for ever."""

    def check() -> None:
        if os.getppid() != parent:
            IOLoop.current().stop()

    PeriodicCallback(check, 1000).start()
