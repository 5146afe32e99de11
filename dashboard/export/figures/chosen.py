"""The figures of a view, as the user has zoomed and edited them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import isfinite
from urllib.parse import parse_qs

from ...core.view import View
from ...plots.marks import Axis, Plot
from .design import Design, Edits, default_design, edited
from .standalone import standalone


@dataclass(frozen=True)
class FigureChoices:
    """What only the browser knows about the figures."""

    edits: Mapping[str, Edits] = field(default_factory=dict)
    """By the names of the plots."""
    zoom: str = ""
    """The zoom fields of a link."""


def unedited_designs(view: View, zoom: str = "") -> dict[str, Design]:
    zooms = {text.partition(",")[0]: text for text in parse_qs(zoom).get("zoom", ())}
    return {
        plot.name: default_design(_zoomed(plot, zooms.get(plot.name, "")))
        for plot in standalone(view.plots)
    }


def designs_of(view: View, choices: FigureChoices) -> dict[str, Design]:
    return {
        name: edited(design, choices.edits.get(name, {}))
        for name, design in unedited_designs(view, choices.zoom).items()
    }


def figure_file(design: Design, form: str, dpi: float = 600) -> bytes:
    from .drawing import printed  # Matplotlib is slow to import

    return printed(design, form, dpi).content


def problems_of(design: Design) -> list[str]:
    """Return a sentence on each thing that cannot be drawn in a figure, which names the figure."""
    from .drawing import drawn

    with drawn(design) as (_, problems):
        return [f"In “{design.plot.title or design.plot.name}”: {each}" for each in problems]


def _zoomed(plot: Plot, zoom: str) -> Plot:
    ends = zoom.split(",")[1:]
    return replace(plot, x=_between(plot.x, ends[:2]), y=_between(plot.y, ends[2:4]))


def _between(axis: Axis, ends: list[str]) -> Axis:
    try:
        low, high = (float(end) / axis.per_unit for end in ends)
    except ValueError:  # the axis is not zoomed
        return axis
    is_usable = isfinite(high - low) and low != high and (axis.scale != "log" or min(low, high) > 0)
    return replace(axis, low=low, high=high) if is_usable else axis
