"""The `smoothlab` command."""

import argparse
import errno
import json
import os
import socket
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from ..datasets import MOST_BYTES, Table, read_csv
from ..engine import Refusal
from ..engine.errors import listed, quoted
from .frame.data import UPLOAD
from .frame.lab import Lab
from .frame.link import from_query
from .frame.report import report
from .frame.settings import spelled
from .labs import FIRST_LAB, LABS, lab_named

DEFAULT_PORT = 5006
_REFUSED, _INTERRUPTED = 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message} (see {self.prog} --help)")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command. A refusal is one line on standard error, and the exit status 2."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if words[:1] == ["run"]:
            _run(words[1:])
        else:
            _serve(_main_parser().parse_args(words))
    except Refusal as refusal:
        print("smoothlab:", *str(refusal).splitlines(), file=sys.stderr)
        return _REFUSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough; Python must not flush to it on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _main_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="smoothlab", description="With no command, serve on localhost and open the browser."
    )
    parser.set_defaults(port=None, address="localhost", origin=[], workers=1)
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("run", help="print a lab's numbers as JSON")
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
    return parser


def _serve(options: argparse.Namespace) -> None:
    port = _free_port() if options.port is None else options.port
    if not 0 < port < 2**16:
        raise Refusal(f"--port must be from 1 to 65535, not {port}.")
    if options.workers < 1 or (options.workers > 1 and not hasattr(os, "fork")):
        raise Refusal("--workers must be 1 or more, and only 1 on Windows.")
    if options.address in ("0.0.0.0", "::") and not options.origin:
        raise Refusal(
            "With every interface open, add --origin with the host that visitors will type."
        )

    from .server import serve  # Panel takes a second to import, which `run` can do without

    try:
        serve(
            port=port,
            address=options.address,
            origins=options.origin,
            workers=options.workers,
            show=options.command is None,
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


def _run(words: list[str]) -> None:
    parser = _Parser(
        prog="smoothlab run", description="Print a lab's numbers as JSON.", add_help=False
    )
    parser.add_argument(
        "lab", nargs="?", metavar="LAB", help=f"{listed(list(LABS), 'or')}; or a whole link"
    )
    parser.add_argument(
        "settings", nargs="*", metavar="NAME=VALUE", help="as in a link; repeat a name for a list"
    )
    parser.add_argument("--data", type=Path, metavar="FILE", help="a CSV file of your own")
    parser.add_argument(
        "-h", "--help", action="store_true", help="after LAB, list that lab's settings"
    )
    options = parser.parse_intermixed_args(words)
    if options.lab is None:
        return parser.print_help() if options.help else parser.error("name a lab or give a link")

    fields = from_query(options.lab) if "=" in options.lab else {"lab": [options.lab]}
    kind = lab_named(fields.pop("lab", [FIRST_LAB])[-1])
    if options.help:
        return print(parser.format_usage(), _settings_help(kind), sep="\n")

    given = _settings(options.settings)
    if options.data and given.setdefault("data", [UPLOAD]) != [UPLOAD]:
        raise Refusal("Give either --data FILE or data=NAME, not both.")
    lab = kind(upload=_read(options.data) if options.data else None)
    if options.data:
        fields |= {"data": [UPLOAD], "file": [options.data.name]}
    # The link goes first, so that a setting given beside it acts as it would on the page.
    if problems := lab.apply(fields) + lab.apply(given):
        raise Refusal(problems[0])
    if lab.awaits_file:
        raise Refusal("These settings are for a file of your own. Give it with --data FILE.")
    print(json.dumps(report(lab, asked=given), allow_nan=False), flush=True)


def _settings(words: Sequence[str]) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not equals:
            raise Refusal(f"A setting is written NAME=VALUE, and {quoted(word)} has no value.")
        fields.setdefault(name, []).append(text)
    return fields


def _read(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            return read_csv(file.read(MOST_BYTES + 1), path.name)
    except OSError as error:
        raise Refusal(f"Cannot read “{path}”: {error.strerror}.") from None


def _settings_help(lab: type[Lab]) -> str:
    lines = [f"{lab.title}. {lab.lead}", "", "settings:"]
    for name, setting in lab.settings().items():
        default = "chosen from the data" if setting.default is None else spelled(setting.default)
        text = f"{setting.doc} Takes {setting.expects}. Default: {default}."
        lines += textwrap.wrap(
            text,
            100,
            initial_indent=f"  {name:<13}",
            subsequent_indent=" " * 15,
            break_on_hyphens=False,
        )
    return "\n".join(lines)
