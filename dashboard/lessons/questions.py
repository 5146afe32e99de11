"""What a step asks, how an answer to it is read, and how that answer is marked."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import floor, log10
from typing import Any, Literal

from ...engine import Refusal
from ..core.formatting import format_decimal
from ..core.lab import Lab
from .reading import Kind, Mistake
from .staging import Paragraph, Staged
from .typed_numbers import read_number

LONGEST_TEXT = 2000
"""The most characters in a free-text answer."""
_ROUNDING = 1e-9
"""An answer exactly at the edge of the tolerance is right, whatever the arithmetic's last digit."""
_DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Question:
    """A question together with its right answer. Only `posed()` may be sent to a student.

    An answer is a text, as `read` returns it: the number of a choice counted from 1, a number, or
    free text. The answer to a task is a lab, which `task_verdict` marks.
    """

    kind: Kind
    words: Sequence[Paragraph]
    choices: Sequence[Sequence[Paragraph]] = ()
    unit: str = ""
    right: float | None = None
    """The right number, or the number of the right choice. It is None if nothing is marked."""
    tolerance: float = 0

    def posed(self) -> dict[str, Any]:
        """Return what a student needs in order to answer."""
        choices = list(self.choices)
        return {"kind": self.kind, "words": list(self.words), "choices": choices, "unit": self.unit}

    def read(self, typed: str) -> str:
        """Return an answer in its standard form. One that is refused does not count as given."""
        if self.kind == "number":
            return f"{read_number(typed, self.unit):.12g}"
        if self.kind == "text":
            return read_text(typed)
        if typed not in [str(k + 1) for k in range(len(self.choices))]:
            raise Refusal("This is not one of the question’s choices.")
        return typed

    def is_right(self, answer: str) -> bool | None:
        """Mark an answer that `read` returned. The mark is None if there is no right answer."""
        if self.right is None:
            return None
        low, high = self.right_range()
        return low <= float(answer) <= high

    def right_range(self) -> tuple[float, float]:
        """Return the lowest and the highest answer that is right."""
        assert self.right is not None
        reach = self.tolerance + _ROUNDING * (abs(self.right) + self.tolerance)
        return self.right - reach, self.right + reach

    def in_words(self, answer: str) -> str:
        """Return an answer that `read` returned, as plain text for people to read."""
        if self.kind == "choice":
            return plain_text(self.choices[int(answer) - 1])
        return self._with_unit(answer.replace("-", "−")) if self.kind == "number" else answer

    def right_in_words(self) -> str:
        """Return the right answer as plain text, such as "12.3 ± 0.5". It may be blank."""
        if self.right is None:
            return ""
        if self.kind == "choice" or not self.tolerance:
            return self.in_words(f"{self.right:.12g}")
        # One digit beyond the tolerance's first, so that the printed range is the marked one.
        places = 1 - floor(log10(self.tolerance))
        right, tolerance = (_trimmed(each, places) for each in (self.right, self.tolerance))
        if self.unit == "%":  # "± 3%" would read as a relative tolerance
            return f"{right}% ± {tolerance} percentage point{'' if tolerance == '1' else 's'}"
        return self._with_unit(f"{right} ± {tolerance}")

    def _with_unit(self, number: str) -> str:
        return number + self.unit if self.unit in ("", "%", "°") else f"{number} {self.unit}"


def question_of(staged: Staged) -> Question | None:
    """Return the question or the task of a step, if it has one."""
    step = staged.step
    if not (kind := step.kind):
        return None
    words = staged.prose(*step.every("ask"), *step.every("task"), *step.every("write"))
    if kind == "choice":
        choices = [staged.prose(choice.words) for choice in step.choices]
        return Question(kind, words, choices, right=staged.right_choice() + 1)
    if kind == "number":
        unit = "".join(entry.text for entry in step.every("unit"))
        right, tolerance = _right_number(staged)
        return Question(kind, words, unit=unit, right=right, tolerance=tolerance)
    return Question(kind, words)


def task_verdict(staged: Staged, lab: Lab) -> Literal["met", "missed", "elsewhere"]:
    """Mark a lab against a step's goal. It is "elsewhere" if it has other data or another view."""
    if not staged.is_set_by(lab):
        return "elsewhere"
    lab.view()  # if the student's settings are refused, that is no mistake of the lesson's
    [goal] = staged.step.every("goal")
    return "met" if staged.is_true(goal, now=lab) else "missed"


def read_text(typed: str) -> str:
    """Return a free-text answer, or refuse one that is blank or too long."""
    # Tidying megabytes of text would take seconds, and they are refused in any case.
    text = without_controls(typed).strip() if len(typed) <= 4 * LONGEST_TEXT else typed
    if not text:
        raise Refusal("Write your answer first.")
    if len(text) > LONGEST_TEXT:
        raise Refusal(
            f"An answer can have up to {LONGEST_TEXT:,} characters, and this one has {len(text):,}."
        )
    return text


def without_controls(typed: str) -> str:
    """Drop the characters that a database refuses, or that would reverse the text around them."""
    text = _DIRECTION_OVERRIDES.sub("", re.sub(r"\r\n?", "\n", typed).replace("\t", " "))
    return "".join(c for c in text if c == "\n" or unicodedata.category(c) not in ("Cc", "Cs"))


def plain_text(paragraphs: Sequence[Paragraph]) -> str:
    return " ".join("".join(text for _, text in paragraph) for paragraph in paragraphs)


def _right_number(staged: Staged) -> tuple[float, float]:
    """Return the right answer to a numeric question, and its absolute tolerance."""
    [number], [within] = staged.step.every("number"), staged.step.every("within")
    right = staged.number(number)
    tolerance = staged.number(replace(within, text=within.text.removesuffix("%")))
    if tolerance < 0:
        raise Mistake(staged.lesson.file, within.line, "A tolerance cannot be negative.")
    return right, abs(right) * tolerance / 100 if within.text.endswith("%") else tolerance


def _trimmed(number: float, places: int) -> str:
    text = format_decimal(number, max(places, 0))
    return text.rstrip("0").rstrip(".") if "." in text else str(text)
