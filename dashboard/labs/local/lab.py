"""The settings and the views of local regression."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from .... import engine
from ....datasets import Column
from ....engine import Sample
from ...core.lab import Lab
from ...core.settings import Amount, Choice, Count, Fields, Position, Positive, text_of
from ...core.view import SliderRange
from ...shared import smoothers
from ...shared.class_samples import stages as class_stages
from ...shared.smoothers import bands, box, class_samples, probe
from ...shared.smoothers.fitting import RULES
from ...shared.smoothers.settings import FOLLOWED, DegreesOfFreedom, smoothness_slider
from ...shared.smoothers.wording import DEGREE_NAMES
from . import degrees, robust, robustness, sizer, stages, window

_MOST_PASSES = 5


def _span_slider(smoothness_slider: SliderRange) -> SliderRange:
    """Return a slider that omits the smallest spans. A search or a typed value can reach them."""
    low = min([max(smoothness_slider.low, 0.02), 0.9, *smoothness_slider.marks.values()])
    return replace(smoothness_slider, low=low)


def _bandwidth_slider(smoothness_slider: SliderRange, predictor: Column) -> SliderRange:
    return replace(smoothness_slider, column=predictor)


def along_with(
    moved: Fields, degree: int, kernel: str, smoothness: float | str, df: float
) -> Fields:
    """Return the settings that follow a change.

    LOESS goes only up to degree 2, and a new kernel should smooth as much as the previous one.
    """
    if text_of(moved, "degree") == "3":
        return {"method": ["kernel"]}
    if text_of(moved, "method") == "loess" and degree == 3:
        return {"degree": ["2"]}
    new = engine.KERNELS.get(text_of(moved, "kernel"))
    if new and df is None and not isinstance(smoothness, str):
        return {"bandwidth": [f"{smoothness * new.ratio_to(engine.KERNELS[kernel]):.4g}"]}
    return {}


def in_step(named: Collection[str], method: str, sample: Sample) -> Mapping[str, object]:
    """Switch to the kernel method if x has two values, where LOESS would be undefined."""
    is_asked_for = "method" in named or "span" in named
    is_empty = method == "loess" and len(sample.values) == 2
    return {"method": "kernel"} if is_empty and not is_asked_for else {}


class LocalLab(Lab):
    key = "local"
    title = "Local regression"
    short_title = "Local"
    stages = [*smoothers.STAGES, stages]
    # The views without `robust` need weights that do not depend on y, or make their own robust fit.
    views = {
        "fit": (robust, probe, bands, box, window),
        "degrees": degrees,
        "robustness": robustness,
        **smoothers.VIEWS,
        **{name: (robust, *smoothers.VIEWS[name]) for name in ("weights", "residuals", "slope")},
        "sizer": sizer,
        "class": (class_stages, class_samples),
    }

    method = Choice(
        "Method",
        "How the window around each x is chosen. LOESS uses a fixed fraction of the observations, "
        "Kernel uses a fixed width, and k-NN averages the k nearest observations.",
        {"loess": "LOESS", "kernel": "Kernel", "knn": "k-NN"},
    )
    span = Amount(
        "Span",
        "The fraction of the observations in each window. A larger span gives a smoother curve.",
        0.001,
        1,
        log=True,
        rules=RULES,
        default="auto",
        implies={"method": "loess", "df": None},
        replaced_by=["df"],
        when=lambda method: method == "loess",
        slider=_span_slider,
    )
    bandwidth = Positive(
        "Bandwidth h",
        "The width of the window. A larger h gives a smoother curve. It is the standard deviation "
        "of a Gaussian kernel, or the half-width of any other. For dates, it is in days.",
        RULES,
        default="auto",
        follows=FOLLOWED,
        implies={"method": "kernel", "df": None},
        replaced_by=["df"],
        when=lambda method: method == "kernel",
        slider=_bandwidth_slider,
    )
    k = Count(
        "Neighbours k",
        "The number of nearest observations that are averaged, including any tied with the k-th. A "
        "larger k gives a smoother curve.",
        1,
        5_000_000,
        log=True,
        rules=RULES,
        default="auto",
        follows=FOLLOWED,
        implies={"method": "knn", "df": None},
        replaced_by=["df"],
        when=lambda method: method == "knn",
        slider=smoothness_slider,
    )
    df = DegreesOfFreedom()
    degree = Choice(
        "Polynomial degree",
        "The degree of the polynomial that is fitted in each window. A constant with the Kernel "
        "method is the Nadaraya-Watson estimator. LOESS has no cubic fit, so Cubic switches to "
        "Kernel.",
        DEGREE_NAMES,
        default=1,
    )
    kernel = Choice(
        "Kernel",
        "The function that gives less weight to observations that are further away.",
        {name: name.capitalize() for name in engine.KERNELS},
        section="more",
        implies={"method": "kernel"},
    )
    robust = Count(
        "Robustness iterations",
        "The number of refits that give less weight to outliers. Automatic uses none, except that "
        "it uses three in the Robustness tab and while a point is moved.",
        0,
        _MOST_PASSES,
        rules={"auto": "Automatic"},
        default="auto",
        section="more",
        when=lambda can_be_robust: can_be_robust,
        slider=lambda passes: SliderRange(0, _MOST_PASSES, passes),
    )
    moved = Count(
        "Moved point",
        "The row number of the observation that is moved to make an outlier.",
        1,
        10**7,
        section="plot",
        follows=FOLLOWED,
        when=lambda shows_a_move: shows_a_move,
    )
    moved_to = Position(
        "Moved y value",
        "The new y value of the observation that is moved to make an outlier.",
        rules={"back": "Original value"},
        follows=FOLLOWED,
        when=lambda shows_a_move: shows_a_move,
        slider=lambda moved_slider: moved_slider,
    )
