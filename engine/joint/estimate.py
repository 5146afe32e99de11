"""The joint density, with a Gaussian kernel whose covariance is the bandwidth matrix H."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf, isfinite, log, pi

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, Result, as_floats, read_only
from ..density.estimate import Density, kde
from ..density.support import Support
from ..errors import Notice, Refusal, listed, require_positive
from ..gaussian.bumps import Bumps
from ..gaussian.reflection import Interval, Reflected
from ..lazy import cached_property
from ..rows import RowsUsed
from ..summaries import facts, significant, summary, table
from .cloud import Cloud, Sphered
from .rules import JOINT_RULES, choose_factor

_FACTORS, _RANKS = (1e-6, 1e6), 200
_WIDEST_BETWEEN_BOUNDS, _REFLECTING_SDS = 3, 3


@dataclass(frozen=True, eq=False)
class Anomalies(Result):
    """The rows of least density, the least first."""

    used: Indices
    """Their positions among the rows used."""
    given: Indices
    """Their positions among the rows given, blanks included."""
    log_density: Floats
    log_ratio: Floats
    """The natural logarithm of each one's density over that of the median row."""


@dataclass(frozen=True, eq=False)
class JointDensity(Result):
    """f(x) = the mean over the rows of N(x; x_i, H), with H = factor² × the sphering's shape.

    What would spill past one of the sphering's bounds is reflected back in it. Where a column
    has a log scale, the bumps are added up on that scale, and f is given in the column's units.
    """

    sphered: Sphered
    factor: float
    is_plain: bool = False
    rule: str = ""
    """The rule that chose the factor, if one did."""
    notices: tuple[Notice, ...] = ()

    def __post_init__(self) -> None:
        if not _FACTORS[0] <= self.factor <= _FACTORS[1]:
            raise Refusal(
                f"A bandwidth of {self.factor:g} standard deviations is far too large or too "
                "small. Choose one nearer to 1."
            )
        for support, sd in zip(self.sphered.supports, self.sds, strict=True):
            lower, upper = support.scaled_bounds
            if sd > _WIDEST_BETWEEN_BOUNDS * (upper - lower):
                raise Refusal(
                    "The bandwidth is far larger than the distance between the bounds. Reduce it."
                )
            if support.log:
                support.log.require_bandwidth(sd)

    def __str__(self) -> str:
        rule = f" ({JOINT_RULES[self.rule]} rule)" if self.rule else ""
        about = {"Observations": self.rows, "Bandwidth factor": f"{significant(self.factor)}{rule}"}
        reflected = map(_reflecting_bounds, self.supports, self.intervals)
        columns = {
            "Kernel sd": [significant(sd) for sd in self.sds],
            "Scale": ["log" if support.log else "linear" for support in self.supports],
            "Reflected at": [listed(bounds) or "-" for bounds in reflected],
        }
        return summary(
            facts("Multivariate kernel density estimate", about),
            table("Column", self.cloud.names, columns),
            notices=self.notices,
        )

    def __call__(self, at: ArrayLike) -> Floats:
        """The estimate at each row of `at`."""
        heights = self.bumps.heights(self.sphered.into(at), self.factor)
        return heights * self.jacobian(at) * self.peak / self.cloud.n

    @property
    def plain(self) -> "JointDensity":
        """The plain sum of the bumps, which mean shift climbs.

        It is not reflected, and it is a density on the scales on which the bumps are added up.
        """
        return replace(self, is_plain=True)

    @property
    def supports(self) -> Sequence[Support]:
        """For each column, the bounds and the scale that the heights allow for."""
        return [Support()] * self.cloud.dimensions if self.is_plain else self.sphered.supports

    def jacobian(self, at: ArrayLike) -> Floats:
        """What turns the bumps' density into one in the columns' units. It is 0 beyond a bound."""
        rows = np.atleast_2d(as_floats(at))
        factors = np.ones(len(rows))
        for x, support in zip(rows.T, self.supports, strict=True):
            factors *= (x >= support.lower) & (x <= support.upper)
            if support.log:
                factors *= support.log.slope(x)
        return factors

    @cached_property
    def intervals(self) -> list[Interval]:
        """For each column, the bounds that reflect. Too little reaches a far one to be worth it."""
        found, samples = [], self.sphered.scaled.samples
        for support, sample, sd in zip(self.supports, samples, self.sds, strict=True):
            (lower, upper), (least, most) = support.scaled_bounds, sample.ends
            lower = lower if least - lower < _REFLECTING_SDS * sd else -inf
            upper = upper if upper - most < _REFLECTING_SDS * sd else inf
            found.append(Interval(lower, upper, least, most))
        return found

    def reflect(self, bumps: Bumps) -> Reflected:
        """Bumps on some of the sphered points, folded back at those bounds."""
        return Reflected(bumps, self.intervals, self.sphered.root, self.sphered.scaled.centre)

    @cached_property
    def bumps(self) -> Reflected:
        return self.reflect(self.sphered.bumps)

    @property
    def cloud(self) -> Cloud:
        return self.sphered.cloud

    @property
    def rows(self) -> RowsUsed:
        return self.cloud.rows

    @property
    def matrix(self) -> Floats:
        return self.factor**2 * self.sphered.shape

    @property
    def sds(self) -> Floats:
        """The kernel's sd along each column. On a log scale, it is the sd at the median."""
        return np.sqrt(self.matrix.diagonal())

    @property
    def correlation(self) -> Floats:
        """The kernel's correlation matrix."""
        return self.matrix / np.outer(self.sds, self.sds)

    @property
    def peak(self) -> float:
        """The kernel's height at its centre."""
        return float(np.exp(self._log_peak))

    @property
    def _log_peak(self) -> float:
        widths = self.factor * self.sphered.root.diagonal()
        return float(-np.log(widths).sum() - len(widths) / 2 * log(2 * pi))

    def marginal(self, column: int) -> Density:
        """The estimate with the other columns integrated out."""
        sample, support = self.cloud.samples[column], self.sphered.supports[column]
        return kde(sample, self.sds[column], support=support)

    @cached_property
    def leave_one_out(self) -> Floats:
        """For each row used, the log of the density that the other rows give it."""
        points, (firsts, of_row) = self.sphered.points, self.cloud.distinct
        logs = self.bumps.log_heights(points[firsts], self.factor, np.ones(len(firsts)))
        logs += np.log(self.jacobian(self.cloud.values[firsts]))
        return read_only(logs[of_row] + self._log_peak - log(self.cloud.n - 1))

    @cached_property
    def ranked_scores(self) -> tuple[Indices, Floats]:
        """Ranks from 1 to n, evenly spread on a log scale, and the leave-one-out score at each."""
        ranks = np.unique(np.geomspace(1, self.cloud.n, _RANKS).round()).astype(np.intp)
        return read_only(ranks), read_only(np.sort(self.leave_one_out)[ranks - 1])

    def anomalies(self, count: int) -> Anomalies:
        """The `count` rows with the least leave-one-out density."""
        require_positive("count", count)
        scores = self.leave_one_out
        lowest = np.argpartition(scores, min(count, len(scores)) - 1)[:count]
        lowest = lowest[np.lexsort((lowest, scores[lowest]))]
        given = np.flatnonzero(self.rows.kept)[lowest]
        return Anomalies(lowest, given, scores[lowest], scores[lowest] - np.median(scores))


