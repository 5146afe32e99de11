"""The lessons on offer: the course's own first, and then Smoothlab's."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from itertools import pairwise

from ... import assets
from ...datasets import course_folder
from ...engine import Refusal
from ...engine.errors import quoted
from .reading import MOST_BYTES, Lesson, Mistake, name_of, read_lesson

BUILT_IN = files(assets) / "lessons"
_MISNAMED = (".lesson.txt", ".lesson.md", ".lesson.rtf", ".lesson.docx", ".lessons")
_read = lru_cache(maxsize=256)(read_lesson)


def files_in(folder: Traversable) -> list[Traversable]:
    found = (path for path in folder.iterdir() if path.name.lower().endswith(".lesson"))
    return sorted((path for path in found if not path.name.startswith(".")), key=_in_order)


def misnamed_in(folder: Traversable) -> list[str]:
    """Files such as rivers.lesson.txt, which is how some editors save rivers.lesson."""
    names = (path.name for path in folder.iterdir() if not path.name.startswith("."))
    return sorted(name for name in names if name.lower().endswith(_MISNAMED))


def _in_order(path: Traversable) -> tuple[int, str]:
    digits = path.name[: len(path.name) - len(path.name.lstrip("0123456789"))]
    return int(digits or 10**9), path.name


def lesson_at(path: Traversable) -> Lesson:
    """The file is looked at every time, so that an edit shows without a restart."""
    return _read(content_of(path), path.name)


def content_of(path: Traversable) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Mistake(path.name, 1, f"It cannot be read: {error.strerror}.") from None


def on_offer() -> Iterator[tuple[Lesson, bool]]:
    """Each sound lesson, and whether it is the course's own."""
    for path in _paths().values():
        with suppress(Mistake):
            yield lesson_at(path), path not in _built_in().values()


def lesson_after(lesson: Lesson) -> Lesson | None:
    """Return the lesson that follows this one on the home page."""
    pairs = pairwise(each for each, _ in on_offer())
    return next((after for before, after in pairs if before.name == lesson.name), None)


def lesson_named(name: str) -> Lesson:
    return lesson_at(path_named(name))


def path_named(name: str) -> Traversable:
    if not (path := _paths().get(name.lower())):
        raise Refusal(f"There is no lesson {quoted(name)} here.")
    return path


def place_named(place: str) -> tuple[Lesson, int]:
    """Return the lesson and the index of the step that NAME or NAME.STEP stands for."""
    name, _, number = place.partition(".")
    lesson = lesson_named(name)
    return lesson, step_index(lesson, number)


def step_index(lesson: Lesson, number: str) -> int:
    """Return the index of the step that a link names. Without a number, it is the first."""
    if number not in ["", *map(str, range(1, len(lesson.steps) + 1))]:
        raise Refusal(
            f"{quoted(lesson.title)} has the steps 1 to {len(lesson.steps)}, not {quoted(number)}."
        )
    return int(number or 1) - 1


@lru_cache
def _built_in() -> Mapping[str, Traversable]:
    return {name_of(path.name): path for path in files_in(BUILT_IN)}


def _paths() -> Mapping[str, Traversable]:
    """A course's lesson takes the place of one of Smoothlab's with the same name."""
    own = (
        {name_of(path.name): path for path in files_in(folder)}
        if (folder := course_folder())
        else {}
    )
    return own | {name: path for name, path in _built_in().items() if name not in own}
