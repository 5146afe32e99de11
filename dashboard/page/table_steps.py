"""Adds and undoes the ordered steps of a preparation.

A new column is computed from the table as the visitor sees it. So the filters and logarithms that
are in force move into the list of steps, ahead of it. Those that come later cannot change it.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import Any

import pandas as pd

from ...datasets import Ambiguity, Condition, RowSet, Table, add_columns
from ...datasets.conditions import EVERY_COLUMN, as_list, parts_of
from ...datasets.preparation import StepRefusal, parse_steps
from ...datasets.steps.step import Step
from ...engine import Refusal
from ...engine.errors import quoted
from ..core.lab import Lab
from ..core.lab_columns import has_row_values, link_of
from ..core.table_settings import AFTER_THE_STEPS, MOST_LEFT_OUT, TYPES
from .lab_session import LabSession
from .step_titles import title_of
from .table_checks import has_table


def add(session: LabSession, name: str, texts: Sequence[str]) -> list[str]:
    """Add steps of one kind. Return a sentence on why they were rejected, if they were."""
    lab = session.lab
    if name == "steps":
        return _append(session, *map(Step.of, texts))
    if name in TYPES and all(_is_new(lab, text) for text in texts):
        return _retype(session, name, texts)
    if name == "blank" and lab.source.steps:
        return _mark_missing(session, texts)
    return session.add_steps(name, texts)


def undo(session: LabSession, name: str, text: str) -> list[str]:
    """Remove a step, unless a later one needs it."""
    lab = session.lab
    if not (steps := _steps(lab)):
        return session.remove_step(name, text)
    if name != "steps":
        if name not in AFTER_THE_STEPS:
            _require_unneeded(lab, name, [each for each in lab.value(name) or () if each != text])
        return session.remove_step(name, text)
    if places := [place for place, step in enumerate(steps) if step.text == text]:
        del steps[places[-1]]
        _require_unneeded(lab, name, [step.text for step in steps])
    return _set(session, steps)


def replace(session: LabSession, old: str, text: str) -> list[str]:
    """Change a step in its place. The later steps are computed again."""
    new = Step.of(text)
    steps = [new if step.text == old else step for step in _steps(session.lab)]
    return _set(session, steps, new=[new])


def remove_column(session: LabSession, name: str) -> list[str]:
    """Remove a new column. The other columns of its step stay."""
    steps = _steps(session.lab)
    for place, step in reversed(list(enumerate(steps))):
        if name in step.names:
            if len(step.names) == 1:
                return undo(session, "steps", step.text)
            others = {own: result for own, result in step.results.items() if own != name}
            steps[place] = Step.from_lab(step.subject, others)
            _require_unneeded(session.lab, "steps", [each.text for each in steps])
            return _set(session, steps)
    return []


def send_results(session: LabSession) -> Step:
    """Add the present view's values for each row to the table, and return the step that does so."""
    lab = session.lab
    if not (has_row_values(lab) and (results := list(lab.get("row_values")))):
        raise Refusal("This view has no values for the rows of the table.")
    names = dict(zip(_free(results, lab.table), results, strict=True))
    if earlier := _step_with_these_values(lab, names):
        return earlier
    step = Step.from_lab(link_of(lab), names)
    if problems := _append(session, step):
        raise Refusal(problems[0])
    return step


def _step_with_these_values(lab: Lab, names: Mapping[str, str]) -> Step | None:
    """Find the step that has already added these results, so that a second click adds nothing."""
    values = {name: lab.get("row_values")[result] for name, result in names.items()}
    columns = add_columns(lab.table, values, lab.rows().kept).every

    def are_equal(one: str, other: str) -> bool:
        both = [pd.Series(columns[name].for_pandas()) for name in (one, other) if name in columns]
        return len(both) == 2 and both[0].equals(both[1])

    for step in _steps(lab):
        is_alike = step.lab == lab.key and [*step.results.values()] == [*names.values()]
        if is_alike and all(map(are_equal, names, step.names)):
            return step
    return None


def keep_only(session: LabSession, rows: RowSet) -> list[str]:
    return _append(session, Step.of(f"only: {rows}"))


def leave_out(session: LabSession, rows: RowSet) -> list[str]:
    """A few rows join the setting `without`, where one button restores them. More are a step."""
    if len(together := rows | RowSet(session.lab.source.without or ())) <= MOST_LEFT_OUT:
        return session.change({"without": [",".join(map(str, together.numbers))]})
    return _append(session, Step.of(f"without: {rows}"))


