"""A lab's settings as controls: which there are, and where each one stands."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from math import ceil, floor
from typing import Any

from ...datasets import BUNDLED, SIMULATIONS, course_tables
from ...engine import Refusal
from ..core.column_settings import ColumnName, ColumnNames, ExtraColumn, GroupName
from ..core.edited_settings import Edit, Entries, EntryList
from ..core.formatting import format_place
from ..core.graph import Function
from ..core.lab import Lab
from ..core.list_settings import MOST_COMPONENTS, Factors, NormalComponents, TypedPositions
from ..core.settings import (
    IN_THE_PANEL,
    Bound,
    Choice,
    Count,
    Fields,
    Flag,
    Position,
    Positive,
    Ranged,
    SampleSize,
    Seed,
    Setting,
    StepCount,
    TextBlock,
    serialize,
)
from ..core.source import DataName
from ..core.view import SliderRange
from ..plots.arranging import shortened
from ..shared.model_settings import SubjectName

Plain = dict[str, Any]
_MOST_SEGMENTS, _LONGEST_IN_A_BOX = 4, 30
_LONGEST_OPTION, _LONGEST_HALF_OPTION = 34, 13
_SIMULATION_LAST = {
    name: rank
    for rank, name in enumerate(
        ("n", "noise", "design", "noise_kind", "rho", "dependence", "seed", "far"), 1
    )
}


def describe(
    lab: Lab, sliders: Mapping[str, SliderRange], only: Collection[str] = ()
) -> tuple[list[Plain], dict[str, Plain]]:
    """Return the controls' specs, which seldom change, and their states, which do on every step."""
    shown = {name: lab.settings()[name] for name in lab.offered()}
    shown = {name: s for name, s in shown.items() if name != "file" and s.section in IN_THE_PANEL}
    shown = {name: s for name, s in shown.items() if name in only or not only}
    with suppress(Refusal):
        if len(lab.table.columns) == 1:  # there is nothing to choose
            shown = {name: s for name, s in shown.items() if not isinstance(s, ColumnName)}
    order = sorted(shown, key=lambda name: _SIMULATION_LAST.get(name, 0))
    specs = [_spec(lab, shown[name]) for name in order]
    values = lab.used()
    states = {n: _state(lab, s, values.get(n), sliders.get(n)) for n, s in shown.items()}
    for name, setting in shown.items():
        if isinstance(setting, Bound | ExtraColumn) and values.get(name, "") != "":
            states[name]["unfold"] = True  # these change the result, and have no default to expect
    return specs, states


def for_a_lesson(specs: Sequence[Plain], wanted: Collection[str]) -> list[Plain]:
    """Return the specs with only a step's controls visible, or else the lab's main ones."""
    shown = wanted or [spec["name"] for spec in specs if spec["section"] == "main"]
    return [
        spec
        | ({"section": "main", "half": False} if spec["name"] in shown else {"section": "more"})
        for spec in specs
    ]


def by_hand(lab: Lab, fields: Fields, sliders: Mapping[str, SliderRange]) -> Fields:
    """A control's change, with those of other settings that go along with it."""
    moved = (sliders[name] for name in fields if name in sliders)
    also = {name: texts for slider in moved for name, texts in slider.also.items()}
    return {**also, **lab.along_with(fields), **fields}


def edited(lab: Lab, name: str, request: Mapping[str, Any]) -> Fields:
    """Return a setting's entries after the user's edit, or nothing if the view has moved on."""
    setting = lab.settings().get(name)
    if not isinstance(setting, Entries) or name not in lab.offered():
        return {}
    edit = Edit(*(str(request.get(part, "")) for part in Edit._fields))
    return {name: ["", *lab.evaluator.ask(setting.editor)(edit)]}


def nearest(setting: Setting[Any], slider: SliderRange | None, position: float) -> str:
    """The value that a tap at `position` means: a round one, within the slider's stretch."""
    assert isinstance(setting, Ranged)
    slider = slider or SliderRange(setting.low, setting.high)
    value = min(max(position, slider.low), slider.high)
    if isinstance(setting, Count):
        return str(round(value))
    return f"{value:.3g}" if setting.log else serialize(round(value, slider.decimals))


def _spec(lab: Lab, setting: Setting[Any]) -> Plain:
    spec = {
        "name": setting.name,
        "label": setting.label,
        "help": setting.doc,
        "section": setting.section,
    }
    match setting:
        case DataName():
            return spec | {"kind": "data", "groups": _data_groups()}
        case Flag():
            return spec | {"kind": "flag"}
        case Choice():
            options = [[serialize(value), label] for value, label in setting.options.items()]
            kind = "segments" if len(options) <= _MOST_SEGMENTS else "menu"
            return spec | {"kind": kind, "options": options}
        case Seed():
            return spec | {"kind": "seed"}
        case Entries():
            return spec | {"kind": "entries"}
        case TextBlock():
            return spec | {"kind": "area"}
        case TypedPositions():
            return spec | {"kind": "area" if "\n" in _typed(lab, setting) else "box"}
        case Bound():
            return spec | {"kind": "box", "half": not isinstance(setting, SampleSize)}
        case NormalComponents():
            return spec | {"kind": "mixture", "most": MOST_COMPONENTS}
        case Factors():
            return spec | {"kind": "factors", "designs": _asked(lab, setting.menu)}
        case Ranged():
            rules = [list(rule) for rule in setting.rules.items()]
            whole, half = isinstance(setting, Count), setting.section == "data"
            return spec | {
                "kind": "slider",
                "log": setting.log,
                "whole": whole,
                "rules": rules,
                "half": half and len(str(setting.label)) <= _LONGEST_HALF_OPTION,
                "plays": isinstance(setting, StepCount),
            }
    options = []
    with suppress(Refusal):
        options = menu_of(lab.menu(str(setting.name)))
    if isinstance(setting, SubjectName):
        return spec | {"kind": "menu", "options": [*map(list, setting.rules.items()), *options]}
    if isinstance(setting, ExtraColumn):
        none = [] if isinstance(setting, GroupName) and setting.needed else [["", "None"]]
        return spec | {"kind": "menu", "options": none + options}
    if isinstance(setting, ColumnNames):
        return spec | {"kind": "checklist", "options": options}
    short = all(len(label) <= _LONGEST_HALF_OPTION for _, label in options)
    return spec | {"kind": "menu", "options": options, "half": bool(setting.swaps) and short}


