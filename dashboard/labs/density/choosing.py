"""Bandwidth selection: the criteria, the choice of each rule, and its held-out score."""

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

TITLE = "Bandwidth rules"
LEAD = (
    "Seven rules choose the bandwidth from the data. Each rule is scored on observations that it "
    "did not use."
)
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
    """The proportion by which each rule's MISE, and a fitted normal's, exceeds the minimum."""
    mise = engine.integrated_risk(truth, sample.n, list(rules.values()), kernel).mise
    shares = best.excess([*mise, engine.normal_mise(truth, sample.n)])
    return dict(zip([*rules, "normal"], shares, strict=True))


def is_dominated_by_outliers(held_out: HeldOut, choose: Chooser) -> bool:
    return held_out.is_dominated_by_outliers(choose("sheather-jones").value)


def is_rounded(choose: Chooser) -> bool:
    return choose("sheather-jones").is_raised


def best_rules(
    scores: dict[str, float],
    choices: dict[str, Bandwidth],
    is_dominated_by_outliers: bool,
    is_rounded: bool,
) -> list[str]:
    """The rules whose rounded scores equal the best one; none, if the scores are misleading."""
    if is_dominated_by_outliers or is_rounded:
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
    rounded = "On rounded data this score rewards a peak at every value, so no rule is marked best."
    gaussian = "The scores and the criteria use a Gaussian kernel of equivalent bandwidth."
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
    tested = "held-out observations" if is_real_data else "new observations"
    estimate = f"The estimate with {h_text}"
    if choice and is_real_data:
        rule = "The increased bandwidth" if choice.is_raised else RULES[choice.rule]
        estimate = f"{rule}, refitted in each fold,"
    return (
        f"{estimate} has a mean log-likelihood of {_format_score(score)} on {held_out.count:,} "
        f"{tested}, and a fitted normal has {_format_score(scores['normal'])}. Higher is better."
    )


def excess_reading(risk: IntegratedRisk, best: BestBandwidth) -> str:
    above = format_excess(best.excess(risk.mise)[0])
    return (
        f"The MISE is {above} above its minimum, which is at h = "
        f"{format_significant(best.bandwidth)}."
    )


def criterion_plots(
    choices: dict[str, Bandwidth], searches: dict[str, GridSearch], h: float, column: Column
) -> list[Plot]:
    plots = []
    for rule, (title, label) in _CRITERIA.items():
        choice, search = choices[rule], searches[rule]
        optimum = [(search.best, search.best_score)] if choice.rule == rule else []
        marks = [
            Line(theme.CRITERION, search.grid, search.scores),
            points_at(theme.AUTOMATIC[0], optimum, size=10, label="Optimum" if optimum else ""),
            Rules(theme.PROBE, h, label="Current h"),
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
    best_rules: Collection[str],
    bandwidth: float | str,
    column: Column,
    excess: dict[str, float] | None = None,
) -> ResultTable:
    header, rows = ["Rule", "h", "Held-out score"], {}
    for name, title in {**RULES, "normal": "Fitted normal"}.items():
        score = Cell(_format_score(scores[name]), "strong" if name in best_rules else "")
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
    title, picked = (
        "Rules (select one to use it)",
        bandwidth if isinstance(bandwidth, str) else "",
    )
    caption = "Each rule’s bandwidth and held-out score, which is a mean log-likelihood"
    return ResultTable(
        "table", title, header, body, [footer], "bandwidth", list(RULES), picked, caption
    )


def _format_score(score: float) -> str:
    return format_decimal(score, 4) if abs(score) < 1000 else format_significant(score)


def notices(notices: list[Notice], is_dominated_by_outliers: bool, x: str) -> list[Notice]:
    message = (
        "A few isolated observations dominate the likelihood scores and favour a large h. Judge "
        "the bandwidth from the plot, or use least-squares CV."
    )
    return [Notice("swayed", message, (x,)), *notices] if is_dominated_by_outliers else notices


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
    tested, count = "new draws from the known density", len(held_out.splits)
    if is_real_data:
        folds = f"{in_words(count)} fixed random {'folds' if count > 1 else 'fold'}"
        tested = f"observations held out in {folds}, with h chosen again without them"
    sentences = [
        f"In all, {len(RULES)} bandwidth rules were compared by the mean log density of "
        f"{held_out.count:,} {tested}. The scores used a Gaussian kernel with the same bounds and "
        "scale as the estimate. They were compared with the score of a normal distribution fitted "
        "by maximum likelihood."
    ]
    if is_real_data and has_unscored_values:
        sentences.append(
            f"Outliers, {OUTLIERS}, were included in the estimate but were not scored, either here "
            "or in likelihood cross-validation."
        )
    if failed := [RULES[rule] for rule, choice in choices.items() if choice.rule != rule]:
        sentences.append(f"On the whole sample, {listed(failed)} had no solution because of ties.")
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
