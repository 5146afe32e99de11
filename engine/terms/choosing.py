"""From the kinds of term that were asked for, the basis of each term."""

from collections.abc import Collection, Mapping
from math import isqrt

from ..errors import Refusal, quoted
from .bases import Basis, SplineBasis
from .combined import CurvesByGroup, SurfaceBasis
from .cyclic import CyclicBasis, natural_period
from .inputs import Inputs
from .random_effect import RandomLevels
from .term import TermBasis

MOST_KNOTS = 1000
# Shared among the groups, since the work grows with the cube of the number of functions.
_GROUPS_WITH_ALL_KNOTS, _FEWEST_KNOTS = 6, 5
_FIRST_SURFACE_KNOTS, _MOST_SURFACE_KNOTS, _ROWS_A_SURFACE_FUNCTION = 10, 32, 3


def term_bases(
    inputs: Inputs,
    knots: int,
    linear: Collection[str],
    cyclic: Mapping[str, float | None],
    by: Mapping[str, str],
    surfaces: Mapping[str, str],
    fine: Collection[str] = (),
) -> dict[str, TermBasis]:
    """Each term goes by the name of its predictor. A surface goes by that of its first.

    A surface has few knots unless it is named in `fine`, since its work grows so fast with them.
    """
    if knots not in range(3, MOST_KNOTS + 1):
        raise Refusal(f"knots must be a whole number from 3 to {MOST_KNOTS:,}, not {knots}.")
    paired = [*surfaces, *surfaces.values()]
    _require_possible(inputs, linear, [*cyclic, *by, *paired], by, paired)

    def of_one(name: str, most: int) -> Basis:
        variable = inputs[name]
        if variable.is_random:
            return RandomLevels(variable)
        if name in cyclic:
            period = cyclic[name] or natural_period(variable.values)
            return CyclicBasis(variable, period, max(min(most, knots // 2), 3))
        if variable.labels or name in linear or len(variable.distinct[0]) < 3:
            return Basis(variable)
        return SplineBasis(variable, most)

    def of_term(name: str) -> TermBasis:
        if name in by:
            group = inputs[by[name]]
            shared = knots * _GROUPS_WITH_ALL_KNOTS // len(group.labels)
            return CurvesByGroup(of_one(name, min(max(shared, _FEWEST_KNOTS), knots)), group)
        if name in surfaces:
            carried = isqrt(inputs.n // _ROWS_A_SURFACE_FUNCTION)
            most = _MOST_SURFACE_KNOTS if name in fine else _FIRST_SURFACE_KNOTS
            each = max(min(carried, knots // 3, most), min(knots, _FEWEST_KNOTS))
            return SurfaceBasis(of_one(name, each), of_one(surfaces[name], each))
        return of_one(name, knots)

    return {name: of_term(name) for name in inputs.predictors if name not in surfaces.values()}


def _require_possible(
    inputs: Inputs,
    linear: Collection[str],
    numeric: list[str],
    by: Mapping[str, str],
    paired: list[str],
) -> None:
    for name in (*linear, *numeric):
        if inputs[name].labels and name in numeric:
            raise Refusal(
                f"{quoted(name)} holds categories. A cyclic term, a curve for each group and a "
                "surface all need numbers or dates. Choose another kind of term."
            )
    for name, group in by.items():
        if not inputs[group].labels:
            raise Refusal(
                f"{quoted(name)} can have a curve for each group only if {quoted(group)} holds "
                f"categories. Make {quoted(group)} categorical, or fit a surface of the two."
            )
    if twice := [name for name in paired if name in by or paired.count(name) > 1]:
        raise Refusal(
            f"{quoted(twice[0])} is used twice. A predictor can be in only one surface, and then "
            "has no other term."
        )
