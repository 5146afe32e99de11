"""Canonical correlation: the weighted sums of two sets of variables that correlate most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Result
from ..errors import Notice, Refusal, quoted
from ..frames import Table
from ..multivariate.matrix import (
    canonical_axes,
    centred_complete,
    missing_value_notices,
    named_columns,
    require_independent,
    with_extreme_values,
)
from ..multivariate.orientation import signs
from ..multivariate.significance import ChiSquare, FTest, f_columns, raos_f
from ..rows import RowsUsed
from ..summaries import MOST_COLUMNS, facts, fixed, numbered, summary, table

_ROWS_A_COLUMN = 5


@dataclass(frozen=True, eq=False)
class VariableSet(Result):
    """One set's part in the pairs. The matrices are its columns by pairs."""

    names: tuple[str, ...]
    weights: Floats
    """For the centred columns in their own units. They give variates of variance 1."""
    standardised_weights: Floats
    loadings: Floats
    """The correlations of the columns with their own set's variates."""
    cross_loadings: Floats
    """The correlations of the columns with the other set's variates."""
    whitened: Floats
    """Rows used by uncorrelated combinations of the columns: the variates, and then the rest."""

    @property
    def variates(self) -> Floats:
        return self.whitened[:, : self.weights.shape[1]]

    @property
    def shares(self) -> Floats:
        """The share of the set's standardised variance that each of its variates holds."""
        return np.asarray((self.loadings**2).mean(axis=0))

    @property
    def redundancy(self) -> Floats:
        """The share that each variate of the other set explains (Stewart and Love)."""
        return np.asarray((self.cross_loadings**2).mean(axis=0))


@dataclass(frozen=True, eq=False)
class CanonicalCorrelations(Result):
    """The pairs in falling order, each signed so that its largest left loading is positive."""

    correlations: Floats
    left: VariableSet
    right: VariableSet
    wilks: tuple[FTest, ...]
    """For each pair, Rao's F that it and all after it have no correlation."""
    bartlett: tuple[ChiSquare, ...]
    """The same by Bartlett's chi-square."""
    largest_single: float
    """The largest correlation, in size, of one left column with one right column."""
    rows: RowsUsed
    notices: tuple[Notice, ...]

    def __str__(self) -> str:
        tests = {"Correlation": fixed(self.correlations)} | f_columns(self.wilks, "Wilks")
        loadings = [
            table(heading, side.names, numbered("Pair ", side.loadings, MOST_COLUMNS))
            for heading, side in {"Left loadings": self.left, "Right loadings": self.right}.items()
        ]
        return summary(
            facts("Canonical correlation analysis", {"Observations": self.rows}),
            table("Pair", [str(j + 1) for j in range(self.count)], tests),
            *loadings,
            notices=self.notices,
        )

    @property
    def count(self) -> int:
        return len(self.correlations)

    def significant(self, level: float = 0.05) -> int:
        """The number of pairs before the first whose test of Wilks is not significant."""
        return int(np.cumprod([test.p_value < level for test in self.wilks]).sum())


def cca(
    left: Table,
    right: Table,
    left_names: Sequence[str] | None = None,
    right_names: Sequence[str] | None = None,
) -> CanonicalCorrelations:
    """Find the weighted sums of two sets of columns that correlate most with each other.

    Rows with a missing value in either set are left out.

    Parameters
    ----------
    left, right : data frame, dictionary of columns or array
        The two sets, with the same rows in the same order.
    left_names, right_names : list of str, optional
        Names for the columns of arrays.

    Returns
    -------
    CanonicalCorrelations
        It has the `correlations`, and a test of each in `wilks`. Its `left` and `right` each have
        `weights`, `loadings` and the `variates`.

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
    if any(np.asarray(side).shape[-1:] == (0,) for side in (left, right)):
        raise Refusal("This method needs two columns or more, with at least one in each set.")
    x, x_names = named_columns(left, left_names, least=1, stem="left ")
    y, y_names = named_columns(right, right_names, least=1, stem="right ")
    if both := [name for name in x_names if name in y_names]:
        raise Refusal(
            f"A variable can be in one set only. Remove {quoted(*both)} from one of the sets."
        )
    names, p, q = x_names + y_names, len(x), len(y)
    z, rows = centred_complete([*x, *y], names)
    if (n := rows.used) <= p + q:
        raise Refusal(
            f"With {p + q} variables and only {n} complete observations, any data have a canonical "
            "correlation of 1. Add observations, or choose fewer variables."
        )
    sds = np.sqrt(np.einsum("ij,ij->i", z, z) / (n - 1))
    z /= sds[:, None]
    correlation = z @ z.T / (n - 1)
    require_independent(correlation, names, huge=lambda: with_extreme_values(z, names))

    r, x_weights, y_weights = canonical_axes(correlation, p)
    flips = signs(correlation[:p, :p] @ x_weights[:, : len(r)])

    def side(own: slice, weights: Floats) -> VariableSet:
        weights[:, : len(r)] *= flips
        paired = weights[:, : len(r)]
        loadings = correlation[own, own] @ paired
        raw = paired / sds[own, None]
        return VariableSet(names[own], raw, paired, loadings, loadings * r, z[own].T @ weights)

    m = n - 1 - (p + q + 1) / 2
    logs = np.log1p(-(r[::-1] ** 2)).cumsum()[::-1]
    return CanonicalCorrelations(
        r,
        side(slice(p), x_weights),
        side(slice(p, None), y_weights),
        tuple(raos_f(log, p - i, q - i, m) for i, log in enumerate(logs.tolist())),
        tuple(ChiSquare(-m * log, (p - i) * (q - i)) for i, log in enumerate(logs.tolist())),
        float(np.abs(correlation[:p, p:]).max()),
        rows,
        (*missing_value_notices([*x, *y], names, rows), *_few_rows_notices(n, p + q)),
    )


def _few_rows_notices(rows: int, columns: int) -> list[Notice]:
    if rows >= _ROWS_A_COLUMN * columns:
        return []
    message = (
        f"With only {rows:,} observations of {columns} variables, the canonical correlations are "
        "overestimated and the weights are unstable. Check them with the permutation test."
    )
    return [Notice("few_rows", message)]
