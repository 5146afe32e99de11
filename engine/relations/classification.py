"""How well the responses predict the groups, by linear discriminant analysis."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices, Result, blocks
from ..summaries import facts, summary, table
from .manova import Manova

_CELLS_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class Classification(Result):
    """The group to which each observation is assigned when it is left out of the fit."""

    labels: tuple[str, ...]
    predicted: Indices
    """For each row used, a position among the `labels`."""
    counts: Indices
    """The true groups by the predicted groups."""

    def __str__(self) -> str:
        about = {"Correct": f"{self.accuracy:.1%}", "Largest group": f"{self.baseline:.1%}"}
        columns = zip(self.labels, self.counts.T.astype(str).tolist(), strict=True)
        by_group = table("True group", self.labels, dict(columns))
        return summary(facts("Leave-one-out classification", about), by_group)

    @property
    def accuracy(self) -> float:
        """The share of all the observations that are assigned to their own group."""
        return float(self.counts.trace() / self.counts.sum())

    @property
    def group_accuracies(self) -> Floats:
        return np.asarray(self.counts.diagonal() / self.counts.sum(axis=1))

    @property
    def baseline(self) -> float:
        """The accuracy of assigning every observation to the largest group."""
        return float(self.counts.sum(axis=1).max() / self.counts.sum())


def classify_left_out(result: Manova, term: str) -> Classification:
    """Classify each observation by a linear discriminant analysis of all the others.

    The groups are those of the `term`, and their shares of the observations are the priors. The
    responses are not adjusted for other terms, because that would use the group that is predicted.

    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("penguins").frame()
    >>> result = engine.manova(frame[["bill_length_mm", "bill_depth_mm"]], frame["species"])
    >>> engine.classify_left_out(result, "species")
    Leave-one-out classification
      Correct:       95.9%
      Largest group: 44.2%
    <BLANKLINE>
    True group  Adelie  Chinstrap  Gentoo
    Adelie         149          2       0
    Chinstrap        5         59       4
    Gentoo           0          3     120
    """
    groups, (sizes, means) = result.groups_of(term), result.group_means(term)
    means = means - result.means
    residuals = result.deviations - means[groups]
    sds = residuals.std(axis=0)
    whiten = np.linalg.inv(np.linalg.cholesky((residuals / sds).T @ (residuals / sds))) / sds
    centres, df = means @ whiten.T, len(groups) - len(sizes) - 1
    between = ((centres[:, None] - centres) ** 2).sum(axis=2)

    predicted = np.empty_like(groups)
    for rows in blocks(len(groups), _CELLS_AT_ONCE // len(sizes)):
        own, errors = groups[rows], residuals[rows] @ whiten.T
        each, squares = np.arange(len(own)), (errors**2).sum(axis=1, keepdims=True)
        towards = errors @ centres.T
        products = squares + towards[each, own, None] - towards
        # Leaving a row out moves its group's mean and changes the scatter matrix by rank one.
        inflation = (sizes / np.maximum(sizes - 1, 1))[own, None]
        remaining = np.maximum(1 - inflation * squares, 1e-12)
        distances = 2 * products - squares + between[own] + inflation * products**2 / remaining
        to_own = (inflation**2 * squares / remaining)[:, 0]
        distances[each, own] = np.where(sizes[own] > 1, to_own, np.inf)
        scale = np.maximum(df + (sizes[own, None] == 1), 1)
        predicted[rows] = (scale * distances - 2 * np.log(sizes)).argmin(axis=1)
    counts = np.bincount(groups * len(sizes) + predicted, minlength=len(sizes) ** 2)
    return Classification(result.effects[term].labels, predicted, counts.reshape(len(sizes), -1))
