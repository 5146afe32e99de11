"""One polynomial through all the rows, of any degree that they can determine."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, as_floats, read_only
from ..errors import Refusal, quoted
from ..lazy import cached_property
from ..sample import Column, Sample
from .linear import Curve, Smoother
from .selection import Tunable

MOST_DEGREE = 25


@dataclass(frozen=True)
class GlobalPolynomial(Tunable):
    """Least squares on 1, x, ..., x^degree. Degree 1 is the straight line."""

    degree: int = 1

    parameter = label = "degree"

    def __post_init__(self) -> None:
        if self.degree not in range(MOST_DEGREE + 1):
            raise Refusal(
                f"degree must be a whole number from 0 to {MOST_DEGREE}, not {self.degree}."
            )

    @property
    def is_continuous(self) -> bool:
        return True

    def with_value(self, value: float) -> "GlobalPolynomial":
        return replace(self, degree=round(value))

    def search_range(self, sample: Sample) -> tuple[float, float]:
        return 0, min(len(sample.values) - 1, MOST_DEGREE)

    def steps(self, sample: Sample) -> Floats:
        return np.arange(self.search_range(sample)[1] + 1, dtype=np.float64)

    def with_df(self, x: Column, df: float) -> "GlobalPolynomial":
        return self.with_value(min(max(df - 1, 0), self.search_range(Sample.of(x))[1]))

    def bind(self, sample: Sample) -> "PolynomialProjection":
        return PolynomialProjection(self, sample)


class PolynomialProjection(Smoother[GlobalPolynomial]):
    """A polynomial fit, in a basis that Arnoldi's method makes orthonormal on these x."""

    def __init__(self, family: GlobalPolynomial, sample: Sample) -> None:
        super().__init__(family, sample)
        t, size = self._scaled(sample.values), family.degree + 1
        self._terms, self._steps = np.empty((size, len(t))), np.zeros((size, size))
        self._terms[0] = sample.total**-0.5
        for j in range(1, size):
            raised = t * self._terms[j - 1]
            before = np.sqrt(raised**2 @ sample.mass)
            # It shares only with the last two, but for rounding, which the second pass removes.
            for first in (max(j - 2, 0), 0):
                lower = self._terms[first:j]
                shared = lower @ (sample.mass * raised)
                raised -= shared @ lower
                self._steps[j, first:j] += shared
            self._steps[j, j] = np.sqrt(raised**2 @ sample.mass)
            self._terms[j] = raised / max(self._steps[j, j], 1e-300)
            # With a far x, the recurrence can fail to give back the terms that it was built from.
            if self._steps[j, j] < 1e-9 * before:
                raise self._undetermined()
        ends = sample.values[[0, -1]]
        if not np.allclose(
            self._at(ends), self._terms[:, [0, -1]], atol=1e-6 * sample.mass.min() ** -0.5
        ):
            raise self._undetermined()

    def weights(self, at: ArrayLike) -> Floats:
        by_value = self._at(as_floats(at)).T @ self._terms
        return by_value[:, self.sample.place] * self.sample.weights

    def unit_weights(self, at: Floats, places: Floats) -> Floats:
        return self._at(at).T @ self._at(places)

    def curve(self, y: Floats) -> Curve:
        coefficients = self._terms @ self.sample.pool(self.sample.weights * y)
        return Curve(
            lambda: coefficients @ self._terms,
            lambda at: coefficients @ self._at(at),
            lambda at: coefficients @ self._slopes(at) / self.sample.span,
        )

    def weight_norms(self, at: ArrayLike) -> Floats:
        return (self._at(as_floats(at)) ** 2).sum(axis=0)

    @cached_property
    def leverages(self) -> Floats:
        own = np.einsum("ij,ij->j", self._terms, self._terms)
        return read_only(own[self.sample.place] * self.sample.weights)

    @cached_property
    def df(self) -> float:
        return float(len(self._terms))

    @cached_property
    def variance_df(self) -> float:
        return self.df

    def _scaled(self, x: Floats) -> Floats:
        return np.clip((x - self.sample.median) / self.sample.span, -1e3, 1e3)  # or powers overflow

    def _at(self, at: Floats) -> Floats:
        """Return the basis polynomials at these points, one in each row."""
        t, values = self._scaled(at), np.full((len(self._steps), len(at)), self.sample.total**-0.5)
        for j, step in enumerate(self._steps[1:], 1):
            values[j] = (t * values[j - 1] - step[:j] @ values[:j]) / step[j]
        return values

    def _slopes(self, at: Floats) -> Floats:
        t, values, slopes = self._scaled(at), self._at(at), np.zeros((len(self._steps), len(at)))
        for j, step in enumerate(self._steps[1:], 1):
            slopes[j] = (values[j - 1] + t * slopes[j - 1] - step[:j] @ slopes[:j]) / step[j]
        return slopes

    def _undetermined(self) -> Refusal:
        return Refusal(
            f"{quoted(self.sample.name)} has too few well-separated values to determine a "
            f"polynomial of degree {self.family.degree}. Lower the degrees of freedom."
        )
