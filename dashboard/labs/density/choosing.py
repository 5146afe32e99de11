"""Choosing h: the criteria, what each rule picks, and how well that does."""

from collections.abc import Mapping, Sequence

import numpy as np

from .... import engine
from ....engine import RULES, HeldOut, Notice
from ....engine.arrays import Floats
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_distance, format_excess, format_significant
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import points_at
from ...plots.marks import Axis, Line, Plot, Rules, limits
from .core import ON_THE_SAMPLE, DensityCore
from .plots import estimate_numbers, estimate_plot, h_axis
from .support import estimate_notices, h_said, support_said

FRESH_ROWS, FRESH_REPEAT = 5000, 1000
_FORMULA = (
    r"\mathrm{likelihood} = \displaystyle\sum_i \log \hat f_{-i}(x_i) \qquad "
    r"\text{least squares} = \int \hat f^{\,2} - \dfrac2n \sum_i \hat f_{-i}(x_i)"
)


@cached_on("truth", "sample", "seed", "support")
def held_out_rows(lab: DensityCore) -> HeldOut:
    if not lab.truth:
        return HeldOut.folds(lab.sample, support=lab.support)
    fresh = lab.truth.draw(FRESH_ROWS, lab.seed, FRESH_REPEAT)
    return HeldOut.on(lab.sample, fresh)


@cached_on("truth", "sample", "seed", "support")
def _scores(lab: DensityCore) -> dict[str, float]:
    held_out = held_out_rows(lab)
    # Against fresh rows the whole sample is fitted, and its choices are known already.
    scores = {r: held_out.score(lab.gaussian_choice(r).value if lab.truth else r) for r in RULES}
    return scores | {"normal": held_out.normal_score()}


@cached_on("truth", "sample", "kernel")
def _excess(lab: DensityCore) -> Floats:
    widths = [lab.choice(rule).value for rule in RULES]
    return lab.best.excess(
        engine.integrated_risk(lab.known_truth, lab.sample.n, widths, lab.kernel).mise
    )


@cached_on("truth", "sample", "kernel")
def _normal_excess(lab: DensityCore) -> float:
    return float(lab.best.excess(engine.normal_mise(lab.known_truth, lab.sample.n)))


@cached_on("truth", "sample", "seed", "support")
def _is_swayed(lab: DensityCore) -> bool:
    return held_out_rows(lab).is_dominated_by_outliers(lab.gaussian_choice("sheather-jones").value)


def _is_rounded(lab: DensityCore) -> bool:
    return lab.choice("sheather-jones").is_raised


def _notices(lab: DensityCore) -> Sequence[Notice]:
    message = (
        "A few isolated observations decide the likelihoods, and favour a large h. Judge by the "
        "picture, or by least squares."
    )
    swayed = [Notice("swayed", message, (lab.x,))] if _is_swayed(lab) else []
    return [*swayed, *estimate_notices(lab)]


def _own_score(lab: DensityCore) -> float:
    if isinstance(lab.bandwidth, str):
        return _scores(lab)[lab.bandwidth]
    return held_out_rows(lab).score(lab.result.with_kernel("gaussian").bandwidth)


def _draw(lab: DensityCore) -> View:
    plots = [
        estimate_plot(lab, "The estimate"),
        _criterion_plot(lab, "likelihood-cv", "Likelihood CV: higher is better", "Log-likelihood"),
        _criterion_plot(lab, "least-squares-cv", "Least-squares CV: lower is better", "Criterion"),
    ]
    scores, count = _scores(lab), held_out_rows(lab).count
    rows = (
        f"{count:,} fresh observations" if lab.truth else f"{count:,} observations held out in turn"
    )
    scored = h_said(lab, lab.h)
    if isinstance(lab.bandwidth, str) and not lab.truth:
        choice = lab.choice(lab.bandwidth)
        chooser = "the raised h" if choice.is_raised else RULES[choice.rule]
        scored = f"{chooser}, worked out afresh without them,"
    reading = (
        f"On {rows}, {scored} scores {_score(_own_score(lab))}, and a single normal "
        f"{_score(scores['normal'])}. The score is a mean log-likelihood, so higher is better."
    )
    if lab.truth:
        best = lab.best
        above = format_excess(float(best.excess(lab.risk[1].mise)[0]))
        reading += (
            f" This h has {above} more MISE than the best, {format_significant(best.bandwidth)}."
        )
    if _is_rounded(lab):
        reading += " On rounded values it rewards a peak on each value, so no rule is marked best."
    if lab.kernel != "gaussian":
        reading += " Likelihoods and criteria are those of the Gaussian that smooths as much."
    reading += support_said(lab, lab.result)
    layout = '"estimate table" 6fr "likelihood-cv least-squares-cv" 5fr / 1fr 1fr'
    return View(plots, layout, reading, _FORMULA, [_sheet(lab)])


