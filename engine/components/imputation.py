"""Fills in missing values by iterative imputation, without overstating the correlations.

Each round predicts every missing value from the rest of its row, and estimates the covariances
again. Predicted values vary less than real ones, so the covariances also count the variance of
the prediction errors. That makes the rounds an EM algorithm. The predictions are regularised: they
use only the leading components, and treat the others as noise of one size (probabilistic PCA).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask, Result, blocks, evenly_picked
from ..errors import Notice, Refusal, quoted
from ..multivariate.matrix import FEWEST_ROWS, as_correlation
from ..progress import tracked
from ..rows import require_variation

MOST_FILLED = 50
"""The most values that are filled in one row. The time for a row grows with the cube of this."""
_ROWS_A_COMPONENT, _LEAST_NOISE, _DOUBTFUL_SHARE = 3, 1e-7, 1 / 3
_TOLERANCE, _LARGE_TABLE_TOLERANCE = 1e-7, 2e-4
_FEWEST_ROUNDS, _MOST_ROUNDS, _WORK = 6, 1000, 4e9
_CELLS_TO_START, _ROWS_A_COLUMN_TO_START, _CELLS_AT_ONCE = 100_000, 4, 400_000


@dataclass(frozen=True, eq=False)
class Imputation(Result):
    """The values that were filled in."""

    cells: Mask
    """Rows used by columns: whether each value was missing."""
    components: int
    """The number of components from which the values were predicted."""
    effective_rows: float
    """The mean number of rows that have both values of a pair of columns."""

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.cells))

    @property
    def share(self) -> float:
        """The proportion of all values that were filled."""
        return self.count / self.cells.size

    @property
    def row_count(self) -> int:
        """The number of rows with a filled value."""
        return int(np.count_nonzero(self.cells.any(axis=1)))


@dataclass(frozen=True, eq=False)
class Completed(Result):
    """A table with its missing values filled in."""

    deviations: Floats
    """The values less their columns' means."""
    means: Floats
    scatter: Floats
    """The expected sums of squares and products about the means, of the active rows."""
    imputation: Imputation
    notices: tuple[Notice, ...]


@dataclass(frozen=True, eq=False)
class _Model:
    means: Floats
    covariance: Floats
    components: int = 0


