"""A large sample's rows in a few thousand narrow runs along x, each summarised by two nodes.

The nodes and their masses are the run's two-point Gauss rule, so they sum any cubic exactly as
its rows would. With y on the run's least-squares line, they also give the same sums of y times
any line. A curve that is nearly straight across each run can therefore be fitted to the nodes,
and its residual sum of squares is that of the nodes plus that of the rows around the lines.
"""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Indices, Mask, Result, blocks, read_only

RUNS = 4096
"""A run has at most about one such part of the values, of their weight, and of their range."""
# Near an end a few rows can steer a fit, so a run has at most one such part of those beyond it.
_TAIL_RUNS = 16
_WIDEST_GAP = 1 / 3  # as a share of the run's width
_ROWS_AT_ONCE = 32_768  # few enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class RunLines(Result):
    """The least-squares line of a response within each run."""

    at_nodes: Floats
    squares: Floats
    """Each run's weighted sum of squared residuals around its line."""


class Runs:
    """Runs of neighbouring values. A run of one value has that value as its only node."""

    def __init__(
        self, values: Floats, mass: Floats, place: Indices, bulk: tuple[float, float]
    ) -> None:
        starts = np.flatnonzero(_opens(values, mass, bulk))
        sizes = np.diff(starts, append=len(values))
        self.mass: Floats = np.add.reduceat(mass, starts)
        offsets = values - values[starts].repeat(sizes)
        shift = np.add.reduceat(mass * offsets, starts) / self.mass
        offsets -= shift.repeat(sizes)
        # Each run's width is its unit, so that no power overflows or vanishes.
        widths = np.where(sizes > 1, values[starts + sizes - 1] - values[starts], 1)
        offsets /= widths.repeat(sizes)
        self._of_row = np.arange(len(starts)).repeat(sizes).take(place)
        self._offsets = offsets.take(place)

        squares = mass * offsets**2
        self._spread = np.where(sizes > 1, np.add.reduceat(squares, starts), 1)
        skew = np.add.reduceat(squares * offsets, starts) / (2 * self._spread)
        half = np.sqrt(skew**2 + self._spread / self.mass)
        counts = np.minimum(sizes, 2)
        self._last = counts.cumsum() - 1
        self._first = self._last - counts + 1
        self._of_node = run = np.arange(len(starts)).repeat(counts)
        side = np.zeros(len(run))
        side[self._last] += 1
        side[self._first] -= 1
        self._node_offsets = skew[run] + side * half[run]
        self.is_pooled: Mask = side != 0
        """Which nodes stand for several values."""
        beyond_first = shift[run] + self._node_offsets * widths[run]
        self.nodes: Floats = read_only(values[starts][run] + beyond_first)
        shares = np.where(self.is_pooled, (1 - side * (skew / half)[run]) / 2, 1)
        self.node_mass: Floats = read_only(self.mass[run] * shares)

    @property
    def are_sound(self) -> bool:
        """Whether rounding has kept the nodes apart, and has left each of them some mass."""
        return bool((np.diff(self.nodes) > 0).all() and (self.node_mass > 0).all())

    def lines(self, y: Floats, weights: Floats) -> RunLines:
        """Fit a line to the rows of each run."""
        weighted = weights * y
        levels = np.bincount(self._of_row, weighted) / self.mass
        weighted *= self._offsets
        slopes = np.bincount(self._of_row, weighted) / self._spread
        at_nodes = levels[self._of_node] + slopes[self._of_node] * self._node_offsets
        squares = self.squared_residuals(y, weights, at_nodes)
        return RunLines(at_nodes, np.bincount(self._of_row, squares).astype(np.float64, copy=False))

    def totals(self, by_node: Floats) -> Floats:
        """Add up a quantity over the nodes of each run."""
        return np.add.reduceat(by_node, self._first)

    def at_rows(self, by_run: Floats) -> Floats:
        return by_run.take(self._of_row)

    def squared_residuals(self, y: Floats, weights: Floats, at_nodes: Floats) -> Floats:
        """Return each row's weighted squared distance from the line through its run's nodes."""
        first, last = self._node_offsets[self._first], self._node_offsets[self._last]
        rises = at_nodes[self._last] - at_nodes[self._first]
        slopes = rises / np.where(last > first, last - first, 1)
        levels, squares = at_nodes[self._first] - slopes * first, np.empty(len(y))
        for rows in blocks(len(y), _ROWS_AT_ONCE):
            run = self._of_row[rows]
            residuals = y[rows] - levels.take(run) - slopes.take(run) * self._offsets[rows]
            np.multiply(residuals * residuals, weights[rows], out=squares[rows])
        return squares


def _opens(values: Floats, mass: Floats, bulk: tuple[float, float]) -> Mask:
    """Return which values begin a run."""
    count = len(values)
    opens = np.full(count + 1, count <= 2 * RUNS)
    if opens.all():
        return opens[:-1]
    # A step is the share of a run that lies between two neighbouring values.
    gaps = np.diff(values)
    steps = np.maximum(mass[1:], mass[:-1]) / mass.sum()
    np.maximum(steps, gaps / (values[-1] - values[0]), out=steps)
    in_bulk = slice(*np.searchsorted(values, bulk))
    np.maximum(steps[in_bulk], gaps[in_bulk] / (bulk[1] - bulk[0]), out=steps[in_bulk])
    steps *= RUNS
    steps.clip(RUNS / count, 1, out=steps)
    tail = np.minimum(_TAIL_RUNS / np.arange(1, _TAIL_RUNS * count // RUNS), 1)
    for end in (steps[: len(tail)], steps[: -len(tail) - 1 : -1]):
        np.maximum(end, tail, out=end)
    opens[1:-1] = (np.diff(np.floor(steps.cumsum()), prepend=0) > 0) | (steps == 1)
    opens[[0, -1]] = True

    edges = np.flatnonzero(opens)
    widths = values[edges[1:] - 1] - values[edges[:-1]]
    opens[1:-1] |= gaps > (_WIDEST_GAP * widths).repeat(np.diff(edges))[:-1]
    return opens[:-1]
