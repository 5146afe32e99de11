"""The tables that come with Smoothlab, as described in catalogue.toml."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from types import MappingProxyType

from ..engine.demos import KnownCurve
from ..engine.errors import require_choice
from .files.source import Source
from .limits import Limits
from .reading import Reading
from .simulations import SIMULATIONS
from .table import Suggestion, Table

_FOLDER = files(__package__)


@dataclass(frozen=True)
class Entry:
    """The description of a bundled table in the catalogue."""

    title: str
    about: str
    credit: str
    terms: str = ""
    """The licence, as stated where the table was taken from. Simulated tables have none."""
    units: Mapping[str, str] = field(default_factory=dict)
    suggested: Suggestion = Suggestion()
    truth: str | None = None
    """The name of the simulation from which it was drawn, if any."""


BUNDLED = MappingProxyType(
    {
        name: Entry(**entry | {"suggested": Suggestion(**entry.get("suggested", {}))})
        for name, entry in tomllib.loads((_FOLDER / "catalogue.toml").read_text("utf-8")).items()
    }
)


@cache
def load(name: str) -> Table:
    """Return the bundled table with this name. It is read once, and cannot be changed.

    >>> load("faithful").column("waiting").label
    'waiting (minutes)'
    """
    require_choice("data", name, BUNDLED)
    entry = BUNDLED[name]
    source = Source(entry.title, (_FOLDER / "tables" / f"{name}.csv").read_bytes(), Limits())
    table = source.table(Reading(encoding="utf-8", separator="comma", header=1))
    columns = {key: replace(c, unit=entry.units.get(key, "")) for key, c in table.columns.items()}
    simulation = SIMULATIONS[entry.truth] if entry.truth else None
    truth = simulation.truth if simulation else None
    return replace(
        table,
        every=MappingProxyType({**table.every, **columns}),
        about=entry.about,
        credit=entry.credit,
        suggested=entry.suggested,
        truth=truth,
        noise=truth.noise(simulation.noise)
        if simulation and isinstance(truth, KnownCurve)
        else None,
    )
