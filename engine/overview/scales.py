"""The scale on which a column is drawn and fitted in an overview, and its extreme outliers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Mask, Result
from ..extent import extent_of

_FEWEST_VALUES, _MOST_LOOKED_AT = 10, 10_000
_CROWDED_SHARE, _LONGER_TAIL = 0.25, 2


@dataclass(frozen=True, eq=False)
class ColumnScale(Result):
    """A linear or a log scale for one column. Call it with some values to put them on the scale."""

    name: str
    shift: int | None
    """The scale is log(shift + x). It is linear if this is None."""
    bulk: tuple[float, float]
    """The range of the values on this scale, without the extreme outliers."""
    outliers: int

    @property
    def is_log(self) -> bool:
        return self.shift is not None

    @property
    def label(self) -> str:
        return self.written(self.name)

    def written(self, name: str) -> str:
        """Return a name for the column on this scale, such as log(income)."""
        if self.shift is None:
            return name
        return f"log(1 + {name})" if self.shift else f"log({name})"

    def __call__(self, values: ArrayLike) -> Floats:
        return _on_scale(np.asarray(values, dtype=float), self.shift)

    def inverse(self, scaled: ArrayLike) -> Floats:
        scaled = np.asarray(scaled, dtype=float)
        return scaled if self.shift is None else np.exp(scaled) - self.shift

    def holds(self, scaled: Floats) -> Mask:
        """Whether each value is neither missing nor an extreme outlier."""
        return (self.bulk[0] <= scaled) & (scaled <= self.bulk[1])


def column_scale(name: str, values: Floats, *, may_log: bool) -> ColumnScale:
    """Choose a log scale for a strongly skewed column, and otherwise a linear one."""
    if not len(present := values[~np.isnan(values)]):
        return ColumnScale(name, None, (0.0, 0.0), 0)
    shift = _log_shift(present) if may_log else None
    extent = extent_of(_on_scale(present, shift))
    return ColumnScale(name, shift, extent.bulk, len(extent.outliers))


def _on_scale(values: Floats, shift: int | None) -> Floats:
    if shift is None:
        return values
    return np.log1p(values) if shift else np.log(values)


def _log_shift(present: Floats) -> int | None:
    """Return the shift of a logarithm that would spread out a crowded column, if there is one."""
    least, ordered = present.min(), np.sort(present[:: len(present) // _MOST_LOOKED_AT + 1])
    if least < 0 or len(np.unique(ordered)) < _FEWEST_VALUES:
        return None
    low, median, high = np.quantile(ordered, [0.1, 0.5, 0.9])
    shift, used = int(least == 0), _share_of_axis(ordered)
    is_skewed = used < _CROWDED_SHARE and high - median > _LONGER_TAIL * (median - low)
    is_helped = _share_of_axis(_on_scale(ordered, shift)) > max(1.5 * used, _CROWDED_SHARE)
    return shift if is_skewed and is_helped else None


def _share_of_axis(ordered: Floats) -> float:
    """Return the share of an axis that the lowest three quarters of the values would take.

    The axis ends before the highest 1% and the highest value, so that outliers do not decide.
    """
    end = ordered[min(int(0.99 * len(ordered)), len(ordered) - 2)]
    return float((np.quantile(ordered, 0.75) - ordered[0]) / ((end - ordered[0]) or np.inf))
