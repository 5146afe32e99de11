"""Rules for the factor that scales a joint density's kernel."""

from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from ..arrays import Indices
from ..density.plug_in import sphered_plug_in
from ..density.ties import MERGING_STEPS, heaps, rounding_step
from ..errors import Notice, Refusal, quoted, require_choice
from ..gaussian.bumps import Bumps
from .cloud import Sphered

JOINT_RULES = MappingProxyType({"plug-in": "Plug-in", "scott": "Scott"})
"""Each rule's name, and its title."""
_FEWEST_BESIDE_HEAPS = 20


@dataclass(frozen=True)
class BandwidthFactor:
    """What a rule multiplies the kernel's sds by."""

    value: float
    notices: tuple[Notice, ...] = ()


def choose_factor(
    sphered: Sphered, rule: str = "plug-in", groups: Indices | None = None, *, slope: bool = False
) -> BandwidthFactor:
    """Choose the bandwidth of a multivariate density estimate, by one of `JOINT_RULES`.

    With a group number for each row, it is for a group of their mean size. With `slope`, it is
    widened as for a normal's gradient, which mean shift follows, and which is noisier. The
    plug-in looks past heaps. It spans the step of rounded values, as either rule does for `slope`.
    """
    require_choice("rule", rule, JOINT_RULES)
    (n, size), points, count = sphered.points.shape, sphered.points, 1
    if groups is not None:
        if np.shape(groups) != (n,):
            raise Refusal("Each row used needs a group number.")
        found, codes = np.unique(groups, return_inverse=True)
        centres = np.array([np.median(points[groups == group], axis=0) for group in found])
        points, count = points - centres[codes], len(found)
    widening = count ** (1 / (size + 4))
    if slope:
        widening *= (4 / (size + 4) / n) ** (1 / (size + 6)) / (4 / (size + 2) / n) ** (
            1 / (size + 4)
        )
    if rule == "scott":
        scott = BandwidthFactor(float(widening * n ** (-1 / (size + 4))))
        return _merging_rounded_values(scott, sphered) if slope else scott

    samples, notices = sphered.scaled.samples, []
    heaped = np.array([np.isin(sample.place, heaps(sample)) for sample in samples])
    if _FEWEST_BESIDE_HEAPS <= len(rest := points[~heaped.any(axis=0)]) < n:
        names = tuple(s.name for s, rows in zip(samples, heaped, strict=True) if rows.any())
        message = (
            f"There are {n - len(rest):,} observations on heaped values of {quoted(*names)}. The "
            "plug-in rule ignores them when it chooses h, but the estimate includes them."
        )
        points = rest
        notices.append(Notice("heap", message, names))
    bumps = sphered.bumps if points is sphered.points else Bumps.of_rows(points)
    value = widening * sphered_plug_in(bumps, len(points), size)
    return _merging_rounded_values(BandwidthFactor(float(value), tuple(notices)), sphered)


def _merging_rounded_values(factor: BandwidthFactor, sphered: Sphered) -> BandwidthFactor:
    samples = sphered.scaled.samples
    floors = (
        MERGING_STEPS * np.array([rounding_step(sample) for sample in samples]) * sphered.per_unit
    )
    if floors.max() <= factor.value:
        return factor
    name = samples[floors.argmax()].name
    message = (
        f"{quoted(name)} has few different values, so h was increased until they no longer make "
        "separate peaks."
    )
    return BandwidthFactor(
        float(floors.max()), (*factor.notices, Notice("rounded", message, (name,)))
    )
