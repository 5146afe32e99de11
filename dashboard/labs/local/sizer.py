"""The SiZer map of the local regression."""

from .... import engine
from ....datasets import Column
from ....engine import Model, Tunable
from ....engine.arrays import Floats
from ....engine.errors import counted, listed
from ....engine.results import SizerMap
from ....engine.sizer import FALLING, RISING, TOO_FEW
from ....engine.smoothers.local_smoother import LocalFamily
from ...core.formatting import format_distance, format_significant
from ...core.record import ExportedTable, Results, paragraph
from ...core.view import View
from ...plots.marks import Mark, Plot
from ...shared import sizer as shared
from ...shared.sizer import map_results
from ...shared.smoothers.drawing import SmoothnessAxis
from ...shared.smoothers.pairs import Pairs

TITLE = shared.TITLE
LEAD = (
    "Which features are real? The map shows where the curve rises or falls by more than chance, at "
    "every smoothness."
)
SETTINGS = {"correction": shared.CORRECTION}
_MOST_LISTED = 3


def slope_tests(model: Model, smoother: LocalFamily) -> SizerMap:
    """The SiZer map covers every smoothness, so it does not change with the one in use."""
    return engine.regression_sizer(model, smoother)


def sizer(slope_tests: SizerMap, correction: str) -> SizerMap:
    return slope_tests.tested(correction=correction)


def map_row(sizer: SizerMap, tuned: Tunable) -> int:
    return sizer.row_at(tuned.value)


def map_marks(sizer: SizerMap) -> list[Mark]:
    return shared.map_marks(sizer)


def smoothness_label(smoothness_axis: SmoothnessAxis, predictor: Column) -> str:
    is_in_days = smoothness_axis.setting == "bandwidth" and predictor.is_date
    return smoothness_axis.label + (" in days" if is_in_days else "")


def view(
    fit_plot: Plot,
    sizer: SizerMap,
    map_marks: list[Mark],
    map_row: int,
    smoothness_axis: SmoothnessAxis,
    smoothness_label: str,
    reading: str,
    link_note: str,
) -> View:
    axis = smoothness_axis
    plots = [
        shared.shaded(fit_plot, sizer, map_row),
        shared.map_plot(sizer, map_marks, fit_plot.x, smoothness_label, axis.setting, axis.now),
    ]
    layout = shared.layout(fit_plot.name)
    return View(plots, layout, reading, shared.FORMULA + link_note, main="map")


def slope_reading(sizer: SizerMap, map_row: int, pairs: Pairs) -> str:
    if (sizer.verdicts[map_row] == TOO_FEW).all():
        return "At this smoothness the windows hold too few data to test a slope."
    findings = [
        f"{verb} significantly {_describe(ranges, pairs)}"
        for verb, verdict in (("rises", RISING), ("falls", FALLING))
        if len(ranges := sizer.ranges(map_row, verdict))
    ]
    if findings:
        return f"At this smoothness the curve {'. It '.join(findings)}."
    return "No slope is significant at this smoothness."


def map_reading(sizer: SizerMap, map_row: int, tuned: Tunable, pairs: Pairs) -> str:
    """A sentence on the row that shows the most, if that is more than the present row shows."""
    row = sizer.richest_row
    if not (directions := sizer.directions(row)):
        is_tested = (sizer.verdicts != TOO_FEW).any()
        return "The whole map is consistent with a flat curve." if is_tested else ""
    if len(directions) == len(sizer.directions(map_row)):
        return ""
    course = ", then ".join("rises" if each == RISING else "falls" for each in directions)
    if len(directions) > _MOST_LISTED:
        peaks, valleys = len(sizer.peaks(row)), len(sizer.valleys(row))
        course = f"has {counted(peaks, 'peak')} and {counted(valleys, 'valley')}"
    value = tuned.with_value(sizer.bandwidths[row]).value
    words = {"span": f"a span of {format_significant(value, 2)}", "k": f"k = {value:,.0f}"}
    where = words.get(tuned.parameter, f"h = {format_distance(value, pairs.x)}")
    return f"At {where}, the map shows that the curve {course}."


def _describe(ranges: Floats, pairs: Pairs) -> str:
    if len(ranges) > _MOST_LISTED:
        return f"in {counted(len(ranges), 'interval')}"
    ends = [(pairs.format_x(a), pairs.format_x(b)) for a, b in ranges]
    return listed([f"near {a}" if a == b else f"from {a} to {b}" for a, b in ends])


def reading(slope_reading: str, map_reading: str, sizer: SizerMap, model_reading: str) -> str:
    return paragraph(slope_reading, map_reading, shared.level_reading(sizer), model_reading)


def results(results: Results, sizer: SizerMap, predictor: Column, map_row: int) -> Results:
    return results | map_results(sizer, predictor, map_row)


def assumptions(noise_methods: str) -> str:
    return noise_methods


def methods(methods: str, sizer: SizerMap, model: Model) -> str:
    response = "" if model.is_gaussian else " to the working response"
    source = "a random intercept model" if model.noise.subjects else "the residuals in its window"
    return paragraph(
        methods,
        f"Slopes were those of local lines, fitted{response} in the smoother’s windows. Each "
        f"standard error was the larger of that from the noise model and that from {source}.",
        shared.threshold_methods(sizer),
    )


def exports(
    exports: list[ExportedTable], sizer: SizerMap, predictor: Column, smoothness_label: str
) -> list[ExportedTable]:
    return [shared.map_table(sizer, predictor, smoothness_label), *exports]
