"""Several pairs at once, with the same rows picked in each."""

from collections.abc import Mapping

import numpy as np

from ....engine.arrays import Indices
from ....engine.errors import counted
from ...core.caching import cached_on
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.arranging import points_at
from ...shared.multivariate.brushing import rows_sheet
from .core import SCATTER, CcaCore

_FORMULA = (
    r"\mathrm{cor}(u_k, v_k) = r_k, \qquad \mathrm{cor}(u_k, u_l) = \mathrm{cor}(v_k, v_l) = "
    r"\mathrm{cor}(u_k, v_l) = 0"
)
TOGETHER = 3
_FOLLOWED, _MOST_OF_A_SET = 6, 6


@cached_on("result")
def _outermost(lab: CcaCore) -> Indices:
    return np.argsort(-np.hypot(*lab.variates(1, 1).T), kind="stable")


def _draw(lab: CcaCore) -> View:
    result = lab.result
    first = max(min(lab.shown, result.count - TOGETHER), 0) + 1
    pairs = range(first, min(first + TOGETHER, result.count + 1))
    count, reach = int(lab.picked.sum()), max(map(lab.reach, pairs))
    # Until the hand picks some rows, a few are followed from plot to plot.
    followed = _outermost(lab)[: 0 if count else _FOLLOWED]
    plots = []
    for k in pairs:
        label = "Outermost in pair 1" if k == pairs[-1] and not count else ""
        rings = points_at(theme.FLAGGED, lab.variates(k, k)[followed], 11, label=label)
        plots.append(lab.scatter(f"pair{k - first}", k, reach, keyed=k == first, over=[rings]))
    variates = {
        f"{side} {k}": values
        for k in pairs
        for side, values in zip(("Left", "Right"), lab.variates(k, k).T, strict=True)
    }
    columns = [*lab.left[:_MOST_OF_A_SET], *lab.right[:_MOST_OF_A_SET]]
    sheet = rows_sheet(lab.table, result.rows, lab.picked, _outermost(lab), variates, columns)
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
    return View(plots, layout, reading, _FORMULA, [sheet])


def _numbers(lab: CcaCore) -> Mapping[str, object]:
    return {"picked_rows": lab.row_numbers(lab.picked)}


VIEW = NamedView(
    "Linked pairs",
    "Each pair is a separate link between the sets, uncorrelated with all the others.",
    ("pair", *SCATTER),
    _draw,
    _numbers,
)
