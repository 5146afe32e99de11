"""The requests of the instructor's pages on homework, and those with which a student signs in."""

import asyncio
from typing import Any

from ....engine import Refusal
from ...lessons.checking import first_mistake
from ...lessons.library import BUILT_IN, content_of, files_in, on_offer, path_named
from ...lessons.questions import without_controls
from ...lessons.reading import read_lesson
from ...lessons.staging import recap_of
from ...page.requests import Request
from ...page.sharing import qr_code
from ..actions import Role, action
from ..instructing import addresses_for, erase_traces
from ..limits import Rate, checked_text
from ..visitor import Visitor
from . import assignments, work
from .files import FORMS, file_of
from .plan import PlannedStep, plan_of
from .results import answers_of, results_of

LONGEST_NAME = 80
STARTING_RATE = Rate(burst=3, per_second=0.1)
RESUMING_RATE = Rate(burst=10, per_second=0.2)


@action("homework.start", Role.ANYONE, STARTING_RATE)
async def start(visitor: Visitor, request: Request) -> str:
    """Start the homework as a new student, and return the resume code."""
    name = checked_text(request.get("name"), "A name", LONGEST_NAME)
    if not any(character.isalnum() for character in name):
        raise Refusal("Type your name or your student id.")
    code = await visitor.store.write(work.add_student, _id(request), name)
    visitor.lessons.code_hashes[_id(request)] = work.hash_of(code)
    return code


@action("homework.resume", Role.ANYONE, RESUMING_RATE)
async def resume(visitor: Visitor, request: Request) -> None:
    code_hash = work.hash_of(checked_text(request.get("code"), "A resume code", 40))
    await visitor.store.read(work.work_of, _id(request), code_hash)
    visitor.lessons.code_hashes[_id(request)] = code_hash


@action("homework.leave", Role.ANYONE)
async def leave(visitor: Visitor, request: Request) -> None:
    visitor.lessons.code_hashes.pop(_id(request), None)


@action("homework.list", Role.INSTRUCTOR)
async def list_assignments(visitor: Visitor, _: Request) -> list[dict[str, Any]]:
    return await visitor.store.read(assignments.listed_assignments)


@action("homework.lessons", Role.INSTRUCTOR)
async def list_lessons(_: Visitor, __: Request) -> list[dict[str, Any]]:
    return [
        {"name": lesson.name, "title": lesson.title, "about": lesson.about, "is_own": is_own}
        for lesson, is_own in on_offer()
        if any(step.kind for step in lesson.steps)
    ]


@action("homework.assign", Role.INSTRUCTOR, Rate(burst=20, per_second=0.5))
async def assign(visitor: Visitor, request: Request) -> str:
    """Assign a lesson to a class, and return the assignment's id."""
    class_id = checked_text(request.get("class_id"), "A class’s id", 40)
    name = checked_text(request.get("lesson"), "A lesson’s name", 300).lower()
    reveals_early = request.get("reveals_early") is True
    has_own_samples = request.get("has_own_samples") is not False
    copy = await asyncio.to_thread(_copy_of, name, reveals_early, has_own_samples)
    return await visitor.store.write(assignments.assign, class_id, name, *copy, reveals_early)


def _copy_of(
    name: str, reveals_early: bool, has_own_samples: bool
) -> tuple[str, bytes, list[PlannedStep]]:
    """Return a lesson's title, file and plan. The copy cannot be corrected, so it is checked."""
    path = path_named(name)
    content = content_of(path)
    lesson = read_lesson(content, path.name)
    recap_of(lesson)
    is_built_in = path in files_in(BUILT_IN)  # the tests have checked those
    if not is_built_in and (mistake := first_mistake(lesson, range(len(lesson.steps)))):
        raise Refusal(f"Correct this mistake before you assign the lesson. {mistake}")
    plan = plan_of(lesson, reveals_early=reveals_early, has_own_samples=has_own_samples)
    if not any(step.kind for step in plan):
        raise Refusal("This lesson has no question and no task, so it cannot be homework.")
    return without_controls(lesson.title), content, plan


@action("homework.results", Role.INSTRUCTOR)
async def results(visitor: Visitor, request: Request) -> dict[str, Any]:
    """`base` is the page's address as the instructor's browser has it."""
    assignment, works = await visitor.store.read(work.all_work, _id(request))
    base = checked_text(request.get("base"), "An address", 500)
    addresses = addresses_for(visitor, base)
    link = f"{(addresses or [base])[0]}?lesson={assignment.name}"
    shown = await asyncio.to_thread(results_of, assignment, works)
    return shown | {"link": link, "qr": qr_code(link), "is_local": not addresses}


@action("homework.answers", Role.INSTRUCTOR)
async def answers(visitor: Visitor, request: Request) -> list[dict[str, Any]]:
    """Return the answers of one student."""
    return answers_of(await visitor.store.read(work.numbered_work, _id(request), _student(request)))


@action("homework.download", Role.INSTRUCTOR, Rate(burst=10, per_second=0.5))
async def download(visitor: Visitor, request: Request) -> None:
    if (form := str(request.get("form"))) not in FORMS:
        raise Refusal(f"The results can be downloaded as {', '.join(FORMS)}.")
    assignment, works = await visitor.store.read(work.all_work, _id(request))
    name, content = await asyncio.to_thread(file_of, assignment, works, form)
    if not visitor.is_closed:
        visitor.page.screen.hand_over(name, content)


@action("homework.set open", Role.INSTRUCTOR)
async def set_open(visitor: Visitor, request: Request) -> None:
    await visitor.store.write(assignments.set_open, _id(request), request.get("is_open") is True)


@action("homework.new code", Role.INSTRUCTOR)
async def new_code(visitor: Visitor, request: Request) -> str:
    return await visitor.store.write(work.replace_code, _id(request), _student(request))


@action("homework.remove student", Role.INSTRUCTOR)
async def remove_student(visitor: Visitor, request: Request) -> None:
    await visitor.store.write(work.remove_student, _id(request), _student(request))
    await erase_traces(visitor)


@action("homework.delete", Role.INSTRUCTOR)
async def delete(visitor: Visitor, request: Request) -> None:
    await visitor.store.write(assignments.delete_assignment, _id(request))
    await erase_traces(visitor)


def _id(request: Request) -> str:
    return checked_text(request.get("id"), "An assignment’s id", 40)


def _student(request: Request) -> int:
    if type(number := request.get("student")) is not int or not 0 < number < 2**31:
        raise Refusal("This request does not name a student.")
    return number
