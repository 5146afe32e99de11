"""The settings that say how a file is read, and how its table is prepared."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import param

from ...datasets import Condition, Reading
from ...datasets.reading import CHOICES
from ...engine import Refusal
from .settings import Choice, Count, Setting, Text

READING = tuple(vars(Reading()))
TYPES = ("as_number", "as_date", "as_text")
PREPARATION = (*TYPES, "blank", "ordinal", "where", "without", "log")
RESHAPING = (*READING, *TYPES, "ordinal")
"""These change which columns there are, so a lab makes its first choices again."""
MOST_LEFT_OUT, _MOST_STEPS = 5000, 500


class _Unsaid(Setting[Any]):
    """A blank takes back what was said."""

    def parse(self, texts: Sequence[str]) -> Any:
        return super().parse(texts) if texts[-1] else None


class Option(_Unsaid, Choice[Any]):
    def __init__(self, label: str, doc: str, name: str) -> None:
        rules: dict[str, Any] = {"section": "reading", "follows": ["data"], "refits": True}
        super().__init__(label, doc, CHOICES[name], default=None, **rules)


class SheetName(_Unsaid, Text):
    """One sheet of a workbook."""


class HeaderRow(_Unsaid, Count):
    """The row of names."""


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

    def serialize(self, value: Any) -> list[str]:
        return list(value)


class Conditions(StepList):
    @property
    def expects(self) -> str:
        return "a condition like age>=18, with the setting repeated for each"

    def from_text(self, text: str) -> Any:
        return str(Condition.of(text))


class Scales(StepList):
    @property
    def expects(self) -> str:
        return "answers from the lowest to the highest, like Bad|Fair|Good"


class RowNumbers(StepList):
    """Rows, counted from 1."""

    @property
    def expects(self) -> str:
        return f"up to {MOST_LEFT_OUT:,} rows’ numbers, like 3,7-9"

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
                    f"Up to {MOST_LEFT_OUT:,} rows can be left out by hand. Use a filter for more."
                )
        return tuple(sorted(rows)) or None

    def serialize(self, value: Any) -> list[str]:
        runs = [
            [row for _, row in run]
            for _, run in groupby(enumerate(value), lambda pair: pair[1] - pair[0])
        ]
        return [",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)]


class TableSettings(param.Parameterized):
    """All start at None: the reader works out what it can, and the table is used as it is read."""

    sheet = SheetName(
        "Sheet", "The workbook’s sheet.", section="reading", follows=["data"], refits=True
    )
    encoding = Option("Encoding", "How the file’s text is stored.", "encoding")
    separator = Option("Separator", "What stands between two cells.", "separator")
    header = HeaderRow(
        "Row of names",
        "The row that holds the columns’ names, or 0 if none does.",
        0,
        1000,
        section="reading",
        follows=["data", "sheet"],
        refits=True,
    )
    decimal = Option("Decimal mark", "It settles numbers like 1,234.", "decimal")
    dates = Option("Dates", "It settles dates like 03/04/2024.", "dates")
    words = Option("Stray words", "What a few words in a column of numbers do.", "words")
    totals = Option("Rows of totals", "What becomes of rows that sum up the others.", "totals")
    censored = Option(
        "Below a limit",
        "What stands for a value like <0.5. A value like >100 becomes its limit.",
        "censored",
    )
    flags = Option("Flagged numbers", "What a number with a flag, like 55.1 e, is.", "flags")
    times = Option("Times", "It settles times like 1:30.", "times")
    na = Option("NA in text", "What NA is in a column of text.", "na")
    likert = Option("Likert answers", "What becomes of answers like Strongly agree.", "likert")

    as_number = StepList("As numbers", "Columns to read as numbers; other cells become blanks.")
    as_date = StepList("As dates", "Columns to read as dates.")
    as_text = StepList("As text", "Columns to read as text.")
    blank = Conditions("Missing", "Cells that count as blanks: score=-999, Q1|Q2=99 or *=99.")
    ordinal = Scales("Order of answers", "The columns that hold these answers are coded 1, 2, 3…")
    where = Conditions("Filter", "Only rows that meet all of these are kept. g=A|B means A or B.")
    without = RowNumbers(
        "Left out",
        "Rows that are left out, counted from the first under the names.",
        ["header", "totals", "n", "seed", "design"],
    )
    log = StepList("Logarithm", "Columns to replace by their natural logarithm.")

    @property
    def reading(self) -> Reading:
        return Reading(**{name: getattr(self, name) for name in READING})

    @property
    def preparation(self) -> dict[str, Any]:
        """The arguments of `prepare`."""
        return {name: value for name in PREPARATION if (value := getattr(self, name))}
