"""One visitor's way through a lesson, and the panel that shows it."""

from typing import Any

from ...engine import Refusal
from ..core.lab import Lab
from ..lessons.library import on_offer
from ..lessons.staging import Paragraph, Staged

_VERDICTS = {
    "right": "Right.",
    "wrong": "Not so.",
    "met": "That does it.",
    "missed": "Not yet.",
    "shown": "Here it is.",
    "elsewhere": "This task is about the step’s own data and view. Reset the step, and try again.",
}
_TASK_ENDS = ("met", "shown")


class LessonProgress:
    def __init__(self, staged: Staged) -> None:
        self.staged = staged
        self._chosen: int | None = None
        self._verdict = ""
        self._hint: list[Paragraph] = []

    @property
    def place(self) -> str:
        """As it stands in a link."""
        return f"{self.staged.lesson.name}.{self.staged.index + 1}"

    @property
    def answer(self) -> str:
        """For a link: the number of the choice, or how a task ended. Blank while it is open."""
        if self._chosen is not None:
            return str(self._chosen + 1)
        return self._verdict if self._verdict in _TASK_ENDS else ""

    def take_answer(self, answer: str) -> None:
        """Take a link's `answer`. One that does not fit the step leaves it open."""
        numbers = [str(k + 1) for k in range(len(self.staged.step.choices))]
        if answer in numbers:
            self.choose(numbers.index(answer))
        elif answer in _TASK_ENDS and self.staged.step.get("task"):
            self._verdict = answer

    def choose(self, index: int) -> bool:
        """False if the question is not open."""
        if self._chosen is not None or index not in range(len(self.staged.step.choices)):
            return False
        self._verdict = "right" if index == self.staged.right_choice() else "wrong"
        self._chosen = index
        return True

    def check(self, lab: Lab) -> None:
        staged, self._hint = self.staged, []
        if not (goal := staged.step.get("goal")):
            return
        if not staged.is_set_by(lab):
            self._verdict = "elsewhere"
            return
        lab.view()  # if the visitor's settings are refused, that is no mistake of the lesson's
        self._verdict = "met" if staged.is_true(goal, now=lab) else "missed"
        if self._verdict == "missed":
            self._hint = staged.prose(*staged.step.every("hint"), now=lab)

    def give_up(self) -> None:
        self._verdict, self._hint = "shown", []

    def panel(self) -> dict[str, Any]:
        lesson, step = self.staged.lesson, self.staged.step
        frame = {
            "name": lesson.name,
            "title": lesson.title,
            "steps": [each.title for each in lesson.steps],
            "index": self.staged.index,
            "next": self._next_lesson(),
        }
        try:
            return frame | self._words() | {"is_task": bool(step.get("task"))}
        except Refusal as mistake:
            return frame | {"mistake": str(mistake)}

    def _words(self) -> dict[str, Any]:
        staged, step = self.staged, self.staged.step
        right = None if self._chosen is None else staged.right_choice()
        is_settled = self._verdict not in ("", "missed", "elsewhere")
        is_explained = is_settled or not (step.get("ask") or step.get("task"))
        feedback = None if self._chosen in (None, right) else step.choices[self._chosen].feedback
        return {
            "feedback": staged.prose(feedback) if feedback else [],
            "text": staged.prose(*step.every("text")),
            "question": staged.prose(*step.every("ask"), *step.every("task")),
            "choices": [
                [staged.prose(choice.words), {self._chosen: "wrong", right: "right"}.get(k, "")]
                for k, choice in enumerate(step.choices)
            ],
            "verdict": [self._verdict, _VERDICTS.get(self._verdict, "")],
            "is_open": not is_explained,
            "explanation": staged.prose(*step.every("explain")) if is_explained else self._hint,
        }

    def _next_lesson(self) -> list[str]:
        lesson = self.staged.lesson
        if self.staged.index + 1 < len(lesson.steps):
            return []
        every = [each for each, _ in on_offer()]
        after = (b for a, b in zip(every, every[1:], strict=False) if a.name == lesson.name)
        return next(([each.name, each.title] for each in after), [])
