"""The loadings as a heatmap. Two views draw it."""

import numpy as np

from ....engine.results import RetainedComponents
from ...core.formatting import format_coefficient
from ...plots import theme
from ...plots.arranging import MOST_NAMES, names_axis
from ...plots.marks import Axis, Heatmap, Labels, Plot, Rules
from .plane import ShownComponents

SHOWN_TOGETHER = 10


def loadings_heatmap(shown: ShownComponents, kept: RetainedComponents) -> Plot:
    """A heatmap of the loadings, for the block of components that includes the last kept one."""
    total, count, names = shown.pca.count, kept.count, shown.pca.names
    first = min((count - 1) // SHOWN_TOGETHER * SHOWN_TOGETHER, max(total - SHOWN_TOGETHER, 0))
    block = shown.loadings[:, first : first + SHOWN_TOGETHER]
    row, column = np.indices(block.shape).reshape(2, -1) + [[1], [first + 1]]
    is_kept, values = column <= count, block.ravel()
    printed = is_kept & (len(names) <= MOST_NAMES)
    texts = [format_coefficient(value) for value in values[printed]]
    role = theme.ESTIMATE if len(names) <= 2 * MOST_NAMES else theme.UNRULED
    marks = [
        Heatmap(role, column, row, values, np.where(is_kept, 1, 0.3)),
        Labels(theme.NOTE, column[printed], row[printed], texts),
        Rules(theme.PROBE, count + 0.5),
    ]
    ticks = tuple((k, str(k)) for k in range(1, total + 1))
    x = Axis("Component", first + 0.5, column.max() + 0.5, ticks=ticks, fixed=True)
    title = "Loadings (correlations)"
    if shown.rotated and shown.rotated.oblique is not None:
        title = "Loadings (pattern matrix)"
    return Plot("loadings", title, x, names_axis(names, link="columns"), marks, tap="components")
