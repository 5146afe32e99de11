"""The records of one student's work: who they are, their seeds, and their first answers.

A student is known by a private resume code, and never by their name.
"""

import hashlib
import re
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Table, func, select

from ....engine import Refusal
from ..classes import random_code
from ..databases import insert_if_new
from ..schema import assignments, homework_answers, homework_seeds, homework_students
from .assignments import Assignment, assignment_with_id

MOST_STUDENTS = 2000
"""In one assignment."""
CODE_LENGTH = 12
_FIRST_SEED, _SEEDS = 1000, 10**9
_REMOVED = "This student has been removed."
Mark = Literal["right", "wrong", "written", "skipped"]


class UnknownCode(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "This resume code does not belong to this homework, or it has been replaced. Check "
            "it, or ask your instructor for a new one."
        )


@dataclass(frozen=True)
class Student:
    number: int
    name: str
    seed: int
    """The first of the seeds that are tried for this student's samples."""
    started: float


@dataclass(frozen=True)
class Answer:
    """A first answer. It holds the question as this student read it, so it never goes stale."""

    mark: Mark
    given: str
    """The number of a choice, a number or a text. For a task, the settings that were changed."""
    words: str
    question: str
    right_answer: str
    answered: float


@dataclass(frozen=True)
class Work:
    assignment: Assignment
    student: Student
    answers: Mapping[int, Answer]
    """By the index of the step."""
    seeds: Mapping[int, int | None]
    """By the first step of each sample. None stands for the lesson's own seed."""

    def is_revealed(self, index: int) -> bool:
        assignment = self.assignment
        return not assignment.is_open or (assignment.reveals_early and index in self.answers)

    def seed_of(self, index: int) -> int | None:
        sample = self.assignment.plan[index].sample
        return None if sample is None else self.seeds.get(sample)

    @property
    def score(self) -> int:
        return sum(answer.mark == "right" for answer in self.answers.values())

    @property
    def answered(self) -> int:
        return sum(answer.mark != "skipped" for answer in self.answers.values())

    @property
    def unanswered(self) -> list[int]:
        return [index for index in self.assignment.questions if index not in self.answers]

    @property
    def furthest(self) -> int:
        """The last step that may be opened. Later ones can give the open question away."""
        is_limited = self.assignment.is_open and self.unanswered
        return self.unanswered[0] if is_limited else len(self.assignment.plan) - 1


def hash_of(code: str) -> str:
    """Return what the store keeps of a resume code, however it was spaced or capitalised."""
    return hashlib.sha256(re.sub(r"[^0-9A-Z]", "", code.upper()).encode()).hexdigest()


def add_student(connection: Connection, assignment_id: str, name: str) -> str:
    """Add a student, even if the name is in use, and return their resume code."""
    assignment = assignment_with_id(connection, assignment_id, locks=True)
    if not assignment.is_open:
        raise Refusal("This homework is closed, so it cannot be started any more.")
    count = select(func.count()).where(homework_students.c.assignment_id == assignment_id)
    if connection.execute(count).scalar_one() >= MOST_STUDENTS:
        raise Refusal(f"This homework is full, because {MOST_STUDENTS:,} students have started it.")
    number, code = assignment.students + 1, _new_code()
    connection.execute(
        assignments.update().where(assignments.c.id == assignment_id).values(students=number)
    )
    connection.execute(
        homework_students.insert().values(
            assignment_id=assignment_id,
            student=number,
            name=name,
            code_hash=hash_of(code),
            seed=_FIRST_SEED + secrets.randbelow(_SEEDS),
            started=time.time(),
        )
    )
    return code


def replace_code(connection: Connection, assignment_id: str, number: int) -> str:
    """Give a student a new resume code. The old one stops working, also on pages that are open."""
    code, is_theirs = _new_code(), _is_of(homework_students, assignment_id, number)
    change = homework_students.update().where(is_theirs).values(code_hash=hash_of(code))
    if not connection.execute(change).rowcount:
        raise Refusal(_REMOVED)
    return code


