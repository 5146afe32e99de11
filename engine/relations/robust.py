"""A multivariate test that does not assume equal covariance matrices, and when to choose it.

The test is of the Brown-Forsythe type. It keeps the hypothesis matrix H, and replaces the pooled
error by the mixture of the cells' own covariance matrices that H has as its expectation when the
null hypothesis is true. Both matrices get the degrees of freedom of a Wishart matrix that is as
variable as they are, and Wilks' lambda compares them. With one response and two groups, it is
Welch's t test.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from ..arrays import Floats, Indices, Result
from ..errors import require_choice
from ..multivariate.matrix import as_correlation, is_singular
from ..multivariate.significance import FTest, raos_f
from .box_m import BoxM
from .design import Design

TESTS = ("auto", "robust", "classical")
BOX_M_LEVEL = 0.01
"""Groups of equal size get the robust test if Box's M is significant at this level."""
FEWEST_FOR_ROBUST = 3
"""In smaller cells, on average, a separate variance has only one or two degrees of freedom."""
TOO_SMALL = "the groups are too small to estimate separate covariances"
_NO_WEIGHT = 1e-12


@dataclass(frozen=True)
class ChosenTest:
    """Which test is reported first, and why."""

    is_robust: bool
    reason: str = ""
    """A clause that can follow "because". It is empty if the test was asked for by name."""

    @property
    def name(self) -> str:
        return "robust" if self.is_robust else "classical"

    def __str__(self) -> str:
        return f"{self.name}, because {self.reason}" if self.reason else self.name


def choose_test(test: str, counts: Indices, box_m: BoxM | None) -> ChosenTest:
    """Choose between the robust and the classical test, for cells of these sizes.

    Unequal sizes decide without a look at the responses. A preliminary test would miss many unequal
    matrices in small groups, which is where they harm the classical test most.
    """
    require_choice("test", test, TESTS)
    if len(counts) == 1:
        return ChosenTest(False, "there is only one group")
    if test != "auto":
        return ChosenTest(test == "robust")
    if np.ptp(counts) == 0:
        if box_m and box_m.test.p_value < BOX_M_LEVEL:
            return ChosenTest(True, "Box’s M finds unequal covariance matrices")
        return ChosenTest(False, "the groups are equal in size")
    if counts.mean() < FEWEST_FOR_ROBUST:
        return ChosenTest(False, TOO_SMALL)
    return ChosenTest(True, "the groups differ in size")


@dataclass(frozen=True, eq=False)
class CellCovariances(Result):
    """Each cell's own covariance matrix. A cell of one observation has the pooled matrix."""

    matrices: Floats
    dfs: Floats
    pooled: Floats

    @classmethod
    def of(cls, scatters: Floats, dfs: Floats) -> "CellCovariances":
        total = max(float(dfs.sum()), 1.0)
        pooled, has_own = scatters.sum(axis=0) / total, dfs > 0
        dfs = np.where(has_own, dfs, total)
        own = scatters / dfs[:, None, None]
        return cls(np.where(has_own[:, None, None], own, pooled), dfs, pooled)

    def combined(self, weights: Floats) -> "CellCovariances":
        """Return those of some weighted sums of the responses."""
        matrices, pooled = (weights.T @ each @ weights for each in (self.matrices, self.pooled))
        return CellCovariances(matrices, self.dfs, pooled)

    @property
    def variances(self) -> Floats:
        """Cells by responses."""
        return np.asarray(np.einsum("cjj->cj", self.matrices))


class RobustTests:
    """The robust tests of one hypothesis, given as an orthonormal basis in coordinates."""

    def __init__(self, design: Design, cells: CellCovariances, basis: Floats) -> None:
        self._df = basis.shape[1]
        weights = design.by_cell((basis**2).sum(axis=1)) / self._df
        used = weights > _NO_WEIGHT
        self._weights = weights[used]
        self._cells = CellCovariances(cells.matrices[used], cells.dfs[used], cells.pooled)
        # The weight of each pair of cells in the variance of H.
        self._overlaps = np.outer(self._weights, self._weights)
        if self._df > 1:
            squares = design.by_cell(design.by_cell((basis @ basis.T) ** 2).T)
            self._overlaps = squares[np.ix_(used, used)] / self._df**2

    def joint(self, parts: Floats) -> FTest | None:
        """Test all the responses. H is the cross product of `parts`.

        The result is None if the cells that the hypothesis compares give a singular matrix.
        """
        cells, weights, count = self._cells, self._weights, parts.shape[1]
        expected = np.tensordot(weights, cells.matrices, 1)
        if not expected.diagonal().all() or is_singular(as_correlation(expected)):
            return None
        whiten = _whitening(expected)
        white = whiten @ cells.matrices @ whiten.T
        flat, traces = white.reshape(len(white), -1), np.einsum("cjj->c", white)
        variability = (flat @ flat.T + np.outer(traces, traces)) / (count * (count + 1))
        hypothesis_df = 1 / float((self._overlaps * variability).sum())

        # Two estimates of 1 / df are averaged. The first is too low when a small cell dominates
        # `expected`, since that cell is then measured against itself. The second measures each
        # cell against the pooled matrix, and errs the other way.
        against_own = weights**2 @ (variability.diagonal() / cells.dfs)
        unpool = _whitening(cells.pooled)
        shares = weights * np.einsum("ij,cij->c", unpool.T @ unpool, cells.matrices)
        against_pooled = (shares / shares.sum()) ** 2 @ (1 / cells.dfs)
        error_df = max(2 / float(against_own + against_pooled), count)

        roots = np.linalg.svd(parts @ whiten.T, compute_uv=False) ** 2
        log_wilks = -float(np.log1p(roots * hypothesis_df / (self._df * error_df)).sum())
        hypothesis_df = hypothesis_df if self._df > 1 else 1
        return raos_f(log_wilks, count, hypothesis_df, error_df - (count - hypothesis_df + 1) / 2)

    def separate(self, parts: Floats) -> tuple[Floats, Floats, Floats]:
        """Return F, df1 and df2 for each response, or NaN where the cells do not vary in it."""
        variances = self._cells.variances
        expected = self._weights @ variances
        expected = np.where(expected > 0, expected, np.nan)
        relative = variances / expected
        df1 = 1 / (relative * (self._overlaps @ relative)).sum(axis=0)
        df2 = 1 / ((self._weights**2 / self._cells.dfs) @ relative**2)
        return (parts**2).mean(axis=0) / expected, df1.round(10), df2


def _whitening(covariance: Floats) -> Floats:
    """Return the matrix W for which W C W' is the identity."""
    root = np.linalg.cholesky(as_correlation(covariance))
    return np.asarray(solve_triangular(root, np.diag(covariance.diagonal() ** -0.5), lower=True))
