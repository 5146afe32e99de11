"""The plots that several views of principal components hold."""

import numpy as np

from ...core.formatting import format_coefficient
from ...plots import theme
from ...plots.arranging import MOST_NAMES, cut_apart, names_axis
from ...plots.marks import Axis, Heatmap, Labels, Plot, Rules
from ...shared.multivariate.plots import row_bars
from .core import PcaCore

SHOWN_TOGETHER = 10
_LONGEST_REPEATED = 10


def column_axis(lab: PcaCore, *, is_first: bool) -> Axis:
    """Plots after the first repeat the names in short, since on a phone each stands alone."""
    names = lab.decomposition.names
    return names_axis(names if is_first else cut_apart(names, _LONGEST_REPEATED), link="columns")


def loadings_heatmap(lab: PcaCore) -> Plot:
    total, count = lab.decomposition.count, lab.result.count
    # Ten components show at a time: the ten that the last kept one is among.
    first = min((count - 1) // SHOWN_TOGETHER * SHOWN_TOGETHER, max(total - SHOWN_TOGETHER, 0))
    shown = lab.loadings[:, first : first + SHOWN_TOGETHER]
    row, column = np.indices(shown.shape).reshape(2, -1) + 1
    column += first
    kept, values = column <= count, shown.ravel()
    printed = kept & (len(shown) <= MOST_NAMES)
    marks = [
        Heatmap(
            theme.ESTIMATE if len(shown) <= 2 * MOST_NAMES else theme.UNRULED,
            column,
            row,
            values,
            np.where(kept, 1, 0.3),
        ),
        Labels(
            theme.NOTE,
            column[printed],
            row[printed],
            list(map(format_coefficient, values[printed])),
        ),
        Rules(theme.PROBE, count + 0.5),
    ]
    ticks = tuple((k, str(k)) for k in range(1, total + 1))
    x = Axis("Component", first + 0.5, column.max() + 0.5, ticks=ticks, fixed=True)
    is_oblique = lab.rotated and lab.rotated.oblique is not None
    title = (
        "Loadings, as the pattern" if is_oblique else "Loadings, as correlations with the scores"
    )
    return Plot("loadings", title, x, column_axis(lab, is_first=True), marks, tap="components")


def shares_plot(lab: PcaCore, *, lost: bool) -> Plot:
    """The share of each column's variance that is kept, or lost."""
    kept = lab.result.column_shares
    marks = [
        row_bars(theme.GUIDE, 0, np.ones_like(kept)),
        row_bars(theme.LOST, 0, 1 - kept) if lost else row_bars(theme.ESTIMATE, 0, kept),
    ]
    x = Axis("Share", 0, 1.2, ticks=((0, "0"), (1, "100%")), fixed=True)
    title = "Variance lost" if lost else "Variance kept"
    return Plot("kept", title, x, column_axis(lab, is_first=False), marks)
