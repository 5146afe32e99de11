"""Choosing h: the criteria, the choice of each rule, and how well that choice does."""

from collections.abc import Collection

import numpy as np

from .... import engine
from ....datasets import Column
from ....engine import RULES, Density, HeldOut, NormalMixture, Notice, Sample, Support
from ....engine.demos import BestBandwidth, IntegratedRisk
from ....engine.errors import listed
from ....engine.results import Bandwidth, GridSearch
from ...core.formatting import (
    format_decimal,
    format_distance,
    format_excess,
    format_significant,
    in_words,
)
from ...core.graph import Variant, switch
from ...core.record import Columns, ExportedTable, Results, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import points_at
from ...plots.marks import Axis, Line, Plot, Rules, limits
from .drawing import h_axis
from .stages import Chooser
from .wording import EXCESS, OUTLIERS

TITLE = "Choosing h"
LEAD = "Seven rules choose h from the data alone; unseen observations show how well each did."
_FORMULA = (
    r"\mathrm{likelihood} = \displaystyle\sum_i \log \hat f_{-i}(x_i) \qquad "
    r"\text{least squares} = \int \hat f^{\,2} - \dfrac2n \sum_i \hat f_{-i}(x_i)"
)
_LAYOUT = '"estimate table" 6fr "likelihood-cv least-squares-cv" 5fr / 1fr 1fr'
_CRITERIA = {
    "likelihood-cv": ("Likelihood CV: higher is better", "Log-likelihood"),
    "least-squares-cv": ("Least-squares CV: lower is better", "Criterion"),
}


def choices(choose: Chooser, kernel: str) -> dict[str, Bandwidth]:
    return {rule: choose(rule).for_kernel(kernel) for rule in RULES}


def rules(choices: dict[str, Bandwidth]) -> dict[str, float]:
    return {rule: each.value for rule, each in choices.items()}


def searches(choices: dict[str, Bandwidth]) -> dict[str, GridSearch]:
    return {rule: each.search for rule, each in choices.items() if each.search}


@switch
def held_out(is_real_data: bool) -> Variant:
    return _folds if is_real_data else _fresh_draws


def _folds(sample: Sample, support: Support) -> HeldOut:
    return engine.HeldOut.folds(sample, support=support)


def _fresh_draws(sample: Sample, truth: NormalMixture, seed: int) -> HeldOut:
    return engine.HeldOut.on(sample, truth.draw(5000, seed, repeat=1000))


@switch
def scores(is_real_data: bool) -> Variant:
    return _scores_of_rules if is_real_data else _scores_of_choices


def _scores_of_rules(held_out: HeldOut) -> dict[str, float]:
    """Mean log-likelihoods. Each rule chooses again, without the observations that score it."""
    return {rule: held_out.score(rule) for rule in RULES} | {"normal": held_out.normal_score()}


def _scores_of_choices(held_out: HeldOut, choose: Chooser) -> dict[str, float]:
    """Mean log-likelihoods of the fresh draws."""
    scores = {rule: held_out.score(choose(rule).value) for rule in RULES}
    return scores | {"normal": held_out.normal_score()}


def score(
    held_out: HeldOut, scores: dict[str, float], density: Density, bandwidth: float | str
) -> float:
    gaussian_h = density.with_kernel("gaussian").bandwidth
    return scores[bandwidth] if isinstance(bandwidth, str) else held_out.score(gaussian_h)


def excess(
    truth: NormalMixture, sample: Sample, rules: dict[str, float], kernel: str, best: BestBandwidth
) -> dict[str, float]:
    """The share by which the MISE of each rule, and of a fitted normal, exceeds the least."""
    mise = engine.integrated_risk(truth, sample.n, list(rules.values()), kernel).mise
    shares = best.excess([*mise, engine.normal_mise(truth, sample.n)])
    return dict(zip([*rules, "normal"], shares, strict=True))


def is_swayed(held_out: HeldOut, choose: Chooser) -> bool:
    return held_out.is_dominated_by_outliers(choose("sheather-jones").value)


def is_rounded(choose: Chooser) -> bool:
    return choose("sheather-jones").is_raised


def winners(
    scores: dict[str, float], choices: dict[str, Bandwidth], is_swayed: bool, is_rounded: bool
) -> list[str]:
    """The names whose scores print as the best one does, unless the scores are misleading."""
    if is_swayed or is_rounded:
        return []
    solved = [rule for rule, choice in choices.items() if choice.rule == rule]
    best = _format_score(max(scores[name] for name in (*solved, "normal")))
    return [name for name, score in scores.items() if _format_score(score) == best]


def view(
    estimate_plot: Plot, criterion_plots: list[Plot], rule_table: ResultTable, reading: str
) -> View:
    return View([estimate_plot, *criterion_plots], _LAYOUT, reading, _FORMULA, [rule_table])


def reading(
    score_reading: str,
    is_rounded: bool,
    kernel: str,
    support_reading: str,
    excess_reading: str = "",
) -> str:
    rounded = "On rounded values it rewards a peak on each value, so no rule is marked best."
    gaussian = "Likelihoods and criteria are those of the Gaussian that smooths as much."
    caveats = rounded if is_rounded else "", gaussian if kernel != "gaussian" else ""
    return paragraph(score_reading, excess_reading, *caveats, support_reading)


