"""The methods of the lab of two columns, in words for a paper."""

from collections.abc import Callable, Mapping

from ....engine.errors import counted, listed
from ....engine.summation import EXACT_POINTS
from ...core.formatting import format_decimal, format_significant, logarithm
from ...core.record import named, paragraph
from . import modes
from .core import JointCore
from .support import bounds_said

_RULES = {
    "plug-in": "a two-stage direct plug-in, on the rows sphered by S",
    "scott": "Scott’s rule, n^(−1/6)",
}


def methods(lab: JointCore) -> str:
    binned = "Large sums over the rows were approximated by binning."
    said = [*_shape(lab), *_factor(lab), _kernel(lab), binned * (lab.cloud.n > EXACT_POINTS)]
    return paragraph(*said, _bounds(lab), _OF_VIEW[lab.show](lab))


def _shape(lab: JointCore) -> list[str]:
    within = f" within each class of {named([lab.group])}" if lab.groups else ""
    matrix = "covariance matrix" + " pooled within the classes" * bool(lab.groups)
    far = lab.cloud.n - int(lab.sphered.scaled.in_bulk.sum())
    return [
        f"The joint density of {named([lab.x, lab.y])} was estimated{within} with a Gaussian "
        f"kernel of covariance H = h²S, where S was {'the diagonal of ' * (lab.form == 'product')}"
        f"the columns’ {matrix}.",
        *_scales(lab),
        "Dates were counted in days." * any(column.is_date for column in lab.columns),
        f"S, but not the estimate, left out {counted(far, 'row')} with a far value, over four "
        "widths of a column’s central 80% beyond it." * bool(far),
    ]


def _scales(lab: JointCore) -> list[str]:
    said = [
        f"{named([column.name])} was taken on the scale {logarithm(scale)}, stretched to "
        f"keep its units at {format_significant(scale.median, 4)}."
        for column, support in zip(lab.columns, lab.supports, strict=True)
        if (scale := support.log)
    ]
    if not said:
        return []
    densities = (
        "Modes and densities are those on these scales."
        if lab.follows_slope
        else "Densities were transformed back to the columns’ own units."
    )
    return [*said, "S, H and the kernel’s standard deviations are on these scales.", densities]


def _factor(lab: JointCore) -> list[str]:
    if not lab.rule:
        return [f"The factor was set to h = {lab.h:.12g}."]
    widened = ""
    if lab.groups:
        widened = ", and widened to suit a class of the mean size"
        if lab.rule == "plug-in":
            widened = f" and centred on their classes’ medians{widened}"
    elif lab.follows_slope:
        widened = ", and widened by the ratio that a normal density’s gradient would need"
    said = [f"The factor h was chosen by {_RULES[lab.rule]}{widened}."]
    for notice in lab.rule_notices():
        names = named(notice.columns)
        said.append(
            f"Rows on heaps of equal values of {names} were left out of that choice."
            if notice.code == "heap"
            else f"It was then raised until the bumps on the rounded values of {names} merged."
        )
    return [*said, f"That gave h = {format_significant(lab.h, 4)}."]


def _kernel(lab: JointCore) -> str:
    sds = [
        f"{format_significant(sd, 4)}{' days' * column.is_date} in {named([column.name])}"
        for sd, column in zip(lab.result.sds, lab.columns, strict=True)
    ]
    stretched = (
        f"The kernel was then stretched, at the same area, to {lab.stretch:g} times the ratio of "
        "its first standard deviation to its second. "
    ) * (lab.stretch != 1)
    slant = f", with a correlation of {format_decimal(lab.result.correlation[0, 1], 3)}"
    return (
        f"{stretched}The kernel’s standard deviations were {listed(sds)}"
        f"{slant * (lab.form == 'full')}."
    )


def _bounds(lab: JointCore) -> str:
    if not (bounds := bounds_said(lab, lambda name: named([name]))):
        return ""
    ignored = ", which the choice of h did not allow for" if lab.rule else ""
    return f"The estimate was reflected at {bounds}{ignored}."


def _contours(lab: JointCore) -> str:
    shares = listed([f"{100 * share:g}%" for share in lab.shares[::-1]])
    up, across = lab.surface.heights.shape
    return (
        f"Contours enclosed the smallest regions that held {shares} of the estimate’s "
        f"probability, as summed on a mesh of {across} × {up} points. Each marginal density was "
        "the estimate with the other column integrated out."
    )


def _modes(lab: JointCore) -> str:
    found = modes.of_every_row(lab)
    unsettled = " Some rows had not come to rest, so a mode may be counted twice."
    drawn = f" The plot and its table show the climbs of only {len(lab.drawn):,} of the rows."
    return (
        "Every row climbed the estimate by mean shift, with steps lengthened on flat slopes, "
        "until the shift was under 10⁻⁶ of the kernel’s standard deviation. End points closer "
        "than 0.2 of that standard deviation counted as one mode, which left "
        f"{counted(len(found.sizes), 'mode')}, numbered by falling number of rows."
        f"{unsettled * bool(found.notices)}{drawn * (not modes.all_climb(lab))}"
    )


def _anomalies(lab: JointCore) -> str:
    return (
        "Each row was scored by the natural logarithm of the density that the other n − 1 rows "
        f"gave it, with H unchanged. The list has the lowest {min(lab.count, lab.cloud.n):,}; "
        "no threshold or test was applied."
    )


def _classes(lab: JointCore) -> str:
    return (
        f"The {len(lab.classes.labels)} classes shared that kernel, and their priors were their "
        "shares of the rows. By Bayes’ rule, a point went to the class with the greatest prior "
        "times density. The error rates, the confusion matrix and each row’s posteriors were by "
        "leave-one-out: the row was taken out of its class’s density and prior, but H was not "
        "chosen again."
    )


_OF_VIEW: Mapping[str, Callable[[JointCore], str]] = {
    "contours": _contours,
    "modes": _modes,
    "anomalies": _anomalies,
    "classes": _classes,
}
