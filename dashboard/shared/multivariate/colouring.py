"""Colours for the observations, from the groups or the quintiles of a column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from ....datasets import Column, Table
from ....datasets.variables import is_bookkeeping
from ....engine.arrays import Floats, Indices, Mask
from ....engine.lazy import cached_property
from ...core.column_settings import AnyColumn
from ...core.formatting import format_place
from ...core.settings import LAST
from ...plots import theme
from ...plots.arranging import point_look, points_at, rows_label, shortened
from ...plots.marks import Points
from ...plots.observations import observed_by

_MOST_OWN_COLOURS = 8


@dataclass(frozen=True, eq=False)
class Colouring:
    """The colours and their labels. `codes` gives each observation's position among them."""

    roles: Sequence[theme.Role]
    labels: Sequence[str]
    codes: Indices

    @cached_property
    def _members(self) -> list[Indices]:
        return [np.flatnonzero(self.codes == k) for k in range(len(self.roles))]

    def observed(
        self,
        places: Floats | Callable[[Indices], Floats],
        row_numbers: Indices,
        drawn: Indices,
        *,
        keyed: bool = True,
    ) -> list[Points]:
        """Return a layer of observations for each colour.

        `places` has the x and y of all the rows used, or is a function that gives them for some
        positions. `drawn` has the positions of those to draw.
        """
        size, opacity = point_look(len(drawn))
        if len(self.roles) > 1:
            size, opacity = size + 0.5, opacity + 0.2
        locate = places if callable(places) else partial(places.take, axis=0)

        def layer(k: int) -> Points:
            role, label = self.roles[k], self.labels[k] if keyed else ""
            return observed_by(
                lambda rows: points_at(role, locate(rows), size, opacity, label),
                row_numbers,
                drawn[self.codes[drawn] == k],
                self._members[k],
            )

        return [layer(k) for k in range(len(self.roles))]


def colour_setting() -> AnyColumn:
    doc = (
        "Colours the points by group. A numeric column is split into five groups of about equal "
        "size."
    )
    return AnyColumn("Colour by", doc, section="main", first=_first_colour, precedence=LAST)


def _first_colour(table: Table) -> str:
    texts = (n for n in table.text_groups if not (is_bookkeeping(n) or n in table.derived))
    return next(iter(table.suggested.groups or texts), "")


def colouring(table: Table, name: str, kept: Mask) -> Colouring:
    if not name:
        used = int(kept.sum())
        return Colouring([theme.DATA], [rows_label(used)], np.zeros(used, dtype=int))
    if colours_by_group(table, name):
        groups = table.groups(name)
        return by_groups(groups.labels, groups.codes[kept])
    return _by_quintiles(table.column(name), kept)


def colours_by_group(table: Table, name: str) -> bool:
    """Return whether each value of a column gets a colour of its own."""
    groups = table.groupings.get(name)
    return bool(groups and (name in table.text_groups or len(groups.labels) <= _MOST_OWN_COLOURS))


def by_groups(labels: Sequence[str], codes: Indices) -> Colouring:
    roles = [theme.group(k) for k in range(len(labels))]
    return _with_missing(roles, [shortened(label, 18) for label in labels], codes)


def _by_quintiles(column: Column, kept: Mask) -> Colouring:
    values = column.values[kept]
    blank = np.isnan(values)
    edges = np.unique(np.quantile(0 if blank.all() else values[~blank], np.linspace(0, 1, 6)))
    if len(edges) < 2:
        return _with_missing([theme.STEPS[0]], ["Constant"], -blank.astype(int))
    span = 12 * float(np.median(np.diff(edges)))
    labels = [
        " to ".join(format_place(end, column, span) for end in ends) for ends in pairwise(edges)
    ]
    codes = np.where(blank, -1, np.searchsorted(edges[1:-1], values))
    return _with_missing(list(theme.STEPS[: len(labels)]), labels, codes)


def _with_missing(roles: list[theme.Role], labels: list[str], codes: Indices) -> Colouring:
    if codes.min() >= 0:
        return Colouring(roles, labels, codes)
    return Colouring([*roles, theme.DATA], [*labels, "Missing"], codes % (len(roles) + 1))
