"""Several pairs at once, with the same rows picked in each."""

from collections.abc import Mapping

import numpy as np

from ....engine.arrays import Indices
from ....engine.errors import counted
from ...frame.caching import cached_on
from ...frame.multivariate.brushing import rows_sheet
from ...frame.named_views import NamedView
from ...frame.view import View
from .core import SCATTER, CcaCore

_FORMULA = (
    r"\mathrm{cor}(u_k, v_k) = r_k, \qquad \mathrm{cor}(u_k, u_l) = \mathrm{cor}(v_k, v_l) = "
    r"\mathrm{cor}(u_k, v_l) = 0"
)
_TOGETHER = 3


@cached_on("result")
def _outermost(lab: CcaCore) -> Indices:
    return np.argsort(-np.hypot(*lab.variates(1, 1).T), kind="stable")


def _draw(lab: CcaCore) -> View:
    result = lab.result
    first = max(min(lab.shown, result.count - _TOGETHER), 0) + 1
    pairs = range(first, min(first + _TOGETHER, result.count + 1))
    plots = [lab.scatter(f"pair{k - first}", k, keyed=k == first) for k in pairs]
    variates = {
        f"{side} {k}": values
        for k in pairs
        for side, values in zip(("Left", "Right"), lab.variates(k, k).T, strict=True)
    }
    columns = [*lab.left[:4], *lab.right[:4]]
    sheet = rows_sheet(lab.table, result.rows, lab.picked, _outermost(lab), variates, columns)
    names = " ".join(plot.name for plot in plots)
    layout = f'"{names}" 1.7fr "{"rows " * len(plots)}" 1fr / {"1fr " * len(plots)}'
    count = int(lab.picked.sum())
    reading = (
        f"{counted(count, 'row')} picked; tap a gap to let go. "
        if count
        else "Drag a box on any plot, or tap a row, to find the same rows in the others. "
    )
    reading += "Where a row lies in one pair says nothing linear about where it lies in the next."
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
