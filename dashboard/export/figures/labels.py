"""Places the labels inside a printed figure, so that none covers another. Lengths are in points."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ....engine.arrays import Floats
from .ruler import Ruler, sizes_from

_ANGLES, _RINGS = (
    grid.ravel()
    for grid in np.meshgrid(
        np.radians([0, 30, -30, 60, -60, 90, -90, 120, -120, 150, -150, 180]), [0.3, 1.2, 2.2, 3.4]
    )
)
"""Where a label may go: an angle from its preferred side, and a distance in lines of text."""
_COSTS = np.abs(_ANGLES) / 4 + _RINGS
_CROSSING_COST, _GAP, _FAR = 1.5, 1.0, 1.0
_ALONG = np.linspace(0, 1, 60)[:, None, None]


class Wanted(NamedTuple):
    """A label and the place that it names."""

    text: str
    x: float
    y: float
    colour: str
    side: float | None = None
    """The direction in which it would stand from its place, as an angle. With None it covers it."""
    is_optional: bool = False
    """It is one of a crowd, and is shown only if it has room beside its place."""
    is_pinned: bool = False
    """It names one point among many, so it needs a line unless it stands right beside that."""


class Placed(NamedTuple):
    wanted: Wanted
    x: float
    y: float
    """Those of its centre."""
    is_far: bool = False
    """Whether it needs a line back to its place."""


def placed_labels(
    labels: Sequence[Wanted],
    frame: tuple[float, float],
    arrows: Floats,
    largest: float,
    ruler: Ruler,
) -> tuple[list[Placed], float]:
    """Return the labels that find room in a frame, and the size of their type.

    The earlier labels choose first, and keep off the `arrows`, which are rows of x0, y0, x1 and y1.
    """
    best: tuple[list[Placed], float] = [], largest
    most = -1
    for size in sizes_from(largest)[:3]:
        found = _placed(labels, frame, arrows, size, ruler)
        if (count := sum(not label.wanted.is_optional for label in found)) > most:
            best, most = (found, size), count
        if count == sum(not label.is_optional for label in labels):
            break
    return best


def cell_labels(
    labels: Sequence[Wanted], cell: tuple[float, float], largest: float, ruler: Ruler
) -> tuple[list[Placed], float]:
    """Return the numbers of a heat map, and their size. Either all of them fit, or none is kept."""
    widest = max(ruler.width(label.text, 1) for label in labels)
    for size in sizes_from(largest):
        if size * widest + _GAP <= cell[0] and size <= cell[1]:
            return [Placed(label, label.x, label.y) for label in labels], size
    return [], largest


def _placed(
    labels: Sequence[Wanted], frame: tuple[float, float], arrows: Floats, size: float, ruler: Ruler
) -> list[Placed]:
    placed, boxes = [], np.empty((0, 4))
    on_arrows = (arrows[:, :2] + _ALONG * (arrows[:, 2:] - arrows[:, :2])).transpose(1, 0, 2)
    named = np.array([(each.x, each.y) for each in labels if each.side is not None]).reshape(-1, 2)
    for label in labels:
        half = np.array([ruler.width(label.text, size) / 2 + _GAP, 0.6 * size])
        if (2 * half > frame).any():
            continue
        centres, costs = _candidates(label, half, size)
        centres = centres.clip(half, frame - half)
        offsets = centres[:, None] - boxes[:, :2]
        is_taken = _within(offsets, half + boxes[:, 2:]).any(axis=1)
        if label.side is not None:
            crossed = _within(centres[:, None, None] - on_arrows, half).any(axis=2)
            covered = _within(centres[:, None] - named, half + _GAP)
            costs = costs + _CROSSING_COST * (crossed.sum(axis=1) + covered.sum(axis=1))
            is_taken |= label.is_optional & crossed.any(axis=1)
        if is_taken.all():
            continue
        centre = centres[np.where(is_taken, np.inf, costs).argmin()]
        boxes = np.vstack([boxes, [*centre, *half]])
        gaps = (np.abs(centre - (label.x, label.y)) - half).clip(0)
        is_far = np.hypot(*gaps) > _FAR * size or (label.is_pinned and gaps.all())
        placed.append(Placed(label, centre[0], centre[1], bool(is_far)))
    return placed


def _within(offsets: Floats, half: Floats) -> Any:
    """Return whether each pair of offsets lies in a box with this half width and half height."""
    return (np.abs(offsets) < half).all(axis=-1)


def _candidates(label: Wanted, half: Floats, size: float) -> tuple[Floats, Floats]:
    """Return the centres that a label may have, and the cost of each."""
    angles = _ANGLES + (np.pi / 2 if label.side is None else label.side)
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    offsets = size * _RINGS[:, None] * ways + half * (ways * (2, 1.2)).clip(-1, 1)
    if label.side is not None:
        is_allowed = (_RINGS < _FAR) | (not label.is_optional)
        return (offsets + (label.x, label.y))[is_allowed], _COSTS[is_allowed]
    offsets = np.vstack([(0, 0), offsets / 2, offsets])
    return offsets + (label.x, label.y), np.hypot(*offsets.T)
