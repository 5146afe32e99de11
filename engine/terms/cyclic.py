"""A smooth term that repeats itself, as a season or the time of day does."""

from math import pi

import numpy as np
from scipy.interpolate import BSpline
from scipy.sparse import csr_array

from ..arrays import Floats, Mask
from ..errors import Refusal, quoted, require_positive
from .bases import Basis
from .inputs import Variable

DAY, WEEK, YEAR = 1.0, 7.0, 365.25
"""Periods of dates, which are held as days."""
FEWEST_PHASES = 3
_SAME_PHASE = 1e-3
_FULL_TURNS, _NEARLY_FULL = (1, 2 * pi, 24, 360), 0.98


class CyclicBasis(Basis):
    """Cubic splines on evenly spaced knots, whose end joins their start after one `period`.

    The penalty is the integral of f''² over one period, so only a constant goes unpenalised.
    """

    kind = "cyclic"

    def __init__(self, variable: Variable, period: float, most_knots: int) -> None:
        require_cycle(variable, period)
        self.period, self.start = period, variable.extent.whole[0]
        count = count_phases(variable.distinct[0], period)
        self.knots = self.start + np.linspace(0, period, min(count, most_knots) + 1)
        super().__init__(variable)

    def raw(self, at: Floats) -> csr_array:
        count = len(self.knots) - 1
        steps = (at - self.start) / self.period % 1 * count
        return BSpline.design_matrix(steps, np.arange(-3.0, count + 4), 3, extrapolate=True)

    def covers(self, at: Floats) -> Mask:
        return np.ones(len(at), dtype=bool)

    def _functions(self) -> tuple[Floats, Floats]:
        """On even knots, the coefficients of the penalty's axes are sines and cosines."""
        count, rows = len(self.knots) - 1, len(self.values)
        order = np.arange(1, count)
        angles = 2 * pi * ((order + 1) // 2) / count
        waves = np.cos(np.outer(np.arange(count + 3), angles) - (order + 1) % 2 * pi / 2)
        # Each gets a sum of squares near 1 in the rows, as the functions of other terms have.
        at_knots = (2 + np.cos(angles)) / 3
        squares = np.mean(waves[:count] ** 2, axis=0)
        mix = waves / (at_knots * np.sqrt(rows * squares))
        curvatures = (2 - 2 * np.cos(angles)) * (count / self.period) ** 2
        roughness = self.period * curvatures**2 / (at_knots * rows)
        return mix - self.in_rows.mean(axis=0) @ mix, roughness


def require_cycle(variable: Variable, period: float) -> None:
    """Refuse a period whose cycle the values cannot show."""
    require_positive(f"The period of {quoted(variable.name)}", period)
    if count_phases(variable.distinct[0], period) < FEWEST_PHASES:
        raise Refusal(
            f"With a period of {period:g}, the values of {quoted(variable.name)} fall on fewer "
            f"than {FEWEST_PHASES} different points of the cycle. Choose another period."
        )


def count_phases(values: Floats, period: float) -> int:
    """Return at how many different points of a cycle the values fall."""
    slots = round(1 / _SAME_PHASE)
    return len(np.unique(np.round((values - values[0]) / period * slots) % slots))


def natural_period(values: Floats) -> float:
    """Return the length of the cycle that a column of numbers goes through once.

    Months from 1 to 12 need one more step to close the cycle. Angles from 0 to 360 do not.

    >>> natural_period(np.arange(1.0, 13)), natural_period(np.arange(0.0, 361, 10))
    (12.0, 360.0)
    """
    distinct = np.unique(values)
    low, high = float(distinct[0]), float(distinct[-1])
    for turn in _FULL_TURNS:
        if 0 <= low <= (1 - _NEARLY_FULL) * turn and _NEARLY_FULL * turn <= high <= turn:
            return float(turn)
    return high - low + float(np.median(np.diff(distinct)))
