"""Where the presenter is: all that a worker needs to know to show the class the same view."""

from dataclasses import dataclass
from typing import Self

from ....engine.lazy import cached_property
from ...core.source import UPLOAD
from ...page.page_state import DATA_PAGE, HOME, PageState
from ..student_links import student_link

_PINS_A_FILE = f"&ghost=data%3D{UPLOAD}"


@dataclass(frozen=True)
class Position:
    link: str = ""
    """It is blank while the presenter is on a page that the class is not shown."""
    row_sets: tuple[str, ...] = ()
    """The long sets of rows for which the link has only checksums."""
    withheld: tuple[str, ...] = ()
    """The steps of the presenter's lesson whose answers the presenter has not revealed."""
    file: str = ""
    """The fingerprint of the presenter's own file, if the link is about one."""

    @classmethod
    def of(cls, page_state: PageState) -> Self:
        session, link = page_state.session, page_state.query_without_mode
        withheld = _unrevealed_steps(page_state)
        has_file = page_state.has_lab and session.lab.source.data == UPLOAD
        if (
            page_state.page in (HOME, DATA_PAGE)
            or not (page_state.has_lab or "lesson=" in link)
            or (has_file and not session.fingerprint)
            or _PINS_A_FILE in link
        ):
            return cls(withheld=withheld)
        # Without the seats that are taken, so that the position stays the same when someone joins.
        link = student_link(link, seat=1)
        row_sets = tuple(session.row_sets.used_by([link]))
        return cls(link, row_sets, withheld, session.fingerprint if has_file else "")

    @cached_property
    def has_own_samples(self) -> bool:
        """Whether each seat has a link of its own."""
        return student_link(self.link, 1) != student_link(self.link, 2)

    @property
    def link_lines(self) -> str:
        """The link and its sets of rows, as the store has them."""
        return "\n".join([self.link, *self.row_sets])

    @classmethod
    def from_lines(cls, link_lines: str, withheld: str, file: str = "") -> Self:
        link, *row_sets = link_lines.split("\n")
        return cls(link, tuple(row_sets), tuple(withheld.splitlines()), file)

    def open_in(self, page_state: PageState, link: str) -> None:
        """Open one student's `link` for this position."""
        for text in self.row_sets:
            page_state.session.row_sets.add(text)
        page_state.open_link(link)


def _unrevealed_steps(page_state: PageState) -> tuple[str, ...]:
    """Return the present step, unless it is answered, and all the steps after it."""
    if not (progress := page_state.lesson_progress):
        return ()
    lesson, index = progress.staged.lesson, progress.staged.index
    first = index + 1 if progress.answer else index
    return tuple(f"{lesson.name}.{k + 1}" for k in range(first, len(lesson.steps)))
