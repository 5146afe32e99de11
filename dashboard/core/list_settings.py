"""Settings that hold several values."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar, TypeVar

from ...engine import Refusal
from .graph import Function
from .settings import LONGEST_NAME, Setting, parse_number, parse_place, serialize

MOST_COMPONENTS, MOST_POSITIONS = 8, 60

_Value = TypeVar("_Value")


class Several(Setting[Sequence[_Value]]):
    """Up to `most` values. A link repeats the setting's name for each.

    `from_text` gives a sequence of one.
    """

    most: ClassVar[int]

    def from_value(self, value: Any) -> Any:
        is_empty = isinstance(value, list | tuple) and not value
        return super().from_value(None if is_empty else value)

    def parse(self, texts: Sequence[str]) -> Any:
        if len(texts) > self.most:
            raise Refusal(f"{self.name} takes up to {self.most} values, not {len(texts):,}.")
        return tuple(Setting.parse(self, [text])[0] for text in texts)


class Positions(Several[float]):
    """Places on the x axis."""

    most = MOST_POSITIONS

    @property
    def expects(self) -> str:
        return f"up to {MOST_POSITIONS} numbers or dates, with the setting repeated for each"

    def accepts(self, value: Any) -> bool:
        return 0 < len(value) <= MOST_POSITIONS and all(abs(at) <= 1e60 for at in value)

    def from_text(self, text: str) -> Any:
        return (parse_place(text),)

    def to_texts(self, value: Any) -> list[str]:
        return [serialize(float(at)) for at in value]


class TypedPositions(Positions):
    """Places on the x axis that the user types, with commas or spaces between them.

    typed: a function, like `first`, that returns the values as the control spells them.
    """

    def __init__(self, label: str, doc: str, typed: Function, **rest: Any) -> None:
        self.typed = typed
        super().__init__(label, doc, **rest)

    @property
    def expects(self) -> str:
        return f"up to {MOST_POSITIONS} numbers or dates such as 2024-03-31, separated by commas"

    def parse(self, texts: Sequence[str]) -> Any:
        # A space before a time of day is part of a date.
        parts = re.split(r"[,;]|\s(?!\d\d:)", ",".join(texts))
        return super().parse([part for part in parts if part.strip()]) or None


class NormalComponents(Several[tuple[float, float, float]]):
    """Normal components, each as WEIGHT,MEAN,SD."""

    most = MOST_COMPONENTS

    @property
    def expects(self) -> str:
        return (
            f"up to {MOST_COMPONENTS} components, each with a weight from 0.001 to 1,000, a mean "
            "from -100 to 100 and a standard deviation from 0.01 to 100, such as 0.5,-1,0.4"
        )

    def accepts(self, value: Any) -> bool:
        return 0 < len(value) <= MOST_COMPONENTS and all(
            1e-3 <= weight <= 1e3 and abs(mean) <= 100 and 0.01 <= sd <= 100
            for weight, mean, sd in value
        )

    def from_text(self, text: str) -> Any:
        weight, mean, sd = map(parse_number, text.split(","))
        return ((weight, mean, sd),)

    def to_texts(self, value: Any) -> list[str]:
        return [serialize(component) for component in value]


class Factors(Setting[Sequence[str]]):
    """Factors that the user declares, each as NAME, NAME:COUNT or NAME:LABEL,LABEL.

    A link repeats the setting for each factor, and gives "" for none. Two functions, like `first`,
    fill its control.

    menu: it returns the designs that one click chooses, as labels with their texts.
    example: it returns each declared factor's name, with the labels of its levels.
    """

    def __init__(
        self, label: str, doc: str, menu: Function, example: Function, **rest: Any
    ) -> None:
        self.menu, self.example = menu, example
        super().__init__(label, doc, **rest)

    @property
    def expects(self) -> str:
        return "auto, or a factor such as time, time:3 or time:pre,post, repeated for each factor"

    def accepts(self, value: Any) -> bool:
        is_list = isinstance(value, list | tuple) and all(isinstance(text, str) for text in value)
        return is_list and sum(map(len, value)) <= 4 * LONGEST_NAME

    def parse(self, texts: Sequence[str]) -> Any:
        given = tuple(text for text in texts if text.strip().lower() not in ("", "none", "false"))
        if not self.accepts(given):
            raise self._refusal(given[0])
        return given

    def to_texts(self, value: Any) -> list[str]:
        return list(value) or [""]

    def is_unusual(self, value: Any) -> bool:
        return bool(value)
