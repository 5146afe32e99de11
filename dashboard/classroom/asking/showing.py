"""What the browsers are told of a question. Its stage alone decides how much that is."""

from typing import Any

from . import eye_views, tally
from .content import Content, prose
from .eye_tasks import eye_task
from .polls import ANSWER, ENDED, MOST_ROUNDS, TALLY, Given, Poll

Part = dict[str, Any]


def question_part(poll: Poll) -> Part:
    """Return what the presenter and every student see. It may compute, for a choice by eye."""
    content = poll.content
    part: Part = content.posed() | {
        "id": poll.id,
        "stage": poll.stage,
        "round": poll.round,
        "may_repeat": poll.round < MOST_ROUNDS,
        "has_answer": content.has_answer,
    }
    if content.sample:
        task = eye_task(content.sample)
        sketch = task.sketch
        stops = [[value, eye_views.value_text(sketch, value)] for value in content.candidates]
        part["slider"] = {"label": sketch.noun.capitalize(), "stops": stops}
        if poll.stage == ANSWER:
            part["slider"]["verdicts"] = eye_views.verdicts(task)
    if poll.stage in (TALLY, ANSWER):
        part |= _results(poll, is_marked=poll.stage == ANSWER, most_texts=tally.MOST_TEXTS)
    return part


def record_part(poll: Poll) -> Part:
    """Return a question's results for the instructor's list, with every text that is not hidden.

    That list may be projected too, so it keeps back the answer of a question that is still up.
    """
    results = _results(poll, is_marked=poll.stage in (ANSWER, ENDED), most_texts=None)
    return results | {"id": poll.id, "kind": poll.content.kind}


def own_answer_part(poll: Poll, given: Given | None) -> Part:
    """Return a student's answer in the present round, with its mark once the answer is shown."""
    if not given:
        return {}
    part = {"id": poll.id, "round": poll.round, **given._asdict()}
    return part | _mark(poll.content, given.answer) if poll.stage == ANSWER else part


def numbers_of(poll: Poll) -> list[list[float]]:
    return [[*map(float, answers)] for answers in poll.answers]


def _mark(content: Content, answer: str) -> Part:
    is_right = content.question.is_right(answer)
    feedback = content.feedback.get(answer if content.kind == "choice" else "", [])
    return {"is_right": is_right, "feedback": [] if is_right else feedback}


def _results(poll: Poll, *, is_marked: bool, most_texts: int | None) -> Part:
    content, rounds = poll.content, poll.answers
    if content.sample:
        task, chosen = eye_task(content.sample), numbers_of(poll)
        if is_marked:
            return {"reading": prose(*eye_views.errors_reading(task, chosen))}
        return {"reading": prose(*eye_views.spread_reading(task.sketch, chosen))}
    question = content.question
    return {
        "tally": tally.tally(
            question, rounds, is_marked=is_marked, hidden=poll.hidden, most_texts=most_texts
        ),
        "reading": prose(*tally.reading(question, rounds, is_marked=is_marked)),
        "explanation": list(content.explanation) if is_marked else [],
    }
