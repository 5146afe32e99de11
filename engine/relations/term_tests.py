"""The tests of one term of a linear model: on all the responses together, and on each alone."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh
from scipy.special import fdtrc

from ..arrays import Floats, Result, as_floats
from ..multivariate.matrix import as_correlation, is_singular
from ..multivariate.significance import FTest, f_columns
from ..summaries import table
from .corrections import holm
from .criteria import Criterion, criteria
from .linear_model import LinearModel
from .robust import RobustTests

LEVEL = 0.05
"""The significance level of the readings, the notices and the critical root."""


@dataclass(frozen=True, eq=False)
class Anovas(Result):
    """An ANOVA of each response by itself."""

    f: Floats
    p_values: Floats
    adjusted: Floats
    """By Holm's method, over the responses."""
    partial_eta_squared: Floats
    df1: Floats
    df2: Floats


@dataclass(frozen=True, eq=False)
class TermTest(Result):
    """The classical tests of a term, and the robust ones if the model chose those."""

    name: str
    df: int
    hypothesis: Floats
    """H, the sums of squares and products that the term adds."""
    tests: Mapping[str, Criterion]
    """The four classical tests."""
    anovas: Anovas
    """The classical ANOVAs."""
    robust: FTest | None
    """None if the classical test was chosen, or if the groups are too small for this one."""
    robust_anovas: Anovas | None

    @property
    def test(self) -> FTest:
        """The chosen test: the robust one, or else Pillai's trace."""
        return self.robust or self.tests["pillai"]

    @property
    def method(self) -> str:
        """The kind of the `test`: "robust" or "classical"."""
        return "robust" if self.robust else "classical"

    @property
    def response_tests(self) -> Anovas:
        """The chosen tests of the single responses."""
        return self.robust_anovas or self.anovas


def can_be_tested(model: LinearModel) -> bool:
    """Return whether the error matrix has the inverse that a multivariate test needs."""
    has_error = model.error_df >= len(model.names) and not model.is_flat.any()
    return has_error and not is_singular(as_correlation(model.error))


def term_test(name: str, model: LinearModel, basis: Floats) -> TermTest:
    """Test that the responses have no part along an orthonormal `basis` of the coordinates."""
    parts = model.parts(basis)
    (df, responses), hypothesis = parts.shape, parts.T @ parts
    scale = np.outer(*[np.sqrt(model.error.diagonal())] * 2)
    roots = eigh(hypothesis / scale, model.error / scale, eigvals_only=True)[::-1]
    tests = criteria(np.maximum(roots[: min(df, responses)], 0), responses, df, model.error_df)

    odds = hypothesis.diagonal() / model.error.diagonal()
    classical = np.broadcast_arrays(odds * model.error_df / df, float(df), float(model.error_df))
    robust, robust_anovas = None, None
    if model.choice.is_robust:
        tester = RobustTests(model.design, model.cells, basis)
        robust, separate = tester.joint(parts), np.array(tester.separate(parts))
        robust_anovas = _anovas(odds, *np.where(np.isnan(separate), classical, separate))
    return TermTest(name, df, hypothesis, tests, _anovas(odds, *classical), robust, robust_anovas)


def tests_table(terms: Mapping[str, TermTest]) -> str:
    """Write the chosen tests of some terms for a summary."""
    tested = terms.values()
    statistics = {"Wilks" if each.robust else "Pillai": None for each in tested}
    columns = f_columns([each.test for each in tested], "/".join(statistics))
    return table("Term", list(terms), {"df": [str(each.df) for each in tested]} | columns)


def _anovas(odds: Floats, f: Floats, df1: Floats, df2: Floats) -> Anovas:
    p_values = as_floats(fdtrc(df1, df2, f))
    return Anovas(f.copy(), p_values, holm(p_values), odds / (1 + odds), df1.copy(), df2.copy())
