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
from ..page.workspace_file import Workspace, is_workspace, read_workspace
from .checking import open_course
from .instructor import add_store_option, chosen_store
from .parser import Parser, add_lab_option

DEFAULT_PORT = 5006
_LOGIN = (
    *("basic-auth", "cookie-secret", "cookie-path", "login-template", "logout-template"),
    *("login-endpoint", "logout-endpoint", "oauth-provider", "oauth-key", "oauth-secret"),
    *("oauth-redirect-uri", "oauth-encryption-key", "oauth-jwt-user", "oauth-error-template"),
)


def serve(words: list[str]) -> None:
    file = _open_file(words.pop(0)) if words and _is_a_file(words[0]) else None
    parser = _main_parser()
    if file and words:
        parser.error("`smoothlab FILE` takes no options")
    if (options := parser.parse_args(words)).command:
        return _serve(options)
    _serve(parser.parse_args(["serve", "--port", str(_free_port())]), file, show=True)


def _main_parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="smoothlab",
        usage="%(prog)s [FILE] | %(prog)s COMMAND ...",
        description=(
            "Without a command, Smoothlab starts the dashboard on this computer and opens it in "
            "your browser. If you give a FILE, which is a table or a saved workspace, the "
            "dashboard opens it."
        ),
    )
    commands = parser.add_subparsers(dest="command", prog="smoothlab")
    commands.add_parser("run", help="print a lab's results as JSON")
    commands.add_parser("check", help="find the mistakes in a lesson or a course")
    commands.add_parser("instructor", help="print or replace the private link for starting classes")
    commands.add_parser("build", help="write the lessons as a static site, which needs no server")
    serve = commands.add_parser("serve", help="serve the dashboard, for example to a class")
    serve.add_argument(
        "--port",
        type=int,
        default=DEFAULT_PORT,
        metavar="N",
        help="the port to listen on (default: %(default)s)",
    )
    serve.add_argument(
        "--workers",
        type=int,
        default=1,
        metavar="N",
        help="the number of server processes; Windows allows only 1 (default: %(default)s)",
    )
    serve.add_argument(
        "--address",
        default="localhost",
        metavar="A",
        help=(
            "the address to listen on; 0.0.0.0 accepts visitors from every network (default: "
            "%(default)s)"
        ),
    )
    serve.add_argument(
        "--origin",
        action="append",
        default=[],
        metavar="HOST",
        help=(
            "a host name that visitors use to reach the server, if it is not this machine's name; "
            "repeat the option for several names"
        ),
    )
    serve.add_argument(
        "--prefix", default="", metavar="PATH", help="serve the dashboard under this URL path"
    )
    serve.add_argument(
        "--course", type=Path, metavar="DIR", help="add the lessons and tables in this folder"
    )
    add_store_option(serve)
    serve.add_argument(
        "--no-instructor-link",
        action="store_true",
        help=(
            "do not print the private link, for example when the output goes to a log; "
            "`smoothlab instructor` gives the link instead"
        ),
    )
    add_lab_option(serve)
    for name, most in vars(Limits()).items():
        unit = "megabytes" if name == "mb" else name
        limit = f"the most {unit} that one file may have (default and maximum: {most:,})"
        serve.add_argument(f"--max-{name}", metavar="N", help=limit)
    serve.add_argument(
        "--max-visitors",
        metavar="N",
        help=f"the most open pages for each worker (default: {capacity.MOST_VISITORS})",
    )
    serve.add_argument(
        "--max-held-mb",
        metavar="N",
        help=(
            "the megabytes that each worker may use for files and results (default: computed from "
            "this machine's memory)"
        ),
    )
    login = serve.add_argument_group(
        "login",
        "These options add a login. They are passed to Panel, and `panel serve --help` explains "
        "them.",
    )
    for name in _LOGIN:
        login.add_argument(f"--{name}", metavar="X")
    login.add_argument("--oauth-extra-params", type=json.loads, metavar="JSON")
    login.add_argument("--use-xheaders", action="store_true", default=None)
    return parser


def _is_a_file(word: str) -> bool:
    return word != "serve" and not word.startswith("-") and ("." in word or Path(word).exists())


def _open_file(path: str) -> Source | Workspace:
    """Read the file, or refuse it. Questions about an ambiguous file are left for the page."""
    if is_workspace(source := Source.at(path)):
        return read_workspace(source)
    with suppress(Ambiguity):
        source.table(Reading())
    return source


def _serve(
    options: argparse.Namespace, file: Source | Workspace | None = None, *, show: bool = False
) -> None:
    given, port = vars(options), options.port
    # In the environment, they reach every worker as they would under `panel serve`.
    for name in (*vars(Limits()), "visitors", "held_mb"):
        if given[f"max_{name}"] is not None:
            os.environ[Limits.variable(name)] = given[f"max_{name}"]
    Limits.in_force()
    capacity.most_visitors()
    chosen_store(options)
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
    prints_link = not options.no_instructor_link
    try:
        server.serve(server.Options(port, *address, show, file, login, prints_link))
    except OSError as error:
        remedy = " Choose another port with --port." if error.errno == errno.EADDRINUSE else ""
        raise Refusal(
            f"Smoothlab cannot listen on {options.address}:{port}: {error.strerror}.{remedy}"
        ) from None


def _free_port() -> int:
    """Return the default port, or any free one if that is taken."""
    try:
        listener = socket.create_server(("localhost", DEFAULT_PORT))
    except OSError:
        listener = socket.create_server(("localhost", 0))
    with listener:
        return int(listener.getsockname()[1])
