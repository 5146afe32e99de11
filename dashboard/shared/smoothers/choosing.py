"""Choosing the smoothness: estimates of the error in prediction, against the parameter."""

from collections.abc import Mapping
from math import isfinite

from ...core.formatting import format_df, format_distance, format_significant
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from .bias import is_on_the_sweep
from .lab import RULES, TunedLab
from .plots import criteria_plot, df_plot

_HEADINGS = {"k": "k", "lam": "λ"}
_GCV = r"\mathrm{GCV} = \frac{n\,\mathrm{RSS}}{(n - \mathrm{df})^2}"
_LOO = r"\qquad \text{leave-one-out} = \frac1n \sum_i (y_i - \hat f_{-i}(x_i))^2"


def _draw(lab: TunedLab) -> View:
    lab.tuning("auto")  # if no criterion can choose, this says why
    rules, parameter = lab.marked_rules(), lab.searched.parameter
    rows = [
        [
            Cell(RULES[rule]),
            Cell(_value(lab, t.best.value)),
            Cell(format_df(t.best_df)),
            Cell(format_significant(t.score, 4)),
        ]
        for rule, t in ((rule, lab.tuning(rule)) for rule in rules)
    ]
    header = ["Criterion", _HEADINGS.get(parameter, parameter.capitalize()), "df", "Error"]
    sheet = ResultTable(
        "table",
        "Click a criterion to use it",
        header,
        rows,
        (),
        lab.native,
        rules,
        lab.rule,
        caption="The choice of each criterion",
    )
    reading = f"{_scores_reading(lab)} {_rules_reading(lab)} {lab.model_reading()}"
    if lab.searched != lab.base:
        reading += " The criteria are those of the smoothing spline, whose df all families share."
    if not is_on_the_sweep(lab):
        reading += " The curves are for knots placed by rule, and not for yours."
    if lab.dealt.scored < lab.dealt.count:
        reading += (
            f" Of so many rows, k-fold scores {lab.dealt.scored} of its {lab.dealt.count} folds."
        )
    plots = [lab.banded_plot(), criteria_plot(lab, rules), df_plot(lab, lab.tuning(rules[0]))]
    layout = '"fit table" auto "fit df" 1fr "criteria df" 4fr / 3fr 2fr'
    return View(plots, layout, reading, _GCV + _LOO, [sheet])


def _value(lab: TunedLab, value: float) -> str:
    if lab.searched.parameter == "bandwidth":
        return format_distance(value, lab.pairs.x)
    # A huge float is a whole number too, and would pass for a count.
    return format_significant(value) if lab.searched.parameter == "lam" else format_df(value)


def _rules_reading(lab: TunedLab) -> str:
    said = "The automatic choice is the fit closest to the spline that REML chooses."
    if lab.model.noise.subjects:
        return f"{said} Cross-validation leaves out whole subjects, and GCV ignores them."
    if lab.model.noise.is_serial:
        return f"{said} The other criteria take correlated noise for signal."
    return said


def _scores_reading(lab: TunedLab) -> str:
    fit = lab.result
    error = "squared error" if lab.model.is_gaussian else "weighted squared error"
    said = f"This fit’s {error} is {format_significant(fit.rss / lab.pairs.sample.n, 4)} on its own rows"
    if isfinite(fit.loo) and not lab.model.noise.subjects:
        said += f", and {format_significant(fit.loo, 4)} on rows left out"
    return f"{said}."


def _numbers(lab: TunedLab) -> Mapping[str, object]:
    name = lab.searched.parameter
    return {
        "criteria": {
            rule: {
                "best": {name: t.best.value, "df": t.best_df, "score": t.score},
                "curve": {name: t.grid, "df": t.df, "score": t.scores},
            }
            for rule, t in ((rule, lab.tuning(rule)) for rule in lab.marked_rules())
        }
    }


VIEW = NamedView(
    "Choosing",
    "A rougher curve always fits these rows better; the criteria estimate how it would fit new "
    "ones.",
    ("folds", "fold_seed"),
    _draw,
    _numbers,
)
