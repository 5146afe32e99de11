"""What the server answers besides the page: its health, its scripts compressed, and a ticket."""

import gzip
import secrets
from functools import cache
from pathlib import Path
from typing import Any

from bokeh.settings import settings
from panel.io.resources import DIST_DIR
from tornado.web import HTTPError, RequestHandler

from ..page.capacity import most, visitors

_YEAR, _HOUR = 365 * 86_400, 3600


class Health(RequestHandler):
    """It needs no login. With several workers, the counts are those of the one that answers."""

    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write({"status": "ok", "visitors": visitors(), "most_visitors": most("visitors")})

    head = get


class Script(RequestHandler):
    """Each is compressed once. A class that arrives together would otherwise fill its Wi-Fi."""

    def initialize(self, folder: Path) -> None:
        self._folder = folder

    def get(self, name: str) -> None:
        if not (path := self._folder / name).is_file():
            raise HTTPError(404)
        self.set_header("Content-Type", "text/javascript")
        self.set_header("Vary", "Accept-Encoding")
        self.set_header(
            "Cache-Control", f"max-age={_YEAR if 'v' in self.request.arguments else _HOUR}"
        )
        if takes_gzip := "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
        self.write(_compressed(path) if takes_gzip else path.read_bytes())

    head = get

    def compute_etag(self) -> None:
        """It would hash megabytes for every request."""


class Ticket:
    """A path that leads once to a secret one. Others can read a browser's command line."""

    def __init__(self, secret_path: str) -> None:
        self.path = f"/{secrets.token_urlsafe(16)}"
        self.route = self.path, _Once, {"ways": [secret_path]}


class _Once(RequestHandler):
    def initialize(self, ways: list[str]) -> None:
        self._ways = ways

    def get(self) -> None:
        if not self._ways:
            raise HTTPError(410)
        self.redirect(self._ways.pop())


@cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


def routes() -> list[Any]:
    return [
        ("/health", Health),
        (
            r"/static/js/(bokeh[\w-]*\.min\.js)",
            Script,
            {"folder": Path(settings.bokehjs_path(), "js")},
        ),
        (r"/static/extensions/panel/(panel\.min\.js)", Script, {"folder": DIST_DIR}),
    ]