def menu_of(names: Collection[str]) -> list[list[str]]:
    """Each name with its label, which is short unless that would make two alike."""
    labels = [shortened(name, _LONGEST_OPTION) for name in names]
    counts = Counter(labels)
    pairs = zip(names, labels, strict=True)
    return [[name, label if counts[label] == 1 else name] for name, label in pairs]


def _data_groups() -> list[list[Any]]:
    groups: dict[str, list[list[str]]] = {
        "This course": [[name, source.name] for name, source in course_tables().items()],
        "Simulations": [],
        "Real data": [[name, entry.title] for name, entry in BUNDLED.items() if entry.terms],
        "Fixed simulated samples": [
            [name, entry.title] for name, entry in BUNDLED.items() if not entry.terms
        ],
    }
    for name, simulation in SIMULATIONS.items():
        groups.setdefault(simulation.kind, []).append([name, simulation.title])
    return [[label, options] for label, options in groups.items() if options]


def _state(lab: Lab, setting: Setting[Any], value: Any, slider: SliderRange | None) -> Plain:
    if isinstance(setting, ColumnNames):
        return {"chosen": list(value or ())}
    if isinstance(setting, Factors):
        return {"texts": list(value or ()), "factors": _asked(lab, setting.example)}
    if isinstance(setting, NormalComponents):
        return {"components": [[serialize(number) for number in part] for part in value]}
    if isinstance(setting, Entries):
        with suppress(Refusal):
            return dict(lab.evaluator.ask(setting.shown)._asdict())
        return EntryList()._asdict()
    state: Plain = {"text": "" if value is None else serialize(value)}
    if isinstance(setting, DataName):
        state["about"] = ""
        with suppress(Refusal):
            credit = lab.table.credit and f"Source: {lab.table.credit}"
            state["about"] = f"{lab.table.about} {credit}".strip()
    elif isinstance(setting, TextBlock) and value is None:
        with suppress(Refusal):
            state["text"] = lab.evaluator.ask(setting.example)
    elif isinstance(setting, TypedPositions):
        state["text"] = _typed(lab, setting)
    elif isinstance(setting, Bound):
        if value is not None and slider and slider.column and slider.column.is_date:
            state["text"] = format_place(value, slider.column, slider.high - slider.low)
    elif isinstance(setting, Ranged):
        state |= _slider_state(setting, value, slider)
    return state


def _asked(lab: Lab, function: Function) -> list[Any]:
    """Return the list that a function of the stages gives, or an empty one on a refusal."""
    with suppress(Refusal):
        return list(lab.evaluator.ask(function))
    return []


def _typed(lab: Lab, setting: TypedPositions) -> str:
    """Return the values on one line, or each on its own if they would not fit."""
    with suppress(Refusal):
        values = lab.evaluator.ask(setting.typed)
        return ("\n" if len(", ".join(values)) > _LONGEST_IN_A_BOX else ", ").join(values)
    return ""


def _typeable(number: float, *, exact: bool) -> str:
    """A number for the box beside a slider. One that a rule chose is cut to four digits."""
    short = float(f"{number:.4g}")
    # Where the zeros outnumber the digits, an exponent is easier to read.
    is_long = abs(number) >= 1e7 and (short == number or not exact)
    text = f"{short:.4g}" if is_long else serialize(number if exact else short)
    return re.sub(r"e\+?(-?)0*", r"e\1", text)


def _slider_state(setting: Ranged[Any], value: Any, slider: SliderRange | None) -> Plain:
    state: Plain = {"rule": value if isinstance(value, str) else "", "unit": "", "bounds": None}
    if slider is None and (setting.rules or isinstance(setting, Position)):
        return state
    slider = slider or SliderRange(setting.low, setting.high)
    number = value if slider.value is None else slider.value
    if not isinstance(number, int | float):
        number = slider.low if setting.log else (slider.low + slider.high) / 2
    elif slider.column and slider.column.is_date and isinstance(setting, Position):
        state["text"] = format_place(number, slider.column, slider.high - slider.low)
    elif isinstance(setting, Count):
        state["text"] = str(round(number))
    else:
        state["text"] = _typeable(number, exact=number == value)
    if slider.column and slider.column.is_date and isinstance(setting, Positive):
        state["unit"] = "days"

    low, high, step = float(slider.low), float(slider.high), 1.0
    if setting.log and not isinstance(setting, Count):
        low, high = (float(f"{end:.3g}") for end in (low, high))
    elif not isinstance(setting, Count):
        step = 10.0**-slider.decimals
        low, high = (
            round(end * step, slider.decimals)
            for end in (ceil(low / step - 1e-6), floor(high / step + 1e-6))
        )
    marks = [[setting.rules.get(name, name), float(at)] for name, at in slider.marks.items()]
    return state | {
        "bounds": {"low": low, "high": high, "step": step, "value": float(number), "marks": marks}
    }
