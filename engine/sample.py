"""One column, prepared once: missing values dropped, values sorted and ties pooled."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Indices, Mask, evenly_picked, read_only, sorting
from .cells import Cells
from .errors import Refusal, quoted, require_positive
from .extent import Extent, extent_of
from .frames import is_date
from .gaussian.bumps import Bumps
from .lazy import cached_property
from .response import Response
from .rows import RowsUsed, complete_rows, numbers, numbers_and_ends, require_variation
from .runs import RunLines, Runs
from .summation import SumTree

_OUTLIER_GRID_POINTS = 48
_GLANCED_AT, _MANY_ROWS = 4096, 65_536
_MOST_QUICK_ROWS_WITH_A_TREE = 20_000
_MOST_ROWS_UNCONDENSED = 50_000
_LEAST_WEIGHT = 1e-100  # the square of a smaller one would be lost


class Sample:
    """A column as the methods need it. Pass one in place of `x` to prepare it only once.

    `name` is used in messages. Rows without a value, or without a weight above zero, are dropped.
    With `quick`, Gaussian sums are binned even for a few rows, as suits a repeated experiment.

    >>> sample = Sample([3, 1, np.nan, 3])
    >>> sample.values, sample.mass, sample.rows.dropped
    (array([1., 3.]), array([1., 2.]), 1)
    """

    is_condensed = False

    def __init__(
        self,
        x: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        name: str = "x",
        weights_name: str = "weights",
        quick: bool = False,
    ) -> None:
        column, ends = numbers_and_ends(x, name)
        columns, names = [column], [name]
        if weights is not None:
            given = numbers(weights, weights_name)
            if (given < 0).any():
                raise Refusal(
                    f"Weights cannot be negative, but {quoted(weights_name)} contains "
                    f"{np.nanmin(given):g}. Choose other weights."
                )
            columns.append(np.where(given > _LEAST_WEIGHT, given, np.nan))
            names.append(weights_name)
        self.name, self.is_date, self._quick = name, is_date(x), quick
        self.rows: RowsUsed = complete_rows(columns, names, least=2)
        self.x: Floats = self._used(column)
        """The values of the rows used, in the order given."""
        self._weights = None if weights is None else self._used(columns[1])
        self._latest: Response | None = None
        self.ends = (float(self.x.min()), float(self.x.max())) if self.rows.dropped else ends
        """The least value and the greatest."""
        require_variation([np.array(self.ends)], [name])

    def _used(self, column: Floats) -> Floats:
        return read_only(column[self.rows.kept] if self.rows.dropped else column)

    @cached_property
    def weights(self) -> Floats:
        return read_only(np.ones(self.n)) if self._weights is None else self._weights

    @cached_property
    def values(self) -> Floats:
        """The distinct values, in rising order."""
        return self.ordered if self._opens.all() else read_only(self.ordered.compress(self._opens))

    @cached_property
    def place(self) -> Indices:
        """For each row used, where its value stands in `values`."""
        place = np.empty(self.n, dtype=np.intp)
        place[self._sorting] = self._opens.cumsum() - 1
        return read_only(place)

    @cached_property
    def mass(self) -> Floats:
        """The total weight at each distinct value."""
        if self._weights is not None:
            return read_only(self.pool(self._weights))
        return read_only(self.counts.astype(np.float64)) if self._has_ties else self.weights

    @cached_property
    def _sorting(self) -> Indices:
        return read_only(sorting(self.x))

    @cached_property
    def _opens(self) -> Mask:
        """Which of `ordered` differ from the one before."""
        return np.append(True, self.ordered[1:] != self.ordered[:-1])

    @property
    def _has_ties(self) -> bool:
        return len(self.values) < self.n

    @staticmethod
    def of(x: "Column") -> "Sample":
        """`x` itself if it is already prepared."""
        return x if isinstance(x, Sample) else Sample(x)

    def paired_with(self, y: ArrayLike, name: str = "y") -> tuple["Sample", Floats]:
        """This sample and `y`, both cut to the rows where `y` has a value too."""
        if (latest := self._latest) and latest.came_from(y):
            return self, latest.y
        response = numbers(y, name)
        if len(response) != len(self.rows.kept):
            raise Refusal(
                f"{quoted(self.name, name)} differ in length ({len(self.rows.kept):,} and "
                f"{len(response):,}). Give one value for each row."
            )
        kept = self._used(response)
        if not np.isnan(kept).any():
            self._latest = latest = Response(kept, self.weights)
            latest.remember(y, response)
            return self, kept
        x, weights = self.as_given(self.x), self.as_given(self.weights)
        rows = complete_rows([x, response], [self.name, name], least=2)
        sample = Sample(np.where(rows.kept, x, np.nan), weights, name=self.name)
        return sample.paired_with(response, name)

    def response(self, y: Floats) -> Response:
        """The y of the rows used, prepared; only once, if it is the one last paired."""
        latest = self._latest
        if latest and (y is latest.y or np.array_equal(y, latest.y)):
            return latest
        return Response(y, self.weights)

    def in_order(self) -> "Sample":
        """The rows used, rearranged by `order`. Many passes over them are quicker that way."""
        return _InOrder(self)

    def reweighted(self, factors: Floats) -> "Sample":
        """The same rows, with each one's weight multiplied by its factor."""
        return _Reweighted(self, self.weights * factors)

    def as_given(self, by_row: Floats) -> Floats:
        """A value for each row used, laid out over the rows given, with NaN for the others."""
        given = np.full(len(self.rows.kept), np.nan)
        given[self.rows.kept] = by_row
        return given

    def subset(self, rows: Indices | Mask, *, quick: bool = False) -> "Sample":
        """Some of the rows used, as a sample of their own."""
        return Sample(self.x[rows], self.weights[rows], name=self.name, quick=quick)

    def share_of(self, whole: "Sample") -> float:
        """This subset's part of the whole's weight, where subsets keep their rows' weights."""
        return self.total / whole.total

    def split(self, codes: Indices) -> list["Sample | None"]:
        """By a group number for each row used. A group whose values are all equal gives None."""
        groups = (codes == code for code in range(codes.max() + 1))
        return [
            self.subset(rows) if rows.any() and np.ptp(self.x[rows]) else None for rows in groups
        ]

    @cached_property
    def shuffled(self) -> Indices:
        """The rows used in a fixed random order, whatever order they came in."""
        return read_only(self.order[np.random.RandomState(0).permutation(self.n)])

    def small_subset(self, count: int) -> "Sample":
        """At least two rows from the bulk, not all equal. A larger count only adds rows."""
        return self.subset(self.small_subset_rows(count))

    def small_subset_rows(self, count: int) -> Indices:
        """The positions of `small_subset` among the rows used."""
        low, high = self.extent.bulk
        x = self.x[self.shuffled]
        rows = self.shuffled[(x >= low) & (x <= high)]
        other = np.argmax(self.x[rows] != self.x[rows[0]])
        return np.insert(np.delete(rows, other)[: count - 1], 1, rows[other])

    def require_bandwidth(self, bandwidth: float) -> None:
        """Refuse a bandwidth so far from the scale of the values that no digits would be left."""
        require_positive("bandwidth", bandwidth)
        low, high = 1e-12 * (self.extent.bulk[1] - self.extent.bulk[0]), 1e9 * self.span
        if not low <= bandwidth <= high:
            raise Refusal(
                f"A bandwidth of {bandwidth:g} is far too "
                f"{'large' if bandwidth > self.span else 'small'} for {quoted(self.name)}, whose "
                f"range is {self.span:.3g}. Choose a bandwidth closer to that range."
            )

    def pool(self, by_row: Floats) -> Floats:
        """Add up a quantity over the rows that share each distinct value."""
        return np.bincount(self.place, by_row).astype(np.float64, copy=False)

    def sums(self, by_row: Floats) -> Floats:
        """The same for weight times the quantity."""
        latest = self._latest
        if not (latest and latest.is_centred_in(by_row)):
            return self.pool(self._weighted(by_row))
        if latest.sums is None:
            latest.sums = read_only(self.pool(self._weighted(by_row)))
        return latest.sums

    def tree_sums(self, by_row: Floats) -> Floats:
        """Return the same sums, accumulated over the nodes of the tree."""
        latest = self._latest
        if not (latest and latest.is_centred_in(by_row)):
            return self.tree.masses(self.sums(by_row))
        if latest.tree_sums is None:
            latest.tree_sums = read_only(self.tree.masses(self.sums(by_row)))
        return latest.tree_sums

    def run_lines(self, by_row: Floats) -> RunLines:
        """Return the quantity's least-squares line within each of the `runs`."""
        latest = self._latest
        if not (latest and latest.is_centred_in(by_row)):
            return self.runs.lines(by_row, self.weights)
        latest.run_lines = latest.run_lines or self.runs.lines(by_row, self.weights)
        return latest.run_lines

    def _weighted(self, by_row: Floats) -> Floats:
        return by_row if self._weights is None else self._weights * by_row

    def at_rows(self, by_value: Floats) -> Floats:
        """A quantity of each distinct value, for each row used."""
        return by_value.take(self.place)

    def means(self, by_row: Floats) -> Floats:
        """A quantity's weighted mean over the rows that share each distinct value."""
        return self.sums(by_row) / self.mass

    @property
    def n(self) -> int:
        return len(self.x)

    @property
    def span(self) -> float:
        return self.ends[1] - self.ends[0]

    @cached_property
    def resolution(self) -> float:
        """The smallest gap between distinct values."""
        return float(np.diff(self.values).min())

    @cached_property
    def ordered(self) -> Floats:
        """The values of the rows used, in rising order, ties repeated."""
        return read_only(np.sort(self.x))

    @cached_property
    def extent(self) -> Extent:
        return extent_of(self.x, self.ends)

    @cached_property
    def median(self) -> float:
        return float(self.ordered[(self.n - 1) // 2 : self.n // 2 + 1].mean())

    @cached_property
    def is_weighted(self) -> bool:
        return self._weights is not None and bool(np.ptp(self._weights) > 0)

    @cached_property
    def total(self) -> float:
        return float(self.n if self._weights is None else self.mass.sum())

    @cached_property
    def effective_n(self) -> float:
        """Kish's effective sample size: this many equal weights give an equally precise mean."""
        return 1 / float(np.sum((self.weights / self.total) ** 2)) if self.is_weighted else self.n

    @cached_property
    def counts(self) -> Indices:
        """The number of rows at each distinct value."""
        return read_only(np.diff(np.flatnonzero(self._opens), append=self.n))

    @cached_property
    def order(self) -> Indices:
        """The rows used by rising value, and then weight, whatever order they came in."""
        if self.is_weighted and self._has_ties:
            return read_only(np.lexsort((self.weights, self.x)))
        return self._sorting

    @cached_property
    def mass_below(self) -> Floats:
        """The total weight below each distinct value, and lastly that of all."""
        return read_only(np.append(0, self.mass.cumsum()))

    @cached_property
    def cells(self) -> Cells:
        return Cells(self.values, self.mass, self.place, self.extent.bulk)

    @cached_property
    def runs(self) -> Runs:
        return Runs(self.values, self.mass, self.place, self.extent.bulk)

    @cached_property
    def condensed(self) -> "Sample | None":
        """The nodes of the `runs` as a sample of their own, if there are many rows."""
        pays = len(self.x) > _MOST_ROWS_UNCONDENSED
        return _Condensed(self) if pays and self.runs.are_sound else None

    @cached_property
    def bumps(self) -> Bumps:
        bumps_at = partial(Bumps, quick=self._quick, corners=np.array(self.ends)[:, None])
        if self.n > _MANY_ROWS and self._weights is None:
            # Pooling takes a sort, which is wasted where a glance finds hardly any ties.
            glance = self.x[np.random.default_rng(0).integers(self.n, size=_GLANCED_AT)]
            if len(np.unique(glance)) > 0.95 * _GLANCED_AT:
                return bumps_at(self.x[:, None], np.broadcast_to(1.0, self.n))
        return bumps_at(self.values[:, None], self.mass)

    @cached_property
    def tree(self) -> SumTree:
        return SumTree(self.values)

    @cached_property
    def tree_masses(self) -> Floats:
        return read_only(self.tree.masses(self.mass))

    def tree_and_masses(self) -> tuple[SumTree, Floats]:
        """Return both. A large `quick` sample is one of many, so it does not keep them."""
        if self._quick and self.n > _MOST_QUICK_ROWS_WITH_A_TREE:
            return (tree := SumTree(self.values)), tree.masses(self.mass)
        return self.tree, self.tree_masses

    def grid(self, size: int) -> Floats:
        """About `size` points for drawing a curve: even over the bulk, closer where rows crowd."""
        parts = [
            np.linspace(*self.extent.bulk, size - size // 4),
            self.values[evenly_picked(len(self.values), size // 4)],
        ]
        if len(far := self.extent.outliers):
            parts.append(np.linspace(*self.extent.whole, _OUTLIER_GRID_POINTS))
            parts.append(far[evenly_picked(len(far), _OUTLIER_GRID_POINTS)])
        return read_only(np.unique(np.concatenate(parts)))


class _InOrder(Sample):
    """Another sample's rows by rising value. It shares whatever their order does not affect."""

    def __init__(self, source: Sample) -> None:
        self._source, self._quick, self._latest = source, source._quick, None
        self.name, self.ends, self.rows = (
            source.name,
            source.ends,
            RowsUsed(np.ones(source.n, bool)),
        )
        self.x = self.ordered = source.ordered
        self.values, self.mass, self._opens = source.values, source.mass, source._opens
        self._weights = None if source._weights is None else source._weights[source.order]
        if self._weights is None:
            self.weights = source.weights

    def pool(self, by_row: Floats) -> Floats:
        return super().pool(by_row) if self._has_ties else by_row

    def at_rows(self, by_value: Floats) -> Floats:
        return super().at_rows(by_value) if self._has_ties else by_value

    @cached_property
    def place(self) -> Indices:
        return read_only(self._opens.cumsum() - 1)

    @cached_property
    def tree(self) -> SumTree:
        return self._source.tree

    @cached_property
    def tree_masses(self) -> Floats:
        return self._source.tree_masses


class _Condensed(Sample):
    """A weighted row for each node of another sample's runs.

    Its `n` and `ordered` are those of the other sample, so windows and knots keep their places.
    """

    is_condensed = True

    def __init__(self, source: Sample) -> None:
        self._quick, self._latest = source._quick, None
        self.name, self.ends, self.extent = source.name, source.ends, source.extent
        self.ordered, self.x = source.ordered, source.runs.nodes
        self.values, self.place = self.x, read_only(np.arange(len(self.x)))
        self._weights = self.mass = source.runs.node_mass
        self.condensed = None

    @property
    def n(self) -> int:
        return len(self.ordered)

    def pool(self, by_row: Floats) -> Floats:
        return by_row

    def at_rows(self, by_value: Floats) -> Floats:
        return by_value


class _Reweighted(Sample):
    """Another sample's rows under other weights. It shares whatever they do not affect."""

    def __init__(self, source: Sample, weights: Floats) -> None:
        self._source, self._quick, self._latest = source, source._quick, None
        self.name, self.ends, self.rows, self.x = source.name, source.ends, source.rows, source.x
        self.ordered, self.values, self._opens = source.ordered, source.values, source._opens
        self.place, self._sorting, self.extent = source.place, source._sorting, source.extent
        self._weights = read_only(weights)

    @cached_property
    def tree(self) -> SumTree:
        return self._source.tree


Column = ArrayLike | Sample
"""What the methods take as `x`: raw values, or a prepared sample."""
