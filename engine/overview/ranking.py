"""The pairs of a table's columns, ranked by how much a curve explains beyond a straight line."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from .. import summaries
from ..arrays import Floats, Indices, Mask, Result, stream
from ..errors import Refusal, quoted, require_choice
from ..frames import Table, as_categories, columns_of, is_date
from ..lazy import cached_property
from ..progress import tracked
from ..rows import numbers, require_same_length
from .fits import ResponseFits, fit_responses
from .scales import ColumnScale, column_scale

SCALES = ("auto", "linear")
FALSE_DISCOVERY_RATE, LEAST_GAIN = 0.05, 0.02
MOST_COLUMNS, MOST_ROWS = 200, 10_000
_MOST_ROWS_TIMES_PAIRS = 20_000_000
_POINTS_ON_A_CURVE, _PAIRS_PRINTED = 60, 10
_NEAR_COPY, _ENOUGH_VALUES = 0.9, 12


@dataclass(frozen=True)
class RankedPair:
    """What a line and a curve explain of `y`, from `x`. Both R² are adjusted for their df."""

    y: str
    x: str
    rows: int
    line_r2: float
    curve_r2: float
    gain: float
    """The curve's R² minus the line's."""
    df: float
    p_value: float
    """Of the test of a straight line, adjusted for all pairs by Benjamini and Hochberg's method."""
    curved: bool

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, eq=False)
class CurveRanking(Result):
    """A line and a curve for each ordered pair of columns. In a matrix, the row is y."""

    scales: Mapping[str, ColumnScale]
    times: Collection[str]
    """The columns that are not ranked as responses."""
    total_rows: int
    rows: Indices
    """The positions of the rows that were fitted."""
    sample: Floats
    """Their values on the `scales`, with NaN for outliers and missing values."""
    fits: Sequence[ResponseFits | None]
    """For each column as x. A constant column has none."""

    def __str__(self) -> str:
        pairs = self.ranked()[:_PAIRS_PRINTED]
        about = {
            "Columns": len(self.names),
            "Rows": f"{len(self.sample):,}" + (f" of {self.total_rows:,}" if self.sampled else ""),
            "Curved pairs": sum(pair.curved for pair in self.ranked()),
        }
        columns = {
            "Line R²": summaries.fixed([pair.line_r2 for pair in pairs]),
            "Curve R²": summaries.fixed([pair.curve_r2 for pair in pairs]),
            "p": summaries.p_values([pair.p_value for pair in pairs]),
            "Curved": ["yes" if pair.curved else "no" for pair in pairs],
        }
        labels = [f"{self.scales[pair.y].label} on {self.scales[pair.x].label}" for pair in pairs]
        heading = summaries.facts("Pairs ranked by curvature", about)
        return summaries.summary(heading, summaries.table("Pair", labels, columns) if pairs else "")

    @cached_property
    def names(self) -> list[str]:
        return list(self.scales)

    @property
    def sampled(self) -> bool:
        """Whether only a random sample of the rows was fitted."""
        return len(self.sample) < self.total_rows

    @cached_property
    def line_r2(self) -> Floats:
        return self._matrix("line_r2")

    @cached_property
    def curve_r2(self) -> Floats:
        return self._matrix("curve_r2")

    @cached_property
    def p_values(self) -> Floats:
        """Adjusted for the number of tests. A pair that was not tested has NaN."""
        p_values = np.where(self._is_ranked, self._matrix("p_value"), np.nan)
        tested = ~np.isnan(p_values)
        p_values[tested] = _benjamini_hochberg(p_values[tested])
        return p_values

    def ranked(self, least_gain: float = LEAST_GAIN, most: int | None = None) -> list[RankedPair]:
        """Return the curved pairs by their gain, and then the others by the line's R².

        A pair is curved if it fails the test of a straight line and gains at least `least_gain`.
        A line explains as much in both directions, so any other pair is listed only once.
        """
        curved = self.is_curved(least_gain)
        others = self._is_ranked & ~np.isnan(self.line_r2) & ~curved & ~curved.T
        others &= ~np.triu(others.T)
        gains = self.curve_r2 - self.line_r2
        places = np.vstack([_descending(gains, curved), _descending(self.line_r2, others)])
        return [self._pair(y, x, curved=bool(curved[y, x])) for y, x in places[:most]]

    def is_curved(self, least_gain: float = LEAST_GAIN) -> Mask:
        gains = self.curve_r2 - self.line_r2
        return (self.p_values < FALSE_DISCOVERY_RATE) & (gains >= least_gain)

    def values(self, name: str) -> Floats:
        """Return one column of the `sample`."""
        return self.sample[:, self.names.index(name)]

    def curve(self, y: str, x: str, *, straight: bool = False) -> tuple[Floats, Floats]:
        """Return points along a pair's curve, or its line, on the two columns' scales."""
        row, column = self.names.index(y), self.names.index(x)
        if not (fits := self.fits[column]) or np.isnan(fits.line_r2[row]):
            return np.empty(0), np.empty(0)
        shared = self.sample[~np.isnan(self.sample[:, row]), column]
        at = np.linspace(np.nanmin(shared), np.nanmax(shared), _POINTS_ON_A_CURVE)
        coefficients = (fits.line if straight else fits.curve)[row]
        functions = fits.basis.functions(_standardised(at, self.scales[x]))
        standard = coefficients[0] + functions[:, : len(coefficients) - 1] @ coefficients[1:]
        low, high = self.scales[y].bulk
        return at, (low + high) / 2 + (high - low) * standard

    def representative(self, count: int, first: Sequence[str] = ()) -> list[str]:
        """Choose some columns for a scatterplot matrix, and return them in the table's order.

        After the `first`, the most curved pair is taken. Each further column is the one that is
        most strongly related to any of those chosen, but for near copies of them.
        """
        chosen = [name for name in first if name in self.scales]
        chosen += [name for pair in self.ranked(most=1) for name in (pair.y, pair.x)]
        chosen = list(dict.fromkeys(chosen))[:count]
        explained = np.nan_to_num(np.where(self.is_curved(), self.curve_r2, self.line_r2))
        strengths = np.maximum(explained, explained.T).clip(0, 1)
        # A column with few values or few rows makes a poor panel.
        appeal = np.array([_appeal(column) for column in self.sample.T])
        while len(chosen) < min(count, len(self.names)):
            places = [self.names.index(name) for name in chosen]
            closest = strengths[:, places].max(axis=1, initial=0)
            scores = appeal * (0.1 + np.where(closest > _NEAR_COPY, 0.1, closest))
            scores[places] = -1
            chosen.append(self.names[int(scores.argmax())])
        return [name for name in self.names if name in chosen]

    @cached_property
    def _is_ranked(self) -> Mask:
        is_response = np.array([name not in self.times for name in self.names])
        return is_response[:, None] & ~np.eye(len(self.names), dtype=bool)

    def _matrix(self, field: str) -> Floats:
        unfitted = np.full(len(self.names), np.nan)
        return np.column_stack([getattr(fits, field, unfitted) for fits in self.fits])

    def _pair(self, y: int, x: int, *, curved: bool) -> RankedPair:
        fits = self.fits[x]
        assert fits
        line, curve = float(fits.line_r2[y]), float(fits.curve_r2[y])
        sizes = int(fits.rows[y]), line, curve, curve - line, float(fits.df[y])
        return RankedPair(self.names[y], self.names[x], *sizes, float(self.p_values[y, x]), curved)


