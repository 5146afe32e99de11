"""A figure as it will be printed: the defaults for a paper, and the user's edits to them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import isfinite
from typing import Any

import numpy as np

from ....engine.arrays import MS_A_DAY
from ...core.formatting import moment
from ...plots import theme
from ...plots.abridged import whole
from ...plots.marks import Axis, Mark, Plot
from ..text import printable

LEGEND_PLACES = ("above", "below", "right", "inside", "none")
SIDES_CM, FONT_SIZES = (4, 40), (5, 24)
_LONGEST_TEXT = 300
_COLOUR_REMARK = re.compile(r" \((orange|blue) is [^()]*\)$")
_DATE = re.compile(r"\d{4}(-\d\d){0,2}([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?")
_FARTHEST_LIMIT = 1e300

Edits = Mapping[str, Any]
"""The fields of the editor that the user has changed, as they were typed."""


@dataclass(frozen=True)
class Design:
    """A plot with the words and the limits that it is printed with, and its size and style."""

    plot: Plot
    width_cm: float
    height_cm: float
    font_size: float = 9
    legend: str = "above"
    is_grey: bool = False
    with_markers: bool = True
    """Whether it keeps the probe and the handles, which are there to be moved."""
    renamed_keys: Mapping[str, str] = field(default_factory=dict)
    """New texts for entries of the legend. A blank one removes its entry."""
    problems: Sequence[str] = ()
    """A sentence for each edit that could not be used."""

    @property
    def marks(self) -> list[Mark]:
        """The marks to draw, under their labels in the legend."""
        return [
            replace(mark, label=self.renamed_keys.get(in_full(mark.label), mark.label))
            for mark in self.plot.marks
            if self.with_markers or not _is_marker(mark)
        ]


def has_markers(plot: Plot) -> bool:
    return any(mark.is_probe or mark.draggable or _is_tool(mark) for mark in plot.marks)


def _is_tool(mark: Mark) -> bool:
    """A rule with a name of its own, such as "Current h", is a result and not only a tool."""
    return mark.label == "Probe" or (mark.is_probe and not mark.label)


def _is_marker(mark: Mark) -> bool:
    """What the visitor moves is purple, and the window goes where the probe does."""
    is_purple = mark.role.colour == theme.PROBE.colour
    return (is_purple and mark.role != theme.SELECTED) or mark.label == "Window"


def default_design(plot: Plot) -> Design:
    """Return the design for a page with one column of text."""
    width, height = (12.0, 12.0) if plot.square else (15.0, 9.5)
    # Rows of names and rows of panels each need some room.
    height = min(max(height, 3 + 0.5 * len(plot.y.ticks or ()), min(4 * len(plot.links), 15)), 20)
    legend = "none" if {mark.label for mark in plot.marks} - {""} == {"Data"} else "above"
    return Design(
        plot,
        max(width, min(height, 15)),
        height,
        legend=legend,
        with_markers=not any(map(_is_tool, plot.marks)),
    )


def as_fields(design: Design) -> dict[str, str | bool]:
    """Return what the editor's fields hold before any edit. Those that do not apply are absent."""
    plot = design.plot
    fields: dict[str, str | bool] = {
        "title": in_full(plot.title),
        "width": f"{design.width_cm:g}",
        "height": f"{design.height_cm:g}",
        "font_size": f"{design.font_size:g}",
        "grey": design.is_grey,
        "legend": design.legend,
    }
    if has_markers(plot):
        fields["markers"] = design.with_markers
    for side, axis in (("x", plot.x), ("y", plot.y)):
        fields[f"{side}_label"] = in_full(axis.label)
        if axis.ticks is None:
            fields[f"{side}_low"] = _limit_as_text(axis.low, axis)
            fields[f"{side}_high"] = _limit_as_text(axis.high, axis)
    keys = [in_full(mark.label) for mark in plot.marks if mark.label]
    return fields | {f"key {text}": text for text in keys}


