"""From separate pieces to a spline, over its basis, with knots that the hand can move."""

from dataclasses import replace

import numpy as np

from ....engine.errors import counted, listed
from ...core.brush import XY, boxing
from ...core.formatting import format_percent
from ...core.lab import Fields
from ...core.named_views import NamedView
from ...core.settings import MOST_POSITIONS, serialize
from ...core.view import View
from ...plots import theme
from ...plots.marks import Edits, Rules
from ...shared.smoothers.lab import BANDED
from .bases import basis_plot
from .core import SplinesCore

_AGREED = ("value", "slope", "curvature")
_NEAR_A_KNOT = 0.012
_FORMULA = (
    r"f(x) = \displaystyle\sum_j \beta_j B_j(x), \quad "
    r"\min_\beta \sum_i \big(y_i - f(x_i)\big)^2"
)


def _edits(lab: SplinesCore, knots: list[float]) -> Edits:
    """A tap adds a knot, or removes the one that it hits."""
    (low, high), axis = lab.pairs.sample.extent.whole, lab.x_axis()
    margin, decimals = (axis.high - axis.low) / 300, lab.probe_dial().decimals + 1

    def placed(x: float) -> float:
        return round(min(max(x, low + margin), high - margin), decimals)

    def fields(moved: list[float]) -> Fields:
        return {"positions": [serialize(at) for at in moved]} if moved else {"knots": ["0"]}

    def dragged(index: int, x: float, _: float) -> Fields:
        return fields([placed(x) if k == index else at for k, at in enumerate(knots)])

    def tapped(x: float, _: float) -> Fields:
        away = np.abs(np.subtract(knots, x)) / (axis.high - axis.low)
        if len(knots) and away.min() < _NEAR_A_KNOT:
            return fields(np.delete(knots, away.argmin()).tolist())
        return fields([*knots, placed(x)]) if len(knots) < MOST_POSITIONS else {}

    return Edits(dragged, tapped, boxing(XY, axis, lab.y_axis()))


def _draw(lab: SplinesCore) -> View:
    # Knots by hand keep their order, so that the one in the hand stays the same past another.
    knots = list(lab.positions or lab.smoother.knots.tolist())
    handles = Rules(theme.HANDLE, knots, label="Knots (drag, or tap)", draggable=True)
    fit = replace(lab.banded_plot(under=[handles]), edits=_edits(lab, knots))
    reading = f"{_count_reading(lab)} {lab.model_reading()}"
    return View([fit, basis_plot(lab)], '"fit" 8fr "basis" 5fr / 1fr', reading, _FORMULA)


def _count_reading(lab: SplinesCore) -> str:
    family, knots = lab.tuned, len(lab.smoother.knots)
    count = f"{counted(knots + 1, 'piece')} of {counted(family.degree + 1, 'coefficient')}"
    less = []
    if knots and (each := family.constraints_per_knot):
        less.append(f"{knots} × {each} to match the {listed(_AGREED[:each])} at each knot")
    if family.basis == "natural":
        less.append("2 for straight ends")
    count += f", less {listed(less)}," if less else ""
    return (
        f"{count} {'make' if knots else 'makes'} "
        f"{counted(family.free_parameters(knots), 'free parameter')}, with R² = "
        f"{format_percent(lab.result.r_squared)}."
    )


VIEW = NamedView(
    "Fit",
    "A spline is separate polynomials made to agree at the knots; a tap adds a knot or removes "
    "one.",
    ("brush", *BANDED),
    _draw,
)
