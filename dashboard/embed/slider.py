"""A slider for a setting that Panel's own sliders cannot show."""

from html import escape
from math import log10
from typing import Any

import panel as pn
import param
from panel.widgets import CompositeWidget

from ..core.settings import Count, Position, Ranged
from ..core.view import SliderRange
from ..page.controls import nearest

_BY_HAND, _LOG_STOPS = "Manual", 200


class SliderState(param.Parameterized):
    """What a setting's sliders show on the present data. The lab keeps it up to date."""

    number: float | None = param.Number(  # type: ignore[assignment]
        None, doc="The number in use, which a rule may have chosen."
    )
    text = param.String("", doc="That number as the label shows it.")
    rule = param.String("", doc="The rule that chooses the number, if one does.")
    can_move = param.Boolean(False, doc="Whether the data and the view give the slider a range.")

    def __init__(self, setting: Ranged[Any]) -> None:
        super().__init__()
        self.setting = setting


class SettingSlider(CompositeWidget):
    """It can be logarithmic or show dates, and it has a menu of the setting's rules beside it.

    Its `value` is the setting's own, so it is a number, the name of a rule, or None.
    """

    start = param.Number(0, doc="The lower end.")
    end = param.Number(1, doc="The upper end.")
    value_throttled = param.Parameter(constant=True, doc="The value, once the handle is let go.")
    description = param.String("", doc="What the setting does.")
    width = param.Integer(300, bounds=(0, None), allow_None=True)

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._state, self._is_showing = self._find_state(), False
        self._setting = setting = self._state.setting
        kind = pn.widgets.IntSlider if self._is_whole else pn.widgets.FloatSlider
        wide: dict[str, Any] = {"margin": 0, "sizing_mode": "stretch_width"}
        self._slider: Any = kind(show_value=False, tooltips=False, **wide)
        self._title = pn.pane.HTML(disable_math=True, **wide)
        rules = {title: rule for rule, title in setting.rules.items()}
        self._menu = pn.widgets.Select(
            options={**rules, _BY_HAND: _BY_HAND},
            width=122,
            margin=(0, 0, 0, 12),
            align="end",
            stylesheets=["select.bk-input { font-size: 12px; padding: 0 20px 0 6px }"],
        )
        track = pn.Column(self._title, self._slider, **wide)
        self._composite[:] = [track, self._menu] if rules else [track]
        self._show()
        self._slider.param.watch(self._slide, ["value", "value_throttled"])
        self._menu.param.watch(self._choose, "value")
        self._state.param.watch(self._show, ["number", "text", "rule", "can_move"])
        self.param.watch(self._show, ["start", "end", "label", "disabled"])

    def _find_state(self) -> SliderState:
        """`widgets.py` makes a subclass for each setting, which knows that setting's state."""
        raise NotImplementedError

    @property
    def _is_whole(self) -> bool:
        return isinstance(self._setting, Count) and not self._setting.log

    def _position_of(self, number: float) -> float:
        number = min(max(number, self.start), self.end)
        return log10(number) if self._setting.log else round(number) if self._is_whole else number

    def _number_at(self, position: float) -> Any:
        """Return a round number, as the page's slider would."""
        number = 10**position if self._setting.log else position
        return self._setting.parse([nearest(self._setting, self._range, number)])

    @property
    def _range(self) -> SliderRange:
        return SliderRange(self.start, self.end)

    def _show(self, *_: object) -> None:
        state, slider = self._state, self._slider
        value = f"<b>{escape(state.text)}</b>" if state.number is not None else state.text
        title = ": ".join(filter(None, [escape(self.label), value]))
        self._title.object = f'<span title="{escape(self.description)}">{title}</span>'
        self._title.styles = {"white-space": "nowrap", "opacity": "1" if state.can_move else "0.6"}
        look: dict[str, Any] = {"disabled": self.disabled or not state.can_move}
        if state.can_move:
            start, end = self._position_of(self.start), self._position_of(self.end)
            step = (end - start) / _LOG_STOPS if self._setting.log else 10.0**-self._range.decimals
            look |= {"start": start, "end": end, "step": 1 if self._is_whole else step}
            # A handle that already stands for the number is left in the user's hand.
            if state.number is None:
                is_central = isinstance(self._setting, Position)
                look["value"] = (start + end) / 2 if is_central else start
            elif not start <= slider.value <= end or self._number_at(slider.value) != state.number:
                look["value"] = self._position_of(state.number)
        self._is_showing = True
        try:
            slider.param.update(look)
            self._menu.param.update(value=state.rule or _BY_HAND, disabled=self.disabled)
        finally:
            self._is_showing = False

    def _slide(self, *events: param.parameterized.Event) -> None:
        if not self._is_showing:
            self._give(self._number_at(self._slider.value), [event.name for event in events])

    def _choose(self, event: param.parameterized.Event) -> None:
        if self._is_showing:
            return
        if event.new != _BY_HAND:
            self._give(event.new, ["value", "value_throttled"])
        elif self._state.can_move:
            self._give(self._number_at(self._slider.value), ["value", "value_throttled"])
        self._show()

    def _give(self, value: Any, names: list[str]) -> None:
        """An unchanged value must be sent too, if another setting has been standing in for it."""
        unchanged = [name for name in names if getattr(self, name) == value]
        with param.edit_constant(self):
            self.param.update(dict.fromkeys(names, value))
        if unchanged and value not in (self._state.rule, self._state.number):
            with param.edit_constant(self):
                self.param.trigger(*unchanged)
