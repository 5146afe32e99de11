"""The estimates of a view, whether it has one or one for each group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ....datasets import Column
from ....datasets.places import in_units
from ....engine import Density, NormalMixture
from ....engine.arrays import Floats
from ....engine.results import Bandwidth
from ...core.record import Columns, named
from .drawing import density_label


@dataclass(frozen=True, eq=False)
class Curves:
    """Its mappings have the groups' labels as keys. A single estimate has a blank label."""

    column: Column
    densities: Mapping[str, Density]
    choices: Mapping[str, Bandwidth]
    """This is empty if the bandwidth was given as a number."""
    group: str = ""
    areas: Mapping[str, float] = field(default_factory=dict)
    """This is empty unless the curves are scaled by the sizes of their groups."""

    @property
    def bounds_reached(self) -> set[float]:
        return {bound for density in self.densities.values() for bound in density.bounds_reached}

    def for_groups(self, labels: Sequence[str]) -> str:
        """Return the words that limit a sentence to these groups."""
        return f" for {named(labels)}" if self.group else ""

    def label_column(self, parts: Sequence[Floats]) -> Columns:
        """Return the groups' column, if any, of a table that stacks a part for each curve."""
        labels = np.repeat(list(self.densities), [len(part) for part in parts])
        return [(self.group, labels)] if self.group else []

    def heights(self, places: Sequence[Floats], truth: NormalMixture | None) -> Columns:
        """Return a table of each estimate at its own places."""
        pairs, x = zip(self.densities.values(), places, strict=True), np.concatenate(places)
        heights = np.concatenate([density(at) for density, at in pairs])
        columns: Columns = [
            *self.label_column(places),
            (self.column.name, in_units(self.column, x)),
            (density_label(self.column), heights),
        ]
        if self.areas:
            areas = np.repeat(list(self.areas.values()), [len(at) for at in places])
            columns.append(("Times the group’s share", areas * heights))
        return [*columns, ("True density", truth(x))] if truth else columns
