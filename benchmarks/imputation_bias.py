"""Measure the bias of the first eigenvalue after imputation, for docs/components.md."""

import numpy as np

from smoothlab import engine

# The observations, the variables, the loading on one factor, and the share of values removed.
DESIGNS = [
    (100, 6, 0.7, 0.25),
    (1000, 12, 0.5, 0.2),
    (200, 25, 0.3, 0.2),
    (30, 80, 0.7, 0.1),
    (100, 10, 0.0, 0.25),
]
SIMULATIONS = 200


def ratios(random, n, p, loading, share):
    """Return the first eigenvalue, corrected and not, as multiples of the complete table's."""
    noise = np.sqrt(1 - loading**2) * random.normal(size=(n, p))
    whole = loading * random.normal(size=(n, 1)) + noise
    imputed = engine.pca(np.where(random.random((n, p)) < share, np.nan, whole), missing="impute")
    as_if_observed = engine.pca(imputed.rebuilt(imputed.count))
    truth = engine.pca(whole).variances[0]
    return imputed.variances[0] / truth, as_if_observed.variances[0] / truth


if __name__ == "__main__":
    random = np.random.default_rng(0)
    for n, p, loading, share in DESIGNS:
        found = [ratios(random, n, p, loading, share) for _ in range(SIMULATIONS)]
        own, naive = np.mean(found, axis=0)
        print(f"| {n:,} × {p} | {loading:g} | {share:.0%} | {own:.2f} | {naive:.2f} |")
