"""Choosing a smoother's parameter: by an estimate of its error, or for a wanted df."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from math import inf, isfinite, log, nan, sqrt
from typing import ClassVar, Generic, Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result, read_only
from ..errors import Notice, Refusal, quoted, require_choice
from ..noise.estimation import estimate_noise
from ..noise.model import Noise
from ..noise.reference import ReferenceCurve, fit_reference
from ..progress import tracked
from ..sample import Column, Sample
from ..tuning import GridSearch, crossing, minimise, minimise_among, on_edge, spread_among
from .closeness import ExpectedError
from .condensed import CondensedSmoother, condensed
from .folds import Folds
from .linear import Family, Fit, Smoother
from .spread import optimism

CRITERIA = ("auto", "gcv", "loo", "kfold")
_SWEPT_VALUES = 33
_LEAST_DF_SHARE = 0.9  # with ties or merged knots, a rougher fit can have slightly fewer df
_known_df = WeakKeyDictionary[Sample, dict[Family, float]]()
"""The df that searches have found on a large sample. Cross-validation needs them only to report."""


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

    def bind_quickly(self, sample: Sample) -> Smoother[Family]:
        """Return `bind`'s smoother, or for a large sample one that works on its nodes."""
        return condensed(self, sample) or self.bind(sample)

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
            return log(self.with_value(value).bind_quickly(sample).df / df)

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
        if self.with_value(self.search_range(sample)[1]).draft(sample.condensed or sample) is None:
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
    """Settings that give their draft on any sample that has one, and else their quickest fit."""

    family: Tunable

    def bind(self, sample: Sample) -> Smoother[Family]:
        family = self.family
        if family.is_continuous and sample.condensed and (draft := family.draft(sample.condensed)):
            return CondensedSmoother(draft, sample)
        return family.draft(sample) or _Searched(family).bind(sample)


@dataclass(frozen=True)
class _Searched(Family):
    """Settings as a search binds them. A curve that `only_predicts` rows avoids the gaps in x."""

    family: Tunable
    only_predicts: bool = False

    def bind(self, sample: Sample) -> Smoother[Family]:
        family = self.family
        if self.only_predicts:
            return condensed(family, sample) or family.bind(sample)
        # The score of a curve with jumps is so ragged that the least change could move its minimum.
        return family.bind_quickly(sample) if family.is_continuous else family.bind(sample)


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
    notices: tuple[Notice, ...]
    _along_grid: Callable[[], tuple[Floats, Floats]] = field(repr=False)

    @property
    def scores(self) -> Floats:
        """The score at each value of the grid. Fits that the search could skip are made now."""
        return self._along_grid()[0]

    @property
    def df(self) -> Floats:
        """The degrees of freedom at each value of the grid."""
        return self._along_grid()[1]

    def __getstate__(self) -> dict[str, object]:
        """A pickled or copied result holds all its scores, and not the sample."""
        return vars(self) | {"_along_grid": partial(tuple, self._along_grid())}


