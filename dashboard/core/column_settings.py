"""The settings that name columns of the table."""

from collections.abc import Collection, Sequence
from typing import Any, TypeVar

import param

from ...datasets import Table
from ...engine import Refusal
from .settings import Fields, MenuName, Section, Setting

MOST_CHOSEN = 500

_Value = TypeVar("_Value")


class OfColumns(Setting[_Value]):
    """Columns of numbers or dates, unless a subclass offers others."""

    is_carried = False
    """Whether the visitor's choice goes with them to another lab that has this setting."""

    def __init__(self, label: str, doc: str, section: Section = "data", **rest: Any) -> None:
        super().__init__(label, doc, section=section, follows=["data"], refits=True, **rest)

    def offered(self, table: Table) -> Collection[str]:
        return table.columns

    def refusal(self, table: Table, name: str) -> Refusal:
        return table.refusal(name)


class OfGroups(OfColumns[_Value]):
    """Columns, of text or numbers, whose few values put the rows in groups."""

    def offered(self, table: Table) -> Collection[str]:
        return table.groupings

    def refusal(self, table: Table, name: str) -> Refusal:
        return table.refusal_of_groups(name)


class ColumnName(OfColumns[str], MenuName):
    """One column of the table."""

    is_carried = True


class ExtraColumn(OfColumns[str], MenuName):
    """An optional column. An empty text means none."""

    def parse(self, texts: Sequence[str]) -> Any:
        return texts[-1] or None


class GroupName(OfGroups[str], ExtraColumn):
    """One grouping column."""

    def __init__(self, label: str, doc: str, *, needed: bool = False, **rest: Any) -> None:
        self.needed = needed
        super().__init__(label, doc, **rest)


class AnyColumn(ExtraColumn):
    """A grouping or numeric column. An empty text means none, and gets no default column."""

    def offered(self, table: Table) -> Collection[str]:
        return {**table.text_groups, **table.columns}

    def refusal(self, table: Table, name: str) -> Refusal:
        return table.refusal_of_groups(name)

    def parse(self, texts: Sequence[str]) -> Any:
        return texts[-1]


class ColumnNames(OfColumns[Sequence[str]], param.ListSelector):
    """Several columns. A link repeats the setting's name for each, and gives "" for none."""

    is_carried = True

    def __init__(self, label: str, doc: str, **rest: Any) -> None:
        super().__init__(label, doc, check_on_set=True, **rest)

    def for_param(self, value: Any) -> Any:
        return list(value or ())

    @property
    def expects(self) -> str:
        return f"up to {MOST_CHOSEN} column names, with the setting repeated for each"

    def accepts(self, value: Any) -> bool:
        is_list = isinstance(value, list | tuple) and len(value) <= MOST_CHOSEN
        return is_list and all(isinstance(name, str) for name in value)

    def parse(self, texts: Sequence[str]) -> Any:
        names = tuple(dict.fromkeys(text for text in texts if text))
        if not self.accepts(names):
            raise Refusal(f"You can choose at most {MOST_CHOSEN} columns, not {len(names):,}.")
        return names

    def to_texts(self, value: Any) -> list[str]:
        return list(value) or [""]


class GroupNames(OfGroups[Sequence[str]], ColumnNames):
    """Several grouping columns."""


class ResponseName(ColumnName):
    """A column of numbers, or of two values."""

    def offered(self, table: Table) -> Collection[str]:
        return table.responses


class PredictorNames(ColumnNames):
    """Several columns, of numbers or of text that makes groups."""

    def offered(self, table: Table) -> Collection[str]:
        return [*table.columns, *table.text_groups]

    def refusal(self, table: Table, name: str) -> Refusal:
        return table.refusal_of_groups(name)


def kept_apart(moved: Fields, **lists: Sequence[str] | None) -> Fields:
    """For two lists of columns, return the other one without the columns `moved` into the one."""
    first, second = lists
    for name, other in ((first, second), (second, first)):
        if name in moved and set(moved[name]) & set(held := lists[other] or ()):
            return {other: ["", *(column for column in held if column not in moved[name])]}
    return {}
