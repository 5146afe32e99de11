"""Serves the page's scripts compressed, and lets browsers keep them between visits."""

import gzip
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from bokeh.settings import settings
from panel.io.resources import DIST_DIR
from tornado.web import HTTPError, RequestHandler

from ..page.screen import SCRIPT, Screen

_YEAR = 365 * 86_400
_OWN = "static/smoothlab.js"


class _Script(NamedTuple):
    """Each is compressed once, as a whole class may ask for it at the same moment."""

    plain: bytes
    compressed: bytes
    version: str

    @classmethod
    def of(cls, content: bytes) -> "_Script":
        return cls(content, gzip.compress(content), sha256(content).hexdigest()[:16])


@cache
def _script_at(path: Path) -> _Script:
    return _Script.of(path.read_bytes())


@cache
def _own_script() -> _Script:
    return _Script.of(SCRIPT.encode())


class _ScriptHandler(RequestHandler):
    def initialize(self, folder: Path | None = None) -> None:
        self._folder = folder

    def get(self, name: str = "") -> None:
        if self._folder and not (self._folder / name).is_file():
            raise HTTPError(404)
        script = _script_at(self._folder / name) if self._folder else _own_script()
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        # Without a version in its address, a script must be checked, in case of an upgrade.
        is_versioned = "v" in self.request.arguments
        self.set_header("Cache-Control", f"max-age={_YEAR}" if is_versioned else "no-cache")
        self.set_header("Etag", f'W/"{script.version}"')
        if self.check_etag_header():
            self.set_status(304)
        elif "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(script.compressed)
        else:
            self.write(script.plain)

    head = get


def script_routes() -> list[Any]:
    bokeh = {"folder": Path(settings.bokehjs_path(), "js")}
    return [
        (f"/{_OWN}", _ScriptHandler),
        (r"/static/js/(bokeh[\w-]*\.min\.js)", _ScriptHandler, bokeh),
        (r"/static/extensions/panel/(panel\.min\.js)", _ScriptHandler, {"folder": DIST_DIR}),
    ]


def link_own_script() -> None:
    """Let pages fetch Smoothlab's script. Panel would send it through the websocket each time."""
    address = f'new URL("{_OWN}?v={_own_script().version}", document.baseURI).href'
    Screen.use_script(
        f"export const render = async (context) => (await import({address})).render(context);"
    )
