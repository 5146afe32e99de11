"""The host names under which the server answers.

Another site can point a name of its own at this server, and then use the server from a visitor's
browser. That is called DNS rebinding, and checking the name stops it.
"""

import ipaddress
import socket
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil

from ...engine import Refusal
from ...engine.errors import quoted

_LOOPBACK, _EVERYWHERE = ("localhost", "127.0.0.1", "::1"), ("0.0.0.0", "::")


class Origin(NamedTuple):
    name: str
    port: int | None = None
    scheme: str = ""

    @classmethod
    def parse(cls, text: str) -> "Origin":
        """Read a host name, with or without a scheme, a port and a path."""
        try:
            parts = urlsplit(text if "//" in text else f"//{text}")
            if parts.hostname and parts.scheme in ("", "http", "https"):
                return cls(parts.hostname.encode("idna").decode(), parts.port, parts.scheme)
        except ValueError:
            pass
        raise Refusal(f"--origin must be a host name such as lab.example.org, not {quoted(text)}.")

    def url(self, own_port: int) -> str:
        """With a scheme but no port, the origin is a proxy on that scheme's usual port."""
        name = f"[{self.name}]" if ":" in self.name else self.name
        port = self.port or (None if self.scheme else own_port)
        return f"{self.scheme or 'http'}://{name}" + (f":{port}" if port else "")


class Hosts:
    def __init__(self, address: str, port: int, origins: Sequence[str]) -> None:
        self._address, self._port = address.lower(), port
        self._origins = [Origin.parse(text) for text in origins]
        self.is_public = bool(origins) or self._address not in _LOOPBACK

    def accepts(self, host: str) -> bool:
        """Say whether a request's host, without its port, is one of this server's names."""
        name = host.lower().strip("[]").removesuffix(".")
        if name in _LOOPBACK:
            return True
        if self._origins:
            return any(fnmatchcase(name, origin.name) for origin in self._origins)
        if not self.is_public:
            return False
        # No other site can own a numeric address, and a laptop's address changes with its network.
        machine = socket.gethostname().lower()
        short = machine.partition(".")[0]
        return _is_numeric(name) or name in (self._address, machine, short, f"{short}.local")

    def websocket_origins(self) -> list[str]:
        """List the pages that may connect besides the server's own, as behind some proxies."""
        return [
            "*" if origin.name == "*" else f"{origin.name}:{port}"
            for origin in self._origins
            for port in ([origin.port] if origin.port else [80, 443, self._port])
        ]

    def urls(self) -> list[str]:
        """List the addresses to hand out: those given, or else this machine's on its networks."""
        origins = [origin for origin in self._origins if "*" not in origin.name]
        if not origins:
            names = _network_names() if self._address in _EVERYWHERE else [self._address]
            origins = [Origin(name) for name in names]
        return [origin.url(self._port) for origin in origins]


def _is_numeric(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _network_names() -> list[str]:
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        each.address
        for name, found in psutil.net_if_addrs().items()
        for each in found
        if name in running and each.family == socket.AF_INET
        if not each.address.startswith(("127.", "169.254."))
    ]
    return [*addresses, socket.gethostname().lower()]
