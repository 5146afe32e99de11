"""Backfitting, which smooths each term's partial residuals in turn."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from .... import engine
from ....engine import AdditiveFit, Backfitting
from ....engine.additive.backfitting import TOLERANCE
from ....engine.arrays import Floats, Indices
from ....engine.errors import counted
from ...core.formatting import format_decimal, format_significant
from ...core.record import Results, paragraph
from ...core.settings import StepCount
from ...core.view import SliderRange, View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Levels, Line, Plot, Points, limits
from .figures import Curve, Figures, Map
from .plots import Display
from .results import Curves

TITLE = "Backfitting"
LEAD = (
    "Backfitting fits an additive model one term at a time. It smooths each term’s partial "
    "residuals in turn, until the terms stop changing."
)
SETTINGS = {
    "step": StepCount(
        "Number of updates",
        "The number of updates so far. An update refits one term, and a sweep updates every term "
        "once.",
        0,
        10_000,
        default=1,
        follows=["data"],
        slider=lambda backfitting, updates: SliderRange(0, backfitting.updates, updates),
    )
}
_FORMULA = (
    r"f_j \leftarrow S_j \big(y - \alpha - \textstyle\sum_{k \ne j} f_k\big), \quad "
    r"\text{then centred}"
)
_TOGETHER, _FEWEST_SWEEPS_SHOWN = 4, 10


def backfitting(fit: AdditiveFit) -> Backfitting:
    return engine.Backfitting(fit)


def updates(backfitting: Backfitting, step: int) -> int:
    return min(step, backfitting.updates)


def _last_update(backfitting: Backfitting, updates: int) -> tuple[int, str]:
    """Return its sweep, counted from 1, and its term. Before any update, return the first."""
    sweeps, turn = divmod(max(updates - 1, 0), len(backfitting.names))
    return sweeps + 1, backfitting.names[turn]


def view(
    backfitting: Backfitting,
    updates: int,
    display: Display,
    term_plots: list[Plot],
    changes_plot: Plot,
    reading: str,
) -> View:
    _, active = _last_update(backfitting, updates)
    main = term_plots[display.page_with(active, _TOGETHER).index(active)]
    below = [changes_plot, *display.concurvity_plots()]
    top = " ".join(f"{plot.name} " * (12 // len(term_plots)) for plot in term_plots)
    layout = f'"{top}" 6fr "{"changes " * 7}{f"{below[-1].name} " * 5}" 5fr / {"1fr " * 12}'
    subjects = {plot.name: plot.title for plot in term_plots}
    return View([*term_plots, *below], layout, reading, _FORMULA, main=main.name, subjects=subjects)


def reading(backfitting: Backfitting, updates: int, link: str, assumptions: str) -> str:
    sweep, name = _last_update(backfitting, updates)
    now = (
        f"Sweep {sweep}: {shortened(name)} has just been refitted to its partial residuals, which "
        "are the points."
    )
    if backfitting.fit.bases[name].kind == "surface":
        now = f"Sweep {sweep}: the surface has just been refitted to its partial residuals."
    if not updates:
        now = (
            "Every term starts at zero. The first update will smooth the response against "
            f"{shortened(name)}."
        )
    verb = "converges in" if backfitting.has_settled else "has not converged after"
    end = f"Backfitting {verb} {counted(len(backfitting.changes), 'sweep')}"
    if backfitting.rate >= 0.005:
        end += (
            f". Near the end, each sweep’s change is {format_decimal(backfitting.rate)} times the "
            "one before"
        )
    scoring = "The residuals come from the last step of local scoring." if link else ""
    return paragraph(now, f"{end}.", scoring, assumptions)


def _residual_points(
    backfitting: Backfitting, updates: int, figure: Curve, name: str, crowd: int, rows: Indices
) -> Points:
    return figure.observations(rows, backfitting.partial_residuals(name, rows, updates), crowd)


def term_plots(
    backfitting: Backfitting,
    updates: int,
    display: Display,
    figures: Figures,
    drawn_curves: Curves,
) -> list[Plot]:
    _, active = _last_update(backfitting, updates)
    at_the_start = backfitting.partial_residuals(active, display.rows, 0)
    axis = display.effect_axis(drawn_curves, [at_the_start])
    plots: list[Plot] = []
    for index, name in enumerate(display.page_with(active, _TOGETHER)):
        figure, is_updated = figures[name], name == active and updates > 0
        place, title = f"term{index}", figure.name(14)
        values = backfitting.term(name, figure.points, updates)
        if isinstance(figure, Map):
            final = figure.colour_range(display.fit.term_values(name, figure.points), centred=True)
            plots.append(figure.plot(place, title, values, final, None))
            continue
        draw = partial(_residual_points, backfitting, updates, figure, name, 3 * len(display.rows))
        points = display.observed(draw) if is_updated else draw(display.rows[:0])
        before = backfitting.term(name, figure.points, updates - 1) if is_updated else None
        marks = [
            Levels(theme.GUIDE, 0),
            points,
            *display.points_beyond(points, axis, keyed=is_updated),
            *figure.true_lines(keyed=index == 0),
            figure.line(theme.RIVAL, before, "Before this update"),
            *figure.estimate(values),
        ]
        y = replace(axis, label="") if any(each.y.link for each in plots) else axis
        plots.append(Plot(place, title, figure.axis(30), y, marks))
    return plots


def changes_plot(backfitting: Backfitting, updates: int) -> Plot:
    # A logarithmic axis cannot show a change of 0.
    changes = np.maximum(backfitting.changes, 1e-12 * backfitting.changes.max() or 1e-12)
    sweeps, done = np.arange(1, len(changes) + 1), updates // len(backfitting.names)
    marks = [
        Line(theme.GUIDE, sweeps, changes),
        Points(theme.GUIDE, sweeps, changes, size=6, label="Later sweeps"),
        Line(theme.CRITERION, sweeps[:done], changes[:done]),
        Points(theme.PROBE, sweeps[:done], changes[:done], size=8, label="Completed sweeps"),
    ]
    x = Axis("Sweep", *limits(0, sweeps, _FEWEST_SWEEPS_SHOWN))
    y = Axis("Largest change", *limits(changes, TOLERANCE * changes.max(), log=True), "log")
    return Plot("changes", "Convergence of the terms", x, y, marks)


def results(
    results: Results, backfitting: Backfitting, updates: int, term_grids: Mapping[str, Floats]
) -> Results:
    progress = {
        "changes": backfitting.changes,
        "rate": backfitting.rate,
        "settled": backfitting.has_settled,
        "updates": updates,
        "terms": {name: backfitting.term(name, at, updates) for name, at in term_grids.items()},
    }
    return results | {"backfitting": progress}


def methods(methods: str, backfitting: Backfitting, updates: int, link: str) -> str:
    on = " on the working response and weights of the last scoring step" if link else ""
    end = "It converged in" if backfitting.has_settled else "It had not converged after"
    return paragraph(
        methods,
        f"For comparison with this joint solution, backfitting was run{on}. It started with every "
        "term at zero, and stopped when no term changed by more than "
        f"{format_significant(TOLERANCE).removeprefix('1×')} of the response’s standard deviation.",
        f"{end} {counted(len(backfitting.changes), 'sweep')}.",
        f"The plots show the terms after {counted(updates, 'update')}, where an update refits one "
        "term.",
    )
