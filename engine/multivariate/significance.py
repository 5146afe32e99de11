"""Tests as the multivariate methods report them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, expm1, isinf, nan, sqrt

from scipy.special import chdtrc, fdtrc

from ..summaries import fixed, p_values, significant


@dataclass(frozen=True)
class ChiSquare:
    statistic: float
    df: int

    @property
    def p_value(self) -> float:
        return float(chdtrc(self.df, max(self.statistic, 0))) if self.df else nan

    def described(self) -> str:
        (p,) = p_values(self.p_value)
        return f"chi-square {self.statistic:.2f} on {self.df} df, p-value {p}"

    def as_dict(self) -> dict[str, float]:
        return vars(self) | {"p_value": self.p_value}


@dataclass(frozen=True)
class FTest:
    """A statistic, and the F that it is turned into."""

    statistic: float
    f: float
    df1: float
    df2: float

    @property
    def p_value(self) -> float:
        if isinf(self.df2):  # the variance is known, and this is a chi-square test
            return float(chdtrc(self.df1, self.df1 * max(self.f, 0)))
        return float(fdtrc(self.df1, self.df2, max(self.f, 0)))

    def as_dict(self) -> dict[str, float]:
        return vars(self) | {"p_value": self.p_value}


def f_columns(tests: Sequence[FTest], statistic: str) -> dict[str, list[str]]:
    """Write F tests as the columns of a summary's table, with this heading for the statistic."""
    return {
        statistic: fixed([test.statistic for test in tests], 4),
        "F": fixed([test.f for test in tests], 2),
        "df1": [significant(test.df1) for test in tests],
        "df2": [significant(test.df2) for test in tests],
        "p-value": p_values([test.p_value for test in tests]),
    }


def rao_root(a: int, b: float) -> float:
    """The root of Wilks' lambda that Rao's F takes, for an a by b hypothesis."""
    return sqrt((a * a * b * b - 4) / (a * a + b * b - 5)) if a * a + b * b > 5 else 1.0


def raos_f(log_wilks: float, a: int, b: float, m: float) -> FTest:
    """Wilks' lambda, from its logarithm, as an F. `m` is Bartlett's multiplier."""
    root = rao_root(a, b)
    df2 = m * root - a * b / 2 + 1
    return FTest(exp(log_wilks), expm1(-log_wilks / root) * df2 / (a * b), a * b, df2)
