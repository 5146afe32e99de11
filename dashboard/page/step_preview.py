"""What the forms for new columns need: facts on each column, and a preview of the step."""

from itertools import islice

import numpy as np
import pandas as pd

from ...datasets import Column, Table, Text
from ...datasets.names import is_named_like_a_subject, is_named_like_a_time
from ...datasets.steps.formulas import FUNCTIONS
from ...datasets.steps.step import Step
from ...engine import Refusal
from ..core.lab import Lab
from .controls import Plain
from .data_page import about_column, cells_of, size_of

_COLUMNS_OFFERED, _MOST_VALUES, _ROWS_SHOWN, _COLUMNS_SHOWN = 2000, 50, 5, 6


def form_parts(lab: Lab, text: str, replaced: str) -> Plain:
    """Return the page's parts for a form that holds this step. It may edit a `replaced` one."""
    facts = {
        "columns": lab.source.stages.ask(_facts),
        "functions": [[name, function.example] for name, function in FUNCTIONS.items()],
    }
    try:
        return {"form_facts": facts, "preview": _preview(lab, text, replaced) if text else {}}
    except Refusal as refusal:
        return {"form_facts": facts, "preview": {"problem": str(refusal)}}


def _preview(lab: Lab, text: str, replaced: str) -> Plain:
    step, steps = Step.of(text), list(lab.source.steps or ())
    before = lab.source.after_steps(steps.index(replaced)) if replaced in steps else lab.table
    if step.kind == "lab":
        raise Refusal("To add a lab’s results, press “Send results to table” in that lab.")
    after = step.apply(before)
    new = [name for name in after.every if name not in before.every]
    old = [name for name in after.every if name in before.every]
    # After reshaping, the first column says whose row it is.
    old = old[:1] if step.reshapes else [name for name in old if name in step.columns_read]
    shown = {*new[:_COLUMNS_SHOWN], *(old if len(old) <= _COLUMNS_SHOWN else ())}
    columns = [column for name, column in after.every.items() if name in shown]
    rows = np.arange(min(after.rows, _ROWS_SHOWN))
    size = f"The table will have {size_of(after)}. " if step.reshapes else ""
    return {
        "words": f"{size}The methods paragraph will say: {after.remarks[-1]}",
        "heads": [[column.name, column.name in new] for column in columns],
        "cells": [cells_of(column, rows) for column in columns],
        "summary": about_column(new[0], after.every[new[0]]) if step.names else None,
    }


def _facts(table: Table) -> list[Plain]:
    columns = islice(table.every.values(), _COLUMNS_OFFERED)
    usable = [c for c in columns if not (isinstance(c, Text) and c.question)]
    measures = set(table.first_variables())
    return [_facts_on(c, table) | {"is_measure": c.name in measures} for c in usable]


def _facts_on(column: Column | Text, table: Table) -> Plain:
    facts = {
        "name": column.name,
        "is_subject": is_named_like_a_subject(column.name) or column is table.naming,
        "is_time": is_named_like_a_time(column.name),
    }
    has_few = column.levels <= _MOST_VALUES
    if isinstance(column, Text):
        words = [[word, word] for word in column.cells.categories] if has_few else []
        return facts | {"kind": "text", "values": words, "ends": []}
    if column.is_date:
        return facts | {"kind": "date", "values": [], "ends": []}
    present = column.values[np.isfinite(column.values)]
    distinct = np.sort(pd.unique(present)) if has_few else present[:0]
    distinct = distinct if len(distinct) <= _MOST_VALUES else distinct[:0]
    values = zip(distinct.tolist(), column.spelled(distinct), strict=True)
    # An answer that nobody gave still belongs to the scale.
    known = np.append(present, list(column.value_labels)) if _is_coded(column) else present
    return facts | {
        "kind": "number",
        "values": [[repr(value).removesuffix(".0"), label] for value, label in values],
        "ends": [float(known.min()), float(known.max())] if len(known) else [],
    }


def _is_coded(column: Column) -> bool:
    """Whether its labels are those of the codes 1, 2, 3 and so on, and so name a whole scale."""
    return list(column.value_labels) == list(range(1, len(column.value_labels) + 1))
