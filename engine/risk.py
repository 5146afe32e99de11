"""An estimator's exact error against a known truth, point by point."""

from dataclasses import dataclass

from .arrays import Floats, Result


@dataclass(frozen=True, eq=False)
class PointwiseRisk(Result):
    """The truth at each point, and the estimator's mean and variance there over all samples."""

    at: Floats
    truth: Floats
    mean: Floats
    variance: Floats

    @property
    def bias(self) -> Floats:
        return self.mean - self.truth

    @property
    def squared_bias(self) -> Floats:
        return self.bias**2

    @property
    def sd(self) -> Floats:
        return self.variance**0.5

    @property
    def mse(self) -> Floats:
        return self.squared_bias + self.variance

    @property
    def band(self) -> tuple[Floats, Floats]:
        """The estimator's mean, less and plus its sd."""
        return self.mean - self.sd, self.mean + self.sd
