"""One visitor's labs and tables, and the settings that are carried from one to the next."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from copy import copy, deepcopy
from typing import NamedTuple, Self
from urllib.parse import urlencode

from ...datasets import Ambiguity, RowSet, Source
from ...datasets.conditions import parts_of
from ...datasets.preparation import parse_steps
from ...engine import Refusal
from ..catalogue import lab_named
from ..core.column_settings import OfColumns
from ..core.lab import Lab
from ..core.link import Link, to_query
from ..core.plot_settings import LABELLING
from ..core.settings import Fields, MenuName, text_of
from ..core.source import DATA_SETTINGS, UPLOAD
from ..core.table_settings import PREPARATION, READING, RESHAPING, TYPES
from ..labs import FIRST_LAB
from .data_page import coded_by
from .kept_settings import keeping_settings
from .left_labs import LeftLabs, Place, upload_named
from .long_row_sets import LongRowSets
from .opened_files import OpenedFiles, fingerprint_of
from .table_checks import numbered_rows, renumbering_error, table_error

Spelled = dict[str, Sequence[str]]
_OF_THE_TABLE = (*READING, *PREPARATION, "selection", *LABELLING)


class OtherTable(NamedTuple):
    """A prepared table for which a new file may stand: a link's, or one of the same name."""

    file: str
    steps: Spelled
    """Its preparation, but for the rows left out by hand, whose numbers fit no other table."""
    has_rows_left_out: bool


