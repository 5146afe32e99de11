"""How often the bootstrap intervals of loadings cover the truth, and the level of the test of fit.

Run `python benchmarks/loading_coverage.py [SAMPLES]`. It prints the table in docs/factors.md.
"""

import sys

import numpy as np

from smoothlab import engine
from smoothlab.engine.arrays import Floats, Mask

# Nine items of three factors that correlate. One item also has a cross-loading.
PATTERN = np.kron(np.eye(3), [[0.8], [0.7], [0.6]]) * [1, 0.95, 0.9]
PATTERN[2, 1] = 0.25
PHI = np.full((3, 3), 0.3) + 0.7 * np.eye(3)
NAMES = tuple(f"v{j + 1}" for j in range(len(PATTERN)))
POPULATION = engine.Loadings(NAMES, PATTERN, np.ones(len(NAMES)), PHI)
CASES = [
    ("normal", 150, "oblimin"),
    ("normal", 400, "oblimin"),
    ("normal", 400, "varimax"),
    ("five skewed answers", 400, "oblimin"),
]


def draw(random: np.random.Generator, kind: str, n: int) -> Floats:
    normal = random.multivariate_normal(np.zeros(len(NAMES)), POPULATION.fitted, n)
    return normal if kind == "normal" else np.digitize(normal, [-0.2, 0.5, 1.1, 1.7]).astype(float)


def covers(intervals: engine.results.Intervals, truth: Floats) -> Mask:
    return (intervals.lower <= truth) & (truth <= intervals.upper)


def rates(kind: str, n: int, rotation: str, samples: int) -> list[float]:
    """Return the coverage of the main loadings, of the other loadings, and of the correlations."""
    random = np.random.default_rng(0)
    truth = engine.factor_analysis(draw(random, kind, 10**6), 3, rotation=rotation).loadings
    is_main = truth.main_factors[:, None] == np.arange(3)
    found = []
    for seed in range(samples):
        data = draw(random, kind, n)
        model = engine.factor_analysis(data, 3, rotation=rotation, matrix="pearson")
        resampled = engine.resample_factors(data, model, seed=seed)
        intervals = engine.loading_intervals(resampled, model.loadings, rotation)
        # The sample's factors may come in another order than the population's.
        order = np.abs(truth.matrix.T @ model.loadings.matrix).argmax(axis=0)
        loadings = covers(intervals.loadings, truth.matrix[:, order])
        correlations = covers(intervals.correlations, truth.phi[np.ix_(order, order)])
        found.append(
            [
                loadings[is_main[:, order]].mean(),
                loadings[~is_main[:, order]].mean(),
                np.nan if rotation == "varimax" else correlations[np.triu_indices(3, 1)].mean(),
            ]
        )
    return list(np.mean(found, axis=0))


def rejections(kind: str, n: int, samples: int) -> float:
    """Return how often the test of fit rejects the three factors at the 5% level."""
    random = np.random.default_rng(1)
    matrices = (engine.moments(draw(random, kind, n)) for _ in range(samples))
    fits = (engine.factor_analysis(matrix, 3).fit for matrix in matrices)
    return float(np.mean([fit.test.p_value < 0.05 for fit in fits if fit]))


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    print("| Items | n | Rotation | Main loadings | Other loadings | Correlations | χ² rejects |")
    print("|---|--:|---|--:|--:|--:|--:|")
    for case in CASES:
        measured = [*rates(*case, count), rejections(*case[:2], 20 * count)]
        shares = ("" if np.isnan(rate) else f"{rate:.1%}" for rate in measured)
        print("|", " | ".join([*map(str, case), *shares]), "|", flush=True)
