"""One step of a student's homework. The store says how it was answered, and a link never does."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from ....engine import Refusal
from ...core.lab import Lab
from ...core.link import Link
from ...lessons.questions import Question, plain_text, question_of, task_verdict, without_controls
from ...lessons.staging import Staged
from ...page.lesson_progress import ELSEWHERE, LessonProgress
from ..limits import Allowance
from .plan import right_answer_of, settings_in_words
from .work import Answer, Mark, Work

_MARKS: Mapping[bool | None, Mark] = {True: "right", False: "wrong", None: "written"}
_REVEALED_AT_THE_CLOSE = "You will see the right answer when your instructor closes the homework."


class HomeworkProgress(LessonProgress):
    def __init__(
        self, staged: Staged, work: Work, keep: Callable[[Answer], Work], allowance: Allowance
    ) -> None:
        """`keep` stores an answer to this step, unless it already has one."""
        super().__init__(staged)
        self._keep, self._allowance = keep, allowance
        self._take_work(work)

    @property
    def is_withheld(self) -> bool:
        return not self._work.is_revealed(self.staged.index)

    def goes_with(self, link: Link) -> bool:
        """A link may be for a step that is not open yet, or hold another student's work."""
        if link.answer and not self.answer:
            return False
        own = self.staged.link(self.staged.start).fields
        return link.lesson == self.place and link.fields.get("seed") == own.get("seed")

    def take_answer(self, answer: str) -> None:
        pass

    def respond(self, typed: str) -> bool:
        if not (question := self._open_question()):
            return False
        try:
            given, self._problem = question.read(typed), ""
        except Refusal as refusal:
            self._problem = str(refusal)
            return False
        self._save(question, _MARKS[question.is_right(given)], given, question.in_words(given))
        return bool(self.answer)

    def check(self, lab: Lab) -> bool:
        """A task is submitted once, since a verdict on each try would reveal the answer."""
        if not (question := self._open_question()) or question.kind != "task":
            return False
        if (verdict := task_verdict(self.staged, lab)) == "elsewhere":
            raise Refusal(ELSEWHERE)
        start = self.staged.lab(self.staged.start).fields()
        changes = {name: texts for name, texts in lab.fields().items() if texts != start.get(name)}
        if lab.fields() == start:
            raise Refusal("You have not changed any setting yet, so nothing was submitted.")
        settings = settings_in_words(changes)
        self._save(question, _MARKS[verdict == "met"], settings, settings)
        return self.answer == "shown"

    def give_up(self) -> bool:
        if not (question := self._open_question()):
            return False
        self._save(question, "skipped", "", "")
        return bool(self.answer)

    def panel(self) -> dict[str, Any]:
        panel = super().panel()
        panel["homework"] = progress_of(self._work)
        if "mistake" in panel or not self.staged.step.kind or self._is_open:
            return panel
        stored, kind = self._stored, self.staged.step.kind
        panel |= {"is_open": False, "verdict": self._verdict_in_words(panel["verdict"])}
        if stored and kind == "choice" and self.is_withheld:
            numbered = enumerate(panel["choices"], start=1)
            panel["choices"] = [
                [w, "chosen" if str(k) == stored.given else ""] for k, (w, _) in numbered
            ]
        elif stored and kind != "choice":
            box = panel.get("box", {"kind": "text", "unit": "", "problem": "", "right": ""})
            panel["box"] = box | {"given": stored.words}
        return panel

    @property
    def _stored(self) -> Answer | None:
        return self._work.answers.get(self.staged.index)

    @property
    def _is_open(self) -> bool:
        return self._work.assignment.is_open and not self._stored

    def _open_question(self) -> Question | None:
        self._allowance.spend()
        return question_of(self.staged) if self._is_open else None

    def _save(self, question: Question, mark: Mark, given: str, words: str) -> None:
        right = right_answer_of(self.staged, question)
        texts = (given, words, plain_text(question.words), right)
        given, words, asked, right = map(without_controls, texts)
        self._take_work(self._keep(Answer(mark, given, words, asked, right, time.time())))

    def _take_work(self, work: Work) -> None:
        self._work, self._problem = work, ""
        stored, kind = self._stored, self.staged.step.kind
        if self.is_withheld or not kind:
            return
        if not stored or stored.mark == "skipped":
            self._verdict = "shown"
        elif kind == "task":
            self._verdict = "met" if stored.mark == "right" else "shown"
        else:
            self._verdict, self._given = stored.mark, stored.given

    def _verdict_in_words(self, revealed: list[str]) -> list[str]:
        mark = self._stored.mark if self._stored else "skipped"
        if mark == "written":
            return ["written", "Your answer is saved for your instructor to read."]
        if self.is_withheld:
            done = "You skipped this question." if mark == "skipped" else "Your answer is saved."
            return ["saved", f"{done} {_REVEALED_AT_THE_CLOSE}"]
        if mark == "skipped":
            return ["shown", "You did not answer this question."]
        is_missed_task = mark == "wrong" and self.staged.step.kind == "task"
        return (
            ["wrong", "Not correct. The lab now shows a solution."] if is_missed_task else revealed
        )


def progress_of(work: Work) -> dict[str, Any]:
    """Return how far a student has come. A mark that is not yet revealed is only "saved"."""

    def mark_of(index: int) -> str:
        if not (answer := work.answers.get(index)):
            return ""
        is_secret = answer.mark in ("right", "wrong") and not work.is_revealed(index)
        return "saved" if is_secret else answer.mark

    return {
        "class_name": work.assignment.class_name,
        "is_open": work.assignment.is_open,
        "reveals_early": work.assignment.reveals_early,
        "student": {"name": work.student.name, "number": work.student.number},
        "marks": [mark_of(index) for index in range(len(work.assignment.plan))],
        "furthest": work.furthest,
    }
