"""How well the rules do: on rows that they have not seen, and over repeated samples."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log, pi, sqrt

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result
from ..errors import Refusal, quoted, require_positive
from ..progress import tracked
from ..rows import complete_rows, numbers
from ..sample import Column, Sample
from ..truths import NormalMixture
from .bandwidth import RULES, choose_bandwidth
from .cross_validation import is_scored
from .risk import best_bandwidth, integrated_risk
from .summary import mean_and_sd
from .support import UNBOUNDED, Support

_FOLDS, _FEWEST_ROWS, _MOST_ROWS_FOR_ALL_FOLDS, _MOST_TESTED = 5, 10, 50_000, 20_000


@dataclass(frozen=True, eq=False)
class _Split(Result):
    training: Sample
    tested: Floats
    weights: Floats


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Rows to fit on, and others to score by their mean log density: higher is better."""

    splits: tuple[_Split, ...]
    support: Support = UNBOUNDED

    @staticmethod
    def on(x: Column, fresh: ArrayLike) -> "HeldOut":
        """Fit on all of `x`, and score `fresh`."""
        tested = numbers(fresh, "fresh")
        tested = tested[complete_rows([tested], ["fresh"], least=1).kept]
        return HeldOut((_Split(Sample.of(x), tested, np.ones(len(tested))),))

    @staticmethod
    def folds(x: Column, *, support: Support = UNBOUNDED) -> "HeldOut":
        """Score each of five fixed random folds from the other four. Of many rows, one will do.

        The rows scored are those of likelihood cross-validation, which leaves out outliers.
        Estimates have the bounds and the scale of `support`, and are scored in the units of `x`.
        """
        sample = Sample.of(x)
        (scaled, _), splits = support.scaled(sample), []
        for fold in range(_FOLDS if sample.n <= _MOST_ROWS_FOR_ALL_FOLDS else 1):
            tested, others = (
                sample.shuffled[fold::_FOLDS][:_MOST_TESTED],
                np.ones(sample.n, dtype=bool),
            )
            others[tested] = False
            tested = tested[is_scored(scaled, scaled.x[tested])]
            if sample.n >= _FEWEST_ROWS and np.ptp(sample.x[others]) > 0:
                training = sample.subset(others, quick=True)
                splits.append(_Split(training, sample.x[tested], sample.weights[tested]))
        if not splits:
            raise Refusal(
                f"Held-out scores need at least {_FEWEST_ROWS} observations that vary, and "
                f"{quoted(sample.name)} has too few. Choose another column or view."
            )
        return HeldOut(tuple(splits), support)

    @property
    def count(self) -> int:
        """The number of rows scored."""
        return sum(len(split.tested) for split in self.splits)

    def score(self, bandwidth: float | str) -> float:
        """For a Gaussian kernel's bandwidth, or for a rule, which chooses afresh on each split."""
        return self._mean(self._logs(bandwidth))

    def is_dominated_by_outliers(self, bandwidth: float | str) -> bool:
        """Whether the worst hundredth of the rows drags that score down by over a quarter."""
        logs = self._logs(bandwidth)
        floor = np.quantile(np.concatenate(logs), 0.01, method="higher")
        return self._mean([part.clip(floor) for part in logs]) - self._mean(logs) > 0.25

    def _logs(self, bandwidth: float | str) -> list[Floats]:
        logs = []
        for split in self.splits:
            sample, bounds = self.support.scaled(split.training)
            h = (
                choose_bandwidth(sample, bandwidth, support=bounds).value
                if isinstance(bandwidth, str)
                else bandwidth
            )
            sample.require_bandwidth(h)
            at, slopes = split.tested, np.ones(len(split.tested))
            if scale := self.support.log:
                at, slopes = scale(at), scale.slope(at)
            heights = bounds.bumps(sample).log_heights(at[:, None], h)
            logs.append(heights + np.log(slopes) - log(sample.total * h * sqrt(2 * pi)))
        return logs

    def normal_score(self) -> float:
        """For a single normal, fitted by maximum likelihood."""
        logs = []
        for split in self.splits:
            mean, sd = mean_and_sd(split.training)
            sd *= sqrt(max(1 - 1 / split.training.effective_n, 1e-12))
            logs.append(-(((split.tested - mean) / sd) ** 2) / 2 - log(sd * sqrt(2 * pi)))
        return self._mean(logs)

    def _mean(self, logs: list[Floats]) -> float:
        weights = np.concatenate([split.weights for split in self.splits])
        return float(np.average(np.concatenate(logs), weights=weights))


@dataclass(frozen=True, eq=False)
class RuleComparison(Result):
    """What each of `RULES` chose, a row for each rule and a column for each sample."""

    bandwidths: Floats
    excess: Floats
    """By what share the MISE at each of those bandwidths exceeds the least."""

    @property
    def quartiles(self) -> Floats:
        """Of each rule's bandwidths: shape (3, rules)."""
        return np.quantile(self.bandwidths, [0.25, 0.5, 0.75], axis=1)

    @property
    def mean_excess(self) -> Floats:
        return self.excess.mean(axis=1)

    @property
    def worst_excess(self) -> Floats:
        return self.excess.max(axis=1)


def repeated_samples(truth: NormalMixture, n: int, count: int, seed: int) -> Iterator[Sample]:
    """Samples of n rows, each independent of the others and of `truth.draw(n, seed)`."""
    repeats = tracked(range(1, count + 1), "Drawing new samples")
    return (Sample(truth.draw(n, seed, repeat), quick=True) for repeat in repeats)


def rule_scatter(
    truth: NormalMixture, n: int, repeats: int, seed: int, kernel: str = "gaussian"
) -> RuleComparison:
    """Let every rule choose on each of many samples from the truth."""
    require_positive("repeats", repeats)
    samples = repeated_samples(truth, n, repeats, seed)
    chosen = np.transpose([[choose_bandwidth(s, r, kernel).value for r in RULES] for s in samples])
    mise = [integrated_risk(truth, n, by_rule, kernel).mise for by_rule in chosen]
    return RuleComparison(chosen, best_bandwidth(truth, n, kernel).excess(mise))
