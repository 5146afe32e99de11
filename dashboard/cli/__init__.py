"""The `smoothlab` command."""

import io
import os
import sys
from collections.abc import Sequence

from ...engine import Refusal
from .building import build
from .checking import check
from .instructor import print_instructor_link
from .running import run
from .serving import serve

_REFUSED, _INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command. A refusal is one line on standard error, and the exit status 2."""
    _write_utf8()
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        match words:
            case ["run", *rest]:
                run(rest)
            case ["check", *rest]:
                return check(rest)
            case ["instructor", *rest]:
                print_instructor_link(rest)
            case ["build", *rest]:
                return build(rest)
            case _:
                serve(words)
    except Refusal as refusal:
        print("smoothlab:", *str(refusal).splitlines(), file=sys.stderr)
        return _REFUSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough; Python must not flush to it on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _write_utf8() -> None:
    """Windows writes to a file or a pipe in a local code page, which has no λ, for example."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A file's name can hold bytes that are not text in any encoding.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
