"""The same window with each degree: the local constant's bias at the ends goes with the line."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from .... import engine
from ....engine import Refusal
from ....engine.arrays import Floats
from ...frame.caching import cached_on
from ...frame.named_views import NamedView
from ...frame.view import View
from ...frame.words import figure
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Plot, limits
from .core import DEGREES, LocalCore

_FORMULA = (
    r"\mathrm{bias} \approx f'(x) \displaystyle\sum_i \ell_i (x_i - x) + "
    r"\tfrac12 f''(x) \sum_i \ell_i (x_i - x)^2"
)


@cached_on("pairs", "family")
def degree_fits(lab: LocalCore) -> dict[int, engine.Fit]:
    """For each degree that the window allows."""
    found, family = {}, cast(Any, lab.family)
    for degree in DEGREES:
        with suppress(Refusal):
            smoother = replace(family, degree=degree).bind(lab.pairs.sample)
            found[degree] = engine.Fit(smoother, lab.pairs.response)
    return found


def _draw(lab: LocalCore) -> View:
    fits, at, x = degree_fits(lab), lab.curve.x, lab.x_axis()
    curves = [
        Line(theme.group(d), at, fit.predict(at), label=DEGREES[d]) for d, fit in fits.items()
    ]
    moments = {d: fit.smoother.first_moments(at) for d, fit in fits.items()}
    plots = [
        Plot("fit", "One window, each degree", x, lab.y_axis(), [*lab.backdrop, *curves]),
        _bias_plot(lab, "line", "Bias if the truth were a line of slope 1", moments),
    ]
    layout = '"fit" 7fr "line" 5fr / 1fr'
    if lab.truth:
        biases = {d: fit.smoother.bias(lab.truth, at) for d, fit in fits.items()}
        plots.append(_bias_plot(lab, "truth", "Bias for this truth", biases))
        layout = '"fit fit" 7fr "line truth" 5fr / 1fr 1fr'
    seen = moments[0][(at >= x.low) & (at <= x.high)]
    reading = (
        f"On a line of slope 1, the constant is off by {figure(seen[0])} and {figure(seen[-1])} "
        "at the ends, where its window has rows on one side only. Higher degrees have no such "
        "bias; from the parabola on, they follow peaks and dips too."
    )
    return View(plots, layout, reading, _FORMULA)


def _bias_plot(lab: LocalCore, name: str, title: str, biases: Mapping[int, Floats]) -> Plot:
    at, x = lab.curve.x, lab.x_axis()
    marks = [Line(theme.group(degree), at, bias) for degree, bias in biases.items()]
    seen = [bias[(at >= x.low) & (at <= x.high)] for degree, bias in biases.items() if degree < 2]
    return Plot(
        name, title, x, Axis("Mean − truth", *limits(0, *seen)), [Levels(theme.GUIDE, 0), *marks]
    )


def _numbers(lab: LocalCore) -> Mapping[str, object]:
    at = lab.curve.x
    return {
        "degrees": [
            {
                "degree": degree,
                "fit": fit.predict(at),
                "first_moment": fit.smoother.first_moments(at),
            }
            for degree, fit in degree_fits(lab).items()
        ]
    }


VIEW = NamedView(
    "Degrees",
    "At an end of the data a local constant flattens the curve; a local line does not.",
    (),
    _draw,
    _numbers,
)
