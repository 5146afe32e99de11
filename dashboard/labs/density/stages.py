"""The kernel density estimate that the views share, and the choices behind it."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from .... import engine
from ....datasets import Column, Table
from ....datasets.places import along
from ....engine import CV_RULES, KERNELS, RULES, Density, NormalMixture, Sample, Support
from ....engine.arrays import Floats
from ....engine.demos import BestBandwidth
from ....engine.results import Bandwidth, RowsUsed
from ...core.graph import Variant, switch
from ...core.record import Results

Chooser = Callable[[str], Bandwidth]
_LARGE_SAMPLE = 50_000


def column(table: Table, x: str | None) -> Column:
    return table.column(x)


def truth(table: Table) -> NormalMixture:
    if not isinstance(table.truth, NormalMixture):
        raise engine.Refusal("The true density of these data is not known.")
    return table.truth


def values(column: Column) -> Floats:
    return column.values


@switch
def sample(weights: str | None, is_real_data: bool) -> Variant:
    return _weighted_sample if weights and is_real_data else _plain_sample


def _plain_sample(values: Floats, x: str) -> Sample:
    return engine.Sample(values, name=x)


def _weighted_sample(values: Floats, x: str, table: Table, weights: str) -> Sample:
    return engine.Sample(values, table.column(weights).values, name=x, weights_name=weights)


def rows(sample: Sample) -> RowsUsed:
    return sample.rows


@switch
def support(is_real_data: bool, has_a_zero: bool) -> Variant:
    if has_a_zero:
        return _automatic_support
    return _given_support if is_real_data else _unbounded


def _unbounded() -> Support:
    return engine.Support()


def _given_support(sample: Sample, lower: float | None, upper: float | None) -> Support:
    return engine.choose_support(sample, "linear", natural=False, lower=lower, upper=upper)


def _automatic_support(
    sample: Sample, scale_used: str, bounds: str, lower: float | None, upper: float | None
) -> Support:
    """The bounds at which the estimate is reflected, and any log scale on which it is made."""
    natural = bounds == "auto"
    return engine.choose_support(sample, scale_used, natural=natural, lower=lower, upper=upper)


def scale_used(scale: str, bandwidth: float | str) -> str:
    """A number for the bandwidth means one width everywhere, unless a log scale is asked for."""
    return "linear" if scale == "auto" and not isinstance(bandwidth, str) else scale


def choose(sample: Sample, support: Support) -> Chooser:
    """choose(rule) gives a rule's bandwidth for the Gaussian kernel, and remembers it."""
    return cache(partial(engine.choose_bandwidth, sample, support=support))


def choices(choose: Chooser, kernel: str) -> dict[str, Bandwidth]:
    """The choices of the quick rules."""
    return {rule: choose(rule).for_kernel(kernel) for rule in RULES if rule not in CV_RULES}


def choice(choose: Chooser, bandwidth: float | str, kernel: str) -> Bandwidth | None:
    return choose(bandwidth).for_kernel(kernel) if isinstance(bandwidth, str) else None


def h(choice: Bandwidth | None, bandwidth: float) -> float:
    return choice.value if choice else bandwidth


def density(sample: Sample, h: float, kernel: str, support: Support) -> Density:
    return engine.kde(sample, h, kernel, support=support)


def h_range(
    sample: Sample,
    support: Support,
    kernel: str,
    choices: dict[str, Bandwidth],
    truth: NormalMixture | None = None,
    best: BestBandwidth | None = None,
) -> tuple[float, float]:
    """The smallest and the largest bandwidth of the slider."""
    ends = truth.support if truth else support.scaled(sample)[0].extent.bulk
    width = np.ptp(ends) * KERNELS[kernel].gaussian_ratio
    least = min(choices["sheather-jones"].value, choices["silverman"].value)
    least = min(least, best.asymptotic_bandwidth) if best else least
    return min(width / 500, least / 2), width / 3


def rules(choose: Chooser, sample: Sample, bandwidth: float | str, kernel: str) -> dict[str, float]:
    """Each rule's bandwidth. A large sample is cross-validated only on request."""
    return {
        rule: choose(rule).for_kernel(kernel).value
        for rule in RULES
        if rule not in CV_RULES or rule == bandwidth or sample.n <= _LARGE_SAMPLE
    }


def results(
    density: Density, column: Column, sample: Sample, support: Support, rules: dict[str, float]
) -> Results:
    results = {
        "bandwidth": density.bandwidth,
        "modes": density.modes,
        "curve": along(column, density.grid) | {"density": density.curve},
        "rules": rules,
        "scale": "log" if support.log else "linear",
        "bounds": {"lower": support.lower, "upper": support.upper},
    }
    if log := support.log:
        h_in_logs = density.bandwidth / log.unit
        results["log"] = {"knee": log.knee, "median": log.median, "bandwidth": h_in_logs}
    if sample.is_weighted:
        results["effective_n"] = sample.effective_n
    return results
