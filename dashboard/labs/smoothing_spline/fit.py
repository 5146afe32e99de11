"""The smoothing spline beside the criterion that chooses λ, and the df that λ gives."""

from typing import Any

from ....engine.results import Tuning
from ...core.formatting import format_df
from ...core.record import Results, paragraph
from ...core.view import View
from ...plots.marks import Plot
from ...shared.smoothers.fitting import Tunings

TITLE = "Fit"
LEAD = (
    "A smoothing spline fits the trend, and λ penalises its curvature. A small λ follows the "
    "noise, and a large λ gives a line."
)
FORMULA = r"\min_f \displaystyle\sum_i w_i \big(y_i - f(x_i)\big)^2 + \lambda \int f''^2"


def compared(rule: str, tuning: Tuning[Any]) -> Tunings:
    return {rule or "auto": tuning}


def reading(
    fit_reading: str, model_reading: str, band_reading: str, rule: str, tuning: Tuning[Any]
) -> str:
    automatic = f"The automatic choice would have {format_df(tuning.best_df)} degrees of freedom."
    return paragraph(fit_reading, "" if rule else automatic, model_reading, band_reading)


def view(criteria_plot: Plot, fit_plot: Plot, df_plot: Plot, reading: str, link_note: str) -> View:
    layout = '"fit criteria" 6fr "fit df" 5fr / 2fr 1fr'
    return View([fit_plot, criteria_plot, df_plot], layout, reading, FORMULA + link_note)


def results(results: Results, tuning: Tuning[Any], by_gcv: Tuning[Any]) -> Results:
    best = {"lam": tuning.best.value, "df": tuning.best_df, "score": tuning.score}
    return results | {
        "best_by_criterion": best,
        "best_by_gcv": {"lam": by_gcv.best.value, "df": by_gcv.best_df, "gcv": by_gcv.score},
        "gcv_curve": {"lam": by_gcv.grid, "gcv": by_gcv.scores, "df": by_gcv.df},
    }
