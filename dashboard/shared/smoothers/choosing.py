"""Choosing the smoothness: estimates of the prediction error, against the smoothing parameter."""

from math import isfinite
from typing import Any

import numpy as np

from ....datasets import Column
from ....engine import Fit, Folds, Model, Tunable
from ....engine.results import Tuning
from ...core.formatting import format_df, format_distance, format_significant
from ...core.record import Columns, ExportedTable, Results, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots.marks import Plot
from .fitting import RULES, Tunings

TITLE = "Cross-validation"
LEAD = (
    "Each criterion estimates how well the fit would predict new observations, and chooses the "
    "smoothness that does best."
)

_HEADINGS = {"k": "k", "lam": "λ"}
_LAYOUT = '"fit table" auto "fit df" 1fr "criteria df" 4fr / 3fr 2fr'
_FORMULA = (
    r"\mathrm{GCV} = \frac{n\,\mathrm{RSS}}{(n - \mathrm{df})^2}"
    r"\qquad \text{leave-one-out} = \frac1n \sum_i (y_i - \hat f_{-i}(x_i))^2"
)


def tunings(
    by_auto: Tuning[Any] | None = None,
    by_gcv: Tuning[Any] | None = None,
    by_loo: Tuning[Any] | None = None,
    by_kfold: Tuning[Any] | None = None,
) -> Tunings:
    """Return the search of each criterion that has a solution on these data."""
    searches = {"auto": by_auto, "gcv": by_gcv, "loo": by_loo, "kfold": by_kfold}
    return {name: search for name, search in searches.items() if search}


def compared(by_auto: Tuning[Any], tunings: Tunings) -> Tunings:
    """Return the searches to plot. Naming `by_auto` raises its refusal if all of them failed."""
    return tunings


def criterion_names(names_with_folds: dict[str, str]) -> dict[str, str]:
    return names_with_folds


def view(
    criteria_plot: Plot,
    fit_plot: Plot,
    df_plot: Plot,
    choices_table: ResultTable,
    reading: str,
    link_note: str,
) -> View:
    plots = [fit_plot, criteria_plot, df_plot]
    return View(plots, _LAYOUT, reading, _FORMULA + link_note, [choices_table], main="criteria")


def choices_table(
    tunings: Tunings, searched: Tunable, predictor: Column, rule: str, smoothness_setting: str
) -> ResultTable:
    parameter = searched.parameter

    def formatted(value: float) -> str:
        if parameter == "bandwidth":
            return format_distance(value, predictor)
        # A huge float is a whole number too, and would pass for a count.
        return format_significant(value) if parameter == "lam" else format_df(value)

    rows = [
        (RULES[name], formatted(t.best.value), format_df(t.best_df), format_significant(t.score, 4))
        for name, t in tunings.items()
    ]
    return ResultTable(
        "table",
        "Each criterion’s choice (select to use)",
        ["Criterion", _HEADINGS.get(parameter, parameter.capitalize()), "df", "Error"],
        [list(map(Cell, row)) for row in rows],
        setting=smoothness_setting,
        picks=list(tunings),
        picked=rule,
        caption="The choice of each criterion",
    )


def reading(model: Model, fit: Fit, model_reading: str, caveats: str) -> str:
    error = "training error" if model.is_gaussian else "weighted training error"
    own = f"The {error} of this fit is {format_significant(fit.rss / model.sample.n, 4)}"
    if isfinite(fit.loo) and not model.noise.subjects:
        own += f", and its leave-one-out error is {format_significant(fit.loo, 4)}"
    criteria = "“Automatic” chooses the fit that is closest to a smoothing spline tuned by REML."
    if model.noise.subjects:
        criteria += " Cross-validation leaves out whole subjects, but GCV ignores the subjects."
    elif model.noise.is_serial:
        criteria += " The other criteria assume independent noise, so they can smooth too little."
    return f"{own}. {criteria} {model_reading}{caveats}"


def caveats(smoother: Tunable, searched: Tunable, is_on_the_sweep: bool, cv_folds: Folds) -> str:
    text = ""
    if searched != smoother:
        text += " The criteria are computed for the smoothing spline, which sets the df for all."
    if not is_on_the_sweep:
        text += " The criteria are computed for automatically placed knots, and not for your knots."
    if cv_folds.scored < cv_folds.count:
        text += f" To save time, k-fold uses only {cv_folds.scored} of its {cv_folds.count} folds."
    return text


def results(results: Results, tunings: Tunings, searched: Tunable) -> Results:
    criteria = {
        name: {
            "best": {searched.parameter: t.best.value, "df": t.best_df, "score": t.score},
            "curve": {searched.parameter: t.grid, "df": t.df, "score": t.scores},
        }
        for name, t in tunings.items()
    }
    return results | {"criteria": criteria}


def assumptions(noise_methods: str) -> str:
    return noise_methods


def methods(methods: str, tunings: Tunings, criterion_words: dict[str, str]) -> str:
    criteria = "; ".join(criterion_words[rule] for rule in tunings)
    return paragraph(methods, f"These criteria for the smoothness were compared: {criteria}.")


def exports(
    exports: list[ExportedTable], tunings: Tunings, searched: Tunable, predictor: Column
) -> list[ExportedTable]:
    is_in_days = searched.parameter == "bandwidth" and predictor.is_date
    label, searches = searched.label + (" in days" if is_in_days else ""), tunings.values()
    columns: Columns = [("Criterion", [RULES[name] for name, t in tunings.items() for _ in t.grid])]
    for heading, field in ((label, "grid"), ("df", "df"), ("Error", "scores")):
        columns.append((heading, np.concatenate([getattr(each, field) for each in searches])))
    exports = [
        *exports,
        ExportedTable("criteria", "Each criterion at every value searched", columns),
    ]
    if is_in_days:  # the table on the screen gives each duration in words
        best: Columns = [
            ("Criterion", [RULES[name] for name in tunings]),
            (label, [each.best.value for each in searches]),
            ("df", [each.best_df for each in searches]),
        ]
        exports.append(
            ExportedTable("choices", "The bandwidth that each criterion chooses, in days", best)
        )
    return exports
