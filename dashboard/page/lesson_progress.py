"""A student's answer to one step of a lesson, and what the page shows of a step or a recap."""

from typing import Any

from ...engine import Refusal
from ..core.lab import Lab
from ..lessons.library import lesson_after
from ..lessons.reading import Lesson, Step
from ..lessons.staging import Paragraph, Staged, recap_of

_VERDICTS = {
    "right": "Correct.",
    "wrong": "Not correct.",
    "met": "Solved.",
    "missed": "Not yet.",
    "shown": "Here is a solution.",
    "elsewhere": "This task uses the step’s own data and view. Choose “Reset step”, and try again.",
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
        """Take a choice as the answer. Return False if the question is not open."""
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
        """Return what the browser shows of the step, and nothing that is still to be revealed."""
        staged = self.staged
        first, *others = staged.plots or [""]
        frame = _outline(staged.lesson) | {
            "index": staged.index,
            "plot": others[-1] if others and self.answer else first,
            "needs_tabs": staged.solution_changes_view,
        }
        try:
            return frame | self._words()
        except Refusal as mistake:
            return frame | {"mistake": str(mistake)}

    def _words(self) -> dict[str, Any]:
        staged, step = self.staged, self.staged.step
        right, feedback = None, None
        if self._chosen is not None:
            right = staged.right_choice()
            feedback = step.choices[self._chosen].feedback if self._chosen != right else None
        is_open = bool(_kind_of(step)) and not self.answer
        return {
            "text": staged.prose(*step.every("text")),
            "question": staged.prose(*step.every("ask"), *step.every("task")),
            "choices": [
                [staged.prose(choice.words), {self._chosen: "wrong", right: "right"}.get(k, "")]
                for k, choice in enumerate(step.choices)
            ],
            "verdict": [self._verdict, _VERDICTS.get(self._verdict, "")],
            "is_open": is_open,
            "feedback": staged.prose(feedback) if feedback else self._hint,
            "explanation": [] if is_open else staged.prose(*step.every("explain")),
        }


def recap_panel(lesson: Lesson) -> dict[str, Any]:
    """Return what the browser shows on a recap page. It adds the student's results itself."""
    after = lesson_after(lesson)
    frame = _outline(lesson) | {
        "index": len(lesson.steps),
        "next": [after.name, after.title] if after else [],
    }
    try:
        return frame | {"recap": recap_of(lesson)}
    except Refusal as mistake:
        return frame | {"mistake": str(mistake)}


def _outline(lesson: Lesson) -> dict[str, Any]:
    steps = [{"title": step.title, "kind": _kind_of(step)} for step in lesson.steps]
    return {"name": lesson.name, "title": lesson.title, "steps": steps}


def _kind_of(step: Step) -> str:
    return next((key for key in ("ask", "task") if step.get(key)), "")