def save_as_group(session: LabSession, rows: RowSet, name: str) -> list[str]:
    """Add a column that tells these rows from the others, or change the saved one of this name."""
    new, steps = Step.from_rows(name, rows), _steps(session.lab)
    for place, step in reversed(list(enumerate(steps))):
        if step.reshapes:
            break
        if step.function == "rows" and step.names == new.names:
            return _set(session, [*steps[:place], new, *steps[place + 1 :]])
    # The column does not depend on the filters, so they can stay where they are.
    return _set(session, [*steps, new])


def _steps(lab: Lab) -> list[Step]:
    return parse_steps(lab.source.steps or ())


def _append(session: LabSession, *new: Step) -> list[str]:
    lab, source = session.lab, session.lab.source
    texts = [f"where: {condition}" for condition in source.where or ()]
    texts += [f"without: {RowSet(source.without)}"] if source.without else []
    texts += [f"log: {name}" for name in source.log or ()]
    return _set(session, [*_steps(lab), *map(Step.of, texts), *new], AFTER_THE_STEPS, new)


def _set(
    session: LabSession,
    steps: Sequence[Step],
    emptied: Sequence[str] = (),
    new: Collection[Step] = (),
) -> list[str]:
    """Replace the list of steps. A fault in a `new` step is told without quoting that step."""
    texts = [step.text for step in steps]
    try:
        session.lab.source.prepared(steps=texts, **dict.fromkeys(emptied, ()))
    except StepRefusal as refusal:
        if refusal.step in new:
            return [refusal.cause]
        if has_table(session.lab):
            return [f"The step {quoted(title_of(refusal.step))} would fail. {refusal.cause}"]
    except Refusal:  # the session says why, or it accepts the change if there was no table before
        pass
    problems = session.change({"steps": ["", *texts], **dict.fromkeys(emptied, [""])})
    session.forget_lost_columns()
    return problems


def _require_unneeded(lab: Lab, name: str, rest: Sequence[Any]) -> None:
    """Refuse to leave only the `rest` of a setting, if a later step would fail."""
    if not has_table(lab):  # undoing is the way out of a preparation that fails
        return
    try:
        lab.source.prepared(**{name: rest})
    except StepRefusal as refusal:
        raise Refusal(
            f"Nothing was undone, because the later step {quoted(title_of(refusal.step))} needs "
            "this one. Undo the later step first."
        ) from None
    except Ambiguity:  # the page will ask the question
        return
    except Refusal:
        raise Refusal(
            "Nothing was undone, because a filter or a logarithm at the end of the list needs this "
            "step. Undo that one first."
        ) from None


def _is_new(lab: Lab, name: str) -> bool:
    """Whether a step makes this column. The settings for types and codes act before the steps."""
    return bool(lab.source.steps) and (
        name not in lab.source.given.every or name in lab.table.derived
    )


def _retype(session: LabSession, kind: str, names: Sequence[str]) -> list[str]:
    steps, new = _steps(session.lab), [Step.of(f"{kind}: {name}") for name in names]
    while steps and steps[-1].kind in TYPES and steps[-1].subject in names:
        steps.pop()
    return _set(session, [*steps, *new], new=new)


def _mark_missing(session: LabSession, texts: Sequence[str]) -> list[str]:
    """A code in the file's columns is marked before the steps, so new columns are corrected too."""
    lab, early, late = session.lab, [], []
    for code in map(Condition.of, texts):
        code.require_value()
        names = parts_of(code.column, lab.table.every)
        new = [name for name in names if name != EVERY_COLUMN and _is_new(lab, name)]
        if old := [name for name in names if name not in new]:
            early.append(str(code._replace(column=as_list(old))))
        if new:
            late.append(Step.of(f"blank: {code._replace(column=as_list(new))}"))
    problems = session.add_steps("blank", early) if early else []
    return problems or (_set(session, [*_steps(lab), *late], new=late) if late else [])


def _free(names: Sequence[str], table: Table) -> list[str]:
    """Return the names, all with one number after them if any of them is taken."""
    suffixes = ("" if number == 1 else f" ({number})" for number in count(1))
    tries = ([name + suffix for name in names] for suffix in suffixes)
    return next(each for each in tries if not table.every.keys() & each)
