"""A density for each class, and Bayes' rule between them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from ..arrays import Floats, Indices, Result, as_floats, read_only
from ..errors import Refusal
from ..gaussian.bumps import FAINT, Bumps, distinct_rows
from ..gaussian.reflection import Reflected
from ..lazy import cached_property
from .cloud import Sphered
from .estimate import JointDensity
from .surface import Mesh, cell_areas, mesh_over, sums_on

# Regions are drawn out to where all the bumps together are as low as one is at this many sds.
_DRAWN_SDS = 5.5


class Classes:
    """A sphered cloud split by class. `codes` numbers the class of each row used, from 0."""

    def __init__(self, sphered: Sphered, codes: ArrayLike) -> None:
        self.sphered, self.codes = sphered, read_only(np.array(codes, dtype=np.intp))
        if self.codes.shape != (sphered.cloud.n,) or self.codes.min() < 0:
            raise Refusal("Each row used needs a class number, and class numbers start at 0.")
        self.sizes: Indices = read_only(np.bincount(self.codes))
        if len(self.sizes) < 2 or not self.sizes.all():
            raise Refusal("Bayes' rule needs at least two classes, each with an observation.")
        self.bumps = [
            Bumps.of_rows(sphered.points[self.codes == k]) for k in range(len(self.sizes))
        ]
        self.distinct = distinct_rows(np.column_stack([sphered.points, self.codes]))

    @property
    def priors(self) -> Floats:
        return self.sizes / len(self.codes)


@dataclass(frozen=True, eq=False)
class DecisionRegions(Result):
    """For each class, on a mesh: its density, and a lead that is above 0 where it is chosen."""

    mesh: Mesh
    densities: Floats
    margins: Floats
    boundary_margins: Floats
    """The leads where any class is chosen, and NaN elsewhere: their zeros are the boundary."""
    median_levels: Floats
    """The height whose contour encloses half of each class's density."""


@dataclass(frozen=True, eq=False)
class Classifier(Result):
    """All classes share one kernel, and their priors are their shares of the rows.

    Prior times density is then in proportion to the sum of a class's bumps.
    """

    classes: Classes
    factor: float

    @cached_property
    def pooled(self) -> JointDensity:
        """The class densities mixed by their priors."""
        return JointDensity(self.classes.sphered, self.factor)

    @cached_property
    def _bumps(self) -> list[Reflected]:
        return [self.pooled.reflect(bumps) for bumps in self.classes.bumps]

    def densities(self, at: ArrayLike) -> Floats:
        """Each class's density: a row for each point, a column for each class."""
        heights = np.exp(self._log_heights(at)) * self.pooled.jacobian(at)[:, None]
        return heights * self.pooled.peak / self.classes.sizes

    def posteriors(self, at: ArrayLike) -> Floats:
        """Each class's probability: a row for each point, a column for each class."""
        return softmax(self._log_heights(at), axis=1)

    def _log_heights(self, at: ArrayLike) -> Floats:
        points = self.pooled.sphered.into(at)
        return np.transpose([b.log_heights(points, self.factor) for b in self._bumps])

    @cached_property
    def leave_one_out(self) -> Indices:
        """The class that the other rows choose for each row."""
        return read_only(self._left_out_odds.argmax(axis=0)[self.classes.distinct[1]])

    @property
    def leave_one_out_posteriors(self) -> Floats:
        """Each class's probability (across) for each row (down), by the other rows."""
        odds = self._left_out_odds
        return as_floats((odds / odds.sum(axis=0)).T[self.classes.distinct[1]])

    @cached_property
    def _left_out_odds(self) -> Floats:
        """In proportion to those probabilities: classes by distinct rows."""
        firsts, bumps = self.classes.distinct[0], self._bumps
        points, codes = self.pooled.sphered.points[firsts], self.classes.codes[firsts]
        own = (codes == np.arange(len(bumps))[:, None]).astype(np.float64)
        scores = np.array([b.heights(points, self.factor) for b in bumps])
        scores -= own * bumps[0].own_heights(points, self.factor)
        if (faint := scores.max(axis=0) < FAINT).any():
            for k, b in enumerate(bumps):
                scores[k, faint] = b.log_heights(points[faint], self.factor, own[k, faint])
            scores[:, faint] = softmax(scores[:, faint], axis=0)
        return read_only(np.maximum(scores, 0))

    @cached_property
    def confusion(self) -> Indices:
        """Rows by their own class (down) and their leave-one-out class (across)."""
        count = len(self.classes.sizes)
        cells = self.classes.codes * count + self.leave_one_out
        return read_only(np.bincount(cells, minlength=count * count).reshape(count, count))

    @property
    def confusion_shares(self) -> Floats:
        """The same, as shares of each row's own class."""
        return self.confusion / self.classes.sizes[:, None]

    @property
    def class_errors(self) -> Floats:
        return 1 - self.confusion_shares.diagonal()

    @property
    def misclassified(self) -> int:
        return len(self.leave_one_out) - int(self.confusion.trace())

    @property
    def error(self) -> float:
        """The share of the rows that leave-one-out puts in a wrong class."""
        return self.misclassified / len(self.leave_one_out)

    @property
    def baseline_error(self) -> float:
        """The error of always choosing the largest class."""
        return float(1 - self.classes.priors.max())

    def regions(self) -> DecisionRegions:
        """In the plane, where each class is chosen. Far from every row, none is."""
        mesh = mesh_over(self.pooled, margin=_DRAWN_SDS + 1.5)
        sums = np.array([sums_on(mesh, bumps, self.pooled) for bumps in self._bumps])
        floor = -(_DRAWN_SDS**2) / 2
        logs = np.log(np.maximum(sums, np.exp(floor - 3)))
        second, first = np.partition(logs, -2, axis=0)[-2:]
        over_rival = logs - np.where(logs == first, second, first)
        leads, boundary_margins = (
            np.minimum(over_rival, first - floor),
            np.where(first > floor, over_rival, np.nan),
        )
        on_scales = sums * (self.pooled.peak / self.classes.sizes)[:, None, None]
        densities = on_scales * self.pooled.jacobian(mesh.places).reshape(mesh.x.shape)
        masses = on_scales * cell_areas(mesh, self.pooled)
        halves = np.array([_half_level(*each) for each in zip(densities, masses, strict=True)])
        return DecisionRegions(mesh, densities, leads, boundary_margins, halves)


def _half_level(heights: Floats, masses: Floats) -> float:
    """The height above which half of the mass on a mesh lies."""
    falling = np.argsort(-heights, axis=None)
    mass = masses.take(falling).cumsum()
    return float(heights.take(falling[np.searchsorted(mass, mass[-1] / 2)]))
