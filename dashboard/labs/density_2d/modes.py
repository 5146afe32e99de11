"""Mean shift: every observation moves uphill to a mode, and each mode defines a cluster."""

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import JOINT_RULES, Cloud, JointDensity, Notice, Sphered
from ....engine.arrays import Floats, Indices
from ....engine.errors import counted
from ....engine.joint.mean_shift import AT_REST, SAME_MODE
from ....engine.results import BandwidthFactor, Modes
from ...core.formatting import format_percent, format_significant
from ...core.graph import Variant, switch
from ...core.record import Columns, ExportedTable, Results, RowValues, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import point_look, points_at
from ...plots.marks import Axis, Labels, Line, Members, Plot, Points, Segments, from_zero, limits
from ...plots.observations import observed
from .plane import BESIDE_A_TABLE, Plane

TITLE = "Mean shift"
LEAD = (
    "Mean shift finds clusters. It moves each observation uphill on the density, and groups those "
    "that reach the same mode."
)
_FORMULA = (
    r"\mathbf{x} \leftarrow \dfrac{\sum_i N(\mathbf{x};\, \mathbf{x}_i, H)\, \mathbf{x}_i}"
    r"{\sum_i N(\mathbf{x};\, \mathbf{x}_i, H)}"
)
_MOST_SHIFTED, _MOST_LISTED = 5000, 30


def choices(sphered: Sphered) -> dict[str, BandwidthFactor]:
    return {name: engine.choose_factor(sphered, name, slope=True) for name in JOINT_RULES}


def automatic_rule() -> str:
    """Scott's rule, because the plug-in shows so much detail that noise would create modes."""
    return "scott"


def density(density: JointDensity) -> JointDensity:
    """The sum of the kernels without reflection, which is what mean shift follows."""
    return density.plain


def modes(density: JointDensity) -> Modes:
    return engine.mean_shift(density)


def path(density: JointDensity, probe: list[float]) -> Floats:
    return engine.climb(density, probe)


def shifts_all_rows(cloud: Cloud) -> bool:
    """Whether the page moves every observation, or only those drawn. The results move them all."""
    return cloud.n <= _MOST_SHIFTED


@switch
def shown_modes(shifts_all_rows: bool) -> Variant:
    return modes if shifts_all_rows else _modes_of_drawn


def _modes_of_drawn(density: JointDensity, drawn: Indices) -> Modes:
    return engine.mean_shift(density, drawn)


def _clusters(modes: Modes) -> int:
    """Return how many modes gather a cluster. A stray observation or two are no cluster."""
    return max(int(((modes.sizes > 2) & (modes.shares >= 0.01)).sum()), 1)


def _coloured(modes: Modes) -> int:
    return min(_clusters(modes), len(theme.GROUP_COLOURS))


def view(
    plane_plot: Plot, ascent_plot: Plot, mode_table: ResultTable, reading: str, plane: Plane
) -> View:
    plots = [plane_plot, ascent_plot]
    return View(plots, BESIDE_A_TABLE, reading, plane.formula(_FORMULA), [mode_table])


def members(
    shown_modes: Modes, shifts_all_rows: bool, cloud: Cloud, row_numbers: Indices, drawn: Indices
) -> Members:
    """Return the observations in the colours of their clusters. Those not shifted stay grey."""
    grey = len(theme.GROUP_COLOURS)
    labels = np.full(cloud.n, grey, dtype=np.uint8)
    found = np.where(shown_modes.labels < _coloured(shown_modes), shown_modes.labels, grey)
    labels[slice(None) if shifts_all_rows else drawn] = found
    (x, y), (size, opacity) = cloud.values.T, point_look(len(drawn))
    return observed(
        Members(theme.DATA, x, y, size + 0.5, opacity + 0.15, labels), row_numbers, drawn
    )


def plane_plot(
    plane: Plane, members: Members, contour_lines: Line, shown_modes: Modes, path: Floats
) -> Plot:
    (x, y), tops = path.T, shown_modes.places[: _coloured(shown_modes)]
    marks = [
        members,
        contour_lines,
        Segments(theme.PROBE, x[:-1], y[:-1], x[1:], y[1:], revealed=True),
        Points(theme.PROBE, x, y, size=6, revealed=True),
        Points(theme.PICKED, x[0], y[0], size=13, label="Starting point"),
        points_at(theme.SUMMIT, tops, size=16, opacity=0.85, label="Mode"),
        Labels(theme.ON_SUMMIT, tops[:, 0], tops[:, 1], [str(k + 1) for k in range(len(tops))]),
    ]
    title = "Clusters (tap to choose a starting point)"
    return Plot("plane", title, *plane.axes(), marks, tap="probe_x", tap_y="probe_y")


def ascent_plot(density: JointDensity, path: Floats, plane: Plane) -> Plot:
    steps, heights = np.arange(len(path)), density(path)
    marks = [Line(theme.PROBE, steps, heights), Points(theme.PROBE, steps, heights, size=5)]
    y = Axis("Density (log-scale data)" if plane.logged else "Density", *from_zero(heights))
    return Plot("corner", "Density along the path", Axis("Step", *limits(steps, 5)), y, marks)