def remove_student(connection: Connection, assignment_id: str, number: int) -> None:
    is_theirs = _is_of(homework_students, assignment_id, number)
    connection.execute(homework_students.delete().where(is_theirs))


def work_of(
    connection: Connection, assignment_id: str, code_hash: str, *, locks: bool = False
) -> Work:
    assignment = assignment_with_id(connection, assignment_id, locks=locks)
    query = select(homework_students).filter_by(assignment_id=assignment_id, code_hash=code_hash)
    if not (row := connection.execute(query).first()):
        raise UnknownCode
    return _work(connection, assignment, row)


def numbered_work(connection: Connection, assignment_id: str, number: int) -> Work:
    """Return the work of a student, for the instructor."""
    query = select(homework_students).where(_is_of(homework_students, assignment_id, number))
    if not (row := connection.execute(query).first()):
        raise Refusal(_REMOVED)
    return _work(connection, assignment_with_id(connection, assignment_id), row)


def _work(connection: Connection, assignment: Assignment, row: Any) -> Work:
    def rows_of(table: Table) -> Any:
        return connection.execute(select(table).where(_is_of(table, assignment.id, row.student)))

    answers = {each.step: _answer(each) for each in rows_of(homework_answers)}
    seeds = {each.step: each.seed for each in rows_of(homework_seeds)}
    return Work(assignment, _student(row), answers, seeds)


def all_work(connection: Connection, assignment_id: str) -> tuple[Assignment, list[Work]]:
    """Return an assignment, and the work of each student in the order in which they started."""
    assignment = assignment_with_id(connection, assignment_id)

    def rows_of(table: Table) -> Any:
        query = select(table).filter_by(assignment_id=assignment_id).order_by(table.c.student)
        return connection.execute(query)

    students = [_student(row) for row in rows_of(homework_students)]
    answers: dict[int, dict[int, Answer]] = {each.number: {} for each in students}
    seeds: dict[int, dict[int, int | None]] = {each.number: {} for each in students}
    for row in rows_of(homework_answers):
        answers[row.student][row.step] = _answer(row)
    for row in rows_of(homework_seeds):
        seeds[row.student][row.step] = row.seed
    return assignment, [Work(assignment, s, answers[s.number], seeds[s.number]) for s in students]


def keep_answer(
    connection: Connection, assignment_id: str, code_hash: str, step: int, answer: Answer
) -> Work:
    """Store an answer unless the step already has one, and return the work as it then is."""
    work = work_of(connection, assignment_id, code_hash, locks=True)
    if not work.assignment.is_open:
        raise Refusal(
            "This homework has been closed, so your answer was not saved. Choose “Reset step” to "
            "see the right answer."
        )
    key = {"assignment_id": assignment_id, "student": work.student.number, "step": step}
    insert_if_new(connection, homework_answers, **key, **vars(answer))
    return work_of(connection, assignment_id, code_hash)


def keep_seed(
    connection: Connection, assignment_id: str, code_hash: str, step: int, seed: int | None
) -> Work:
    """Store the seed of a sample unless it already has one, and return the work as it then is."""
    number = work_of(connection, assignment_id, code_hash, locks=True).student.number
    key = {"assignment_id": assignment_id, "student": number, "step": step}
    insert_if_new(connection, homework_seeds, **key, seed=seed)
    return work_of(connection, assignment_id, code_hash)


def _new_code() -> str:
    return "-".join(random_code(4) for _ in range(CODE_LENGTH // 4))


def _is_of(table: Table, assignment_id: str, number: int) -> ColumnElement[bool]:
    return (table.c.assignment_id == assignment_id) & (table.c.student == number)


def _student(row: Any) -> Student:
    return Student(row.student, row.name, row.seed, row.started)


def _answer(row: Any) -> Answer:
    return Answer(row.mark, row.given, row.words, row.question, row.right_answer, row.answered)
