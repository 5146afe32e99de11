"""The methods paragraph of the estimate. Each stage writes the sentences on one subject."""

from ....datasets import Column
from ....engine import Cloud, JointDensity, Notice
from ....engine.errors import counted, listed
from ....engine.extent import CORE_TAILS, FENCE
from ....engine.summation import EXACT_POINTS
from ...core.formatting import format_decimal, format_significant, in_words, logarithm
from ...core.record import named, paragraph
from .plane import Plane

_RULE_NAMES = {
    "plug-in": "a two-stage direct plug-in, on the data sphered by S",
    "scott": "Scott’s rule, n^(−1/6)",
}


def methods(
    shape_methods: str, factor_methods: str, kernel_methods: str, bound_methods: str, cloud: Cloud
) -> str:
    binned = "Large sums over the observations were approximated by binning."
    sums = binned if cloud.n > EXACT_POINTS else ""
    return paragraph(shape_methods, factor_methods, kernel_methods, sums, bound_methods)


def class_column() -> str:
    """The name of the column whose classes each get a density, if there is one."""
    return ""


def shape_methods(density: JointDensity, plane: Plane, form: str, class_column: str) -> str:
    within, matrix = "", "the columns’ covariance matrix"
    if class_column:
        within = f" within each class of {named([class_column])}"
        matrix += " pooled within the classes"
    sentences = [
        f"The joint density of {named(plane.cloud.names)} was estimated{within} with a Gaussian "
        f"kernel of covariance H = h²S, where S was {'' if form == 'full' else 'the diagonal of '}"
        f"{matrix}."
    ]
    sentences += [
        f"{named([name])} was transformed to {logarithm(log)}, rescaled to keep its units at "
        f"{format_significant(log.median, 4)}."
        for name, support in zip(plane.cloud.names, plane.supports, strict=True)
        if (log := support.log)
    ]
    if plane.logged:
        sentences += [
            "S, H and the kernel’s standard deviations are on these scales.",
            "Modes and densities also refer to these scales."
            if density.is_plain
            else "Densities were transformed back to the columns’ own units.",
        ]
    if any(column.is_date for column in plane.columns):
        sentences.append("Dates were counted in days.")
    if outliers := plane.cloud.n - int(density.sphered.scaled.in_bulk.sum()):
        sentences.append(
            f"S was computed without {counted(outliers, 'outlier')}, defined as lying outside a "
            f"column’s central {1 - 2 * CORE_TAILS[0]:.0%} by more than {in_words(FENCE)} times "
            "its width. The estimate included every observation."
        )
    return paragraph(*sentences)


def adjustment() -> str:
    """The words on how a view adjusts the rule."""
    return ""


def factor_methods(h: float, rule: str | None, adjustment: str, rule_notices: list[Notice]) -> str:
    if not rule:
        return f"The factor was set to h = {h:.12g}."
    caveats = [
        f"Observations with heaped values of {named(notice.columns)} were left out of that choice."
        if notice.code == "heap"
        else f"It was then raised to smooth over the rounded values of {named(notice.columns)}."
        for notice in rule_notices
    ]
    chosen = f"The factor h was chosen by {_RULE_NAMES[rule]}{adjustment}."
    return paragraph(chosen, *caveats, f"That gave h = {format_significant(h, 4)}.")


def kernel_methods(density: JointDensity, columns: list[Column], form: str, stretch: float) -> str:
    sds = [
        f"{format_significant(sd, 4)}{' days' if column.is_date else ''} in {named([column.name])}"
        for sd, column in zip(density.sds, columns, strict=True)
    ]
    stretched = (
        "The ratio of the kernel’s first standard deviation to its second was then multiplied by "
        f"{stretch:g}, with their product unchanged."
    )
    slant = f", with a correlation of {format_decimal(density.correlation[0, 1], 3)}"
    return paragraph(
        stretched if stretch != 1 else "",
        f"The kernel’s standard deviations were {listed(sds)}{slant if form == 'full' else ''}.",
    )


def bound_methods(reflections: dict[str, str], rule: str | None) -> str:
    bounds = ", and at ".join(f"{at} in {named([name])}" for name, at in reflections.items())
    ignored = ", which the choice of h did not allow for" if rule else ""
    return f"The estimate was reflected at {bounds}{ignored}." if bounds else ""
