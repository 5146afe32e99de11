"""What the usual fit indices would say of a correct model, if the correlations were polychoric.

Run `python benchmarks/polychoric_fit.py`. It prints the table in docs/factors.md.
"""

from contextlib import suppress

import numpy as np

from smoothlab import engine
from smoothlab.engine.results import FitIndices

# Twelve items of two factors that correlate. Some items are easier than others.
PATTERN = np.kron(np.eye(2), np.linspace(0.8, 0.55, 6)[:, None])
NAMES = tuple(f"v{j + 1}" for j in range(len(PATTERN)))
POPULATION = engine.Loadings(NAMES, PATTERN, np.ones(len(NAMES)), np.array([[1, 0.3], [0.3, 1]]))
DIFFICULTIES = np.tile([-0.8, 0, 0.8], 4)
THRESHOLDS = {2: [0], 4: [-0.8, 0, 0.8]}
SAMPLES = 200


def fits(answers: int, n: int) -> list[FitIndices]:
    """Treat each sample's polychoric matrix as a Pearson matrix, as psych does."""
    random, found = np.random.default_rng(0), []
    for _ in range(SAMPLES):
        normal = random.multivariate_normal(DIFFICULTIES, POPULATION.fitted, n)
        matrix = engine.polychoric(np.digitize(normal, THRESHOLDS[answers])).correlation
        with suppress(engine.Refusal):
            if fit := engine.factor_analysis(engine.given_moments(matrix, n), 2).fit:
                found.append(fit)
    return found


if __name__ == "__main__":
    print("| Answers | n | χ² rejects | Median RMSEA | Median TLI |\n|--:|--:|--:|--:|--:|")
    for answers in THRESHOLDS:
        for n in (300, 1000):
            found = fits(answers, n)
            rejected = np.mean([fit.test.p_value < 0.05 for fit in found])
            rmsea, tli = np.median([(fit.rmsea, fit.tli) for fit in found], axis=0)
            print(f"| {answers} | {n:,} | {rejected:.0%} | {rmsea:.3f} | {tli:.2f} |")
