"""Finds the best value of a positive parameter: a grid search on a log scale, then refinement."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import exp, inf, isfinite, log

import numpy as np
from scipy.optimize import brentq, minimize_scalar

from .arrays import Floats, Indices, Result
from .errors import Notice, Refusal
from .progress import checkpoint, tracked

_GRID_POINTS = 33
_MOST_WIDENING_STEPS, _REFINEMENTS = 8, 2
_LOG_TOLERANCE = 1e-6
# A score that needs a draft adds up so many rows that finer steps would only chase its rounding.
_DRAFTED_TOLERANCE = 1e-4
_MOST_NEWTON_STEPS, _LONGEST_STEP, FLAT = 30, 3, 1e-4
_TINY_STEP, _DISTINCT_STEP = 1.005, 1.3


@dataclass(frozen=True, eq=False)
class GridSearch(Result):
    """The scores on the grid that was searched, and the best value."""

    grid: Floats
    scores: Floats
    best: float
    best_score: float
    notices: tuple[Notice, ...]


def minimise(
    score: Callable[[float], float],
    low: float,
    high: float,
    *,
    name: str,
    widen: bool = True,
    largest: bool = False,
    draft: Callable[[float], float] | None = None,
) -> GridSearch:
    """Find the value with the least score. A score that is NaN counts as infinite.

    If the best value lies on an edge, the grid grows that way by up to a quarter of its length,
    and a notice says so if it stays there. `name` is the parameter's name in messages.
    With `largest`, the best is the local minimum at the largest value, however low others are.
    A `draft` is a quicker, rougher score. It serves on the grid, except around the best value.

    >>> round(minimise(lambda h: (h - 2) ** 2, 0.1, 10, name="h").best, 5)
    2.0
    """

    @cache
    def at_log(position: float, score: Callable[[float], float] = score) -> float:
        checkpoint()
        value = score(exp(position))
        return value if isfinite(value) else inf

    def best_index() -> int:
        if not largest:
            return int(np.argmin(scores))
        falls = np.flatnonzero(np.less(scores[1:], scores[:-1]))
        return int(falls[-1]) + 1 if len(falls) else 0

    step = log(high / low) / (_GRID_POINTS - 1)
    grid = [log(low) + index * step for index in range(_GRID_POINTS)]
    # The largest value smooths most, and what it shows can spare a score the slow, rough fits.
    from_largest = tracked(grid[::-1], f"Choosing the {name}")
    scores = [at_log(position, draft or score) for position in from_largest][::-1]
    if min(scores) == inf:
        raise _no_choice(name)

    drafted = set(grid) if draft else set()

    def settled_best() -> int:
        while near := drafted & {*grid[max((best := best_index()) - 1, 0) : best + 2]}:
            drafted.difference_update(near)
            for position in near:
                scores[grid.index(position)] = at_log(position)
        return best

    for _ in range(_MOST_WIDENING_STEPS if widen else 0):
        best = settled_best()
        if best == 0:
            grid.insert(0, grid[0] - step)
            scores.insert(0, at_log(grid[0]))
        elif best == len(grid) - 1:
            grid.append(grid[-1] + step)
            scores.append(at_log(grid[-1]))

    best = settled_best()
    position, least = grid[best], scores[best]
    ceiling = max(filter(isfinite, scores))
    # Polishing would creep up to the rough edge in twenty slow steps. One look tells as much.
    if not (draft and best == 0 and at_log(position + step / 100) > least):
        polished = minimize_scalar(
            lambda shift: min(at_log(grid[best] + shift), ceiling),
            bounds=(-step if best > 0 else 0.0, step if best < len(grid) - 1 else 0.0),
            method="bounded",
            options={"xatol": _DRAFTED_TOLERANCE if draft else _LOG_TOLERANCE},
        )
        if polished.fun < least:
            position, least = grid[best] + float(polished.x), float(polished.fun)

    notices = []
    if min(position - grid[0], grid[-1] - position) < step / 100:
        notices.append(on_edge(name, is_smallest=best == 0))
    values = np.array([exp(point) for point in grid])
    return GridSearch(values, np.array(scores), exp(position), least, tuple(notices))


def on_edge(name: str, *, is_smallest: bool) -> Notice:
    side = "smallest" if is_smallest else "largest"
    message = (
        f"The best {name} found is the {side} value that the search tried, so an even more extreme "
        "value may fit better."
    )
    return Notice("optimum_on_edge", message)


def spread_among(values: Floats) -> Indices:
    """Positions to try first: all of a few dozen values, or else evenly spread on a log scale."""
    if (count := len(values)) <= 2 * _GRID_POINTS:
        return np.arange(count)
    picked = np.unique(np.geomspace(1, count, _GRID_POINTS).round()).astype(np.intp) - 1
    if values[1] > _TINY_STEP * values[0]:
        return picked
    # The steps are so small that many of the first picks would be the same fit, and the slowest.
    return picked[(picked == 0) | (values[picked] > _DISTINCT_STEP * values[0])]


def minimise_among(score: Callable[[float], float], values: Floats, *, name: str) -> GridSearch:
    """`minimise` for a parameter that takes only these rising values."""
    scores: dict[int, float] = {}
    wanted = spread_among(values)
    for _ in range(_REFINEMENTS + 1):
        # The smoothest fit comes first, as in `minimise`. A count that starts at 0 adds roughness.
        untried = sorted(set(wanted.tolist()) - scores.keys(), reverse=bool(values[:1].all()))
        for index in tracked(untried, f"Choosing the {name}"):
            scores[index] = value if isfinite(value := score(float(values[index]))) else inf
        tried = sorted(scores)
        if min(scores.values(), default=inf) == inf:
            raise _no_choice(name)
        place = tried.index(best := min(tried, key=scores.__getitem__))
        around = tried[max(place - 1, 0)], tried[min(place + 1, len(tried) - 1)]
        wanted = np.linspace(*around, 7).round().astype(np.intp)
    found = np.array([scores[index] for index in tried])
    return GridSearch(values[tried], found, float(values[best]), scores[best], ())


def _no_choice(name: str) -> Refusal:
    return Refusal(f"The {name} cannot be chosen automatically for these data. Set it to a number.")


def crossing(
    function: Callable[[float], float],
    start: float,
    *,
    factor: float,
    steps: int,
    tolerance: float = 1e-10,
) -> float | None:
    """Where a falling function crosses zero, or None if it does not within reach.

    From `start`, the search walks towards the crossing by `factor`, at most `steps` times. The
    `tolerance` is a share of one such step.
    """
    function = cache(function)  # the root finder starts with the last two steps again
    here, above = start, function(start) > 0
    for _ in range(steps):
        there = here * factor if above else here / factor
        if (function(there) > 0) != above:
            break
        here = there
    else:
        return None

    def between(share: float) -> float:
        return there if share == 1 else float(here * (there / here) ** share)

    return between(brentq(lambda share: function(between(share)), 0, 1, xtol=tolerance))


Slopes = Callable[[], tuple[Floats, Floats]]
"""Gives the gradient and the Hessian."""


def descend(
    score: Callable[[Floats], tuple[float, Slopes]],
    start: Floats,
    bounds: Floats,
    task: str,
    flat: float = FLAT,
) -> Floats:
    """Minimise a score over several log parameters, by Newton's method. `bounds` has two rows.

    It stops where no slope is steeper than `flat`.
    """
    here = start.clip(*bounds)
    least, slopes = score(here)
    for _ in tracked(range(_MOST_NEWTON_STEPS), task):
        gradient, curvature = slopes()
        free = np.where(gradient > 0, here > bounds[0], here < bounds[1])
        if np.abs(gradient[free]).max(initial=0) < flat:
            break
        # Taking each curvature's size makes the step go downhill even where the score is concave.
        sizes, axes = np.linalg.eigh(curvature[np.ix_(free, free)])
        step = np.zeros_like(here)
        along = gradient[free] @ axes / np.maximum(np.abs(sizes), 1e-9)
        step[free] = -axes @ along.clip(-_LONGEST_STEP, _LONGEST_STEP)
        for halvings in range(8):
            there = (here + step / 2**halvings).clip(*bounds)
            if (tried := score(there))[0] < least:
                break
        else:
            break
        here, (least, slopes) = there, tried
    return here