class _Scores:
    """The scores of a family's values in one search, and the df of each value that was scored."""

    def __init__(
        self, family: Tunable, sample: Sample, y: Floats, judge: str | Folds | ExpectedError
    ) -> None:
        self._family, self._sample, self._y, self._judge = family, sample, y, judge
        # Scores this small are rounding. Lifted, they let an exact fit choose the smoothest curve.
        self._floor = 1e-20 * float(y.var() * sample.weights.mean())
        self._found: dict[float, float] = {}
        self._skipped: dict[float, bool] = {}
        """For each value that was skipped, whether a rough score would have done."""
        self.df: dict[float, float] = {}
        self.has_draft = False

    def __call__(self, value: float, *, roughly: bool = False) -> float:
        if self._is_too_rough(value):
            self._skipped[value] = roughly
            return inf
        self._found[value] = score = self._score(value, roughly)
        return score

    def along(self, search: GridSearch) -> tuple[Floats, Floats]:
        """Return the scores and the df on the search's grid, with the skipped values scored."""
        scores = search.scores.copy()
        for index, value in enumerate(tracked(search.grid.tolist(), "Scoring the roughest fits")):
            if value in self._skipped:
                score = self._score(value, roughly=self._skipped[value])
                scores[index] = score if isfinite(score) else inf
        df = np.array([self.df.get(value, nan) for value in search.grid])
        return read_only(scores), read_only(df)

    def _is_too_rough(self, value: float) -> bool:
        """Whether a smoother fit was already charged more for its df than the best one scored."""
        scored = {each: score for each, score in self._found.items() if isfinite(score)}
        if not (isinstance(self._judge, ExpectedError) and scored):
            return False
        best = min(scored, key=scored.__getitem__)
        return any(
            min(best, value) < each < max(best, value)
            and self._judge.at_least(_LEAST_DF_SHARE * self.df[each]) > scored[best]
            for each in scored
        )

    def _score(self, value: float, roughly: bool) -> float:
        judge, sample = self._judge, self._sample
        try:
            chosen = self._family.with_value(value)
            settings = _Drafted(chosen) if roughly else _Searched(chosen, isinstance(judge, Folds))
            if isinstance(judge, Folds):  # they make their own fits
                df, score = self._rough_df(chosen), judge.error(settings)
            else:
                fit = Fit(settings.bind(sample), self._y)
                df, score = fit.df, getattr(fit, judge) if isinstance(judge, str) else judge(fit)
                if sample.condensed and chosen.is_continuous and roughly == self.has_draft:
                    _known_df.setdefault(sample, {})[_Drafted(chosen)] = df
        except Refusal:  # such as more knots than a training set can determine
            return inf
        self.df[value] = df
        return max(score, self._floor * df)

    def _rough_df(self, chosen: Tunable) -> float:
        known = _known_df.get(self._sample, {}) if chosen.is_continuous else {}
        df = known.get(_Drafted(chosen)) if known else None
        return df or _Drafted(chosen).bind(self._sample).df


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
    judge: str | Folds | ExpectedError = criterion
    if criterion == "kfold":
        judge = folds or Folds(sample, y)
    elif criterion == "auto":
        noise = noise or estimate_noise(sample, y)
        judge = ExpectedError(sample, noise, reference or fit_reference(sample, response, noise))
    score = _Scores(family, sample, response, judge)

    low, high = within or family.search_range(sample)
    if (steps := family.steps(sample)) is None:
        score.has_draft = family.with_value(high).draft(sample.condensed or sample) is not None
        draft = partial(score, roughly=True) if score.has_draft else None
        search = minimise(score, low, high, name=family.label, widen=within is None, draft=draft)
    else:
        # If even the simplest is refused, that says why.
        family.with_value(0 if steps[0] == 0 else steps[-1]).bind_quickly(sample)
        search = minimise_among(score, steps[(steps >= low) & (steps <= high)], name=family.label)
    best, best_df, notices = family.with_value(search.best), score.df[search.best], search.notices
    if criterion == "kfold" and score.has_draft:
        best_df = best.bind_quickly(sample).df
    if criterion == "auto":
        # There is no notice: nothing beyond the range would be noticeably closer to the reference.
        along_grid = cache(partial(score.along, search))
        return Tuning(best, best_df, search.best_score, search.grid, (), along_grid)

    scores, df = score.along(search)
    # Steps have nothing beyond their smooth end, nor beyond a fit that all but interpolates.
    if steps is not None and df[0] != df[-1] and 2 * best_df < len(sample.values):
        is_smallest = df[0] > df[-1]
        if search.best == search.grid[0 if is_smallest else -1]:
            notices = (on_edge(family.label, is_smallest=is_smallest),)
    return Tuning(best, best_df, search.best_score, search.grid, notices, lambda: (scores, df))
