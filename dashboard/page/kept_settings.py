"""A lab's settings outlast a change of column types that does not concern its analysis."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from ...engine import Refusal
from ...engine.arrays import Floats
from ..core.column_settings import OfColumns
from ..core.lab import Lab
from ..core.source import DATA_SETTINGS
from ..core.table_settings import TYPES


@contextmanager
def keeping_settings(lab: Lab) -> Iterator[None]:
    """Undo the reset that follows a change of types, unless the lab now analyses other numbers."""
    types, before = _types(lab), _analysed(lab)
    own = {
        name: texts
        for name, texts in lab.fields().items()
        if name not in DATA_SETTINGS and not isinstance(lab.settings()[name], OfColumns)
    }
    yield
    if types == _types(lab) or not (after := _analysed(lab)):
        return
    if all(key in before and np.array_equal(before[key], after[key], True) for key in after):
        lab.apply(own)


def _types(lab: Lab) -> list[object]:
    return [lab.value(name) for name in (*TYPES, "ordinal")]


def _analysed(lab: Lab) -> dict[tuple[str, str], Floats]:
    """Return the values of the numeric columns in use, by their setting and their name."""
    with suppress(Refusal):
        return {
            (setting, name): lab.table.columns[name].values
            for setting, names in lab.column_settings().items()
            for name in names
            if name in lab.table.columns
        }
    return {}
