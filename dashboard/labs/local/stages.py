"""The local smoother that the settings make, and the point that the user can move."""

from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import Loess, NearestNeighbours, Sample, Tunable
from ....engine.arrays import Floats, Indices
from ....engine.distributions import has_two_values
from ....engine.errors import counted
from ....engine.results import Extent
from ....engine.smoothers.robust import BISQUARE_CUTOFF
from ...core.formatting import format_distance, in_words
from ...core.graph import Variant, switch
from ...core.view import SliderRange, slider_decimals
from ...plots.arranging import drawn_rows
from ...shared.smoothers.pairs import Pairs

USUAL_PASSES = 3
_BELOW, _ABOVE = 1 / 3, 1
"""How far a point can be dragged below and above the data, as fractions of the range of y."""


@switch
def smoother(method: str) -> Variant:
    if method == "knn":
        return _nearest_neighbours
    return _loess if method == "loess" else _local_polynomial


def _loess(degree: int) -> Tunable:
    return engine.Loess(degree=degree)


def _local_polynomial(degree: int, kernel: str) -> Tunable:
    return engine.LocalPolynomial(degree=degree, kernel=kernel)


def _nearest_neighbours() -> Tunable:
    return engine.NearestNeighbours()


def smoothness_setting(method: str) -> str:
    return {"loess": "span", "kernel": "bandwidth", "knn": "k"}[method]


@switch
def smoothness(method: str) -> Variant:
    return {"loess": _span, "kernel": _bandwidth, "knn": _k}[method]


def _span(span: float | str) -> float | str:
    return span


def _bandwidth(bandwidth: float | str) -> float | str:
    return bandwidth


def _k(k: int | str) -> float | str:
    return k


def fit_title(pairs: Pairs, tuned: Tunable) -> str:
    if isinstance(tuned, Loess):
        return f"LOESS, {counted(tuned.neighbours(pairs.sample.n), 'point')} per window"
    if isinstance(tuned, NearestNeighbours):
        return f"k nearest neighbours, k = {tuned.value:,.0f}"
    assert isinstance(tuned, engine.LocalPolynomial)
    name = "Kernel regression" if tuned.degree else "Nadaraya-Watson"
    return f"{name}, h = {format_distance(tuned.value, pairs.x)}"


def fit_details() -> str:
    return "No robustness iterations were used."


def can_be_robust(family: str, response: Floats | None = None) -> bool:
    """Return whether the fit can be Gaussian, which robustness weights require."""
    if family == "auto":
        return response is None or not has_two_values(response)
    return family == "gaussian"


def passes() -> int:
    return 0


def shows_a_move() -> bool:
    return False


def default_moved_row(sample: Sample) -> int:
    """Return the index of the observation that is a third of the way along x."""
    drawn = drawn_rows(sample.n)
    return int(drawn[np.argsort(sample.x[drawn])[len(drawn) // 3]])


def moved_row(default_moved_row: int, row_numbers: Indices, moved: int | None) -> int:
    """Return the index of the moved observation."""
    found = np.flatnonzero(row_numbers == moved)
    return int(found[0]) if len(found) else default_moved_row


def moved_range(pairs: Pairs) -> SliderRange:
    low, high = pairs.response_extent.bulk
    return SliderRange(low - _BELOW * (high - low), high + _ABOVE * (high - low), column=pairs.y)


def moved_slider(moved_range: SliderRange, new_y: float) -> SliderRange:
    return replace(moved_range, value=new_y)


@switch
def new_y(moved_to: float | str | None) -> Variant:
    return _far_above if moved_to is None else _put_back if moved_to == "back" else _dragged_to


def _far_above(response_extent: Extent) -> float:
    """Return the outlier's first y: a round number far above the other observations."""
    low, high = response_extent.bulk
    return round(high + 0.85 * (high - low), slider_decimals((1 + _BELOW + _ABOVE) * (high - low)))


def _put_back(response: Floats, moved_row: int) -> float:
    return float(response[moved_row])


def _dragged_to(moved_to: float) -> float:
    return moved_to


def moved_response(response: Floats, moved_row: int, new_y: float) -> Floats:
    moved_response = response.copy()
    moved_response[moved_row] = new_y
    return moved_response


def move_methods(
    pairs: Pairs, response: Floats, row_numbers: Indices, moved_row: int, new_y: float
) -> str:
    start, end = pairs.format_y(response[moved_row]), pairs.format_y(new_y)
    return f"The y value in row {row_numbers[moved_row]:,} was then moved from {start} to {end}."


def refit_words(passes: int) -> str:
    return (
        f"{counted(passes, 'robustness iteration')}, in which each observation’s weight was "
        "multiplied by the bisquare function of its latest residual, scaled by "
        f"{in_words(BISQUARE_CUTOFF)} times the median absolute residual"
    )
