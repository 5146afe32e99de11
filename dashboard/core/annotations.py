"""What the user adds to any plot of any lab: pinned labels, and logarithmic axes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ...datasets import RowSet
from ...engine.errors import quoted
from ..plots import theme
from ..plots.arranging import shortened
from ..plots.log_axes import with_log_axes
from ..plots.marks import Arrows, Mark, Names, Plot, Points, Segments
from ..plots.observations import Places, drawn_places, redrawn
from .lab import Lab
from .row_details import row_labels

_LONGEST_LABEL = 30


def annotated(plots: Sequence[Plot], lab: Lab) -> tuple[Sequence[Plot], list[str]]:
    """Return the plots with the lab's labels and log axes, and a sentence on each refused axis."""
    if labelled := lab.source.labelled:
        plots = [_with_labels(plot, labelled, lab) for plot in plots]
    if not (wanted := lab.value("log_axes")):
        return plots, []
    plots, refused = with_log_axes(plots, wanted)
    return plots, [
        f"The axis{f' {quoted(title)}' if title else ''} stays linear. A log axis needs numeric "
        "observations that are all greater than 0."
        for title in dict.fromkeys(refused)
    ]


def _with_labels(plot: Plot, labelled: RowSet, lab: Lab) -> Plot:
    """A labelled observation gets a dark point, since the plot's sample may have left it out."""
    if not (found := [_places(mark, labelled) for mark in plot.marks if mark.observations]):
        return plot
    # Two marks can draw one observation in the same place.
    every = np.unique(np.hstack(found), axis=1)
    numbers, x, y = every[:, np.isfinite(every).all(axis=0)]
    numbers = numbers.astype(np.intp)
    texts = [
        shortened(label, _LONGEST_LABEL) or f"{number:,}"
        for label, number in zip(row_labels(lab, numbers), numbers, strict=True)
    ]
    role, marks = theme.LABELLED, list(plot.marks)
    # A biplot names points of its own. The pinned labels choose their places before those do.
    own = [
        k
        for k, m in enumerate(marks)
        if isinstance(m, Names) and not isinstance(marks[k - 1], Arrows)
    ]
    for k in own:
        marks[k] = _without(marks[k], marks[k - 1], x + 1j * y)
    first = own[0] - 1 if own else len(marks)
    marks[first:first] = (
        Points(role, x, y, 5),
        Segments(role, x, y, x, y),
        Names(role, x, y, texts, "bottom"),
    )
    return replace(plot, marks=marks)


def _without(names: Mark, ends: Mark, places: ArrayLike) -> Mark:
    """Return a layer of names without those of the points at some places, as complex numbers."""
    assert isinstance(names, Names) and isinstance(ends, Segments)
    is_pinned = np.isin(np.add(ends.x1, np.multiply(1j, ends.y1)), places)
    texts = ["" if pinned else text for text, pinned in zip(names.text, is_pinned, strict=False)]
    return replace(names, text=texts)


def _places(mark: Mark, labelled: RowSet) -> Places:
    assert mark.observations
    is_labelled, members = labelled.holds(mark.observations.row_numbers), mark.observations.members
    positions = np.flatnonzero(is_labelled) if members is None else members[is_labelled[members]]
    if not len(positions):
        return Places(positions, np.empty(0), np.empty(0))
    return drawn_places(redrawn(mark, positions))
