"""A student's answer to one step of a lesson, and what the page shows of a step or a recap."""

from typing import Any

from ...engine import Refusal
from ..core.lab import Lab
from ..core.link import Link
from ..lessons.library import lesson_after
from ..lessons.questions import Question, question_of, task_verdict
from ..lessons.reading import Lesson
from ..lessons.staging import Paragraph, Staged, recap_of

ELSEWHERE = "This task uses the step’s own data and view. Choose “Reset step”, and try again."
_VERDICTS = {
    "right": "Correct.",
    "wrong": "Not correct.",
    "written": "Your answer is not marked.",
    "met": "Solved.",
    "missed": "Not yet.",
    "shown": "Here is a solution.",
    "elsewhere": ELSEWHERE,
}
_ANSWER_SHOWN = "Here is the answer."
"""A task has many solutions, but a question has one answer."""
_OF_A_MARK = {True: "right", False: "wrong", None: "written"}
_UNMARKED_ENDS = ("met", "shown", "written")
_OUTLINED = {None: "", "choice": "ask", "number": "ask", "text": "write", "task": "task"}


class LessonProgress:
    def __init__(self, staged: Staged) -> None:
        self.staged = staged
        self.awaits_presenter = False
        """Whether the page is in a class whose presenter has yet to reveal this step's answer."""
        self._given = ""
        """The answer to a question, as `Question.read` returned it."""
        self._verdict = ""
        self._hint: list[Paragraph] = []
        self._problem = ""
        """Why the latest answer could not be read. The question is then still open."""

    @property
    def place(self) -> str:
        """As it stands in a link."""
        return f"{self.staged.lesson.name}.{self.staged.index + 1}"

    @property
    def is_withheld(self) -> bool:
        """Whether the answer must stay hidden. An ordinary step then takes no answer either."""
        return self.awaits_presenter

    @property
    def answer(self) -> str:
        """For a link: the choice, the number, or how the step ended. Blank while it is open.

        A free text is the student's own, so it never goes into a link.
        """
        if self.is_withheld:
            return ""
        return self._verdict if self._verdict in _UNMARKED_ENDS else self._given

    def goes_with(self, link: Link) -> bool:
        """Whether the step may be shown beside a link's lab. If not, it sets up its own."""
        return True

    def take_answer(self, answer: str) -> None:
        """Take a link's `answer`. One that does not fit the step leaves it open."""
        kind = self.staged.step.kind
        if answer == "shown":
            self.give_up()
        elif (kind, answer) in (("task", "met"), ("text", "written")) and not self.is_withheld:
            self._verdict = answer
        elif answer and kind in ("choice", "number"):
            self.respond(answer)
            self._problem = ""

    def respond(self, typed: str) -> bool:
        """Take an answer to the question, and return whether its outcome is now to be shown."""
        if self.answer or self.is_withheld or not (question := question_of(self.staged)):
            return False
        try:
            self._given, self._problem = question.read(typed), ""
        except Refusal as refusal:
            self._problem = str(refusal)
            return False
        self._verdict = _OF_A_MARK[question.is_right(self._given)]
        return True

    def check(self, lab: Lab) -> bool:
        """Mark a lab as the answer to the task, and return whether the solution is now due."""
        staged, self._hint = self.staged, []
        if staged.step.kind != "task" or self.is_withheld:
            return False
        self._verdict = task_verdict(staged, lab)
        if self._verdict == "missed":
            self._hint = staged.prose(*staged.step.every("hint"), now=lab)
        return False

    def give_up(self) -> bool:
        """Reveal the solution or the right answer, and return whether that was done."""
        if self.is_withheld or self._given or not self.staged.step.kind:
            return False
        self._verdict, self._hint, self._problem = "shown", [], ""
        return True

    def panel(self) -> dict[str, Any]:
        """Return what the browser shows of the step, and nothing that is still to be revealed."""
        staged = self.staged
        first, *others = staged.plots or [""]
        frame = outline(staged.lesson) | {
            "index": staged.index,
            "plot": others[-1] if others and self.answer else first,
            "needs_tabs": staged.solution_changes_view,
        }
        try:
            return frame | self._words()
        except Refusal as mistake:
            return frame | {"mistake": str(mistake)}

    def _words(self) -> dict[str, Any]:
        staged, question = self.staged, question_of(self.staged)
        is_open = bool(question) and not self.answer
        verdict = "" if self.is_withheld else self._verdict
        is_answer_shown = verdict == "shown" and staged.step.kind != "task"
        words = {
            "text": staged.prose(*staged.step.every("text")),
            "question": list(question.words) if question else [],
            "choices": [],
            "verdict": [verdict, _ANSWER_SHOWN if is_answer_shown else _VERDICTS.get(verdict, "")],
            "is_open": is_open,
            "feedback": self._feedback() if verdict else [],
            "explanation": [] if is_open else staged.prose(*staged.step.every("explain")),
        }
        return words | self._answer_form(question) if question else words

    def _answer_form(self, question: Question) -> dict[str, Any]:
        """Return the choices, or the box for a typed answer, with the marks once they are due."""
        given = self._given if self.answer else ""
        if question.kind == "choice":
            marks = {given: "wrong", f"{question.right}": "right"} if self.answer else {}
            numbered = enumerate(question.choices, start=1)
            return {"choices": [[words, marks.get(str(k), "")] for k, words in numbered]}
        if question.kind == "task":
            return {}
        box = {"kind": question.kind, "unit": question.unit, "problem": self._problem}
        right = question.right_in_words() if self.answer else ""
        return {"box": box | {"given": given and question.in_words(given), "right": right}}

    def _feedback(self) -> list[Paragraph]:
        step = self.staged.step
        if self._verdict != "wrong":
            return self._hint
        is_choice = step.kind == "choice"
        entry = step.choices[int(self._given) - 1].feedback if is_choice else step.get("feedback")
        return self.staged.prose(entry) if entry else []


def recap_panel(lesson: Lesson) -> dict[str, Any]:
    """Return what the browser shows on a recap page. It adds the student's results itself."""
    after = lesson_after(lesson)
    frame = outline(lesson) | {
        "index": len(lesson.steps),
        "next": [after.name, after.title] if after else [],
    }
    try:
        return frame | {"recap": recap_of(lesson)}
    except Refusal as mistake:
        return frame | {"mistake": str(mistake)}


def outline(lesson: Lesson) -> dict[str, Any]:
    steps = [{"title": step.title, "kind": _OUTLINED[step.kind]} for step in lesson.steps]
    return {"name": lesson.name, "title": lesson.title, "steps": steps}
