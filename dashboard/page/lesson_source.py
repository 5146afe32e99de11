"""Where a page gets its lessons from. A server with homework puts its own source in this place."""

from dataclasses import dataclass
from typing import Any

from ..lessons.library import lesson_named, place_named
from ..lessons.reading import Lesson
from ..lessons.staging import Staged
from .lesson_progress import LessonProgress, recap_panel

RECAP = "recap"


@dataclass(frozen=True)
class LessonPage:
    """A page of a lesson that has no lab, such as its recap."""

    place: str
    """As it stands in a link. If it is blank, the link that led here stays in the address bar."""
    panel: dict[str, Any]
    title: str = "Recap"


class LessonSource:
    """Offers every lesson of the library to everybody."""

    def open(self, place: str) -> LessonProgress | LessonPage:
        """Return the step or the page that NAME, NAME.STEP or NAME.recap stands for."""
        name, _, step = place.partition(".")
        if step != RECAP:
            return LessonProgress(Staged(*place_named(place)))
        lesson = lesson_named(name)
        return LessonPage(f"{lesson.name}.{RECAP}", recap_panel(lesson))

    def check_offered(self, lesson: Lesson) -> None:
        """Refuse if a lesson that was opened earlier may no longer give its answers."""
