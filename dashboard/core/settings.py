"""The kinds of setting. Each knows its bounds, and its spelling in a link or on a command line."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, TypeVar
from unicodedata import normalize

import numpy as np
import param

from ...engine import Refusal
from ...engine.arrays import as_floats
from ...engine.errors import listed, quoted
from .caching import unsettle

MOST_COMPONENTS, MOST_POSITIONS, LONGEST_NAME = 8, 60, 5000

_Value = TypeVar("_Value")
Section = Literal["main", "data", "more", "views", "plot", "reading", "preparation"]
IN_THE_PANEL = ("main", "data", "more")


class Setting(param.Parameter[_Value]):
    """One setting of a lab, stated once for the controls, the link and the command line.

    None means that the lab chooses. Values set in the same change win over these three rules:

    follows: it returns to its default when one of these changes.
    implies: setting it sets these too.
    swaps: if it takes this other setting's value, that one takes its old value.

    optional: it takes None although it has a default.
    refits: it changes what is plotted, and not just the fit, so the axes start afresh.
    section: where the page shows its control; "plot" is for one that only a tap or a click sets,
        and the data page has those of "reading" and "preparation".
    """

    __slots__ = ("follows", "implies", "refits", "section", "swaps")

    def __init__(
        self,
        label: str,
        doc: str,
        *,
        default: _Value | None = None,
        optional: bool = False,
        section: Section = "main",
        follows: Sequence[str] = (),
        implies: Mapping[str, object] | None = None,
        swaps: str = "",
        refits: bool = False,
    ) -> None:
        self.swaps, self.refits = swaps, refits
        self.section, self.follows, self.implies = section, tuple(follows), dict(implies or {})
        options: dict[str, Any] = {"allow_None": optional, "per_instance": False}
        super().__init__(default, label=label, doc=doc, **options)

    @property
    def expects(self) -> str:
        """The values that it takes, in words."""
        raise NotImplementedError

    def accepts(self, value: Any) -> bool:
        raise NotImplementedError

    def from_text(self, text: str) -> Any:
        """The value that a text spells; ValueError if it spells none."""
        return text

    def parse(self, texts: Sequence[str]) -> Any:
        """The value of a link's field. Of a repeated field, the last counts."""
        try:
            value = self.from_text(texts[-1])
        except ValueError:
            raise self._refusal(texts[-1]) from None
        if not self.accepts(value):
            raise self._refusal(texts[-1])
        return value

    def serialize(self, value: Any) -> list[str]:
        """The texts that `parse` turns back into this value."""
        return [serialize(value)]

    def _post_setter(self, obj: Any, val: Any) -> None:
        if obj is not None:
            unsettle(obj)

    def _validate_value(self, value: Any, allow_None: bool) -> None:
        if not (allow_None if value is None else self.accepts(value)):
            raise self._refusal(str(value))

    def _refusal(self, text: str) -> Refusal:
        return Refusal(f"{self.name} must be {self.expects}, not {quoted(text)}.")


def serialize(value: object) -> str:
    """One value as it stands in a link."""
    if isinstance(value, bool):
        return str(value).lower()
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def _number(text: str) -> float:
    """Also in the forms that the page prints.

    >>> _number("−1,500.5"), _number("3.5×10⁻⁴")
    (-1500.5, 0.00035)
    """
    with_exponent = re.sub("×10(?=[⁻⁰¹²³⁴-⁹])", "e", text.strip())
    plain = normalize("NFKC", with_exponent).replace("−", "-")
    is_grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", plain)
    return float(plain.replace(",", "") if is_grouped else plain)


def _whole(text: str) -> float:
    value = _number(text)
    return int(value) if value.is_integer() else value


def _place(text: str) -> float:
    if re.fullmatch(r"\d{4}-\d\d(-\d\d([ T][\d:.]+)?)?", text.strip()):
        return float(as_floats(np.datetime64(text.strip(), "ms"))[0])
    return _number(text)


class Choice(Setting[_Value]):
    """One of a few values, each with the label that the page shows."""

    __slots__ = ("options",)

    def __init__(self, label: str, doc: str, options: Mapping[_Value, str], **rest: Any) -> None:
        self.options = options
        rest.setdefault("default", next(iter(options)))
        super().__init__(label, doc, **rest)

    @property
    def expects(self) -> str:
        return listed([serialize(option) for option in self.options], "or")

    def accepts(self, value: Any) -> bool:
        return any(value == option for option in self.options)

    def from_text(self, text: str) -> Any:
        return {serialize(option): option for option in self.options}.get(text.strip().lower())


class Flag(Choice[bool]):
    """On or off."""

    def __init__(self, label: str, doc: str, *, default: bool | None, **rest: Any) -> None:
        super().__init__(label, doc, {True: "On", False: "Off"}, default=default, **rest)


class Views(Choice[str]):
    """Which of a lab's named views is shown. Each has a title and a lead."""

    __slots__ = ("leads",)

    def __init__(self, views: Mapping[str, tuple[str, str]]) -> None:
        self.leads = {name: lead for name, (_, lead) in views.items()}
        titles = {name: title for name, (title, _) in views.items()}
        super().__init__("View", "The view that is shown.", titles, section="views", refits=True)


