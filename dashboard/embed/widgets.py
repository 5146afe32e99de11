"""The widget for each kind of setting, and the options and ranges that follow the data."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from weakref import ref

import panel as pn
import param

from ...datasets import course_tables
from ...engine import Refusal
from ..core.column_settings import AnyColumn, ColumnNames, ExtraColumn, GroupName
from ..core.edited_settings import Entries
from ..core.formatting import format_place, format_significant
from ..core.lab import Lab
from ..core.list_settings import Factors, TypedPositions
from ..core.settings import (
    IN_THE_PANEL,
    Bound,
    Choice,
    Count,
    Flag,
    MenuName,
    Position,
    Positive,
    Ranged,
    SampleSize,
    Seed,
    Setting,
    TextBlock,
    Views,
)
from ..core.source import DATA_SETTINGS, UPLOAD, DataName
from ..core.view import SliderRange
from ..page.controls import menu_of
from ..page.internals import EntriesInput, OptionalSelect, PositionsInput
from .slider import SettingSlider, SliderState

_ORDER = ("views", *IN_THE_PANEL)
_SEEDS = SliderRange(1, 100)
_NONE = "(none)"


def parameter_of(lab: Lab, name: str) -> Any:
    """Return the lab's own copy of a setting, whose options and bounds concern only this lab."""
    return (lab.source if name in DATA_SETTINGS else lab).param[name]


def has_a_widget(setting: Setting[Any]) -> bool:
    typed = (TypedPositions, Entries, Factors, param.String)
    kinds = (Ranged, Choice, Flag, MenuName, ColumnNames, *typed)
    return setting.section in _ORDER and isinstance(setting, kinds) and setting.name != "file"


def prepare(lab: Lab) -> None:
    """Put the settings in the page's order, and hide those that no widget can show."""
    with param.edit_constant(lab.source):
        lab.source.name = "Data"
    for name, setting in lab.settings().items():
        parameter = parameter_of(lab, name)
        parameter.precedence = _ORDER.index(setting.section) if has_a_widget(setting) else -1
        if isinstance(setting, Ranged) and not isinstance(setting, Bound):
            parameter.slider_state = SliderState(setting)


def offer_options(lab: Lab, name: str, *, keep: bool) -> None:
    """Bring a menu into line with the data.

    A menu that loses its value jumps to its first option, and sets the lab to that. So it must
    `keep` its old value on offer until it has been given the new one.
    """
    setting, parameter = lab.settings()[name], parameter_of(lab, name)
    if isinstance(parameter, param.Selector):
        options = _options(lab, setting)
        held = [setting.for_param(lab.value(name))]
        held += [getattr(parameter.owner, name)] if keep else []
        for value in (each for v in held for each in (v if isinstance(v, list) else [v])):
            if value not in options.values():
                options[_NONE if value is None else str(value)] = value
        if list(options.items()) != list(parameter.names.items()):
            parameter.objects = options


def _options(lab: Lab, setting: Setting[Any]) -> dict[str, Any]:
    if isinstance(setting, Choice):
        titles = dict(setting.options)
        if isinstance(setting, DataName):
            titles |= {name: source.name for name, source in course_tables().items()}
            titles.pop(UPLOAD)
            titles |= {UPLOAD: lab.source.upload.name} if lab.source.upload else {}
        elif isinstance(setting, Views):
            with suppress(Refusal):
                closed = lab.closed_views()
                titles = {name: title for name, title in titles.items() if name not in closed}
        return {title: value for value, title in titles.items()}
    options = {f"({title.lower()})": rule for rule, title in getattr(setting, "rules", {}).items()}
    if isinstance(setting, ExtraColumn) and not (isinstance(setting, GroupName) and setting.needed):
        options[_NONE] = "" if isinstance(setting, AnyColumn) else None
    with suppress(Refusal):
        # A menu that only another view declares may need that view's stages.
        if setting.name in lab.definition.settings_in(getattr(lab, "show", None)):
            options |= {label: name for name, label in menu_of(lab.menu(str(setting.name)))}
    return options


def place_slider(lab: Lab, name: str, user: Lab, ranges: Mapping[str, SliderRange]) -> None:
    """Give a setting its range on these data. `user` has the view whose `ranges` these are."""
    setting, parameter = lab.settings()[name], parameter_of(lab, name)
    assert isinstance(setting, Ranged)
    value, span = user.value(name), ranges.get(name) or _fixed_range(setting)
    number = span.value if span and span.value is not None else value
    number = number if isinstance(number, int | float) else None
    can_move = False
    if span:
        ends = [span.low, span.high, *([] if number is None else [number])]
        low, high = (
            (round if isinstance(setting, Count) else float)(end) for end in (min(ends), max(ends))
        )
        if can_move := low < high:
            parameter.bounds = low, high
            if not isinstance(setting, Count):
                parameter.step = 10.0 ** -SliderRange(low, high).decimals
    is_replaced = name in user.offered() and name in user.idle()
    parameter.slider_state.param.update(
        number=number,
        text=_text(setting, number, span),
        rule=value if isinstance(value, str) and not is_replaced else "",
        can_move=can_move,
    )


def _fixed_range(setting: Ranged[Any]) -> SliderRange | None:
    if setting.slider or isinstance(setting, Position | Positive):
        return None
    return _SEEDS if isinstance(setting, Seed) else SliderRange(setting.low, setting.high)


def _text(setting: Ranged[Any], number: float | None, span: SliderRange | None) -> str:
    if number is None:
        return "" if span else "not in use"
    if isinstance(setting, Count):
        return f"{round(number):,}"
    if span and span.column and isinstance(setting, Position):
        return str(format_place(number, span.column, span.high - span.low))
    has_days = span and span.column and span.column.is_date
    return f"{format_significant(number)} days" if has_days else str(format_significant(number))


def _slider_for(parameter: Any) -> Any:
    """Return Panel's own slider wherever it can show all that the setting does."""
    plain = pn.widgets.IntSlider if isinstance(parameter, Count) else pn.widgets.FloatSlider
    follows_the_data = parameter.slider or parameter.ceiling or parameter.allow_None
    if not (parameter.rules or parameter.log or follows_the_data):
        return plain
    if not hasattr(parameter, "slider_state"):  # the lab did not come from `open_lab`
        return pn.widgets.LiteralInput
    # Panel passes a widget only the value and the bounds. A class outlives its instances in
    # Panel's caches, so it must not keep the lab alive.
    state = ref(parameter.slider_state)
    return type("SettingSlider", (SettingSlider,), {"_find_state": lambda _: state()})


pn.Param.mapping[ExtraColumn] = OptionalSelect
pn.Param.mapping[TextBlock] = pn.widgets.TextAreaInput
pn.Param.mapping[Entries] = pn.Param.mapping[Factors] = EntriesInput
pn.Param.mapping[Ranged] = _slider_for
# These are known exactly or not at all, so they are typed, as on the page.
pn.Param.mapping[Bound] = pn.widgets.FloatInput
pn.Param.mapping[SampleSize] = pn.widgets.IntInput
pn.Param.mapping[TypedPositions] = PositionsInput
