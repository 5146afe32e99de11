"""The basis functions, the terms of the fit, and the numerical stability of each basis."""

from contextlib import suppress
from dataclasses import replace

from .... import engine
from ....engine import Refusal, RegressionSpline, Sample
from ....engine.arrays import Floats
from ....engine.demos import BasisQuality
from ....engine.results import CurveOnGrid
from ....engine.smoothers.regression_spline import SplineProjection
from ....engine.smoothers.spline_anatomy import MOST_DESIGN_ROWS
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.record import Results, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Picture, Plot, joined, limits

TITLE = "Basis functions"
LEAD = (
    "A spline is a weighted sum of basis functions. Different bases can give the same curve, but "
    "some are more stable."
)
NAMES = {"bspline": "B-splines", "power": "Powers", "natural": "Natural"}

_LAYOUT = '"basis table" auto "basis heat" 1fr "scaled heat" 2fr / 3fr 2fr'
_FORMULAS = {
    "bspline": r"f(x) = \displaystyle\sum_j \beta_j B_j(x), \quad \sum_j B_j(x) = 1",
    "power": r"f(x) = \displaystyle\sum_{j=0}^{d} \beta_j x^j + \sum_k \gamma_k (x - \kappa_k)_+^d",
    "natural": r"f(x) = \displaystyle\sum_j \beta_j N_j(x), \quad f'' = 0 \text{ at both ends}",
}


def qualities(tuned: RegressionSpline, spline: SplineProjection) -> dict[str, BasisQuality]:
    """Measure the design matrix of each basis that these knots and this degree allow."""
    qualities = {}
    for name in NAMES:
        with suppress(Refusal):
            other = replace(tuned, knots=tuple(spline.knots), basis=name)
            bound = spline if name == tuned.basis else other.on(spline.sample)
            qualities[name] = engine.basis_quality(bound)
    return qualities


def terms_plot(
    spline: SplineProjection,
    coefficients: Floats,
    curve: CurveOnGrid,
    x_axis: Axis,
    link_scale: str,
) -> Plot:
    terms = zip(spline.basis_curves(), coefficients, strict=True)
    x, y = joined([(x, coefficient * y) for (x, y), coefficient in terms])
    marks = [
        Levels(theme.GUIDE, 0),
        Line(theme.PART, x, y, label="One term"),
        Line(theme.ESTIMATE, curve.x, curve.linear, label="Sum of the terms (the fit)"),
    ]
    heights = Axis(f"Term{link_scale}", *limits(0, y, curve.linear))
    return Plot("scaled", "Basis functions × coefficients", x_axis, heights, marks)


def view(
    basis_plot: Plot,
    terms_plot: Plot,
    qualities: dict[str, BasisQuality],
    basis: str,
    link_note: str,
) -> View:
    quality = qualities[basis]
    ends = (0.5, len(quality.correlations) + 0.5)
    axis = Axis("Basis function", *ends, fixed=True)
    marks = [Picture(theme.ESTIMATE, quality.correlations, ends, ends)]
    heat = Plot("heat", "Correlations (blue is 1, orange is −1)", axis, axis, marks, square=True)
    reading = (
        f"This basis has a condition number of {format_significant(quality.condition, 2)}. The "
        "larger that number is, the more rounding errors affect the coefficients. In the design "
        f"matrix, {format_percent(quality.zeros)} of the entries are zero. Truncated powers give "
        "the same curve as B-splines, but they are usually much more strongly correlated."
    )
    plots, formula = [basis_plot, terms_plot, heat], _FORMULAS[basis] + link_note
    return View(plots, _LAYOUT, reading, formula, [_table(qualities, basis)])


def _table(qualities: dict[str, BasisQuality], basis: str) -> ResultTable:
    rows = [
        [
            Cell(NAMES[name]),
            Cell(format_significant(each.condition, 2)),
            Cell(format_percent(each.zeros)),
            Cell(format_decimal(each.largest_correlation, 3)),
        ]
        for name, each in qualities.items()
    ]
    header = ["Basis", "Condition", "Zeros", "Largest |r|"]
    title, caption = (
        "Design matrix of each basis (select to use)",
        "The design matrix of each basis",
    )
    return ResultTable("table", title, header, rows, (), "basis", list(qualities), basis, caption)


def results(results: Results, qualities: dict[str, BasisQuality]) -> Results:
    bases = {
        name: vars(each) | {"largest_correlation": each.largest_correlation}
        for name, each in qualities.items()
    }
    return results | {"bases": bases}


def methods(methods: str, sample: Sample) -> str:
    some = f", on {MOST_DESIGN_ROWS:,} observations evenly spaced in rank"
    return paragraph(
        methods,
        "The design matrix of each basis was computed for these "
        f"knots{some if sample.n > MOST_DESIGN_ROWS else ''}. The bases were compared by the "
        "condition number (with columns scaled to a length of 1), the proportion of zeros, and the "
        "correlations between the columns.",
    )
