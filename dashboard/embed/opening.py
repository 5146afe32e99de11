"""The data of a lab, from what a user gives in Python."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...datasets import BUNDLED, SIMULATIONS, Source, course_tables
from ..core.source import UPLOAD


def data_of(data: Any) -> tuple[Source | None, dict[str, str]]:
    """Return the user's own table, if there is one, and the setting that selects these data."""
    if data is None:
        return None, {}
    if isinstance(data, str) and data in (*BUNDLED, *SIMULATIONS, *course_tables()):
        return None, {"data": data}
    is_table = isinstance(data, pd.DataFrame | pd.Series | Mapping | np.ndarray)
    source = Source("Your table", pd.DataFrame(data)) if is_table else Source.at(data)
    return source, {"data": UPLOAD}
