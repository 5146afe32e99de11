"""Marks: what a view returns. They are plain data, cheap enough to make on every step."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .theme import Role

_PADDING = 0.04


@dataclass(frozen=True, eq=False)
class Mark:
    """One layer of a plot. With a `label`, it has an entry in the legend."""

    role: Role
    _: KW_ONLY
    label: str = ""
    revealed: bool = False
    """Points or segments that appear one by one, whenever the first of them moves."""


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """A curve. NaN leaves a gap."""

    x: ArrayLike
    y: ArrayLike


@dataclass(frozen=True, eq=False)
class Band(Mark):
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike


@dataclass(frozen=True, eq=False)
class Points(Mark):
    x: ArrayLike
    y: ArrayLike
    size: float = 8
    opacity: float = 1


@dataclass(frozen=True, eq=False)
class Members(Points):
    """Points in the colours of their groups. Groups past the last colour take the role's."""

    group: ArrayLike = 0


@dataclass(frozen=True, eq=False)
class Region(Mark):
    """A filled polygon, which ends where it starts."""

    x: ArrayLike
    y: ArrayLike


@dataclass(frozen=True, eq=False)
class Rules(Mark):
    """Vertical lines across the whole plot."""

    x: ArrayLike


@dataclass(frozen=True, eq=False)
class Levels(Mark):
    """Horizontal lines across the whole plot."""

    y: ArrayLike


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    left: ArrayLike
    bottom: ArrayLike
    right: ArrayLike
    top: ArrayLike


@dataclass(frozen=True, eq=False)
class Heatmap(Mark):
    """Unit squares around (x, y), coloured by a value between -1 and 1."""

    x: ArrayLike
    y: ArrayLike
    value: ArrayLike
    opacity: ArrayLike


@dataclass(frozen=True, eq=False)
class Labels(Mark):
    x: ArrayLike
    y: ArrayLike
    text: Sequence[str]
    anchor: Literal["middle", "bottom"] = "middle"


@dataclass(frozen=True)
class Axis:
    """The range that an axis must show. A live plot may show more, in order to hold still."""

    label: str
    low: float
    high: float
    scale: Literal["linear", "log", "date", "percent"] = "linear"
    """On a date axis, positions are days since 1970-01-01."""
    ticks: tuple[tuple[float, str], ...] | None = None
    fixed: bool = False
    """Show exactly this range, on every step."""
    link: str = ""
    """Axes with the same link zoom together."""


@dataclass(frozen=True, eq=False)
class Targets:
    """Places that stand for values of a setting."""

    x: ArrayLike
    y: ArrayLike
    values: ArrayLike


@dataclass(frozen=True, eq=False)
class Plot:
    """Marks on two axes. `name` is the plot's place in the view's layout."""

    name: str
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    tap: str = ""
    """The setting that a tap moves to its x."""
    square: bool = False
    tap_y: str = ""
    """The setting that a tap moves to its y."""
    targets: Targets | None = None
    """With these, a tap moves `tap` to the value of the nearest."""

    def tapped(self, x: float, y: float) -> dict[str, float]:
        """Where a tap at this place moves each setting."""
        if self.targets is None:
            return {name: at for name, at in ((self.tap, x), (self.tap_y, y)) if name}
        across = np.subtract(self.targets.x, x) / (self.x.high - self.x.low)
        up = np.subtract(self.targets.y, y) / (self.y.high - self.y.low)
        return {self.tap: float(np.asarray(self.targets.values)[np.hypot(across, up).argmin()])}


def limits(*values: ArrayLike, log: bool = False) -> tuple[float, float]:
    """A padded range around all the finite values."""
    pooled = np.concatenate([np.ravel(np.asarray(part, dtype=float)) for part in values])
    pooled = np.log(pooled[pooled > 0]) if log else pooled
    pooled = pooled[np.isfinite(pooled)]
    low, high = (float(pooled.min()), float(pooled.max())) if len(pooled) else (0.0, 1.0)
    margin = _PADDING * (high - low) or _PADDING * abs(high) or 1.0
    if log:
        return float(np.exp(low - margin)), float(np.exp(high + margin))
    return low - margin, high + margin


def from_zero(*values: ArrayLike) -> tuple[float, float]:
    """A range from zero to a little above the largest finite value."""
    return 0.0, limits(0, *values)[1]


def joined(curves: Sequence[tuple[ArrayLike, ArrayLike]]) -> tuple[ArrayLike, ArrayLike]:
    """Many curves as the x and y of one line with gaps."""
    x, y = ([np.append(curve[axis], np.nan) for curve in curves] for axis in (0, 1))
    return np.concatenate(x), np.concatenate(y)
