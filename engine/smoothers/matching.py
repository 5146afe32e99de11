"""Different smoothers matched to the same degrees of freedom, so that they can be compared."""

from collections.abc import Mapping
from contextlib import suppress

from ..errors import Refusal
from ..progress import tracked
from ..sample import Column, Sample
from .linear import Family, Smoother
from .polynomial import GlobalPolynomial
from .regression_spline import RegressionSpline
from .selection import Tunable
from .sweeps import DfCurve

_MOST_MISS = 0.1


class DfMatcher:
    """Smoothers of a wanted df on one x. Each family's `DfCurve` is kept for the next df.

    >>> DfMatcher(range(50)).smoother(RegressionSpline(), 8).family.knots
    4
    """

    def __init__(self, x: Column) -> None:
        self._sample = Sample.of(x)
        self._curves: dict[Tunable, DfCurve] = {}
        self._latest: dict[Tunable, tuple[float, Smoother[Family]]] = {}

    def smoother(self, family: Tunable, df: float) -> Smoother[Family]:
        """Return the smoother within 1% of that df, or as near as the family's steps allow."""
        asked, smoother = self._latest.get(family, (None, None))
        if smoother and asked == df:
            return smoother
        if isinstance(family, RegressionSpline | GlobalPolynomial):
            # A formula gives the knots or the degree, which stay the same over a stretch of df.
            wanted = family.with_df(self._sample, df)
            if not smoother or smoother.family != wanted:
                smoother = wanted.bind_quickly(self._sample)
        else:
            if family not in self._curves:
                self._curves[family] = DfCurve(family, self._sample)
            smoother = self._curves[family].smoother(df)
        self._latest[family] = df, smoother
        return smoother

    def smoothers(self, families: Mapping[str, Tunable], df: float) -> dict[str, Smoother[Family]]:
        """Return the smoothers that these x allow and that come within 1 or 10% of the df."""
        found = {}
        for name in tracked(families, "Matching the degrees of freedom"):
            with suppress(Refusal):
                smoother = self.smoother(families[name], df)
                if not abs(smoother.df - df) > max(_MOST_MISS * df, 1):
                    found[name] = smoother
        return found
