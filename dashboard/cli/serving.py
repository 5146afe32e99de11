"""`smoothlab`, `smoothlab FILE` and `smoothlab serve`."""

import argparse
import errno
import json
import os
import socket
from contextlib import suppress
from pathlib import Path

from ...datasets import Ambiguity, Limits, Reading, Source
from ...engine import Refusal
from ..catalogue import offer_labs
from ..page import capacity
from .checking import open_course
from .parser import Parser, add_lab_option

DEFAULT_PORT = 5006
_LOGIN = (
    *("basic-auth", "cookie-secret", "cookie-path", "login-template", "logout-template"),
    *("login-endpoint", "logout-endpoint", "oauth-provider", "oauth-key", "oauth-secret"),
    *("oauth-redirect-uri", "oauth-encryption-key", "oauth-jwt-user", "oauth-error-template"),
)


def serve(words: list[str]) -> None:
    file = _opened(words.pop(0)) if words and _is_a_file(words[0]) else None
    parser = _main_parser()
    if file and words:
        parser.error("a file takes no options")
    if (options := parser.parse_args(words)).command:
        return _serve(options)
    _serve(parser.parse_args(["serve", "--port", str(_free_port())]), file, show=True)


def _main_parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="smoothlab",
        usage="%(prog)s [FILE] | %(prog)s serve ... | %(prog)s run ... | %(prog)s check DIR",
        description="With no command, serve on localhost and open the browser, on FILE if given.",
    )
    commands = parser.add_subparsers(dest="command", prog="smoothlab")
    commands.add_parser("run", help="print a lab's numbers as JSON")
    commands.add_parser("check", help="find the mistakes in a course's lessons")
    serve = commands.add_parser("serve", help="serve the dashboard")
    serve.add_argument(
        "--port", type=int, default=DEFAULT_PORT, metavar="N", help="default: %(default)s"
    )
    serve.add_argument(
        "--workers",
        type=int,
        default=1,
        metavar="N",
        help="processes to serve from (not on Windows)",
    )
    serve.add_argument(
        "--address",
        default="localhost",
        metavar="A",
        help="where to listen; 0.0.0.0 is every interface (default: %(default)s)",
    )
    serve.add_argument(
        "--origin",
        action="append",
        default=[],
        metavar="HOST",
        help=(
            "a name that visitors have in their address bar, if not this machine's; may be repeated"
        ),
    )
    serve.add_argument("--prefix", default="", metavar="PATH", help="serve under this path")
    serve.add_argument("--course", type=Path, metavar="DIR", help="a folder of lessons and tables")
    add_lab_option(serve)
    for name, most in vars(Limits()).items():
        serve.add_argument(f"--max-{name}", metavar="N", help=f"of a file; {most:,} at most")
    serve.add_argument(
        "--max-visitors", metavar="N", help=f"of each worker (default: {capacity.MOST_VISITORS})"
    )
    serve.add_argument(
        "--max-held-mb",
        metavar="N",
        help="each worker's memory for files and results (default: from this machine's memory)",
    )
    login = serve.add_argument_group(
        "login", "These are passed to Panel; see `panel serve --help`."
    )
    for name in _LOGIN:
        login.add_argument(f"--{name}", metavar="X")
    login.add_argument("--oauth-extra-params", type=json.loads, metavar="JSON")
    login.add_argument("--use-xheaders", action="store_true", default=None)
    return parser


def _is_a_file(word: str) -> bool:
    return word != "serve" and not word.startswith("-") and ("." in word or Path(word).exists())


def _opened(path: str) -> Source:
    """A file that cannot be read is refused here. Its questions are left for the page."""
    source = Source.at(path)
    with suppress(Ambiguity):
        source.table(Reading())
    return source


def _serve(options: argparse.Namespace, file: Source | None = None, *, show: bool = False) -> None:
    given, port = vars(options), options.port
    # In the environment, they reach every worker as they would under `panel serve`.
    for name in (*vars(Limits()), "visitors", "held_mb"):
        if given[f"max_{name}"] is not None:
            os.environ[Limits.variable(name)] = given[f"max_{name}"]
    Limits.in_force()
    capacity.most_visitors()
    offer_labs(options.lab_files)
    if options.course and (mistakes := open_course(options.course, played=False)):
        raise mistakes[0]
    if not 0 < port < 2**16:
        raise Refusal(f"--port must be from 1 to 65535, not {port}.")
    if options.workers < 1 or (options.workers > 1 and os.name == "nt"):
        raise Refusal("--workers must be 1 or more, and only 1 on Windows.")
    held_mb = capacity.most_held_mb(options.workers)
    if options.workers > 1:  # a worker does not know how many others share the machine
        os.environ[Limits.variable("held_mb")] = str(held_mb)
    names = (name.replace("-", "_") for name in (*_LOGIN, "oauth-extra-params", "use-xheaders"))
    login = {name: given[name] for name in names if given[name] is not None}

    from .. import server  # Panel takes a second to import, which `run` can do without

    address = options.address, options.origin, options.workers, options.prefix
    try:
        server.serve(server.Options(port, *address, show, file, login))
    except OSError as error:
        remedy = " Choose another with --port." if error.errno == errno.EADDRINUSE else ""
        raise Refusal(
            f"Cannot listen on {options.address}:{port}: {error.strerror}.{remedy}"
        ) from None


def _free_port() -> int:
    """The usual port, or any free one if that is taken."""
    try:
        listener = socket.create_server(("localhost", DEFAULT_PORT))
    except OSError:
        listener = socket.create_server(("localhost", 0))
    with listener:
        return int(listener.getsockname()[1])
