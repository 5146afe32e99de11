"""How often MANOVA's tests reject a true null hypothesis. It prints the table in docs/manova.md."""

import argparse

import numpy as np
from threadpoolctl import threadpool_limits

from smoothlab import engine

LEVEL = 0.05


def one_way(sizes, sds, responses, *, turned=False, skewed=False, covariate=False):
    """Groups with equal means. `turned` makes a large sd in one response go with a small one."""

    def draw(random, test):
        groups = np.repeat(np.arange(len(sizes)), sizes)
        shape = len(groups), responses
        noise = random.exponential(size=shape) - 1 if skewed else random.normal(size=shape)
        powers = np.linspace(-1, 1, responses) if turned else 1
        y = noise * np.array(sds, dtype=float)[groups, None] ** powers
        x = random.normal(size=len(groups)) + groups / 2
        covariates = {"x": x} if covariate else None
        y += x[:, None] * covariate
        return engine.manova(y, groups, covariates=covariates, test=test), "group"

    return draw


def factorial(sizes, sds, responses):
    """The second of two factors has an effect, and the first is tested."""

    def draw(random, test):
        cells = np.repeat(np.arange(len(sizes)), sizes)
        y = random.normal(size=(len(cells), responses)) * np.array(sds)[cells, None]
        groups = {"a": cells // 2, "b": cells % 2}
        return engine.manova(y + groups["b"][:, None], groups, test=test), "a"

    return draw


def repeated(sizes, sds, occasions):
    """Each subject follows a random walk, and the groups have parallel profiles."""

    def draw(random, test):
        groups = np.repeat(np.arange(len(sizes)), sizes)
        steps = random.normal(size=(len(groups), occasions)) * np.array(sds)[groups, None]
        result = engine.repeated_measures(steps.cumsum(axis=1), groups, within="time", test=test)
        return result, "group:time"

    return draw


CASES = {
    "10, 40 | 1, 1 | 3": one_way([10, 40], [1, 1], 3),
    "10, 40 | 1.5, 1 | 3": one_way([10, 40], [1.5, 1], 3),
    "10, 40 | 3, 1 | 3": one_way([10, 40], [3, 1], 3),
    "6, 30 | 3, 1 | 4": one_way([6, 30], [3, 1], 4),
    "15, 60 | 2, 1 | 10": one_way([15, 60], [2, 1], 10),
    "10, 20, 40 | 1, 1, 1 | 3": one_way([10, 20, 40], [1, 1, 1], 3),
    "10, 20, 40 | 3, 1, 1 | 3": one_way([10, 20, 40], [3, 1, 1], 3),
    "10, 20, 40 | 1, 1, 3 | 3": one_way([10, 20, 40], [1, 1, 3], 3),
    "10, 20, 40 | 3, 1, 1/3 in one response, reversed in another | 4": one_way(
        [10, 20, 40], [3, 1, 1 / 3], 4, turned=True
    ),
    "10, 20, 40, with a covariate | 3, 1, 1 | 3": one_way(
        [10, 20, 40], [3, 1, 1], 3, covariate=True
    ),
    "8, 16, 30, 12, 20, 40 in a 3 × 2 design | 3, 2, 1, 2, 1, 1 | 3": factorial(
        [8, 16, 30, 12, 20, 40], [3, 2, 1, 2, 1, 1], 3
    ),
    "10, 20, 40, repeated measures | 3, 1, 1 | 4": repeated([10, 20, 40], [3, 1, 1], 4),
    "20, 20, 20 | 1, 1, 1 | 3": one_way([20, 20, 20], [1, 1, 1], 3),
    "20, 20, 20 | 1.5, 1, 1 | 3": one_way([20, 20, 20], [1.5, 1, 1], 3),
    "20, 20, 20 | 3, 1, 1 | 3": one_way([20, 20, 20], [3, 1, 1], 3),
    "4, 6, 9 | 3, 1, 1 | 3": one_way([4, 6, 9], [3, 1, 1], 3),
    "10, 12 | 3, 1 | 14": one_way([10, 12], [3, 1], 14),
    "2, 4, 4 | 3, 1, 1 | 3": one_way([2, 4, 4], [3, 1, 1], 3),
    "2, 2, 2, 3, 3, 4 in a 3 × 2 design | 3, 3, 1, 1, 1, 1 | 3": factorial(
        [2, 2, 2, 3, 3, 4], [3, 3, 1, 1, 1, 1], 3
    ),
    "10, 20, 40, exponential noise | 3, 1, 1 | 3": one_way([10, 20, 40], [3, 1, 1], 3, skewed=True),
}


def rejections(result, term):
    """Whether the term, any joint pair, and any pair on the first response is significant."""
    pairs = engine.pairwise_comparisons(result, term).pairs
    pairs = [pair for pair in pairs if pair.at == pairs[0].at]
    return (
        result.effects[term].test.p_value < LEVEL,
        min(pair.corrected_p_value for pair in pairs) < LEVEL,
        min(pair.differences.corrected_p_values[0] for pair in pairs) < LEVEL,
    )


def rates(draw, samples):
    """Return the rates of the classical test, a choice by Box's M, and the default's three."""
    found = []
    for seed in range(samples):
        result, term = draw(np.random.default_rng(seed), "auto")
        robust = result
        if not result.model.choice.is_robust:
            robust, _ = draw(np.random.default_rng(seed), "robust")
        tested = robust.effects[term]
        tested = getattr(tested, "multivariate", tested)
        classical, box_m = tested.tests["pillai"], result.model.box_m
        after_box_m = tested.test if box_m and box_m.test.p_value < LEVEL else classical
        others = classical.p_value < LEVEL, after_box_m.p_value < LEVEL
        found.append([*others, *rejections(result, term)])
    return np.mean(found, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=2000)
    samples = parser.parse_args().samples
    headings = ["Classical", "After Box's M", "Default", "Pairs, joint", "Pairs, one response"]
    print(f"| Group sizes | SDs | Responses | {' | '.join(headings)} |\n{'|---' * 8}|")
    with threadpool_limits(1):
        for name, draw in CASES.items():
            shares = " | ".join(f"{100 * rate:.1f}" for rate in rates(draw, samples))
            print(f"| {name} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
