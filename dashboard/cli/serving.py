"""`smoothlab`, `smoothlab FILE` and `smoothlab serve`."""

import argparse
import errno
import os
import socket
from contextlib import suppress
from pathlib import Path

from ...datasets import Ambiguity, Limits, Reading, Source
from ...engine import Refusal
from .checking import open_course
from .parser import Parser

DEFAULT_PORT = 5006


def serve(words: list[str]) -> None:
    if words and _is_a_file(words[0]):
        _serve(_main_parser().parse_args(words[1:]), _opened(words[0]))
    else:
        _serve(_main_parser().parse_args(words))


def _main_parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="smoothlab",
        usage="%(prog)s [FILE] | %(prog)s serve ... | %(prog)s run ... | %(prog)s check DIR",
        description="With no command, serve on localhost and open the browser, on FILE if given.",
    )
    parser.set_defaults(port=None, address="localhost", origin=[], workers=1, course=None)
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
        help="a name that visitors have in their address bar; may be repeated",
    )
    serve.add_argument("--course", type=Path, metavar="DIR", help="a folder of lessons and tables")
    for name, most in vars(Limits()).items():
        serve.add_argument(f"--max-{name}", metavar="N", help=f"of a file; {most:,} at most")
    return parser


def _is_a_file(word: str) -> bool:
    return word != "serve" and not word.startswith("-") and ("." in word or Path(word).exists())


def _opened(path: str) -> Source:
    """A file that cannot be read is refused here. Its questions are left for the page."""
    source = Source.at(path)
    with suppress(Ambiguity):
        source.table(Reading())
    return source


def _serve(options: argparse.Namespace, file: Source | None = None) -> None:
    for name in vars(Limits()):
        if (lowered := getattr(options, f"max_{name}", None)) is not None:
            os.environ[Limits.variable(name)] = lowered
    Limits.in_force()
    if options.course and (mistakes := open_course(options.course, played=False)):
        raise mistakes[0]
    port = _free_port() if options.port is None else options.port
    if not 0 < port < 2**16:
        raise Refusal(f"--port must be from 1 to 65535, not {port}.")
    if options.workers < 1 or (options.workers > 1 and not hasattr(os, "fork")):
        raise Refusal("--workers must be 1 or more, and only 1 on Windows.")
    if options.address in ("0.0.0.0", "::") and not options.origin:
        raise Refusal(
            "With every interface open, add --origin with the host that visitors will type."
        )

    from .. import server  # Panel takes a second to import, which `run` can do without

    try:
        server.serve(
            port=port,
            address=options.address,
            origins=options.origin,
            workers=options.workers,
            show=options.command is None,
            file=file,
        )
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
