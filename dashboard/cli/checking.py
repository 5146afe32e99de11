"""`smoothlab check`."""

import os
from contextlib import suppress
from pathlib import Path

from ...datasets import Ambiguity, Reading, course, course_tables
from ...engine import Refusal
from ...engine.errors import counted
from ..catalogue import offer_labs
from ..lessons.checking import mistakes_in, mistakes_of
from ..lessons.library import files_in, lesson_at, misnamed_in
from ..lessons.reading import Mistake
from .parser import Parser, add_lab_option


def check(words: list[str]) -> int:
    parser = Parser(
        prog="smoothlab check",
        description=(
            "Check lessons by running every step, and print each mistake with its file and line."
        ),
    )
    parser.add_argument(
        "path", type=Path, metavar="PATH", help="a course's folder, or one .lesson file"
    )
    add_lab_option(parser)
    options = parser.parse_args(words)
    offer_labs(options.lab_files)
    if options.path.is_file():
        folder, mistakes, checked = options.path.parent, _check_lesson(options.path), "1 lesson"
    else:
        folder, mistakes = options.path, open_course(options.path, played=True)
        lessons, tables = len(files_in(folder)), len(course_tables())
        checked = f"{counted(lessons, 'lesson')} and {counted(tables, 'table')}"
    for mistake in mistakes:
        print(f"{folder}{os.sep}{mistake}")
    print(f"{counted(len(mistakes), 'mistake')} in {checked}.")
    return int(bool(mistakes))


def _check_lesson(file: Path) -> list[Refusal]:
    """Return the mistakes in one lesson. It can use the tables in its folder."""
    if file.suffix.lower() != ".lesson":
        raise Refusal(f"“{file}” is not a lesson. Give a file that ends in .lesson, or a folder.")
    os.environ[course.VARIABLE] = str(file.parent.absolute())
    course_tables()  # a fault of the folder must not be reported as a mistake in each step
    try:
        return list(mistakes_of(lesson_at(file)))
    except Mistake as mistake:
        return [mistake]


def open_course(folder: Path, *, played: bool) -> list[Refusal]:
    """Make a folder's lessons and tables available, and return their mistakes."""
    os.environ[course.VARIABLE] = str(folder.absolute())
    if not (course_tables() or files_in(folder) or (played and misnamed_in(folder))):
        raise Refusal(f"“{folder}” contains no table and no file that ends in .lesson.")
    unread: list[Refusal] = []
    for source in course_tables().values():
        try:
            with suppress(Ambiguity):  # a lesson's link can hold the answer
                source.table(Reading())
        except Refusal as refusal:
            unread.append(Refusal(f"{source.name}: {refusal}"))
    return [*unread, *mistakes_in(folder, played=played)]
