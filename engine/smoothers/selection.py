"""Choosing a smoother's parameter: by a cross-validation score, or for a wanted df."""

from abc import abstractmethod
from dataclasses import dataclass
from math import sqrt
from typing import ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result
from ..errors import Notice, Refusal, quoted, require_choice
from ..sample import Column, Sample
from ..tuning import crossing, minimise
from .linear import Family, Fit

CRITERIA = ("gcv", "loo")


class Tunable(Family):
    """A family with one positive parameter, which smooths more as it grows."""

    parameter: ClassVar[str]
    """The name of that parameter's field. It may be None until `tune` or `with_df` sets it."""
    label: ClassVar[str]
    """What messages call it."""

    @abstractmethod
    def with_value(self, value: float) -> Self:
        """The same settings with the parameter at `value`."""

    @abstractmethod
    def search_range(self, sample: Sample) -> tuple[float, float]:
        """From very rough to very smooth, in the units of these x."""

    @property
    def value(self) -> float:
        value: float | None = getattr(self, self.parameter)
        if value is None:
            raise Refusal(f"Give {self.parameter} a value, or choose one with tune or with_df.")
        return value

    def with_df(self, x: Column, df: float) -> Self:
        """The same settings with the parameter that gives tr S = `df` on these x."""
        sample = Sample.of(x)
        low, high = self.search_range(sample)
        value = crossing(
            lambda value: self.with_value(value).bind(sample).df - df,
            sqrt(low) * sqrt(high),
            factor=(high / low) ** 0.25,
            steps=8,
        )
        if value is None:
            raise Refusal(
                f"No {self.label} gives {df:g} degrees of freedom on the "
                f"{len(sample.values):,} distinct values of {quoted(sample.name)}."
            )
        return self.with_value(value)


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


def tune(
    family: _Tunable,
    x: Column,
    y: ArrayLike,
    criterion: str = "gcv",
    within: tuple[float, float] | None = None,
) -> Tuning[_Tunable]:
    """Choose the family's parameter by `gcv` or by `loo`, the leave-one-out error.

    The search covers the family's own range and widens it if need be, or stays `within` yours.
    """
    require_choice("criterion", criterion, CRITERIA)
    sample, response = Sample.of(x).paired_with(y)
    # Scores this small are rounding; lifting them makes an exact fit choose the smoothest curve.
    floor = 1e-20 * float(response.var() * sample.weights.mean())
    low, high = within or family.search_range(sample)
    df_at: dict[float, float] = {}

    def score(value: float) -> float:
        fit = Fit(family.with_value(value).bind(sample), response)
        df_at[value] = fit.df
        return max(fit.gcv if criterion == "gcv" else fit.loo, floor * fit.df)

    search = minimise(score, low, high, name=family.label, widen=within is None)
    df = np.array([df_at[value] for value in search.grid])
    best = family.with_value(search.best)
    return Tuning(
        best,
        df_at[search.best],
        search.best_score,
        search.grid,
        search.scores,
        df,
        search.notices,
    )
