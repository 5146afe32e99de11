"""`smoothlab build`."""

import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from ...engine import Refusal
from ...engine.errors import counted, quoted
from ..catalogue import offer_labs
from ..lessons.library import on_offer
from ..lessons.reading import Lesson
from ..page.capacity import memory_mb
from .checking import open_course
from .parser import Parser, add_lab_option

_MB_FOR_A_WORKER = 1200
"""A worker takes about half of this, and the rest is left for the instructor's other programs."""
_PUBLIC = (
    "The lessons’ answers and the course’s tables become public: anyone who can open the site "
    "can read them. Do not build a site from confidential data, or for marked work."
)


def build(words: list[str]) -> int:
    options = _parser().parse_args(words)
    # The page's modules are slow to import, and the other commands may not need them.
    from ..static_site.building import UnfitSteps, build_site
    from ..static_site.folder import PAGE, check_folder

    if options.workers < 1:
        raise Refusal("--workers must be 1 or more.")
    check_folder(options.out)
    offer_labs(options.lab_files)
    if options.course and (mistakes := open_course(options.course, played=True)):
        return _refuse(options.course, list(map(str, mistakes)))
    lessons = _chosen(options.lessons, has_course=bool(options.course), built_in=options.built_in)
    print(f"Building {counted(len(lessons), 'lesson')} in “{options.out}”.\n{_PUBLIC}", flush=True)
    started = time.monotonic()
    try:
        built = build_site(lessons, options.out, options.workers, _Progress())
    except UnfitSteps as unfit:
        return _refuse(options.course, unfit.problems)
    except OSError as error:
        raise Refusal(f"The site could not be written: {error.strerror or error}.") from None
    for place, name in built.left_out:
        print(f"The step {place} names the control {quoted(name)}, which the site leaves out.")
    print(
        f"Built {counted(built.steps, 'step')} with {counted(built.positions, 'position')} in "
        f"{time.monotonic() - started:.0f} s. The site has {counted(built.files, 'file')} and "
        f"takes {built.size / 1e6:.1f} MB.\n"
        f"Open “{options.out / PAGE}” in a browser, or copy the folder to a web space."
    )
    return 0


def _parser() -> Parser:
    parser = Parser(
        prog="smoothlab build",
        description=(
            "Write the lessons as a static site, which needs no server. It works on any web "
            f"space, and from a folder on disk. {_PUBLIC}"
        ),
    )
    parser.add_argument(
        "course",
        type=Path,
        nargs="?",
        metavar="COURSE",
        help="a course's folder; without one, the built-in lessons are written",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the site's folder")
    parser.add_argument(
        "--lesson",
        action="append",
        default=[],
        dest="lessons",
        metavar="NAME",
        help="write only this lesson, named as in a link; repeat the option for several lessons",
    )
    parser.add_argument(
        "--built-in", action="store_true", help="add all the built-in lessons to the course's own"
    )
    parser.add_argument(
        "--workers",
        type=int,
        default=max(min(_cores(), memory_mb() // _MB_FOR_A_WORKER), 1),
        metavar="N",
        help="the number of processes that compute (default: %(default)s)",
    )
    add_lab_option(parser)
    return parser


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _chosen(names: Sequence[str], *, has_course: bool, built_in: bool) -> list[tuple[Lesson, bool]]:
    offered, wanted = list(on_offer()), {name.lower() for name in names}
    known = [lesson.name for lesson, _ in offered]
    if unknown := sorted(wanted - {*known}):
        raise Refusal(f"There is no lesson {quoted(unknown[0])}. There are: {', '.join(known)}.")
    chosen = [
        (lesson, is_own)
        for lesson, is_own in offered
        if lesson.name in wanted
        or (built_in and not is_own)
        or (not wanted and is_own == has_course)
    ]
    if not chosen:
        raise Refusal("The course has no file that ends in .lesson, so there is nothing to build.")
    return chosen


def _refuse(course: Path | None, problems: Sequence[str]) -> int:
    for problem in problems:
        print(f"{course}{os.sep}{problem}" if course else problem, file=sys.stderr)
    raise Refusal(f"Nothing was written, because of {counted(len(problems), 'problem')}.")


class _Progress:
    """Prints one line that changes on a terminal, and a line for each tenth elsewhere."""

    def __init__(self) -> None:
        self._shown: object = None

    def __call__(self, task: str, done: int, total: int) -> None:
        is_terminal = sys.stdout.isatty()
        mark = task, (100 if is_terminal else 10) * done // total
        if mark != self._shown:
            self._shown = mark
            end = "\r" if is_terminal and done < total else "\n"
            print(f"{task}: {done:,} of {total:,} ({done / total:.0%})", end=end, flush=True)
