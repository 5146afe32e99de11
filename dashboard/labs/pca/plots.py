"""Parts of plots that several views of principal components use."""

from collections.abc import Sequence

import numpy as np

from .... import engine
from ....engine.arrays import Floats
from ...plots import theme
from ...plots.arranging import cut_apart, names_axis
from ...plots.marks import Axis, Plot, limits
from ...shared.multivariate.plots import row_bars

_LONGEST_SHORT_NAME = 10


def bulk_axes(labels: Sequence[str], places: Floats) -> tuple[Axis, Axis]:
    """Return axes around the bulk of some points, which leave out any outliers."""
    x, y = (Axis(labels[k], *limits(engine.extent_of(places[:, k]).bulk)) for k in (0, 1))
    return x, y


def short_names_axis(names: Sequence[str]) -> Axis:
    """Return the axis of a later plot. It repeats the names, as on a phone each plot is alone."""
    return names_axis(cut_apart(names, _LONGEST_SHORT_NAME), link="columns")


def shares_plot(title: str, role: theme.Role, shares: Floats, names: Sequence[str]) -> Plot:
    marks = [row_bars(theme.GUIDE, 0, np.ones_like(shares)), row_bars(role, 0, shares)]
    x = Axis("Proportion", 0, 1.2, ticks=((0, "0"), (1, "100%")), fixed=True)
    return Plot("kept", title, x, short_names_axis(names), marks)
