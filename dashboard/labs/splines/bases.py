"""The basis functions, raw and times their coefficients, and how well each basis behaves."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import Refusal
from ....engine.demos import BasisQuality
from ....engine.errors import counted
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Picture, Plot, Rules, joined, limits
from .core import BASES, SplinesCore

_FORMULAS = {
    "bspline": r"f(x) = \displaystyle\sum_j \beta_j B_j(x), \quad \sum_j B_j(x) = 1",
    "power": r"f(x) = \displaystyle\sum_{j=0}^{d} \beta_j x^j + \sum_k \gamma_k (x - \kappa_k)_+^d",
    "natural": r"f(x) = \displaystyle\sum_j \beta_j N_j(x), \quad f'' = 0 \text{ at both ends}",
}


@cached_on("result")
def basis_qualities(lab: SplinesCore) -> dict[str, BasisQuality]:
    """Of each basis that these knots and pieces allow."""
    found, family = {}, replace(lab.tuned, knots=tuple(lab.smoother.knots))
    for basis in BASES:
        with suppress(Refusal):
            smoother = (
                lab.smoother
                if basis == lab.basis
                else replace(family, basis=basis).on(lab.smoother.sample)
            )
            found[basis] = engine.basis_quality(smoother)
    return found


def basis_plot(lab: SplinesCore) -> Plot:
    curves = lab.smoother.basis_curves()
    title = f"The {counted(len(curves), 'basis function')}"
    if lab.basis == "power":
        curves = [(x, y / np.abs(y).max()) for x, y in curves]
        title += ", each scaled to 1"
    elif not lab.tuned.degree:  # without their sides, the steps would merge into one line
        curves = [(np.pad(x, 1, "edge"), np.pad(y, 1)) for x, y in curves]
    x, y = joined(curves)
    marks = [Rules(theme.KNOT, lab.smoother.knots), Line(theme.BASIS, x, y)]
    return Plot("basis", title, lab.x_axis(), Axis("Height", *limits(0, 1, y)), marks)


def _draw(lab: SplinesCore) -> View:
    smoother, qualities = lab.smoother, basis_qualities(lab)
    parts = zip(smoother.basis_curves(), smoother.coefficients(lab.result.y), strict=True)
    x, y = joined([(x, coefficient * y) for (x, y), coefficient in parts])
    scaled = [
        Levels(theme.GUIDE, 0),
        Line(theme.PART, x, y, label="One term"),
        Line(theme.ESTIMATE, lab.curve.x, lab.curve.linear, label="Their sum"),
    ]
    quality = qualities[lab.basis]
    ends = (0.5, len(quality.correlations) + 0.5)
    columns = Axis("Basis function", *ends, fixed=True)
    heat = [Picture(theme.ESTIMATE, quality.correlations, ends, ends)]
    heights = Axis(lab.on_link_scale("Term"), *limits(0, y, lab.curve.linear))
    plots = [
        basis_plot(lab),
        Plot("scaled", "Times their coefficients", lab.x_axis(), heights, scaled),
        Plot("heat", "Correlations: blue is 1, orange is −1", columns, columns, heat, square=True),
    ]
    rows = [
        [
            Cell(BASES[name]),
            Cell(format_significant(q.condition, 2)),
            Cell(format_percent(q.zeros)),
            Cell(format_decimal(q.largest_correlation, 3)),
        ]
        for name, q in qualities.items()
    ]
    header = ["Basis", "Condition", "Zeros", "Largest |r|"]
    sheet = ResultTable(
        "table",
        "Click a basis to use it",
        header,
        rows,
        (),
        "basis",
        list(qualities),
        lab.basis,
        caption="The design matrix of each basis",
    )
    reading = (
        f"This basis has a condition number of {format_significant(quality.condition, 2)}, and its design "
        f"matrix is {format_percent(quality.zeros)} zeros. Truncated powers give the B-splines’ curve as "
        "a small difference of large terms."
    )
    layout = '"basis table" auto "basis heat" 1fr "scaled heat" 2fr / 3fr 2fr'
    return View(plots, layout, reading, _FORMULAS[lab.basis], [sheet])


def _numbers(lab: SplinesCore) -> Mapping[str, object]:
    return {
        "bases": {
            name: vars(quality) | {"largest_correlation": quality.largest_correlation}
            for name, quality in basis_qualities(lab).items()
        }
    }


VIEW = NamedView(
    "Bases",
    "Many bases span the same splines, but some are far easier to compute with than others.",
    (),
    _draw,
    _numbers,
)
