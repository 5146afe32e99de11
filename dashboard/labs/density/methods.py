"""The density lab's methods, in words for a paper."""

from collections.abc import Callable, Mapping, Sequence

from ....engine import CV_RULES, KERNELS, RULES
from ....engine.density.bandwidth import RULES_OF_THUMB
from ....engine.density.support import SKEW_RATIO, TAIL
from ....engine.errors import counted, listed
from ....engine.summation import EXACT_POINTS
from ...core.formatting import format_significant, logarithm, moment
from ...core.record import named, paragraph
from . import bias, choosing, groups, histogram, repeats
from .core import DensityCore

_RULES = {
    "sheather-jones": "Sheather and Jones’s solve-the-equation plug-in",
    "sheather-jones-direct": "Sheather and Jones’s two-stage direct plug-in",
    "silverman": "Silverman’s rule, 0.9 min(s, IQR / 1.34) n^(−1/5)",
    "scott": "Scott’s rule, 1.06 min(s, IQR / 1.34) n^(−1/5)",
    "normal-reference": "the normal reference rule, 1.06 s n^(−1/5)",
    "likelihood-cv": "leave-one-out likelihood cross-validation",
    "least-squares-cv": "leave-one-out least-squares cross-validation",
}
_CAVEATS = {
    "heap": "Heaps of equal values were left out in choosing h{where}, but not from the estimate.",
    "raised": "The rule’s own h was smaller{where}, and was raised until rounded values merged.",
    "zero_iqr": "The IQR was 0{where}, so the standard deviation s stood in for it.",
    "optimum_on_edge": "The optimum lay on an edge of the range searched{where}.",
}
_FAR = "those over four widths of the central 80% beyond it"
_MISE = "mean integrated squared error (MISE)"
_EXCESS = "Excess MISE is the share by which the MISE at a chosen h exceeds the least possible."


def methods(lab: DensityCore) -> str:
    return paragraph(*_OF_VIEW[lab.show](lab))


def _kernel(lab: DensityCore) -> str:
    name = lab.kernel.capitalize() if lab.kernel in ("gaussian", "epanechnikov") else lab.kernel
    meaning = "standard deviation" if lab.kernel == "gaussian" else "half-width"
    return f"the {name} kernel, whose bandwidth h is its {meaning}"


def _length(lab: DensityCore, value: float) -> str:
    return format_significant(value, 4) + " days" * lab.x_column.is_date


def _fit(lab: DensityCore) -> list[str]:
    within = f" within each group of {named([lab.group])}" if lab.grouping else ""
    return [
        f"The density of {named([lab.x])} was estimated{within} with {_kernel(lab)}.",
        "Densities are per day." * lab.x_column.is_date,
        *_bandwidth(lab),
        _scale(lab),
        _weights(lab),
        _bounds(lab),
        "Large sums over the rows were approximated by pooling nearby values."
        * (len(lab.sample.values) > EXACT_POINTS),
    ]


def _bandwidth(lab: DensityCore) -> list[str]:
    if not isinstance(rule := lab.bandwidth, str):
        return [f"The bandwidth was set to h = {lab.h:.12g}{' days' * lab.x_column.is_date}."]
    choices = groups.choices_of(lab) if lab.grouping else {"": lab.choice(rule)}

    def where(labels: Sequence[str]) -> str:
        return f" for {named(labels)}" * bool(lab.grouping)

    values = listed([_length(lab, c.value) + where([label]) for label, c in choices.items()])
    failed = [label for label, choice in choices.items() if choice.rule != rule]
    said = [
        f"The rule asked for, {_RULES[rule]}, had no solution{where(failed)} because of ties, and "
        f"gave way to {_RULES['silverman']}. The bandwidth was then h = {values}."
        if failed
        else f"The bandwidth was chosen by {_RULES[rule]}, which gave h = {values}.",
        "Of any local optima, the one at the largest h was taken."
        * (rule in CV_RULES and len(failed) < len(choices)),
        f"Far values, {_FAR}, were not scored by the likelihood."
        * (rule == "likelihood-cv" and len(lab.support.scaled(lab.sample)[0].extent.outliers) > 0),
        _rescaling(lab),
    ]
    for code, caveat in _CAVEATS.items():
        if met := [label for label, c in choices.items() if code in [n.code for n in c.notices]]:
            said.append(caveat.format(where=where(met)))
    return said