def rank_curves(data: Table, scale: str = "auto", *, times: Collection[str] = ()) -> CurveRanking:
    """Rank the pairs of columns by how much more a curve explains than a straight line.

    Each column is fitted on each other one, by a line and by a penalised cubic spline whose
    smoothness REML chooses. A pair uses the rows that have both values, without extreme outliers.
    A large table is represented by a random sample of its rows, which is the same every time.

    Parameters
    ----------
    data : data frame, dictionary of columns, or array
        Up to 200 columns of numbers or dates. Columns of words are ignored.
    scale : str
        With "auto", a strongly skewed column is put on a log scale. With "linear", none is.
    times : collection of str
        Columns that are only predictors, and that keep a linear scale. Dates always are.

    Returns
    -------
    CurveRanking
        Its method `ranked` lists the pairs.

    Examples
    --------
    >>> x = np.linspace(-1, 1, 50)
    >>> [(pair.y, pair.x) for pair in rank_curves({"x": x, "square": x**2}).ranked()]
    [('square', 'x')]
    """
    require_choice("scale", scale, SCALES)
    given = {k: v for k, v in columns_of(data, "x").items() if as_categories(v) is None}
    if not 0 < len(given) <= MOST_COLUMNS:
        raise Refusal(
            f"An overview needs 1 to {MOST_COLUMNS} columns of numbers or dates, but the data have "
            f"{len(given):,}."
        )
    if unknown := [name for name in times if name not in given]:
        raise Refusal(f"The data have no column {quoted(*unknown)} of numbers or dates.")
    require_same_length(list(given.values()), list(given))
    times = {*times, *(name for name, column in given.items() if is_date(column))}
    total = len(next(iter(given.values())))
    rows, scales, columns = _sampled_rows(total, len(given)), {}, []
    for name in tracked(given, "Reading the columns"):
        values, may_log = numbers(given[name], name), scale == "auto" and name not in times
        scales[name] = own = column_scale(name, values, may_log=may_log)
        scaled = own(values[rows])
        columns.append(np.where(own.holds(scaled), scaled, np.nan))
    standard = np.column_stack(list(map(_standardised, columns, scales.values())))
    fits = [_fits_on(x, standard) for x in tracked(standard.T, "Fitting the curves")]
    return CurveRanking(scales, times, total, rows, np.column_stack(columns), fits)


def _sampled_rows(total: int, columns: int) -> Indices:
    most = min(MOST_ROWS, _MOST_ROWS_TIMES_PAIRS // columns**2)
    return np.arange(total) if total <= most else np.sort(stream(0, 0).permutation(total)[:most])


def _standardised(scaled: Floats, scale: ColumnScale) -> Floats:
    """Return values from -0.5 to 0.5, so that no result depends on a column's units or offset."""
    low, high = scale.bulk
    return (scaled - (low + high) / 2) / ((high - low) or 1)


def _fits_on(x: Floats, responses: Floats) -> ResponseFits | None:
    # Values that differ only by rounding must not get knots of their own.
    present = x[is_present := ~np.isnan(x)].round(9)
    varies = len(present) and present.min() < present.max()
    return fit_responses(present, responses[is_present]) if varies else None


def _descending(values: Floats, among: Mask) -> Indices:
    """Return the row and column of each chosen cell, with the largest value first."""
    return np.argwhere(among)[np.argsort(-values[among].round(12), kind="stable")]


def _appeal(column: Floats) -> float:
    present = column[~np.isnan(column)]
    return min(len(np.unique(present)) / _ENOUGH_VALUES, 1) * len(present) / len(column)


def _benjamini_hochberg(p_values: Floats) -> Floats:
    order = np.argsort(-p_values)
    scaled = p_values[order] * len(order) / np.arange(len(order), 0, -1)
    return np.minimum.accumulate(scaled)[np.argsort(order)]
