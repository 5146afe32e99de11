"""Marks: what a view returns. They are plain data, cheap enough to make on every step."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ...engine.arrays import MS_A_DAY, Floats, Indices, Mask
from .theme import PROBE, Role

_PADDING = 0.04


def aligned(*columns: ArrayLike) -> tuple[Floats, ...]:
    """Return a mark's columns as arrays of one length. A single number is repeated."""
    return np.broadcast_arrays(*(np.atleast_1d(np.asarray(each, float)) for each in columns))


@dataclass(frozen=True, eq=False)
class Observations:
    """The rows of the table that a mark stands for. `observations.observed` makes one."""

    row_numbers: Indices
    """The number in the file of each observation, whether it is drawn or not."""
    drawn: Indices
    """The positions among `row_numbers` of the points that the mark holds, in its order."""
    draw: Callable[[Indices], "Mark"]
    """Returns the mark for the observations at any positions."""
    members: Indices | None = None
    """The positions that belong to this mark, if other marks draw the rest."""
    copies: int = 1
    """A mark that spans several panels holds all its `drawn` points once for each panel."""
    panel_at: Callable[[float, float], "Mark"] | None = None
    """For such a mark, it returns the mark of the one panel that is nearest to a place."""
    columns: tuple[str, ...] = ()
    """The columns of the table that a tooltip shows, if x and y are only places in a panel."""

    @property
    def numbers(self) -> Indices:
        """The number in the file of each drawn point."""
        numbers = self.row_numbers[self.drawn]
        return np.tile(numbers, self.copies) if self.copies > 1 else numbers

    @property
    def count(self) -> int:
        """How many observations the mark stands for."""
        return len(self.row_numbers if self.members is None else self.members)

    @property
    def positions(self) -> Indices:
        """The positions of all the observations that the mark stands for."""
        return np.arange(self.count) if self.members is None else self.members


@dataclass(frozen=True, eq=False)
class Mark:
    """One layer of a plot. With a `label`, it has an entry in the legend."""

    role: Role
    _: KW_ONLY
    label: str = ""
    revealed: bool = False
    """Points or segments that appear one by one, whenever the first of them moves."""
    draggable: bool = False
    """Points or rules that the pointer can grip, for the plot's `edits`."""
    observations: Observations | None = None
    """Which rows of the table it draws. Tooltips, the zoom and the selection work from this."""

    @property
    def is_probe(self) -> bool:
        """The rule that marks where a setting stands."""
        return isinstance(self, Rules) and self.role.colour == PROBE.colour


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """A curve. NaN leaves a gap."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    called: str = ""
    """The name of its height in a tooltip, if the `label` is not that."""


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
class Selected(Points):
    """Rings around the selected observations. The page adds them, so no view has to."""


@dataclass(frozen=True, eq=False)
class Bubbles(Mark):
    """Points, each with a size of its own."""

    x: ArrayLike
    y: ArrayLike
    size: ArrayLike


@dataclass(frozen=True)
class ShadeScale:
    """The number that a picture's value v stands for: `middle` + `full` × v ^ `power`, signed."""

    full: float
    middle: float = 0
    power: int = 1
    clipped_at: float = np.inf
    """A value of this size also stands for all the numbers beyond it."""


@dataclass(frozen=True, eq=False)
class Picture(Mark):
    """A large matrix of values between -1 and 1, over a rectangle.

    Its first row is the lowest, and NaN leaves a cell blank.
    """

    values: ArrayLike
    x: tuple[float, float]
    y: tuple[float, float]
    scale: ShadeScale = ShadeScale(1)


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
class Arrows(Segments):
    """The shafts, and then as many left and as many right strokes of their heads.

    The page draws the heads itself, so that they keep their size at any zoom.
    """

    @classmethod
    def to(cls, role: Role, x: ArrayLike, y: ArrayLike, head: float) -> "Arrows":
        """Return arrows from the origin to some tips, with heads of at most this length."""
        tips = np.asarray(x) + 1j * np.asarray(y)
        back = np.minimum(head, np.abs(tips) / 2) * np.exp(1j * np.angle(tips))
        starts = np.concatenate([0 * tips, tips - back * (1 + 0.4j), tips - back * (1 - 0.4j)])
        return cls(role, starts.real, starts.imag, np.tile(x, 3), np.tile(y, 3))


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
    numbers: ArrayLike | None = None
    """What the tooltips show, if the colour's value is not the cell's own number."""


