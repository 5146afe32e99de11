"""The figures of a view, as the user has zoomed and edited them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qs

from ...core.lab import Lab
from ...core.pinned import PinnedResult
from ...core.view import View
from ...plots.marks import Axis, Plot
from ...plots.zooming import Window, Zooms
from ..paper import on_paper
from .design import Design, Edits, default_design, edited, unmet_need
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


def designs_of(
    lab: Lab, pinned_result: PinnedResult | None, choices: FigureChoices
) -> dict[str, Design]:
    """Return the figures by name. Narrower limits bring in more observations, as a zoom does."""
    view, zooms = on_paper(lab, pinned_result), Zooms()
    designs = _edited_designs(view, choices)
    zooms.windows = {
        plot.name: window
        for plot in view.plots
        if (window := _window(designs[plot.name].plot)) != _window(plot)
    }
    if not zooms.windows:
        return designs
    return _edited_designs(on_paper(lab, pinned_result, zooms), choices)


def _window(plot: Plot) -> Window:
    x, y = (
        sorted(axis.per_unit * end for end in (axis.low, axis.high)) for axis in (plot.x, plot.y)
    )
    return Window(*x, *y)


def _edited_designs(view: View, choices: FigureChoices) -> dict[str, Design]:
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
    return axis if unmet_need(axis, low, high) else replace(axis, low=low, high=high)