def most_filled(columns: int) -> int:
    """Return the most missing values that a row may have: fewer than half of its values."""
    return min((columns - 1) // 2, MOST_FILLED)


def fillable_rows(blank: Mask) -> Mask:
    """Return which rows have few enough missing values to be kept."""
    return np.asarray(np.count_nonzero(blank, axis=1) <= most_filled(blank.shape[1]))


def completed(table: Floats, names: Sequence[str], active: Mask) -> Completed:
    """Fill in every row of a table, by a model of its `active` rows."""
    blank = np.isnan(table)
    every = slice(None) if active.all() else active
    pairs = _pairs_present(blank[every])
    present = pairs.diagonal()
    if few := [name for name, count in zip(names, present, strict=True) if count < FEWEST_ROWS]:
        raise Refusal(
            f"There are fewer than {FEWEST_ROWS} values of {quoted(*few)} in the rows used. Choose "
            "columns with fewer missing values."
        )
    require_variation(list(table[every].T), names)
    centre = np.nanmean(table[every], axis=0)
    z = table - centre
    units = np.nanstd(z[every], axis=0)
    z /= units

    model, has_converged = _fitted(z[every], int(present.min()))
    _fill(z, blank, model.means, _precision(model))
    pair_counts = pairs[np.triu_indices(len(names), 1)]
    return Completed(
        (z - model.means) * units,
        centre + model.means * units,
        model.covariance * np.outer(units, units) * np.count_nonzero(active),
        Imputation(blank, model.components, float(pair_counts.mean())),
        tuple(_notices(pairs, int(active.sum()), names, has_converged)),
    )


def _pairs_present(blank: Mask) -> Floats:
    """Count the rows that have both values, for each pair of columns."""
    pairs = np.zeros((blank.shape[1],) * 2)
    for block in blocks(len(blank), _CELLS_AT_ONCE // blank.shape[1]):
        present = (~blank[block]).astype(np.float32)
        pairs += present.T @ present
    return pairs


def _fitted(z: Floats, fewest_present: int) -> tuple[_Model, bool]:
    """Return the model of standardised columns, and whether the rounds converged."""
    n, p = z.shape
    model, tolerance = _Model(np.zeros(p), np.eye(p)), _TOLERANCE
    some = max(_CELLS_TO_START // p, _ROWS_A_COLUMN_TO_START * p)
    if n * p > _CELLS_TO_START:
        tolerance = _LARGE_TABLE_TOLERANCE
    if n > 2 * some:  # a sample brings the model near its answer, which saves most full rounds
        sample = z[evenly_picked(n, some)]
        model, _ = _iterated(sample, model, fewest_present * some // n, tolerance)
    return _iterated(z, model, fewest_present, tolerance)


def _iterated(
    z: Floats, model: _Model, fewest_present: int, tolerance: float
) -> tuple[_Model, bool]:
    n, p = z.shape
    is_complete = ~np.isnan(z).any(axis=1)
    complete, rest = z[is_complete], z[~is_complete]
    sums, products, blank = complete.sum(axis=0), complete.T @ complete, np.isnan(rest)
    most = min(p - 1, (fewest_present - 1) // _ROWS_A_COMPONENT)
    work = 3 * p**3 + rest.size * (p / 5 + 20) + 60 * (blank.sum(axis=1) ** 2).sum()
    rounds = int(np.clip(_WORK // work, _FEWEST_ROUNDS, _MOST_ROUNDS))
    for _ in tracked(range(rounds), "Filling in the missing values"):
        errors = _fill(rest, blank, model.means, _precision(model))
        means = (sums + rest.sum(axis=0)) / n
        covariance = (products + rest.T @ rest + errors) / n - np.outer(means, means)
        # The number never falls, so the rounds cannot alternate between two numbers.
        components = max(model.components, _components_by_aic(covariance, n, most))
        change = np.abs(covariance - model.covariance).max()
        is_settled = change < tolerance and components == model.components
        model = _Model(means, covariance, components)
        if is_settled:
            return model, True
    return model, bool(change < 10 * _LARGE_TABLE_TOLERANCE)


def _components_by_aic(covariance: Floats, rows: int, most: int) -> int:
    """Choose the number of components of a probabilistic PCA of the correlations."""
    values = np.maximum(np.linalg.eigvalsh(as_correlation(covariance))[::-1], _LEAST_NOISE)
    p, k = len(values), np.arange(max(most, 0) + 1)
    noise = values[::-1].cumsum()[::-1][k] / (p - k)
    log_determinant = np.append(0, np.log(values).cumsum())[k] + (p - k) * np.log(noise)
    return int(np.argmin(rows * log_determinant + 2 * (p * k - k * (k - 1) / 2)))


def _precision(model: _Model) -> Floats:
    """Invert the covariances, after giving the later components their mean variance."""
    values, axes = np.linalg.eigh(as_correlation(model.covariance))
    noise = slice(len(values) - model.components)
    values[noise] = values[noise].mean()
    axes = axes / np.sqrt(model.covariance.diagonal())[:, None]
    return np.asarray((axes / np.maximum(values, _LEAST_NOISE)) @ axes.T)


def _fill(z: Floats, blank: Mask, means: Floats, precision: Floats) -> Floats:
    """Write the predictions into the blank cells. Return the summed covariances of their errors.

    Rows with the same number of blanks are solved together, so the work is a few array operations.
    """
    p, counts = len(means), np.count_nonzero(blank, axis=1)
    errors = np.zeros(p * p)
    for count in np.unique(counts[counts > 0]).tolist():
        alike = np.flatnonzero(counts == count)
        for block in blocks(len(alike), _CELLS_AT_ONCE // (p + count**2)):
            rows = alike[block]
            gaps = blank[rows]
            columns = np.nonzero(gaps)[1].reshape(-1, count)
            places = columns[:, :, None] * p + columns[:, None, :]
            among = precision.ravel()[places]
            covariances = 1 / among if count == 1 else np.linalg.inv(among)
            pull = (np.where(gaps, 0, z[rows] - means) @ precision)[gaps].reshape(-1, count)
            z[rows[:, None], columns] = means[columns] - np.einsum("rij,rj->ri", covariances, pull)
            errors += np.bincount(places.ravel(), covariances.ravel(), p * p)
    return errors.reshape(p, p)


def _notices(pairs: Floats, rows: int, names: Sequence[str], has_converged: bool) -> list[Notice]:
    found = []
    missing = 1 - pairs.diagonal() / rows
    if missing.max() > _DOUBTFUL_SHARE:
        name = names[int(missing.argmax())]
        message = (
            f"{missing.max():.0%} of the values of {quoted(name)} were imputed, so its loadings "
            "are uncertain. Consider leaving it out."
        )
        found.append(Notice("much_imputed", message, (name,)))
    if pairs.min() < FEWEST_ROWS:
        pair = tuple(names[j] for j in divmod(int(pairs.argmin()), len(names)))
        message = (
            f"Fewer than {FEWEST_ROWS} observations have values of both {quoted(*pair)}, so their "
            "correlation is inferred from the other variables."
        )
        found.append(Notice("never_together", message, pair))
    if not has_converged:
        message = (
            "The imputation did not converge, so the results are approximate. Leave out the "
            "variables with the most missing values."
        )
        found.append(Notice("not_converged", message))
    return found
