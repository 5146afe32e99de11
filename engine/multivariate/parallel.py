"""Horn's parallel analysis: how large the eigenvalues of unrelated columns get."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Result
from ..progress import tracked
from .matrix import as_correlation, spectrum_of

QUANTILE = 0.95
_FEWEST_DRAWS, _MOST_DRAWS = 20, 200
_CELLS_DRAWN = 1_000_000


@dataclass(frozen=True, eq=False)
class ParallelAnalysis(Result):
    """Eigenvalues beside those of unrelated columns of the same size."""

    observed: Floats
    by_chance: Floats
    """The 95th percentile of the eigenvalue of each rank."""
    draws: int

    @property
    def count(self) -> int:
        """The number of leading eigenvalues that exceed their thresholds."""
        return int(np.cumprod(self.observed > self.by_chance).sum())


def parallel_analysis(
    eigenvalues: Floats,
    rows: float,
    columns: int,
    sds: Floats | None = None,
    *,
    efficiencies: Floats | None = None,
) -> ParallelAnalysis:
    """Compare eigenvalues with those of simulated independent variables.

    They are those of a correlation matrix or, given the columns' `sds`, of a covariance matrix.
    Polychoric correlations vary more by chance. Between unrelated items with the `efficiencies`
    a and b, their variance is 1 / (n a b) in place of 1 / n, and the draws are widened to match.
    The draws have a fixed seed, and cost the same for any number of rows.
    """
    random, df = np.random.RandomState(0), max(round(rows) - 1, 1)
    draws = int(np.clip(_CELLS_DRAWN // columns**2, _FEWEST_DRAWS, _MOST_DRAWS))
    spectra = []
    for _ in tracked(range(draws), "Running the parallel analysis"):
        # Bartlett's decomposition: the triangular factor of df normal rows, drawn directly.
        factor = np.triu(random.standard_normal((min(df, columns), columns)), 1)
        np.fill_diagonal(factor, np.sqrt(random.chisquare(df - np.arange(len(factor)))))
        matrix = as_correlation(factor.T @ factor)
        if efficiencies is not None:
            matrix = (matrix / np.sqrt(np.outer(efficiencies, efficiencies))).clip(-1, 1)
        spectra.append(spectrum_of(matrix if sds is None else matrix * np.outer(sds, sds)))
    by_chance = np.quantile(np.array(spectra), QUANTILE, axis=0)
    return ParallelAnalysis(eigenvalues, by_chance[: len(eigenvalues)], draws)
