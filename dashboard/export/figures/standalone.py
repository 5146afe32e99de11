"""Makes each plot of a view complete, since on paper it stands without its neighbours."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...plots import theme
from ...plots.marks import Axis, Labels, Mark, Plot, Selected
from .looks import AREAS

_COLOURS_OF_GROUPS = {*theme.GROUP_COLOURS, *(role.colour for role in theme.STEPS)}


def standalone(plots: Sequence[Plot]) -> list[Plot]:
    """Give each plot its caption, and the names that the screen shows only on a neighbour."""
    groups = {
        mark.role.colour: mark.label
        for plot in reversed(plots)
        for mark in plot.marks
        if mark.label and mark.role.colour in _COLOURS_OF_GROUPS
    }
    return [
        replace(
            plot,
            title=plot.caption or plot.title,
            x=_named_axis(plot.x, [other.x for other in plots]),
            y=_named_axis(plot.y, [other.y for other in plots]),
            marks=_named_groups(list(map(_unselected, plot.marks)), groups),
        )
        for plot in plots
    ]


def _unselected(mark: Mark) -> Mark:
    """The screen shows which term of a model the controls act on. On paper all are alike."""
    return replace(mark, role=theme.ESTIMATE, label="") if mark.label == "Current term" else mark


def _named_axis(axis: Axis, others: Sequence[Axis]) -> Axis:
    for other in others:
        if axis.link and other.link == axis.link:
            ticks = other.ticks if axis.ticks == () else axis.ticks
            axis = replace(axis, label=axis.label or other.label, ticks=ticks)
    return axis


def _named_groups(marks: Sequence[Mark], groups: dict[str, str]) -> list[Mark]:
    named, unnamed = list(marks), set(groups) - {mark.role.colour for mark in marks if mark.label}
    for k in sorted(range(len(marks)), key=lambda k: isinstance(marks[k], AREAS)):
        if (colour := marks[k].role.colour) in unnamed and not isinstance(marks[k], Labels):
            named[k] = replace(marks[k], label=groups[colour])
            unnamed.remove(colour)
        elif isinstance(rings := marks[k], Selected) and np.size(rings.x):
            named[k] = replace(rings, label="Selected")
    return named
