"""How often parallel analysis finds the true count. It prints the table in docs/factors.md."""

import numpy as np
from threadpoolctl import threadpool_limits

from smoothlab import engine

SAMPLES, ITEMS = 200, 12
THRESHOLDS = {
    "yes/no, easy or hard": np.repeat([[-1.25], [1.25]], ITEMS // 2, axis=0),
    "yes/no, graded": np.linspace(-1.8, 1.8, ITEMS)[:, None],
    "four answers, skewed both ways": np.repeat([[-1.8, -1.3, -0.7], [0.7, 1.3, 1.8]], 6, axis=0),
}
DESIGNS = ((0, 0.0, 200), (1, 0.5, 200), (1, 0.8, 400), (1, 0.9, 400), (2, 0.7, 400), (3, 0.7, 400))


def counts(thresholds, factors, loading, rows, seed):
    """By Pearson and by polychoric correlations. The factors correlate by 0.3."""
    random = np.random.default_rng(seed)
    traits = np.sqrt(0.3) * random.normal(size=(rows, 1))
    traits = traits + np.sqrt(0.7) * random.normal(size=(rows, max(factors, 1)))
    noise = np.sqrt(1 - loading**2) * random.normal(size=(rows, ITEMS))
    latent = loading * traits[:, np.arange(ITEMS) % traits.shape[1]] + noise
    answers = (latent[:, :, None] > thresholds).sum(axis=2)
    return [kind(answers).parallel_analysis().count for kind in (engine.moments, engine.polychoric)]


if __name__ == "__main__":
    threadpool_limits(1)
    print("| Factors | Loading | n |", " | ".join(THRESHOLDS), "|")
    print("|--:|--:|--:|--:|--:|--:|")
    for design in DESIGNS:
        cells = [f"{value:g}" for value in design]
        for thresholds in THRESHOLDS.values():
            found = np.array([counts(thresholds, *design, seed) for seed in range(SAMPLES)])
            pearson, polychoric = (found == design[0]).mean(axis=0)
            cells.append(f"{polychoric:.0%} ({pearson:.0%})")
        print("|", " | ".join(cells), "|", flush=True)
