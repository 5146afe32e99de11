"""The setting `terms`, which holds what was chosen for each term, one choice to an entry."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ....engine.terms.inputs import MOST_PREDICTORS
from ...core.list_settings import Several
from ...core.settings import serialize

KINDS = {
    "smooth": "Smooth",
    "linear": "Linear",
    "cyclic": "Cyclic",
    "categorical": "Categorical",
    "ordered": "Ordered",
    "random": "Random effect",
}
GROUPED, SMOOTHNESS, PAIRED = ("categorical", "ordered"), ("df", "trace", "lam"), ("by", "with")
MOST_DF, MOST_TRACE = 1000, 60
TINY, HUGE = 1e-250, 1e250
_AMOUNTS = {
    "df": (1, MOST_DF),
    "trace": (2, MOST_TRACE),
    "lam": (TINY, HUGE),
    "cyclic": (TINY, HUGE),
}
_NAMING = (*PAIRED, "reference")


class TermChoice(NamedTuple):
    name: str
    how: str
    """One of `KINDS`, `SMOOTHNESS` or `PAIRED`, or "reference"."""
    value: float | str | None = None
    """An amount of smoothness, a period, another column, or the reference category."""

    def __str__(self) -> str:
        return f"{self.name}:{self.how}" + (
            "" if self.value is None else f"={serialize(self.value)}"
        )

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.name, str(self.value)) if self.how in PAIRED else (self.name,)

    @property
    def adds_its_columns(self) -> bool:
        """Whether its columns become predictors. Other choices apply only to those that are."""
        return self.how in (*PAIRED, "cyclic", "random")

    @property
    def is_valid(self) -> bool:
        if isinstance(self.value, str):
            return self.how in _NAMING
        if self.value is None:
            return self.how in KINDS
        return self.how in _AMOUNTS and _AMOUNTS[self.how][0] <= self.value <= _AMOUNTS[self.how][1]

    def among(self, columns: Collection[str]) -> "TermChoice":
        """Return the reading of its text that names these columns. Names can hold colons."""
        fitting = (each for each in _readings(str(self)) if all(c in columns for c in each.columns))
        return next(fitting, self)


def _readings(text: str) -> Iterator[TermChoice]:
    """Yield each way to split a text into a name and a choice, with the longest name first."""
    for colon in reversed([*re.finditer(":", text)]):
        name, (how, equals, value) = text[: colon.start()], text[colon.end() :].partition("=")
        with suppress(ValueError):
            given = None if not equals else value if how in _NAMING else float(value)
            if (choice := TermChoice(name, how, given)).is_valid:
                yield choice


class TermChoices(Several[TermChoice]):
    most = 4 * MOST_PREDICTORS

    def __init__(self) -> None:
        doc = "The type, the interaction and the smoothness of each term that you set by hand."
        super().__init__("Terms", doc, section="plot", follows=["data"])

    @property
    def expects(self) -> str:
        return (
            f"a column name, a colon and one of {', '.join(KINDS)}, cyclic=PERIOD, by=GROUP, "
            f"with=OTHER, reference=CATEGORY, df=NUMBER (1 to {MOST_DF:,}), trace=NUMBER (2 to "
            f"{MOST_TRACE}) or lam=NUMBER, such as Wind:df=4"
        )

    def accepts(self, value: Any) -> bool:
        return all(TermChoice(*choice).is_valid for choice in value)

    def from_text(self, text: str) -> Any:
        for choice in _readings(text):
            return (choice,)
        raise ValueError(text)

    def to_texts(self, value: Any) -> list[str]:
        return [str(TermChoice(*choice)) for choice in value]
