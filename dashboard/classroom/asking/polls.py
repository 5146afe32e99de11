"""The stored questions of a class, their rounds and their answers."""

import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, func, select

from ....engine import Refusal
from ..classes import lock_open_class
from ..databases import insert_into
from ..revisions import announce
from ..schema import live_answers, questions
from .content import Content

QUESTION, ANSWERS = "question", "answers"
"""The topics for a change by the presenter, and for a student's answer."""
OPEN, CLOSED, TALLY, ANSWER, ENDED = "open", "closed", "tally", "answer", "ended"
"""The stages of a question. Only the first takes answers."""
MOST_ROUNDS, MOST_QUESTIONS = 3, 500
TOO_LATE = "The question was closed before this answer arrived, so it was not counted."
_HIDDEN_ROUND = 0
"""The hidden texts are rows of their own in this round, so that no student can replace them."""
_COMES_AFTER = {
    OPEN: (CLOSED, TALLY),
    CLOSED: (OPEN,),
    TALLY: (OPEN, CLOSED),
    ANSWER: (TALLY,),
    ENDED: (OPEN, CLOSED, TALLY, ANSWER),
}


class Given(NamedTuple):
    answer: str
    serial: int
    """It counts the student's changes, so that an answer which was delayed cannot undo a later."""


@dataclass(frozen=True)
class Poll:
    """A question that was put to a class, with the answers so far."""

    id: str
    content: Content
    stage: str
    rounds: Sequence[Mapping[str, Given]]
    """For each round, the answer of each `voter`."""
    hidden: frozenset[str]
    """The texts that the instructor has taken off the screen."""

    @property
    def round(self) -> int:
        return len(self.rounds)

    @property
    def answers(self) -> list[list[str]]:
        return [[given.answer for given in answers.values()] for answers in self.rounds]


def voter(token: str, question_id: str, round_number: int) -> str:
    """Return the key of a student's answer. It is different in every round.

    The student's token is not stored, so nobody can tie this key to a seat or to other answers.
    """
    return sha256(f"live answer {question_id} {round_number} {token}".encode()).hexdigest()[:32]


def put_question(connection: Connection, class_id: str, content: Content) -> None:
    """Open a question, and end any other."""
    lock_open_class(connection, class_id)  # so that two presenters take turns
    count = connection.scalar(select(func.count()).where(questions.c.class_id == class_id)) or 0
    if count >= MOST_QUESTIONS:
        raise Refusal(f"A class can have up to {MOST_QUESTIONS} questions. Start a new class.")
    end_question(connection, class_id)
    row = {"id": secrets.token_hex(8), "class_id": class_id, "number": count + 1, "round": 1}
    row |= {"content": content.to_json(), "stage": OPEN, "asked": time.time()}
    connection.execute(questions.insert().values(row))


def end_question(connection: Connection, class_id: str) -> None:
    """Take any question of a class off the screens."""
    still_up = questions.c.class_id == class_id, questions.c.stage != ENDED
    connection.execute(questions.update().where(*still_up).values(stage=ENDED))
    announce(connection, class_id, QUESTION)


def move_question(
    connection: Connection, class_id: str, question_id: str, seen: int, stage: str, right: str
) -> None:
    """Move a question to a stage. To open it again starts a new round.

    Nothing happens unless it is still in the round that the presenter has `seen`, and in a stage
    that leads to the new one. So a second click, or a click on a second device, does no harm.
    """
    row = _locked(connection, class_id, question_id, is_shared=False)
    if not row or row.round != seen or row.stage not in _COMES_AFTER.get(stage, ()):
        return
    changes: dict[str, Any] = {"stage": stage}
    if stage == OPEN:
        if row.round >= MOST_ROUNDS:
            raise Refusal(f"A question can be asked up to {MOST_ROUNDS} times.")
        changes["round"] = row.round + 1
    if stage == ANSWER and not (content := Content.from_json(row.content)).has_answer:
        changes["content"] = content.with_right_answer(right).to_json()
    connection.execute(questions.update().where(questions.c.id == row.id).values(changes))
    announce(connection, class_id, QUESTION)


def save_answer(
    connection: Connection, class_id: str, question_id: str, number: int, token: str, given: Given
) -> Given:
    """Store a student's answer in the round with this `number`, and return the one that counts.

    An answer that is sent again changes nothing, and is confirmed even if the round has closed.
    """
    # The round cannot close between this reading and the end of the transaction.
    row = _locked(connection, class_id, question_id, is_shared=True)
    if not row:
        raise Refusal(TOO_LATE)
    key = {"question_id": row.id, "round": number, "voter": voter(token, row.id, number)}
    if row.stage == OPEN and row.round == number:
        given = given._replace(answer=Content.from_json(row.content).read(given.answer))
        new = insert_into(connection, live_answers).values(key | given._asdict())
        connection.execute(
            new.on_conflict_do_update(
                index_elements=list(key),
                set_=given._asdict(),
                where=live_answers.c.serial <= given.serial,
            )
        )
        announce(connection, class_id, ANSWERS)
    own = select(live_answers.c.answer, live_answers.c.serial).filter_by(**key)
    if not (stored := connection.execute(own).first()) or stored.serial < given.serial:
        raise Refusal(TOO_LATE)
    return Given(*stored)


def hide_text(connection: Connection, question_id: str, text: str) -> None:
    """Take a text off the screens, whoever sends it later. It still counts as an answer."""
    if class_id := connection.scalar(select(questions.c.class_id).filter_by(id=question_id)):
        row = {"question_id": question_id, "round": _HIDDEN_ROUND, "voter": secrets.token_hex(16)}
        connection.execute(
            live_answers.insert().values(**row, answer=text, serial=1, is_hidden=True)
        )
        announce(connection, class_id, QUESTION)


def present_poll(connection: Connection, class_id: str) -> Poll | None:
    """Return the question that the class has before it, if there is one."""
    up = select(questions).where(questions.c.class_id == class_id, questions.c.stage != ENDED)
    row = connection.execute(up).first()
    return _poll_of(connection, row) if row else None


def poll_with_id(connection: Connection, question_id: str) -> Poll:
    if not (row := connection.execute(select(questions).filter_by(id=question_id)).first()):
        raise Refusal("This question has been deleted, together with its class.")
    return _poll_of(connection, row)


def past_questions(connection: Connection, class_id: str) -> list[dict[str, Any]]:
    """Return the words and the time of each of a class's questions, with the latest first."""
    found = select(questions).filter_by(class_id=class_id).order_by(questions.c.number.desc())
    return [
        {
            "id": row.id,
            "words": Content.from_json(row.content).question.words,
            "asked": row.asked,
            "is_ended": row.stage == ENDED,
        }
        for row in connection.execute(found)
    ]


def _locked(
    connection: Connection, class_id: str, question_id: str, *, is_shared: bool
) -> Row[Any] | None:
    found = select(questions).filter_by(id=question_id, class_id=class_id)
    return connection.execute(found.with_for_update(read=is_shared)).first()


def _poll_of(connection: Connection, row: Row[Any]) -> Poll:
    rounds: list[dict[str, Given]] = [{} for _ in range(row.round)]
    hidden = set()
    answers = connection.execute(select(live_answers).filter_by(question_id=row.id)).all()
    for _, number, key, answer, serial, is_hidden in answers:
        if number != _HIDDEN_ROUND:
            rounds[number - 1][key] = Given(answer, serial)
        if is_hidden:
            hidden.add(answer)
    return Poll(row.id, Content.from_json(row.content), row.stage, rounds, frozenset(hidden))
