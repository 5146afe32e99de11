"""The loadings in the plane of two factors."""

import numpy as np

from ...frame.multivariate.plots import circle_axis, signed_bars, unit_circle
from ...plots import theme
from ...plots.arranging import names_axis, tip_labels
from ...plots.marks import Axis, Plot, Points, Segments
from .core import FactorCore


def loadings_plot(lab: FactorCore, room: float = 1.1) -> Plot:
    """Standardised, so that covariances fit in the circle too."""
    loadings = lab.result.standardised
    if lab.plane is None:
        x = Axis("Factor 1", -1.1, 1.1, fixed=True)
        marks = signed_bars(loadings.matrix[:, 0])
        return Plot("loadings", "Loadings", x, names_axis(loadings.names), marks)
    across, up = loadings.matrix[:, lab.plane].T
    before = lab.model.loadings.standardised.matrix[:, lab.plane].T
    size = float(np.interp(len(across), [12, 40], [9, 6]))
    marks = [
        *unit_circle(),
        Points(theme.GUIDE, before[0], before[1], size=size - 2, label="Unrotated"),
        Segments(theme.POSITIVE, 0, 0, across, up),
        Points(theme.ESTIMATE, across, up, size=size, label="Rotated"),
        tip_labels(across, up, loadings.names, room),
    ]
    x, y = (circle_axis(f"Factor {k + 1}") for k in lab.plane)
    return Plot("loadings", "Pattern" if lab.is_oblique else "Loadings", x, y, marks, square=True)
