"""One column, prepared once: blanks dropped, values sorted and ties pooled."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, evenly_picked, read_only
from .errors import Refusal, quoted, require_positive
from .extent import Extent, extent_of
from .rows import Rows, complete_rows, numbers, require_variation
from .summation import SumTree

_FAR_GRID_POINTS = 48


class Sample:
    """A column as the methods need it. Pass one in place of `x` to prepare it only once.

    `name` is used in messages. Rows without a value, or without a weight above zero, are dropped.

    >>> sample = Sample([3, 1, np.nan, 3])
    >>> sample.values, sample.mass, sample.rows.dropped
    (array([1., 3.]), array([1., 2.]), 1)
    """

    def __init__(self, x: ArrayLike, weights: ArrayLike | None = None, *, name: str = "x") -> None:
        columns, names = [numbers(x, name)], [name]
        if weights is not None:
            given = numbers(weights, "weights")
            if (given < 0).any():
                raise Refusal(f"Weights cannot be negative, and one is {np.nanmin(given):g}.")
            columns.append(np.where(given > 0, given, np.nan))
            names.append("weights")
        self.name = name
        self.rows: Rows = complete_rows(columns, names, least=2)
        self.x: Floats = read_only(columns[0][self.rows.kept])
        """The values of the rows used, in the order given."""
        self.weights: Floats = read_only(
            np.ones(len(self.x)) if weights is None else columns[1][self.rows.kept]
        )
        require_variation([self.x], [name])
        values, place = np.unique(self.x, return_inverse=True)
        self.values: Floats = read_only(values)
        """The distinct values, in rising order."""
        self.place = read_only(place)
        """For each row used, where its value stands in `values`."""
        self.mass: Floats = read_only(self.pool(self.weights))
        """The total weight at each distinct value."""

    @staticmethod
    def of(x: "Column") -> "Sample":
        """`x` itself if it is already prepared."""
        return x if isinstance(x, Sample) else Sample(x)

    def paired_with(self, y: ArrayLike, name: str = "y") -> tuple["Sample", Floats]:
        """This sample and `y`, both cut to the rows where `y` has a value too."""
        response = numbers(y, name)
        if len(response) != len(self.rows.kept):
            raise Refusal(
                f"{quoted(self.name, name)} differ in length ({len(self.rows.kept):,} and "
                f"{len(response):,}). Give one value a row."
            )
        kept = response[self.rows.kept]
        if not np.isnan(kept).any():
            return self, read_only(kept)
        x, weights = np.full((2, len(response)), np.nan)
        x[self.rows.kept], weights[self.rows.kept] = self.x, self.weights
        rows = complete_rows([x, response], [self.name, name], least=2)
        sample = Sample(np.where(rows.kept, x, np.nan), weights, name=self.name)
        return sample, read_only(response[rows.kept])

    def require_bandwidth(self, bandwidth: float) -> None:
        """Refuse a bandwidth so far from the scale of the values that no digits would be left."""
        require_positive("bandwidth", bandwidth)
        low, high = 1e-12 * np.ptp(self.extent.bulk), 1e9 * self.span
        if not low <= bandwidth <= high:
            raise Refusal(
                f"A bandwidth of {bandwidth:g} is out of all scale with {quoted(self.name)}, whose "
                f"range is {self.span:.3g}. Choose one nearer to that."
            )

    def pool(self, by_row: Floats) -> Floats:
        """Add up a quantity over the rows that share each distinct value."""
        return np.bincount(self.place, by_row).astype(np.float64, copy=False)

    @property
    def n(self) -> int:
        return len(self.x)

    @property
    def span(self) -> float:
        return float(self.values[-1] - self.values[0])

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
        return extent_of(self.x)

    @cached_property
    def median(self) -> float:
        return float(np.median(self.ordered))

    @cached_property
    def tree(self) -> SumTree:
        return SumTree(self.values)

    @cached_property
    def tree_masses(self) -> Floats:
        return read_only(self.tree.masses(self.mass))

    def grid(self, size: int) -> Floats:
        """About `size` points for drawing a curve: even over the bulk, closer where rows crowd."""
        parts = [
            np.linspace(*self.extent.bulk, size - size // 4),
            self.values[evenly_picked(len(self.values), size // 4)],
        ]
        if len(far := self.extent.far):
            parts.append(np.linspace(*self.extent.whole, _FAR_GRID_POINTS))
            parts.append(far[evenly_picked(len(far), _FAR_GRID_POINTS)])
        return read_only(np.unique(np.concatenate(parts)))


Column = ArrayLike | Sample
"""What the methods take as `x`: raw values, or a prepared sample."""
