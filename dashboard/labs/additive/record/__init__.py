"""Additive models, for export."""

from ....core.record import Record
from .methods import methods
from .script import code
from .tables import by_row, tables

RECORD = Record(methods, code, tables, by_row)
