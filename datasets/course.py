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
    """It is named in the environment, so that every worker and `panel serve` find it."""
    return Path(folder) if (folder := os.environ.get(VARIABLE)) else None


def course_tables() -> Mapping[str, Source]:
    """Each by its file's stem, in lower case. They are those that were there at the start."""
    return _tables_in(folder) if (folder := course_folder()) else {}


@lru_cache(maxsize=1)
def _tables_in(folder: Path) -> Mapping[str, Source]:
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in _ENDINGS)
    except OSError as error:
        raise Refusal(f"Cannot read the folder “{folder}”: {error.strerror}.") from None
    tables: dict[str, Source] = {}
    for path in (path for path in paths if not path.name.startswith((".", "~$"))):
        if (name := path.stem.lower().strip()) in (*tables, *BUNDLED, *SIMULATIONS, "upload"):
            raise Refusal(
                f"{path.name}: other data already have the name {quoted(name)}. Rename it."
            )
        # Its path is the server's own business, so a visitor's script must not get it.
        tables[name] = Source(path.name, Source.at(path).content)
    return tables
