"""The weighted sums of the responses that tell the groups apart."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine.arrays import Floats
from ....engine.errors import listed
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_percent, format_significant, p_is
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import names_axis, points_at, shortened
from ...plots.marks import Axis, Plot, limits
from ...shared.multivariate.plots import arrows, circle_axis, cross, signed_bars, unit_circle
from .core import ManovaCore

_FORMULA = (
    r"E^{-1} H\, w_k = \lambda_k w_k, \qquad \lambda_1 = \max_w \dfrac{w^\top H w}{w^\top E w}"
)
_LAYOUT = '"scores structure" 1fr "scores table" fit-content(38%) / 1.25fr 1fr'
_MOST_AXES = 4


@cached_on("result", "term", "is_adjusted", "colours")
def _scores(lab: ManovaCore) -> tuple[Floats, engine.results.GroupEllipses]:
    """On the first two axes. With only one, each group gets a strip of its own."""
    scores = lab.scores[:, :2]
    if scores.shape[1] == 1:
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(scores))
        scores = np.column_stack([scores, lab.colours.codes + 1 + jitter])
    return scores, engine.group_ellipses(scores, lab.colours.codes)


def _draw(lab: ManovaCore) -> View:
    axes, names = lab.effect.discriminants, lab.result.names
    labels = [
        f"Discriminant {k + 1} ({format_percent(share)})" for k, share in enumerate(axes.shares[:2])
    ]
    plots = _on_two(lab, labels) if len(labels) == 2 else _on_one(lab, labels[0])
    leading = np.argsort(-np.abs(axes.structure[:, 0]).round(8), kind="stable")[:2]
    leading = leading[np.abs(axes.structure[leading, 0]) >= np.abs(axes.structure[:, 0]).max() / 2]
    parts = [f"{shortened(names[j])} ({format_decimal(axes.structure[j, 0])})" for j in leading]
    holds = f"The first discriminant holds {format_percent(axes.shares[0])} of the separation"
    if len(labels) == 1:
        holds = "A term with one degree of freedom has one discriminant"
    p = lab.effect.tests["pillai"].p_value
    reading = (
        f"{holds}. Its canonical correlation with {shortened(lab.term, 40)} is "
        f"{format_decimal(axes.correlations[0])} (test of the term: {p_is(p)}). Within the groups, it "
        f"correlates most with {listed(parts)}.{lab.adjustment_said()}"
    )
    return View(plots, _LAYOUT, reading, _FORMULA, [_sheet(lab)])


def _title(lab: ManovaCore) -> str:
    return f"{'Adjusted scores' if lab.is_adjusted else 'Scores'}, in error sds"


def _on_two(lab: ManovaCore, labels: list[str]) -> list[Plot]:
    scores, spreads = _scores(lab)
    bulks = [engine.extent_of(values).bulk for values in scores[lab.drawn].T]
    reach = 1.06 * max(np.abs(bulks).max(), np.abs(spreads.means).max())
    x, y = (Axis(label, -reach, reach) for label in labels)
    structure = lab.effect.discriminants.structure[:, :2]
    marks = [*unit_circle(), *arrows(theme.POSITIVE, structure, lab.result.names, room=2)]
    points = [*cross(), *lab.group_marks(scores, spreads)]
    across, up = (circle_axis(f"r with discriminant {k}") for k in (1, 2))
    return [
        Plot("scores", _title(lab), x, y, points, square=True),
        Plot("structure", "The responses, within the groups", across, up, marks, square=True),
    ]


def _on_one(lab: ManovaCore, label: str) -> list[Plot]:
    (scores, spreads), groups = _scores(lab), lab.effect.labels
    at = np.column_stack([spreads.means[:, 0], np.arange(1, len(groups) + 1)])
    marks = [
        *lab.colours.points(scores[lab.drawn], lab.drawn, keyed=False),
        points_at(theme.ON_SUMMIT, at, 15),
        points_at(theme.SUMMIT, at, 11, label="Mean"),
    ]
    x = Axis(label, *limits(engine.extent_of(scores[lab.drawn, 0]).bulk, at[:, 0]))
    bars = signed_bars(lab.effect.discriminants.structure[:, 0])
    names = names_axis(lab.result.names, 16)
    r = Axis("r with the discriminant", -1.1, 1.1, fixed=True)
    return [
        Plot("scores", _title(lab), x, names_axis(groups), marks),
        Plot("structure", "The responses, within the groups", r, names, bars),
    ]


def _sheet(lab: ManovaCore) -> ResultTable:
    axes = lab.effect.discriminants
    rows = [
        [Cell(shortened(name), hint=name), *(Cell(format_decimal(w)) for w in weights[:_MOST_AXES])]
        for name, weights in zip(lab.result.names, axes.standardised_weights, strict=True)
    ]
    roots = [
        Cell("Eigenvalue"),
        *(Cell(format_significant(root)) for root in axes.roots[:_MOST_AXES]),
    ]
    header = ["Response", *(f"Axis {k + 1}" for k in range(len(roots) - 1))]
    caption = f"Standardised discriminant weights for {lab.term}"
    return ResultTable("table", "Standardised weights", header, rows, [roots], caption=caption)


def _numbers(lab: ManovaCore) -> Mapping[str, object]:
    axes = lab.effect.discriminants
    return {
        "shares": axes.shares,
        "canonical_correlations": axes.correlations,
        "scores": lab.scores,
    }


VIEW = NamedView(
    "Discriminants",
    "Mix the responses so that the groups lie as far apart as they can, for the spread within "
    "them.",
    ("term", "adjusted"),
    _draw,
    _numbers,
)
