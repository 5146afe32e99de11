"""The patterns of missing values as a grid, with a line for each column."""

from dataclasses import replace

import numpy as np

from ....engine.arrays import Mask
from ....engine.results import MissingPatterns
from ...plots import theme
from ...plots.arranging import cut_apart
from ...plots.marks import Axis, Bars, Plot

_PRESENT, _MISSING = replace(theme.DATA, solid=0.2), replace(theme.NOTE, solid=0.8)
_HALF_CELL = 0.44


def pattern_plot(found: MissingPatterns, most: int, longest_name: int) -> Plot:
    """Draw the `most` commonest patterns side by side, each above its number of rows."""
    patterns, counts = found.patterns[:most], found.counts[:most]

    def cells(role: theme.Role, chosen: Mask, label: str) -> Bars:
        x, y = np.nonzero(chosen)
        return Bars(
            role, x - _HALF_CELL, y - _HALF_CELL, x + _HALF_CELL, y + _HALF_CELL, label=label
        )

    label = "Number of rows with each pattern"
    if len(found.counts) > most:
        label = f"Rows in the top {most} of {len(found.counts):,} patterns"
    ticks = tuple((k, _short_count(count)) for k, count in enumerate(counts.tolist()))
    across = Axis(label, -0.5, len(counts) - 0.5, ticks=ticks, fixed=True)
    names = tuple(enumerate(cut_apart(found.names, longest_name)))
    down = Axis("", len(names) - 0.5, -0.5, ticks=names, fixed=True)
    title = "Missing values"
    if len(found.names) < len(found.missing):
        title += f" (top {len(found.names)} of {len(found.missing):,} columns)"
    marks = [cells(_PRESENT, ~patterns, "Present"), cells(_MISSING, patterns, "Missing")]
    return Plot("patterns", title, across, down, marks)


def _short_count(count: int) -> str:
    return str(count) if count < 10_000 else f"{count / 1000:.0f}k"
