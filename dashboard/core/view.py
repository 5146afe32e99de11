"""What a lab hands to the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import floor, log10
from typing import NamedTuple

from ...datasets import Column
from ..plots.marks import LabLink, Plot


@dataclass(frozen=True)
class SliderRange:
    """The range of a slider on these data, and its current position."""

    low: float
    high: float
    value: float | None = None
    """The number in use, if the setting itself is not one."""
    marks: Mapping[str, float] = field(default_factory=dict)
    """Where the automatic choices lie."""
    column: Column | None = None
    """The column in whose units the setting is."""
    also: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Other settings that moving it from here sets."""

    @property
    def decimals(self) -> int:
        return slider_decimals(self.high - self.low)


def slider_decimals(width: float) -> int:
    """Return the decimal places that give a linear slider of this width a few hundred stops."""
    return -floor(log10(width / 150))


@dataclass(frozen=True)
class Cell:
    text: str
    tone: str = ""
    """How it stands out: "strong", "faint", "flagged", or not at all. "picked" tints its row."""
    hint: str = ""
    colour: str = ""
    """The colour of a dot before the text, which ties a row to its marks."""


class ColumnEditor(NamedTuple):
    """Menus or tick boxes in place of one column's cells. Each sends an `Edit` to a setting."""

    column: int
    setting: str
    action: str
    keys: Sequence[str]
    values: Sequence[str | None]
    """For each row, its option, or "true" or "false" for a tick box. None leaves the cell blank."""
    options: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True)
class ResultTable:
    """A table of results. `name` is its place in the view's layout."""

    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    footer: Sequence[Sequence[Cell]] = ()
    setting: str = ""
    """The setting that a click on a row moves to that row's entry in `picks`."""
    picks: Sequence[str] = ()
    picked: str = ""
    caption: str = ""
    """Its title on paper, if the one on the screen asks for a click."""
    note: str = ""
    """Sentences that are printed under it on paper: n, the method, and what bold means."""
    editors: Sequence[ColumnEditor] = ()
    """They appear only on the page. Everywhere else, the cells show their text."""
    links: Sequence[LabLink] = ()
    """For each row, the lab that a click on it opens."""


@dataclass(frozen=True)
class View:
    """Plots, their layout, and what they say in words."""

    plots: Sequence[Plot]
    layout: str
    """A CSS `grid-template` whose areas are the names of the plots and of the tables."""
    reading: str
    formula: str
    """In TeX. It never holds a user's text."""
    tables: Sequence[ResultTable] = ()
    main: str = ""
    """The plot or table that a phone and presentation mode show first, if not the first plot."""
    subjects: Mapping[str, str] = field(default_factory=dict)
    """What a plot is about, where its name is only a place. A pinned plot goes by this."""

    @property
    def has_links(self) -> bool:
        return any(plot.links for plot in self.plots) or any(table.links for table in self.tables)

    @property
    def names(self) -> list[str]:
        """The names of the plots and the tables, with the main one first."""
        names = [plot.name for plot in self.plots] + [table.name for table in self.tables]
        return sorted(names, key=lambda name: name != self.main)


@dataclass(frozen=True)
class Comparison:
    """The present result against a pinned one, for the page, the tables and the methods."""

    reading: str
    table: ResultTable | None = None
    methods: str = ""
    remedy: tuple[str, str, str] | None = None
    """A button that would allow a fuller comparison: its label, a setting and that one's text."""