class Ranged(Setting[_Value]):
    """A number between bounds, or the name of one of the `rules` that choose it."""

    __slots__ = ("high", "log", "low", "rules")

    def __init__(
        self,
        label: str,
        doc: str,
        low: float,
        high: float,
        *,
        log: bool = False,
        rules: Mapping[str, str] | None = None,
        **rest: Any,
    ) -> None:
        self.low, self.high, self.log, self.rules = low, high, log, dict(rules or {})
        super().__init__(label, doc, **rest)

    @property
    def expects(self) -> str:
        return listed([self.numbers, *self.rules], "or")

    @property
    def numbers(self) -> str:
        """The numbers that it takes, in words."""
        return f"a number from {self.low:g} to {self.high:g}"

    def accepts(self, value: Any) -> bool:
        return value in self.rules if isinstance(value, str) else self.accepts_number(value)

    def accepts_number(self, value: Any) -> bool:
        is_number = isinstance(value, int | float | np.number) and not isinstance(value, bool)
        return is_number and bool(self.low <= value <= self.high)

    def from_text(self, text: str) -> Any:
        return rule if (rule := text.strip().lower()) in self.rules else self.number_from(text)

    def number_from(self, text: str) -> Any:
        return _number(text)


class Amount(Ranged[Any]):
    """Any number between its bounds."""


class Count(Ranged[Any]):
    """A whole number."""

    @property
    def numbers(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def accepts_number(self, value: Any) -> bool:
        return isinstance(value, int | np.integer) and super().accepts_number(value)

    def number_from(self, text: str) -> Any:
        return _whole(text)


def plane_settings(noun: str, most: int, follows: Sequence[str]) -> tuple[Count, Count]:
    """The settings `across` and `up`: which two of several axes a plot shows."""

    def count(label: str, axis: str, default: int, other: str) -> Count:
        doc = f"The {noun.lower()} on the {axis} axis."
        rules: dict[str, Any] = {"follows": follows, "swaps": other, "refits": True}
        return Count(f"{noun} {label}", doc, 1, most, default=default, section="more", **rules)

    return count("across", "x", 1, "up"), count("up", "y", 2, "across")


class StepCount(Count):
    """How far a process has come. The page offers to step, play and reset it."""


class Seed(Count):
    """The seed of a simulation. The page offers the next one as a new sample."""


class Positive(Ranged[float | str]):
    """A positive number in the data's units, or the name of a rule that chooses it."""

    def __init__(self, label: str, doc: str, rules: Mapping[str, str], **rest: Any) -> None:
        super().__init__(label, doc, 1e-250, 1e250, log=True, rules=rules, **rest)

    @property
    def numbers(self) -> str:
        return "a number above 0"


class Position(Amount):
    """A place on the x axis. A date is kept as days since 1970-01-01."""

    def __init__(
        self, label: str, doc: str, low: float = -1e60, high: float = 1e60, **rest: Any
    ) -> None:
        super().__init__(label, doc, low, high, **rest)

    @property
    def numbers(self) -> str:
        return "a number, or a date like 2024-03-31"

    def number_from(self, text: str) -> Any:
        return _place(text)


class Bound(Position):
    """A place that may be left blank."""

    def parse(self, texts: Sequence[str]) -> Any:
        return super().parse(texts) if texts[-1].strip() else None


class SampleSize(Bound):
    """A number of rows that only the user can know."""

    def __init__(self, label: str, doc: str, **rest: Any) -> None:
        super().__init__(label, doc, 3, 10**8, **rest)

    @property
    def numbers(self) -> str:
        return f"a whole number from {self.low} to {self.high:,}"

    def accepts_number(self, value: Any) -> bool:
        return isinstance(value, int) and super().accepts_number(value)

    def number_from(self, text: str) -> Any:
        return _whole(text)


class Several(Setting[Sequence[_Value]]):
    """Up to `most` values. A link repeats the setting's name for each.

    `from_text` gives a sequence of one.
    """

    most: ClassVar[int]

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
        return (_place(text),)

    def serialize(self, value: Any) -> list[str]:
        return [serialize(float(at)) for at in value]


class NormalComponents(Several[tuple[float, float, float]]):
    """Normal components, each as WEIGHT,MEAN,SD."""

    most = MOST_COMPONENTS

    @property
    def expects(self) -> str:
        return (
            f"up to {MOST_COMPONENTS} components, each a weight from 0.001 to 1,000, a mean from "
            "-100 to 100 and an sd from 0.01 to 100, like 0.5,-1,0.4"
        )

    def accepts(self, value: Any) -> bool:
        return 0 < len(value) <= MOST_COMPONENTS and all(
            1e-3 <= weight <= 1e3 and abs(mean) <= 100 and 0.01 <= sd <= 100
            for weight, mean, sd in value
        )

    def from_text(self, text: str) -> Any:
        weight, mean, sd = map(_number, text.split(","))
        return ((weight, mean, sd),)

    def serialize(self, value: Any) -> list[str]:
        return [",".join(map(serialize, component)) for component in value]


class Text(Setting[str]):
    """Any name."""

    @property
    def expects(self) -> str:
        return f"a name of up to {LONGEST_NAME:,} characters"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) and len(value) <= LONGEST_NAME


class Pick(Text):
    """One of the names that the lab's `menus` offer for it."""
