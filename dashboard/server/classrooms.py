"""This process's classroom. It is made, and imported, only when a page first asks for it."""

from collections.abc import Callable, Sequence
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING, Any

from ..classroom.location import StoreLocation
from ..lessons.reading import Lesson
from ..page.lesson_progress import LessonProgress
from ..page.lesson_source import LessonPage, LessonSource
from ..page.page import Page

if TYPE_CHECKING:
    from ..classroom.classroom import Classroom
    from ..classroom.visitor import Visitor

_from_the_command: dict[str, Any] = {}
_making = Lock()


def configure_classroom(provisional_key: str, addresses: Callable[[], Sequence[str]]) -> None:
    """Pass on what only `smoothlab serve` knows. Under `panel serve`, the store has the key."""
    _from_the_command.update(provisional_key=provisional_key, addresses=addresses)


def import_classroom() -> None:
    from ..classroom import features  # noqa: F401


def new_visitor(page: Page, address: str) -> "Visitor":
    from ..classroom.visitor import Visitor

    return Visitor(_classroom(), page, address)


class ServedLessons(LessonSource):
    """A page's lessons. Homework can withhold one even from a page that never joined a class."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def open(self, place: str) -> LessonProgress | LessonPage:
        return self._source().open(place)

    def check_offered(self, lesson: Lesson) -> None:
        self._source().check_offered(lesson)

    def _source(self) -> LessonSource:
        if self._page.lessons is not self:  # a `Visitor` has since brought its own
            return self._page.lessons
        if (path := StoreLocation.in_force().path) and not path.exists():
            return LessonSource()
        from ..classroom.homework.lessons import HomeworkLessons

        return HomeworkLessons(_classroom())


def _classroom() -> "Classroom":
    with _making:  # a page's thread may ask at the same moment as the event loop
        return _only_classroom()


@cache
def _only_classroom() -> "Classroom":
    from ..classroom.classroom import Classroom
    from ..classroom.features import FEATURES
    from ..classroom.store import Store

    return Classroom(Store(StoreLocation.in_force()), FEATURES, **_from_the_command)
