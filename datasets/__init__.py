"""The tables that the labs analyse: bundled tables, seeded simulations and users' own files."""

from .bundled import BUNDLED, load
from .columns import Column, Text
from .conditions import Condition
from .course import course_folder, course_tables
from .files.source import Source, read
from .groups import Groups
from .hints import hints
from .limits import Limits
from .preparation import prepare
from .questions import Ambiguity, Hint, Question, Referral
from .reading import Reading
from .row_sets import RowSet
from .simulations import SIMULATIONS, Simulation, simulate
from .steps.step import add_columns
from .subjects import possible_subjects, subject_codes
from .table import Table
from .typed import typed_rows

__all__ = [
    "Ambiguity",
    "BUNDLED",
    "Column",
    "Condition",
    "Groups",
    "Hint",
    "Limits",
    "Question",
    "Reading",
    "Referral",
    "RowSet",
    "SIMULATIONS",
    "Simulation",
    "Source",
    "Table",
    "Text",
    "add_columns",
    "course_folder",
    "course_tables",
    "hints",
    "load",
    "possible_subjects",
    "prepare",
    "read",
    "simulate",
    "subject_codes",
    "typed_rows",
]
