"""The smoothing spline lab's settings, and the family that they make."""

from collections.abc import Mapping
from contextlib import suppress

from ....engine import Refusal, Sample, SmoothingSpline
from ...core.caching import cached_on
from ...core.formatting import format_significant
from ...core.settings import Count, Positive
from ...core.view import SliderRange
from ...shared.smoothers.lab import FOLLOWED, RULES, TunedLab, df_setting

_MOST_KNOTS, _MOST_INTERPOLATED = 200, 500


class SmoothingSplineCore(TunedLab):
    lam = Positive(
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

    @property
    def fitted_sample(self) -> Sample:
        """The rows with the weights that the fit gave them."""
        return self.result.smoother.sample

    @cached_on("model", "base")
    def native_range(self) -> tuple[float, float]:
        """On to near interpolation, where there are few enough x to see it."""
        sample = self.model.working[0]
        low, high = self.base.search_range(sample)
        if self.knots == "all" and (count := len(sample.values)) <= _MOST_INTERPOLATED:
            with suppress(Refusal):
                low = min(low, self.base.with_df(sample, 0.97 * count).value)
        return low, high

    def dials(self) -> Mapping[str, SliderRange]:
        most = max(len(self.pairs.sample.values) - 2, 1)
        knots = SliderRange(1, min(most, _MOST_KNOTS), most if self.knots == "all" else self.knots)
        return {**super().dials(), "knots": knots}

    def fit_title(self) -> str:
        knots = "" if self.knots == "all" else f" on {self.knots} knots"
        return f"The fit at λ = {format_significant(self.tuned.value)}{knots}"
