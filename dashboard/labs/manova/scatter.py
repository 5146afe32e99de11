"""The groups on two responses, and their distributions on each and on the first discriminant."""

from collections.abc import Sequence

import numpy as np

from ....engine import Manova
from ....engine.arrays import Floats, Indices
from ....engine.errors import counted
from ....engine.relations.ellipses import SHARE
from ....engine.relations.term_tests import LEVEL
from ....engine.results import Effect
from ...core.formatting import p_is
from ...core.record import named, paragraph
from ...core.view import View
from ...plots.arranging import shortened
from ...plots.marks import Axis, Line, Plot, from_zero, limits
from ...shared.multivariate.colouring import Colouring
from .drawing import GroupedPoints, Pair, Responses

TITLE = "Groups"
LEAD = (
    "MANOVA tests whether groups differ on several responses together. It can find a difference "
    "that no single response shows."
)
_EQUAL = r"H_0:\ \mu_1 = \dots = \mu_g"
_ADDITIVE = r"H_0:\ \text{no interaction}"
_PILLAI = r", \qquad V = \operatorname{tr}\, H (H + E)^{-1}"
_ROBUST = r", \qquad \Lambda = \dfrac{|G|}{|G + cH|}, \quad G = \sum_g w_g S_g"
_LAYOUT = '"plane across up" 1fr "plane mix mix" 1fr / 1.8fr 1fr 1fr'
_CORRELATED, _TALLEST = 0.5, 3
_MOST_KEYS = 12


def requirement(without_within: str) -> str:
    return without_within


def view(
    response_plots: list[Plot],
    discriminant_plot: Plot,
    effect: Effect,
    groups: Sequence[str],
    reading: str,
) -> View:
    hypothesis = _EQUAL if effect.name in groups else _ADDITIVE
    statistic = _ROBUST if effect.robust else _PILLAI
    return View([*response_plots, discriminant_plot], _LAYOUT, reading, hypothesis + statistic)


def response_plots(
    effect: Effect, pair: Pair, responses: Responses, grouped: GroupedPoints
) -> list[Plot]:
    x, y = (_axis(responses, grouped, side) for side in (0, 1))
    title = f"Group means, with {SHARE:.0%} data ellipses"
    plots = [Plot("plane", title, x, y, grouped.marks())]
    for side, (name, axis) in enumerate((("across", x), ("up", y))):
        p = p_is(effect.response_tests.p_values[pair[side]]).replace(" ", "\N{NO-BREAK SPACE}")
        title = f"{shortened(responses.columns[side].name)} alone (ANOVA): {p}"
        plots.append(_normal_curves(name, title, axis, grouped, side))
    return plots


def discriminant_plot(
    effect: Effect, scores: Floats, row_numbers: Indices, colours: Colouring
) -> Plot:
    grouped = GroupedPoints.of(scores[:, [0, 0]], row_numbers, colours)
    means = grouped.ellipses.means[:, 0]
    label = "Best weighted sum (first discriminant function)"
    x = Axis(label, *limits(grouped.bulk(0), means - 3, means + 3))
    title = f"All responses (MANOVA): {p_is(effect.test.p_value)}"
    # The three side plots draw the groups alike, so the widest of them has the legend.
    return _normal_curves("mix", title, x, grouped, 0, keyed=len(colours.roles) <= _MOST_KEYS)


def _axis(responses: Responses, grouped: GroupedPoints, side: int) -> Axis:
    """It holds the ellipses too, unless an outlier has made one far larger than the data."""
    low, high = grouped.bulk(side)
    outlines = grouped.ellipses.outlines[..., side].clip(1.5 * low - high / 2, 1.5 * high - low / 2)
    return responses.axis(side, (low, high), grouped.ellipses.means[:, side], outlines)


def _normal_curves(
    name: str, title: str, x: Axis, grouped: GroupedPoints, side: int, *, keyed: bool = False
) -> Plot:
    at = np.linspace(1.3 * x.low - 0.3 * x.high, 1.3 * x.high - 0.3 * x.low, 161)
    curves = grouped.ellipses.normal_curves(side, at)
    looks = zip(grouped.colours.roles, grouped.colours.labels, curves, strict=True)
    marks = [Line(role, at, curve, label=label if keyed else "") for role, label, curve in looks]
    # A group of two or three rows can have a spike that would flatten all the other curves.
    peaks = np.nan_to_num(curves).max(axis=1)
    top = min(peaks.max(), _TALLEST * np.median(peaks) or np.inf)
    y = Axis("Normal fit", *from_zero(1.05 * top), ticks=(), fixed=True)
    return Plot(name, title, x, y, marks)


def reading(
    manova: Manova,
    effect: Effect,
    groups: Sequence[str],
    test_reading: str,
    adjustment_reading: str,
) -> str:
    alone = int((effect.response_tests.p_values < LEVEL).sum())
    if effect.name not in groups:
        singly = "This tests whether the effect of one grouping variable depends on another."
    elif effect.test.p_value < LEVEL and not alone:
        why = "Together they do, because their small differences add up"
        if manova.largest_correlation > _CORRELATED:
            why = (
                "Together they do, because the means differ in a direction with little variation "
                "within groups"
            )
        singly = f"No single response differs significantly at the {LEVEL:.0%} level. {why}."
    else:
        some = f"{alone} of {counted(len(manova.names), 'response')}"
        singly = (
            f"In separate ANOVAs, {some} {'differs' if alone == 1 else 'differ'} significantly at "
            f"the {LEVEL:.0%} level."
        )
    return paragraph(test_reading, singly, adjustment_reading)


def methods(methods: str, manova: Manova, term: str, pair: Pair) -> str:
    return paragraph(
        methods,
        f"The groups of {named([term])} were drawn on {named([manova.names[j] for j in pair])}, "
        f"each with the ellipse that contains {SHARE:.0%} of a normal distribution with that "
        "group’s mean and covariance.",
    )
