"""The fitted curves, with a table of the model's choices."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ....engine import TrendFit
from ....engine.arrays import Floats
from ....engine.errors import listed, quoted
from ....engine.results import AdditiveNoise, TrendChange
from ...core.formatting import format_decimal, format_percent
from ...core.graph import Variant, switch
from ...core.record import paragraph
from ...core.settings import Flag
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import MOST_POINTS, shortened
from ...plots.marks import Line, Mark, Plot, joined
from ...shared.gam.wording import family_name
from .display import Display
from .model import Curves
from .units import period_in_words

TITLE = "Fit"
LEAD = "The trend is a smooth curve that shows how the mean of y changes with x."
SETTINGS = {
    "lines": Flag(
        "Join each subject’s points",
        "Draw a line through the observations of each subject.",
        default=False,
        when=lambda subjects: bool(subjects),
    )
}
_LAYOUT = '"fit model" 1fr / 11fr 4fr'
_MOST_LINES = 200


def underlay(
    display: Display, lines: bool, subjects: Mapping[str, Floats], noise_estimate: AdditiveNoise
) -> list[Mark]:
    """The lines of the model's subjects, or else those of the likeliest column."""
    if not (lines and subjects):
        return []
    name = noise_estimate.subjects.name if noise_estimate.subjects else next(iter(subjects))
    codes, inputs = subjects[name][display.inputs.rows.kept], display.inputs
    every = np.unique(codes[~np.isnan(codes)])
    rows = np.flatnonzero(np.isin(codes, every[:: len(every) // _MOST_LINES + 1]))
    x, y = inputs[display.x.name].values[rows], inputs.observed[rows]
    groups = inputs[display.group].values[rows] if display.group else np.zeros(len(rows))
    order = np.lexsort([x, codes[rows]])[: 4 * MOST_POINTS]
    marks: list[Mark] = []
    for index, label in enumerate(display.labels):
        own = order[groups[order] == index]
        paths = np.split(own, np.flatnonzero(np.diff(codes[rows[own]])) + 1)
        role = display.role(label) if display.group else theme.DATA
        thin = replace(role, width=1, dash=(), opacity=0.3)
        marks.append(Line(thin, *joined([(x[path], y[path]) for path in paths])))
    return marks


def _noise_rows(noise: AdditiveNoise) -> dict[str, str]:
    rows = {
        "Serial correlation": format_decimal(noise.correlation) if noise.serial_along else "None"
    }
    if subjects := noise.subjects:
        rows = {
            "Subjects": f"{len(subjects):,} ({shortened(subjects.name, 12)})",
            "Correlation within a subject": format_decimal(noise.correlation),
        }
    return rows if noise.weights is None else rows | {"Variance": "Non-constant"}


def model_table(fit: TrendFit, display: Display, link: str, is_a_series: bool) -> ResultTable:
    additive, family = fit.additive, family_name(fit.additive)
    facts = {"Family": family[0].upper() + family[1:], "Link": (link or "identity").capitalize()}
    if display.periods or is_a_series:
        periods = [period_in_words(each, display.x) for each in sorted(display.periods)]
        facts["Period"] = listed(periods).capitalize() or "No season"
    facts |= _noise_rows(additive.noise)
    rows = [[Cell(name), Cell(value)] for name, value in facts.items()]
    for label in fit.groups:
        name = Cell("df of the trend")
        if display.group:
            text = Abridged(f"df, {display.name(label, 14)}", f"df, {label}")
            name = replace(display.cell(label), text=text)
        rows.append([name, Cell(format_decimal(fit.df_of(label), 1))])
    outcome = {
        "Deviance explained": format_percent(additive.explained),
        "AIC": format_decimal(additive.aic, 1),
    }
    footer = [[Cell(name), Cell(value)] for name, value in outcome.items()]
    return ResultTable("model", "The model", ["Property", "Value"], rows, footer)


def _one_finding(display: Display, changes: Mapping[str, TrendChange]) -> str:
    change = changes[""]
    curve, turns = change.curve, change.turning_points
    first, last = (
        f"{display.format_y(curve.fit[end])} {display.at(curve.at[end])}" for end in (0, -1)
    )
    finding = f"The trend goes from {first} to {last}"
    if not (change.rising or change.falling):
        return f"{finding}, but it has no significant rise or fall."
    if not turns:
        return f"{finding}."
    turn = max(turns, key=lambda each: abs(each.height - curve.fit[[0, -1]].mean()))
    return (
        f"{finding}, with a {'peak' if turn.is_peak else 'trough'} of "
        f"{display.format_y(turn.height)} {display.at(turn.x)}."
    )


def _group_finding(display: Display, trends: Curves) -> str:
    """It compares the groups at the largest x that they all reach."""
    at = min(float(each.at[-1]) for each in trends.values())
    if any(each.at[0] > at for each in trends.values()):
        return f"Each group has its own trend, over its own range of {quoted(display.x.name)}."
    heights = {label: float(np.interp(at, each.at, each.fit)) for label, each in trends.items()}
    lowest, *_, highest = sorted(heights, key=heights.__getitem__)
    return (
        f"Where {quoted(display.x.name)} is {display.format_x(at)}, the trend is highest for "
        f"{display.name(highest)} ({display.format_y(heights[highest])}) and lowest for "
        f"{display.name(lowest)} ({display.format_y(heights[lowest])})."
    )


@switch
def finding(group: str | None) -> Variant:
    return _group_finding if group else _one_finding


def view(
    fit_plot: Plot,
    model_table: ResultTable,
    finding: str,
    display: Display,
    draws_season: bool,
    assumptions: str,
    formula: str,
) -> View:
    is_hidden = display.periods and not draws_season
    hidden = "The cycles are too many to draw here, so see the Season view." if is_hidden else ""
    reading = paragraph(finding, assumptions, hidden)
    return View([fit_plot], _LAYOUT, reading, formula, [model_table])
