"""A local regression bound to its x: the sums for each window, and the results from them."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, Result, as_floats, blocks, evenly_picked, read_only
from ..errors import Notice, counted, quoted
from ..kernels import Kernel, kernel_named
from ..lazy import cached_property
from ..sample import Sample
from ..summation import EXACT_POINTS, QUERIES_AT_ONCE
from .anchors import fill_between, spaced_anchors
from .at_nodes import AtNodes
from .condensed import condensed
from .equivalent_kernel import EquivalentKernel
from .linear import Curve, Fit, Smoother
from .local_system import LocalSystem
from .loess_bins import LoessBins
from .moments import Bins, MomentSystem
from .selection import Tunable

_ANCHORS_PER_SD = 5
# How far, as a share of the curve's range, an anchor may lie off the line through its neighbours.
_CURVE_TOLERANCE = 6e-4
# Residuals steer the next robustness pass, so their errors would add up.
_ROBUST_TOLERANCE = 8e-5
# Knots start out close, so that few curves need more, and they serve every pass alike.
_KNOT_TOLERANCE = 5e-4
_WEIGHT_TOLERANCE = 0.05
_VISIBLE_SDS = 3
_MOST_KEPT_WINDOWS, _MOST_KEPT_ANCHORS = 256, 2048
_WINDOWS_AT_ONCE, _ROWS_AT_ONCE = 512, 16_384  # few enough to stay in the processor's cache
_MOST_DRAFT_ANCHORS = 4096
MANY_VALUES = 5000
"""With more distinct values than this, a search starts on drafts."""


@dataclass(frozen=True, eq=False)
class LocalWindow(Result):
    """The local fit at one point: its window, its polynomial and its kernel weights."""

    at: float
    bandwidth: float
    kernel: Kernel
    x: Floats
    polynomial: Floats

    def relative_weights(self, x: Floats) -> Floats:
        """Return the kernel at each x, as a fraction of its peak."""
        return self.kernel((x - self.at) / self.bandwidth) / self.kernel(0.0)


@dataclass(frozen=True)
class _Quantity:
    """The ways to compute a quantity from the local fits: an exact one, and any quicker one."""

    from_tree: Callable[[LocalSystem], Floats]
    from_moments: Callable[[MomentSystem], Floats] | None = None


OWN_WEIGHT = _Quantity(lambda system: system.own_weight, lambda system: system.own_weight)


class LocalFamily(Tunable):
    """Settings that fit a polynomial of `degree` around each point, weighted by `kernel`."""

    degree: int
    kernel: str

    @abstractmethod
    def bandwidths(self, sample: Sample, at: Floats) -> Floats:
        """Return the bandwidth at each point. With 0, only observations at the point count."""

    @property
    def is_continuous(self) -> bool:
        kernel = kernel_named(self.kernel)
        return bool(kernel(kernel.reach) < 1e-9)

    def without_a_row(self, sample: Sample) -> "LocalFamily":
        """Return settings whose window at a row is that of a refit without the row."""
        return self

    def bins(self, sample: Sample) -> Bins | None:
        """Return bins that give the sums in well-filled windows faster than the tree, if any do."""
        return None

    def bind(self, sample: Sample) -> "LocalSmoother":
        return LocalSmoother(self, sample)

    def bind_quickly(self, sample: Sample) -> "LocalSmoother":
        # Its sums use the nodes anyway. Its curve must not, since in a gap it hangs on a few rows.
        return self.bind(sample)


class LocalSmoother(Smoother[LocalFamily]):
    """A local regression on its x. `trust` holds robustness weights, which move no window."""

    def __init__(self, family: LocalFamily, sample: Sample, trust: Floats | None = None) -> None:
        super().__init__(family, sample)
        self._kernel = kernel_named(family.kernel)
        self._trust = trust
        self._latest: tuple[Floats, tuple[LocalSystem, Floats]] | None = None

    def trusting(self, trust: Floats) -> "LocalSmoother":
        """Return a smoother with the same windows and these robustness weights."""
        other = type(self)(self.family, self.sample, trust)
        other._bins, other._anchors = self._bins, self._anchors
        return other

    def draft_residuals(self, y: Floats) -> Floats:
        """Return approximate residuals, which are accurate enough for robustness weights."""
        if not isinstance(self._bins, LoessBins):
            return Fit(self, y).residuals
        sample, centred = self.sample, self.sample.response(y).centred
        curve = sample.at_rows(self._bins.between(self._at_anchors(self._fit_quantity(centred)[0])))
        return np.subtract(centred, curve, out=curve)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        sample = self.sample
        tied = sample.values if len(sample.values) < sample.n else sample.values[:1]
        ties = np.count_nonzero(self.family.bandwidths(sample, tied) == 0)
        message = (
            f"At {counted(int(ties), 'value')} of {quoted(sample.name)}, the window contains only "
            "tied observations, so the fit there is their mean. Increase the span to smooth more."
        )
        return (Notice("zero_width_window", message, (sample.name,)),) if ties else ()

    @cached_property
    def shares_work(self) -> bool:
        return len(self._anchors) < len(self.sample.values)

    @cached_property
    def at_nodes(self) -> AtNodes | None:
        on_nodes = None if self.is_robust else condensed(self.family, self.sample)
        return on_nodes.at_nodes if on_nodes else None

    def weights(self, at: ArrayLike) -> Floats:
        points, sample = as_floats(at), self.sample
        system, _ = self._solved(points, exact=True)
        index = sample.tree.value_indices(system.cover)
        by_value = np.zeros((len(points), max(len(sample.values), index.max(initial=0) + 1)))
        by_value[system.cover.query, index] = system.unit_weights
        by_value[system.gaps] = np.nan
        return np.asarray(by_value[:, sample.place] * self._row_weights)

    def equivalent_kernel(self, at: float) -> EquivalentKernel | None:
        if len(self.sample.values) <= MANY_VALUES:
            return super().equivalent_kernel(at)
        sample, (system, widths) = self.sample, self._system(as_floats(at))
        if system.gaps[0]:
            return None
        # Only the rows in the window are visited. The kernel decides about those on its edge.
        reach = self._kernel.outer_reach * widths[0] + 2 * np.spacing(abs(at))
        first, stop = np.searchsorted(
            sample.ordered, [at - reach, np.nextafter(at + reach, np.inf)]
        )
        x, near, weights = sample.ordered[first:stop], sample.order[first:stop], np.zeros(sample.n)
        for block in blocks(len(x), _ROWS_AT_ONCE):
            weights[near[block]] = system.weights_at((x[None, block] - at) / widths[0])[0]
        weights *= self._row_weights
        return EquivalentKernel(at, sample.x, weights, near)

    @property
    def is_robust(self) -> bool:
        return self._trust is not None

    @property
    def trust(self) -> Floats:
        """Each row's robustness weight, from 0 to 1."""
        return np.broadcast_to(1.0, self.sample.n) if self._trust is None else self._trust

    def unit_weights(self, at: Floats, places: Floats) -> Floats:
        system, widths = self._system(at)
        return system.weights_at((places - at[:, None]) / widths[:, None])

    def cell_weights(self, at: Floats) -> Floats:
        cells = self.sample.cells
        mass = np.add.reduceat(self._mass, cells.starts) if self.is_robust else cells.mass
        return self.unit_weights(at, cells.centres) * mass

    def matrix(self, most: int) -> tuple[Indices, Floats]:
        ranks, matrix = super().matrix(most)
        return ranks, matrix * self.trust[self.sample.order[ranks]]

    def window(self, y: Floats, at: float) -> LocalWindow:
        """Return the local polynomial at one point, over the part of its window that has weight."""
        system, widths = self._system(as_floats(at))
        reach = min(self._kernel.reach, _VISIBLE_SDS * self._kernel.sd)
        u, response = np.linspace(-reach, reach, 41), self.sample.response(y)
        sums = self._fit_quantity(response.centred)[1]()
        polynomial = response.level + system.polynomials_at(sums, u[None])[0]
        return LocalWindow(at, float(widths[0]), self._kernel, at + widths[0] * u, polynomial)

    def curve(self, y: Floats) -> Curve:
        read, sums = self._fit_quantity(y)

        def tolerance(known: Floats) -> float:
            share = _CURVE_TOLERANCE if self._trust is None else _ROBUST_TOLERANCE
            share = _KNOT_TOLERANCE if self._has_knots else share
            return share * float(np.fmax.reduce(known) - np.fmin.reduce(known))

        def predict(at: Floats) -> Floats:
            # Knots are as good as the lines between anchors, but a prediction keeps more digits.
            # Only cross-validation asks a condensed sample for many, and it needs no more.
            are_many = self.sample.is_condensed and len(at) > _WINDOWS_AT_ONCE
            is_from_tree = self._has_knots and not are_many
            return self._from_tree(read, at) if is_from_tree else self._evaluate(read, at)

        return Curve(
            lambda: self._at_values(read, tolerance),
            predict,
            lambda at: np.concatenate([s.slopes(sums()) / h for s, h in self._systems(at)]),
        )

    def weight_norms(self, at: ArrayLike) -> Floats:
        return self._evaluate(self._norms, as_floats(at))

    @cached_property
    def leverages(self) -> Floats:
        own = self._own_weights()[self.sample.place]
        return read_only(np.where(self._row_weights > 0, own, 0) * self._row_weights)

    def _own_weights(self) -> Floats:
        return self._weights_at_values(OWN_WEIGHT)

    @cached_property
    def variance_df(self) -> float:
        return float(self.sample.mass @ self._weights_at_values(self._norms))

    @property
    def held_out(self) -> "LocalSmoother":
        return self._widened or self

    @cached_property
    def _widened(self) -> "LocalSmoother | None":
        # A smoother that kept itself here would hold its arrays until the next garbage collection.
        family = self.family.without_a_row(self.sample)
        return None if family is self.family else type(self)(family, self.sample, self._trust)

    def _fit_quantity(self, y: Floats) -> tuple[_Quantity, Callable[[], Floats]]:
        """Return the ways to compute the fit to y, and the tree's sums. Each is computed lazily."""
        trusted = y if self._trust is None else self._trust * y
        sums = cache(lambda: self.sample.tree_sums(trusted))
        binned = cache(lambda bins: bins.binned(trusted, self.family.degree + 1))
        return _Quantity(lambda s: s.values(sums()), lambda s: s.values(binned(self._bins))), sums

    @property
    def _norms(self) -> _Quantity:
        return _Quantity(lambda system: system.norms(self._noise_masses))

    @cached_property
    def _row_weights(self) -> Floats:
        return self.sample.weights if self._trust is None else self.sample.weights * self._trust

    @cached_property
    def _mass(self) -> Floats:
        return self.sample.mass if self._trust is None else self.sample.sums(self._trust)

    @cached_property
    def _masses(self) -> Floats:
        sample = self.sample
        return sample.tree_masses if self._trust is None else sample.tree.masses(self._mass)

    @cached_property
    def _bins(self) -> Bins | None:
        return self.family.bins(self.sample)

    @property
    def _has_knots(self) -> bool:
        return isinstance(self._bins, LoessBins)

    @cached_property
    def _binned_masses(self) -> Floats:
        assert self._bins
        return self._bins.binned(self._trust, max(2 * self.family.degree + 1, 3))

    @cached_property
    def _anchors(self) -> Indices:
        values = self.sample.values
        # A kernel that ends in a jump makes the curve jump at every row, so each is solved.
        if len(values) <= EXACT_POINTS or not self.family.is_continuous:
            return np.arange(len(values))
        if isinstance(self._bins, LoessBins):
            return self._bins.knots
        return self._spaced_anchors()

    def _spaced_anchors(self) -> Indices:
        values = self.sample.values
        widths = positive_widths(self.family.bandwidths(self.sample, values), self.sample)
        return spaced_anchors(values, widths * self._kernel.sd / _ANCHORS_PER_SD)

    @cached_property
    def _noise_masses(self) -> Floats:
        if self._trust is None:
            return self._masses
        return self.sample.tree.masses(self.sample.pool(self._row_weights**2 / self.sample.weights))

    def _at_values(self, read: _Quantity, tolerance: Callable[[Floats], Floats | float]) -> Floats:
        """Return a quantity at every distinct x, interpolated from its values at the anchors."""
        known, evaluate = self._at_anchors(read), partial(self._evaluate, read)
        return fill_between(self.sample.values, self._anchors, known, evaluate, tolerance)

    def _weights_at_values(self, read: _Quantity) -> Floats:
        """Do `_at_values` for weights, which can be interpolated in any large sample."""
        values = self.sample.values
        if self.family.is_continuous or len(values) <= MANY_VALUES:
            return self._at_values(read, _weight_tolerance)
        anchors, evaluate = self._spaced_anchors(), partial(self._evaluate, read)
        return fill_between(values, anchors, evaluate(values[anchors]), evaluate, _weight_tolerance)

    def _at_anchors(self, read: _Quantity) -> Floats:
        at = self.sample.values[self._anchors]
        if len(at) > (QUERIES_AT_ONCE if read.from_moments and self._bins else _MOST_KEPT_ANCHORS):
            return self._evaluate(read, at)
        if read.from_moments and self._bins:
            return self._refined_by_tree(read.from_moments(self._anchor_moments), read, at)
        return read.from_tree(self._anchor_system)

    @cached_property
    def _anchor_system(self) -> LocalSystem:
        return self._system(self.sample.values[self._anchors])[0]

    @cached_property
    def _anchor_moments(self) -> MomentSystem:
        return self._moments(self.sample.values[self._anchors])

    def _moments(self, at: Floats) -> MomentSystem:
        assert self._bins
        return MomentSystem(self._bins.windows(at), self._binned_masses, self.family.degree)

    def _evaluate(self, read: _Quantity, at: Floats) -> Floats:
        if not (read.from_moments and self._bins):
            return self._from_tree(read, at)
        parts = [read.from_moments(self._moments(at[b])) for b in blocks(len(at), QUERIES_AT_ONCE)]
        return self._refined_by_tree(np.concatenate(parts), read, at)

    def _refined_by_tree(self, found: Floats, read: _Quantity, at: Floats) -> Floats:
        """Recompute from the tree the windows whose moments were too inaccurate."""
        if (unsound := np.isnan(found)).any():
            found[unsound] = self._from_tree(read, at[unsound])
        return found

    def _from_tree(self, read: _Quantity, at: Floats) -> Floats:
        return np.concatenate([read.from_tree(system) for system, _ in self._systems(at)])

    def _systems(self, at: Floats) -> Iterator[tuple[LocalSystem, Floats]]:
        return (self._system(at[block]) for block in blocks(len(at), _WINDOWS_AT_ONCE))

    def _system(self, at: Floats) -> tuple[LocalSystem, Floats]:
        """Return the solved system. It is cached, since a band needs it three times."""
        if (latest := self._latest) and np.array_equal(latest[0], at):
            return latest[1]
        solved = self._solved(at)
        self._latest = (at.copy(), solved) if len(at) <= _MOST_KEPT_WINDOWS else None
        return solved

    def _solved(self, at: Floats, *, exact: bool = False) -> tuple[LocalSystem, Floats]:
        sample = self.sample
        widths = positive_widths(self.family.bandwidths(sample, at), sample)
        cover = sample.tree.cover(at, widths, self._kernel, exact=exact)
        nearest = np.minimum(np.searchsorted(sample.values, at), len(sample.values) - 1)
        on_a_row = (sample.values[nearest] == at) & (self._mass[nearest] > 0)
        return LocalSystem(cover, self._kernel, self._masses, self.family.degree, on_a_row), widths


