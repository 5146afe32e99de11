"""The kinds of setting. Each knows its bounds, and its spelling in a link or on a command line."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeVar
from unicodedata import normalize

import numpy as np
import param

from ...engine import Refusal
from ...engine.arrays import as_floats
from ...engine.errors import listed, quoted
from .graph import Function

LONGEST_NAME = 5000

_Value = TypeVar("_Value")
Section = Literal["main", "data", "more", "views", "plot", "reading", "preparation"]
IN_THE_PANEL = ("main", "data", "more")
LAST = 1
"""The `precedence` of a setting whose control stands after those that a view declares."""

Fields = Mapping[str, Sequence[str]]
"""Settings as a link spells them: each name with its texts."""


class Default(list[str]):
    """The texts of a field that nobody asked for. It implies nothing, and the data may lower it."""


def text_of(fields: Fields, name: str) -> str:
    """Return the last text of a field, or a blank if there is none."""
    return (fields.get(name) or [""])[-1]


def asked_for(fields: Fields) -> set[str]:
    return {name for name, texts in fields.items() if not isinstance(texts, Default)}


class Setting(param.Parameter[_Value]):
    """One setting of a lab, stated once for the controls, the link and the command line.

    optional: it takes None although it has a default.
    section: where the page shows its control. "plot" is for one that only a tap or a click sets,
        and the data page has those of "reading" and "preparation".
    refits: it changes what is plotted, and not just the fit, so the axes start afresh.

    These rules tie it to other settings. Values that are set in the same change win over them.

    follows: it returns to its default when one of these changes.
    implies: setting it sets these too.
    swaps: if it takes this other setting's value, that one takes its old value.
    replaced_by: while one of these has a value, its own does not count, but its control stays.

    These are functions that read settings and stages by name, as a stage does.

    first: it returns the value to start from, whenever the setting is None.
    ceiling: it returns the largest count that these data allow, or None. A larger value comes down
        to it, unless the user asks for that value outright.
    when: it returns False if the setting has no effect on these data, although a stage reads it.
    dormant: it returns True while the value has no effect, but the control must stay.
    """

    # Each kind is also one of param's own, and two bases cannot both add slots.
    __slots__ = ("__dict__",)

    def __init__(
        self,
        label: str,
        doc: str,
        *,
        default: _Value | None = None,
        optional: bool = False,
        section: Section = "main",
        refits: bool = False,
        follows: Sequence[str] = (),
        implies: Mapping[str, object] | None = None,
        swaps: str = "",
        replaced_by: Sequence[str] = (),
        first: Function | None = None,
        ceiling: Function | None = None,
        when: Function | None = None,
        dormant: Function | None = None,
        **for_param: Any,
    ) -> None:
        self.section, self.refits = section, refits
        self.first, self.ceiling, self.when, self.dormant = first, ceiling, when, dormant
        self.follows, self.implies = tuple(follows), dict(implies or {})
        self.swaps, self.replaced_by = swaps, tuple(replaced_by)
        for_param["allow_None"] = optional or default is None
        super().__init__(default=default, label=label, doc=doc, **for_param)

    def __getstate__(self) -> dict[str, Any]:
        """A copy must not share its options with the original."""
        return super().__getstate__() | {"__dict__": dict(vars(self))}

    @property
    def expects(self) -> str:
        """The values that it takes, in words."""
        raise NotImplementedError

    def accepts(self, value: Any) -> bool:
        raise NotImplementedError

    def from_text(self, text: str) -> Any:
        """Parse one text, or raise ValueError."""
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

    def to_texts(self, value: Any) -> list[str]:
        """The texts that `parse` turns back into this value."""
        return [serialize(value)]

    def from_value(self, value: Any) -> Any:
        """Return the setting's own form of a value that was given in Python."""
        if value is None:
            self._validate(None)
            return None
        if isinstance(value, str) or not isinstance(value, Iterable):
            return self.parse([serialize(value)])
        return self.parse([serialize(item) for item in value] or [""])

    def for_param(self, value: Any) -> Any:
        """Return the value as the lab's attribute holds it."""
        return value

    def is_unusual(self, value: Any) -> bool:
        """Return whether a link must keep this value even while it has no effect."""
        return value not in (None, self.default)

    def _validate(self, value: Any) -> None:
        self._validate_value(value, self.allow_None)

    def _validate_value(self, value: Any, allow_None: bool | None = None) -> None:
        if not (self.allow_None if value is None else self.accepts(value)):
            raise self._refusal(str(value))

    def _refusal(self, text: str) -> Refusal:
        return Refusal(f"{self.name} must be {self.expects}, not {quoted(text)}.")


