"""Prepares a table for analysis, and remembers the work that need not be repeated."""

from collections.abc import Sequence
from typing import Any

from ..engine import Refusal
from ..engine.errors import quoted
from ..engine.progress import checkpoint
from . import cleaning
from .conditions import Condition
from .questions import Ambiguity
from .row_sets import RowSet
from .steps.step import RunLab, Step
from .table import Table

MOST_STEPS, MOST_LAB_STEPS = 200, 8
_MOST_OPERATIONS = 2 * 10**9
"""The costs of all steps, each times its table's rows."""
_Tables = dict[tuple[str, ...], tuple[Table, int]]
"""For some first steps, the table that they leave and the operations that they took."""
_FIRST = ("as_number", "as_date", "as_text", "blank", "ordinal")


def prepare(
    table: Table,
    *,
    as_number: Sequence[str] = (),
    as_date: Sequence[str] = (),
    as_text: Sequence[str] = (),
    blank: Sequence[str | Condition] = (),
    ordinal: Sequence[str] = (),
    steps: Sequence[str] = (),
    where: Sequence[str | Condition] = (),
    without: Sequence[int] = (),
    log: Sequence[str] = (),
    run_lab: RunLab | None = None,
) -> Table:
    """Change types, set codes to missing, code answers, take `steps`, drop rows, and take logs.

    The work is done in that order. `blank` and `where` hold conditions, `ordinal` lists of
    answers like "Bad|Fair|Good", and `without` the numbers of rows, counted from 1. Each of the
    `steps` makes new columns, reshapes or filters the table that the step before it left. A step
    that takes its columns from a lab needs `run_lab=smoothlab.dashboard.run_lab`.

    >>> from smoothlab.datasets import load
    >>> ready = prepare(load("airquality"), where=["Month >= 8"], without=[153], log=["Ozone"])
    >>> ready.rows, list(ready.columns)[0]
    (60, 'log(Ozone)')
    >>> prepare(ready, steps=["Celsius = (Temp - 32) / 1.8"], where=["Celsius > 35"]).rows
    2
    """
    first = dict(zip(_FIRST, (as_number, as_date, as_text, blank, ordinal), strict=True))
    return Preparer().prepare(table, run_lab, steps, where, without, log, **first)


class StepRefusal(Refusal):
    """One of the ordered steps does not fit the table that reaches it."""

    step: Step
    cause: str


class Preparer:
    """It prepares one table again and again, and does only the work that a change has undone.

    It keeps the latest result, the table after the last step, and those around each run of a lab.
    Those share their columns, unless a filter or a reshaping lies between them.
    """

    def __init__(self) -> None:
        self._start: tuple[Table, dict[str, Any]] | None = None
        self._after: _Tables = {}
        self._latest: tuple[object, Table] | None = None

    def prepare(
        self,
        table: Table,
        run_lab: RunLab | None = None,
        steps: Sequence[str] = (),
        where: Sequence[str | Condition] = (),
        without: Sequence[int] = (),
        log: Sequence[str] = (),
        **first: Any,
    ) -> Table:
        """Return what `prepare` returns. After a refusal, the earlier results are still kept."""
        parsed = parse_steps(steps)
        start = table, {name: tuple(values) for name, values in first.items() if len(values)}
        wanted = tuple(steps), tuple(where), tuple(without), tuple(log)
        if start == self._start and self._latest and self._latest[0] == wanted:
            return self._latest[1]
        known = self._after
        if start != self._start:
            known = {(): (cleaning.typed(table, **first), 0)}
        after = _tables_after(parsed, known, run_lab)
        ready = after[tuple(step.text for step in parsed)][0]
        ready = cleaning.logged(cleaning.filtered(ready, where, RowSet(without)), log)
        self._start, self._after, self._latest = start, after, (wanted, ready)
        return ready


def parse_steps(texts: Sequence[str]) -> list[Step]:
    if len(texts) > MOST_STEPS:
        raise Refusal(f"A table can have up to {MOST_STEPS} steps, not {len(texts):,}.")
    steps = [Step.of(text) for text in texts]
    if sum(step.kind == "lab" for step in steps) > MOST_LAB_STEPS:
        raise Refusal(
            f"A table can hold the results of up to {MOST_LAB_STEPS} analyses. Undo one on the "
            "data page, or export the table and open that file."
        )
    return steps


def _tables_after(steps: Sequence[Step], known: _Tables, run_lab: RunLab | None) -> _Tables:
    """Take the steps, from the last table that is `known`. Return the tables worth keeping."""
    texts = tuple(step.text for step in steps)
    around_labs = (
        k + side for k, step in enumerate(steps) if step.kind == "lab" for side in (0, 1)
    )
    worth_keeping = {texts[:count] for count in (0, len(steps), *around_labs)}
    after = {done: known[done] for done in worth_keeping if done in known}
    first = max(count for count in range(len(steps) + 1) if texts[:count] in known)
    table, operations = after[texts[:first]] = known[texts[:first]]
    for count, step in enumerate(steps[first:], start=first + 1):
        checkpoint()
        operations += step.cost(table) * table.rows
        table = _taken(step, table, run_lab, operations)
        if texts[:count] in worth_keeping:
            after[texts[:count]] = table, operations
    return {done: each for done, each in after.items() if done in worth_keeping}


def _taken(step: Step, table: Table, run_lab: RunLab | None, operations: int) -> Table:
    try:
        if operations > _MOST_OPERATIONS:
            raise Refusal(
                f"These steps are too much work for a table of {table.rows:,} rows. Use fewer or "
                "shorter formulas."
            )
        return step.apply(table, run_lab)
    except Ambiguity:
        raise
    except Refusal as cause:
        refusal = StepRefusal(f"The step {quoted(step.text)} does not work. {cause}")
        refusal.step, refusal.cause = step, str(cause)
        raise refusal from None
