"""What every term of an additive model is: some functions, and a penalty on each of them."""

from abc import ABC, abstractmethod
from math import inf

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Mask
from ..lazy import cached_property
from .inputs import Variable


class TermBasis(ABC):
    """The functions of one term, which reads one predictor or two.

    They are held as a sparse raw basis and a small matrix that mixes it, so that no step needs a
    dense array of rows by functions. The mix makes every penalty a weighted sum of squares.

    The points `at` are a column for one predictor, and a matrix with two columns for two.
    """

    kind: str
    """One of linear, categorical, smooth, cyclic, surface and random."""
    variables: tuple[Variable, ...]
    mix: Floats
    """Raw functions by the term's own."""
    penalties: Floats
    """For each of the term's λ, what it multiplies in the penalty of each function."""
    most_automatic_df = inf
    """The most degrees of freedom that REML may give to one part of the term."""

    @abstractmethod
    def raw(self, at: Floats) -> csr_array:
        """Points by raw functions. Each row adds up to 1, so a constant is easily taken off."""

    @abstractmethod
    def lams_for(self, bends: float) -> Floats:
        """Each λ at which the curve that it penalises has `bends` df beyond its free functions."""

    @abstractmethod
    def covers(self, at: Floats) -> Mask:
        """Whether each point lies among the data. Elsewhere the term is an extrapolation."""

    @abstractmethod
    def search_range(self, most_bends: float) -> Floats:
        """Three rows of λ for REML: where it starts, the roughest, and the smoothest."""

    def stiffened(self, stiffness: Floats) -> "TermBasis":
        """The same term, where a spline's penalty has a weight that is given at each row."""
        return self

    @property
    def variable(self) -> Variable:
        """The predictor that gives the term its name."""
        return self.variables[0]

    @property
    def group(self) -> Variable | None:
        """The predictor for each of whose categories the term has its own curve."""
        return None

    @property
    def size(self) -> int:
        return int(self.mix.shape[1])

    @property
    def parts(self) -> dict[str, Mask]:
        """The functions of each part that has its own df and test, under the part's label."""
        return {"": np.ones(self.size, dtype=bool)}

    @cached_property
    def values(self) -> Floats:
        """The rows used, as points."""
        columns = [each.values for each in self.variables]
        return columns[0] if len(columns) == 1 else np.column_stack(columns)

    @cached_property
    def in_rows(self) -> csr_array:
        return self.raw(self.values)

    def functions(self, at: Floats) -> Floats:
        return self.raw(at) @ self.mix

    def curve(self, coefficients: Floats, at: Floats) -> Floats:
        """One combination of the functions, at these points."""
        return self.raw(at) @ (self.mix @ coefficients)
