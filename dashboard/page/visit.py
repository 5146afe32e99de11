"""One visitor's way through the labs, and what they carry from one to the next."""

from collections.abc import Sequence
from contextlib import suppress

from ...datasets import Ambiguity, Source
from ...engine import Refusal
from ..frame.caching import release
from ..frame.column_settings import ColumnName, ColumnNames
from ..frame.data import DATA_SETTINGS, UPLOAD, MissingFile
from ..frame.lab import Fields, Lab
from ..frame.link import Link
from ..frame.table_settings import PREPARATION, READING, RESHAPING, TYPES
from ..labs import FIRST_LAB, lab_named

Spelled = dict[str, Sequence[str]]
_OF_THE_TABLE = (*READING, *PREPARATION)


class Visit:
    """Each method that changes the state returns a sentence on every value that it turned down.

    Data and columns that the visitor chose go with them to the next lab. Until they choose, each
    lab opens on its own example.
    """

    def __init__(self, upload: Source | None = None) -> None:
        self._upload = upload
        self._data_chosen = False
        self._columns_chosen: dict[str, Spelled] = {}
        """For each table, the column settings that are not first choices."""
        self._awaited: Spelled = {}
        """The fields of a link that was made on a file, until a file fits them."""
        self._left: dict[str, Lab] = {}
        self.lab: Lab = lab_named(FIRST_LAB)()

    def open_link(self, link: Link) -> list[str]:
        fields, problems = link.fields, []
        try:
            kind = lab_named(link.lab or FIRST_LAB)
        except Refusal as refusal:
            kind, problems = lab_named(FIRST_LAB), [str(refusal)]
            fields = {name: fields[name] for name in DATA_SETTINGS if name in fields}
        self._enter(kind(upload=self._upload))
        problems += self._restore(fields)
        self._data_chosen = self.lab.data != kind.data or bool(self.lab.preparation)
        self._awaited = dict(fields) if self.lab.awaits_file else {}
        return problems

    def switch_to(self, key: str) -> list[str]:
        kind, data = lab_named(key), _data_fields(self.lab)
        if not self._data_chosen and self.lab.data != kind.data:
            data = {"data": [kind.data]}
        self._enter(self._left.get(key) or kind(upload=self._upload))
        problems = self.lab.apply(dict.fromkeys(_OF_THE_TABLE, [""]) | data)
        problems += self._carry_columns()
        self._awaited = {}
        return problems

    def _carry_columns(self) -> list[str]:
        lab, settings = self.lab, self.lab.settings()
        chosen = self._columns_chosen.get(lab.data, {})
        carried = {name: texts for name, texts in chosen.items() if name in settings}
        # The column whose density was studied stays as y if it is y here.
        for name in list(carried):
            if carried[name] == (_column_fields(lab) | carried).get(settings[name].swaps):
                del carried[name]
        return lab.apply(carried)

    def change(self, fields: Fields) -> list[str]:
        lab, self._awaited = self.lab, {}
        if "data" not in fields and fields.keys() & set(_OF_THE_TABLE):
            return self._change_table(fields)
        before = _column_fields(lab)
        problems = lab.apply(fields)
        if "data" not in fields:
            self._note_columns(unlike=before)
        elif not problems:
            self._data_chosen = True
            self._columns_chosen.pop(lab.data, None)
        return problems

    def add_steps(self, name: str, texts: Sequence[str]) -> list[str]:
        """Add to one kind of step in the preparation. A column has only one declared type."""
        held, rivals = _data_fields(self.lab), TYPES if name in TYPES else ()
        fields = {kind: ["", *(t for t in held.get(kind, ()) if t not in texts)] for kind in rivals}
        return self._change_table(fields | {name: [*held.get(name, ()), *texts]})

    def remove_step(self, name: str, text: str) -> list[str]:
        held = _data_fields(self.lab).get(name, ())
        return self._change_table({name: ["", *(each for each in held if each != text)]})

    def leave_out_picked(self) -> list[str]:
        rows = self.lab.row_numbers(self.lab.brushed())
        return self.add_steps("without", [",".join(map(str, rows))])

    def take_upload(self, source: Source) -> list[str]:
        """Show a new file. A link that was waiting for its file keeps all of its settings.

        A file that cannot be read is refused, and nothing changes.
        """
        settings, lab = self.lab.settings(), type(self.lab)(upload=source)
        portable = {k: v for k, v in self.lab.fields().items() if "data" not in settings[k].follows}
        waiting = self.lab.fields() if self.lab.awaits_file else {}
        fields = (self._awaited or waiting or portable) | {"data": [UPLOAD], "file": [source.name]}
        if (self._awaited or waiting).get("file", [source.name]) != [source.name]:
            # What settled one file's doubts could silently misread another.
            fields = {name: texts for name, texts in fields.items() if name not in READING}
        lab.apply({k: v for k, v in fields.items() if k in ("data", "file", *READING)})
        with suppress(Ambiguity):
            source.table(lab.reading)
        for old in (self.lab, *self._left.values()):
            release(old)
            old.upload = None  # labs are in cycles, which would keep the old file for a while
        self._upload, self._data_chosen, self.lab, self._left = source, True, lab, {}
        if not (problems := self._restore(fields)) and not _fault(self.lab):
            self._awaited = {}
        return problems

    def start_afresh(self) -> list[str]:
        """Return this lab to its example and its defaults. An uploaded file stays on offer."""
        return self.open_link(Link({}, self.lab.key))

    def _change_table(self, fields: Fields) -> list[str]:
        """A change that would leave no table is turned down."""
        lab, before, had_table = self.lab, self.lab.param.values(), not _fault(self.lab)
        problems = lab.apply(fields)
        if had_table and (fault := _fault(lab)):
            lab.param.update({name: before[name] for name in lab.settings()})
            return [fault]
        self._data_chosen = True
        if fields.keys() & {"sheet", "header", "separator", "encoding"}:
            self._columns_chosen.pop(lab.data, None)
        elif fields.keys() & set(RESHAPING) and self._carry_columns():
            self._columns_chosen.pop(lab.data)  # some of them are of another type now
        return problems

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


def _fault(lab: Lab) -> str:
    """Why there is no table, unless an answer or the file would mend that."""
    try:
        lab.table  # noqa: B018
    except Refusal as refusal:
        return "" if isinstance(refusal, Ambiguity | MissingFile) else str(refusal)
    return ""


def _data_fields(lab: Lab) -> Spelled:
    return {name: texts for name, texts in lab.fields().items() if name in DATA_SETTINGS}


def _column_fields(lab: Lab) -> Spelled:
    return {
        name: setting.spell(getattr(lab, name))
        for name, setting in lab.settings().items()
        if isinstance(setting, ColumnName | ColumnNames) and getattr(lab, name) is not None
    }
