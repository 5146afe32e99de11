"""The kinds of setting that say how a file is read, and how its table is prepared."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from ...datasets import Condition, Reading
from ...datasets.preparation import parse_steps
from ...datasets.reading import CHOICES
from ...engine import Refusal
from .settings import Choice, Count, Setting, Text

READING = tuple(vars(Reading()))
TYPES = ("as_number", "as_date", "as_text")
AFTER_THE_STEPS = ("where", "without", "log")
PREPARATION = (*TYPES, "blank", "ordinal", "steps", *AFTER_THE_STEPS)
RESHAPING = (*READING, *TYPES, "ordinal")
"""These change which columns there are, so a lab makes its first choices again."""
MOST_LEFT_OUT, _MOST_STEPS = 5000, 500


class _Clearable(Setting[Any]):
    """An empty text resets the setting to None."""

    def parse(self, texts: Sequence[str]) -> Any:
        return super().parse(texts) if texts[-1] else None


class Option(_Clearable, Choice[Any]):
    def __init__(self, label: str, doc: str, name: str) -> None:
        rules: dict[str, Any] = {"section": "reading", "follows": ["data"], "refits": True}
        super().__init__(label, doc, CHOICES[name], default=None, **rules)


class SheetName(_Clearable, Text):
    """One sheet of a workbook."""


class HeaderRow(_Clearable, Count):
    """The number of the header row."""


class StepList(Setting[Sequence[Any]]):
    """One kind of step in the preparation. A link repeats the setting's name for each."""

    def __init__(self, label: str, doc: str, follows: Sequence[str] = ()) -> None:
        leaders = ["data", "sheet", *follows]
        super().__init__(label, doc, section="preparation", follows=leaders, refits=True)

    @property
    def expects(self) -> str:
        return "a column’s name, with the setting repeated for each"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, list | tuple) and all(isinstance(text, str) for text in value)

    def parse(self, texts: Sequence[str]) -> Any:
        if len(texts) > _MOST_STEPS:
            raise Refusal(f"{self.name} takes up to {_MOST_STEPS} values, not {len(texts):,}.")
        return tuple(dict.fromkeys(self.from_text(text) for text in texts if text)) or None

    def to_texts(self, value: Any) -> list[str]:
        return list(value)


class Conditions(StepList):
    @property
    def expects(self) -> str:
        return "a condition like age>=18, with the setting repeated for each"

    def from_text(self, text: str) -> Any:
        return str(Condition.of(text))


class MissingCodes(Conditions):
    @property
    def expects(self) -> str:
        return "a column and a value like score=-999, with the setting repeated for each"

    def from_text(self, text: str) -> Any:
        Condition.of(text).require_value()
        return super().from_text(text)


class Scales(StepList):
    @property
    def expects(self) -> str:
        return "answers from the lowest to the highest, like Bad|Fair|Good"


class OrderedSteps(StepList):
    """New columns, reshaping, and the filters that came before them. Their order matters."""

    @property
    def expects(self) -> str:
        return "a formula like bmi = weight / height^2, with the setting repeated for each step"

    def parse(self, texts: Sequence[str]) -> Any:
        return tuple(step.text for step in parse_steps([t for t in texts if t.strip()])) or None


class RowNumbers(StepList):
    """Rows, counted from 1."""

    @property
    def expects(self) -> str:
        return f"up to {MOST_LEFT_OUT:,} row numbers, such as 3,7-9"

    def accepts(self, value: Any) -> bool:
        return len(value) <= MOST_LEFT_OUT and all(isinstance(row, int) for row in value)

    def parse(self, texts: Sequence[str]) -> Any:
        rows: set[int] = set()
        for text in filter(None, ",".join(texts).replace(" ", "").split(",")):
            if not (ends := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", text)):
                raise self._refusal(text)
            run = range(int(ends[1]), int(ends[2] or ends[1]) + 1)
            rows.update(run[: MOST_LEFT_OUT + 1])
            if not run:
                raise self._refusal(text)
            if len(rows) > MOST_LEFT_OUT:
                raise Refusal(
                    f"You can leave out up to {MOST_LEFT_OUT:,} rows by hand. To leave out more, "
                    "use a filter."
                )
        return tuple(sorted(rows)) or None

    def to_texts(self, value: Any) -> list[str]:
        runs = [
            [row for _, row in run]
            for _, run in groupby(enumerate(value), lambda pair: pair[1] - pair[0])
        ]
        return [",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)]
