"""The edits to figures as a browser tab and a workspace store them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Self

from ...core.lab import Lab
from ...core.view import View
from ...plots.marks import Plot
from .chosen import FigureChoices
from .design import Edits
from .standalone import standalone


@dataclass(frozen=True)
class StoredEdits:
    shared: Edits = field(default_factory=dict)
    """The font size and the greyscale, which apply to every figure."""
    figures: Mapping[str, Edits] = field(default_factory=dict)
    """By `figure_key`."""

    @classmethod
    def read(cls, given: object) -> Self:
        """Return the edits in a value of JSON. Whatever has another shape is passed over."""
        match given:
            case {"shared": shared, "figures": figures}:
                return cls(_fields(shared), edits_by_name(figures))
        return cls()

    def on_table(self, lab: Lab) -> Self:
        """Return the edits without those for other tables, whose titles may be private."""
        own = {k: edits for k, edits in self.figures.items() if k.startswith(_table_key(lab))}
        return replace(self, figures=own)

    def choices(self, lab: Lab, view: View) -> FigureChoices:
        return FigureChoices(
            {
                plot.name: {**self.shared, **self.figures.get(figure_key(lab, plot), {})}
                for plot in standalone(view.plots)
            }
        )


def edits_by_name(given: object) -> dict[str, Edits]:
    return {name: _fields(each) for name, each in given.items()} if isinstance(given, dict) else {}


def figure_key(lab: Lab, plot: Plot) -> str:
    """Return the name under which a figure's edits are stored.

    Labels and limits that were typed for some columns would be wrong for others. So the key changes
    with the table and with the labels of the axes.
    """
    axes = [(str(axis.label), axis.scale) for axis in (plot.x, plot.y)]
    view = lab.value("show") if lab.definition.views else ""
    return _table_key(lab) + _checksum([lab.key, view, plot.name, axes])


def _table_key(lab: Lab) -> str:
    """A course's table goes by its file's name, which it keeps in a workspace."""
    file = lab.source.opened_file
    return f"{_checksum(file.name if file else lab.source.data)}-"


def _checksum(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:12]


def _fields(given: object) -> Edits:
    pairs = given.items() if isinstance(given, dict) else ()
    return {name: value for name, value in pairs if isinstance(value, str | bool)}
