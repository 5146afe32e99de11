"""The settings and the views of the density lab."""

from ....datasets import Column
from ....engine import KERNELS, RULES, NormalMixture, Sample, Support
from ....engine.results import Bandwidth
from ...core.column_settings import ColumnName, ExtraColumn
from ...core.lab import Lab
from ...core.settings import LAST, Bound, Choice, Fields, Positive, text_of
from ...core.view import SliderRange
from ...shared.class_samples import stages as class_stages
from ...shared.far_values import far_switch
from . import (
    bias,
    choosing,
    class_samples,
    convergence,
    estimate,
    groups,
    histogram,
    kernels,
    methods,
    peaks,
    plots,
    repeats,
    report,
    risk,
    simulation,
    sizer,
    stages,
)


def is_real_data(truth: NormalMixture | None = None) -> bool:
    """Whether the true density is unknown. Only then are weights and bounds offered."""
    return truth is None


def has_a_zero(is_real_data: bool, column: Column) -> bool:
    return is_real_data and not column.is_date


def is_non_negative(has_a_zero: bool, sample: Sample) -> bool:
    return has_a_zero and sample.ends[0] >= 0


def has_outliers(far: bool, sample: Sample | None = None) -> bool:
    return len(sample.extent.outliers) > 0 if sample else far


def bandwidth_slider(
    h_range: tuple[float, float],
    h: float,
    bandwidth: float | str,
    choices: dict[str, Bandwidth],
    column: Column,
) -> SliderRange:
    marks = {rule: choice.value for rule, choice in choices.items()}
    if isinstance(bandwidth, str):
        marks[bandwidth] = h
    return SliderRange(*h_range, h, marks, column)


def bound_slider(sample: Sample, column: Column) -> SliderRange:
    return SliderRange(*sample.extent.bulk, column=column)


def along_with(
    moved: Fields, bandwidth: float | str, kernel: str, support: Support | None = None
) -> Fields:
    """A new h keeps the log scale, and a new kernel gets the equivalent bandwidth."""
    if "bandwidth" in moved:
        is_number = text_of(moved, "bandwidth") not in RULES
        return {"scale": ["log"]} if is_number and support and support.log else {}
    if (new := KERNELS.get(text_of(moved, "kernel"))) and not isinstance(bandwidth, str):
        return {"bandwidth": [f"{bandwidth * new.ratio_to(KERNELS[kernel]):.4g}"]}
    return {}


def _bound(side: str) -> Bound:
    return Bound(
        f"{side.capitalize()} bound",
        f"The {side} limit, which the values cannot pass. It replaces the automatic bound, and the "
        "estimate is reflected there.",
        section="more",
        follows=["data", "x"],
        slider=bound_slider,
        when=is_real_data,
    )


class DensityLab(Lab):
    key = "density"
    title = "Density"
    example = "sim-mixture"
    stages = [stages, plots, report, methods, risk]
    views = {
        "estimate": (groups, peaks, estimate),
        "histogram": histogram,
        "kernels": kernels,
        "bias": bias,
        "choosing": choosing,
        "sizer": (peaks, sizer),
        "repeats": (simulation, repeats),
        "price": (simulation, convergence),
        "class": (class_stages, class_samples),
    }

    x = ColumnName(
        "Column", "The column whose density is estimated.", first=lambda table: table.first_single()
    )
    bandwidth = Positive(
        "Bandwidth h",
        "The width of the kernel: a larger h gives a smoother curve. It is the standard deviation "
        "of the Gaussian kernel, or half the width of any other, in the column’s units (days, for "
        "dates). On a log scale, it is the width at the median.",
        RULES,
        default="sheather-jones",
        follows=["data", "x"],
        slider=bandwidth_slider,
        precedence=LAST,
    )
    kernel = Choice(
        "Kernel",
        "The shape of the small curve that is centred on each observation.",
        {k: k.capitalize() for k in KERNELS},
        precedence=LAST,
    )
    scale = Choice(
        "Scale",
        "A log scale suits a strongly skewed column, because it smooths more in the long tail. "
        "Automatic uses it for such a column if a rule chooses h. The plot keeps the column’s own "
        "units.",
        {"auto": "Automatic", "linear": "Linear", "log": "Log"},
        follows=["data", "x"],
        when=has_a_zero,
        precedence=LAST,
    )
    weights = ExtraColumn(
        "Weights", "A column that says how much each observation counts.", "more", when=is_real_data
    )
    bounds = Choice(
        "Bounds",
        "Bounds keep the estimate away from impossible values. Automatic stops it at 0 if no value "
        "is negative, at 1 for proportions, and at 100 for percentages.",
        {"auto": "Automatic", "none": "None"},
        section="more",
        follows=["data", "x"],
        when=is_non_negative,
    )
    lower, upper = _bound("lower"), _bound("upper")
    far = far_switch(when=has_outliers)
