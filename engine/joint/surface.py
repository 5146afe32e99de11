"""A density of two columns on a mesh, and the heights whose contours enclose given shares."""

from dataclasses import dataclass
from math import ceil, hypot, pi

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import map_coordinates, spline_filter

from ..arrays import Floats, Mask, Result, as_floats, evenly_picked
from ..density.estimate import too_fine_to_draw
from ..errors import Notice, Refusal
from ..gaussian.reflection import Reflected
from ..lazy import cached_property
from .estimate import JointDensity

_POINTS_AN_SD, _FEWEST_POINTS, _MOST_POINTS = 3, 110, 360
_VISIBLE_SDS = 3.8
_COARSEST_CELL = 9  # in squared kernel sds
_MOST_OUTLIERS, _PROBES = 100, 16
_FAINTEST, _WIDEST_MIRROR_REACH = 1e-12, 12.0


@dataclass(frozen=True, eq=False)
class Mesh(Result):
    """Even axes in the kernel's own coordinates, and the places that they stand for.

    In the columns' units it is sheared, and so resolves even a thin, slanted ridge. Places that
    would lie beyond a bound are moved onto it, so that contours end there.
    """

    across: Floats
    up: Floats
    x: Floats
    y: Floats

    @cached_property
    def places(self) -> Floats:
        """The same places as rows of x and y."""
        return np.column_stack([self.x.ravel(), self.y.ravel()])


def mesh_over(density: JointDensity, margin: float = _VISIBLE_SDS) -> Mesh:
    """A mesh over the bulk of the rows, and `margin` kernel sds beyond."""
    sphered, sd = density.sphered, density.factor
    if density.cloud.dimensions != 2:
        raise Refusal("A surface can be drawn for two columns only.")
    axes, margins = [], (margin, margin * _mirror_reach(density))
    for low, high, beyond in zip(*sphered.bulk_box, margins, strict=True):
        needed = ceil(((high - low) / sd + 2 * beyond) * _POINTS_AN_SD)
        size = min(max(needed, _FEWEST_POINTS), _MOST_POINTS)
        axes.append(np.linspace(low - beyond * sd, high + beyond * sd, size))
    across, up = axes
    places = sphered.back(np.column_stack([each.ravel() for each in np.meshgrid(across, up)]))
    x, y = (
        values.reshape(len(up), -1).clip(support.lower, support.upper)
        for values, support in zip(places.T, density.supports, strict=True)
    )
    return Mesh(across, up, x, y)


def _mirror_reach(density: JointDensity) -> float:
    """How many times as far up the mesh a mirrored bump reaches, since it slants the other way."""
    if not density.bumps.reaches_a_bound(density.factor):
        return 1.0
    slant, width = density.sphered.root[1]
    return min(hypot(1, 2 * slant / width), _WIDEST_MIRROR_REACH)


def sums_on(mesh: Mesh, bumps: Reflected, density: JointDensity) -> Floats:
    """The heights of some of a density's bumps, at each place of its mesh."""
    sd = density.factor
    sums = bumps.bumps.on_mesh(mesh.across, mesh.up, sd)
    points, moved = density.sphered.into(mesh.places), _is_on_a_bound(mesh, density).ravel()
    if not bumps.reaches_a_bound(sd):
        if moved.any():
            sums[moved.reshape(sums.shape)] = bumps.heights(points[moved], sd)
        return sums
    # Mirror images lie between the places of the mesh. Interpolation is many times quicker than
    # new sums, and nearly exact on the logarithm, since that of one bump is a quadratic.
    logs = spline_filter(np.log(np.maximum(sums, _FAINTEST)), mode="nearest")
    start, end = np.array([[mesh.across[0], mesh.up[0]], [mesh.across[-1], mesh.up[-1]]])
    last = np.array(sums.shape[::-1]) - 1

    def between(points: Floats) -> Floats:
        cells = (points - start) / (end - start) * last
        on_mesh = ((cells > -0.5) & (cells < last + 0.5)).all(axis=1)
        found = np.zeros(len(points))
        read = map_coordinates(logs, cells[on_mesh].T[::-1], prefilter=False, mode="nearest")
        found[on_mesh] = np.minimum(np.exp(read), 1.1 * sums.max())
        return found

    folded = sums.flatten()
    folded[moved] = between(points[moved])
    for rows, images in bumps.images(points, sd):
        folded[rows] += between(images)
    return folded.reshape(sums.shape)


