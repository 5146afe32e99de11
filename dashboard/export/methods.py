"""The methods paragraph: the data, their preparation, n, and the lab's own account."""

from importlib.metadata import version

from ...datasets import SIMULATIONS
from ...engine.errors import counted, listed, quoted
from ..core.lab import Lab
from ..core.lab_columns import earlier_labs
from ..core.pinned import PinnedResult
from ..core.source import SIMULATION


def paragraph(lab: Lab, pinned_result: PinnedResult | None = None) -> str:
    software = f"All results were computed with Smoothlab {version('smoothlab')}."
    data = [_data(lab), *_preparation(lab), _rows(lab)] if lab.reads_table else []
    comparison = pinned_result.comparison(lab) if pinned_result else None
    own = [lab.get("methods"), comparison.methods if comparison else ""]
    return " ".join(filter(None, [*data, *own, software]))


def _data(lab: Lab) -> str:
    table = lab.source.given
    if lab.source.data in SIMULATIONS:
        used, settings = lab.used(), lab.settings()
        values = [
            f"{name} = {'; '.join(settings[name].to_texts(used[name]))}"
            for name in SIMULATION
            if name in used
        ]
        return (
            f"The data came from the simulation {quoted(table.title)}, with {listed(values)}. "
            f"{table.about}"
        )
    size = counted(table.rows, "row")
    if not lab.source.opened_file:
        return f"The data were {quoted(table.title)}, with {size}. Source: {table.credit}"
    sheet = (
        f", sheet {quoted(table.reading.sheet)}"
        if table.reading.sheet and len(table.sheets) > 1
        else ""
    )
    return f"The data were the {size} of {quoted(table.title)}{sheet}."


def _preparation(lab: Lab) -> list[str]:
    """Return the remarks on the table, with the account of each lab that gave it columns."""
    remarks, ending = list(lab.table.remarks), []
    for _, _, earlier in earlier_labs(lab):
        if account := earlier.get("methods"):
            remarks[len(earlier.table.remarks)] += f" That analysis was as follows. {account}"
            ending = ["The main analysis then used the prepared table."]
    return [*remarks, *ending]


def _rows(lab: Lab) -> str:
    rows = lab.rows()
    if lab.table.is_matrix:
        return "The table was read as a correlation or covariance matrix."
    dropped = (
        f", after leaving out {counted(rows.dropped, 'row')} with {rows.fault}"
        if rows.dropped
        else ""
    )
    return f"The analysis used n = {counted(rows.used, 'observation')}{dropped}."
