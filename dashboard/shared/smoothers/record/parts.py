"""One part of a smoother lab's record, and the pieces that many parts are made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ....core.formatting import format_place
from ....core.record import ExportedTable, in_units
from ..lab import TunedLab

_Lab = TypeVar("_Lab", bound=TunedLab)


@dataclass(frozen=True)
class Steps:
    """Statements, and the expressions that they add to the script's `results`."""

    lines: Sequence[str] = ()
    results: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Part(Generic[_Lab]):
    """As a `Record`, but for one step of the analysis, or for one view."""

    methods: Callable[[_Lab], str] = lambda _: ""
    code: Callable[[_Lab], Steps] = lambda _: Steps()
    tables: Callable[[_Lab], Sequence[ExportedTable]] = lambda _: ()
    by_row: Callable[[_Lab], Mapping[str, ArrayLike]] = lambda _: {}


def x_column(lab: TunedLab, places: ArrayLike) -> tuple[str, ArrayLike]:
    return lab.x, in_units(lab.pairs.x, places)


def x_words(lab: TunedLab, x: float) -> str:
    """A place on x; for numbers, two digits finer than on the screen."""
    column, span = lab.pairs.x, float(np.ptp(lab.pairs.sample.extent.bulk))
    return format_place(x, column, span if column.is_date else span / 100)


def as_y(lab: TunedLab, heights: ArrayLike) -> ArrayLike:
    return in_units(lab.pairs.y, heights)


def wider_grid_code(lab: TunedLab, share: float, points: int) -> list[str]:
    """Sets `at` to points that reach a `share` of the plotted range past each end."""
    return [
        f"low, high = sample.extent.{'whole' if lab.far else 'bulk'}",
        f"at = np.linspace(low - {share} * (high - low), high + {share} * (high - low), {points})",
    ]
