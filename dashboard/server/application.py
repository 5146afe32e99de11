"""The web application of `smoothlab serve`: which handler answers which request."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from bokeh.server.tornado import BokehTornado
from panel.io.application import build_applications
from tornado.httputil import HTTPServerRequest

from ...datasets import Source
from ..page.internals import set_base_url
from ..page.workspace_file import Workspace
from .handlers import Health, UnknownHost
from .hosts import Hosts
from .login import auth_provider
from .page_handler import PageHandler
from .scripts import link_own_script, script_routes
from .sessions import open_page


class Application(BokehTornado):
    def __init__(
        self,
        hosts: Hosts,
        prefix: str,
        path: str,
        file: Source | Workspace | None,
        login: Mapping[str, Any],
        more_routes: Sequence[Any],
    ) -> None:
        pages = {path: lambda: open_page(file)}
        super().__init__(
            build_applications(pages, title="Smoothlab", location=False),  # type: ignore[arg-type]
            prefix=prefix,
            extra_websocket_origins=hosts.websocket_origins(),
            auth_provider=auth_provider(login),
            cookie_secret=login["cookie_secret"],
            compress_response=True,
            websocket_compression_level=1,
            # A page never rejoins its session, so nothing needs to wait for it.
            unused_session_lifetime_milliseconds=3000,
            check_unused_sessions_milliseconds=2000,
            use_index=False,
        )
        self._hosts = hosts
        set_base_url(f"{self.prefix}/")
        link_own_script()
        page = {
            "application_context": self.applications[path],
            "bokeh_websocket_path": f"{self.prefix}{path.rstrip('/')}/ws",
        }
        routes: list[Any] = [
            (f"{path.rstrip('/')}/?", PageHandler, page),
            ("/health", Health),
            *script_routes(),
            *more_routes,
        ]
        # These come before Bokeh's own routes, which its `extra_patterns` do not.
        start = re.escape(self.prefix)
        self.add_handlers(".*", [[start + pattern, *rest] for pattern, *rest in routes])

    def find_handler(self, request: HTTPServerRequest, **kwargs: Any) -> Any:
        # A load balancer asks for the health under whatever name it has for this server.
        if self._hosts.accepts(request.host_name) or request.path == f"{self.prefix}/health":
            return super().find_handler(request, **kwargs)
        return self.get_handler_delegate(request, UnknownHost)
