"""The diagonal of a scatterplot matrix: each column's name, distribution and scale."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .... import engine
from ....engine.arrays import Floats, Indices
from ...plots import theme
from ...plots.marks import Band, Bars, Labels, Line, Mark, Segments, joined
from .panels import GAP, PanelAxis

_NUMBERS_AT, _BASE, _TICK = 0.6, 1.35, 0.2
"""Heights within a panel, in lines of text."""
_TOP = 1 - GAP
_LETTERS_ACROSS, _LINES_DOWN = 74, 34
"""How much text fits into the whole matrix, on a phone and on a laptop."""
_GRID_POINTS, _FEWEST_FOR_A_DENSITY = 80, 5
_NAME, _NUMBER = replace(theme.NOTE, text_size=13), replace(theme.ROW_NAME, text_size=11)
_ONE_GROUP = replace(theme.ESTIMATE, fill=0.16)


def diagonal_marks(
    axes: Sequence[PanelAxis], roles: Sequence[theme.Role], codes: Indices
) -> list[Mark]:
    """`codes` gives the group of each value in the axes' samples, and `roles` the groups' looks."""
    roles = roles if len(roles) > 1 else [_ONE_GROUP]
    lines, spacing = _name_lines(axes), len(axes) / _LINES_DOWN
    height = max(_TOP - spacing * (_BASE + max(map(len, lines)) + 0.3), 0.15)
    return [
        *_densities(
            [axis for axis in axes if not len(axis.levels)], len(axes), height, roles, codes
        ),
        *_bars([axis for axis in axes if len(axis.levels)], len(axes), height, roles, codes),
        *_scales(axes),
        _names(lines, spacing),
    ]


def _floor(axis: PanelAxis, count: int) -> float:
    return count - 1 - axis.index + _BASE * count / _LINES_DOWN


def _densities(
    axes: Sequence[PanelAxis],
    count: int,
    height: float,
    roles: Sequence[theme.Role],
    codes: Indices,
) -> list[Mark]:
    x, low, high = [], [], []
    for axis in axes:
        grid, curves = _group_densities(axis, codes, len(roles))
        # Each curve drops to its base at both ends, so that one band can hold all the panels.
        x.append(axis.index + axis.place(np.pad(grid, 1, mode="edge")))
        low.append(np.full(len(grid) + 2, _floor(axis, count)))
        high.append(low[-1] + height * np.pad(curves, ((0, 0), (1, 1))) / (curves.max() or 1))
    marks: list[Mark] = []
    for k, role in enumerate(roles if axes else ()):
        tops = [each[k] for each in high]
        outline = joined([(at[1:-1], top[1:-1]) for at, top in zip(x, tops, strict=True)])
        marks += [
            Band(
                replace(role, fill=0.16),
                np.concatenate(x),
                np.concatenate(low),
                np.concatenate(tops),
            ),
            Line(replace(role, width=1.5), *outline),
        ]
    return marks


def _group_densities(axis: PanelAxis, codes: Indices, groups: int) -> tuple[Floats, Floats]:
    """Return a grid, and on it the density of each group, multiplied by the group's size."""
    (low, high), present = axis.limits, ~np.isnan(axis.sample)
    shares, grid = (axis.sample - low) / (high - low), np.linspace(0, 1, _GRID_POINTS)
    curves = np.zeros((groups, _GRID_POINTS))
    if len(np.unique(shares[present])) > 1:
        rule = "sheather-jones" if present.sum() >= _FEWEST_FOR_A_DENSITY else "silverman"
        chosen = engine.kde(shares[present], rule, support=engine.Support()).bandwidth
        # A narrower kernel would show the rounding of the values, or the steps of the grid.
        rounding = float(np.diff(np.unique(shares[present])).min())
        bandwidth = max(chosen, min(0.6 * rounding, 0.1), 1.5 / _GRID_POINTS)
        for group in range(groups):
            if len(np.unique(own := shares[present & (codes == group)])) > 1:
                curves[group] = len(own) * engine.kde(own, bandwidth)(grid)
    return low + (high - low) * grid, curves


def _bars(
    axes: Sequence[PanelAxis],
    count: int,
    height: float,
    roles: Sequence[theme.Role],
    codes: Indices,
) -> list[Mark]:
    """Return a bar for each value of these columns, in which the groups are stacked."""
    if not axes:
        return []
    left, right, edges = [], [], []
    for axis in axes:
        half = 0.36 * (axis.step or np.ptp(axis.limits) / 3)
        left.append(axis.index + axis.place(axis.levels - half))
        right.append(axis.index + axis.place(axis.levels + half))
        counts = [
            (axis.sample[codes == k, None] == axis.levels).sum(axis=0) for k in range(len(roles))
        ]
        stacked = np.cumsum([0 * counts[0], *counts], axis=0)
        edges.append(_floor(axis, count) + height * stacked / stacked.max())
    stacks = np.hstack(edges)
    return [
        Bars(replace(role, solid=0.55), np.hstack(left), stacks[k], np.hstack(right), stacks[k + 1])
        for k, role in enumerate(roles)
    ]


def _scales(axes: Sequence[PanelAxis]) -> list[Mark]:
    """Return an axis with two numbers under each distribution."""
    segments, numbers, line = [], [], len(axes) / _LINES_DOWN
    for axis in axes:
        floor = _floor(axis, len(axes))
        segments.append((axis.index + GAP, floor, axis.index + 1 - GAP, floor))
        for place, text in axis.ticks():
            segments.append((axis.index + place, floor, axis.index + place, floor - _TICK * line))
            numbers.append((axis.index + place, floor - (_BASE - _NUMBERS_AT) * line, text))
    x, y, texts = zip(*numbers, strict=True)
    return [Segments(theme.GUIDE, *np.transpose(segments)), Labels(_NUMBER, x, y, texts)]


def _name_lines(axes: Sequence[PanelAxis]) -> list[list[str]]:
    """Return each column's name in one or two lines that fit its panel."""
    width = _LETTERS_ACROSS // len(axes)
    # The numbers below are in the column's own units, so the name must not read log(name).
    names = (axis.column.name + (" (log)" if axis.scale.is_log else "") for axis in axes)
    return [_wrapped(name, width) for name in names]


def _wrapped(name: str, width: int) -> list[str]:
    """Break a name between words, as near to its middle as possible, and shorten long halves.

    >>> _wrapped("flipper_length_mm", 12), _wrapped("capital (log)", 12), _wrapped("age", 12)
    (['flipper_', 'length_mm'], ['capital', '(log)'], ['age'])
    """
    if len(name) <= width:
        return [name]
    breaks = [found.end() for found in re.finditer(r"[ _./-](?=.)|[a-z](?=[A-Z])", name)]
    fitting = [at for at in breaks if max(at, len(name) - at) <= width]
    at = min(fitting, key=lambda at: abs(2 * at - len(name)), default=None)
    if at is not None:
        return [name[:at].strip(), name[at:]]
    if len(name) <= 2 * width:
        return [name[: (len(name) + 1) // 2], name[(len(name) + 1) // 2 :]]
    return [name[:width], f"…{name[1 - width :]}"]


def _names(lines: Sequence[Sequence[str]], spacing: float) -> Labels:
    places = [
        (index + 0.5, len(lines) - 1 - index + _TOP - spacing * (line + 0.5), text)
        for index, own in enumerate(lines)
        for line, text in enumerate(own)
    ]
    x, y, texts = zip(*places, strict=True)
    return Labels(_NAME, x, y, texts)