def _is_on_a_bound(mesh: Mesh, density: JointDensity) -> Mask:
    across, up = ([each.lower, each.upper] for each in density.supports)
    return np.isin(mesh.x, across) | np.isin(mesh.y, up)


def cell_areas(mesh: Mesh, density: JointDensity) -> Floats:
    """The area that each place stands for, in squared kernel sds. Beyond a bound it is 0."""
    width, height = density.factor * density.sphered.root.diagonal()
    x, y = density.sphered.on_scales(mesh.places).T.reshape(2, *mesh.x.shape)
    return np.asarray(np.gradient(x, axis=1) / width * np.gradient(y, axis=0) / height)


@dataclass(frozen=True, eq=False)
class DensitySurface(Result):
    """The estimate on a mesh. The region above each of `levels` holds that one of `shares`."""

    mesh: Mesh
    heights: Floats
    shares: Floats
    levels: Floats
    outlier_shares: Floats
    """The part of each share that lies around outliers, off the mesh."""
    notices: tuple[Notice, ...]

    def innermost(self, heights: ArrayLike) -> Floats:
        """The least of `shares` whose region takes in each height, or NaN if none does."""
        within = as_floats(heights)[:, None] >= self.levels
        return as_floats(np.fmin.reduce(np.where(within, self.shares, np.nan), axis=1))


def surface(density: JointDensity, shares: ArrayLike = (0.25, 0.5, 0.75, 0.95)) -> DensitySurface:
    """The smallest regions that hold these shares of the estimate's probability."""
    mesh, wanted = mesh_over(density), as_floats(shares)
    if not ((wanted > 0) & (wanted < 1)).all():
        raise Refusal("Each share must lie between 0 and 1.")
    sums, cells = sums_on(mesh, density.bumps, density), cell_areas(mesh, density)
    heights = sums * density.jacobian(mesh.places).reshape(sums.shape)
    far_heights, far_rows = _beyond(density, mesh)
    order = np.argsort(heights, axis=None)
    rising, far_heights = heights.take(order), np.sort(far_heights)
    slots = np.searchsorted(rising, far_heights)
    rows = np.insert((sums * cells).take(order) / (2 * pi), slots, far_rows)[::-1]
    falling = np.insert(rising, slots, far_heights)[::-1]
    levels = np.interp(wanted * rows.sum(), rows.cumsum() - rows / 2, falling)
    outlier_shares = (far_heights > levels[:, None]).sum(axis=1) * far_rows / rows.sum()
    scale = density.peak / density.cloud.n
    coarse = cells.max() > _COARSEST_CELL or not np.isclose(rows.sum(), density.cloud.n, rtol=0.03)
    notices = (too_fine_to_draw(*density.cloud.names),) if coarse else ()
    return DensitySurface(mesh, heights * scale, wanted, levels * scale, outlier_shares, notices)


def kernel_ellipse(density: JointDensity, centre: ArrayLike) -> Floats:
    """The ellipse one sd from a kernel's centre, as rows of x and y."""
    angles = np.linspace(0, 2 * pi, 49)
    circle = density.factor * np.column_stack([np.cos(angles), np.sin(angles)])
    return density.sphered.back(density.sphered.into(centre) + circle)


def _beyond(density: JointDensity, mesh: Mesh) -> tuple[Floats, float]:
    """Heights at places off the mesh that stand for the outliers' kernels, and the rows in each."""
    far = density.sphered.outlying_points
    if not len(far):
        return np.empty(0), 0.0
    picked = far[evenly_picked(len(far), _MOST_OUTLIERS)]
    # A sunflower spiral, whose places each stand for an equal part of a standard normal.
    turn = np.arange(_PROBES) + 0.5
    spiral = np.sqrt(-2 * np.log(turn / _PROBES)) * np.exp(1j * pi * (3 - 5**0.5) * turn)
    at = (picked[:, None] + density.factor * np.column_stack([spiral.real, spiral.imag])).reshape(
        -1, 2
    )
    low, high = (mesh.across[0], mesh.up[0]), (mesh.across[-1], mesh.up[-1])
    off = at[((at < low) | (at > high)).any(axis=1)]
    off = density.bumps.folded(off)
    heights = density.bumps.heights(off, density.factor)
    return heights * density.jacobian(density.sphered.back(off)), len(far) / len(at)
