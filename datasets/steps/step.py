"""One step of the ordered preparation: its text, and what it does to a table.

    bmi = weight / height^2                           a new column
    PC1, PC2 = lab("v=2&lab=pca&columns=a&columns=b") the values of a lab for each row
    long(pre, post, names="time", values="score")     reshaping
    where: age >= 18                                  one of `KINDS`, at this place in the order

These texts are a stored format, since links hold them.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...engine import Refusal
from ...engine.arrays import Mask, as_floats
from ...engine.errors import counted, quoted
from .. import cleaning
from ..columns import Column, Text
from ..conditions import Condition
from ..limits import Limits
from ..row_sets import RowSet
from ..table import Table
from . import formulas, reshaping
from .syntax import Call, Statement, names_in, parse, spelled_name, spelled_text

KINDS = ("as_number", "as_date", "as_text", "blank", "where", "without", "only", "log")
_OF_A_KIND = re.compile(rf"({'|'.join(KINDS)}):(.*)", re.DOTALL)
_LONGEST_STEP, _LONGEST_NAME = 1_000_000, 200
_COST_OF_A_CALL = 25
"""A function may sort or group the rows."""

RunLab = Callable[[Table, str], tuple[Mask, Mapping[str, ArrayLike]]]
"""Given a table and a lab's link, it returns which rows the lab used, and its values for them."""


@dataclass(frozen=True)
class Step:
    text: str
    kind: str
    """One of `KINDS`, or else "formula", "lab", "long" or "wide"."""
    subject: str = ""
    """The text after one of `KINDS`, or the link of a lab."""
    statement: Statement = Statement((), (), "", 1)

    @classmethod
    def of(cls, text: str) -> Self:
        """Parse a step. Whether it fits a table is not checked until it is applied."""
        if len(text) > _LONGEST_STEP:
            raise Refusal(f"A step can have up to {_LONGEST_STEP:,} characters.")
        if found := _OF_A_KIND.fullmatch(text.lstrip()):
            kind, subject = found[1], found[2].removeprefix(" ")
            if kind in ("blank", "where"):
                subject = str(Condition.of(subject))
            return cls(f"{kind}: {subject}", kind, subject)
        names, formula, *_ = statement = parse(text := text.strip())
        match formula:
            case Call("long" | "wide" as kind) if not names:
                return cls(text, kind, "", statement)
            case Call("lab", (str(link), *values)) if names:
                if len(values) not in (0, len(names)) or any(type(v) is not str for v in values):
                    raise Refusal(
                        "After the link, lab needs the name of one of the lab’s results for each "
                        'new column, as in size = lab("lab=pca", "PC1").'
                    )
                return cls(text, "lab", link, statement)
        if len(names) != 1:
            raise Refusal(
                f"{quoted(text)} is not a step. Write one name for the new column, the sign = and "
                "a formula, as in bmi = weight / height^2."
            )
        return cls(text, "formula", "", statement)

    @classmethod
    def from_lab(cls, link: str, results: Mapping[str, str]) -> Self:
        """Return the step that gives each new column the lab's result of this name."""
        renamed = results.values() if [*results] != [*results.values()] else ()
        arguments = ", ".join(map(spelled_text, [link, *renamed]))
        return cls.of(f"{', '.join(map(spelled_name, results))} = lab({arguments})")

    @classmethod
    def from_rows(cls, name: str, rows: RowSet) -> Self:
        """Return the step that saves a set of rows as a grouping column."""
        return cls.of(f'{spelled_name(name)} = rows("{rows}")')

    @property
    def names(self) -> Sequence[str]:
        """The names of its new columns."""
        return self.statement.names

    @property
    def results(self) -> dict[str, str]:
        """For each column that comes from a lab, the name that the lab gives it."""
        assert isinstance(call := self.statement.formula, Call)
        return dict(zip(self.names, map(str, call.arguments[1:] or self.names), strict=True))

    @property
    def lab(self) -> str:
        """The key of the lab that it runs, if it runs one."""
        fields = parse_qs(self.subject.removeprefix("?")) if self.kind == "lab" else {}
        return fields.get("lab", [""])[-1].lower()

    @property
    def function(self) -> str:
        """The outermost function of its formula, if there is one."""
        return formula.function if isinstance(formula := self.statement.formula, Call) else ""

    @property
    def names_rows(self) -> bool:
        """Whether it holds the numbers of rows, which fit only one table."""
        return self.kind in ("without", "only") or "rows" in self.statement.functions

    def cost(self, table: Table) -> int:
        """Return about how many passes over a column it takes. A lab's own work is not counted."""
        copies = 0 if self.names else len(table.every)
        return self.statement.size + _COST_OF_A_CALL * len(self.statement.functions) + copies

    @property
    def reshapes(self) -> bool:
        return self.kind in reshaping.EXAMPLES

    @property
    def columns_read(self) -> set[str]:
        """The columns that its formula names."""
        return set(names_in(self.statement.formula))

    def apply(self, table: Table, run_lab: RunLab | None = None) -> Table:
        if self.kind in KINDS:
            return self._clean(table)
        if table.is_matrix:
            raise Refusal(
                f"{quoted(table.title)} is a correlation or covariance matrix, so it cannot get "
                "new columns or another shape."
            )
        if self.reshapes:
            assert isinstance(call := self.statement.formula, Call)
            reshape = reshaping.long if self.kind == "long" else reshaping.wide
            return reshape(formulas.arguments_of(table, call, reshaping.EXAMPLES[self.kind]))
        _require_free_names(table, self.names)
        if self.kind == "formula":
            column, remark = formulas.computed(table, self.statement)
            return _with_derived(table, [column], remark, "")
        return self._with_results(table, run_lab)

    def _clean(self, table: Table) -> Table:
        if self.kind == "without":
            return cleaning.filtered(table, without=RowSet.parse(self.subject))
        if self.kind == "only":
            return cleaning.filtered(table, only=RowSet.parse(self.subject))
        change = {"where": cleaning.filtered, "log": cleaning.logged}.get(self.kind, cleaning.typed)
        argument: dict[str, Any] = {self.kind: [self.subject]}
        return change(table, **argument)  # type: ignore[no-any-return, operator]

    def _with_results(self, table: Table, run_lab: RunLab | None) -> Table:
        if run_lab is None:
            raise Refusal(
                f"The step for {quoted(*self.names)} runs a lab. Give prepare the argument "
                "run_lab=smoothlab.dashboard.run_lab."
            )
        used, values = run_lab(table, self.subject)
        if unknown := [result for result in self.results.values() if result not in values]:
            known = f"It gives {quoted(*values)}." if values else "It gives no values for the rows."
            raise Refusal(
                f"With these settings, the lab does not give {quoted(unknown[0])}. {known}"
            )
        chosen = {name: values[result] for name, result in self.results.items()}
        return add_columns(table, chosen, used, lab=self.lab)


