"""The loadings in the plane of two factors. Two views draw them."""

from collections.abc import Sequence

import numpy as np

from ....engine import Loadings
from ....engine.multivariate.loadings import SALIENT
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import names_axis, points_at, shortened
from ...plots.marks import Axis, Plot, Segments
from ...shared.multivariate.plots import circle_axis, signed_bars, unit_circle
from ...shared.multivariate.tips import tip_labels
from .rotation import Plane

_LONGEST_TIP, _MOST_LONG_TIPS = 12, 5


def _is_numbered(loadings: Loadings) -> bool:
    """The circle has no room for many long names, so it shows their numbers."""
    many, longest = len(loadings.names) > _MOST_LONG_TIPS, max(map(len, loadings.names))
    return loadings.factors > 1 and many and longest > _LONGEST_TIP


def circle_names(loadings: Loadings) -> list[str]:
    """Return the columns' names or their numbers, whichever the circle shows."""
    return [str(j) if _is_numbered(loadings) else name for j, name in enumerate(loadings.names, 1)]


def keyed_names(loadings: Loadings, most: int) -> list[str]:
    """Return the names for a table or an axis beside the circle, with any numbers that it shows."""
    names = loadings.names
    if not _is_numbered(loadings):
        return [shortened(name, most) for name in names]
    return [Abridged(f"{j}. {shortened(name, most - 4)}", name) for j, name in enumerate(names, 1)]


def on_factor(words: str, titles: Sequence[str], factor: int) -> str:
    """Return an axis title that ends with a factor's name, or else with its number."""
    is_named = titles[factor] != f"Factor {factor + 1}"
    return f"{words} {titles[factor] if is_named else titles[factor].lower()}"


def loadings_plot(
    loadings: Loadings, unrotated: Loadings, plane: Plane | None, titles: Sequence[str], room: float
) -> Plot:
    """Draw standardised loadings, so that those of covariances fit in the circle too."""
    if plane is None:
        x, bars = (
            Axis(on_factor("Loading on", titles, 0), -1.1, 1.1, fixed=True),
            loadings.standardised.matrix[:, 0],
        )
        return Plot("loadings", "Loadings", x, names_axis(loadings.names), signed_bars(bars))
    size = float(np.interp(len(loadings.names), [12, 40], [9, 6]))
    tips = loadings.standardised.matrix[:, plane]
    before = unrotated.standardised.matrix[:, plane]
    of_before, of_tips = "Unrotated", "Rotated"
    if loadings is unrotated:
        before, of_before, of_tips = before[:0], "", "Unrotated"
    # Variables that load on neither factor lie close together at the centre, and get no labels.
    least = min(SALIENT, np.hypot(*tips.T).max() / 2)
    marks = [
        *unit_circle(),
        points_at(theme.GUIDE, before, size - 2, label=of_before),
        Segments(theme.POSITIVE, 0, 0, *tips.T),
        points_at(theme.ESTIMATE, tips, size, label=of_tips),
        tip_labels(tips, circle_names(loadings), room, least),
    ]
    x, y = (circle_axis(titles[k]) for k in plane)
    title = "Loading plot" if loadings.oblique is None else "Loading plot (pattern)"
    return Plot("loadings", title, x, y, marks, square=True)
