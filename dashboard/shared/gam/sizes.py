"""The settings for the size of each row, and for the size of each basis.

A lab declares `y` in an earlier module, and passes `**row_sizes` and `knots` to the engine.
"""

from collections.abc import Collection, Sequence
from typing import Any

from ....datasets import Table, roles
from ....engine import Refusal
from ....engine.arrays import Floats
from ....engine.terms.bases import KNOTS
from ...core.column_settings import AnyColumn
from ...core.graph import Function, Variant, switch
from ...core.settings import Count
from ...core.view import SliderRange

MOST_KNOTS = 4 * KNOTS

RowSizes = dict[str, dict[str, Floats]]


class SizeColumn(AnyColumn):
    """A column of numbers, or "" for none. The control lists only those that `menu` returns."""

    def __init__(self, label: str, doc: str, menu: Function, **rest: Any) -> None:
        self.menu = menu
        super().__init__(label, doc, "more", when=menu, **rest)
        if self.first:
            self.follows += ("y",)

    def offered(self, table: Table) -> Collection[str]:
        return table.columns

    def refusal(self, table: Table, name: str) -> Refusal:
        return table.refusal(name)

    def is_unusual(self, value: Any) -> bool:
        return bool(value)


class _Exposure(SizeColumn):
    is_carried = True


def most_knots() -> int:
    return MOST_KNOTS


def spare_columns(table: Table, y: str) -> list[str]:
    """The columns that could be sizes. A lab can extend this stage to leave out more of them."""
    amounts = (c for c in table.columns.values() if not (c.is_date or (c.values < 0).any()))
    return [c.name for c in amounts if c.name != y and not roles.is_label(c.name)]


def possible_exposures(
    table: Table, y: str, spare_columns: Sequence[str], exposure: str | None
) -> list[str]:
    counts = table.columns.get(y)
    if not counts or not counts.is_whole or (counts.values < 0).any():
        return _with_chosen([], exposure)
    observed = counts.values > 0
    names = [name for name in spare_columns if table.columns[name].values[observed].all()]
    return _with_chosen(names, exposure)


def possible_trials(
    table: Table, y: str, spare_columns: Sequence[str], trials: str | None
) -> list[str]:
    return _with_chosen([n for n in spare_columns if roles.could_be_trials(table, n, y)], trials)


def possible_weights(spare_columns: Sequence[str], weights: str | None) -> list[str]:
    return _with_chosen(spare_columns, weights)


def _with_chosen(names: Sequence[str], chosen: str | None) -> list[str]:
    return [*names, chosen] if chosen and chosen not in names else [*names]


def first_trials(table: Table, y: str, exposure: str | None, spare_columns: Sequence[str]) -> str:
    name = roles.first_trials(table, y)
    return name if name and name in spare_columns and not exposure else ""


@switch
def row_sizes(exposure: str | None, trials: str | None, weights: str | None) -> Variant:
    return _chosen_sizes if exposure or trials or weights else _no_sizes


def _chosen_sizes(
    table: Table, exposure: str | None, trials: str | None, weights: str | None
) -> RowSizes:
    asked = {"exposure": exposure, "trials": trials, "weights": weights}
    return {role: {name: table.column(name).values} for role, name in asked.items() if name}


def _no_sizes() -> RowSizes:
    return {}


SETTINGS = {
    "exposure": _Exposure(
        "Exposure",
        "The population, time or area over which each count was made. The model is then for the "
        "rate, which is the count for one unit of exposure.",
        possible_exposures,
    ),
    "trials": SizeColumn(
        "Trials",
        "The number of trials in each row, where the response is the number or the proportion of "
        "successes. The model is then for the probability of a success.",
        possible_trials,
        first=first_trials,
    ),
    "weights": SizeColumn(
        "Row weights",
        "The weight of each observation. A weight of 2 halves the variance of an observation.",
        possible_weights,
    ),
    "knots": Count(
        "Knots",
        "The largest number of knots in one curve. More knots allow finer detail, and the penalty "
        "still decides the smoothness.",
        3,
        MOST_KNOTS,
        default=KNOTS,
        slider=lambda most_knots: SliderRange(3, most_knots),
        log=True,
        section="more",
        follows=["data"],
    ),
}
