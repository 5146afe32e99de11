"""The settings that every smoother lab has, and the ranges of their sliders."""

from collections.abc import Collection
from typing import Any

from ....engine import Fit, Model, Sample, Tunable
from ...core.brush import Brush
from ...core.column_settings import ColumnName, ExtraColumn, ResponseName
from ...core.settings import Amount, Count, Flag, Position
from ...core.view import SliderRange
from ..far_values import far_switch
from ..model_settings import family_setting, noise_model_setting, subject_setting
from .fitting import Tunings
from .pairs import Pairs

FOLLOWED = ("data", "x", "y")
"""A smoothing parameter in the units of the data is reset when one of these changes."""


def has_far_values(far: bool, pairs: Pairs | None = None) -> bool:
    return any(len(extent.outliers) for extent in pairs.extents) if pairs else far


def draws_bands() -> bool:
    return False


def probe_slider(pairs: Pairs) -> SliderRange:
    return SliderRange(*pairs.x_range, column=pairs.x)


def search_range(model: Model, smoother: Tunable) -> tuple[float, float]:
    return smoother.search_range(model.working[0])


def smoothness_slider(
    search_range: tuple[float, float], tunings: Tunings, tuned: Tunable | None = None
) -> SliderRange:
    marks = {rule: tuning.best.value for rule, tuning in tunings.items()}
    ends = [*search_range, *marks.values()]
    return SliderRange(min(ends), max(ends), tuned.value if tuned else None, marks)


def df_range(
    model: Model, smoother: Tunable, search_range: tuple[float, float]
) -> tuple[float, float]:
    low, high = sorted(smoother.with_value(end).bind(model.working[0]).df for end in search_range)
    return 1.005 * low, max(0.99 * high, 1.01 * low)


def df_slider(
    df_range: tuple[float, float], tunings: Tunings, fit: Fit | None = None
) -> SliderRange:
    marks = {rule: tuning.best_df for rule, tuning in tunings.items()}
    return SliderRange(*df_range, fit.df if fit else None, marks)


def conflicts(named: Collection[str], smoothness_setting: str) -> list[str]:
    if smoothness_setting != "df" and {smoothness_setting, "df"} <= {*named}:
        return [f"Give either {smoothness_setting} or df, because each determines the other."]
    return []


def _first_probe(sample: Sample, probe_slider: SliderRange) -> float:
    return round(sample.median, probe_slider.decimals)


SETTINGS = {
    "x": ColumnName(
        "x",
        "The predictor, on the horizontal axis.",
        swaps="y",
        first=lambda table, y: table.first_x(y),
    ),
    "y": ResponseName(
        "y",
        "The response, on the vertical axis. It can hold numbers, or two categories such as yes "
        "and no.",
        swaps="x",
        first=lambda table, x: table.first_y(x),
    ),
    "weights": ExtraColumn(
        "Observation weights",
        "A column that says how precise each observation is. An observation with twice the weight "
        "is assumed to have half the variance.",
        "more",
        when=lambda truth: not truth,
    ),
    "far": far_switch(has_far_values),
    "family": family_setting(),
    "subject": subject_setting(),
    "noise_model": noise_model_setting(),
    "probe": Position(
        "Probe",
        "The value of x at which the fit and its weights are shown. You can also tap the plot.",
        section="more",
        follows=["data", "x"],
        first=_first_probe,
        slider=probe_slider,
    ),
    "level": Amount(
        "Confidence level (%)",
        "The percentage of samples in which a confidence band should contain the curve.",
        50,
        99.9,
        default=95.0,
        section="more",
        when=draws_bands,
    ),
    "bands": Flag(
        "Confidence bands",
        "Show the uncertainty of the fit. The inner band is for each x separately (pointwise), and "
        "the outer band is for the whole curve at once (simultaneous).",
        default=True,
        section="more",
    ),
    "folds": Count(
        "Folds",
        "The number of groups into which k-fold cross-validation divides the observations.",
        2,
        20,
        default=10,
        section="more",
    ),
    "fold_seed": Count(
        "Seed for the folds",
        "The seed that assigns observations to folds.",
        0,
        100,
        default=0,
        section="more",
    ),
    "brush": Brush("The box on the plot that selects observations.", FOLLOWED),
}


class DegreesOfFreedom(Amount):
    """The setting `df`. Each lab places it among its own controls."""

    def __init__(self, **rules: Any) -> None:
        doc = (
            "The flexibility of the fit, as an effective number of parameters. A straight line has "
            "2, and more degrees of freedom give a rougher curve."
        )
        rules |= {"log": True, "follows": FOLLOWED, "slider": df_slider}
        super().__init__("Degrees of freedom", doc, 1, 5000, **rules)
