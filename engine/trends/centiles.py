"""Centile curves that do not cross, a prediction band, and each observation's centile.

Three smooth steps turn y into a standard score: a power that evens out its spread, a curve for its
location, and a curve for its scale. Quantile regression of that score on x then gives each centile.
An outer centile rests on few observations, so it borrows its shape from all of them in this way.
"""

from dataclasses import dataclass
from math import log, sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from ..additive.fit import AdditiveFit
from ..additive.model import AdditiveModel
from ..additive.noise import AdditiveNoise
from ..arrays import Floats, Indices
from ..distributions import Gamma, Gaussian, has_two_values
from ..errors import Refusal, quoted
from ..lazy import cached_property
from ..progress import tracked
from ..terms.bases import SplineBasis
from .fit import TrendFit
from .model import TrendModel
from .quantiles import quantile_regression, shares_below, weighted_quantiles

CENTILES = (2.5, 5, 10, 25, 50, 75, 90, 95, 97.5)
FEWEST_FOR_A_SHAPE = 50
"""With fewer observations, the transformed y is taken to be normal, with one spread."""
_POWERS, _CLEAR_GAIN = (1.0, 0.5, 0.0), 2.0
_SHAPE_KNOTS, _MOST_FUNCTIONS, _BEYOND_A_FUNCTION, _MOST_REGRESSED = 20, 8, 8, 5000
_LEAST_SIZE = 0.02
_SHARES = np.array(CENTILES) / 100


@dataclass(frozen=True)
class PowerScale:
    """The Box-Cox transformation of y plus `shift`. A power of 0 is the logarithm."""

    power: float = 1.0
    shift: float = 0.0

    def __call__(self, y: Floats) -> Floats:
        return (y + self.shift) ** self.power if self.power else np.log(y + self.shift)

    def inverse(self, values: Floats) -> Floats:
        if self.power == 1:
            return values
        back = values.clip(0) ** (1 / self.power) if self.power else np.exp(values.clip(max=700))
        return back - self.shift

    def log_slopes(self, y: Floats) -> float:
        """The sum of the logs of its slopes, which makes likelihoods on two scales comparable."""
        if self.power == 1:
            return 0.0
        return float((log(self.power or 1) + (self.power - 1) * np.log(y + self.shift)).sum())


class CentileModel:
    """The part of the work that does not depend on the smoothness: the choice of the power."""

    def __init__(self, trend: TrendModel) -> None:
        inputs, noise = trend.additive.inputs, trend.fit().additive.noise
        if has_two_values(inputs.y) or inputs.sizes.names.keys() & {"exposure", "trials"}:
            raise Refusal(
                f"Centiles describe how measurements spread, and {quoted(inputs.name)} is fitted "
                "as a probability or a rate. Choose a response that is a measurement or a count."
            )
        self.trend, self._noise = trend, AdditiveNoise(dependence=noise.dependence)
        self.bounds = Gaussian.within_bounds_of(inputs.y, inputs.name)
        self.scale = max(_scales(inputs.y), key=self._likelihood)
        self._location = self.model_of(self.scale(inputs.y))
        self.spread: AdditiveFit | None = None
        """The mean absolute residual, unless there are too few observations to model it."""
        if inputs.n >= FEWEST_FOR_A_SHAPE:
            self.spread = self._spread_around(self._location.fit())
            weights = (self.spread.fitted.mean() / self.spread.fitted).clip(0.1, 10) ** 2
            noise = AdditiveNoise(weights, dependence=noise.dependence)
            self._location = self._location.assuming(Gaussian(), noise)
            self.spread = self._spread_around(self._location.fit())

    @property
    def automatic_df(self) -> float:
        """The degrees of freedom that REML gives to one curve of the location, on average."""
        return self._location.automatic_df(self.trend.terms.x)

    def fit(self, df: float | None = None) -> "Centiles":
        """With these degrees of freedom for the location, or else with those that REML chooses."""
        terms = self.trend.terms
        location = self._location.fit(df=terms.smoothness(self._location, df))
        return Centiles(self, TrendFit(location, terms))

    def shape_columns(self, at: Floats) -> Floats:
        """A constant and the smoothest functions of x, each with a mean square of 1."""
        basis, n = self._shape_basis, self.trend.additive.inputs.n
        within = at.clip(*basis.variable.extent.whole)
        functions = basis.raw(within) @ basis.mix[:, :_MOST_FUNCTIONS]
        return np.column_stack([np.ones(len(at)), sqrt(n) * functions])

    @cached_property
    def shape_in_rows(self) -> Floats:
        return self.shape_columns(self._shape_basis.variable.values)

    @cached_property
    def _shape_basis(self) -> SplineBasis:
        return SplineBasis(self.trend.additive.inputs[self.trend.terms.x], _SHAPE_KNOTS)

    def model_of(self, response: Floats) -> AdditiveModel:
        return self.trend.additive.for_response(response).assuming(Gaussian(), self._noise)

    def _likelihood(self, scale: PowerScale) -> float:
        y = self.trend.additive.inputs.y
        handicap = 0 if scale.power == 1 else _CLEAR_GAIN
        return scale.log_slopes(y) - self.model_of(scale(y)).fit().aic / 2 - handicap

    def _spread_around(self, location: AdditiveFit) -> AdditiveFit:
        sizes = np.abs(location.working[0])
        sizes = sizes + _LEAST_SIZE * (sizes.mean() or 1e-30) * (1 + sizes / (sizes.max() or 1))
        return self.trend.additive.for_response(sizes).assuming(Gamma(), self._noise).fit()