def edited(design: Design, edits: Edits) -> Design:
    """Apply the user's edits. One that cannot be used is passed over, with a sentence on why."""
    problems: list[str] = []
    usual = as_fields(design)
    given = {name: edits[name] for name in usual if type(edits.get(name)) is type(usual[name])}
    texts = {
        name: printable(text[:_LONGEST_TEXT]).strip()
        for name, text in given.items()
        if isinstance(text, str)
    }

    def within(name: str, label: str, bounds: tuple[int, int], unit: str) -> float:
        value = _number(texts.get(name) or str(usual[name]))
        if value is not None and bounds[0] <= value <= bounds[1]:
            return value
        problems.append(
            f"The {label} must be a number from {bounds[0]} to {bounds[1]} {unit}, "
            f"so the figure keeps {usual[name]} {unit}."
        )
        return float(usual[name])

    plot, is_grey = design.plot, given.get("grey", design.is_grey)
    title = _COLOUR_REMARK.sub("", plot.title) if is_grey else plot.title
    x, y = (
        _edited_axis(side, axis, texts, problems) for side, axis in (("x", plot.x), ("y", plot.y))
    )
    return Design(
        replace(plot, title=texts.get("title", title), x=x, y=y),
        within("width", "width", SIDES_CM, "cm"),
        within("height", "height", SIDES_CM, "cm"),
        within("font_size", "font size", FONT_SIZES, "pt"),
        texts["legend"] if texts.get("legend") in LEGEND_PLACES else design.legend,
        is_grey,
        given.get("markers", design.with_markers),
        {name[len("key ") :]: text for name, text in texts.items() if name.startswith("key ")},
        problems,
    )


def in_full(text: str) -> str:
    """Return a name that was shortened for the screen in full, as printable text."""
    return printable(str(name if isinstance(name := whole(text), str) else text))


def _edited_axis(side: str, axis: Axis, texts: Mapping[str, str], problems: list[str]) -> Axis:
    axis = replace(axis, label=texts.get(f"{side}_label", axis.label))
    low, high = (
        _limit(texts[name], axis) if texts.get(name) else usual
        for name, usual in ((f"{side}_low", axis.low), (f"{side}_high", axis.high))
    )
    if (low, high) == (axis.low, axis.high):
        return axis
    if low is None or high is None:
        need = "be dates, such as 2024-03-31" if axis.scale == "date" else "be numbers"
    elif not (need := unmet_need(axis, low, high)):
        return replace(axis, low=low, high=high)
    problems.append(f"The limits of the {side} axis must {need}, so the figure keeps its own.")
    return axis


def unmet_need(axis: Axis, low: float, high: float) -> str:
    """Return what these limits of an axis must do and do not, or "" if they can be drawn."""
    if not (abs(low) < _FARTHEST_LIMIT and abs(high) < _FARTHEST_LIMIT):
        return "be numbers"
    if axis.scale == "log" and min(low, high) <= 0:
        return "be above 0, because the axis is logarithmic"
    return "" if abs(high - low) > 1e-12 * max(abs(low), abs(high), 1e-200) else "differ"


def _number(text: str) -> float | None:
    """Read a number that may have a true minus sign, a decimal comma or grouped thousands."""
    is_grouped = re.fullmatch(r"[-−]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    try:
        value = float(text.replace("−", "-").replace(",", "" if is_grouped else "."))
    except ValueError:
        return None
    return value if isfinite(value) else None


def _limit(text: str, axis: Axis) -> float | None:
    if axis.scale == "date":
        try:
            when = np.datetime64(text, "ms") if _DATE.fullmatch(text) else None
        except ValueError:
            return None
        return None if when is None else float(when.astype(np.int64)) / MS_A_DAY
    if axis.scale == "percent":
        return None if (value := _number(text.rstrip("% "))) is None else value / 100
    return _number(text)


def _limit_as_text(value: float, axis: Axis) -> str:
    span = abs(axis.high - axis.low)
    if axis.scale == "date" and abs(value) < 3e6:
        return str(moment(value).astype(f"datetime64[{'D' if span > 10 else 's'}]")).replace(
            "T", " "
        )
    if axis.scale == "percent":
        return f"{100 * value:.3g}%"
    digits = 3 + int(np.log10(abs(value) / span + 1))
    return f"{float(f'{value:.{digits}g}'):.15g}"
