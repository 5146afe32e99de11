"""Mean shift: every point climbs to a mode, and the modes make clusters."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine import JOINT_RULES
from ....engine.arrays import Floats
from ....engine.errors import counted
from ...core.caching import cached_on
from ...core.formatting import format_percent, format_significant
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import point_look, points_at
from ...plots.marks import Axis, Labels, Line, Members, Plot, Points, Segments, from_zero, limits
from .core import BESIDE_A_TABLE, PROBE, JointCore
from .support import scale_note, support_said

_MOST_CLIMBERS, _MOST_LISTED = 5000, 30
_FORMULA = (
    r"\mathbf{x} \leftarrow \dfrac{\sum_i N(\mathbf{x};\, \mathbf{x}_i, H)\, \mathbf{x}_i}"
    r"{\sum_i N(\mathbf{x};\, \mathbf{x}_i, H)}"
)


def all_climb(lab: JointCore) -> bool:
    return lab.cloud.n <= _MOST_CLIMBERS


@cached_on("result")
def of_every_row(lab: JointCore) -> engine.results.Modes:
    return engine.mean_shift(lab.result)


@cached_on("result", "far")
def _modes(lab: JointCore) -> engine.results.Modes:
    return of_every_row(lab) if all_climb(lab) else engine.mean_shift(lab.result, lab.drawn)


@cached_on("result", "probe")
def path_of(lab: JointCore) -> Floats:
    return engine.climb(lab.result, lab.probe)


def _clusters(modes: engine.results.Modes) -> int:
    """How many modes gather a cluster: a stray row or two is none."""
    return max(int(((modes.sizes > 2) & (modes.shares >= 0.01)).sum()), 1)


def _coloured(modes: engine.results.Modes) -> int:
    """How many modes get a colour and a number."""
    return min(_clusters(modes), len(theme.GROUP_COLOURS))


def _modes_said(lab: JointCore) -> str:
    modes = _modes(lab)
    clusters, chosen = _clusters(modes), f" ({JOINT_RULES[lab.rule]})" if lab.rule else ""
    climbers = "observations" if all_climb(lab) else f"{len(modes.labels):,} observations drawn"
    said = f"With h = {format_significant(lab.h)}{chosen}, the {climbers} climb to "
    said += counted(len(modes.sizes), "mode")
    if len(small := modes.sizes[clusters:]):
        said += (
            f": {counted(clusters, 'cluster')}, and {counted(len(small), 'small mode')} with "
            f"{counted(int(small.sum()), 'observation')} in all"
        )
    if clusters > _coloured(modes):
        return f"{said}. The {_coloured(modes)} largest have colours."
    return (
        f"{said}. A {'larger h merges' if len(modes.sizes) > 1 else 'smaller h finds more'} modes."
    )


def _draw(lab: JointCore) -> View:
    modes, (x, y), (across, up) = _modes(lab), path_of(lab).T, lab.axes()
    labels = modes.labels[lab.drawn] if all_climb(lab) else modes.labels
    coloured = modes.places[: _coloured(modes)]
    labels = np.where(labels < len(coloured), labels, len(theme.GROUP_COLOURS))
    size, opacity = point_look(len(labels))
    marks = [
        Members(theme.DATA, lab.points.x, lab.points.y, size + 0.5, opacity + 0.15, labels),
        lab.contour_lines(),
        Segments(theme.PROBE, x[:-1], y[:-1], x[1:], y[1:], revealed=True),
        Points(theme.PROBE, x, y, size=6, revealed=True),
        Points(theme.PICKED, x[0], y[0], size=13, label="Probe"),
        points_at(theme.SUMMIT, coloured, size=16, opacity=0.85, label="Mode"),
        Labels(
            theme.ON_SUMMIT,
            coloured[:, 0],
            coloured[:, 1],
            [str(k + 1) for k in range(len(coloured))],
        ),
    ]
    plot = Plot(
        "plane", "Tap anywhere to start a climb", across, up, marks, tap="probe_x", tap_y="probe_y"
    )
    reached = modes.position_of(path_of(lab)[-1], lab.result)
    goal = "a mode that no observation climbs to" if reached is None else f"mode {reached + 1}"
    reading = (
        f"{_modes_said(lab)} From {lab.said(lab.probe)} the probe takes "
        f"{counted(len(x) - 1, 'step')} to {goal}, at {lab.said(path_of(lab)[-1])}."
        f"{support_said(lab)}"
    )
    return View(
        [plot, _ascent_plot(lab)],
        BESIDE_A_TABLE,
        reading,
        _FORMULA + scale_note(lab),
        [_sheet(lab)],
    )


def _ascent_plot(lab: JointCore) -> Plot:
    heights = lab.result(path_of(lab))
    steps = np.arange(len(heights))
    marks = [Line(theme.PROBE, steps, heights), Points(theme.PROBE, steps, heights, size=5)]
    x = Axis("Step", *limits(steps, 5))
    y = Axis("Density of the logs" if lab.logged else "Density", *from_zero(heights))
    return Plot("corner", "Every step goes up", x, y, marks)


def _sheet(lab: JointCore) -> ResultTable:
    modes, colours = _modes(lab), theme.GROUP_COLOURS
    rows = [
        [
            Cell(str(k + 1), colour=colours[k] if k < _coloured(modes) else theme.DATA.colour),
            *map(Cell, place),
            Cell(f"{modes.sizes[k]:,}"),
            Cell(format_percent(modes.shares[k])),
        ]
        for k, place in enumerate(lab.listed(modes.places[:_MOST_LISTED]))
    ]
    footer = []
    if len(rest := modes.sizes[_MOST_LISTED:]):
        share = format_percent(modes.shares[_MOST_LISTED:].sum())
        footer = [
            [Cell(f"{len(rest):,} more"), Cell(""), Cell(""), Cell(f"{rest.sum():,}"), Cell(share)]
        ]
    climbers = "rows" if all_climb(lab) else f"{len(modes.labels):,} rows drawn"
    caption = f"The modes, and how many of the {climbers} climb to each"
    header = ["Mode", *lab.headings(), "Rows", "Share"]
    return ResultTable("table", "The modes", header, rows, footer, caption=caption)


def _numbers(lab: JointCore) -> Mapping[str, object]:
    """Here every row climbs, however many there are."""
    modes, kept = of_every_row(lab), lab.rows().kept
    by_row = np.full(len(kept), None)
    by_row[kept] = modes.labels + 1
    x, y = modes.places.T
    return {
        "modes": {"x": x, "y": y, "density": modes.heights, "rows": modes.sizes},
        "mode_of_row": by_row,
        "climb": dict(zip("xy", path_of(lab).T, strict=True)),
    }


VIEW = NamedView(
    "Mean shift",
    "A point that keeps moving to the weighted mean of its neighbours climbs to a mode.",
    PROBE,
    _draw,
    _numbers,
    lambda lab: [*lab.surface.notices, *_modes(lab).notices],
)