class LocalDraft(LocalSmoother):
    """An approximation for searches, interpolated linearly between a few thousand anchors."""

    @cached_property
    def _anchors(self) -> Indices:
        anchors = self._spaced_anchors()
        return anchors[evenly_picked(len(anchors), _MOST_DRAFT_ANCHORS)]

    def curve(self, y: Floats) -> Curve:
        exact, places = super().curve(y), self.sample.values[self._anchors]

        def predict(at: Floats) -> Floats:
            if len(at) <= max(len(places), _WINDOWS_AT_ONCE):
                return exact.predict(at)
            return np.interp(at, places, exact.predict(places))

        return replace(exact, predict=predict)

    def _weights_at_values(self, read: _Quantity) -> Floats:
        return self._at_values(read, _weight_tolerance)

    def _at_values(self, read: _Quantity, tolerance: Callable[[Floats], Floats | float]) -> Floats:
        values = self.sample.values
        return np.interp(values, values[self._anchors], self._at_anchors(read))


def positive_widths(widths: Floats, sample: Sample) -> Floats:
    """Replace zero widths by a positive width that is too small to reach another value."""
    return widths if widths.all() else np.where(widths > 0, widths, sample.resolution / 2)


def _weight_tolerance(known: Floats) -> Floats:
    # Weights are only ever added up, so their small ups and downs between anchors cancel.
    return _WEIGHT_TOLERANCE * known
