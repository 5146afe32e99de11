"""Several pairs at once, with the same rows picked in each."""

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

TITLE = "Linked pairs"
LEAD = "Each pair is a separate link between the sets, uncorrelated with all the others."
_FORMULA = (
    r"\mathrm{cor}(u_k, v_k) = r_k, \qquad \mathrm{cor}(u_k, u_l) = \mathrm{cor}(v_k, v_l) = "
    r"\mathrm{cor}(u_k, v_l) = 0"
)
_TOGETHER, _FOLLOWED, _MOST_OF_A_SET = 3, 6, 6


def chooses_a_pair(cca: CanonicalCorrelations, pair: int) -> bool:
    return not pair <= cca.count <= _TOGETHER


def outermost(cca: CanonicalCorrelations) -> Indices:
    return np.argsort(-np.hypot(cca.left.variates[:, 0], cca.right.variates[:, 0]), kind="stable")


def view(
    table: Table, cca: CanonicalCorrelations, pair_index: int, scatter: Scatter, outermost: Indices
) -> View:
    first = max(min(pair_index, cca.count - _TOGETHER), 0) + 1
    pairs = range(first, min(first + _TOGETHER, cca.count + 1))
    count, reach = int(scatter.picked.sum()), max(map(scatter.reach, pairs))
    # Until the user picks some rows, a few are followed from plot to plot.
    followed = outermost[: 0 if count else _FOLLOWED]
    plots = []
    for k in pairs:
        label = "Outermost in pair 1" if k == pairs[-1] and not count else ""
        rings = points_at(theme.FLAGGED, scatter.variates(k, followed), 11, label=label)
        plots.append(scatter.plot(f"pair{k - first}", k, reach, keyed=k == first, over=[rings]))
    sides = {"Left": cca.left, "Right": cca.right}
    variates = {f"{name} {k}": sides[name].variates[:, k - 1] for k in pairs for name in sides}
    columns = [name for side in sides.values() for name in side.names[:_MOST_OF_A_SET]]
    listing = rows_table(table, cca.rows, scatter.picked, outermost, variates, columns)
    names = " ".join(plot.name for plot in plots)
    layout = f'"{names}" 2fr "{"rows " * len(plots)}" 1fr / {"1fr " * len(plots)}'
    reading = (
        f"{counted(count, 'row')} picked; tap a gap to let go. "
        if count
        else "The outermost points of pair 1 are ringed. Drag a box, or tap, to follow others. "
    )
    if len(plots) > 1:
        reading += "Each pair’s variates are uncorrelated with those of the other pairs."
    else:
        reading += "A set of one column gives only one pair. Add columns to it for more."
    return View(plots, layout, reading, _FORMULA, [listing])


def results(results: Results, row_numbers: Indices, picked: Mask) -> Results:
    return results | {"picked_rows": row_numbers[picked]}
