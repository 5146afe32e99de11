"""The lab that a click opens for one column, or for a pair of columns."""

from dataclasses import dataclass

import numpy as np

from ....datasets import Table
from ....datasets.roles import is_time
from ....engine.results import CurveRanking
from ...plots.marks import LabLink

_FEWEST_FOR_A_SMOOTHER, _FEWEST_FOR_A_TREND, _FEWEST_IN_A_GROUP = 10, 3, 10


@dataclass(frozen=True)
class Destinations:
    """Links for the columns of `fits`. They keep the groups of `colour` where a lab can."""

    table: Table
    fits: CurveRanking
    colour: str = ""

    def of_column(self, name: str) -> LabLink:
        group = self._usable_group(name)
        return LabLink(f"Open the density of {name}", "density", {"x": [name], "group": [group]})

    def of_pair(self, y: str, x: str) -> LabLink:
        """The labs for curves choose the family of y themselves, such as binomial for yes or no."""
        across, up = self.table.columns[x], self.table.columns[y]
        if min(up.levels, across.levels) < 2:
            return self.of_column(x if across.levels > 1 else y)
        if up.is_date and not across.is_date:
            return self.of_pair(x, y)
        if across.levels < _FEWEST_FOR_A_TREND <= up.levels:
            words = f"Open the density of {y} for each {x}"
            return LabLink(words, "density", {"x": [y], "group": [x]})
        # A count keeps its own scale, because its family has a log link.
        is_count = up.is_whole and self.fits.scales[y].shift == 1
        logged = [name for name in (x, y) if self.fits.scales[name].is_log]
        logged = [name for name in logged if not (name == y and is_count)]
        names = {name: self.fits.scales[name].label if name in logged else name for name in (x, y)}
        if any(names[name] in self.table.every for name in logged):
            logged, names = [], {x: x, y: y}
        fields = {"x": [names[x]], "y": [names[y]], "log": logged}
        group = self._usable_group(y, x)
        if group or is_time(across) or across.levels < _FEWEST_FOR_A_SMOOTHER:
            return LabLink(f"Open the trend of {y} on {x}", "trend", fields | {"group": [group]})
        return LabLink(f"Open a smoothing spline of {y} on {x}", "smoothing-spline", fields)

    def _usable_group(self, *names: str) -> str:
        """Return the colour's column if each group is large enough for its own estimate."""
        groups = self.table.groupings.get(self.colour)
        if not groups or self.colour in names:
            return ""
        values = np.column_stack([self.fits.values(name) for name in names])
        is_complete = ~np.isnan(values).any(axis=1)
        codes, along = groups.codes[self.fits.rows][is_complete], values[is_complete, -1]
        own = (along[codes == code] for code in range(len(groups.labels)))
        are_large = all(
            len(each) >= _FEWEST_IN_A_GROUP and len(np.unique(each)) >= _FEWEST_FOR_A_TREND
            for each in own
        )
        return self.colour if are_large else ""
