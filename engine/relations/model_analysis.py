"""What the results of a MANOVA and of a repeated-measures analysis have in common."""

from dataclasses import dataclass

from ..arrays import Floats, Result
from ..errors import Notice
from ..rows import RowsUsed
from .linear_model import LinearModel
from .slopes import EqualSlopes


@dataclass(frozen=True, eq=False)
class ModelAnalysis(Result):
    """A linear model of several responses, whose terms a subclass tests."""

    model: LinearModel
    deviations: Floats
    """The rows used less the means of the columns."""
    kind: int
    """The type of the sums of squares."""
    equal_slopes: EqualSlopes | None
    """None without covariates, or if the groups are too small for slopes of their own.

    For repeated measures, it tests the subjects' means.
    """
    notices: tuple[Notice, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return self.model.names

    @property
    def rows(self) -> RowsUsed:
        return self.model.rows

    @property
    def _sums_of_squares(self) -> str:
        return "Type II" if self.kind == 2 else "Type III"
