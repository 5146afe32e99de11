"""The smoothing spline beside the criterion that chooses λ, and the df that λ gives."""

from collections.abc import Mapping

from ...core.formatting import format_df
from ...core.named_views import NamedView
from ...core.view import View
from ...shared.smoothers.lab import BANDED, RULES
from ...shared.smoothers.plots import criteria_plot, df_plot
from .core import SmoothingSplineCore

FORMULA = r"\min_f \displaystyle\sum_i w_i \big(y_i - f(x_i)\big)^2 + \lambda \int f''^2"


def _draw(lab: SmoothingSplineCore) -> View:
    rule = lab.rule or "auto"
    tuning = lab.tuning(rule)
    reading = f"{lab.fit_reading()} {lab.model_reading()}"
    if not lab.rule:
        reading += (
            f" The {RULES[rule].lower()} choice has {format_df(tuning.best_df)} degrees of freedom."
        )
    return View(
        [lab.banded_plot(), criteria_plot(lab, [rule]), df_plot(lab, tuning)],
        '"fit criteria" 6fr "fit df" 5fr / 2fr 1fr',
        reading,
        FORMULA,
    )


def _numbers(lab: SmoothingSplineCore) -> Mapping[str, object]:
    sweep, drawn = lab.tuning("gcv"), lab.tuning(lab.rule or "auto")
    return {
        "best_by_criterion": {"lam": drawn.best.value, "df": drawn.best_df, "score": drawn.score},
        "best_by_gcv": {"lam": sweep.best.value, "df": sweep.best_df, "gcv": sweep.score},
        "gcv_curve": {"lam": sweep.grid, "gcv": sweep.scores, "df": sweep.df},
    }


VIEW = NamedView(
    "Fit",
    "λ is the price of bending: cheap, and the curve chases every row; dear, and it is a line.",
    ("brush", *BANDED),
    _draw,
    _numbers,
)
