"""The same window with each degree: the local constant's bias at the ends goes with the line."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

import numpy as np

from .... import engine
from ....engine import Refusal
from ....engine.arrays import Floats
from ...core.caching import cached_on
from ...core.formatting import format_significant
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Plot, limits
from ...shared.far_values import column_axis, stretch
from .core import DEGREES, LocalCore

_END = 0.12
_FORMULA = (
    r"\mathrm{bias} \approx f'(x) \displaystyle\sum_i \ell_i (x_i - x) + "
    r"\tfrac12 f''(x) \sum_i \ell_i (x_i - x)^2"
)


@cached_on("model", "tuned")
def degree_fits(lab: LocalCore) -> dict[int, engine.Fit]:
    """For each degree that the window allows."""
    found, family = {}, cast(Any, lab.tuned)
    for degree in DEGREES:
        with suppress(Refusal):
            found[degree] = lab.model.fit(replace(family, degree=degree))
    return found


def _draw(lab: LocalCore) -> View:
    fits, at, x = degree_fits(lab), lab.curve.x, lab.x_axis()
    curves = [Line(theme.group(d), at, fit.mean(at), label=DEGREES[d]) for d, fit in fits.items()]
    moments = {d: fit.smoother.first_moments(at) for d, fit in fits.items()}
    plots = [
        Plot("fit", "Each degree", x, lab.y_axis(), [*lab.backdrop, *curves]),
        *_close_ups(lab, curves),
        _bias_plot(lab, "line", "Bias if the truth were a line of slope 1", moments),
    ]
    below = "line line line line"
    if lab.truth:
        biases = {d: fit.smoother.bias(lab.truth, at) for d, fit in fits.items()}
        plots.append(_bias_plot(lab, "truth", "Bias for this truth", biases))
        below = "line line truth truth"
    layout = f'"left fit fit right" 7fr "{below}" 5fr / 1fr 1fr 1fr 1fr'
    seen = moments[0][(at >= x.low) & (at <= x.high)]
    reading = (
        f"On a line of slope 1, the constant is off by {format_significant(seen[0])} and {format_significant(seen[-1])} "
        "at the ends. Higher degrees have no such bias, and from the parabola on they follow peaks "
        "too."
    )
    return View(plots, layout, reading, _FORMULA)


def _close_ups(lab: LocalCore, curves: Sequence[Line]) -> list[Plot]:
    """The ends, where the degrees part. The middle plot's legend serves them too."""
    pairs, whole = lab.pairs, lab.y_axis()
    low, high = stretch(pairs.sample.extent, lab.far)
    width, marks = _END * (high - low), [replace(m, label="") for m in (*lab.backdrop, *curves)]
    plots = []
    for name, start, end in (("left", low, low + width), ("right", high - width, high)):
        near = (start <= lab.curve.x) & (lab.curve.x <= end)
        rows = pairs.response[(start <= pairs.sample.x) & (pairs.sample.x <= end)]
        heights = np.concatenate([rows, *(np.asarray(curve.y)[near] for curve in curves)])
        x = replace(column_axis(pairs.x, (start, end)), is_short=True)
        y = column_axis(pairs.y, heights.clip(whole.low, whole.high))
        plots.append(Plot(name, f"The {name} end", x, y, marks))
    return plots


def _bias_plot(lab: LocalCore, name: str, title: str, biases: Mapping[int, Floats]) -> Plot:
    at, x = lab.curve.x, lab.x_axis()
    marks = [Line(theme.group(degree), at, bias) for degree, bias in biases.items()]
    seen = [bias[(at >= x.low) & (at <= x.high)] for degree, bias in biases.items() if degree < 2]
    return Plot(
        name,
        title,
        x,
        Axis(lab.on_link_scale("Mean − truth"), *limits(0, *seen)),
        [Levels(theme.GUIDE, 0), *marks],
    )


def _numbers(lab: LocalCore) -> Mapping[str, object]:
    at = lab.curve.x
    return {
        "degrees": [
            {
                "degree": degree,
                "fit": fit.mean(at),
                "first_moment": fit.smoother.first_moments(at),
            }
            for degree, fit in degree_fits(lab).items()
        ]
    }


VIEW = NamedView(
    "Degrees",
    "In the same window, a local constant goes flat at the ends of the data; higher degrees keep "
    "a slope.",
    (),
    _draw,
    _numbers,
)
