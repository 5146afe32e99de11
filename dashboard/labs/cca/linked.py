"""Several pairs at once, with the same observations selected in each."""

import numpy as np

from ....datasets import Table
from ....engine import CanonicalCorrelations
from ....engine.arrays import Indices, Mask
from ....engine.errors import counted
from ...core.record import Results
from ...core.view import View
from ...plots import theme
from ...plots.arranging import points_at
from ...shared.multivariate.brushing import rows_table
from .scatter import Scatter

TITLE = "Pairs compared"
LEAD = (
    "Each pair of canonical variates describes a separate relationship between the two sets of "
    "variables."
)
_FORMULA = (
    r"\mathrm{cor}(u_k, v_k) = r_k, \qquad \mathrm{cor}(u_k, u_l) = \mathrm{cor}(v_k, v_l) = "
    r"\mathrm{cor}(u_k, v_l) = 0"
)
_TOGETHER, _FOLLOWED, _MOST_OF_A_SET = 3, 6, 6


def chooses_a_pair(cca: CanonicalCorrelations, pair: int) -> bool:
    return not pair <= cca.count <= _TOGETHER


def by_distance(cca: CanonicalCorrelations) -> Indices:
    return np.argsort(-np.hypot(cca.left.variates[:, 0], cca.right.variates[:, 0]), kind="stable")


def view(
    table: Table,
    cca: CanonicalCorrelations,
    pair_index: int,
    scatter: Scatter,
    by_distance: Indices,
) -> View:
    first = max(min(pair_index, cca.count - _TOGETHER), 0) + 1
    pairs = range(first, min(first + _TOGETHER, cca.count + 1))
    count, reach = int(scatter.picked.sum()), max(map(scatter.reach, pairs))
    # Until the user selects some observations, a few are followed from plot to plot.
    followed = by_distance[: 0 if count else _FOLLOWED]
    plots = []
    for k in pairs:
        label = "Most extreme in pair 1" if k == pairs[-1] and not count else ""
        rings = points_at(theme.FLAGGED, scatter.variates(k, followed), 11, label=label)
        plots.append(scatter.plot(f"pair{k - first}", k, reach, keyed=k == first, over=[rings]))
    sides = {"Left": cca.left, "Right": cca.right}
    variates = {f"{name} {k}": sides[name].variates[:, k - 1] for k in pairs for name in sides}
    columns = [name for side in sides.values() for name in side.names[:_MOST_OF_A_SET]]
    listing = rows_table(table, cca.rows, scatter.picked, by_distance, variates, columns)
    names = " ".join(plot.name for plot in plots)
    layout = f'"{names}" 2fr "{"rows " * len(plots)}" 1fr / {"1fr " * len(plots)}'
    reading = (
        f"You have selected {counted(count, 'observation')}. "
        if count
        else (
            "Rings mark the observations that are most extreme in pair 1. Drag a box around some "
            "points to follow other observations. "
        )
    )
    if len(plots) > 1:
        reading += (
            "Different pairs are uncorrelated, so a point that is extreme in one pair need not be "
            "extreme in another."
        )
    else:
        reading += (
            "A set with one variable gives only one pair. Add variables to it to get more pairs."
        )
    return View(plots, layout, reading, _FORMULA, [listing])


def results(results: Results, row_numbers: Indices, picked: Mask) -> Results:
    return results | {"picked_rows": row_numbers[picked]}
