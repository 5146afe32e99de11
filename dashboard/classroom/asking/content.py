"""What is put to the room: a lesson's question, one typed on the spot, or a choice by eye."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from string import ascii_uppercase
from typing import Any, Self

from ....engine import Refusal
from ...lessons.library import place_named
from ...lessons.questions import Question, question_of
from ...lessons.staging import Paragraph, Staged
from ...lessons.typed_numbers import read_number
from ..limits import checked_text
from .eye_tasks import eye_task, sample_link

LONGEST_QUESTION, LONGEST_CHOICE, MOST_CHOICES, LONGEST_ANSWER = 300, 100, 8, 200
_LARGEST_NUMBER = 1e100
_PLUS_MINUS = re.compile(r"±|\+/?-")


@dataclass(frozen=True)
class Content:
    """A question with all that is revealed later. Only `posed()` may be sent before then."""

    question: Question
    context: Sequence[Paragraph] = ()
    """The text of a lesson's step, which the question may refer to."""
    place: str = ""
    """That step, as it stands in a link."""
    explanation: Sequence[Paragraph] = ()
    feedback: Mapping[str, Sequence[Paragraph]] = field(default_factory=dict)
    """The lesson's words for each wrong choice. Those for any wrong number have a blank key."""
    sample: str = ""
    """The link of the sample on which the class chooses by eye."""
    candidates: Sequence[float] = ()
    """The values from which it chooses."""

    @property
    def kind(self) -> str:
        return "eye" if self.sample else self.question.kind

    @property
    def has_answer(self) -> bool:
        """Whether there is anything to reveal after the tally."""
        return bool(self.sample or self.place) or self.question.right is not None

    def posed(self) -> dict[str, Any]:
        around = {"kind": self.kind, "context": list(self.context), "place": self.place}
        return self.question.posed() | around

    def read(self, typed: str) -> str:
        """Return a student's answer in its standard form, or refuse it."""
        answer = self.question.read(checked_text(typed, "An answer", LONGEST_ANSWER))
        size = abs(float(answer)) if self.question.kind == "number" else 0
        if size and not 1 / _LARGEST_NUMBER <= size <= _LARGEST_NUMBER:
            raise Refusal("This number is too large, or too close to 0.")
        if self.sample and float(answer) not in self.candidates:
            raise Refusal("This is not one of the slider’s values.")
        return answer

    def with_right_answer(self, typed: str) -> Self:
        """Take the letter of the right choice, or a number with any tolerance, as in "3 ± 0.5".

        No refusal quotes what was typed, because the presenter's screen is projected.
        """
        typed, question = typed.strip(), self.question
        if question.kind == "choice":
            letters = list(ascii_uppercase[: len(question.choices)])
            if typed.upper() not in letters:
                raise Refusal(f"The right answer must be one letter, from A to {letters[-1]}.")
            return replace(self, question=replace(question, right=letters.index(typed.upper()) + 1))
        if question.kind != "number":
            raise Refusal("A text has no right answer, because it is not marked.")
        right, within = [*_PLUS_MINUS.split(typed, maxsplit=1), "0"][:2]
        try:
            number, tolerance = read_number(right), abs(read_number(within, unit="%"))
        except Refusal:
            raise Refusal(
                "The right answer must be a number, with any tolerance after +-, as in 12 +- 0.5."
            ) from None
        if within.endswith("%"):
            tolerance *= abs(number) / 100
        if max(abs(number), tolerance) > _LARGEST_NUMBER:
            raise Refusal("The right answer is too large.")
        return replace(self, question=replace(question, right=number, tolerance=tolerance))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        return cls(**fields | {"question": Question(**fields["question"])})


def of_a_step(place: str) -> Content:
    """Return the question of a lesson's step, with the lesson's numbers filled in."""
    staged = Staged(*place_named(place))
    step, question = staged.step, question_of(staged)
    if not question or question.kind == "task":
        raise Refusal("This step has no question to put to the class.")
    entries = {str(k): choice.feedback for k, choice in enumerate(step.choices, 1)}
    entries = entries or {"": step.get("feedback")}
    return Content(
        question,
        context=staged.prose(*step.every("text")),
        place=f"{staged.lesson.name}.{staged.index + 1}",
        explanation=staged.prose(*step.every("explain")),
        feedback={answer: staged.prose(entry) for answer, entry in entries.items() if entry},
    )


def typed_on_the_spot(kind: str, words: str, choices: Sequence[str], right: str) -> Content:
    """Return a question that the presenter typed. Its words may be blank, if it is asked aloud."""
    text = checked_text(words, "A question", LONGEST_QUESTION) or "What is your answer?"
    options = [*filter(None, (checked_text(each, "A choice", LONGEST_CHOICE) for each in choices))]
    if kind == "choice":
        if not 2 <= len(options) <= MOST_CHOICES:
            raise Refusal(f"Give from 2 to {MOST_CHOICES} choices, each on a line of its own.")
        question = Question("choice", prose(text), [prose(each) for each in options])
    else:
        question = Question("number" if kind == "number" else "text", prose(text))
    content = Content(question)
    return content.with_right_answer(right) if right.strip() else content


def by_eye(link: str) -> Content:
    """Return the task of choosing the smoothness by eye, on the sample of a link."""
    link = sample_link(link)
    sketch = eye_task(link).sketch
    question = Question("number", prose(f"Choose the best {sketch.noun} by eye."))
    context = prose("Move the slider until the curve follows the pattern, but not the noise.")
    return Content(question, context, sample=link, candidates=sketch.candidates.tolist())


def prose(*sentences: str) -> list[Paragraph]:
    """Return plain text as paragraphs. Nothing in it is markup."""
    return [[("", sentence)] for sentence in sentences]
