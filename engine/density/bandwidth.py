"""Rules that choose a bandwidth from the data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import pi, sqrt

import numpy as np

from ..arrays import Floats
from ..errors import Notice, Refusal, quoted, require_choice
from ..kernels import GAUSSIAN, Kernel, kernel_named
from ..sample import Column, Sample
from ..tuning import crossing


@dataclass(frozen=True)
class Bandwidth:
    """A rule's choice, on the scale of the kernel asked for."""

    value: float
    rule: str
    """The rule that was used, which may be the fallback of the one asked for."""
    notices: tuple[Notice, ...] = ()
    kernel: Kernel = GAUSSIAN

    def for_kernel(self, name: str) -> "Bandwidth":
        """The same choice for another kernel: the bandwidth that smooths as much."""
        kernel = kernel_named(name)
        ratio = kernel.gaussian_ratio / self.kernel.gaussian_ratio
        return replace(self, value=self.value * ratio, kernel=kernel)


def choose_bandwidth(
    x: Column, rule: str = "sheather-jones", kernel: str = "gaussian"
) -> Bandwidth:
    """Choose a bandwidth by one of `RULES`, with A = min(s, IQR / 1.34).

    - `normal-reference`: 1.06 s n^(-1/5)
    - `silverman`: 0.9 A n^(-1/5)
    - `scott`: 1.06 A n^(-1/5)
    - `sheather-jones`: solve-the-equation, or Silverman's value where that has no solution
    - `sheather-jones-direct`: the direct plug-in form

    The rules are made for the Gaussian. Other kernels get the bandwidth that smooths as much.
    """
    require_choice("rule", rule, RULES)
    sample = Sample.of(x)
    if np.ptp(sample.weights) > 0:
        raise Refusal("The bandwidth rules are for unweighted rows. Give a bandwidth as a number.")

    notices: list[Notice] = []
    value = RULES[rule](sample)
    if value is None:
        rule, value = "silverman", _silverman(sample)
        message = (
            f"Sheather-Jones has no solution for {quoted(sample.name)}, which has too many equal "
            "values, so Silverman's rule is used."
        )
        notices.append(Notice("no_sheather_jones", message, (sample.name,)))
    if rule != "normal-reference" and _iqr(sample) == 0:
        ties = np.bincount(sample.place).max()
        message = (
            f"{ties:,} of the {sample.n:,} values of {quoted(sample.name)} are equal, so its "
            "interquartile range is 0 and the rule uses its standard deviation."
        )
        notices.append(Notice("zero_iqr", message, (sample.name,)))
    return Bandwidth(value, rule, tuple(notices)).for_kernel(kernel)


def _sd(sample: Sample) -> float:
    return float(np.std(sample.ordered, ddof=1))


def _iqr(sample: Sample) -> float:
    lower, upper = np.quantile(sample.ordered - sample.median, [0.25, 0.75])
    return float(upper - lower)


def _spread(sample: Sample, normal_iqr: float = 1.34) -> float:
    return min(_sd(sample), _iqr(sample) / normal_iqr) or _sd(sample)


def _silverman(sample: Sample) -> float:
    return float(0.9 * _spread(sample) * sample.n**-0.2)


def _curvature(sample: Sample, order: int, pilot: float) -> float:
    """Estimate the integral of f''² (order 4) or of f'''² (order 6) from all pairs of rows."""

    def derivative(distance: Floats) -> Floats:
        s = distance * distance
        hermite = (s - 6) * s + 3 if order == 4 else 15 - ((s - 15) * s + 45) * s
        return hermite * GAUSSIAN.profile(distance)

    tree, masses = sample.tree, sample.tree_masses
    # A smaller variance makes the tree use narrower nodes, which these wavy functions need.
    wavy = replace(GAUSSIAN, profile=derivative, variance=0.5)
    points, point_masses = tree.condensed(masses, pilot / 2)
    pairs = point_masses @ tree.sums(masses, points, pilot, wavy) / sample.weights[0] ** 2
    return float(pairs / (sample.n * (sample.n - 1)))


def _sheather_jones(sample: Sample, *, direct: bool) -> float | None:
    # Bandwidths are in units of `scale` here, since their seventh powers could overflow.
    n, scale = sample.n, _spread(sample, 1.349)

    def curvature(order: int, pilot: float) -> float:
        return float(_curvature(sample, order, pilot * scale) / pilot ** (order + 1))

    def plug_in(pilot: float) -> float:
        return float((2 * sqrt(pi) * n * curvature(4, pilot)) ** -0.2)

    third = curvature(6, 1.23 * n ** (-1 / 9))
    if direct:
        return scale * plug_in((2.394 / (n * third)) ** (1 / 7))
    ratio = 1.357 * (curvature(4, 1.24 * n ** (-1 / 7)) / third) ** (1 / 7)
    # Walking down from the oversmoothed bandwidth finds the largest root.
    root = crossing(
        lambda h: plug_in(ratio * h ** (5 / 7)) - h, 1.144 * n**-0.2, factor=1.6, steps=10
    )
    # Ties add a root at which every distinct value is a spike of its own; that is no density.
    if root is None or (_is_lattice(sample) and root * scale < _typical_gap(sample) / 2):
        return None
    return root * scale


def _is_lattice(sample: Sample) -> bool:
    return len(sample.values) <= sample.n / 2


def _typical_gap(sample: Sample) -> float:
    """The distance to the nearest other value, for the median row."""
    gaps = np.diff(sample.values)
    nearest = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    return float(np.median(nearest[sample.place]))


RULES: dict[str, Callable[[Sample], float | None]] = {
    "normal-reference": lambda sample: float(1.06 * _sd(sample) * sample.n**-0.2),
    "silverman": _silverman,
    "scott": lambda sample: float(1.06 * _spread(sample) * sample.n**-0.2),
    "sheather-jones": lambda sample: _sheather_jones(sample, direct=False),
    "sheather-jones-direct": lambda sample: _sheather_jones(sample, direct=True),
}
