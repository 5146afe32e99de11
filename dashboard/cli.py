"""The `smoothlab` command."""

import argparse
import errno
import json
import os
import socket
import sys
import textwrap
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from ..datasets import Ambiguity, Limits, Reading, Source
from ..engine import Refusal
from ..engine.errors import listed, quoted
from .export.files import write_all
from .frame.column_settings import ExtraColumn, OfColumns
from .frame.data import UPLOAD
from .frame.lab import Lab
from .frame.link import from_query
from .frame.report import report
from .frame.settings import spelled
from .frame.table_settings import RESHAPING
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
        elif words and _is_a_file(words[0]):
            _serve(_main_parser().parse_args(words[1:]), _opened(words[0]))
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
        prog="smoothlab",
        usage="%(prog)s [FILE] | %(prog)s serve ... | %(prog)s run ...",
        description="With no command, serve on localhost and open the browser, on FILE if given.",
    )
    parser.set_defaults(port=None, address="localhost", origin=[], workers=1)
    commands = parser.add_subparsers(dest="command", prog="smoothlab")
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
    parser.add_argument("--data", type=Path, metavar="FILE", help="a table of your own")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="also write the exports there, all but the pictures"
    )
    parser.add_argument(
        "-h", "--help", action="store_true", help="after LAB, list that lab's settings"
    )
    options = parser.parse_intermixed_args(words)
    if options.lab is None:
        return parser.print_help() if options.help else parser.error("name a lab or give a link")

    fields = from_query(options.lab) if "=" in options.lab else {"lab": [options.lab]}
    kind = lab_named(fields.pop("lab", [FIRST_LAB])[-1])
    fields.pop("page", None)
    if options.help:
        return print(parser.format_usage(), _settings_help(kind), sep="\n")

    given = _settings(options.settings)
    if options.data and given.setdefault("data", [UPLOAD]) != [UPLOAD]:
        raise Refusal("Give either --data FILE or data=NAME, not both.")
    lab = kind(upload=Source.at(options.data) if options.data else None)
    if options.data:
        fields |= {"data": [UPLOAD], "file": [options.data.name]}
    # The link goes first, so that a setting given beside it acts as it would on the page.
    # But it cannot be applied without the answers that its file needs.
    answers = {name: texts for name, texts in given.items() if name in RESHAPING}
    if problems := lab.apply(fields | answers) + lab.apply(given):
        raise Refusal(problems[0])
    if lab.awaits_file:
        raise Refusal("These settings are for a file of your own. Give it with --data FILE.")
    _require_answers(lab, named=[*fields, *given])
    numbers = json.dumps(report(lab, asked=given), allow_nan=False)
    if options.out:
        write_all(lab, options.out)
    print(numbers, flush=True)


def _settings(words: Sequence[str]) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not equals:
            raise Refusal(f"A setting is written NAME=VALUE, and {quoted(word)} has no value.")
        fields.setdefault(name, []).append(text)
    return fields


def _require_answers(lab: Lab, named: Collection[str]) -> None:
    """Columns in doubt stay out of a lab's own choice of columns, which would then be a guess."""
    settings, idle = lab.settings(), lab.idle()
    chooses = any(
        isinstance(setting, OfColumns) and not isinstance(setting, ExtraColumn)
        for name, setting in settings.items()
        if name not in named and name not in idle
    )
    if chooses and lab.table.questions:
        raise Ambiguity(lab.table.questions[0])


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
