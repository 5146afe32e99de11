"""The spline lab's settings, and the family that they make."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from .... import engine
from ....engine import Fit, RegressionSpline
from ....engine.errors import counted
from ....engine.results import CurveOnGrid
from ....engine.smoothers.regression_spline import MOST_SEARCHED_KNOTS, SplineProjection
from ...core.caching import cached_on
from ...core.settings import Choice, Count, Positions
from ...shared.smoothers.lab import RULES, TunedLab, df_setting

BASES = {"bspline": "B-splines", "power": "Powers", "natural": "Natural"}
_PIECES = {0: "Steps", 1: "Lines", 2: "Quadratic", 3: "Cubic"}


class SplinesCore(TunedLab):
    knots = Count(
        "Knots",
        "The number of interior knots.",
        0,
        MOST_SEARCHED_KNOTS,
        rules=RULES,
        default="auto",
        implies={"df": None, "positions": None},
    )
    positions = Positions(
        "Knots by hand",
        "Where the knots lie, in place of their number.",
        section="plot",
        follows=["data", "x"],
        implies={"df": None},
    )
    df = df_setting(implies={"positions": None}, section="more")
    degree = Choice(
        "Pieces",
        "The degree of the polynomial between two knots.",
        _PIECES,
        default=3,
    )
    constraints = Count(
        "Constraints at a knot",
        "What must agree there: 0 is nothing, 1 the value, 2 the slope too, 3 the curvature too.",
        0,
        3,
        default=3,
        follows=["degree"],
    )
    basis = Choice(
        "Basis",
        "B-splines and truncated powers give one curve. A natural spline is cubic, and straight "
        "at the ends.",
        BASES,
    )
    spacing = Choice(
        "Knots lie at",
        "Evenly spaced quantiles of x, or evenly spaced values.",
        {"quantiles": "Quantiles", "even": "Even steps"},
        section="more",
        implies={"positions": None},
    )

    @property
    def native(self) -> str:
        return "knots"

    @property
    def base(self) -> RegressionSpline:
        if self.basis == "natural":
            return RegressionSpline(0, 3, "natural", self.spacing)
        return RegressionSpline(
            0, self.degree, self.basis, self.spacing, min(self.constraints, self.degree)
        )

    def overridden(self) -> list[str]:
        return ["knots", "df"] if self.positions else super().overridden()

    @cached_on("model", "base", "asked", "df", "chosen", "positions")
    def plain_fit(self) -> Fit:
        if self.positions:
            return self.model.fit(replace(self.base, knots=tuple(self.positions)))
        return super().plain_fit

    @property
    def tuned(self) -> RegressionSpline:
        assert isinstance(family := super().tuned, RegressionSpline)
        return family

    @property
    def smoother(self) -> SplineProjection:
        assert isinstance(smoother := self.result.smoother, SplineProjection)
        return smoother

    @cached_on("result")
    def curve(self) -> CurveOnGrid:
        return engine.trace(self.result, corners=self.smoother.knots)

    def ceilings(self) -> Mapping[str, int]:
        return {
            "degree": len(self.pairs.sample.values) - 1,
            "constraints": self.degree,
            "knots": int(self.base.search_range(self.pairs.sample)[1]),
        }

    def unused(self) -> Collection[str]:
        fixed = ["degree", "constraints"] if self.basis == "natural" else []
        return {*super().unused(), *fixed}

    def numbers(self) -> Mapping[str, object]:
        coefficients = self.smoother.coefficients(self.result.y)
        return {**super().numbers(), "knots": self.smoother.knots, "coefficients": coefficients}

    def fit_title(self) -> str:
        pieces = counted(len(self.smoother.knots) + 1, "piece")
        kind = "Natural spline" if self.basis == "natural" else _PIECES[self.degree]
        return f"{kind}, in {pieces}"
