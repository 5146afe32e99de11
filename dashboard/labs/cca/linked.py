"""Several pairs at once, with the same observations selected in each."""

import numpy as np

from ....datasets import Table
from ....engine import CanonicalCorrelations
from ....engine.arrays import Floats, Indices, Mask
from ....engine.errors import counted
from ...core.record import Results
from ...core.view import View
from ...plots import theme
from ...plots.arranging import points_at
from ...shared.multivariate.rows_table import rows_table
from .ridge import RIDGE_FORMULA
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


def pairs(cca: CanonicalCorrelations, pair_index: int) -> list[int]:
    """The pairs that are plotted, counted from 1."""
    first = max(min(pair_index, cca.count - _TOGETHER), 0) + 1
    return list(range(first, min(first + _TOGETHER, cca.count + 1)))


def in_sight(distances: Floats, reach: float) -> Mask:
    return distances <= reach


def view(
    table: Table,
    cca: CanonicalCorrelations,
    pairs: list[int],
    scatter: Scatter,
    by_distance: Indices,
    in_sight: Mask,
    picked: Mask,
    note: str,
) -> View:
    first, count = pairs[0], int(picked.sum())
    # Until the user selects some observations, a few are followed from plot to plot.
    followed = by_distance[in_sight[by_distance]][: 0 if count else _FOLLOWED]
    plots = []
    for k in pairs:
        label = "Most extreme in pair 1" if k == pairs[-1] and not count else ""
        rings = points_at(theme.FLAGGED, scatter.variates(k, followed), 11, label=label)
        plots.append(scatter.plot(f"pair{k - first}", k, keyed=k == first, over=[rings]))
    sides = {"Left": cca.left, "Right": cca.right}
    variates = {f"{name} {k}": sides[name].variates[:, k - 1] for k in pairs for name in sides}
    columns = [name for side in sides.values() for name in side.names[:_MOST_OF_A_SET]]
    listing = rows_table(table, cca.rows, picked, by_distance, variates, columns, note)
    names = " ".join(plot.name for plot in plots)
    layout = f'"{names}" 2fr "{"rows " * len(plots)}" 1fr / {"1fr " * len(plots)}'
    reading = (
        f"You have selected {counted(count, 'observation')}. "
        if count
        else (
            "Rings mark the plotted observations that are most extreme in pair 1. Drag a box "
            "around some points to follow other observations. "
        )
    )
    if len(plots) > 1 and cca.ridge:
        reading += "With a ridge, different pairs can be somewhat correlated with each other."
    elif len(plots) > 1:
        reading += (
            "Different pairs are uncorrelated, so a point that is extreme in one pair need not be "
            "extreme in another."
        )
    else:
        reading += (
            "A set with one variable gives only one pair. Add variables to it to get more pairs."
        )
    return View(plots, layout, reading, RIDGE_FORMULA if cca.ridge else _FORMULA, [listing])


def results(results: Results, row_numbers: Indices, picked: Mask) -> Results:
    return results | {"picked_rows": row_numbers[picked]}
