"""One visitor's way through the labs, and what they carry from one to the next."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from ...datasets import Table
from ...engine import Refusal
from ...engine.errors import listed, quoted
from ..frame.data import DATA_SETTINGS, UPLOAD
from ..frame.lab import Fields, Lab
from ..frame.link import from_query
from ..frame.settings import ColumnName, ColumnNames
from ..labs import LABS

_FIRST_LAB = next(iter(LABS))


class Visit:
    """Each method that changes the state returns a sentence on every value that it turned down.

    Data and columns that the visitor chose go with them to the next lab. Until they choose, each
    lab opens on its own example.
    """

    def __init__(self) -> None:
        self._labs: dict[str, Lab] = {}
        self._key = _FIRST_LAB
        self._upload: Table | None = None
        self._data_chosen = False
        self._columns_chosen: dict[str, Sequence[str]] = {}

    @property
    def lab(self) -> Lab:
        if self._key not in self._labs:
            self._labs[self._key] = LABS[self._key](upload=self._upload)
        return self._labs[self._key]

    def open_link(self, link: str) -> list[str]:
        fields, problems = from_query(link), []
        key = fields.pop("lab", [_FIRST_LAB])[-1]
        if key not in LABS:
            problems.append(f"There is no lab {quoted(key[:40])}; there are {listed(list(LABS))}.")
            fields = {name: fields[name] for name in DATA_SETTINGS if name in fields}
        self._key = key if key in LABS else _FIRST_LAB
        self.start_afresh()
        example = self._data_fields()
        problems += self.lab.apply(fields)
        self._data_chosen = self._data_fields() != example
        self._note_columns()
        return problems

    def switch_to(self, key: str) -> list[str]:
        data, self._key = self._data_fields(), key
        if not self._data_chosen:
            carried = self._columns_chosen if self._data_fields() == data else {}
        else:
            carried = data | self._columns_chosen
        fields = {name: texts for name, texts in carried.items() if name in self.lab.settings()}
        return self.lab.apply(fields)

    def change(self, fields: Fields) -> list[str]:
        before = self._data_fields()
        problems = self.lab.apply(fields)
        if self._data_fields()["data"] != before["data"]:
            self._columns_chosen = {}
        # Noise or a new sample of the lab's own example is no choice of data.
        self._data_chosen |= "data" in fields and not problems
        # A swap moves a column that was not named.
        moved = [name for name in self._columns_chosen if name in self.lab.settings()]
        self._note_columns([*fields, *moved])
        return problems

    def take_upload(self, table: Table) -> list[str]:
        """Show a new file. A link that was waiting for its file keeps all of its settings."""
        awaited = self.lab.data == UPLOAD and self._upload is None
        fields = self.lab.fields()
        if not awaited:
            settings = self.lab.settings()
            fields = {k: v for k, v in fields.items() if "data" not in settings[k].follows}
            self._columns_chosen = {}
        self._labs, self._upload, self._data_chosen = {}, table, True
        problems = self.lab.apply(fields | {"data": [UPLOAD]})
        self._note_columns()
        return problems

    def start_afresh(self) -> list[str]:
        """Return this lab to its example and its defaults. An uploaded file stays on offer."""
        self._labs.pop(self._key, None)
        self._data_chosen, self._columns_chosen = False, {}
        return []

    def _data_fields(self) -> dict[str, Sequence[str]]:
        return {name: texts for name, texts in self.lab.fields().items() if name in DATA_SETTINGS}

    def _note_columns(self, named: Collection[str] | None = None) -> None:
        """Remember the columns just named or, after a link, those that are not first choices."""
        lab, usual = self.lab, {}
        with suppress(Refusal):
            table = lab.table
            x = table.first_x() if "y" in lab.settings() else table.first_single()
            usual = {"x": [x], "y": [table.first_y(beside=x)], "columns": table.first_columns()}
        for name, texts in lab.fields().items():
            if isinstance(lab.settings()[name], ColumnName | ColumnNames):
                chosen = texts != usual.get(name) if named is None else name in named
                if chosen:
                    self._columns_chosen[name] = texts