def mode_table(shown_modes: Modes, shifts_all_rows: bool, plane: Plane) -> ResultTable:
    sizes, shares, coloured = shown_modes.sizes, shown_modes.shares, _coloured(shown_modes)
    rows = [
        [
            Cell(str(k + 1), colour=(theme.group(k) if k < coloured else theme.DATA).colour),
            *map(Cell, [*place, f"{sizes[k]:,}", format_percent(shares[k])]),
        ]
        for k, place in enumerate(plane.table_rows(shown_modes.places[:_MOST_LISTED]))
    ]
    footer = []
    if len(rest := sizes[_MOST_LISTED:]):
        share = format_percent(shares[_MOST_LISTED:].sum())
        footer.append([*map(Cell, [f"{len(rest):,} more", "", "", f"{rest.sum():,}", share])])
    moved = "observations" if shifts_all_rows else f"{len(shown_modes.labels):,} points drawn"
    caption = f"The modes, and the number of the {moved} that reach each one"
    header = ["Mode", *plane.headings(), "n", "Share"]
    return ResultTable("table", "Modes and cluster sizes", header, rows, footer, caption=caption)


def mode_reading(shown_modes: Modes, shifts_all_rows: bool, h: float, rule: str | None) -> str:
    sizes, clusters, coloured = shown_modes.sizes, _clusters(shown_modes), _coloured(shown_modes)
    chosen = format_significant(h) + (f" ({JOINT_RULES[rule]})" if rule else "")
    moved = "observations" if shifts_all_rows else f"{len(shown_modes.labels):,} points drawn"
    found = f"With h = {chosen}, the {moved} reach {counted(len(sizes), 'mode')}"
    if len(small := sizes[clusters:]):
        found += (
            f": {counted(clusters, 'cluster')}, and {counted(len(small), 'small mode')} with "
            f"only {counted(int(small.sum()), 'observation')}"
        )
    if clusters > coloured:
        return f"{found}. The {coloured} largest clusters are coloured."
    return (
        f"{found}. A {'larger h gives fewer' if len(sizes) > 1 else 'smaller h gives more'} modes."
    )


def reading(
    mode_reading: str,
    shown_modes: Modes,
    density: JointDensity,
    probe: list[float],
    path: Floats,
    plane: Plane,
    support_reading: str,
) -> str:
    reached = shown_modes.position_of(path[-1], density)
    end = "a mode that no observation reaches" if reached is None else f"mode {reached + 1}"
    return paragraph(
        mode_reading,
        f"The path from {plane.text(probe)} takes {counted(len(path) - 1, 'step')} to {end}, at "
        f"{plane.text(path[-1])}.",
        support_reading,
    )


def fit_notices(fit_notices: list[Notice], shown_modes: Modes) -> list[Notice]:
    return [*fit_notices, *shown_modes.notices]


def results(results: Results, modes: Modes, path: Floats, table: Table, cloud: Cloud) -> Results:
    mode_of_row = np.full(table.rows, None)
    mode_of_row[cloud.rows.kept] = modes.labels + 1
    across, up = modes.places.T
    return results | {
        "modes": {"x": across, "y": up, "density": modes.heights, "rows": modes.sizes},
        "mode_of_row": mode_of_row,
        "climb": {"x": path[:, 0], "y": path[:, 1]},
    }


def adjustment() -> str:
    return ", and widened by the ratio that is optimal for the gradient of a normal density"


def methods(methods: str, modes: Modes, shifts_all_rows: bool, drawn: Indices) -> str:
    some = f"The plot and its table show the clusters of only {len(drawn):,} observations."
    unsettled = "Some paths had not converged, so a mode may have been counted twice."
    return paragraph(
        methods,
        "Every observation was moved uphill by mean shift, with longer steps on flat slopes, until "
        f"the shift was less than {format_significant(AT_REST).removeprefix('1×')} of the kernel’s "
        f"standard deviation. End points closer than {SAME_MODE} of that standard deviation "
        f"counted as one mode. This gave {counted(len(modes.sizes), 'mode')}, numbered by "
        "decreasing cluster size.",
        unsettled if modes.notices else "",
        "" if shifts_all_rows else some,
    )


def exports(
    exports: list[ExportedTable], modes: Modes, path: Floats, density: JointDensity, plane: Plane
) -> list[ExportedTable]:
    every: Columns = [
        ("Mode", np.arange(len(modes.sizes)) + 1),
        *plane.exported(modes.places),
        ("Density", modes.heights),
        ("Rows", modes.sizes),
        ("Share", modes.shares),
    ]
    steps = [("Step", np.arange(len(path))), *plane.exported(path), ("Density", density(path))]
    return [
        ExportedTable("modes", "All the modes, and the size of each cluster", every),
        ExportedTable("climb", "The path from the starting point", steps),
        *exports,
    ]


def row_values(density: JointDensity, cloud: Cloud, modes: Modes) -> RowValues:
    return {"Density": density(cloud.values), "Mode": modes.labels + 1}
