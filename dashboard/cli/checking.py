"""`smoothlab check`."""

import os
from contextlib import suppress
from pathlib import Path

from ...datasets import Ambiguity, Reading, course, course_tables
from ...engine import Refusal
from ...engine.errors import counted
from ..catalogue import offer_labs
from ..lessons.checking import mistakes_in
from ..lessons.library import files_in, misnamed_in
from .parser import Parser, add_lab_option


def check(words: list[str]) -> int:
    parser = Parser(
        prog="smoothlab check",
        description="Play a course's lessons against the engine, and name each mistake's line.",
    )
    parser.add_argument("folder", type=Path, metavar="DIR")
    add_lab_option(parser)
    options = parser.parse_args(words)
    offer_labs(options.lab_files)
    folder = options.folder
    mistakes = open_course(folder, played=True)
    for mistake in mistakes:
        print(f"{folder}{os.sep}{mistake}")
    found = counted(len(files_in(folder)), "lesson"), counted(len(course_tables()), "table")
    print(f"{counted(len(mistakes), 'mistake')} in {' and '.join(found)}.")
    return int(bool(mistakes))


def open_course(folder: Path, *, played: bool) -> list[Refusal]:
    """Put a folder's lessons and tables on offer, and return what is wrong with them."""
    os.environ[course.VARIABLE] = str(folder.absolute())
    if not (course_tables() or files_in(folder) or (played and misnamed_in(folder))):
        raise Refusal(f"“{folder}” holds no table, and no file that ends in .lesson.")
    unread: list[Refusal] = []
    for source in course_tables().values():
        try:
            with suppress(Ambiguity):  # a lesson's link can hold the answer
                source.table(Reading())
        except Refusal as refusal:
            unread.append(Refusal(f"{source.name}: {refusal}"))
    return [*unread, *mistakes_in(folder, played=played)]
