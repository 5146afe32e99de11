"""The smoothing spline lab's settings, and the family that they make."""

from collections.abc import Mapping

from ....engine import SmoothingSpline
from ...frame.settings import Count, Scale
from ...frame.smoothing.lab import FOLLOWED, RULES, TunedLab, df_setting
from ...frame.view import Dial
from ...frame.words import figure

_MOST_KNOTS = 200


class SmoothingSplineCore(TunedLab):
    lam = Scale(
        "Penalty λ",
        "The weight of the roughness, in the units of x. For dates, x is in days.",
        RULES,
        default="auto",
        follows=FOLLOWED,
        implies={"df": None},
    )
    df = df_setting()
    knots = Count(
        "Knots",
        "One at every distinct x, or a thinned basis with so many interior ones.",
        1,
        _MOST_KNOTS,
        log=True,
        rules={"all": "At every x"},
        default="all",
        section="more",
    )

    @property
    def native(self) -> str:
        return "lam"

    @property
    def base(self) -> SmoothingSpline:
        return SmoothingSpline(knots=None if self.knots == "all" else self.knots)

    def dials(self) -> Mapping[str, Dial]:
        most = max(len(self.pairs.sample.values) - 2, 1)
        knots = Dial(1, min(most, _MOST_KNOTS), most if self.knots == "all" else self.knots)
        return {**super().dials(), "knots": knots}

    def fit_title(self) -> str:
        knots = "" if self.knots == "all" else f" on {self.knots} knots"
        return f"λ = {figure(self.family.value)}{knots}"