def _rescaling(lab: DensityCore) -> str:
    ratio = format_significant(KERNELS[lab.kernel].gaussian_ratio, 4)
    return (
        f"Rules were worked out for a Gaussian kernel, and their h multiplied by {ratio} so that "
        "this kernel smoothed as much."
    ) * (lab.kernel != "gaussian")


def _weights(lab: DensityCore) -> str:
    if lab.truth or not lab.weights:
        return ""
    return (
        f"Rows were weighted by {named([lab.weights])}, and a weight of 0 counted as a blank. "
        "Moments and quantiles were weighted too, and bandwidth rules took Kish’s effective n, "
        f"(Σw)² / Σw², which was {format_significant(lab.sample.effective_n, 4)} over all the rows."
    )


def _scale(lab: DensityCore) -> str:
    if not (scale := lab.support.log):
        return ""
    reason = (
        f" That scale was chosen because, of the {TAIL:.0%} and {1 - TAIL:.0%} quantiles, one lay "
        f"over {SKEW_RATIO:g} times as far from the median as the other."
    )
    return (
        f"The estimate was made on the scale {logarithm(scale)}, which is "
        "logarithmic except near its origin, and was transformed back to a "
        f"density of x.{reason if lab.scale == 'auto' else ''} Each h is the width of a bump at "
        f"x = {format_significant(scale.median, 4)}; divided by {format_significant(scale.unit, 4)}, it is the bandwidth "
        "on the log scale."
    )


def _bounds(lab: DensityCore) -> str:
    def spelled(at: float) -> str:
        if lab.x_column.is_date and abs(at) < 3e6:
            return str(moment(at)).removesuffix("T00:00:00.000")
        return f"{at:.12g}".replace("-", "−")

    estimates = groups.estimates_of(lab).values() if lab.grouping else [lab.result]
    named_bounds = {lab.lower, lab.upper, *(at for e in estimates for at in e.bounds_reached)}
    sides = {"lower": lab.support.lower, "upper": lab.support.upper}
    said = [f"the {side} bound {spelled(at)}" for side, at in sides.items() if at in named_bounds]
    allowed = ""
    if isinstance(rule := lab.bandwidth, str):
        does = "did not allow" if lab.choice(rule).rule in RULES_OF_THUMB else "allowed"
        allowed = f", which the choice of h {does} for"
    return f"The estimate was reflected at {listed(said)}{allowed}." if said else ""


def _exactly(lab: DensityCore) -> str:
    return "in closed form" if lab.kernel == "gaussian" else "by Gauss-Legendre quadrature"


def _risk(lab: DensityCore) -> str:
    return (
        f"The estimator’s bias, variance and {_MISE} over all samples of this size were computed "
        f"from the known normal mixture, {_exactly(lab)}. The MISE was least at "
        f"h = {_length(lab, lab.best.bandwidth)}."
    )


def _estimate(lab: DensityCore) -> list[str]:
    said = _fit(lab)
    if lab.grouping:
        area = "its group’s share of the whole" if lab.by_size else "1"
        said.append(f"The area under each curve was {area}.")
        if flat := [label for label, part in groups.parts_of(lab).items() if not part]:
            said.append(f"No curve was estimated for {named(flat)}, whose values did not vary.")
    said.append(
        "A peak was a local maximum of the curve on its grid, with a fall on both sides of 1% of "
        "the greatest height, apart from heaps."
    )
    if lab.truth and not lab.grouping:
        return [*said, _risk(lab)]
    return [*said, "The line of a normal QQ plot was drawn through the quartiles."]


