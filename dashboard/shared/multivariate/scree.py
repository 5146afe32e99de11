"""The scree plot, with the thresholds of parallel analysis and of Kaiser's rule."""

import numpy as np

from ....engine.arrays import Floats
from ....engine.results import ParallelAnalysis
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Plot, Points, Rules, from_zero
from .plots import count_axis

MOST_SHOWN = 30


def scree_plot(
    parallel: ParallelAnalysis, average: float, kept: int, setting: str, truth: Floats | None = None
) -> Plot:
    """Return the scree plot. A tap on it sets the count named `setting`."""
    observed, by_chance = parallel.observed[:MOST_SHOWN], parallel.by_chance[:MOST_SHOWN]
    at = np.arange(1, len(observed) + 1)
    marks = [
        Levels(theme.AUTOMATIC[2], average, label="Kaiser’s rule"),
        Line(theme.AUTOMATIC[0], at, by_chance, label="Parallel analysis"),
        *([] if truth is None else [Line(theme.TRUTH, at, truth[: len(at)], label="Population")]),
        Line(theme.ESTIMATE, at, observed, label="Observed"),
        Points(theme.ESTIMATE, at, observed),
        Rules(theme.PROBE, kept + 0.5, label="Your choice"),
    ]
    x = count_axis(f"Number of {setting} (tap to set)", len(at))
    y = Axis("Eigenvalue", *from_zero(1.03 * observed, by_chance, [] if truth is None else truth))
    return Plot("scree", "Scree plot", x, y, marks, tap=setting)
