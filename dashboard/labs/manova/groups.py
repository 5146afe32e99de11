"""The groups on two responses, and along each by itself and their best mix."""

import numpy as np

from .... import engine
from ....engine.arrays import Floats
from ....engine.errors import counted
from ...core.caching import cached_on
from ...core.formatting import p_is
from ...core.named_views import NamedView
from ...core.view import View
from ...plots.arranging import shortened
from ...plots.marks import Axis, Line, Plot, from_zero, limits
from .core import PAIR, ManovaCore

_EQUAL, _ADDED = (
    r"H_0:\ \mu_1 = \dots = \mu_g",
    r"H_0:\ \text{the simpler terms add up to the means}",
)
_PILLAI = r", \qquad V = \operatorname{tr}\, H (H + E)^{-1}"
_LAYOUT = '"plane across" 1fr "plane up" 1fr "plane mix" 1fr / 1.25fr 1fr'
_LEVEL, _CORRELATED = 0.05, 0.5
_TALLEST = 3


@cached_on("result", "term", "is_adjusted", "colours")
def _mix(lab: ManovaCore) -> tuple[Floats, engine.results.GroupEllipses]:
    first = lab.scores[:, [0, 0]]
    return first[:, 0], engine.group_ellipses(first, lab.colours.codes)


def _draw(lab: ManovaCore) -> View:
    x, y = (_axis(lab, side) for side in (0, 1))
    marks = lab.group_marks(lab.places, lab.spreads)
    plots = [Plot("plane", "Means, and 68% ellipses", x, y, marks)]
    for name, side, axis, j in zip(PAIR, (0, 1), (x, y), lab.plane, strict=True):
        title = f"{shortened(lab.result.names[j])} alone: {p_is(lab.effect.anovas.p_values[j])}"
        plots.append(_curves(lab, name, title, axis, lab.spreads, side))
    scores, spreads = _mix(lab)
    reach = np.concatenate([spreads.means[:, 0] + 3, spreads.means[:, 0] - 3])
    axis = Axis("First discriminant", *limits(engine.extent_of(scores[lab.drawn]).bulk, reach))
    title = f"All together: {p_is(lab.effect.tests['pillai'].p_value)}"
    plots.append(_curves(lab, "mix", title, axis, spreads, 0))
    formula = (_ADDED if lab.is_interaction else _EQUAL) + _PILLAI
    return View(plots, _LAYOUT, _reading(lab) + lab.adjustment_said(), formula)


def _axis(lab: ManovaCore, side: int) -> Axis:
    """It holds the ellipses too, unless an outlier has made one far larger than the data."""
    low, high = engine.extent_of(lab.places[lab.drawn, side]).bulk
    outlines = lab.spreads.outlines[:, :, side].clip(1.5 * low - high / 2, 1.5 * high - low / 2)
    return lab.response_axis(lab.plane[side], (low, high), lab.spreads.means[:, side], outlines)


def _curves(
    lab: ManovaCore,
    name: str,
    title: str,
    x: Axis,
    spreads: engine.results.GroupEllipses,
    side: int,
) -> Plot:
    at = np.linspace(1.3 * x.low - 0.3 * x.high, 1.3 * x.high - 0.3 * x.low, 161)
    curves = spreads.normal_curves(side, at)
    marks = [Line(role, at, curve) for role, curve in zip(lab.colours.roles, curves, strict=True)]
    # A group of two or three rows can have a spike that would flatten all the other curves.
    peaks = np.nan_to_num(curves).max(axis=1)
    top = min(peaks.max(), _TALLEST * np.median(peaks) or np.inf)
    return Plot(name, title, x, Axis("", *from_zero(1.05 * top), ticks=(), fixed=True), marks)


def _reading(lab: ManovaCore) -> str:
    effect, count = lab.effect, len(lab.result.names)
    alone = int((effect.anovas.p_values < _LEVEL).sum())
    reading = f"For {shortened(lab.term, 40)}, {lab.said()}. "
    if lab.is_interaction:
        return f"{reading}Each p asks whether the effect of one column depends on another."
    if effect.tests["pillai"].p_value < _LEVEL and not alone:
        why = "small differences add up"
        if lab.result.largest_correlation > _CORRELATED:
            why = "it lies in a direction in which the observations of a group vary little"
        return f"{reading}No single response shows the difference at 5%: {why}."
    of_all = f"{alone} of {counted(count, 'response')}"
    return f"{reading}Taken one at a time, {of_all} would show a difference at 5%."


VIEW = NamedView(
    "Groups",
    "Groups can overlap on every response by itself, and still lie well apart on all of them "
    "together.",
    ("term", *PAIR, "adjusted"),
    _draw,
)