def _histogram(lab: DensityCore) -> list[str]:
    bins = histogram.bins_of(lab)
    outside = lab.sample.n - int(bins.counts.sum())
    moved = f", and were then moved up by {lab.shift:g} of a width" * bool(lab.shift)
    return [
        *_fit(lab),
        f"A histogram had {counted(len(bins.density), 'bin')} of width "
        f"{_length(lab, histogram.width_of(lab))}, closed on the left.",
        "The width was Freedman and Diaconis’s 2 IQR n^(−1/3), limited to give about 5 to 80 bins "
        "and rounded to whole steps of the data’s resolution." * isinstance(lab.bin_width, str),
        f"The bins started just under the least value that they covered{moved}.",
        "A bin that crossed a bound was cut there, and joined its neighbour if under half was left."
        if histogram.is_cut(lab)
        else "",
        "A bar’s height is its share of the whole divided by its width.",
        f"The bins left out {counted(outside, 'far value')}, {_FAR}." * bool(outside),
    ]


def _kernels(lab: DensityCore) -> list[str]:
    return [
        *_fit(lab),
        f"With μ₂ = ∫u²K and R = ∫K², the {len(KERNELS)} kernels were compared at bandwidths in "
        "proportion to (R / μ₂²)^(1/5), at which they smooth alike. A kernel’s efficiency is the "
        "Epanechnikov’s R√μ₂ over its own.",
    ]


def _bias(lab: DensityCore) -> list[str]:
    return [
        *_fit(lab),
        _risk(lab),
        "With μ₂ = ∫u²K and R = ∫K², the asymptotic bias was h²μ₂f″ / 2 and the asymptotic "
        "variance Rf / (nh). The asymptotic MISE was least at "
        f"h = {_length(lab, lab.best.asymptotic_bandwidth)}. Errors are those of a fixed h, and "
        f"estimates from {bias.CLOUD} further samples were drawn at the same h.",
    ]


def _choosing(lab: DensityCore) -> list[str]:
    held_out = choosing.held_out_rows(lab)
    rows = f"{held_out.count:,} fresh draws from the known density"
    if not lab.truth:
        folds = "five fixed random folds" if len(held_out.splits) > 1 else "one fixed random fold"
        rows = f"{held_out.count:,} rows held out in {folds}, with h chosen afresh without them"
    failed = [title for rule, title in RULES.items() if lab.choice(rule).rule != rule]
    return [
        *_fit(lab),
        f"In all, {len(RULES)} rules for h were compared, by the mean natural logarithm of the "
        f"density on {rows}. These scores used a Gaussian kernel with the same bounds and scale, "
        "and were set beside that of a single normal fitted by maximum likelihood.",
        f"Far values, {_FAR}, were fitted but not scored, here or by likelihood cross-validation."
        * bool(not lab.truth and len(lab.support.scaled(lab.sample)[0].extent.outliers)),
        f"On all the rows, ties left {listed(failed)} without a solution." * bool(failed),
        *([_risk(lab), _EXCESS] if lab.truth else []),
    ]


def _repeats(lab: DensityCore) -> list[str]:
    count = repeats.scatter_of(lab).bandwidths.shape[1]
    return [
        f"The density of {named([lab.x])} was known, and {count} independent samples of "
        f"{lab.sample.n:,} rows were drawn from it. On each, {len(RULES)} rules chose h: "
        f"{'; '.join(_RULES.values())}. They chose it for {_kernel(lab)}.",
        _rescaling(lab),
        "The rules’ sums over the rows were approximated by binning.",
        _risk(lab),
        _EXCESS,
    ]


def _price(lab: DensityCore) -> list[str]:
    return [
        f"For a standard normal density and for the known density of {named([lab.x])}, a kernel "
        f"estimate was compared with a normal fitted by maximum likelihood, by the {_MISE} at "
        f"sample sizes from 5 to ten million. The estimate had {_kernel(lab)}. At each size it "
        f"was given the best of 300 bandwidths, by its MISE computed {_exactly(lab)}; that takes "
        "knowledge of the truth, and so flatters it. The normal’s MISE was exact for a normal "
        "truth, and otherwise the mean exact error of 2,000 seeded samples. Between sizes, errors "
        "were interpolated on logarithmic scales, and slopes are those between the two largest."
    ]


_OF_VIEW: Mapping[str, Callable[[DensityCore], Sequence[str]]] = {
    "estimate": _estimate,
    "histogram": _histogram,
    "kernels": _kernels,
    "bias": _bias,
    "choosing": _choosing,
    "repeats": _repeats,
    "price": _price,
}
