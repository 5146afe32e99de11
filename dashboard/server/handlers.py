"""What the server answers besides the page and its scripts."""

import secrets

from tornado.web import HTTPError, RequestHandler

from ..page import capacity


class Health(RequestHandler):
    """It needs no login. With several workers, the counts are those of the one that answers."""

    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write(
            {
                "status": "ok",
                "visitors": capacity.visitors(),
                "most_visitors": capacity.most_visitors(),
                "held_mb": round(capacity.held_bytes() / 10**6, 1),
                "most_held_mb": capacity.most_held_mb(),
            }
        )

    head = get


class UnknownHost(RequestHandler):
    """Tells a visitor who came by another host name why they are refused."""

    def prepare(self) -> None:
        name = self.request.host_name
        self.set_status(403)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(
            f"This Smoothlab server does not accept the host name “{name}”.\n\n"
            "Please use the address that your instructor or administrator gave you.\n\n"
            f"If you run this server and the name is right, start it with --origin {name}\n"
        )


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
