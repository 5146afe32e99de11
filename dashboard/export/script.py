"""The analysis as a Python script and as a notebook."""

import json
import re
from collections.abc import Sequence

from ...datasets import SIMULATIONS
from ..core.lab import Lab
from ..core.record import Code, call, literal
from ..core.source import SIMULATION
from .methods import paragraph
from .typeset import markdown

_PRINT = """with np.printoptions(threshold=40, precision=5, suppress=True):
    pprint(results, sort_dicts=False)"""


def as_script(lab: Lab) -> str:
    head = f'"""{lab.title}, as in Smoothlab. The numbers end up in `results`."""'
    return "\n\n".join([head, *_cells(lab)]) + "\n"


def as_notebook(lab: Lab) -> str:
    code: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
    cells: list[dict[str, object]] = [
        {"cell_type": "markdown", "source": f"# {lab.title}\n\n{_prose(paragraph(lab))}"},
        *({**code, "source": source} for source in _cells(lab)),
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


def _cells(lab: Lab) -> Sequence[str]:
    assert lab.record
    *analysis, results = lab.record.code(lab)
    imports = (
        "from pprint import pprint\n\nimport numpy as np\nfrom smoothlab import datasets, engine"
    )
    table = ["\n".join(_table(lab))] if lab.reads_table else []
    return [imports, *table, "\n".join(analysis), f"{results}\n{_PRINT}"]


def _table(lab: Lab) -> list[str]:
    if lab.data in SIMULATIONS:
        used = lab.used()
        options = {name: used[name] for name in SIMULATION if name in used}
        lines = [f"table = {call('datasets.simulate', lab.data, **options)}"]
    elif source := lab.source:
        # Only what the user answered: the reader works out the rest again.
        read = call("datasets.read", Code("FILE"), **vars(lab.reading))
        where = "" if source.path else "# Put the file beside this one, or give its path.\n"
        lines = [
            f"{where}FILE = {literal(str(source.path or source.name))}",
            f"table = {read}",
        ]
    else:
        lines = [f"table = {call('datasets.load', lab.data)}"]
    if steps := lab.preparation:
        lines.append(f"table = {call('datasets.prepare', Code('table'), **steps)}")
    return lines
