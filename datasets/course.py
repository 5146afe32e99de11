"""An instructor's own tables, which every visitor can choose by name."""

import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from ..engine import Refusal
from ..engine.errors import quoted
from .bundled import BUNDLED
from .files.source import Source
from .simulations import SIMULATIONS

VARIABLE = "SMOOTHLAB_COURSE"
_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".sav", ".zsav", ".dta")


def course_folder() -> Path | None:
    """Return the course's folder. It is an environment variable, so that every worker finds it."""
    return Path(folder) if (folder := os.environ.get(VARIABLE)) else None


def course_tables() -> Mapping[str, Source]:
    """Return the tables that the course's folder held at the start, by their lower-case stems."""
    return _tables_in(folder) if (folder := course_folder()) else {}


@lru_cache(maxsize=1)
def _tables_in(folder: Path) -> Mapping[str, Source]:
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in _ENDINGS)
    except OSError as error:
        raise Refusal(f"Smoothlab cannot read the folder “{folder}”: {error.strerror}.") from None
    tables: dict[str, Source] = {}
    for path in (path for path in paths if not path.name.startswith((".", "~$"))):
        if (name := path.stem.lower().strip()) in (*tables, *BUNDLED, *SIMULATIONS, "upload"):
            raise Refusal(
                f"{path.name}: Another table or simulation is already called {quoted(name)}. "
                "Rename this file."
            )
        # The path is left out, so that a visitor's exported script cannot reveal it.
        tables[name] = Source(path.name, Source.at(path).content)
    return tables