class LabSession:
    """Each method that changes the state returns a sentence on every value that it rejected.

    Data and columns that the visitor chose go with them to the next lab. Until they choose, each
    lab opens on its own example. The preparation, the selection, and any setting that follows the
    data stay with their table, and are found there again.
    """

    def __init__(self, upload: Source | None = None) -> None:
        self.files, self.row_sets = OpenedFiles(), LongRowSets()
        self.left = LeftLabs(self.row_sets)
        if upload:
            self.files.use(fingerprint_of(upload), upload)
        self.is_data_chosen = False
        self.columns_chosen: dict[str, Spelled] = {}
        """For each table, the column settings that are not first choices."""
        self.lab: Lab = lab_named(FIRST_LAB)(upload=upload)
        self.fingerprint = ""
        """That of the lab's file, even while it is awaited. Not every link gives one."""
        self.other_table: OtherTable | None = None
        self.came_from = ""
        """The key of the lab that was shown last. It is blank if the home page came after it."""
        self._awaited: Spelled = {}
        """The fields of a link that names no file, until a file fits them."""
        self._first_lab: Lab | None = self.lab

    def copy(self) -> Self:
        """Return the same session with a lab of its own, for a change of that lab's settings."""
        other = copy(self)
        other.lab, other.row_sets = self.lab.copy(), deepcopy(self.row_sets)
        other.columns_chosen = dict(self.columns_chosen)
        return other

    @property
    def query(self) -> str:
        file = "&" + urlencode({"fingerprint": self.fingerprint}) if self.fingerprint else ""
        return self.row_sets.shortened(to_query(self.lab)) + file

    def open_link(self, link: Link) -> list[str]:
        fields: Spelled = dict(self.row_sets.restored(link.fields))
        problems = self.row_sets.losses(link.fields)
        try:
            kind = lab_named(link.lab or FIRST_LAB)
        except Refusal as refusal:
            kind, problems = lab_named(FIRST_LAB), [str(refusal)]
            fields = _data_only(fields)
        fingerprint, source = "", self.files.source(self.files.latest)
        if text_of(fields, "data").strip().lower() == UPLOAD:
            name = text_of(fields, "file")
            fingerprint = link.fingerprint or (
                self.files.named(name) if name else self.files.latest
            )
            if source := self.files.source(fingerprint):
                fields = fields | {"file": [source.name]}
        self._note_lab()
        self._enter(kind(upload=source), fingerprint)
        problems += self._restore(fields)
        self.is_data_chosen = self.lab.source.data != kind.example or bool(
            self.lab.source.preparation
            or self.lab.source.selection
            or any(map(self.lab.value, LABELLING))
        )
        self._awaited = (
            dict(fields) if self.lab.source.awaits_file and not self.lab.source.file else {}
        )
        return problems

    def switch_to(self, key: str) -> list[str]:
        kind = lab_named(key)
        self._note_lab()
        if not self.is_data_chosen and self.lab.source.data != kind.example:
            return self._go_to(kind, self._as_left(kind.example), self.lab.source.upload)
        return self._go_to(kind, _data_fields(self.lab), self.lab.source.upload, self.fingerprint)

    def change(self, fields: Fields) -> list[str]:
        self._awaited = {}
        for name, move in (("data", self._change_data), ("sheet", self._change_sheet)):
            if name in fields:
                rest = {other: texts for other, texts in fields.items() if other != name}
                return move(text_of(fields, name)) + (self.change(rest) if rest else [])
        if fields.keys() & set(_OF_THE_TABLE):
            return self._change_table(fields)
        before = _column_fields(self.lab)
        problems = self.lab.apply(fields)
        self._note_columns(unlike=before)
        return problems

    def add_steps(self, name: str, texts: Sequence[str]) -> list[str]:
        """Add to one kind of step in the preparation, and drop the steps that these replace."""
        held, replaced = _data_fields(self.lab), self._replaced_by(name, texts)
        fields = {
            kind: ["", *(text for text in held.get(kind, ()) if text not in dropped)]
            for kind, dropped in ({name: ()} | replaced).items()
        }
        return self._change_table(fields | {name: [*fields[name], *texts]})

    def remove_step(self, name: str, text: str) -> list[str]:
        held = _data_fields(self.lab).get(name, ())
        return self._change_table({name: ["", *(each for each in held if each != text)]})

    def select(self, rows: RowSet) -> None:
        """Replace the selection. Its table then goes with the visitor to the next lab."""
        self.lab.update(selection=rows)
        self.is_data_chosen |= bool(rows)

    def forget_lost_columns(self) -> None:
        """Stop carrying the choices of columns that the table no longer has."""
        with suppress(Refusal):
            table, known = self.place.table, {"", *self.lab.table.every}
            chosen = self.columns_chosen.get(table, {}).items()
            self.columns_chosen[table] = {k: texts for k, texts in chosen if known >= {*texts}}

    def take_offered_steps(self) -> list[str]:
        other, self.other_table = self.other_table, None
        return self._change_table(other.steps) if other else []

    def awaits(self, source: Source) -> bool:
        """Whether this is the file of the present link, as far as the link tells."""
        if not self.lab.source.awaits_file:
            return False
        if self.fingerprint:
            return self.fingerprint == fingerprint_of(source)
        return self.lab.source.file in (None, source.name)

    def take_upload(self, source: Source) -> list[str]:
        """Show a file. One that was open before, or that a link waits for, gets its settings.

        A file that cannot be read is refused, and nothing changes.
        """
        fingerprint, kind = fingerprint_of(source), type(self.lab)
        if (known := self.files.source(fingerprint)) and known.name == source.name:
            source = known
        self._note_lab()
        waiting = self.lab.fields() if self.lab.source.awaits_file else {}
        awaited = self._awaited or (waiting if self.awaits(source) else {})
        # A link without a fingerprint knows its file by name alone.
        by_content, by_name = upload_named(fingerprint), upload_named(source.name)
        earlier = self.left.latest(data=by_content) or self.left.latest(data=by_name)
        fields = {**(awaited or _data_only(earlier)), "data": [UPLOAD], "file": [source.name]}
        with suppress(Ambiguity):
            source.table(kind(fields).source.reading)

        self.left.add_field("fingerprint", fingerprint, data=by_name)
        self.is_data_chosen = True
        if awaited:
            self._enter(kind(upload=source), fingerprint)
            if not (problems := self._restore(fields)) and not table_error(self.lab):
                self._awaited = {}
            return problems
        namesake = "" if source.is_pasted else self.files.named(source.name)
        other = waiting or (self.left.latest(data=upload_named(namesake)) if namesake else {})
        if earlier or not other:
            return self._go_to(kind, fields, source, fingerprint)
        # An edited workbook opens on the sheet that was in use, whose preparation is offered.
        if (sheet := text_of(other, "sheet")) in source.sheets:
            fields["sheet"] = [sheet]
        problems = self._go_to(kind, fields, source, fingerprint)
        self._stand_in_for(other)
        return problems

    def start_afresh(self) -> list[str]:
        """Return this lab to its example and its defaults. An uploaded file stays on offer."""
        return self.open_link(Link({}, self.lab.key))

    def note_home_page(self) -> None:
        """From the home page each lab opens on its own example, unless a file is in use."""
        self.came_from = ""
        if self.lab.source.data != UPLOAD and not self.lab.source.opened_file:
            self.is_data_chosen = False

    def on_latest_file(self) -> Lab | None:
        """Return a lab that has the latest file as the visitor left it, if there is a file."""
        if not (source := self.files.source(latest := self.files.latest)):
            return None
        if self.fingerprint == latest and self.lab.source.opened_file:
            return self.lab
        fields = self._as_left(upload_named(latest)) | {"data": [UPLOAD], "file": [source.name]}
        return type(self.lab)(fields, upload=source)

    def columns_chosen_in(self, data: str) -> dict[str, Spelled]:
        """Return the chosen columns for each sheet of one table's source."""
        return {
            table.removeprefix(f"{data}/"): chosen
            for table, chosen in self.columns_chosen.items()
            if table.startswith(f"{data}/")
        }

    def replace_work(
        self, shown: Link, file: Source | None, links: Sequence[str], columns: Mapping[str, Spelled]
    ) -> None:
        """Replace how each lab was left on the table of a link, which is to be opened next."""
        self._note_lab()
        self._first_lab = self.lab  # or it would be noted again, over the work that replaces it
        data = Place.of(shown.lab, shown.fields, shown.fingerprint).data
        if file:
            self.files.use(shown.fingerprint, file)
        self.left.forget(data=data)
        self.left.restore(links)
        for sheet in self.columns_chosen_in(data):
            del self.columns_chosen[f"{data}/{sheet}"]
        self.columns_chosen |= {f"{data}/{sheet}": chosen for sheet, chosen in columns.items()}

    # From one lab or table to another.

    @property
    def place(self) -> Place:
        return Place.of(self.lab.key, self.lab.fields(), self.fingerprint)

    def _note_lab(self) -> None:
        if self.lab is not self._first_lab:  # that one was never the visitor's choice
            self.left.add(self.query)

    def _as_left(self, data: str) -> Spelled:
        """Return the settings with which a table was last read and prepared."""
        return {"data": [data], **_data_only(self.left.latest(data=data))}

    def _change_data(self, text: str) -> list[str]:
        kind, (name, _, fingerprint) = type(self.lab), text.partition(":")
        try:
            data = kind.settings()["data"].parse([name])
        except Refusal as refusal:
            return [str(refusal)]
        if data == UPLOAD and not fingerprint and self.lab.source.data == UPLOAD:
            return []
        self._note_lab()
        self.is_data_chosen = True
        fingerprint = fingerprint or self.files.latest
        source = self.files.source(fingerprint)
        if data != UPLOAD or not source:
            return self._go_to(kind, self._as_left(data), source)
        fields = self._as_left(upload_named(fingerprint)) | {"data": [data], "file": [source.name]}
        return self._go_to(kind, fields, source, fingerprint)

    def _change_sheet(self, sheet: str) -> list[str]:
        lab, place, settings = self.lab, self.place, self.lab.settings()
        self._note_lab()
        with suppress(Refusal):
            if not lab.source.sheet and (found := lab.source.given.reading.sheet):
                self.left.add_field("sheet", found, data=place.data, sheet="")
                chosen = self.columns_chosen.get(place.table, {})
                self.columns_chosen[place._replace(sheet=found).table] = chosen
        of_the_file = {
            k: v for k, v in _data_fields(lab).items() if "sheet" not in settings[k].follows
        }
        fields = _data_only(self.left.latest(data=place.data, sheet=sheet)) or of_the_file
        fields |= {"sheet": [sheet]}
        if not table_error(lab) and (
            error := table_error(type(lab)(fields, upload=lab.source.upload))
        ):
            return [error]
        self.is_data_chosen = True
        return self._go_to(type(lab), fields, lab.source.upload, self.fingerprint)

    def _go_to(
        self, kind: type[Lab], data: Spelled, source: Source | None, fingerprint: str = ""
    ) -> list[str]:
        """Open a lab on a table, with the settings that it last had there, or elsewhere."""
        place, settings = Place.of(kind.key, data, fingerprint), kind.settings()
        of_the_table = {
            name
            for name, setting in settings.items()
            # A name from a menu is that of a column or a group, which must stay with its table.
            if "data" in setting.follows or isinstance(setting, MenuName)
        }
        here = self.left.latest(**place._asdict())
        # The analysis of a visitor's file must not change with a lesson or a look at an example.
        # Between the examples a method is carried along, so that it can be tried on each.
        methods = here if here and fingerprint else self.left.latest(lab=kind.key)
        held: Spelled = {k: v for k, v in methods.items() if k not in of_the_table}
        held |= {k: v for k, v in here.items() if k in of_the_table}
        self._enter(kind(held | {"data": data["data"]}, upload=source), fingerprint)
        self._awaited = {}
        with keeping_settings(self.lab) if here else nullcontext():
            return self.lab.apply(dict.fromkeys(_OF_THE_TABLE, [""]) | data) + self._carry_columns()

    def _enter(self, lab: Lab, fingerprint: str) -> None:
        if fingerprint == self.fingerprint:  # the table may need no new preparation
            lab.take_over_data(self.lab)
        self.lab.discard()
        if fingerprint != self.fingerprint:
            self.other_table = None
        self.lab, self.fingerprint, self._first_lab = lab, fingerprint, None
        if fingerprint and lab.source.upload:
            self.files.use(fingerprint, lab.source.upload)

    def _stand_in_for(self, other: Fields) -> None:
        """Take another table's columns if this one has them all, and offer its preparation."""
        settings, before = self.lab.settings(), _column_fields(self.lab)
        columns = {k: v for k, v in other.items() if isinstance(settings.get(k), OfColumns)}
        if self.lab.apply(columns):
            self.lab.apply(before)
        self._note_columns(unlike=before)
        steps: Spelled = {name: other[name] for name in PREPARATION if name in other}
        if steps:
            ordered = parse_steps(steps.pop("steps", ()))
            has_rows = bool(steps.pop("without", None)) or any(s.names_rows for s in ordered)
            if texts := [step.text for step in ordered if not step.names_rows]:
                steps["steps"] = texts
            self.other_table = OtherTable(text_of(other, "file"), steps, has_rows)

    # Within one lab and table.

    def _replaced_by(self, name: str, texts: Sequence[str]) -> Spelled:
        """A column has only one declared type, and a set of answers has only one order."""
        replaced: Spelled = dict.fromkeys(TYPES if name in TYPES else (), texts)
        scales = self.lab.source.ordinal or ()
        if name == "ordinal":
            answers = [set(parts_of(text)) for text in texts]
            replaced[name] = [scale for scale in scales if set(parts_of(scale)) in answers]
        if name == "as_text":
            replaced["ordinal"] = [s for s in scales if coded_by(s, self.lab.table) == {*texts}]
        return replaced

    def _change_table(self, fields: Fields) -> list[str]:
        """Reject a change that would leave no table, or give a step other rows than it named."""
        lab, before, had_table = self.lab, self.lab.saved(), not table_error(self.lab)
        numbered = numbered_rows(lab)
        with keeping_settings(lab):
            problems = lab.apply(fields)
            if had_table and (error := table_error(lab) or renumbering_error(numbered, lab)):
                lab.restore(before)
                return [error]
            self.is_data_chosen = True
            if fields.keys() & {"header", "separator", "encoding"}:
                self.columns_chosen.pop(self.place.table, None)
            elif fields.keys() & set(RESHAPING) and self._carry_columns():
                self.columns_chosen.pop(self.place.table)  # some of them are of another type now
        return problems

    def _restore(self, fields: Fields) -> list[str]:
        """Apply a link to a new lab, and tell its chosen columns from the first choices."""
        problems = self.lab.apply(_data_only(fields))
        first_choices = _column_fields(self.lab)
        problems += self.lab.apply({k: v for k, v in fields.items() if k not in DATA_SETTINGS})
        if not self.lab.source.awaits_file:
            table, own = self.place.table, self.lab.settings()
            chosen = self.columns_chosen.get(table, {})
            self.columns_chosen[table] = {k: v for k, v in chosen.items() if k not in own}
            self._note_columns(unlike=first_choices)
        return problems

    def _carry_columns(self) -> list[str]:
        lab, settings = self.lab, self.lab.settings()
        chosen = self.columns_chosen.get(self.place.table, {})
        carried = {name: texts for name, texts in chosen.items() if name in settings}
        with suppress(Refusal):  # a lab must not be given the columns that came from it
            own = {name for name, key in lab.table.derived.items() if key == lab.key}
            carried = {name: texts for name, texts in carried.items() if own.isdisjoint(texts)}
        # The column whose density was studied stays as y if it is y here.
        for name in list(carried):
            if carried[name] == (_column_fields(lab) | carried).get(settings[name].swaps):
                del carried[name]
        return lab.apply(carried)

    def _note_columns(self, unlike: Spelled) -> None:
        if moved := {k: v for k, v in _column_fields(self.lab).items() if v != unlike.get(k)}:
            table = self.place.table
            self.columns_chosen[table] = self.columns_chosen.get(table, {}) | moved


def _data_only(fields: Fields) -> Spelled:
    return {name: texts for name, texts in fields.items() if name in DATA_SETTINGS}


def _data_fields(lab: Lab) -> Spelled:
    return _data_only(lab.fields())


def _column_fields(lab: Lab) -> Spelled:
    return {
        name: setting.to_texts(lab.value(name))
        for name, setting in lab.settings().items()
        if isinstance(setting, OfColumns) and setting.is_carried and lab.value(name) is not None
    }
