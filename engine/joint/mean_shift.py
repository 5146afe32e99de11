"""Mean shift: a point moves to the kernel-weighted mean of the rows, until it rests on a mode."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from ..arrays import Floats, Indices, Result
from ..errors import Notice
from ..gaussian.bumps import distinct_rows
from ..progress import checkpoint
from .estimate import JointDensity

# Lengths are in kernel sds.
AT_REST, _SAME_WALKER, SAME_MODE, _LONGEST_STRIDE, _LAST_SHOWN_STEP = 1e-6, 0.02, 0.2, 0.25, 2e-3
_MOST_STEPS, _MERGE_EVERY, _MOST_SHOWN_STEPS = 600, 4, 200
_FEW_MOVING = 0.02


@dataclass(frozen=True, eq=False)
class Modes(Result):
    """The modes that rows climb to, by falling number of rows."""

    places: Floats
    heights: Floats
    sizes: Indices
    labels: Indices
    """For each row that climbed, the position of its mode."""
    notices: tuple[Notice, ...]

    @property
    def shares(self) -> Floats:
        return self.sizes / len(self.labels)

    def position_of(self, summit: Floats, density: JointDensity) -> int | None:
        """Which of these modes the end of a climb is, if any."""
        apart = density.sphered.into(self.places) - density.sphered.into(summit)
        distances = np.linalg.norm(apart, axis=1) / density.factor
        return int(distances.argmin()) if distances.min() < SAME_MODE else None


def mean_shift(density: JointDensity, rows: Indices | None = None) -> Modes:
    """Let every row used climb, or only those at the positions `rows`.

    The points climb `density.plain`. A mean of the rows never passes a bound, and reflection would
    draw the modes that are near a bound onto it.
    """
    sphered = density.sphered
    ends, walker, settled = _climbed(
        density, sphered.points if rows is None else sphered.points[rows]
    )
    near = KDTree(ends).query_pairs(SAME_MODE * density.factor, output_type="ndarray")
    graph = coo_array((np.ones(len(near)), tuple(near.T)), shape=(len(ends), len(ends)))
    _, mode = connected_components(graph, directed=False)
    places = sphered.back(ends[np.unique(mode, return_index=True)[1]])
    sizes, heights = np.bincount(mode[walker]), density.plain(places)
    order = np.lexsort((-heights, -sizes))
    message = (
        "Mean shift did not converge for some observations, where the density is nearly flat. A "
        "mode may be counted twice."
    )
    notices = () if settled else (Notice("not_converged", message, density.cloud.names),)
    labels = np.argsort(order)[mode[walker]]
    return Modes(places[order], heights[order], sizes[order], labels, notices)


def climb(density: JointDensity, start: ArrayLike) -> Floats:
    """The places after each plain step from `start`, as rows. The last is the mode itself."""
    sphered, sd = density.sphered, density.factor
    path = [sphered.into(start)]
    for _ in range(_MOST_SHOWN_STEPS):
        shift = sphered.bumps.shifts(path[-1], sd)
        if np.linalg.norm(shift) < _LAST_SHOWN_STEP * sd:
            break
        path.append(path[-1] + shift)
    return sphered.back(np.vstack([*path, _climbed(density, path[-1])[0]]))


def _climbed(density: JointDensity, starts: Floats) -> tuple[Floats, Indices, bool]:
    """Where the walkers came to rest, which walker each start became, and whether all did.

    Plain steps crawl on a flat slope, so a walker lengthens them while they keep their direction.
    Walkers that meet go on as one.
    """
    sd, bumps = density.factor, density.sphered.bumps
    # Off the exact place, so that a row midway between two modes does not balance there.
    places = starts + 1e-3 * sd / np.arange(1, starts.shape[1] + 1) ** 0.5
    walker, last, gain = np.arange(len(starts)), np.zeros(starts.shape), np.ones(len(starts))
    moving = np.ones(len(starts), dtype=bool)
    for step in range(_MOST_STEPS):
        checkpoint()
        shift = bumps.shifts(places[moving], sd)
        length = np.linalg.norm(shift, axis=1) / sd
        onward = (shift * last[moving]).sum(axis=1) > 0
        longer = np.where(onward, 1.6 * gain[moving], gain[moving] / 3)
        gain[moving] = np.maximum(np.minimum(longer, _LONGEST_STRIDE / length.clip(1e-12)), 1)
        places[moving] += gain[moving, None] * shift
        last[moving], moving[moving] = shift, length > AT_REST
        # Sorting all the walkers does not pay for a few that still move.
        if (step % _MERGE_EVERY == 0 and moving.mean() > _FEW_MOVING) or not moving.any():
            kept, merged = distinct_rows(np.floor(places / (_SAME_WALKER * sd)), glance=False)
            places, last, gain, moving = places[kept], last[kept], gain[kept], moving[kept]
            walker = merged[walker]
        if not moving.any():
            break
    return places, walker, not moving.any()