def add_columns(
    table: Table, values: Mapping[str, ArrayLike], used: Mask | None = None, lab: str = ""
) -> Table:
    """Return the table with the results of an analysis as new columns.

    If the analysis `used` only some rows, there is one value for each of those, and the other
    rows get missing values. `lab` is the key of the lab that made the analysis.

    >>> from smoothlab.datasets import load
    >>> table = load("faithful")
    >>> is_long = table.column("eruptions").values > 3
    >>> add_columns(table, {"order": range(is_long.sum())}, is_long).column("order").values[:3]
    array([ 0., nan,  1.])
    """
    _require_free_names(table, list(values))
    used = np.ones(table.rows, dtype=bool) if used is None else np.asarray(used)
    if used.dtype != bool or used.shape != (table.rows,):
        raise Refusal(f"used needs a true or false value for each of {counted(table.rows, 'row')}.")
    columns = [_over_all_rows(name, each, used) for name, each in values.items()]
    subject = (
        f"column {quoted(*values)} was" if len(values) == 1 else f"columns {quoted(*values)} were"
    )
    remark = f"The {subject} saved from an analysis of {counted(int(used.sum()), 'observation')}."
    return _with_derived(table, columns, remark, lab)


def _over_all_rows(name: str, given: Any, used: Mask) -> Column | Text:
    values = np.asarray(given)
    if len(used) and values.shape != (used.sum(),):
        raise Refusal(f"{quoted(name)} needs one value for each of {counted(used.sum(), 'row')}.")
    if values.dtype.kind in "OUST" and any(isinstance(cell, str) for cell in values):
        words, codes = pd.Categorical(given), np.full(len(used), -1)
        codes[used] = words.codes
        return Text(name, pd.Categorical.from_codes(codes, words.categories.astype("str")))
    spread = np.full(len(used), np.nan)
    spread[used] = as_floats(values)
    return Column(name, np.where(np.isinf(spread), np.nan, spread), values.dtype.kind == "M")


def _require_free_names(table: Table, names: Sequence[str]) -> None:
    for count, name in enumerate(names):
        if name in table.every or name in names[:count]:
            raise Refusal(f"The table already has a column {quoted(name)}. Choose another name.")
        if not 0 < len(name.strip()) <= _LONGEST_NAME:
            raise Refusal(f"A new column needs a name of 1 to {_LONGEST_NAME} characters.")
    Limits.in_force().require_shape(table.rows, len(table.every) + len(names), table.title)


def _with_derived(table: Table, columns: Sequence[Column | Text], remark: str, lab: str) -> Table:
    new = {column.name: column for column in columns}
    derived = {**table.derived, **dict.fromkeys(new, lab)}
    return replace(table.with_step({**table.every, **new}, remark), derived=derived)
