"""The SiZer map of the density estimate."""

from ....datasets import Column
from ....engine import Sample
from ....engine.density.ties import rounding_step
from ....engine.results import SizerMap
from ...core.record import ExportedTable, Results, paragraph
from ...core.view import View
from ...plots.marks import Mark, Plot
from ...shared import sizer as shared
from ...shared.sizer import map_results

TITLE = shared.TITLE
LEAD = (
    "Which peaks are real? The map shows where the estimate rises or falls by more than chance, "
    "at every bandwidth."
)
SETTINGS = {"correction": shared.CORRECTION}


def sizer(sizer: SizerMap, correction: str) -> SizerMap:
    return sizer.tested(correction=correction)


def map_marks(sizer: SizerMap) -> list[Mark]:
    return shared.map_marks(sizer)


def bandwidth_label(column: Column) -> str:
    return "Bandwidth h in days" if column.is_date else "Bandwidth h"


def view(
    peak_plot: Plot,
    sizer: SizerMap,
    map_marks: list[Mark],
    h: float,
    bandwidth_label: str,
    reading: str,
) -> View:
    plots = [
        shared.shaded(peak_plot, sizer, sizer.row_at(h)),
        shared.map_plot(sizer, map_marks, peak_plot.x, bandwidth_label, "bandwidth", h),
    ]
    return View(plots, shared.layout(peak_plot.name), reading, shared.FORMULA, main="map")


def rounding_reading(sample: Sample, sizer: SizerMap) -> str:
    if rounding_step(sample) < 4 * sizer.bandwidths[0]:
        return ""
    return "The smallest bandwidths are not tested, because the values are rounded."


def reading(shape_reading: str, rounding_reading: str, sizer: SizerMap) -> str:
    return paragraph(
        shape_reading,
        "Two peaks are separate if the map shows a fall and then a rise between them, on the line "
        "or above it.",
        shared.level_reading(sizer),
        rounding_reading,
    )


def results(results: Results, sizer: SizerMap, column: Column, h: float) -> Results:
    return results | map_results(sizer, column, sizer.row_at(h))


def methods(methods: str, peak_methods: str, significance_methods: str) -> str:
    return paragraph(methods, peak_methods, significance_methods)


def exports(
    exports: list[ExportedTable],
    peak_table: ExportedTable,
    sizer: SizerMap,
    column: Column,
    bandwidth_label: str,
) -> list[ExportedTable]:
    return [shared.map_table(sizer, column, bandwidth_label), peak_table, *exports]