def score_reading(
    held_out: HeldOut,
    scores: dict[str, float],
    score: float,
    choice: Bandwidth | None,
    h_text: str,
    is_real_data: bool,
) -> str:
    judges = "observations held out in turn" if is_real_data else "fresh observations"
    if choice and is_real_data:
        chooser = "the raised h" if choice.is_raised else RULES[choice.rule]
        h_text = f"{chooser}, worked out afresh without them,"
    return (
        f"On {held_out.count:,} {judges}, {h_text} scores {_format_score(score)}, and a single "
        f"normal {_format_score(scores['normal'])}. The score is a mean log-likelihood, so higher "
        "is better."
    )


def excess_reading(risk: IntegratedRisk, best: BestBandwidth) -> str:
    above = format_excess(best.excess(risk.mise)[0])
    return f"This h has {above} more MISE than the best, {format_significant(best.bandwidth)}."


def criterion_plots(
    choices: dict[str, Bandwidth], searches: dict[str, GridSearch], h: float, column: Column
) -> list[Plot]:
    plots = []
    for rule, (title, label) in _CRITERIA.items():
        choice, search = choices[rule], searches[rule]
        optimum = [(search.best, search.best_score)] if choice.rule == rule else []
        marks = [
            Line(theme.CRITERION, search.grid, search.scores),
            points_at(theme.AUTOMATIC[0], optimum, size=10, label="Choice" if optimum else ""),
            Rules(theme.PROBE, h, label="h"),
        ]
        # Both criteria run far off at a small h, which would flatten the part that matters.
        near = np.abs(np.log(search.grid / choice.value)) < np.log(4)
        heights = search.scores[near] if near.sum() > 1 else search.scores
        y = Axis(label, *limits(heights, [height for _, height in optimum]))
        plots.append(Plot(rule, title, h_axis(column, search.grid, h), y, marks, tap="bandwidth"))
    return plots


def rule_table(
    choices: dict[str, Bandwidth],
    scores: dict[str, float],
    winners: Collection[str],
    bandwidth: float | str,
    column: Column,
    excess: dict[str, float] | None = None,
) -> ResultTable:
    header, rows = ["Rule", "h", "Held-out score"], {}
    for name, title in {**RULES, "normal": "A single normal"}.items():
        score = Cell(_format_score(scores[name]), "strong" if name in winners else "")
        if not (choice := choices.get(name)):
            rows[name] = [Cell(title), Cell(""), score]
        elif choice.rule == name or choice.is_raised:
            h = format_distance(choice.value, column)
            rows[name] = [Cell(title), Cell(f"raised to {h}" if choice.is_raised else h), score]
        else:
            rows[name] = [Cell(title), Cell("no solution", "faint"), Cell("")]
    if excess:
        header.append("Excess MISE")
        least = min(excess[rule] for rule in RULES)
        for name, share in excess.items():
            rows[name].append(Cell(format_excess(share), "strong" if share == least else ""))
    *body, footer = rows.values()
    title, picked = "Click a rule to use it", bandwidth if isinstance(bandwidth, str) else ""
    caption = "Each rule’s bandwidth, and how well it does; the score is a mean log-likelihood"
    return ResultTable(
        "table", title, header, body, [footer], "bandwidth", list(RULES), picked, caption
    )


def _format_score(score: float) -> str:
    return format_decimal(score, 4) if abs(score) < 1000 else format_significant(score)


def notices(notices: list[Notice], is_swayed: bool, x: str) -> list[Notice]:
    message = (
        "A few isolated observations decide the likelihoods, and favour a large h. Judge by the "
        "picture, or by least squares."
    )
    return [Notice("swayed", message, (x,)), *notices] if is_swayed else notices


def results(
    results: Results,
    searches: dict[str, GridSearch],
    held_out: HeldOut,
    scores: dict[str, float],
    score: float,
    excess: dict[str, float] | None = None,
) -> Results:
    results = results | {
        "criteria": {r: {"bandwidth": s.grid, "score": s.scores} for r, s in searches.items()},
        "held_out": {"rows": held_out.count, "bandwidth": score} | scores,
    }
    return results | {"excess_mise": excess} if excess else results


def methods(
    methods: str,
    held_out: HeldOut,
    choices: dict[str, Bandwidth],
    is_real_data: bool,
    has_unscored_values: bool,
    risk_methods: str = "",
) -> str:
    judges, count = "fresh draws from the known density", len(held_out.splits)
    if is_real_data:
        folds = f"{in_words(count)} fixed random {'folds' if count > 1 else 'fold'}"
        judges = f"rows held out in {folds}, with h chosen afresh without them"
    sentences = [
        f"In all, {len(RULES)} rules for h were compared, by the mean natural logarithm of the "
        f"density on {held_out.count:,} {judges}. These scores used a Gaussian kernel with the "
        "same bounds and scale, and were set beside that of a single normal fitted by maximum "
        "likelihood."
    ]
    if is_real_data and has_unscored_values:
        sentences.append(
            f"Far values, {OUTLIERS}, were fitted but not scored, here or by likelihood "
            "cross-validation."
        )
    if failed := [RULES[rule] for rule, choice in choices.items() if choice.rule != rule]:
        sentences.append(f"On all the rows, ties left {listed(failed)} without a solution.")
    return paragraph(methods, *sentences, risk_methods, "" if is_real_data else EXCESS)


def exports(
    exports: list[ExportedTable], searches: dict[str, GridSearch], column: Column
) -> list[ExportedTable]:
    grid, scores = np.hstack([(search.grid, search.scores) for search in searches.values()])
    columns: Columns = [
        ("Criterion", [RULES[rule] for rule, search in searches.items() for _ in search.grid]),
        ("h in days" if column.is_date else "h", grid),
        ("Score", scores),
    ]
    return [*exports, ExportedTable("criteria", "The cross-validation criteria against h", columns)]
