"""What an additive model assumes of its noise."""

from dataclasses import dataclass
from math import inf, log

import numpy as np

from ..arrays import Floats, Indices, Result
from ..subjects import Subjects
from .dependence import Dependence, SerialCells, SubjectLevels


@dataclass(frozen=True, eq=False)
class AdditiveNoise(Result):
    """The noise beyond what the family implies. By default it is independent and of one size."""

    weights: Floats | None = None
    """Where the size varies, the mean variance over that of each row."""
    varies_with: str | None = None
    """The predictor that the size follows, or None if it follows the fitted values."""
    penalty_power: int = 0
    """The penalty of that predictor's smooth term is weighted by this power of the `weights`."""
    dependence: Dependence | None = None
    serial_along: str | None = None
    """The predictor along which the noise is serially correlated."""
    correlation: float = 0.0
    """That of neighbouring values of this predictor, or of two rows of one subject."""
    df: float = inf
    """About how many independent rows the estimate of the noise is worth."""
    parameters: int = 0
    """How many numbers were estimated for it, beyond one variance."""

    @property
    def kind(self) -> str:
        """One of `NOISE_KINDS`, or `subjects`."""
        if self.subjects:
            return "subjects"
        if isinstance(self.dependence, SerialCells):
            return "serial" if self.weights is None else "serial-varying"
        return "constant" if self.weights is None else "varying"

    @property
    def subjects(self) -> Subjects | None:
        return self.dependence.subjects if isinstance(self.dependence, SubjectLevels) else None

    @property
    def stiffened_term(self) -> str | None:
        """The term whose penalty is heavier where the noise is smaller, if there is one."""
        return self.varies_with if self.penalty_power else None

    @property
    def sd_ratio(self) -> float:
        """The largest standard deviation of a row over the smallest."""
        return (
            1.0 if self.weights is None else float(self.weights.max() / self.weights.min()) ** 0.5
        )

    @property
    def folds(self) -> Indices | None:
        """The fold of each row, if cross-validation must leave out several rows together."""
        return self.dependence.folds[self.dependence.groups] if self.dependence else None

    def decorrelated(self, by_row: Floats) -> Floats:
        """The inverse of the rows' correlation matrix, times a vector."""
        return self.dependence.inverse_times(by_row) if self.dependence else by_row

    def gain_in_likelihood(self, pearson: Floats) -> float:
        """How much likelier normal residuals are under this noise than under constant noise."""
        if self.kind == "constant":
            return 0.0
        weights = np.ones(len(pearson)) if self.weights is None else self.weights
        scaled = pearson * np.sqrt(weights)
        ratio = float(scaled @ self.decorrelated(scaled) / (pearson @ pearson))
        of_correlation = self.dependence.log_determinant if self.dependence else 0
        return (float(np.log(weights).sum()) - of_correlation - len(pearson) * log(ratio)) / 2

    def summary(self) -> dict[str, object]:
        """The kind, and the numbers and names that belong to it."""
        found: dict[str, object] = {"kind": self.kind}
        if self.subjects:
            found |= {"subjects": len(self.subjects), "correlation": self.correlation}
        elif self.dependence:
            found |= {"along": self.serial_along, "lag_one": self.correlation}
        if self.weights is not None:
            found |= {"varies_with": self.varies_with, "sd_ratio": self.sd_ratio}
        return found
