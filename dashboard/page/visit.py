"""One visitor's way through the labs, and what they carry from one to the next."""

from collections.abc import Sequence

from ...datasets import Table
from ...engine import Refusal
from ..frame.caching import release
from ..frame.column_settings import ColumnName, ColumnNames
from ..frame.data import DATA_SETTINGS, UPLOAD
from ..frame.lab import Fields, Lab
from ..frame.link import from_query
from ..labs import FIRST_LAB, lab_named

Spelled = dict[str, Sequence[str]]


class Visit:
    """Each method that changes the state returns a sentence on every value that it turned down.

    Data and columns that the visitor chose go with them to the next lab. Until they choose, each
    lab opens on its own example.
    """

    def __init__(self) -> None:
        self._upload: Table | None = None
        self._data_chosen = False
        self._columns_chosen: dict[str, Spelled] = {}
        """For each table, the column settings that are not first choices."""
        self._awaited: Spelled = {}
        """The fields of a link that was made on a file, until a file fits them."""
        self._left: dict[str, Lab] = {}
        self.lab: Lab = lab_named(FIRST_LAB)()

    def open_link(self, link: str) -> list[str]:
        fields, problems = from_query(link), []
        try:
            kind = lab_named(fields.pop("lab", [FIRST_LAB])[-1])
        except Refusal as refusal:
            kind, problems = lab_named(FIRST_LAB), [str(refusal)]
            fields = {name: fields[name] for name in DATA_SETTINGS if name in fields}
        self._enter(kind(upload=self._upload))
        problems += self._restore(fields)
        self._data_chosen = self.lab.data != kind.data
        self._awaited = dict(fields) if self.lab.awaits_file else {}
        return problems

    def switch_to(self, key: str) -> list[str]:
        kind, data = lab_named(key), _data_fields(self.lab)
        if not self._data_chosen and self.lab.data != kind.data:
            data = {"data": [kind.data]}
        self._enter(self._left.get(key) or kind(upload=self._upload))
        lab, settings, self._awaited = self.lab, kind.settings(), {}
        problems = lab.apply(data)

        chosen = self._columns_chosen.get(lab.data, {})
        carried = {name: texts for name, texts in chosen.items() if name in settings}
        # The column whose density was studied stays as y if it is y here.
        for name in list(carried):
            if carried[name] == (_column_fields(lab) | carried).get(settings[name].swaps):
                del carried[name]
        return problems + lab.apply(carried)

    def change(self, fields: Fields) -> list[str]:
        lab, self._awaited = self.lab, {}
        before = _column_fields(lab)
        problems = lab.apply(fields)
        if "data" not in fields:
            self._note_columns(unlike=before)
        elif not problems:
            self._data_chosen = True
            self._columns_chosen.pop(lab.data, None)
        return problems

    def take_upload(self, table: Table) -> list[str]:
        """Show a new file. A link that was waiting for its file keeps all of its settings."""
        settings = self.lab.settings()
        portable = {k: v for k, v in self.lab.fields().items() if "data" not in settings[k].follows}
        self._upload, self._data_chosen = table, True
        self.lab, self._left = type(self.lab)(upload=table), {}
        problems = self._restore(
            (self._awaited or portable) | {"data": [UPLOAD], "file": [table.title]}
        )
        if not problems:
            self._awaited = {}
        return problems

    def start_afresh(self) -> list[str]:
        """Return this lab to its example and its defaults. An uploaded file stays on offer."""
        return self.open_link(f"?lab={self.lab.key}")

    def _enter(self, lab: Lab) -> None:
        # A lab that is left keeps its settings, but not its results, which can be large.
        release(self.lab)
        self._left[self.lab.key] = self.lab
        self.lab = lab

    def _restore(self, fields: Fields) -> list[str]:
        """Apply a link to a new lab, and tell its chosen columns from the first choices."""
        problems = self.lab.apply({k: v for k, v in fields.items() if k in DATA_SETTINGS})
        first_choices = _column_fields(self.lab)
        problems += self.lab.apply({k: v for k, v in fields.items() if k not in DATA_SETTINGS})
        self._columns_chosen.pop(self.lab.data, None)
        self._note_columns(unlike=first_choices)
        return problems

    def _note_columns(self, unlike: Spelled) -> None:
        if moved := {k: v for k, v in _column_fields(self.lab).items() if v != unlike.get(k)}:
            self._columns_chosen.setdefault(self.lab.data, {}).update(moved)


def _data_fields(lab: Lab) -> Spelled:
    return {name: texts for name, texts in lab.fields().items() if name in DATA_SETTINGS}


def _column_fields(lab: Lab) -> Spelled:
    return {
        name: setting.spell(getattr(lab, name))
        for name, setting in lab.settings().items()
        if isinstance(setting, ColumnName | ColumnNames) and getattr(lab, name) is not None
    }
