"""The legend of a printed figure."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.patches import Patch

from ...plots import theme
from ...plots.marks import Heatmap, Labels, Mark, Picture, Selected
from .design import in_full
from .layers import key_symbol, ramp_of
from .looks import AREAS, BLACK, SYMBOLS, Look
from .ruler import Ruler

_SYMBOL, _PAD, _BETWEEN = 2.8, 0.5, 1.1
"""In ems: the length of a symbol, the gap after it, and the gap between columns."""

Keys = dict[str, Any]
"""Each entry's text, with its symbol or a tuple of symbols."""


def keys_of(marks: Sequence[Mark], looks: Sequence[Look], *, is_grey: bool) -> Keys:
    """A group's entry shows both its line and its points, since grey does not tie them together."""
    symbols = {mark: key_symbol(mark, look) for mark, look in zip(marks, looks, strict=True)}
    keys: Keys = {}
    for mark in sorted((m for m in marks if m.label), key=lambda m: isinstance(m, Selected)):
        kinds = {isinstance(mark, SYMBOLS): mark}
        if mark.role.colour in theme.GROUP_COLOURS and not isinstance(mark, AREAS):
            for other in marks:
                if other.role.colour == mark.role.colour and not isinstance(other, AREAS):
                    kinds.setdefault(isinstance(other, SYMBOLS), other)
        keys.setdefault(in_full(mark.label), tuple(symbols[kinds[k]] for k in sorted(kinds)))
    has_numbers = any(isinstance(mark, Labels) and len(mark.text) for mark in marks)
    for mark in marks:
        if isinstance(mark, Heatmap | Picture) and np.size(mark.x) and not has_numbers:
            ramp = ramp_of(mark, is_grey=is_grey)
            for text, end in (("Low values", 0.0), ("High values", 1.0)):
                keys[text] = Patch(facecolor=ramp(end), edgecolor=BLACK, linewidth=0.3)
    return keys


def add_legend(
    axes: Axes, keys: Keys, place: str, size: float, room: float, ruler: Ruler
) -> Legend:
    """Add a legend that is at most `room` points wide. Its entries fill rows where it is flat."""
    extra = size * (_SYMBOL + _PAD)
    texts = [ruler.wrapped(text, size, max(room - extra, 4 * size)) for text in keys]
    widths = [extra + ruler.width(text, size) + size * _BETWEEN for text in texts]
    columns = len(texts) if place in ("above", "below") else 1
    while sum(max(widths[j::columns]) for j in range(columns)) > room + size and columns > 1:
        columns -= 1
    # Matplotlib fills one column after another, but people read along the rows.
    order = sorted(range(len(texts)), key=lambda k: k % columns)
    symbols, is_inside = list(keys.values()), place == "inside"
    legend = Legend(
        axes,
        [symbols[k] for k in order],
        [texts[k] for k in order],
        loc="best" if is_inside else "upper left",
        ncols=columns,
        fontsize=size,
        frameon=is_inside,
        fancybox=False,
        framealpha=0.85,
        edgecolor="none",
        handlelength=_SYMBOL,
        handletextpad=_PAD,
        columnspacing=_BETWEEN,
        labelspacing=0.3,
        borderpad=0.3 if is_inside else 0,
        borderaxespad=0.4 if is_inside else 0,
    )
    axes.legend_ = legend
    return legend
