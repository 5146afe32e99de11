"""Canonical correlation: the weighted sums of two sets of variables that correlate most."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import Notice, Refusal, quoted, require_choice
from ..frames import Table
from ..lazy import cached_property
from ..multivariate.matrix import (
    FEWEST_ROWS,
    centred_complete,
    is_singular,
    missing_value_notices,
    named_columns,
    require_independent,
    with_extreme_values,
)
from ..multivariate.orientation import signs
from ..multivariate.significance import ChiSquare, raos_f
from ..multivariate.supplementary import supplementary_rows
from ..rows import require_variation
from .canonical import CanonicalCorrelations, VariableSet
from .ridge import LARGEST_RIDGE, Folds, RidgePath, RidgeProblem, ridge_path, shrinkage_ridge

FEWEST_ROWS_A_COLUMN = 2
"""With fewer, unrelated sets of equal size reach a canonical correlation of about 0.87."""
_ROWS_A_COLUMN = 5


class TwoSets:
    """Two sets of columns, prepared once for canonical correlations with any ridge.

    The arguments are those of `cca`.
    """

    def __init__(
        self,
        left: Table,
        right: Table,
        left_names: Sequence[str] | None = None,
        right_names: Sequence[str] | None = None,
        *,
        supplementary: ArrayLike | None = None,
    ) -> None:
        if any(np.asarray(side).shape[-1:] == (0,) for side in (left, right)):
            raise Refusal("This method needs two columns or more, with at least one in each set.")
        x, x_names = named_columns(left, left_names, least=1, stem="left ")
        y, y_names = named_columns(right, right_names, least=1, stem="right ")
        if both := [name for name in x_names if name in y_names]:
            raise Refusal(
                f"A variable can be in one set only. Remove {quoted(*both)} from one of the sets."
            )
        self.names, self._p = x_names + y_names, len(x)
        self._z, self.rows = centred_complete([*x, *y], self.names)
        self.is_active = ~supplementary_rows(supplementary, len(x[0]))[self.rows.kept]
        self.n = int(np.count_nonzero(self.is_active))
        if self.n < FEWEST_ROWS:
            raise Refusal(
                f"CCA needs at least {FEWEST_ROWS} observations that are not supplementary. Choose "
                "fewer supplementary observations."
            )
        if self.n < self.rows.used:
            require_variation(list(self._active), self.names)
            self._z -= self._active.mean(axis=1, keepdims=True)
        scatter = (active := self._active) @ active.T
        self._sds = np.sqrt(scatter.diagonal() / (self.n - 1))
        self._z /= self._sds[:, None]
        self._correlation = scatter / np.outer(self._sds, self._sds) / (self.n - 1)
        self._problem = RidgeProblem(self._correlation, self._p)
        self._notices = missing_value_notices([*x, *y], self.names, self.rows)

    @property
    def _active(self) -> Floats:
        return self._z if self.n == self.rows.used else self._z[:, self.is_active]

    @cached_property
    def obstacle(self) -> str:
        """The reason why ordinary CCA is impossible, or "" if it is possible."""
        if self.n <= len(self.names):
            return (
                f"With {len(self.names)} variables and only {self.n} complete observations, any "
                "data have a canonical correlation of 1. Add observations, or choose fewer "
                "variables."
            )
        try:
            require_independent(self._correlation, self.names, huge=lambda: self._extreme)
        except Refusal as refusal:
            return str(refusal)
        return ""

    @cached_property
    def _extreme(self) -> tuple[str, ...]:
        return with_extreme_values(self._active, self.names)

    @property
    def is_crowded(self) -> bool:
        """Whether there are so few rows for each column that chance gives correlations near 1."""
        return self.n < FEWEST_ROWS_A_COLUMN * len(self.names)

    @cached_property
    def automatic_ridge(self) -> float:
        """No ridge, unless ordinary CCA is impossible or the sets are crowded.

        The ridge depends on each set alone, and not on how their rows are paired. So it does not
        bias the cross-validation or the permutation test.
        """
        if not self.is_crowded and is_singular(self._correlation) and len(self._extreme) > 1:
            return 0.0  # a ridge would only hide a mistake in the data
        return self.shrinkage_ridge if self.is_crowded or self.obstacle else 0.0

    @cached_property
    def shrinkage_ridge(self) -> float:
        """The ridge that best estimates the correlations within the sets."""
        return shrinkage_ridge(self._active, self._correlation, self._p)

    @cached_property
    def _folds(self) -> Folds:
        return Folds(self._active.T, self._p)

    def cross_validated(self, ridge: float, pairs: int) -> Floats:
        """The correlations of the first `pairs` in held-out rows, or NaN if they have none."""
        return self._folds.correlations(ridge, pairs)

    @property
    def fold_count(self) -> int:
        return self._folds.count

    @cached_property
    def path(self) -> RidgePath:
        """The first pair's correlation, in the sample and cross-validated, at many ridges."""
        return ridge_path(self._problem, self._folds, needs_a_ridge=bool(self.obstacle))

    def ridge_of(self, ridge: float | str) -> float:
        """Return the number that a ridge, or the name of a rule, stands for."""
        if isinstance(ridge, str):
            require_choice("ridge", ridge, ("auto", "cv", "none"))
            if ridge == "cv":
                return self.path.best
            return self.automatic_ridge if ridge == "auto" else 0.0
        if not 0 <= ridge <= LARGEST_RIDGE:
            raise Refusal(f"ridge must be a number from 0 to {LARGEST_RIDGE}, not {ridge:g}.")
        return float(ridge)

    def cca(self, ridge: float | str = 0) -> CanonicalCorrelations:
        """Find the canonical pairs with this ridge."""
        ridge, p, n = self.ridge_of(ridge), self._p, self.n
        if self.obstacle and not ridge:
            remedy = "" if len(self._extreme) > 1 else " You can also add a ridge."
            raise Refusal(self.obstacle + remedy)
        regularised, weights = self._signed_pairs(ridge)
        own = slice(p), slice(p, None)
        between = self._correlation[own]
        crossed = between @ weights[1], between.T @ weights[0]
        left, right = (
            VariableSet(
                self.names[part],
                weights[k] / self._sds[part, None],
                weights[k],
                self._correlation[part, part] @ weights[k],
                crossed[k],
                self._z[part].T,
                self._problem.whitening(k, ridge),
            )
            for k, part in enumerate(own)
        )
        q = len(self.names) - p
        m = n - 1 - (p + q + 1) / 2
        logs = [] if ridge else np.log1p(-(regularised[::-1] ** 2)).cumsum()[::-1].tolist()
        return CanonicalCorrelations(
            (weights[0] * crossed[0]).sum(axis=0).clip(0, 1) if ridge else regularised,
            left,
            right,
            tuple(raos_f(log, p - i, q - i, m) for i, log in enumerate(logs)),
            tuple(ChiSquare(-m * log, (p - i) * (q - i)) for i, log in enumerate(logs)),
            float(np.abs(between).max()),
            self.rows,
            (*self._notices, *([] if ridge else _few_rows_notices(n, p + q))),
            ridge,
            regularised,
            self.is_active,
        )

    def _signed_pairs(self, ridge: float) -> tuple[Floats, list[Floats]]:
        """Every ridge follows the signs of one analysis, so that a slider flips no pair."""
        regularised, weights = self._problem.pairs(ridge)
        agreement = (self._reference_loadings * weights[0]).sum(axis=0)
        return regularised, [each * np.where(agreement < 0, -1, 1) for each in weights]

    @cached_property
    def _reference_loadings(self) -> Floats:
        weights = self._problem.pairs(self.shrinkage_ridge if self.obstacle else 0)[1][0]
        loadings = self._correlation[: self._p, : self._p] @ weights
        return np.asarray(loadings * signs(loadings))


