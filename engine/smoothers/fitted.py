"""A smooth curve together with the model and the rule that it was fitted under."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result
from ..errors import Notice, Refusal, quoted
from ..lazy import cached_property
from ..rows import RowsUsed, numbers
from ..summaries import aligned, facts, places, significant, summary, table
from .bands import ConfidenceBands
from .linear import Fit
from .model import Model
from .regression_spline import SplineProjection
from .scoring import ScoredFit
from .selection import Tunable
from .tracing import CurveOnGrid, trace

RULES = {
    "auto": "chosen automatically",
    "gcv": "chosen by GCV",
    "loo": "chosen by leave-one-out cross-validation",
    "kfold": "chosen by 10-fold cross-validation",
}
_LABELS = {"span": "Span", "bandwidth": "Bandwidth", "knots": "Knots", "lam": "Smoothing λ"}
_SHOWN_POINTS = 5


@dataclass(frozen=True, eq=False)
class FittedCurve(Result):
    """The mean of y as a smooth function of x. Its values are on the scale of y."""

    method: str
    fit: Fit
    """The linear smoother behind the curve, on the scale of the link."""
    model: Model
    """The distribution of y and the noise model."""
    rule: str
    """The criterion that chose the smoothness. It is empty if the smoothness was given."""
    y_name: str
    event: str
    """If y holds two words, the one whose probability the curve gives."""
    x_is_date: bool
    robust_passes: int
    tuning_notices: tuple[Notice, ...]

    @property
    def x_name(self) -> str:
        return self.model.sample.name

    @property
    def settings(self) -> Tunable:
        """The smoother's settings, with the span, bandwidth, knots or λ that was used."""
        assert isinstance(family := self.fit.smoother.family, Tunable)
        return family

    @property
    def family(self) -> str:
        """The name of the distribution of y."""
        return self.model.distribution.name

    @property
    def rows(self) -> RowsUsed:
        return self.model.sample.rows

    @property
    def df(self) -> float:
        """The effective degrees of freedom: the trace of the smoother matrix."""
        return self.fit.df

    @property
    def r_squared(self) -> float:
        return self.fit.r_squared

    @property
    def fitted(self) -> Floats:
        """The curve at each row used."""
        return self.fit.distribution.mean(self.fit.fitted)

    @property
    def residuals(self) -> Floats:
        """y minus the curve, for each row used."""
        return (self.fit.y if self.model.is_gaussian else self.model.y) - self.fitted

    def predict(self, at: ArrayLike) -> Floats:
        """Return the curve at any values of x. It is NaN where x is missing or data are too few."""
        points = numbers(at, self.x_name)
        known = ~np.isnan(points)
        points[known] = self.fit.mean(points[known])
        return points

    @cached_property
    def curve(self) -> CurveOnGrid:
        """The curve as `x` and `y`, on a grid fine enough to draw it."""
        return trace(self.fit, corners=self._knots)

    def bands(self, at: ArrayLike | None = None, level: float = 0.95) -> ConfidenceBands:
        """Return the pointwise and simultaneous confidence bands, by default along `curve.x`.

        If a rule chose the smoothness, the bands include the smoothing bias.
        """
        points = self.curve.x if at is None else numbers(at, self.x_name)
        if np.isnan(points).any():
            raise Refusal(
                f"The bands cannot be computed at a missing value of {quoted(self.x_name)}."
            )
        return self.model.bands(self.fit, points, level, with_bias=bool(self.rule))

    @property
    def notices(self) -> tuple[Notice, ...]:
        scoring = self.fit.notices if isinstance(self.fit, ScoredFit) else ()
        return (*self.tuning_notices, *self.fit.smoother.notices, *scoring, *self.curve.notices)

    @property
    def _knots(self) -> Floats | None:
        smoother = self.fit.smoother
        return smoother.knots if isinstance(smoother, SplineProjection) else None

    def __str__(self) -> str:
        settings, noise = self.settings, self.model.noise
        how = f" ({RULES[self.rule]})" if self.rule else ""
        about = {
            "Observations": self.rows,
            "Family": self.model.distribution.described(self.event),
            "Noise": noise.subjects.described() if noise.subjects else noise.kind,
            _LABELS[settings.parameter]: f"{significant(settings.value)}{how}",
            "Degree": getattr(settings, "degree", ""),
            "Robustness iterations": self.robust_passes or "",
            "Degrees of freedom": f"{self.df:.2f}",
            "R-squared": f"{self.r_squared:.3f}",
        }
        at = np.linspace(*self.model.sample.extent.bulk, _SHOWN_POINTS)
        bands = self.bands(at)
        cells = np.reshape(aligned(np.concatenate([bands.fit, *bands.pointwise])), (3, -1)).tolist()
        return summary(
            facts(f"{self.method} of {quoted(self.y_name)} on {quoted(self.x_name)}", about),
            table(
                self.x_name,
                places(at, is_date=self.x_is_date),
                dict(zip(("Fit", "Lower 95%", "Upper 95%"), cells, strict=True)),
            ),
            notices=self.notices,
        )
