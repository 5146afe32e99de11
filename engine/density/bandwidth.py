"""Rules that choose a bandwidth from the data."""

from dataclasses import dataclass, replace
from types import MappingProxyType

import numpy as np

from ..errors import Notice, quoted, require_choice
from ..kernels import GAUSSIAN, Kernel, kernel_named
from ..sample import Column, Sample
from ..tuning import GridSearch
from .cross_validation import cross_validate, isolation, oversmoothed
from .plug_in import sheather_jones
from .summary import iqr, mean_and_sd, spread
from .support import UNBOUNDED, Support
from .ties import MERGING_STEPS, heaps, rounding_step

RULES = MappingProxyType(
    {
        "sheather-jones": "Sheather-Jones",
        "sheather-jones-direct": "Direct plug-in",
        "silverman": "Silverman",
        "scott": "Scott",
        "normal-reference": "Normal reference",
        "likelihood-cv": "Likelihood CV",
        "least-squares-cv": "Least-squares CV",
    }
)
"""Each rule's name, and its title in a sentence."""

CV_RULES = MappingProxyType({"likelihood-cv": "likelihood", "least-squares-cv": "least-squares"})
"""The rules that cross-validate, which takes longer, each with its criterion."""
RULES_OF_THUMB = MappingProxyType({"silverman": 0.9, "scott": 1.06, "normal-reference": 1.06})
"""The rules that need only a spread and n, each with its constant."""


@dataclass(frozen=True)
class Bandwidth:
    """A rule's choice, on the scale of the kernel asked for."""

    value: float
    rule: str
    """The rule that was used, which may be the fallback of the one asked for."""
    notices: tuple[Notice, ...] = ()
    kernel: Kernel = GAUSSIAN
    search: GridSearch | None = None
    """For cross-validation, the criterion against the bandwidth."""

    @property
    def is_raised(self) -> bool:
        """Whether the rule's own choice was so small that rounded values made separate peaks."""
        return any(notice.code == "raised" for notice in self.notices)

    def for_kernel(self, name: str) -> "Bandwidth":
        """The same choice for another kernel: the bandwidth that smooths as much."""
        kernel = kernel_named(name)
        ratio = kernel.ratio_to(self.kernel)
        if search := self.search:
            search = replace(search, grid=search.grid * ratio, best=search.best * ratio)
        return replace(self, value=self.value * ratio, kernel=kernel, search=search)


def choose_bandwidth(
    x: Column,
    rule: str = "sheather-jones",
    kernel: str = "gaussian",
    *,
    support: Support = UNBOUNDED,
) -> Bandwidth:
    """Choose a bandwidth by one of `RULES`, with A = min(s, IQR / 1.34).

    - `normal-reference`: 1.06 s n^(-1/5)
    - `silverman`: 0.9 A n^(-1/5)
    - `scott`: 1.06 A n^(-1/5)
    - `sheather-jones`, `sheather-jones-direct`: solve-the-equation, and the direct plug-in
    - `likelihood-cv`, `least-squares-cv`: see `cross_validate`

    The last four ignore heaped values, and are replaced by Silverman's rule where ties leave them
    no solution. Their choice is at least wide enough to smooth over rounded values. With weights, n
    is the effective sample size. The rules are made for the Gaussian kernel, and other kernels get
    the equivalent bandwidth.

    Every rule works on the scale of `support`, and the last four allow for its bounds.
    """
    require_choice("rule", rule, RULES)
    sample, bounds = support.scaled(Sample.of(x))
    if rule in RULES_OF_THUMB:
        return _rule_of_thumb(sample, rule).for_kernel(kernel)
    return _merging_rounded_values(_from_pairs(sample, rule, bounds), sample).for_kernel(kernel)


def _rule_of_thumb(sample: Sample, rule: str) -> Bandwidth:
    is_robust = rule != "normal-reference"
    scale = spread(sample) if is_robust else mean_and_sd(sample)[1]
    value = RULES_OF_THUMB[rule] * scale * sample.effective_n**-0.2
    return Bandwidth(value, rule, _zero_iqr(sample) if is_robust else ())


def _from_pairs(whole: Sample, rule: str, bounds: Support) -> Bandwidth:
    sample, notices = _without_heaps(whole, rule)
    search = None
    if rule in CV_RULES:
        search = cross_validate(sample, CV_RULES[rule], support=bounds)
        runs_off = bool(search.notices) and search.best < search.grid[1] and sample.counts.max() > 1
        value = None if runs_off or search.best < rounding_step(sample) / 2 else search.best
        notices += search.notices + _isolated_value_notices(sample, search, rule)
    else:
        value = sheather_jones(sample, bounds, direct=rule == "sheather-jones-direct")
        notices += _zero_iqr(sample)
    if value is not None:
        return Bandwidth(value, rule, notices, search=search)

    fallback = _rule_of_thumb(whole, "silverman")
    message = (
        f"The {RULES[rule]} rule has no solution, because {quoted(whole.name)} has too many tied "
        "or nearly tied values. Silverman's rule is used instead."
    )
    notice = Notice(f"no_{rule.replace('-', '_')}", message, (whole.name,))
    return replace(fallback, notices=(notice, *fallback.notices), search=search)


def _merging_rounded_values(choice: Bandwidth, sample: Sample) -> Bandwidth:
    least = MERGING_STEPS * rounding_step(sample)
    if least <= choice.value:
        return choice
    message = (
        f"{quoted(sample.name)} has few different values, so h was increased until they no longer "
        "make separate peaks."
    )
    # That Silverman's rule stood in is no longer worth saying, since its choice is not used either.
    kept = (notice for notice in choice.notices if not notice.code.startswith("no_"))
    return replace(choice, value=least, notices=(*kept, Notice("raised", message, (sample.name,))))


def _without_heaps(sample: Sample, rule: str) -> tuple[Sample, tuple[Notice, ...]]:
    """A heap looks like infinite curvature, and would make the rest of the curve rough."""
    if not len(heaped := heaps(sample)):
        return sample, ()
    rest = sample.subset(~np.isin(sample.place, heaped))
    message = (
        f"{quoted(sample.name)} has {sample.n - rest.n:,} observations on heaped values. The "
        f"{RULES[rule]} rule ignores them when it chooses h, but the estimate includes them."
    )
    return rest, (Notice("heap", message, (sample.name,)),)


def _isolated_value_notices(sample: Sample, search: GridSearch, rule: str) -> tuple[Notice, ...]:
    if rule != "likelihood-cv" or search.best < 2 * oversmoothed(sample):
        return ()
    if isolation(sample) < search.best / 4:  # the data are flat between two bounds
        return ()
    message = (
        f"Isolated values of {quoted(sample.name)} make likelihood CV choose a large h. The "
        "Sheather-Jones rule is less sensitive to them."
    )
    return (Notice("pulled_up", message, (sample.name,)),)


def _zero_iqr(sample: Sample) -> tuple[Notice, ...]:
    if iqr(sample) > 0:
        return ()
    message = (
        f"{sample.counts.max():,} of the {sample.n:,} values of {quoted(sample.name)} are equal, "
        "so its interquartile range is 0 and the rule uses its standard deviation."
    )
    return (Notice("zero_iqr", message, (sample.name,)),)
