"""Questions about an ambiguous file, and the settings that answer them."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..engine import Notice, Refusal
from ..engine.errors import MOST_NAMES, listed


@dataclass(frozen=True)
class Question(Notice):
    """A notice that the user answers by choosing one value of a reading option."""

    option: str = ""
    answers: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The option's values, each with what it means."""
    lines: Mapping[int, Sequence[str]] = field(default_factory=dict, hash=False)
    """Some first lines of the file by their numbers, if the answer is one of those numbers."""

    def __str__(self) -> str:
        ways = [
            f"{shlex.quote(f'{self.option}={value}')} ({meaning})"
            for value, meaning in self.answers.items()
        ]
        return f"{self.message} Add the setting {listed(ways, 'or')}."


@dataclass(frozen=True)
class Hint(Notice):
    """A notice that goes away if these `values` are added to a setting that holds a list."""

    option: str = ""
    values: tuple[str, ...] = ()
    meaning: str = ""

    def __str__(self) -> str:
        words = shlex.join(f"{self.option}={value}" for value in self.values[:MOST_NAMES])
        return f"{self.message} To {self.meaning}, add {words}."


@dataclass(frozen=True)
class Referral(Notice):
    """A notice that another `lab` suits these data better, with the columns to open it on."""

    lab: str = ""
    meaning: str = ""
    settings: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        return f"{self.message} To {self.meaning}, use the {self.lab} lab."


class Ambiguity(Refusal):
    """The file can be read in more than one way, and nothing in it says which is right."""

    def __init__(self, question: Question, *others: Question) -> None:
        """Answering one of the `others`, such as by choosing another sheet, also resolves it."""
        super().__init__(" ".join(map(str, (question, *others))))
        self.question, self.others = question, others
