"""Choosing the smoothness: estimates of the error in prediction, against the parameter."""

from collections.abc import Mapping
from math import isfinite

from ....engine import Refusal
from ..named_views import NamedView
from ..view import Cell, Sheet, View
from ..words import degrees, distance, figure
from .lab import RULES, TunedLab
from .plots import criteria_plot, df_plot

_HEADINGS = {"k": "k", "lam": "λ"}
_GCV = r"\mathrm{GCV} = \frac{n\,\mathrm{RSS}}{(n - \mathrm{df})^2}"
_LOO = r"\qquad \text{leave-one-out} = \frac1n \sum_i (y_i - \hat f_{-i}(x_i))^2"
_ALLOWING = r"\qquad \text{automatic} = \frac{\mathrm{RSS} + 2 \operatorname{tr} SC}{n}"


def _draw(lab: TunedLab) -> View:
    if not (rules := lab.marked_rules()):
        raise Refusal("No criterion can choose for so few rows. Choose other data or another view.")
    is_plain = lab.assumed.kind == "constant"
    drawn = [rule for rule in rules if not (is_plain and rule == "auto")]
    rows = [
        [
            Cell(RULES[rule]),
            Cell(_value(lab, t.best.value)),
            Cell(degrees(t.best_df)),
            Cell(figure(t.score, 4)),
        ]
        for rule, t in ((rule, lab.tuning(rule)) for rule in rules)
    ]
    header = [
        "Criterion",
        _HEADINGS.get(lab.base.parameter, lab.base.parameter.capitalize()),
        "df",
        "Error",
    ]
    sheet = Sheet(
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
    reading = f"{_scores_reading(lab)} {lab.noise_reading()}" + (
        " So the automatic choice is that of GCV."
        if is_plain
        else " Only the automatic choice allows for that."
    )
    if lab.base.with_value(lab.family.value) != lab.family:
        reading += " The curves are for knots placed by rule, and not for yours."
    if lab.dealt.scored < lab.dealt.count:
        reading += (
            f" Of so many rows, k-fold scores {lab.dealt.scored} of its {lab.dealt.count} folds."
        )
    plots = [lab.banded_plot(), criteria_plot(lab, drawn), df_plot(lab, lab.tuning(rules[0]))]
    layout = '"fit table" auto "fit df" 1fr "criteria df" 4fr / 3fr 2fr'
    formula = _GCV + _LOO + ("" if is_plain else _ALLOWING)
    return View(plots, layout, reading, formula, [sheet])


def _value(lab: TunedLab, value: float) -> str:
    if lab.base.parameter == "bandwidth":
        return distance(value, lab.pairs.x)
    # A huge float is a whole number too, and would pass for a count.
    return figure(value) if lab.base.parameter == "lam" else degrees(value)


def _scores_reading(lab: TunedLab) -> str:
    fit = lab.result
    held_out = f", and {figure(fit.loo, 4)} on rows left out" if isfinite(fit.loo) else ""
    return (
        f"This fit’s squared error is {figure(fit.rss / lab.pairs.sample.n, 4)} on its own "
        f"rows{held_out}."
    )


def _numbers(lab: TunedLab) -> Mapping[str, object]:
    name = lab.base.parameter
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
