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
"""A smoothness in the units of the data starts afresh when one of these changes."""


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
        return [f"Give either {smoothness_setting} or df: each of them fixes the other."]
    return []


def _first_probe(sample: Sample, probe_slider: SliderRange) -> float:
    return round(sample.median, probe_slider.decimals)


SETTINGS = {
    "x": ColumnName("x", "The predictor.", swaps="y", first=lambda table, y: table.first_x(y)),
    "y": ResponseName(
        "y",
        "The response: numbers, or two values such as yes and no.",
        swaps="x",
        first=lambda table, x: table.first_y(x),
    ),
    "weights": ExtraColumn(
        "Row weights",
        "A column of weights: a row's noise has a variance of one over its weight.",
        "more",
        when=lambda truth: not truth,
    ),
    "far": far_switch(has_far_values),
    "family": family_setting(),
    "subject": subject_setting(),
    "noise_model": noise_model_setting(),
    "probe": Position(
        "Probe",
        "The x at which the weights are shown.",
        section="more",
        follows=["data", "x"],
        first=_first_probe,
        slider=probe_slider,
    ),
    "level": Amount(
        "Band level, %",
        "How often a band is to hold.",
        50,
        99.9,
        default=95.0,
        section="more",
        when=draws_bands,
    ),
    "bands": Flag(
        "Draw the bands", "Pointwise, and simultaneous around it.", default=True, section="more"
    ),
    "folds": Count("Folds", "For k-fold cross-validation.", 2, 20, default=10, section="more"),
    "fold_seed": Count(
        "Seed of the folds", "It deals the rows.", 0, 100, default=0, section="more"
    ),
    "brush": Brush("The box whose rows are picked.", FOLLOWED),
}


class DegreesOfFreedom(Amount):
    """The setting `df`. Each lab places it among its own controls."""

    def __init__(self, **rules: Any) -> None:
        doc = "The trace of the smoother matrix: another way to set how much is smoothed."
        rules |= {"log": True, "follows": FOLLOWED, "slider": df_slider}
        super().__init__("Degrees of freedom", doc, 1, 5000, **rules)
