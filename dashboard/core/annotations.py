"""What the user adds to any plot of any lab: pinned labels, and logarithmic axes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...datasets import RowSet
from ...engine.errors import quoted
from ..plots import theme
from ..plots.arranging import shortened
from ..plots.log_axes import with_log_axes
from ..plots.marks import Mark, Names, Plot, Points, Segments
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
    # In a biplot they choose their places before its own names do.
    first = next((k - 1 for k, mark in enumerate(marks) if isinstance(mark, Names)), len(marks))
    marks[first:first] = Segments(role, x, y, x, y), Names(role, x, y, texts, "bottom")
    return replace(plot, marks=[*marks, Points(role, x, y, 5)])


def _places(mark: Mark, labelled: RowSet) -> Places:
    assert mark.observations
    is_labelled, members = labelled.holds(mark.observations.row_numbers), mark.observations.members
    positions = np.flatnonzero(is_labelled) if members is None else members[is_labelled[members]]
    if not len(positions):
        return Places(positions, np.empty(0), np.empty(0))
    return drawn_places(redrawn(mark, positions))
