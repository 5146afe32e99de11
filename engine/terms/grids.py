"""The points at which a term is drawn and reported."""

from math import floor

import numpy as np

from ..arrays import Floats
from .combined import CurvesByGroup, SurfaceBasis
from .cyclic import CyclicBasis
from .inputs import Inputs
from .term import TermBasis


def term_grid(basis: TermBasis, size: int, *, whole: bool = False) -> Floats:
    """Return `size` points for each curve of a term, or `size` by `size` for a surface.

    They cover the bulk of the data, or the `whole` range. A term that repeats gets one cycle.
    Groups follow one another, and in a surface the first predictor changes fastest.
    """
    if isinstance(basis, SurfaceBasis):
        sides = np.meshgrid(*(each.grid(size, whole=whole) for each in basis.variables))
        return np.column_stack([side.ravel() for side in sides])
    if isinstance(basis, CurvesByGroup):
        common = term_grid(basis.each, size, whole=whole)[[0, -1]]
        ends = [common if repeats(basis) else own.clip(*common) for own in basis.ranges]
        x = np.concatenate([np.linspace(low, high, size) for low, high in ends])
        return np.column_stack([x, np.arange(len(ends)).repeat(size)])
    if (period := period_of(basis)) and repeats(basis):
        start = floor(basis.variable.extent.whole[0] / period) * period
        return np.linspace(start, start + period, size)
    return basis.variable.grid(size, whole=whole)


def period_of(basis: TermBasis) -> float | None:
    """Return the period of a cyclic term, or of cyclic curves by group."""
    each = basis.each if isinstance(basis, CurvesByGroup) else basis
    return each.period if isinstance(each, CyclicBasis) else None


def repeats(basis: TermBasis) -> bool:
    """Return whether a term is cyclic, and its predictor goes through more than one cycle."""
    return bool(np.ptp(basis.variable.extent.whole) > (period_of(basis) or np.inf))


def with_others_held(inputs: Inputs, basis: TermBasis, at: Floats) -> Floats:
    """Return a term's points in the form of `Inputs.matrix`, with the others at usual values."""
    columns = at.reshape(len(at), -1).T
    return inputs.held({each.name: x for each, x in zip(basis.variables, columns, strict=True)})
