"""The loadings in the plane of two factors."""

import numpy as np

from ....engine.arrays import Floats
from ....engine.multivariate.loadings import SALIENT
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import names_axis, points_at, shortened
from ...plots.marks import Axis, Labels, Plot, Points, Segments
from ...shared.multivariate.plots import circle_axis, signed_bars, unit_circle
from ...shared.multivariate.tips import tip_labels
from .core import FactorCore

_LONGEST_TIP, _MOST_LONG_TIPS = 12, 5


def is_numbered(lab: FactorCore) -> bool:
    """Whether the circle shows the columns' numbers, as it has no room for many long names."""
    names = lab.result.names
    return bool(lab.plane) and len(names) > _MOST_LONG_TIPS and max(map(len, names)) > _LONGEST_TIP


def keyed_names(lab: FactorCore, most: int) -> list[str]:
    """The names for a table or an axis beside the circle, with any numbers that it shows."""
    names = lab.result.names
    if not is_numbered(lab):
        return [shortened(name, most) for name in names]
    return [Abridged(f"{j}. {shortened(name, most - 4)}", name) for j, name in enumerate(names, 1)]


def loadings_plot(lab: FactorCore, room: float = 1.1) -> Plot:
    """Standardised, so that covariances fit in the circle too."""
    loadings = lab.result.standardised
    if lab.plane is None:
        x = Axis("Factor 1", -1.1, 1.1, fixed=True)
        marks = signed_bars(loadings.matrix[:, 0])
        return Plot("loadings", "Loadings", x, names_axis(loadings.names), marks)
    across, up = loadings.matrix[:, lab.plane].T
    before = lab.model.loadings.standardised.matrix[:, lab.plane]
    is_turned = lab.rotation != "none"
    size = float(np.interp(len(across), [12, 40], [9, 6]))
    marks = [
        *unit_circle(),
        points_at(theme.GUIDE, before if is_turned else [], size - 2, 1, "Unrotated" * is_turned),
        Segments(theme.POSITIVE, 0, 0, across, up),
        Points(theme.ESTIMATE, across, up, size, label="Rotated" if is_turned else "Unrotated"),
        _tips(lab, across, up, room),
    ]
    x, y = (circle_axis(f"Factor {k + 1}") for k in lab.plane)
    return Plot("loadings", "Pattern" if lab.is_oblique else "Loadings", x, y, marks, square=True)


def _tips(lab: FactorCore, across: Floats, up: Floats, room: float) -> Labels:
    """Columns that load on neither factor huddle at the centre, and go without names."""
    names, least = lab.result.names, min(SALIENT, np.hypot(across, up).max() / 2)
    texts = [str(j + 1) for j in range(len(names))] if is_numbered(lab) else names
    return tip_labels(np.column_stack([across, up]), texts, room, least)
