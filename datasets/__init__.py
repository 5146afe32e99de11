"""Tables to work on: bundled ones, seeded simulations, and users' own files."""

from .bundled import BUNDLED, load
from .groups import Groups
from .reading import MOST_BYTES, read_csv, require_size
from .simulations import SIMULATIONS, Simulation
from .table import Column, Table

__all__ = [
    "BUNDLED",
    "MOST_BYTES",
    "SIMULATIONS",
    "Column",
    "Groups",
    "Simulation",
    "Table",
    "load",
    "read_csv",
    "require_size",
]