def _scales(y: Floats) -> list[PowerScale]:
    if y.min() < 0:
        return [PowerScale()]
    shift = 0.0 if y.min() > 0 else float(y[y > 0].min()) / 2
    return [PowerScale(power, 0 if power == 1 else shift) for power in _POWERS]


class Centiles:
    """The `CENTILES` of y at any x, in any group."""

    def __init__(self, model: CentileModel, location: TrendFit) -> None:
        self.model, self.location, fit = model, location, location.additive
        own = fit.inputs.sizes.weights
        self._weights = np.ones(fit.inputs.n) if own is None else own / own.mean()
        self.scores: Floats = fit.working[0] / (model.spread.fitted if model.spread else self._sd)
        """Each observation's residual on the transformed scale, over the spread at its x."""
        self._shapes = [
            self._shape(share) for share in tracked(_SHARES.tolist(), "Fitting centiles")
        ]

    @property
    def shape_functions(self) -> list[int]:
        """For each centile, the number of functions of x in its quantile regression."""
        return [int(np.count_nonzero(each[1:])) for each in self._shapes]

    def curves(
        self, at: ArrayLike, group: str = "", *, with_season: bool = True
    ) -> dict[float, Floats]:
        """Each centile on the scale of y."""
        at = self.location.placed(at)
        middle, _, spread = self._location_and_spread(at, group, with_season)
        found = self._on_y(middle[:, None] + spread[:, None] * self._score_quantiles(at))
        return dict(zip(CENTILES, found.T, strict=True))

    def prediction_band(
        self, at: ArrayLike, group: str = "", *, with_season: bool = True
    ) -> tuple[Floats, Floats]:
        """Where 95% of new observations will fall. It allows for the error of the curve too."""
        fit, at = self.location.additive, self.location.placed(at)
        middle, error, spread = self._location_and_spread(at, group, with_season)
        reach = spread[:, None] * self._score_quantiles(at)[:, [0, -1]]
        if self.model.spread:  # residuals are smaller than the errors of new observations
            reach *= sqrt(fit.inputs.n / (fit.inputs.n - fit.df))
        widened = np.sign(reach) * np.hypot(reach, error[:, None])
        lower, upper = self._on_y(middle[:, None] + widened).T
        return lower, upper

    @cached_property
    def of_observations(self) -> Floats:
        """The centile of each observation, from 0 to 100."""
        if not self.model.spread:
            return np.asarray(100 * stdtr(self._residual_df, self.scores), dtype=float)
        local, pooled = self._score_quantiles(), self._pooled_quantiles
        # Each score moves to where it would lie if the centiles had the same shape at every x.
        step = ((local < self.scores[:, None]).sum(axis=1) - 1).clip(0, len(CENTILES) - 2)
        low, high = np.take_along_axis(local, np.column_stack([step, step + 1]), axis=1).T
        inside = self.scores.clip(low, high)
        moved = pooled[step] + np.diff(pooled)[step] * (inside - low) / (high - low).clip(1e-12)
        return 100 * shares_below(moved + self.scores - inside, self._weights)

    def adjusted(self, rows: Indices) -> Floats:
        """Some observations without their seasons, to go with curves that have none."""
        return self._on_y(self.location.decomposition(rows).adjusted)

    def shares_below(self) -> dict[float, float]:
        """The share of the observations that lie below each centile's curve."""
        return dict(zip(CENTILES, self._shares_below.tolist(), strict=True))

    @property
    def _residual_df(self) -> float:
        return self.location.additive.inputs.n - self.location.additive.df

    @cached_property
    def _sd(self) -> float:
        residuals = self.location.additive.working[0]
        return sqrt(self._weights @ residuals**2 / self._residual_df) or 1e-300

    @cached_property
    def _pooled_quantiles(self) -> Floats:
        return weighted_quantiles(self.scores, _SHARES, self._weights)

    def _location_and_spread(
        self, at: Floats, group: str, with_season: bool
    ) -> tuple[Floats, Floats, Floats]:
        """The location, half the width of its band, and the spread. That stays level outside."""
        curve = self.location.curve(group, at, with_season=with_season)
        spread = np.full(len(at), self._sd)
        if fit := self.model.spread:
            points = self.location.points(at, group)
            points[:, 0] = at.clip(*self.location.range_of(group))
            spread = fit.means(points, () if with_season else self.location.terms.seasons).values
        return curve.linear, curve.pointwise_multiple * curve.errors, spread

    def _on_y(self, values: Floats) -> Floats:
        return self.model.bounds.mean(self.model.scale.inverse(values))

    def _score_quantiles(self, at: Floats | None = None) -> Floats:
        """Points, or else the rows, by centiles. Sorting them keeps the curves from crossing."""
        columns = self.model.shape_in_rows if at is None else self.model.shape_columns(at)
        return np.sort(columns @ np.transpose(self._shapes), axis=1)

    @cached_property
    def _shares_below(self) -> Floats:
        is_below = self.scores[:, None] < self._score_quantiles()
        return np.array([self._weights @ each for each in is_below.T]) / self._weights.sum()

    def _shape(self, share: float) -> Floats:
        """The coefficients of one quantile of the scores."""
        found = np.zeros((columns := self.model.shape_in_rows).shape[1])
        if not self.model.spread:
            found[0] = stdtrit(self._residual_df, share)
        elif used := self._functions_needed(share):
            rows = self.location.additive.inputs.sampled(_MOST_REGRESSED)
            found[: used + 1] = quantile_regression(
                columns[rows, : used + 1], self.scores[rows], share, self._weights[rows]
            )
            found[0] += weighted_quantiles(self.scores - columns @ found, share, self._weights)
        else:
            found[0] = self._pooled_quantiles[share == _SHARES][0]
        return found

    def _functions_needed(self, share: float) -> int:
        """By BIC, from score tests of whether the share below a level line changes with x."""
        fit, weights = self.location.additive, self._weights
        signs = weights * (share - (self.scores < self._pooled_quantiles[share == _SHARES]))
        # Correlated observations say less than their number suggests.
        independent = fit.inputs.n / _design_effect(self.model.trend.fit().additive.noise)
        tests = (signs @ self.model.shape_in_rows / len(signs))[1:] ** 2 / (signs.var() or 1)
        gains = np.append(0, (independent * tests - log(fit.inputs.n)).cumsum())
        most = int(independent * min(share, 1 - share) / _BEYOND_A_FUNCTION)
        return int(gains[: most + 1].argmax())


def _design_effect(noise: AdditiveNoise) -> float:
    if noise.subjects:
        return 1 + (float(noise.subjects.sizes.mean()) - 1) * noise.correlation
    return (1 + noise.correlation) / (1 - noise.correlation)
