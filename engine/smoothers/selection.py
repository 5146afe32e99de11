"""Choosing a smoother's parameter: by an estimate of its error, or for a wanted df."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf, log, nan, sqrt
from typing import ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result
from ..errors import Notice, Refusal, quoted, require_choice
from ..noise.estimation import estimate_noise
from ..noise.model import Noise
from ..noise.reference import ReferenceCurve, fit_reference
from ..sample import Column, Sample
from ..tuning import crossing, minimise, minimise_among, on_edge, spread_among
from .closeness import ExpectedError
from .folds import Folds
from .linear import Family, Fit, Smoother
from .spread import optimism

CRITERIA = ("auto", "gcv", "loo", "kfold")
_SWEPT_VALUES = 33


class Tunable(Family):
    """A family with one parameter that sets how much it smooths."""

    parameter: ClassVar[str]
    """The name of that parameter's field. It may be None until `tune` or `with_df` sets it."""
    label: ClassVar[str]
    """What messages call it."""

    @abstractmethod
    def with_value(self, value: float) -> Self:
        """Return the same settings with the parameter at `value`."""

    @abstractmethod
    def search_range(self, sample: Sample) -> tuple[float, float]:
        """Return the smallest and largest values worth trying, in the units of these x."""

    def steps(self, sample: Sample) -> Floats | None:
        """Return the values in that range that give different fits, if they are discrete."""
        return None

    def draft(self, sample: Sample) -> Smoother[Family] | None:
        """Return a quick approximation to `bind`'s smoother, for the first pass of a search."""
        return None

    def grows_by(self, sample: Sample, part: Sample) -> float:
        """Return the ratio of parameters that give a sample and a thinned part the same df."""
        return 1.0

    @property
    def value(self) -> float:
        value: float | None = getattr(self, self.parameter)
        if value is None:
            raise Refusal(f"Give {self.parameter} a value, or choose one with tune or with_df.")
        return value

    def swept(self, sample: Sample) -> Floats:
        """Return a few dozen values that span the search range."""
        steps = self.steps(sample)
        if steps is None:
            return np.geomspace(*self.search_range(sample), _SWEPT_VALUES)
        return steps[spread_among(steps)]

    def with_df(self, x: Column, df: float) -> Self:
        """Return the same settings with the parameter that gives tr S = `df` on these x.

        A parameter that moves in steps gets the step that comes nearest.
        """
        sample = Sample.of(x)

        def excess(value: float) -> float:
            return log(self.with_value(value).bind(sample).df / df)

        if df > 0 and (steps := self.steps(sample)) is not None:
            return self.with_value(_nearest_step(excess, steps))
        value = None
        if df > 0:
            near = self.value_near_df(sample, df)
            value = near and crossing(excess, near, factor=1.03, steps=6, tolerance=1e-4)
            value = value or self._crossing_in_range(excess, sample, tolerance=1e-10)
        if value is None:
            raise Refusal(
                f"No {self.label} gives {df:g} degrees of freedom on the "
                f"{len(sample.values):,} distinct values of {quoted(sample.name)}."
            )
        return self.with_value(value)

    def value_near_df(self, sample: Sample, df: float) -> float | None:
        """Return the value at which the `draft` has that df, or None if there is no draft."""
        if self.with_value(self.search_range(sample)[1]).draft(sample) is None:
            return None

        def excess(value: float) -> float:
            return log(_Drafted(self.with_value(value)).bind(sample).df / df)

        return self._crossing_in_range(excess, sample, tolerance=1e-3)

    def _crossing_in_range(
        self, excess: Callable[[float], float], sample: Sample, tolerance: float
    ) -> float | None:
        low, high = self.search_range(sample)
        start, factor = sqrt(low) * sqrt(high), (high / low) ** 0.25
        return crossing(excess, start, factor=factor, steps=8, tolerance=tolerance)


@dataclass(frozen=True)
class _Drafted(Family):
    """Settings that give their draft on any sample that has one."""

    family: Tunable

    def bind(self, sample: Sample) -> Smoother[Family]:
        return self.family.draft(sample) or self.family.bind(sample)


