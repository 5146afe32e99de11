"""Regression splines: a few knots, a basis, and least squares."""

from collections.abc import Mapping

from ... import engine
from ...engine import Fit, RegressionSpline, Trace
from ...engine.errors import counted
from ...engine.smoothers.regression_spline import SplineProjection
from ..frame.caching import cached_on
from ..frame.settings import Choice, Count
from ..frame.smoother_lab import SmootherLab
from ..frame.view import View
from ..plots import theme
from ..plots.marks import Axis, Line, Plot, Rules, joined, limits

_MOST_KNOTS = 60
_DEGREES = {0: "Steps", 1: "Lines", 2: "Quadratic", 3: "Cubic"}
_FORMULA = (
    r"f(x) = \displaystyle\sum_j \beta_j B_j(x), \quad "
    r"\min_\beta \sum_i \big(y_i - f(x_i)\big)^2"
)


class SplinesLab(SmootherLab):
    key = "splines"
    title = "Splines"
    lead = "The fit is a weighted sum of the curves below it; each knot adds one more of them."

    knots = Count(
        "Knots", "Interior knots, at evenly spaced quantiles of x.", 0, _MOST_KNOTS, default=6
    )
    degree = Choice(
        "Pieces",
        "The degree of the polynomial between two knots.",
        _DEGREES,
        default=3,
        follows=["basis"],
        implies={"basis": "bspline"},
    )
    basis = Choice(
        "Basis",
        "A natural spline is cubic, and has no curvature at either end of the data.",
        {"bspline": "B-splines", "natural": "Natural"},
    )

    @cached_on("pairs", "knots", "degree", "basis")
    def smoother(self) -> SplineProjection:
        return RegressionSpline(self.knots, self.degree, self.basis).on(self.pairs.sample)

    @cached_on("smoother", "pairs")
    def result(self) -> Fit:
        return self.smoother.fit(self.pairs.y.values)

    @cached_on("result", "smoother")
    def curve(self) -> Trace:
        return engine.trace(self.result, corners=self.smoother.knots)

    def ceilings(self) -> Mapping[str, int]:
        spare = len(self.pairs.sample.values) - (2 if self.basis == "natural" else self.degree + 1)
        # Quantile knots need a few values to each piece, well before they run out of values.
        return {"knots": min(max(spare * 2 // 3, 0), _MOST_KNOTS)}

    def numbers(self) -> Mapping[str, object]:
        return {"knots": self.smoother.knots, "loo": self.result.loo, **super().numbers()}

    def view(self) -> View:
        smoother = self.smoother
        curves = smoother.basis_curves()
        x, y = joined(curves)
        basis = Plot(
            "basis",
            f"The {counted(len(curves), 'basis function')}",
            self.x_axis(),
            Axis("Height", *limits(0, 1, y)),
            [Rules(theme.KNOT, smoother.knots), Line(theme.BASIS, x, y)],
        )
        pieces = counted(len(smoother.knots) + 1, "piece")
        fit = self.fit_plot(
            f"A spline of degree {self.degree} in {pieces}",
            under=[Rules(theme.KNOT, smoother.knots, label="Knots")],
        )
        return View([fit, basis], '"fit" 8fr "basis" 5fr / 1fr', self.fit_reading(), _FORMULA)
