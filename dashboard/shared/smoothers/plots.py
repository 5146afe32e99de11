"""Plots and marks that several views of a linear smoother show."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ....engine.arrays import Floats
from ....engine.results import Tuning
from ...core.formatting import format_significant
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Mark, Plot, Points, Rules, Segments, limits
from .lab import RULES, TunedLab

_FEWEST_STEMS, _MOST_STEMS = 24, 220
_CRITERIA = {
    "auto": theme.CRITERION,
    "gcv": theme.AUTOMATIC[0],
    "loo": theme.AUTOMATIC[1],
    "kfold": theme.AUTOMATIC[2],
}


def probe_marks(lab: TunedLab) -> list[Mark]:
    return [
        Rules(theme.PROBE, lab.probe, label="Probe"),
        Points(theme.PROBE, lab.probe, lab.at_probe[0], size=11),
    ]


def probe_reading(lab: TunedLab) -> str:
    value, kernel = lab.at_probe
    if kernel is None:
        return f"At {lab.at_x(lab.probe)} there are too few rows for a fit."
    return (
        f"At {lab.at_x(lab.probe)} it is {lab.at_y(value)}, from weights worth "
        f"{format_significant(kernel.effective_rows)} equal rows."
    )


def kernel_plot(lab: TunedLab) -> Plot:
    kernel, axis, label = lab.at_probe[1], lab.x_axis(), "Weight of a row"
    x = weights = np.empty(0)
    if kernel:
        # Crowded stems are thinned to what their share of the axis has room for.
        room = _MOST_STEMS * min(np.ptp(kernel.window) / (axis.high - axis.low), 1)
        crowded = kernel.rows_weighted > _MOST_STEMS
        x, weights = kernel.outline(max(int(room), _FEWEST_STEMS) if crowded else None)
        label += f" ({len(x)} of {kernel.rows_weighted:,})" if crowded else ""
    up, down = weights > 0, weights < 0
    negative = "Negative weight" if down.any() else ""
    marks = [
        Levels(theme.GUIDE, 0),
        Segments(theme.POSITIVE, x[up], 0, x[up], weights[up]),
        Segments(theme.NEGATIVE, x[down], 0, x[down], weights[down]),
        Points(theme.POSITIVE, x[up], weights[up], size=4.5, label=label),
        Points(theme.NEGATIVE, x[down], weights[down], size=4.5, label=negative),
        Rules(theme.PROBE, lab.probe),
    ]
    y = Axis("Weight", *limits(0, weights))
    return Plot("kernel", "The equivalent kernel (tap to move)", axis, y, marks, "probe")


def along_parameter(lab: TunedLab, values: Floats, df: Floats) -> tuple[Floats, float, Axis]:
    """A sweep's places on the axis of the lab's own control, the present one, and that axis."""
    setting = lab.settings()[lab.native]
    places, now = (df, lab.result.df) if lab.native == "df" else (values, lab.tuned.value)
    log = bool(getattr(setting, "log", False))
    label = f"{setting.label} (tap to set)"
    return (
        places,
        now,
        Axis(label, *limits(places, now, log=log), "log" if log else "linear", link="parameter"),
    )


def criteria_plot(lab: TunedLab, rules: Sequence[str]) -> Plot:
    """Estimates of the error in predicting y, each with its least marked."""
    marks: list[Mark] = []
    tunings: list[Tuning[Any]] = [lab.tuning(rule) for rule in rules]
    for rule, tuning in zip(rules, tunings, strict=True):
        role = _CRITERIA[rule] if len(rules) > 1 else theme.CRITERION
        label = f"{lab.dealt.count}-fold" if rule == "kfold" else RULES[rule]
        places = along_parameter(lab, tuning.grid, tuning.df)[0]
        best = tuning.best_df if lab.native == "df" else tuning.best.value
        scores = np.where(np.isfinite(tuning.scores), tuning.scores, np.nan)
        marks += [Line(role, places, scores, label=label), Points(role, best, tuning.score)]
    grids = (np.concatenate([getattr(t, name) for t in tunings]) for name in ("grid", "df"))
    _, now, x = along_parameter(lab, *grids)
    least, most = (pick(tuning.score for tuning in tunings) for pick in (min, max))
    # Near interpolation the scores shoot up; a little above their dips is ceiling enough.
    highest = max(tuning.scores[np.isfinite(tuning.scores)].max() for tuning in tunings)
    heights = limits(least, min(highest, 1.6 * most), log=(log := 0 < 10 * least < most))
    label = "Squared error" if lab.model.is_gaussian else "Weighted squared error"
    y = Axis(label, *heights, "log" if log else "linear")
    return Plot("criteria", "Estimated error", x, y, [*marks, Rules(theme.PROBE, now)], lab.native)


def df_plot(lab: TunedLab, tuning: Tuning[Any]) -> Plot:
    """The curve that joins the family's own parameter to df."""
    value, df = lab.tuned.value, lab.result.df
    if lab.searched != lab.base:
        value = float(np.exp(np.interp(df, tuning.df[::-1], np.log(tuning.grid[::-1]))))
    marks = [
        Line(theme.CRITERION, tuning.grid, tuning.df),
        Rules(theme.PROBE, value),
        Points(theme.PROBE, value, df, size=10),
    ]
    y = Axis("df", *limits(tuning.df, df, log=True), "log")
    if lab.native != "df":
        return Plot(
            "df",
            "Degrees of freedom",
            along_parameter(lab, tuning.grid, tuning.df)[2],
            y,
            marks,
            lab.native,
        )
    log = tuning.grid[0] > 0
    x = Axis(lab.searched.label, *limits(tuning.grid, value, log=log), "log" if log else "linear")
    return Plot("df", "Degrees of freedom (tap to set)", x, y, marks, tap_y="df")
