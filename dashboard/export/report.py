"""What goes into the Word report, and under which numbers."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from ...engine.progress import tracked
from ..core.captions import format_on_axis, heading
from ..core.lab import Lab
from ..core.pinned import PinnedResult
from ..core.record import ExportedTable
from ..core.view import ResultTable, View
from ..plots.describing import described
from . import apa
from .apa import ApaTable
from .figures.chosen import figure_file
from .figures.design import Design, in_full
from .methods import paragraph
from .typeset import rounded

_MOST_ROWS_TYPESET, _FIGURE_DPI = 100, 300


def screen_tables(lab: Lab, view: View, pinned_result: PinnedResult | None) -> list[ResultTable]:
    comparison = pinned_result.comparison(lab) if pinned_result else None
    return [*view.tables, *([comparison.table] if comparison and comparison.table else [])]


def for_print(table: ExportedTable) -> ResultTable | None:
    """Return the table rounded, or None if it has too many rows to be typeset."""
    return rounded(table) if len(pd.Series(table.columns[0][1])) <= _MOST_ROWS_TYPESET else None


def apa_tables(lab: Lab, view: View, pinned_result: PinnedResult | None) -> dict[str, ApaTable]:
    """Return the report's tables by the names of their files: the screen's, then the lab's own."""
    names = lab.table.every if lab.reads_table else {}
    on_screen = {f"table_{each.name}": each for each in screen_tables(lab, view, pinned_result)}
    own = {each.name: each for each in map(for_print, lab.get("exports")) if each}
    return {
        name: apa.in_apa_style(table, names, round_again=name in own)
        for name, table in (on_screen | own).items()
        if 0 < apa.cell_count(table) <= apa.MOST_CELLS
    }


def as_report(
    lab: Lab, view: View, pinned_result: PinnedResult | None, designs: Mapping[str, Design]
) -> bytes:
    from .word import WordFigure, as_docx  # python-docx is slow to import

    tables = apa_tables(lab, view, pinned_result)
    own = {table.name for table in lab.get("exports")}
    main = [table for name, table in tables.items() if name not in own]
    further = [table for name, table in tables.items() if name in own]
    too_large = [
        f"The table “{table.title}” is too large for this report. Export it as CSV."
        for table in view.tables
        if apa.cell_count(table) > apa.MOST_CELLS
    ]
    figures = []
    for plot in tracked(view.plots, "Drawing the figures"):
        design = designs[plot.name]
        # In a paper the title stands above a figure, and not in it.
        untitled = replace(design, plot=replace(design.plot, title=""))
        figures.append(
            WordFigure(
                in_full(design.plot.title or plot.caption or plot.title),
                figure_file(untitled, "png", _FIGURE_DPI),
                design.width_cm,
                design.height_cm,
                described(replace(untitled.plot, marks=design.marks), format_on_axis),
                f"{plot.title}." if plot.caption else "",
            )
        )
    return as_docx(_title(lab), paragraph(lab, pinned_result), main, figures, further, too_large)


def _title(lab: Lab) -> str:
    parts = heading(lab)
    return ": ".join(
        [lab.title, *(title for key, title, _ in parts["tabs"] if key == parts["shown"])]
    )
