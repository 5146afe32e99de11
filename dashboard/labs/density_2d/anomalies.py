"""Anomalies: the observations with the lowest leave-one-out density."""

import numpy as np

from ....datasets import Table
from ....engine import Cloud, JointDensity
from ....engine.results import Anomalies
from ...core.formatting import format_significant, one_in
from ...core.record import Results, RowValues, paragraph
from ...core.settings import Count
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import points_at, shortened
from ...plots.marks import Axis, Line, Plot, Points, Targets, limits
from ...plots.observations import observed
from .plane import BESIDE_A_TABLE, Plane

TITLE = "Anomalies"
LEAD = (
    "An anomaly is an observation in a region of low density. It can be unusual even if neither of "
    "its two values is extreme."
)
SETTINGS = {
    "count": Count(
        "Anomalies",
        "The number of observations to list, starting from the one with the lowest density.",
        1,
        100,
        default=10,
        implies={"show": "anomalies"},
    ),
    "row": Count(
        "Selected row",
        "The row number of the selected anomaly. Row 1 is the first row under the column names.",
        1,
        10**7,
        section="plot",
        follows=["data", "x", "y"],
    ),
}
_FORMULA = (
    r"\mathrm{score}_i = \log \dfrac{1}{n - 1} "
    r"\displaystyle\sum_{j \ne i} N(\mathbf{x}_i;\, \mathbf{x}_j, H)"
)
_DEEPEST_DRAWN = 40


def lowest(density: JointDensity, count: int) -> Anomalies:
    return density.anomalies(count)


def numbers(table: Table, lowest: Anomalies) -> list[int]:
    return [int(number) for number in table.row_numbers(lowest.given)]


def selected(numbers: list[int], row: int | None) -> int:
    """The position of the selected row in the list."""
    return numbers.index(row) if row in numbers else 0


def view(
    plane_plot: Plot, score_plot: Plot, anomaly_table: ResultTable, reading: str, plane: Plane
) -> View:
    plots = [plane_plot, score_plot]
    return View(plots, BESIDE_A_TABLE, reading, plane.formula(_FORMULA), [anomaly_table])


def plane_plot(
    plane: Plane,
    points: Points,
    contour_lines: Line,
    lowest: Anomalies,
    numbers: list[int],
    selected: int,
    row: int | None,
) -> Plot:
    places = plane.cloud.values[lowest.used]
    # An outlier stretches the axes only once it is asked for.
    x, y = plane.axes(places[selected]) if row in numbers else plane.axes()
    edge = 0.025 * np.array([x.high - x.low, y.high - y.low])
    drawn = np.clip(places, (x.low, y.low) + edge, (x.high, y.high) - edge)
    off, rows = (drawn != places).any(axis=1), np.array(numbers)
    beyond = points_at(theme.BEYOND, drawn[off], 10, label="Outside the plot" if off.any() else "")
    marks = [
        points,
        contour_lines,
        observed(points_at(theme.NOTE, drawn[~off], size=5), rows[~off]),
        observed(beyond, rows[off]),
        points_at(theme.FLAGGED, drawn, size=12, label="Anomaly"),
        points_at(theme.PICKED, drawn[selected], size=20),
    ]
    targets = Targets(drawn[:, 0], drawn[:, 1], numbers)
    return Plot("plane", "Anomalies (tap to select one)", x, y, marks, tap="row", targets=targets)


def score_plot(density: JointDensity, lowest: Anomalies, numbers: list[int], selected: int) -> Plot:
    ranks, scores = density.ranked_scores
    # One outlier's score would flatten all the others, so such scores lie on the plot's floor.
    floor = scores[-1] - _DEEPEST_DRAWN
    scores, listed = np.maximum(scores, floor), np.maximum(lowest.log_density, floor)
    marks = [
        Line(theme.CRITERION, ranks, scores),
        observed(Points(theme.MISSED, np.arange(len(listed)) + 1, listed, 7), np.array(numbers)),
        Points(theme.PICKED, selected + 1, listed[selected], size=13),
    ]
    x = Axis("Rank (1 is the lowest)", *limits(ranks, log=True), "log")
    y = Axis("Log density", *limits(scores, scores[-1] - 1))
    return Plot("corner", "Scores of all observations", x, y, marks)


def anomaly_table(
    table: Table, lowest: Anomalies, numbers: list[int], selected: int, plane: Plane
) -> ResultTable:
    names, places = table.row_names(lowest.given), plane.table_rows(plane.cloud.values[lowest.used])
    scores = map(format_significant, lowest.log_density)
    rows = [
        [Cell(shortened(name), hint=f"Row {number:,}"), *map(Cell, place), Cell(score)]
        for number, name, place, score in zip(numbers, names, places, scores, strict=True)
    ]
    title = "Lowest scores (select a row)"
    caption = "The observations with the lowest leave-one-out density; the score is its logarithm"
    header, picks = ["Row", *plane.headings(), "Score"], [str(number) for number in numbers]
    return ResultTable("table", title, header, rows, (), "row", picks, picks[selected], caption)


def reading(
    table: Table, lowest: Anomalies, selected: int, plane: Plane, support_reading: str
) -> str:
    name = shortened(table.row_names(lowest.given)[selected], 40)
    place = plane.text(plane.cloud.values[lowest.used[selected]])
    return paragraph(
        f"{name if table.naming else f'Row {name}'} lies at {place}, where the density is "
        f"{one_in(lowest.log_ratio[selected])} of the median density of the observations. Its "
        "score is the log of the density estimated from all the other observations, so a low score "
        "means that it is isolated.",
        support_reading,
    )


def results(results: Results, cloud: Cloud, lowest: Anomalies, table: Table) -> Results:
    anomalies = {
        "row": table.row_numbers(lowest.given),
        "x": cloud.values[lowest.used, 0],
        "y": cloud.values[lowest.used, 1],
        "log_density": lowest.log_density,
        "log_ratio_to_median": lowest.log_ratio,
    }
    return results | {"anomalies": anomalies}


def methods(methods: str, numbers: list[int]) -> str:
    return (
        f"{methods} Each observation was scored by the natural logarithm of its leave-one-out "
        f"density, with H unchanged. The lowest {len(numbers):,} scores were listed, and no "
        "threshold or test was applied."
    )


def row_values(density: JointDensity, cloud: Cloud) -> RowValues:
    ranks = np.argsort(density.anomalies(cloud.n).used) + 1
    return {"Leave-one-out log density": density.leave_one_out, "Rank from the lowest": ranks}
