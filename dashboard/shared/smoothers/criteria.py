"""Plots of the searches for the smoothness. A view that draws them says which are `compared`."""

from typing import Any

import numpy as np

from ....engine import Fit, Folds, Model, Tunable
from ....engine.results import Tuning
from ...core.graph import Variant, switch
from ...plots import theme
from ...plots.marks import Axis, Line, Mark, Plot, Points, Rules, limits
from .drawing import SmoothnessAxis
from .fitting import RULES, Tunings

_ROLES = dict(zip(RULES, (theme.CRITERION, *theme.AUTOMATIC), strict=False))


def names_with_folds(cv_folds: Folds) -> dict[str, str]:
    return RULES | {"kfold": f"{cv_folds.count}-fold"}


def _plain_names() -> dict[str, str]:
    return RULES


@switch
def criterion_names(rule: str) -> Variant:
    return names_with_folds if rule == "kfold" else _plain_names


def criteria_plot(
    compared: Tunings,
    criterion_names: dict[str, str],
    model: Model,
    smoothness_axis: SmoothnessAxis,
) -> Plot:
    """Plot each estimate of the prediction error, and mark its minimum."""
    axis, searches = smoothness_axis, compared.values()
    marks: list[Mark] = []
    for rule, tuning in compared.items():
        role = _ROLES[rule] if len(compared) > 1 else theme.CRITERION
        scores = np.where(np.isfinite(tuning.scores), tuning.scores, np.nan)
        marks += [
            Line(role, axis.places(tuning.grid, tuning.df), scores, label=criterion_names[rule]),
            Points(role, axis.places(tuning.best.value, tuning.best_df), tuning.score),
        ]
    x = axis.around(np.concatenate([axis.places(each.grid, each.df) for each in searches]))
    least, most = (pick(each.score for each in searches) for pick in (min, max))
    # Near interpolation the scores are huge, so the axis ends a little above their minima.
    highest = max(each.scores[np.isfinite(each.scores)].max() for each in searches)
    heights = limits(least, min(highest, 1.6 * most), log=(log := 0 < 10 * least < most))
    label = "Squared error" if model.is_gaussian else "Weighted squared error"
    y = Axis(label, *heights, "log" if log else "linear")
    marks.append(Rules(theme.PROBE, axis.now, label="Current"))
    return Plot("criteria", "Estimated prediction error", x, y, marks, axis.setting)


def df_plot(compared: Tunings, fit: Fit, tuned: Tunable, smoothness_axis: SmoothnessAxis) -> Plot:
    """Plot the degrees of freedom against the searched smoother's own parameter."""
    tuning: Tuning[Any] = next(iter(compared.values()))
    value = tuned.value
    if type(tuning.best) is not type(tuned):
        value = float(np.exp(np.interp(fit.df, tuning.df[::-1], np.log(tuning.grid[::-1]))))
    marks = [
        Line(theme.CRITERION, tuning.grid, tuning.df),
        Rules(theme.PROBE, value),
        Points(theme.PROBE, value, fit.df, size=10),
    ]
    y = Axis("df", *limits(tuning.df, fit.df, log=True), "log")
    if (setting := smoothness_axis.setting) != "df":
        x = smoothness_axis.around(tuning.grid)
        return Plot("df", "Degrees of freedom", x, y, marks, setting)
    log = tuning.grid[0] > 0
    x = Axis(tuning.best.label, *limits(tuning.grid, value, log=log), "log" if log else "linear")
    return Plot("df", "Degrees of freedom (tap to set)", x, y, marks, tap_y="df")