def _reflecting_bounds(support: Support, near: Interval) -> list[str]:
    sides = [(support.lower, near.lower), (support.upper, near.upper)]
    return [significant(bound) for bound, reflecting in sides if isfinite(reflecting)]


def joint_kde(
    data: ArrayLike | Cloud,
    bandwidth: str | ArrayLike = "plug-in",
    form: str = "full",
    names: Sequence[str] | None = None,
    *,
    supports: Sequence[Support] = (),
) -> JointDensity:
    """Estimate a joint density with the bandwidth matrix, bounds and scales that you give.

    `multivariate_kde` chooses all of these from the data.

    `bandwidth` is the matrix H, or one sd for each column, or scales the data's own shape: by a
    number, or by the rule `plug-in` or `scott`. That shape is their covariance matrix for the
    `form` "full", and its diagonal for "product". `supports` has one for each column, from
    `choose_support`.

    >>> joint_kde([[0, 0], [1, 2], [2, 1]], bandwidth=[1, 2]).matrix
    array([[1., 0.],
           [0., 4.]])
    """
    cloud = Cloud.of(data, names)
    if np.ndim(bandwidth) == 0:
        sphered = Sphered(cloud, cloud.scaled(supports).shape(form), supports)
        is_rule = isinstance(bandwidth, str)
        factor = (
            choose_factor(sphered, str(bandwidth)).value
            if is_rule
            else float(as_floats(bandwidth)[0])
        )
        return JointDensity(sphered, factor)
    given = as_floats(bandwidth)
    matrix = given if given.ndim > 1 else np.diag(given * np.abs(given))
    return JointDensity(Sphered(cloud, matrix, supports), 1.0)
