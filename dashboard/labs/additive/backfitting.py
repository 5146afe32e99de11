"""The terms found one at a time, each from what the others leave."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine.errors import counted
from ...core.caching import cached_on
from ...core.formatting import format_decimal
from ...core.named_views import NamedView
from ...core.view import SliderRange, View
from ...plots import theme
from ...plots.arranging import point_look, shortened
from ...plots.marks import Axis, Levels, Line, Plot, Points, limits
from . import plots
from .core import AdditiveCore
from .readings import assumptions

_FORMULA = (
    r"f_j \leftarrow S_j \big(y - \alpha - \textstyle\sum_{k \ne j} f_k\big), \quad "
    r"\text{then centred}"
)
_TOGETHER, _FEWEST_SWEEPS_SHOWN = 4, 10


@cached_on("result")
def backfitted(lab: AdditiveCore) -> engine.Backfitting:
    return engine.Backfitting(lab.result)


def updates_done(lab: AdditiveCore) -> int:
    return min(int(lab.step), backfitted(lab).updates)


def dial(lab: AdditiveCore) -> SliderRange:
    return SliderRange(0, backfitted(lab).updates, updates_done(lab))


def _draw(lab: AdditiveCore) -> View:
    passes, done, rows = backfitted(lab), updates_done(lab), plots.some_rows(lab)
    sweep, turn = divmod(max(done - 1, 0), len(lab.columns))
    active = lab.columns[turn]
    left = passes.partial_residuals(active, rows, done)
    ends = plots.shared_scale(lab, [passes.partial_residuals(active, rows, 0)])
    shown = []
    for index, name in enumerate(plots.page_with(lab, active, _TOGETHER)):
        own, at = slice(None if name == active and done else 0), lab.grids[name]
        before = passes.term(name, at, max(done - 1, 0))[own]
        marks = [
            Levels(theme.GUIDE, 0),
            Points(
                theme.DATA,
                plots.row_places(lab, name, rows)[own],
                left[own],
                *point_look(3 * len(rows)),
            ),
            *plots.true_line(lab, name, "" if index else "Truth"),
            plots.term_line(
                lab, name, theme.RIVAL, before, "Before" * (name == active and done > 0)
            ),
            plots.term_line(lab, name, theme.ESTIMATE, passes.term(name, at, done)),
        ]
        y = Axis("" if index else plots.effect_label(lab), *ends, link="effect")
        shown.append(
            Plot(f"term{index}", shortened(name, 14), plots.predictor_axis(lab, name), y, marks)
        )
    top = " ".join(f"{plot.name} " * (12 // len(shown)) for plot in shown)
    below = [_changes(lab), *plots.concurvity_plots(lab)]
    layout = f'"{top}" 6fr "{"changes " * 7}{f"{below[-1].name} " * 5}" 5fr / {"1fr " * 12}'
    reading = (
        "Every term starts at zero. The first update will smooth the response against "
        f"{shortened(active)}. "
    )
    if done:
        reading = (
            f"Sweep {sweep + 1}: {shortened(active)} has just been refitted to its partial "
            "residuals. "
        )
    count = counted(len(passes.changes), "sweep")
    reading += (
        f"It settles in {count}" if passes.has_settled else f"It has not settled after {count}"
    )
    reading += (
        f"; each change is {format_decimal(passes.rate)} times the last."
        if passes.rate >= 0.005
        else "."
    )
    reading += " The residuals are those of local scoring’s last step." * bool(lab.link_name)
    reading += f" {assumptions(lab)}"
    return View([*shown, *below], layout, reading, _FORMULA)


def _changes(lab: AdditiveCore) -> Plot:
    changes = backfitted(lab).changes
    changes = np.maximum(changes, 1e-12 * changes.max() or 1e-12)
    at, done = np.arange(1, len(changes) + 1), updates_done(lab) // len(lab.columns)
    marks = [
        Line(theme.GUIDE, at, changes),
        Points(theme.GUIDE, at, changes, size=6, label="To come"),
        Line(theme.CRITERION, at[:done], changes[:done]),
        Points(theme.PROBE, at[:done], changes[:done], size=8, label="Done"),
    ]
    x = Axis("Sweep", *limits(0, at, _FEWEST_SWEEPS_SHOWN))
    y = Axis("Largest change", *limits(changes, 1e-10 * changes.max(), log=True), "log")
    return Plot("changes", "How much each sweep moves the terms", x, y, marks)


def _numbers(lab: AdditiveCore) -> Mapping[str, object]:
    passes = backfitted(lab)
    terms = {name: passes.term(name, at, updates_done(lab)) for name, at in lab.grids.items()}
    found = {"changes": passes.changes, "rate": passes.rate, "settled": passes.has_settled}
    return {"backfitting": found | {"updates": updates_done(lab), "terms": terms}}


VIEW = NamedView(
    "Backfitting",
    "Backfitting smooths each term’s partial residuals in turn. Correlated predictors slow it "
    "down.",
    ("step", "far"),
    _draw,
    _numbers,
)
