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
from ...shared.smoothers import bands, box, probe
from ...shared.smoothers.fitting import RULES
from ...shared.smoothers.settings import FOLLOWED, DegreesOfFreedom, smoothness_slider
from . import degrees, robust, robustness, stages, window

_MOST_PASSES = 5


def _span_slider(smoothness_slider: SliderRange) -> SliderRange:
    """The smallest spans are for a search, or for typing."""
    low = min([max(smoothness_slider.low, 0.02), 0.9, *smoothness_slider.marks.values()])
    return replace(smoothness_slider, low=low)


def _bandwidth_slider(smoothness_slider: SliderRange, predictor: Column) -> SliderRange:
    return replace(smoothness_slider, column=predictor)


def along_with(
    moved: Fields, degree: int, kernel: str, smoothness: float | str, df: float
) -> Fields:
    """LOESS goes up to degree 2, and another kernel should smooth as much as the last one."""
    if text_of(moved, "degree") == "3":
        return {"method": ["kernel"]}
    if text_of(moved, "method") == "loess" and degree == 3:
        return {"degree": ["2"]}
    new = engine.KERNELS.get(text_of(moved, "kernel"))
    if new and df is None and not isinstance(smoothness, str):
        return {"bandwidth": [f"{smoothness * new.ratio_to(engine.KERNELS[kernel]):.4g}"]}
    return {}


def in_step(named: Collection[str], method: str, sample: Sample) -> Mapping[str, object]:
    """LOESS gives the farthest x no weight, so between only two of them it draws nothing."""
    is_asked_for = "method" in named or "span" in named
    is_empty = method == "loess" and len(sample.values) == 2
    return {"method": "kernel"} if is_empty and not is_asked_for else {}


class LocalLab(Lab):
    key = "local"
    title = "Local regression"
    short_title = "Local"
    stages = [*smoothers.STAGES, stages]
    # The views without `robust` rest on weights that have not seen y, or make their own robust fit.
    views = {
        "fit": (robust, probe, bands, box, window),
        "degrees": degrees,
        "robustness": robustness,
        **smoothers.VIEWS,
        **{name: (robust, *smoothers.VIEWS[name]) for name in ("weights", "residuals", "slope")},
    }

    method = Choice(
        "Window",
        "LOESS takes a share of the rows, a kernel has one width everywhere, and k-NN takes k "
        "rows.",
        {"loess": "LOESS", "kernel": "Kernel", "knn": "k-NN"},
    )
    span = Amount(
        "Span",
        "The share of the rows in each window.",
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
        "The Gaussian's standard deviation, or a compact kernel's half-width. For dates, in days.",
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
        "The rows in each mean. Any others as near as the k-th count too.",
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
        "Degree",
        "The polynomial fitted in each window. A constant under a kernel is Nadaraya-Watson. "
        "LOESS has no cubic, so that takes the kernel's window.",
        degrees.NAMES,
        default=1,
    )
    kernel = Choice(
        "Kernel",
        "How the weight falls with distance.",
        {name: name.capitalize() for name in engine.KERNELS},
        section="more",
        implies={"method": "kernel"},
    )
    robust = Count(
        "Robustness passes",
        "Refits that give less weight to observations with large residuals. The automatic choice "
        "is none, or three to resist a point that has been dragged away.",
        0,
        _MOST_PASSES,
        rules={"auto": "Automatic"},
        default="auto",
        section="more",
        when=lambda can_be_robust: can_be_robust,
        slider=lambda passes: SliderRange(0, _MOST_PASSES, passes),
    )
    moved = Count(
        "Moved row",
        "The row that is dragged away.",
        1,
        10**7,
        section="plot",
        follows=FOLLOWED,
        when=lambda shows_a_move: shows_a_move,
    )
    moved_to = Position(
        "Moved to",
        "The y that the dragged row gets.",
        rules={"back": "Put back"},
        follows=FOLLOWED,
        when=lambda shows_a_move: shows_a_move,
        slider=lambda moved_slider: moved_slider,
    )
