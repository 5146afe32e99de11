"""The data page's controls: the choice of data, its preparation, and the reader's options."""

from contextlib import suppress

from ...datasets import Reading, Table
from ...datasets.steps.step import Step
from ...engine import Refusal
from ..core.lab import Lab
from ..core.settings import Choice
from ..core.source import SIMULATION
from .controls import Plain, describe, menu_of
from .step_titles import title_of, title_of_kind

_SPECIAL = ("censored", "flags", "times", "na", "likert")
"""Options that are shown only for a file that has such cells."""


def describe_data(lab: Lab) -> tuple[list[Plain], dict[str, Plain]]:
    """Return the specs and the states of the data page's controls."""
    specs, states = describe(lab, lab.source.sliders(), only=("data", *SIMULATION))
    specs = [spec | {"section": "main"} for spec in specs]
    specs.append({"name": "steps", "label": "Preparation", "kind": "steps", "section": "data"})
    states["steps"] = {"steps": _steps(lab)}
    found, special = Reading(), set()
    with suppress(Refusal):
        found, special = lab.source.given.reading, _special_options(lab.source.given)
    sheets = list(lab.source.opened_file.sheets) if lab.source.opened_file else []
    special |= {name for name in _SPECIAL if lab.value(name) or getattr(found, name)}
    for name in _options_for(lab, sorted(special), has_sheets=len(sheets) > 1):
        setting, value = lab.settings()[name], lab.value(name)
        spec: Plain = {"name": name, "label": setting.label, "help": setting.doc, "section": "data"}
        if name == "sheet":
            value = found.sheet or value
            options = [*([] if value else [["", "Choose a sheet"]]), *menu_of(sheets)]
            spec |= {"kind": "menu", "options": options}
        elif isinstance(setting, Choice):
            usual = setting.options.get(None if value else getattr(found, name))
            default_label = "Auto" if name in ("flags", "na", "times") else "Ask if unclear"
            options = [["", "Auto: " + usual.partition(":")[0] if usual else default_label]]
            options += [[*option] for option in setting.options.items()]
            spec |= {"kind": "menu", "options": options, "half": True}
        else:
            usual = "Ask if unclear" if found.header is None else f"Auto: {found.header}"
            spec |= {"kind": "box", "placeholder": usual, "half": True}
        specs.append(spec)
        states[name] = {"text": "" if value is None else str(value)}
    return specs, states


def _options_for(lab: Lab, special: list[str], *, has_sheets: bool) -> list[str]:
    if not lab.source.opened_file:
        return []
    of_text = ["separator", "encoding"] if lab.source.opened_file.form == "text" else []
    of_cells = ["header", "totals"] if lab.source.opened_file.form in ("text", "workbook") else []
    of_books = ["sheet"] if has_sheets else []
    return [*of_books, *of_text, *of_cells, "decimal", "dates", "words", *special]


def _special_options(table: Table) -> set[str]:
    found = {option for column in table.every.values() for option in column.altered}
    found |= {question.option for question in table.questions}
    found |= {"times" for column in table.columns.values() if column.is_time and column.words}
    return found & set(_SPECIAL)


def _steps(lab: Lab) -> list[list[object]]:
    """Return each step's description, setting and value, and any formula that can be edited."""
    steps: list[list[object]] = []
    for name, values in lab.source.preparation.items():
        for text in lab.settings()[name].to_texts(values):
            if name != "steps":
                steps.append([title_of_kind(name, text), name, text, None])
                continue
            step = Step.of(text)
            is_editable = step.kind == "formula" and not step.names_rows
            formula = [step.names[0], step.statement.source] if is_editable else None
            steps.append([title_of(step), name, text, formula])
    return steps
