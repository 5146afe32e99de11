"""The tube formula of Sun and Loader (1994), for bands and tests that hold over a whole curve.

`length` is that of the path which the curve's standardised errors trace on the unit sphere.
"""

from math import pi

import numpy as np
from scipy.optimize import brentq
from scipy.special import stdtr, stdtrit


def chance_beyond(multiple: float, length: float, df: float) -> float:
    """Bound the probability that a curve misses by `multiple` standard errors anywhere.

    It is the probability of a miss at one end, plus that of leaving the band later.
    """
    square = multiple * multiple
    crossing = np.exp(-square / 2 if np.isinf(df) else -df / 2 * np.log1p(square / df))
    return min(float(2 * stdtr(df, -multiple) + length / pi * crossing), 1.0)


def tube_multiple(length: float, df: float, level: float) -> float:
    """Return half the width of a simultaneous band, in standard errors."""
    pointwise = float(stdtrit(df, (1 + level) / 2))
    return float(brentq(lambda c: chance_beyond(c, length, df) - 1 + level, 0.99 * pointwise, 1e9))