def cca(
    left: Table,
    right: Table,
    left_names: Sequence[str] | None = None,
    right_names: Sequence[str] | None = None,
    *,
    ridge: float | str = 0,
    supplementary: ArrayLike | None = None,
) -> CanonicalCorrelations:
    """Find the weighted sums of two sets of columns that correlate most with each other.

    Rows with a missing value in either set are left out.

    Parameters
    ----------
    left, right : data frame, dictionary of columns or array
        The two sets, with the same rows in the same order.
    left_names, right_names : list of str, optional
        Names for the columns of arrays.
    ridge : float or str
        A number from 0 to 100 that is added to the diagonal of each set's correlation matrix, as
        in R's `rcc` for standardised columns. It allows more columns than rows. "auto" uses a ridge
        only if ordinary CCA is degenerate, and "cv" chooses one by cross-validation.
    supplementary : array of positions or of booleans, optional
        Rows that get variates, but do not help to find the weights.

    Returns
    -------
    CanonicalCorrelations
        It has the `correlations`, and a test of each in `wilks`. Its `left` and `right` each have
        `weights`, `loadings` and the `variates`. With a ridge, there are no tests.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("lifecyclesavings").frame()
    >>> engine.cca(frame[["pop15", "pop75"]], frame[["sr", "dpi", "ddpi"]])
    Canonical correlation analysis
      Observations: 50
    <BLANKLINE>
    Pair  Correlation   Wilks      F  df1  df2  p-value
    1           0.825  0.2771  13.50    6   90  <0.0001
    2           0.365  0.8666   3.54    2   46   0.0371
    <BLANKLINE>
    Left loadings  Pair 1  Pair 2
    pop15           0.983   0.184
    pop75          -0.970   0.244
    <BLANKLINE>
    Right loadings  Pair 1  Pair 2
    sr              -0.491  -0.856
    dpi             -0.955   0.264
    ddpi            -0.047  -0.141
    """
    return TwoSets(left, right, left_names, right_names, supplementary=supplementary).cca(ridge)


def _few_rows_notices(rows: int, columns: int) -> list[Notice]:
    if rows >= _ROWS_A_COLUMN * columns:
        return []
    message = (
        f"With only {rows:,} observations of {columns} variables, the canonical correlations are "
        "overestimated and the weights are unstable. Check them with the permutation test."
    )
    return [Notice("few_rows", message)]