def serialize(value: object) -> str:
    """Return one value as a link states it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple | list):
        return ",".join(map(serialize, value))
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def parse_number(text: str) -> float:
    """Parse a number, including the forms that the page prints.

    >>> parse_number("−1,500.5"), parse_number("3.5×10⁻⁴")
    (-1500.5, 0.00035)
    """
    with_exponent = re.sub("×10(?=[⁻⁰¹²³⁴-⁹])", "e", text.strip())
    plain = normalize("NFKC", with_exponent).replace("−", "-")
    is_grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", plain)
    return float(plain.replace(",", "") if is_grouped else plain)


def _whole(text: str) -> float:
    value = parse_number(text)
    return int(value) if value.is_integer() else value


def parse_place(text: str) -> float:
    if re.fullmatch(r"\d{4}-\d\d(-\d\d([ T][\d:.]+)?)?", text.strip()):
        return float(as_floats(np.datetime64(text.strip(), "ms"))[0])
    return parse_number(text)


class _OneOf(Setting[_Value]):
    """One of a few values, each with the label that the page shows."""

    options: Mapping[_Value, str]

    @property
    def expects(self) -> str:
        return listed([serialize(option) for option in self.options], "or")

    def accepts(self, value: Any) -> bool:
        return any(value == option for option in self.options)

    def from_text(self, text: str) -> Any:
        return {serialize(option): option for option in self.options}.get(text.strip().lower())


class Choice(_OneOf[_Value], param.Selector[_Value]):
    """One of a few values. The first is the default, unless another is given."""

    def __init__(self, label: str, doc: str, options: Mapping[_Value, str], **rest: Any) -> None:
        self.options = options
        rest.setdefault("default", next(iter(options)))
        objects = {title: value for value, title in options.items()}
        super().__init__(label, doc, objects=objects, **rest)


class Flag(_OneOf[bool], param.Boolean[bool]):
    """On or off."""

    def __init__(self, label: str, doc: str, *, default: bool | None, **rest: Any) -> None:
        self.options = {True: "On", False: "Off"}
        super().__init__(label, doc, default=default, **rest)

    def for_param(self, value: Any) -> Any:
        """A checkbox cannot show None, which the flag holds until a view chooses for it."""
        return bool(value)


class Views(Choice[str]):
    """Which of a lab's views is shown."""

    def __init__(self, titles: Mapping[str, str]) -> None:
        super().__init__(
            "View", "The tab of the lab that is shown.", titles, section="views", refits=True
        )


class Ranged(Setting[_Value], param.Number[_Value]):
    """A number between bounds, or the name of one of the `rules` that choose it.

    slider: a function, like `first`, that returns the `SliderRange` for these data, or None.
    """

    def __init__(
        self,
        label: str,
        doc: str,
        low: float,
        high: float,
        *,
        log: bool = False,
        rules: Mapping[str, str] | None = None,
        slider: Function | None = None,
        **rest: Any,
    ) -> None:
        self.low, self.high, self.log, self.rules = low, high, log, dict(rules or {})
        self.slider = slider
        super().__init__(label, doc, bounds=(low, high), **rest)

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
        return parse_number(text)


class Amount(Ranged[Any]):
    """Any number between its bounds."""


class Count(Ranged[Any], param.Integer[Any]):
    """A whole number."""

    @property
    def numbers(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def accepts_number(self, value: Any) -> bool:
        return isinstance(value, int | np.integer) and super().accepts_number(value)

    def number_from(self, text: str) -> Any:
        return _whole(text)


def plane_settings(
    noun: str, high: int, follows: Sequence[str], ceilings: tuple[Function, Function]
) -> tuple[Count, Count]:
    """The settings `across` and `up`: which two of several axes a plot shows."""

    def count(axis: str, default: int, other: str) -> Count:
        doc = f"The {noun.lower()} to plot on the {axis} axis."
        rules: dict[str, Any] = {
            "follows": follows,
            "swaps": other,
            "ceiling": ceilings[default - 1],
        }
        return Count(
            f"{noun} on {axis} axis",
            doc,
            1,
            high,
            default=default,
            section="more",
            refits=True,
            **rules,
        )

    return count("x", 1, "up"), count("y", 2, "across")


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
        return parse_place(text)


class Bound(Position):
    """A place that may be left blank."""

    def parse(self, texts: Sequence[str]) -> Any:
        return super().parse(texts) if texts[-1].strip() else None


class SampleSize(Bound):
    """A sample size that the user must give, because the table does not show it."""

    def __init__(self, label: str, doc: str, **rest: Any) -> None:
        super().__init__(label, doc, 3, 10**8, **rest)

    @property
    def numbers(self) -> str:
        return f"a whole number from {self.low} to {self.high:,}"

    def accepts_number(self, value: Any) -> bool:
        return isinstance(value, int) and super().accepts_number(value)

    def number_from(self, text: str) -> Any:
        return _whole(text)


class AnyName(Setting[str]):
    @property
    def expects(self) -> str:
        return f"a name of up to {LONGEST_NAME:,} characters"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) and len(value) <= LONGEST_NAME


class Text(AnyName, param.String[str]):
    """Any name."""


class TextBlock(Text):
    """Some lines that the user types or pastes.

    example: a function, like `first`, that returns what the control shows until then.
    """

    def __init__(self, label: str, doc: str, example: Function, **rest: Any) -> None:
        self.example = example
        super().__init__(label, doc, **rest)

    @property
    def expects(self) -> str:
        return f"a text of up to {LONGEST_NAME:,} characters"

    def parse(self, texts: Sequence[str]) -> Any:
        """A link or a command can also repeat the setting for each line."""
        text = "\n".join(texts)
        return super().parse([text]) if text.strip() else None


class MenuName(AnyName, param.Selector[str]):
    """One of some names that depend on the data. `Lab.menu` lists them."""

    def __init__(self, *labels: Any, **rest: Any) -> None:
        super().__init__(*labels, check_on_set=True, **rest)


class Pick(MenuName):
    """One of the names that the function `menu` returns. It starts on the first."""

    def __init__(self, label: str, doc: str, menu: Function, **rest: Any) -> None:
        self.menu = menu
        super().__init__(label, doc, **rest)
