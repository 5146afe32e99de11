"""Sums of Gaussian bumps that are folded back at the bounds of each column.

The folded sum at a point is the plain sum at that point and at its mirror images in the bounds.
No mass is lost, and none lies beyond a bound.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import ceil, inf, isfinite

import numpy as np

from ..arrays import Floats, Indices
from .binning import REACH
from .bumps import FAINT, Bumps

Mirror = tuple[float, float]
"""A sign and an offset: the image of x is sign × x + offset."""


@dataclass(frozen=True)
class Interval:
    """A column's bounds, which may be infinite, and its least and greatest value."""

    lower: float
    upper: float
    least: float
    most: float

    def mirrors(self, reach: float) -> list[Mirror]:
        """Those in which bumps of this reach can be seen. The first leaves a point where it is."""
        found = [(1.0, 0.0)]
        if not (isfinite(self.lower) and isfinite(self.upper)):
            bounds = [bound for bound in (self.lower, self.upper) if isfinite(bound)]
            return found + [(-1.0, 2 * b) for b in bounds if self._gap(b) < reach]
        # Two mirrors that face each other repeat the interval without end.
        width = self.upper - self.lower
        for count in range(ceil(reach / width)):
            for near, far in ((self.lower, self.upper), (self.upper, self.lower)):
                if count * width + self._gap(near) < reach:
                    outward = near - far
                    flipped = (-1.0, 2 * near + count * outward)
                    found.append((1.0, (count + 1) * outward) if count % 2 else flipped)
        return found

    def _gap(self, bound: float) -> float:
        return min(abs(self.least - bound), abs(self.most - bound))


class Reflected:
    """`Bumps` within an interval for each column.

    The bumps may have coordinates of their own, in which the point z stands for the values
    `root` z + `centre` of the columns. Points that are asked about must lie within the bounds.
    """

    def __init__(
        self,
        bumps: Bumps,
        intervals: Sequence[Interval],
        root: Floats | None = None,
        centre: Floats | float = 0.0,
    ) -> None:
        self.bumps, self._intervals, self._centre = bumps, intervals, centre
        self._root = np.eye(len(intervals)) if root is None else root
        self._scales = np.linalg.norm(self._root, axis=1)
        self._inverse = np.linalg.inv(self._root / self._scales[:, None]) / self._scales

    def reaches_a_bound(self, sd: float) -> bool:
        return bool(self._mirrors(sd))

    def heights(self, at: Floats, sd: float) -> Floats:
        """The sum of the folded bumps at each row of `at`."""
        heights = self.bumps.heights(at, sd)
        for rows, images in self.images(at, sd):
            heights[rows] += self.bumps.heights(images, sd)
        return heights

    def own_heights(self, at: Floats, sd: float) -> Floats:
        """The height of a folded bump at its own point: 1 far from the bounds, and 2 on one."""
        heights = np.ones(len(at))
        for rows, images in self.images(at, sd):
            heights[rows] += np.exp(-(((images - at[rows]) / sd) ** 2).sum(axis=1) / 2)
        return heights

    def log_heights(self, at: Floats, sd: float, own: Floats | None = None) -> Floats:
        """As for `Bumps`. A point that leaves its own mass out leaves out its images too."""
        if not self.reaches_a_bound(sd):
            return self.bumps.log_heights(at, sd, own)
        direct, left_out = self.bumps.direct, np.zeros(len(at)) if own is None else own
        heights = self.heights(at, sd) - left_out * self.own_heights(at, sd)
        faint = heights < FAINT * np.maximum(left_out, direct.least_mass)
        logs = np.log(np.where(faint, 1, heights))
        if faint.any():
            lonely, left_out = at[faint], left_out[faint]
            exact = direct.log_sums(lonely, sd, left_out)
            for rows, images in self.images(lonely, sd, faint=True):
                mirrored = direct.log_sums(images, sd, left_out[rows], lonely[rows])
                exact[rows] = np.logaddexp(exact[rows], mirrored)
            logs[faint] = exact
        return logs

    def folded(self, at: Floats) -> Floats:
        """The points, with any that lie just past a bound mirrored back inside."""
        values = at @ self._root.T + self._centre
        lower, upper = np.transpose([(each.lower, each.upper) for each in self._intervals])
        return np.asarray(at + 2 * (values.clip(lower, upper) - values) @ self._inverse.T)

    def images(
        self, at: Floats, sd: float, *, faint: bool = False
    ) -> Iterator[tuple[Indices, Floats]]:
        """For each mirror: the rows whose images the bumps reach, and those images.

        Where the sum is `faint`, even images that are out of the bumps' usual reach matter.
        """
        if not (mirrors := self._mirrors(2 * sd if faint else sd)):
            return
        values = at @ self._root.T + self._centre
        reach = inf if faint else REACH * sd * self._scales
        least, most = np.transpose([(each.least, each.most) for each in self._intervals])
        for signs, offsets in mirrors:
            images = signs * values + offsets
            rows = np.flatnonzero(((images > least - reach) & (images < most + reach)).all(axis=1))
            if len(rows):
                yield rows, (images[rows] - self._centre) @ self._inverse.T

    def _mirrors(self, sd: float) -> list[Floats]:
        """Every combination of the columns' mirrors, as a row of signs and a row of offsets."""
        reaches = zip(self._intervals, REACH * sd * self._scales, strict=True)
        each = [interval.mirrors(reach) for interval, reach in reaches]
        return [np.transpose(combination) for combination in product(*each)][1:]


class ReflectedPairs:
    """`Bumps.pair_total` on a line, with each point paired with the others' images too."""

    def __init__(self, bumps: Bumps, interval: Interval) -> None:
        self._bumps, self._interval = bumps, interval
        self._with_images: dict[Mirror, Bumps] = {}

    def pair_total(self, sd: float, laplacians: int = 0) -> float:
        plain = self._bumps.pair_total(sd, laplacians)
        # Points and images together have the plain pairs twice, and the mixed pairs twice.
        mirrors = self._interval.mirrors(REACH * sd)[1:]
        mixed = (self._doubled(m).pair_total(sd, laplacians) / 2 - plain for m in mirrors)
        return plain + sum(mixed)

    def _doubled(self, mirror: Mirror) -> Bumps:
        if mirror not in self._with_images:
            (sign, offset), direct = mirror, self._bumps.direct
            points = np.vstack([direct.points, sign * direct.points + offset])
            self._with_images[mirror] = Bumps(points, np.tile(direct.mass, 2))
        return self._with_images[mirror]
