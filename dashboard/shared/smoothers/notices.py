"""The notices of a smoother lab."""

from typing import Any

import numpy as np

from ....datasets import Referral, Table
from ....engine import Fit, Model, Notice
from ....engine.arrays import Floats
from ....engine.demos import KnownCurve
from ....engine.errors import counted, quoted
from ....engine.results import CurveOnGrid, ScoredFit, Tuning
from ...core.graph import Variant, switch
from ..far_values import far_notices
from .fitting import RULES
from .pairs import Pairs


@switch
def search_notices(rule: str) -> Variant:
    return _of_the_search if rule else _no_search


def _no_search() -> list[Notice]:
    return []


def _of_the_search(
    rule: str, tuning: Tuning[Any], model: Model, truth: KnownCurve | None, x: str, y: str
) -> list[Notice]:
    """Add a notice for serial noise, which the data cannot distinguish from short cycles."""
    if not model.noise.is_serial or (truth and rule == "auto"):
        return list(tuning.notices)
    message = "The automatic fit treats short cycles, such as seasons, as correlated noise."
    if rule != "auto":
        message = (
            f"The data have short cycles or runs, which {RULES[rule]} fits as part of the curve. "
            "They may be a season, or only correlated noise."
        )
    action, settings = "test for a season", {"x": x, "y": y, "show": "season"}
    return [*tuning.notices, Referral("correlated_noise", message, (y,), "trend", action, settings)]


def weight_notices(table: Table, weights: str, has_weights: bool) -> list[Notice]:
    count = int(np.count_nonzero(table.column(weights).values == 0)) if has_weights else 0
    message = f"The fit leaves out {counted(count, 'observation')} with a weight of 0."
    return [Notice("zero_weights", message, (weights,))] if count else []


def notices(
    table: Table,
    pairs: Pairs,
    fit: Fit,
    curve: CurveOnGrid,
    heights_in_view: Floats,
    search_notices: list[Notice],
    weight_notices: list[Notice],
) -> list[Notice]:
    return [
        *search_notices,
        *_pull_of_outliers(pairs, heights_in_view),
        *weight_notices,
        *fit.smoother.notices,
        *(fit.notices if isinstance(fit, ScoredFit) else ()),
        *curve.notices,
        *far_notices(table, pairs.x, pairs.sample.extent, pairs.shows_outliers),
        *far_notices(table, pairs.y, pairs.response_extent, pairs.shows_outliers),
    ]


def _pull_of_outliers(pairs: Pairs, heights: Floats) -> list[Notice]:
    extent, name = pairs.response_extent, pairs.y.name
    low, high = extent.bulk
    if not len(extent.outliers) or (abs(heights - (low + high) / 2) < high - low).all():
        return []
    message = (
        f"Outliers in {quoted(name)} pull the fit away from the other observations. If they are "
        "codes for missing values, make those cells blank."
    )
    return [Notice("pulled_by_far_values", message, (name,))]
