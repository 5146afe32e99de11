"""Marks that draw observations, and so know which row of the table each of their points is."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ...engine.arrays import Floats, Indices
from .arranging import drawn_points
from .marks import Mark, Observations, Segments, aligned

_Mark = TypeVar("_Mark", bound=Mark)
_PER_POINT = ("x", "y", "x0", "y0", "x1", "y1", "group", "size")


class Places(NamedTuple):
    """Where some observations lie on a plot, with their numbers in the file."""

    numbers: Indices
    x: Floats
    y: Floats


def observed(
    mark: _Mark, row_numbers: Indices, drawn: Indices | None = None, members: Indices | None = None
) -> _Mark:
    """Thin a mark that holds every observation to those at the positions `drawn`.

    The mark is `Points`, `Members`, `Bubbles` or `Segments`, with one entry for each of the
    `row_numbers`. Without `drawn`, `drawn_points` chooses. With `members`, the mark stands only for
    the observations at those positions, such as one group.
    """
    columns = {name: np.asarray(values) for name, values in _per_point(mark).items()}

    def draw(positions: Indices) -> _Mark:
        taken: dict[str, Any] = {name: values[positions] for name, values in columns.items()}
        return replace(mark, **taken)

    if drawn is None and members is not None:
        drawn = members[drawn_points(*_coordinates(draw(members)))]
    elif drawn is None:
        drawn = drawn_points(*_coordinates(mark))
    return observed_by(draw, row_numbers, drawn, members)


def observed_by(
    draw: Callable[[Indices], _Mark],
    row_numbers: Indices,
    drawn: Indices,
    members: Indices | None = None,
) -> _Mark:
    """Return `draw(drawn)` as a mark of observations. Other positions are drawn only on demand.

    Use it in place of `observed` where the places of all observations would take time to compute.
    """
    return replace(draw(drawn), observations=Observations(row_numbers, drawn, draw, members))


def reusing(
    drawn: Indices, values: Floats, compute: Callable[[Indices], Floats]
) -> Callable[[Indices], Floats]:
    """Return `compute` for use in `observed_by`, where its `values` at `drawn` are known."""
    return lambda positions: values if positions is drawn else compute(positions)


def redrawn(mark: _Mark, positions: Indices) -> _Mark:
    """Return a mark of observations with other points of its own, and with the same look."""
    assert mark.observations
    points = _per_point(mark.observations.draw(positions))
    return replace(mark, **points, observations=replace(mark.observations, drawn=positions))


def drawn_places(mark: Mark) -> Places:
    """Return the places of the observations that a mark draws."""
    assert mark.observations
    return Places(mark.observations.numbers, *_coordinates(mark))


def all_places(mark: Mark, near: tuple[float, float] | None = None) -> Places:
    """Return the places of all the observations that a mark stands for, in order of position.

    Of a mark that spans several panels, they are those in the panel `near` a place.
    """
    assert mark.observations
    if near and mark.observations.panel_at:
        mark = mark.observations.panel_at(*near)
    assert mark.observations
    return drawn_places(redrawn(mark, mark.observations.positions))


def _per_point(mark: Mark) -> dict[str, Any]:
    """Return the fields of a mark that have a value for each point."""
    return {name: getattr(mark, name) for name in _PER_POINT if np.ndim(getattr(mark, name, 0))}


def _coordinates(mark: Any) -> tuple[Floats, Floats]:
    """Return the x and y of a mark's points. A segment's observation is at its end."""
    pair = (mark.x1, mark.y1) if isinstance(mark, Segments) else (mark.x, mark.y)
    x, y = aligned(*pair)
    return x, y
