"""The records of assignments. Each has its own copy of the lesson, so later edits do not matter."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, func, select

from ....engine import Refusal
from ..classes import class_with_id, random_code
from ..schema import assignments, classes, homework_students
from .plan import PlannedStep

PREFIX = "homework~"
"""In a link, an assignment is the lesson homework~ID. No lesson's own name can have a tilde."""
MOST_ASSIGNMENTS = 100
"""In one class."""
_ID_LENGTH = 16


class NoSuchAssignment(Refusal):
    def __init__(self) -> None:
        super().__init__("This homework has been deleted, or its link is incomplete.")


@dataclass(frozen=True)
class Assignment:
    id: str
    class_id: str
    class_name: str
    lesson: str
    """The lesson's name in the library."""
    title: str
    content: bytes
    """The lesson's file, as it was when it was assigned."""
    plan: Sequence[PlannedStep]
    reveals_early: bool
    """Whether a student sees each answer after giving their own, and not only at the close."""
    is_open: bool
    students: int
    """How many have started. Their numbers count from 1, and none is ever given twice."""
    created: float

    @property
    def name(self) -> str:
        """As it stands in a link."""
        return PREFIX + self.id

    @property
    def questions(self) -> list[int]:
        """The indices of the steps that ask something."""
        return [index for index, step in enumerate(self.plan) if step.kind]

    @property
    def marked(self) -> list[int]:
        return [index for index in self.questions if self.plan[index].kind != "text"]


def assign(
    connection: Connection,
    class_id: str,
    lesson: str,
    title: str,
    content: bytes,
    plan: Sequence[PlannedStep],
    reveals_early: bool,
) -> str:
    """Add an open assignment to a class, and return its id."""
    class_with_id(connection, class_id)
    count = select(func.count()).where(assignments.c.class_id == class_id)
    if connection.execute(count).scalar_one() >= MOST_ASSIGNMENTS:
        raise Refusal(f"A class can have up to {MOST_ASSIGNMENTS} assignments.")
    assignment_id = random_code(_ID_LENGTH).lower()
    connection.execute(
        assignments.insert().values(
            id=assignment_id,
            class_id=class_id,
            lesson=lesson,
            title=title,
            content=content,
            plan=json.dumps([asdict(step) for step in plan]),
            reveals_early=reveals_early,
            is_open=True,
            students=0,
            created=time.time(),
        )
    )
    return assignment_id


def assignment_with_id(
    connection: Connection, assignment_id: str, *, locks: bool = False
) -> Assignment:
    """Return an assignment. If it `locks`, nobody can close or delete it in this transaction."""
    query = select(assignments, classes.c.name.label("class_name")).join(classes)
    query = query.where(assignments.c.id == assignment_id)
    if locks:
        query = query.with_for_update(key_share=True, of=assignments)
    if not (assignment_id.isalnum() and (row := connection.execute(query).mappings().first())):
        raise NoSuchAssignment
    fields: dict[str, Any] = dict(row)
    fields["plan"] = [PlannedStep(**step) for step in json.loads(row["plan"])]
    return Assignment(**fields)


def listed_assignments(connection: Connection) -> list[dict[str, Any]]:
    """Describe the assignments of all classes, with the newest first."""
    students = select(func.count()).where(homework_students.c.assignment_id == assignments.c.id)
    shown = assignments.c["id", "class_id", "title", "is_open"]
    query = select(*shown, students.scalar_subquery().label("students"))
    rows = connection.execute(query.order_by(assignments.c.created.desc())).mappings()
    return [dict(row) for row in rows]


def is_assigned(connection: Connection, lesson: str) -> bool:
    """Whether any class has this lesson as homework that is still open."""
    return lesson in connection.scalars(select(assignments.c.lesson).where(assignments.c.is_open))


def set_open(connection: Connection, assignment_id: str, is_open: bool) -> None:
    change = assignments.update().where(assignments.c.id == assignment_id).values(is_open=is_open)
    if not connection.execute(change).rowcount:
        raise NoSuchAssignment


def delete_assignment(connection: Connection, assignment_id: str) -> None:
    """Delete an assignment. The foreign keys delete its students and their answers with it."""
    connection.execute(assignments.delete().where(assignments.c.id == assignment_id))
