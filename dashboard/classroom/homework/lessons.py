"""The lessons of one page on a server with homework. All of this runs on the page's own thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ....engine import Refusal
from ...lessons.library import step_index
from ...lessons.own_samples import fitting_seed, with_seeds
from ...lessons.reading import Entry, Lesson, read_lesson
from ...lessons.staging import Staged, recap_of
from ...page.lesson_progress import LessonProgress, outline
from ...page.lesson_source import RECAP, LessonPage, LessonSource
from ..classroom import Classroom
from ..limits import Allowance, Rate
from ..store import NothingStored
from .assignments import PREFIX, Assignment, NoSuchAssignment, assignment_with_id, is_assigned
from .progress import HomeworkProgress, progress_of
from .work import Answer, UnknownCode, Work, keep_answer, keep_seed, work_of

ANSWERING_RATE = Rate(burst=30, per_second=2)
SEEDS_TRIED = 12
"""For each sample of a student. If none of them fits the text, the lesson's own seed is kept."""
_TITLE = "Homework"
_HELD_BACK = (
    "This step starts from the solution of an earlier task, so it opens when your instructor "
    "closes the homework. It does not count towards your result."
)
_read = lru_cache(maxsize=32)(read_lesson)


class HomeworkLessons(LessonSource):
    """Adds the assignments to the library, and withholds a lesson for as long as it is assigned."""

    def __init__(self, classroom: Classroom, key: Callable[[], str] = str) -> None:
        """`key` returns the instructor's key that the page has given, if any."""
        self.code_hashes: dict[str, str] = {}
        """For each assignment, the hash of the resume code that the page has given."""
        self._classroom, self._store, self._key = classroom, classroom.store, key
        self._allowance = Allowance(ANSWERING_RATE)

    def open(self, place: str) -> LessonProgress | LessonPage:
        name, _, step = place.lower().partition(".")
        if not name.startswith(PREFIX):
            self._refuse_if_assigned(name)
            return super().open(place)
        assignment_id = name.removeprefix(PREFIX)
        code_hash = self.code_hashes.get(assignment_id, "")
        try:
            work = self._store.read_now(work_of, assignment_id, code_hash)
        except UnknownCode:
            return _entrance(self._store.read_now(assignment_with_id, assignment_id))
        except NothingStored:
            raise NoSuchAssignment from None
        if step in ("", RECAP):
            return _overview(work)
        index = min(step_index(_lesson_of(work.assignment), step), work.furthest)
        return self._step(self._with_sample(work, index, code_hash), index, code_hash)

    def check_offered(self, lesson: Lesson) -> None:
        if not lesson.name.startswith(PREFIX):
            self._refuse_if_assigned(lesson.name)

    def _refuse_if_assigned(self, name: str) -> None:
        if self._is_assigned(name) and not self._is_instructor():
            raise Refusal(
                "This lesson is set as homework. Until the homework is closed, it opens only "
                "through the link that your instructor gave you."
            )

    def _is_assigned(self, name: str) -> bool:
        try:
            return self._store.read_now(is_assigned, name)
        except NothingStored:
            return False
        except Refusal:
            # A store that is in use may hold homework, so its failure must not release a lesson.
            if self._store.has_opened or not self._store.location.is_default:
                raise
            return False

    def _is_instructor(self) -> bool:
        return bool(key := self._key()) and self._classroom.is_instructor_key_now(key)

    def _with_sample(self, work: Work, index: int, code_hash: str) -> Work:
        """Choose the student's seed for a step, when they first reach its sample."""
        assignment, first = work.assignment, work.student.seed
        if (sample := assignment.plan[index].sample) is None or sample in work.seeds:
            return work
        group = [k for k, step in enumerate(assignment.plan) if step.sample == sample]
        seed = fitting_seed(_lesson_of(assignment), group, range(first, first + SEEDS_TRIED))
        return self._store.write_now(keep_seed, assignment.id, code_hash, sample, seed)

    def _step(self, work: Work, index: int, code_hash: str) -> HomeworkProgress:
        def keep(answer: Answer) -> Work:
            return self._store.write_now(keep_answer, work.assignment.id, code_hash, index, answer)

        staged = Staged(_own_lesson(work), index)
        if work.assignment.plan[index].is_held_back and work.assignment.is_open:
            staged = _held_back(staged)
        return HomeworkProgress(staged, work, keep, self._allowance)


def _lesson_of(assignment: Assignment) -> Lesson:
    lesson = _read(assignment.content, f"{assignment.lesson}.lesson")
    return replace(lesson, name=assignment.name)


def _own_lesson(work: Work) -> Lesson:
    """Return the lesson on the student's own samples."""
    seeds = {index: work.seed_of(index) for index in range(len(work.assignment.plan))}
    return with_seeds(_lesson_of(work.assignment), {k: seed for k, seed in seeds.items() if seed})


def _held_back(staged: Staged) -> Staged:
    """Return a notice in the place of a step. Its lab is that of the last link before it."""
    notice = replace(staged.step, entries=[staged.start[0], Entry("text", _HELD_BACK, 0)])
    steps = [notice if step is staged.step else step for step in staged.lesson.steps]
    return Staged(replace(staged.lesson, steps=steps), staged.index)


def _entrance(assignment: Assignment) -> LessonPage:
    """Return the page that asks for a name or a resume code."""
    about = {
        "class_name": assignment.class_name,
        "is_open": assignment.is_open,
        "reveals_early": assignment.reveals_early,
        "questions": len(assignment.questions),
    }
    panel = {"name": assignment.name, "title": assignment.title, "steps": [], "index": 0}
    return LessonPage("", panel | {"homework": about}, _TITLE)


def _overview(work: Work) -> LessonPage:
    """Return the page with the student's progress. The recap would give answers away."""
    assignment, lesson = work.assignment, _lesson_of(work.assignment)
    is_revealed = all(map(work.is_revealed, assignment.questions))
    answers = {index: answer.words for index, answer in work.answers.items()}
    own = {
        "answers": [answers.get(index, "") for index in range(len(lesson.steps))],
        "score": [work.score, len(assignment.marked)] if is_revealed else None,
    }
    panel: dict[str, Any] = outline(lesson) | {"index": len(lesson.steps)}
    for step, planned in zip(panel["steps"], assignment.plan, strict=True):
        step["kind"] = step["kind"] if planned.kind else ""
    panel |= {"homework": progress_of(work) | own, "recap": recap_of(lesson) if is_revealed else []}
    return LessonPage(f"{assignment.name}.{RECAP}", panel, _TITLE)
