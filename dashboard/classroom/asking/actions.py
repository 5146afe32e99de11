"""The requests with which a presenter asks, a student answers, and an instructor looks back."""

import asyncio
from math import isfinite
from typing import Any

from ....engine import Refusal
from ...page.requests import Request
from ..actions import Role, action
from ..limits import Rate, checked_text
from ..visitor import Visitor
from . import content, eye_tasks, polls
from .feature import Asking
from .showing import record_part

ANSWER_RATE = Rate(burst=10, per_second=1)
_ASKING_RATE, _SLIDER_RATE = Rate(burst=10, per_second=0.5), Rate(burst=100, per_second=60)
_LARGEST_COUNT = 1_000_000
_NOT_UNDERSTOOD = "The server cannot read this request. Please reload the page."


@action("ask step", Role.PRESENTER, _ASKING_RATE)
async def ask_step(visitor: Visitor, request: Request) -> None:
    await _put(visitor, await asyncio.to_thread(content.of_a_step, _text(request, "place")))


@action("ask typed", Role.PRESENTER, _ASKING_RATE)
async def ask_typed(visitor: Visitor, request: Request) -> None:
    form, words, choices, right = (
        _text(request, name) for name in ("form", "words", "choices", "right")
    )
    await _put(visitor, content.typed_on_the_spot(form, words, choices.splitlines(), right))


@action("offer by eye", Role.PRESENTER)
async def offer_by_eye(_: Visitor, request: Request) -> str:
    """Return the name of what can be chosen by eye on the presenter's link, if anything can."""
    return await asyncio.to_thread(eye_tasks.noun_by_eye, _text(request, "link"))


@action("ask by eye", Role.PRESENTER, _ASKING_RATE)
async def ask_by_eye(visitor: Visitor, request: Request) -> None:
    """Without a link, the class gets a new sample from a density that it has not been shown."""
    link = _text(request, "link") or eye_tasks.unseen_sample()
    await _put(visitor, await asyncio.to_thread(content.by_eye, link))


@action("move question", Role.PRESENTER)
async def move_question(visitor: Visitor, request: Request) -> None:
    question = visitor.live.id, _id(request), _count(request, "round")
    stage, right = _text(request, "stage"), _text(request, "right")
    await visitor.store.write(polls.move_question, *question, stage, right)


@action("answer", Role.STUDENT, ANSWER_RATE)
async def answer(visitor: Visitor, request: Request) -> dict[str, Any]:
    """The reply, which confirms the answer, is sent only once the answer is on the disk."""
    question = visitor.live.id, _id(request), _count(request, "round")
    given = polls.Given(_text(request, "answer"), _count(request, "serial"))
    stored = await visitor.store.write(polls.save_answer, *question, visitor.token, given)
    return stored._asdict()


@action("try by eye", Role.STUDENT, _SLIDER_RATE)
async def try_by_eye(visitor: Visitor, request: Request) -> None:
    value = request.get("value")
    if not isinstance(value, int | float) or not isfinite(value):
        raise Refusal(_NOT_UNDERSTOOD)
    await visitor.live.feature(Asking).show_trial(visitor, value)


@action("list questions", Role.INSTRUCTOR)
async def list_questions(visitor: Visitor, request: Request) -> list[dict[str, Any]]:
    """Here the id is that of a class."""
    return await visitor.store.read(polls.past_questions, _id(request))


@action("read question", Role.INSTRUCTOR)
async def read_question(visitor: Visitor, request: Request) -> dict[str, Any]:
    poll = await visitor.store.read(polls.poll_with_id, _id(request))
    return await asyncio.to_thread(record_part, poll)


@action("hide text", Role.INSTRUCTOR)
async def hide_text(visitor: Visitor, request: Request) -> None:
    text = checked_text(request.get("text"), "An answer", content.LONGEST_ANSWER)
    await visitor.store.write(polls.hide_text, _id(request), text)


async def _put(visitor: Visitor, question: content.Content) -> None:
    await visitor.store.write(polls.put_question, visitor.live.id, question)


def _text(request: Request, name: str) -> str:
    if not isinstance(text := request.get(name, ""), str):
        raise Refusal(_NOT_UNDERSTOOD)
    return text


def _id(request: Request) -> str:
    return checked_text(request.get("id"), "An id", 40)


def _count(request: Request, name: str) -> int:
    if not isinstance(count := request.get(name), int) or not 0 < count < _LARGEST_COUNT:
        raise Refusal(_NOT_UNDERSTOOD)
    return int(count)