def _nearest_step(excess: Callable[[float], float], steps: Floats) -> float:
    """Find the step where `excess` is nearest 0, by false position on a log scale."""
    low, high = 0, len(steps) - 1
    above, below = excess(steps[low]), excess(steps[high])
    while above > 0 > below and high - low > 1 and min(above, -below) > 1e-3:
        share = min(max(above / (above - below), 0.1), 0.9)
        guess = np.searchsorted(steps, steps[low] * (steps[high] / steps[low]) ** share)
        middle = min(max(int(guess), low + 1), high - 1)
        if (here := excess(steps[middle])) > 0:
            low, above = middle, here
        else:
            high, below = middle, here
    return float(steps[low if abs(above) < abs(below) else high])


_Tunable = TypeVar("_Tunable", bound=Tunable)


@dataclass(frozen=True, eq=False)
class Tuning(Result, Generic[_Tunable]):
    """The best settings, and the score and df along the grid that was searched."""

    best: _Tunable
    best_df: float
    score: float
    grid: Floats
    scores: Floats
    df: Floats
    notices: tuple[Notice, ...]


def prediction_error(fit: Fit, noise: Noise) -> float:
    """Estimate the mean squared error in predicting new y, under this noise model.

    It is GCV under constant noise, and otherwise Mallows' (RSS + 2 tr SC) / n.
    """
    if noise.kind == "constant":
        return fit.gcv
    return (fit.rss + 2 * optimism(fit.smoother, noise)) / len(fit.y)


def tune(
    family: _Tunable,
    x: Column,
    y: ArrayLike,
    criterion: str = "gcv",
    within: tuple[float, float] | None = None,
    *,
    noise: Noise | None = None,
    folds: Folds | None = None,
    reference: ReferenceCurve | None = None,
) -> Tuning[_Tunable]:
    """Choose the family's parameter by one of `CRITERIA`.

    `gcv`, `loo` (leave-one-out) and `kfold` assume independent noise; `folds` is ten unless given.
    `auto` takes the fit that comes closest to the `reference_curve`, the spline that REML chooses
    under `noise` or else under the model that the data suggest. The search covers the family's own
    range and widens it if need be, or stays `within` yours.
    """
    require_choice("criterion", criterion, CRITERIA)
    sample, response = Sample.of(x).paired_with(y)
    cv_folds = (folds or Folds(sample, y)) if criterion == "kfold" else None
    expected_error = None
    if criterion == "auto":
        noise = noise or estimate_noise(sample, y)
        reference = reference or fit_reference(sample, response, noise)
        expected_error = ExpectedError(sample, noise, reference)

    def judge(fit: Fit, settings: Family) -> float:
        if expected_error:
            return expected_error(fit)
        if cv_folds:
            return cv_folds.error(settings)
        return fit.gcv if criterion == "gcv" else fit.loo

    # Scores this small are rounding; lifting them makes an exact fit choose the smoothest curve.
    floor = 1e-20 * float(response.var() * sample.weights.mean())
    df_at: dict[float, float] = {}

    def score(value: float, *, roughly: bool = False) -> float:
        try:
            chosen = family.with_value(value)
            settings = _Drafted(chosen) if roughly else chosen
            # Cross-validation makes its own fits, and needs this one only for its df.
            fit = Fit((_Drafted(chosen) if cv_folds else settings).bind(sample), response)
            df_at[value] = fit.df
            return max(judge(fit, settings), floor * fit.df)
        except Refusal:  # such as more knots than a training set can determine
            return inf

    low, high = within or family.search_range(sample)
    if (steps := family.steps(sample)) is not None:
        # If even the simplest is refused, that says why.
        family.with_value(0 if steps[0] == 0 else steps[-1]).bind(sample)
    if steps is None:
        has_draft = family.with_value(high).draft(sample) is not None
        draft = partial(score, roughly=True) if has_draft else None
        search = minimise(score, low, high, name=family.label, widen=within is None, draft=draft)
    else:
        search = minimise_among(score, steps[(steps >= low) & (steps <= high)], name=family.label)
    df = np.array([df_at.get(value, nan) for value in search.grid])
    best, best_df, notices = family.with_value(search.best), df_at[search.best], search.notices
    if cv_folds and best.draft(sample):
        best_df = best.bind(sample).df
    # Steps have nothing beyond their smooth end, nor beyond a fit that all but interpolates.
    if steps is not None and df[0] != df[-1] and 2 * best_df < len(sample.values):
        is_smallest = df[0] > df[-1]
        if search.best == search.grid[0 if is_smallest else -1]:
            notices = (on_edge(family.label, is_smallest=is_smallest),)
    if expected_error:  # nothing beyond the range would come noticeably closer to the reference
        notices = ()
    return Tuning(best, best_df, search.best_score, search.grid, search.scores, df, notices)
