"""The data page's controls: the choice of data, its preparation, and the reader's options."""

from contextlib import suppress

from ...datasets import Condition, Reading
from ...engine import Refusal
from ...engine.errors import counted, quoted
from ..frame.data import SIMULATION
from ..frame.lab import Lab
from ..frame.settings import Choice
from ..plots.arranging import shortened
from .controls import Plain, describe, menu_of

_WORDING = {
    "as_number": "{} as numbers",
    "as_date": "{} as dates",
    "as_text": "{} as text",
    "blank": "Missing: {}",
    "where": "Only rows where {}",
    "log": "Logarithm of {}",
}


def describe_data(lab: Lab) -> tuple[list[Plain], dict[str, Plain]]:
    """As `describe` does for a lab."""
    specs, states = describe(lab, lab.data_dials(), only=("data", *SIMULATION))
    specs = [spec | {"section": "main"} for spec in specs]
    specs.append({"name": "steps", "label": "Preparation", "kind": "steps", "section": "data"})
    states["steps"] = {"steps": _steps(lab)}
    found, sheets = Reading(), []
    with suppress(Refusal):
        found, sheets = lab.given.reading, list(lab.given.sheets)
    for name in _options_for(lab, has_sheets=len(sheets) > 1):
        setting, value = lab.settings()[name], getattr(lab, name)
        spec: Plain = {"name": name, "label": setting.label, "help": setting.doc, "section": "data"}
        if name == "sheet":
            value, options = found.sheet, menu_of(sheets)
            spec |= {"kind": "menu", "options": options}
        elif isinstance(setting, Choice):
            usual = setting.options.get(None if value else getattr(found, name))
            options = [["", "Auto: " + usual.partition(":")[0] if usual else "Ask if unclear"]]
            options += [[*option] for option in setting.options.items()]
            spec |= {"kind": "menu", "options": options, "half": True}
        else:
            usual = "Ask if unclear" if found.header is None else f"Auto: {found.header}"
            spec |= {"kind": "box", "placeholder": usual, "half": True}
        specs.append(spec)
        states[name] = {"text": "" if value is None else str(value)}
    return specs, states


def _options_for(lab: Lab, *, has_sheets: bool) -> list[str]:
    if not lab.source:
        return []
    of_text = ["separator", "encoding"] if lab.source.form == "text" else []
    of_cells = ["header", "totals"] if lab.source.form in ("text", "workbook") else []
    return [*["sheet"] * has_sheets, *of_text, *of_cells, "decimal", "dates", "words"]


def _steps(lab: Lab) -> list[list[str]]:
    """Each in words, with the setting and the text that make it."""
    steps = []
    for name, values in lab.preparation.items():
        if name == "without":
            [text] = lab.settings()[name].spell(values)
            words = f"{counted(len(values), 'row')} left out: {shortened(text, 40)}"
            steps.append([words, name, text])
            continue
        for text in values:
            subject = Condition.of(text).said() if name in ("blank", "where") else quoted(text)
            steps.append([_WORDING[name].format(subject), name, text])
    return steps
