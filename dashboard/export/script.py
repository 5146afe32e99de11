"""The analysis as a Python script and as a notebook."""

import json
import re
import sys
from collections.abc import Mapping

from ...datasets import SIMULATIONS
from ..core.lab import Lab
from ..core.source import DataSource
from .literals import bracketed, keywords, literal
from .methods import paragraph
from .program import Program
from .typeset import markdown

_PRINT = """with np.printoptions(threshold=40, precision=5, suppress=True):
    pprint(results, sort_dicts=False)"""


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
    except (TypeError, OSError) as error:  # a lab of the user's own can use what has no source
        return [
            f"# This lab's stages cannot be written as a script.\n# {' '.join(str(error).split())}"
        ]
    imports = {"pprint": {"pprint"}, "": {"numpy as np"}}
    if program.reads_table:
        imports["smoothlab"] = {"datasets"}
    for module, names in program.imports.items():
        imports[module] = imports.get(module, set()) | names
    cells = [
        _imports(imports),
        "\n".join(_table(lab.source)) if program.reads_table else "",
        "\n".join(program.settings),
        "\n".join(program.helpers),
        "\n".join(step if "\n" not in step else f"\n{step}\n" for step in program.steps),
        _PRINT,
    ]
    return [cell for cell in cells if cell]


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


def _table(source: DataSource) -> list[str]:
    def table(function: str, first: str, options: Mapping[str, object]) -> str:
        return "table = " + bracketed(f"datasets.{function}(", [first, *keywords(options)], ")")

    if source.data in SIMULATIONS:
        lines = [table("simulate", literal(source.data), source.simulation)]
    elif file := source.opened_file:
        lines = (
            []
            if file.path
            else [
                "# Put your data file in the folder where you run this code, or give its full path."
            ]
        )
        lines.append(f"FILE = {literal(str(file.path or file.name))}")
        # Only what the user answered: the reader works out the rest again.
        lines.append(table("read", "FILE", vars(source.reading)))
    else:
        lines = [table("load", literal(source.data), {})]
    if source.preparation:
        lines.append(table("prepare", "table", source.preparation))
    return lines