def _criterion_plot(lab: DensityCore, rule: str, title: str, label: str) -> Plot:
    choice = lab.choice(rule)
    assert (search := choice.search)
    found = [(search.best, search.best_score)] if choice.rule == rule else []
    marks = [
        Line(theme.CRITERION, search.grid, search.scores),
        points_at(theme.AUTOMATIC[0], found, size=10, label="Choice" * len(found)),
        Rules(theme.PROBE, lab.h, label="h"),
    ]
    # Both criteria run far off at a small h, which would flatten the part that matters.
    near = np.abs(np.log(search.grid / choice.value)) < np.log(4)
    y = Axis(
        label,
        *limits(
            search.scores[near] if near.sum() > 1 else search.scores, [score for _, score in found]
        ),
    )
    return Plot(rule, title, h_axis(lab, search.grid), y, marks, tap="bandwidth")


def _solved(lab: DensityCore) -> list[str]:
    return [rule for rule in RULES if lab.choice(rule).rule == rule]


def _sheet(lab: DensityCore) -> ResultTable:
    scores = _scores(lab)
    header = ["Rule", "h", "Held-out score"]
    best = max(score for name, score in scores.items() if name in ("normal", *_solved(lab)))

    def tone(name: str) -> str:
        """Scores that print alike are marked alike."""
        is_fair = not (_is_swayed(lab) or _is_rounded(lab))
        return "strong" if is_fair and _score(scores[name]) == _score(best) else ""

    rows = []
    for rule, title in RULES.items():
        choice = lab.choice(rule)
        if choice.rule != rule and not choice.is_raised:
            rows.append([Cell(title), Cell("no solution", "faint"), Cell("")])
            continue
        h = format_distance(choice.value, lab.x_column)
        rows.append(
            [
                Cell(title),
                Cell(f"raised to {h}" if choice.is_raised else h),
                Cell(_score(scores[rule]), tone(rule)),
            ]
        )
    normal = [Cell("A single normal"), Cell(""), Cell(_score(scores["normal"]), tone("normal"))]
    if lab.truth:
        header.append("Excess MISE")
        for row, share in zip(rows, _excess(lab), strict=True):
            row.append(Cell(format_excess(share), "strong" if share == _excess(lab).min() else ""))
        normal.append(Cell(format_excess(_normal_excess(lab))))
    picked = lab.bandwidth if isinstance(lab.bandwidth, str) else ""
    title = "Click a rule to use it"
    caption = "Each rule’s bandwidth, and how well it does; the score is a mean log-likelihood"
    return ResultTable(
        "table", title, header, rows, [normal], "bandwidth", list(RULES), picked, caption
    )


def _score(value: float) -> str:
    return format_decimal(value, 4) if abs(value) < 1000 else format_significant(value)


def _numbers(lab: DensityCore) -> Mapping[str, object]:
    searches = {rule: search for rule in RULES if (search := lab.choice(rule).search)}
    numbers = estimate_numbers(lab) | {
        "criteria": {r: {"bandwidth": s.grid, "score": s.scores} for r, s in searches.items()},
        "held_out": {"rows": held_out_rows(lab).count, "bandwidth": _own_score(lab)} | _scores(lab),
    }
    if lab.truth:
        numbers["excess_mise"] = dict(zip(RULES, _excess(lab), strict=True)) | {
            "normal": _normal_excess(lab)
        }
    return numbers


VIEW = NamedView(
    "Choosing h",
    "Seven rules choose h from the data alone; unseen observations show how well each did.",
    ON_THE_SAMPLE,
    _draw,
    _numbers,
    _notices,
)
