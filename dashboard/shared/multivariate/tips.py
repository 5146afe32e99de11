"""Names for the tips of arrows and for points, clear of each other and of the arrows."""

from collections.abc import Sequence

import numpy as np

from ....engine.arrays import Floats
from ...plots import theme
from ...plots.arranging import CIRCLE_VIEW, LETTER_WIDTH, LINE_HEIGHT, cut_apart, shortened
from ...plots.marks import Labels, Mark, Names, Segments

_MOST_TIPS, _MOST_LONG_NAMES, _MOST_AVOIDED, _GAP = 12, 7, 40, 0.035
# A label's possible places: an angle from its arrow's direction, and a distance from the tip.
_ANGLES, _STEPS = (
    grid.ravel() for grid in np.meshgrid(np.radians([0, 35, -35, 70, -70, 110, -110]), [1, 2.5])
)
_PLACE_COSTS = np.abs(_ANGLES) / 4 + (_STEPS - 1) / 3
_OVERLAP_COST = 8
"""The cost of covering another label. Covering an arrow costs 1."""


def tip_labels(
    tips: Floats, names: Sequence[str], room: float = 1, least: float = 0, most: int = _MOST_TIPS
) -> Labels:
    """Return labels for the longest arrows in a unit circle, if they are at least `least` long.

    The longest chooses its place first. On a small plot, the names need more `room`. After the
    first dozen, a name that would cover another gets the place NaN.
    """
    lengths = np.hypot(*tips.T)
    order = np.argsort(-lengths, kind="stable")
    named = order[: min(most, int((lengths >= least).sum()))]
    texts = cut_apart([names[j] for j in named], 22 if len(named) <= _MOST_LONG_NAMES else 12)
    half_x = room * LETTER_WIDTH / 2 * np.array([len(text) + 0.5 for text in texts])[:, None]
    half_y = room * LINE_HEIGHT / 2
    x, y = _places(tips[named], half_x, half_y, room * _GAP)
    avoided = tips[order[:_MOST_AVOIDED]]
    costs = _PLACE_COSTS + _arrows_covered(x, y, half_x, half_y, avoided, room * _GAP / 2)
    across, up = np.empty((2, len(named)))
    is_covered = np.zeros(x.shape, dtype=bool)
    for k in range(len(named)):
        best = costs[k].argmin()
        is_left_out = k >= _MOST_TIPS and is_covered[k, best]
        across[k], up[k] = (np.nan, np.nan) if is_left_out else (x[k, best], y[k, best])
        is_over = (np.abs(x - across[k]) < half_x + half_x[k]) & (np.abs(y - up[k]) < 2 * half_y)
        costs += _OVERLAP_COST * is_over
        is_covered |= is_over
    return Labels(theme.NOTE, across, up, texts)


def named_points(
    role: theme.Role, places: Floats, names: Sequence[str], reach: float, beside: Sequence[Mark]
) -> tuple[Segments, Names]:
    """Return names above points in a square out to `reach`, clear of the names in `beside`."""
    letter, line = (size * reach / CIRCLE_VIEW for size in (LETTER_WIDTH, LINE_HEIGHT))
    taken = [
        each
        for mark in beside
        if isinstance(mark, Labels)
        for each in zip(np.ravel(mark.x), np.ravel(mark.y), mark.text, strict=True)
    ]
    texts, found = list(map(shortened, names)), np.full(places.shape, np.nan)
    for k, ((x, y), text) in enumerate(zip(places, texts, strict=True)):
        half = letter * (len(text) + 1) / 2
        across, up = float(np.clip(x, half - reach, reach - half)), y + 0.7 * line
        if max(abs(x), abs(y), up + line / 2) < reach and not any(
            abs(across - a) < half + letter * len(other) / 2 and abs(up - b) < line
            for a, b, other in taken
        ):
            taken.append((across, up, text))
            found[k] = across, up
    return Segments(theme.GUIDE, *places.T, *places.T), Names(role, found[:, 0], found[:, 1], texts)


def _places(tips: Floats, half_x: Floats, half_y: float, gap: float) -> tuple[Floats, Floats]:
    """Return the possible centres of each label, moved inwards where it would leave the plot."""
    tip_x, tip_y = tips.T[:, :, None]
    angles = np.arctan2(tip_y, tip_x) + _ANGLES
    cos, sin = np.cos(angles), np.sin(angles)
    x = tip_x + gap * _STEPS * cos + half_x * (2 * cos).clip(-1, 1)
    y = tip_y + gap * _STEPS * sin + half_y * (1.2 * sin).clip(-1, 1)
    wide, high = CIRCLE_VIEW - half_x, CIRCLE_VIEW - half_y
    return x.clip(-wide, wide), y.clip(-high, high)


def _arrows_covered(
    x: Floats, y: Floats, half_x: Floats, half_y: float, tips: Floats, margin: float
) -> Floats:
    """Count the arrows that cross each box, or that end nearer to it than its own arrow does.

    The boxes of row k belong to tip k.
    """
    x, y, half_x = x[..., None], y[..., None], half_x[..., None]
    tip_x, tip_y = tips.T
    # An arrow misses a box if they lie apart along x, along y, or at right angles to the arrow.
    crosses = (
        (np.abs(x - tip_x / 2) < half_x + np.abs(tip_x) / 2)
        & (np.abs(y - tip_y / 2) < half_y + np.abs(tip_y) / 2)
        & (np.abs(x * tip_y - y * tip_x) < half_x * np.abs(tip_y) + half_y * np.abs(tip_x))
    )
    gaps = np.maximum(np.abs(x - tip_x) - half_x, np.abs(y - tip_y) - half_y)
    own = np.diagonal(gaps, axis1=0, axis2=2).T[..., None]
    ends = gaps < np.maximum(own, margin)
    return np.asarray(crosses.sum(axis=-1) + ends.sum(axis=-1), dtype=float)
