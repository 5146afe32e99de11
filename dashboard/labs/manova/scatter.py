"""The groups on two responses, and along each by itself and their best mix."""

from collections.abc import Sequence

import numpy as np

from ....engine import Manova
from ....engine.arrays import Floats, Indices
from ....engine.errors import counted
from ....engine.relations.effect import LEVEL
from ....engine.relations.ellipses import SHARE
from ....engine.results import Effect
from ...core.formatting import p_is
from ...core.record import named, paragraph
from ...core.view import View
from ...plots.arranging import shortened
from ...plots.marks import Axis, Line, Plot, from_zero, limits
from ...shared.multivariate.colouring import Colouring
from .drawing import Clouds, Pair, Responses

TITLE = "Groups"
LEAD = (
    "Groups can overlap on every response by itself, and still lie well apart on all of them "
    "together."
)
_EQUAL = r"H_0:\ \mu_1 = \dots = \mu_g"
_ADDITIVE = r"H_0:\ \text{the simpler terms add up to the means}"
_PILLAI = r", \qquad V = \operatorname{tr}\, H (H + E)^{-1}"
_LAYOUT = '"plane across" 1fr "plane up" 1fr "plane mix" 1fr / 1.25fr 1fr'
_CORRELATED, _TALLEST = 0.5, 3


def view(
    response_plots: list[Plot], mix_plot: Plot, term: str, groups: Sequence[str], reading: str
) -> View:
    hypothesis = _EQUAL if term in groups else _ADDITIVE
    return View([*response_plots, mix_plot], _LAYOUT, reading, hypothesis + _PILLAI)


def response_plots(effect: Effect, pair: Pair, responses: Responses, clouds: Clouds) -> list[Plot]:
    x, y = (_axis(responses, clouds, side) for side in (0, 1))
    plots = [Plot("plane", f"Means, and {SHARE:.0%} ellipses", x, y, clouds.marks())]
    for side, (name, axis) in enumerate((("across", x), ("up", y))):
        p = effect.anovas.p_values[pair[side]]
        title = f"{shortened(responses.columns[side].name)} alone: {p_is(p)}"
        plots.append(_normal_curves(name, title, axis, clouds, side))
    return plots


def mix_plot(effect: Effect, scores: Floats, drawn: Indices, colours: Colouring) -> Plot:
    clouds = Clouds.of(scores[:, [0, 0]], drawn, colours)
    means = clouds.ellipses.means[:, 0]
    x = Axis("First discriminant", *limits(clouds.bulk(0), means - 3, means + 3))
    title = f"All together: {p_is(effect.tests['pillai'].p_value)}"
    return _normal_curves("mix", title, x, clouds, 0)


def _axis(responses: Responses, clouds: Clouds, side: int) -> Axis:
    """It holds the ellipses too, unless an outlier has made one far larger than the data."""
    low, high = clouds.bulk(side)
    outlines = clouds.ellipses.outlines[..., side].clip(1.5 * low - high / 2, 1.5 * high - low / 2)
    return responses.axis(side, (low, high), clouds.ellipses.means[:, side], outlines)


def _normal_curves(name: str, title: str, x: Axis, clouds: Clouds, side: int) -> Plot:
    at = np.linspace(1.3 * x.low - 0.3 * x.high, 1.3 * x.high - 0.3 * x.low, 161)
    curves = clouds.ellipses.normal_curves(side, at)
    marks = [Line(role, at, each) for role, each in zip(clouds.colours.roles, curves, strict=True)]
    # A group of two or three rows can have a spike that would flatten all the other curves.
    peaks = np.nan_to_num(curves).max(axis=1)
    top = min(peaks.max(), _TALLEST * np.median(peaks) or np.inf)
    return Plot(name, title, x, Axis("", *from_zero(1.05 * top), ticks=(), fixed=True), marks)


def reading(
    manova: Manova,
    effect: Effect,
    groups: Sequence[str],
    test_reading: str,
    adjustment_reading: str,
) -> str:
    alone = int((effect.anovas.p_values < LEVEL).sum())
    if effect.name not in groups:
        singly = "Each p asks whether the effect of one column depends on another."
    elif effect.tests["pillai"].p_value < LEVEL and not alone:
        why = "small differences add up"
        if manova.largest_correlation > _CORRELATED:
            why = "it lies in a direction in which the observations of a group vary little"
        singly = f"No single response shows the difference at {LEVEL:.0%}: {why}."
    else:
        some = f"{alone} of {counted(len(manova.names), 'response')}"
        singly = f"Taken one at a time, {some} would show a difference at {LEVEL:.0%}."
    return paragraph(test_reading, singly, adjustment_reading)


def methods(methods: str, manova: Manova, term: str, pair: Pair) -> str:
    return paragraph(
        methods,
        f"The groups of {named([term])} were drawn on {named([manova.names[j] for j in pair])}, "
        f"each with the ellipse that holds {SHARE:.0%} of a normal distribution with that group’s "
        "mean and covariance.",
    )