@dataclass(frozen=True, eq=False)
class Labels(Mark):
    x: ArrayLike
    y: ArrayLike
    text: Sequence[str]
    anchor: Literal["middle", "bottom"] = "middle"


@dataclass(frozen=True, eq=False)
class Names(Labels):
    """Names for the ends of the first segments of the layer before, the most important first.

    The page finds a free place for each, at its own size and zoom. Other renderers use x and y,
    which are NaN for a name that has no room on a plot of the usual size.
    """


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
    slanted: bool = False
    """For ticks with names that would not fit side by side."""

    is_short: bool = False
    """It has room for only a few numbers."""

    @property
    def per_unit(self) -> int:
        """What the browser counts to one of the axis's units."""
        return MS_A_DAY if self.scale == "date" else 1

    def holds(self, places: Floats) -> Mask:
        return (self.low <= places) & (places <= self.high)

    def share(self, at: ArrayLike) -> Floats:
        """How far along the axis each place lies."""
        places, ends = np.asarray(at, dtype=float), np.array([self.low, self.high])
        if self.scale == "log":
            places, ends = np.log(places.clip(1e-300)), np.log(ends)
        return np.asarray((places - ends[0]) / (ends[1] - ends[0]))


@dataclass(frozen=True, eq=False)
class Targets:
    """Places that stand for values of a setting."""

    x: ArrayLike
    y: ArrayLike
    values: ArrayLike


Texts = Mapping[str, Sequence[str]]


@dataclass(frozen=True, eq=False)
class Edits:
    """What the hand does to a plot's marks, as the texts of the settings that it changes."""

    dragged: Callable[[int, float, float], Texts] | None = None
    """From the position of the handle, as `Plot.handle` gives it, and where it now is."""
    tapped: Callable[[float, float], Texts] | None = None


@dataclass(frozen=True)
class LabLink:
    """A way to another lab, which opens on the same table with these settings."""

    label: str
    lab: str
    fields: Texts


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
    edits: Edits | None = None
    bold: bool = False
    links: Sequence[Sequence[LabLink]] = ()
    """The labs that a click opens. They divide the plot into equal panels, by rows from the top."""
    caption: str = ""
    """Its title on paper, if the one on the screen is about the settings."""

    @property
    def takes_taps(self) -> bool:
        return bool(self.tap or self.tap_y or (self.edits and self.edits.tapped))

    def handle(self, index: int) -> int:
        """Return the position of a dragged point: among all observations, if it is one of them."""
        for mark in self.marks:
            if mark.draggable and mark.observations:
                drawn = mark.observations.drawn
                return int(drawn[min(max(index, 0), len(drawn) - 1)])
        return index

    def tapped(self, x: float, y: float) -> Mapping[str, float | Sequence[str]]:
        """Where a tap at this place moves each setting, or the texts that it gives them."""
        if self.edits and self.edits.tapped:
            return self.edits.tapped(x, y)
        if self.targets is None:
            return {name: at for name, at in ((self.tap, x), (self.tap_y, y)) if name}
        across = self.x.share(self.targets.x) - self.x.share(x)
        up = self.y.share(self.targets.y) - self.y.share(y)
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


def joined(curves: Sequence[tuple[ArrayLike, ArrayLike]]) -> tuple[Floats, Floats]:
    """Many curves as the x and y of one line with gaps."""
    x, y = ([np.append(curve[axis], np.nan) for curve in curves] for axis in (0, 1))
    return np.concatenate([np.empty(0), *x]), np.concatenate([np.empty(0), *y])
