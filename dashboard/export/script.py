"""The analysis as a Python script and as a notebook."""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from textwrap import indent
from typing import NamedTuple

from ...datasets import SIMULATIONS
from ...datasets.steps.step import Step
from ..core.lab import Lab
from ..core.lab_columns import earlier_labs
from ..core.source import DataSource
from ..core.table_settings import AFTER_THE_STEPS
from .literals import bracketed, keywords, literal
from .methods import paragraph
from .program import Program
from .typeset import markdown

_PRINT = """with np.printoptions(threshold=40, precision=5, suppress=True):
    pprint(results, sort_dicts=False)"""


class _EarlierLab(NamedTuple):
    """A lab whose results a step of the preparation adds to the table."""

    place: int
    step: Step
    title: str
    program: Program


def as_script(lab: Lab) -> str:
    head = f'"""{lab.title}: repeats a Smoothlab analysis, and stores its numbers in `results`."""'
    return _spaced("\n\n".join([head, *_cells(lab)])) + "\n"


def as_notebook(lab: Lab) -> str:
    code: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
    cells: list[dict[str, object]] = [
        {"cell_type": "markdown", "source": f"# {lab.title}\n\n{_prose(paragraph(lab))}"},
        *({**code, "source": _spaced(source)} for source in _cells(lab)),
    ]
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "cells": [cell | {"id": f"cell-{k}", "metadata": {}} for k, cell in enumerate(cells)],
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _prose(text: str) -> str:
    """Jupyter seeks mathematics after Markdown has undone its escapes, but not across elements."""
    return re.sub(
        r"\\.", lambda m: f"<span>{m[0]}</span>" if m[0][1] in "$\\" else m[0], markdown(text)
    )


def _cells(lab: Lab) -> list[str]:
    try:
        program = Program(lab)
        earlier = [
            _EarlierLab(place, step, each.title, Program(each, ("rows", "row_values")))
            for place, step, each in (earlier_labs(lab) if program.reads_table else ())
        ]
    except (TypeError, OSError) as error:  # a lab of the user's own can use what has no source
        return [
            f"# This lab's stages cannot be written as a script.\n# {' '.join(str(error).split())}"
        ]
    imports = {"pprint": {"pprint"}, "": {"numpy as np"}}
    if program.reads_table:
        imports["smoothlab"] = {"datasets"}
    for each in (program, *(each.program for each in earlier)):
        for module, names in each.imports.items():
            imports[module] = imports.get(module, set()) | names
    cells = [
        _imports(imports),
        *(_prepared_table(lab.source, earlier) if program.reads_table else ()),
        *_parts(program),
        _PRINT,
    ]
    return [cell for cell in cells if cell]


def _parts(program: Program) -> list[str]:
    steps = (step if "\n" not in step else f"\n{step}\n" for step in program.steps)
    return ["\n".join(program.settings), "\n".join(program.helpers), "\n".join(steps)]


def _spaced(code: str) -> str:
    """Return the code with two blank lines around definitions, and at most one elsewhere."""
    code = re.sub(r"\n{3,}", "\n\n", code.strip())
    code = re.sub(r"\n\n(?=def |class |@)", "\n\n\n", code)
    return re.sub(r"(?m)^( .*\n\n)(?=\w+ |#)(?!def |class )", r"\1\n", code)


def _imports(imports: Mapping[str, set[str]]) -> str:
    """Return the statements, with those of the standard library first."""
    lines = [(name, f"import {name}") for name in sorted(imports[""])]
    lines += [
        (module, f"from {module} import {', '.join(sorted(imports[module]))}")
        for module in sorted(imports.keys() - {""})
    ]
    standard = [line for name, line in lines if name.split(".")[0] in sys.stdlib_module_names]
    return "\n".join([*standard, "", *(line for _, line in lines if line not in standard)])


def _prepared_table(source: DataSource, earlier: Sequence[_EarlierLab]) -> list[str]:
    """Return the cells that read and prepare the table, with each earlier lab in its place."""
    steps, done = list(source.steps or ()), 0
    last = {name: each for name, each in source.preparation.items() if name in AFTER_THE_STEPS}
    first = {name: each for name, each in source.preparation.items() if name not in last}
    cells = ["\n".join(_given_table(source))]
    for lab in earlier:
        cells[-1] += _prepare(first | {"steps": steps[done : lab.place]})
        count = sum(each.step.lab == lab.step.lab for each in earlier if each.place <= lab.place)
        name = f"add_{lab.step.lab.replace('-', '_')}_results" + (f"_{count}" if count > 1 else "")
        cells += [_as_function(name, lab), f"table = {name}(table)"]
        first, done = {}, lab.place + 1
    cells[-1] += _prepare(first | {"steps": steps[done:]} | last)
    return cells


def _prepare(options: Mapping[str, object]) -> str:
    given = {name: value for name, value in options.items() if value}
    return "\n" + _table_from("prepare", "table", given) if given else ""


def _as_function(name: str, lab: _EarlierLab) -> str:
    """The lab's variables stay inside a function, so that they cannot meet those of another lab."""
    results = lab.step.results
    values = [f"{literal(own)}: row_values[{literal(theirs)}]" for own, theirs in results.items()]
    ending = f"new_columns = {bracketed('{', values, '}')}\n"
    ending += "return datasets.add_columns(table, new_columns, rows.kept)"
    about = f'"""{lab.title}: returns the table with the results as new columns."""'
    body = "\n\n".join([about, *filter(None, _parts(lab.program)), ending])
    return f"def {name}(table):\n{indent(body, '    ')}"


def _table_from(function: str, first: str, options: Mapping[str, object]) -> str:
    return "table = " + bracketed(f"datasets.{function}(", [first, *keywords(options)], ")")


def _given_table(source: DataSource) -> list[str]:
    if source.data in SIMULATIONS:
        return [_table_from("simulate", literal(source.data), source.simulation)]
    if not (file := source.opened_file):
        return [_table_from("load", literal(source.data), {})]
    advice = "# Put your data file in the folder where you run this code, or give its full path."
    return [
        *([] if file.path else [advice]),
        f"FILE = {literal(str(file.path or file.name))}",
        # Only what the user answered: the reader works out the rest again.
        _table_from("read", "FILE", vars(source.reading)),
    ]
