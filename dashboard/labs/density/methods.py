"""The methods paragraph of the estimate. Each stage writes the sentences on one subject."""

from ....datasets import Column
from ....engine import CV_RULES, KERNELS, Sample, Support
from ....engine.density.bandwidth import RULES_OF_THUMB
from ....engine.density.summary import NORMAL_IQR
from ....engine.density.support import SKEW_RATIO, TAIL
from ....engine.errors import listed
from ....engine.results import Bandwidth
from ....engine.summation import EXACT_POINTS
from ...core.formatting import format_significant, logarithm, moment
from ...core.record import named, paragraph
from .curves import Curves
from .wording import OUTLIERS, format_length

_FACTOR, _SPREAD = RULES_OF_THUMB, f"min(s, IQR / {NORMAL_IQR})"
RULE_NAMES = {
    "sheather-jones": "Sheather and Jones’s solve-the-equation plug-in",
    "sheather-jones-direct": "Sheather and Jones’s two-stage direct plug-in",
    "silverman": f"Silverman’s rule, {_FACTOR['silverman']} {_SPREAD} n^(−1/5)",
    "scott": f"Scott’s rule, {_FACTOR['scott']} {_SPREAD} n^(−1/5)",
    "normal-reference": f"the normal reference rule, {_FACTOR['normal-reference']} s n^(−1/5)",
    "likelihood-cv": "leave-one-out likelihood cross-validation",
    "least-squares-cv": "leave-one-out least-squares cross-validation",
}
_CAVEATS = {
    "heap": "Heaped values were left out when h was chosen{}, but were included in the estimate.",
    "raised": "The rule gave a smaller h{}, which was raised to smooth over the rounded values.",
    "zero_iqr": "The IQR was 0{}, so the standard deviation s was used in its place.",
    "optimum_on_edge": "The optimum lay at one end of the range searched{}.",
}


def methods(
    curves: Curves,
    kernel_text: str,
    bandwidth_methods: str,
    scale_methods: str,
    weight_methods: str,
    bound_methods: str,
    sample: Sample,
) -> str:
    within = f" within each group of {named([curves.group])}" if curves.group else ""
    pooled = "Large sums over the observations were approximated by pooling nearby values."
    return paragraph(
        f"The density of {named([sample.name])} was estimated{within} with {kernel_text}.",
        "Densities are per day." if curves.column.is_date else "",
        bandwidth_methods,
        scale_methods,
        weight_methods,
        bound_methods,
        pooled if len(sample.values) > EXACT_POINTS else "",
    )


def kernel_text(kernel: str) -> str:
    name = kernel.capitalize() if kernel in ("gaussian", "epanechnikov") else kernel
    meaning = "standard deviation" if kernel == "gaussian" else "half-width"
    return f"the {name} kernel, whose bandwidth h is its {meaning}"


def has_unscored_values(sample: Sample, support: Support) -> bool:
    """Whether there are outliers on the estimate's scale, which the likelihood does not score."""
    return len(support.scaled(sample)[0].extent.outliers) > 0


def bandwidth_methods(
    curves: Curves, bandwidth: float | str, rescaling_methods: str, has_unscored_values: bool
) -> str:
    column, choices = curves.column, curves.choices.items()
    if not isinstance(bandwidth, str):
        return f"The bandwidth was set to h = {bandwidth:.12g}{' days' if column.is_date else ''}."
    values = listed([format_length(c.value, column) + curves.for_groups([g]) for g, c in choices])
    sentences = [f"The bandwidth was chosen by {RULE_NAMES[bandwidth]}, which gave h = {values}."]
    if failed := [label for label, choice in choices if choice.rule != bandwidth]:
        sentences = [
            f"The requested rule, {RULE_NAMES[bandwidth]}, had no "
            f"solution{curves.for_groups(failed)} because of ties. It was replaced by "
            f"{RULE_NAMES['silverman']}, and the bandwidth was h = {values}."
        ]
    if bandwidth in CV_RULES and len(failed) < len(choices):
        sentences.append("If there were several local optima, the one with the largest h was used.")
    if bandwidth == "likelihood-cv" and has_unscored_values:
        sentences.append(f"Outliers, {OUTLIERS}, were not scored by the likelihood.")
    sentences.append(rescaling_methods)
    for code, caveat in _CAVEATS.items():
        if labels := [label for label, c in choices if any(n.code == code for n in c.notices)]:
            sentences.append(caveat.format(curves.for_groups(labels)))
    return paragraph(*sentences)


def rescaling_methods(kernel: str) -> str:
    if kernel == "gaussian":
        return ""
    return (
        "Each rule was computed for a Gaussian kernel, and its h was multiplied by "
        f"{format_significant(KERNELS[kernel].gaussian_ratio, 4)} to give the equivalent bandwidth "
        "for this kernel."
    )


def weight_methods(sample: Sample, weights: str | None, is_real_data: bool) -> str:
    if not (weights and is_real_data):
        return ""
    return (
        f"Observations were weighted by {named([weights])}, and those with a weight of 0 were left "
        "out. Moments and quantiles were also weighted. Bandwidth rules used Kish’s effective "
        f"sample size, (Σw)² / Σw², which was {format_significant(sample.effective_n, 4)} for the "
        "whole sample."
    )


def scale_methods(support: Support, scale: str) -> str:
    if not (log := support.log):
        return ""
    reason = (
        f"That scale was chosen because the data were strongly skewed: one of the {TAIL:.0%} and "
        f"{1 - TAIL:.0%} quantiles was more than {SKEW_RATIO:g} times as far from the median as "
        "the other."
    )
    return paragraph(
        f"The estimate was made on the scale {logarithm(log)}, which is logarithmic except near "
        "its origin, and was transformed back to a density of x.",
        reason if scale == "auto" else "",
        f"Each h is the width of the kernel at x = {format_significant(log.median, 4)}. Dividing "
        f"it by {format_significant(log.unit, 4)} gives the bandwidth on the log scale.",
    )


def bound_methods(
    curves: Curves,
    support: Support,
    lower: float | None,
    upper: float | None,
    choice: Bandwidth | None,
) -> str:
    bounds = [
        f"the {side} bound {_format_bound(at, curves.column)}"
        for side, at in (("lower", support.lower), ("upper", support.upper))
        if at in {lower, upper, *curves.bounds_reached}
    ]
    ending = ""
    if choice:
        verb = "did not allow" if choice.rule in RULES_OF_THUMB else "allowed"
        ending = f", which the choice of h {verb} for"
    return f"The estimate was reflected at {listed(bounds)}{ending}." if bounds else ""


def _format_bound(at: float, column: Column) -> str:
    if column.is_date and abs(at) < 3e6:
        return str(moment(at)).removesuffix("T00:00:00.000")
    return f"{at:.12g}".replace("-", "−")
