"""Centile curves, the prediction band, and the centile of each observation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .... import engine
from ....datasets import Column, Question
from ....datasets.places import along
from ....engine import CentileModel, Centiles, Notice, TrendModel
from ....engine.arrays import Floats
from ....engine.errors import quoted
from ....engine.trends.centiles import FEWEST_FOR_A_SHAPE
from ...core.formatting import format_percent, format_significant
from ...core.record import ExportedTable, Results, RowValues, named, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Band, Edits, Labels, Line, Mark, Plot
from .display import Display, stacked
from .units import seasons_in_words

TITLE = "Centiles"
LEAD = "A centile curve has a fixed share of the observations below it at every x."

_LAYOUT = '"centiles values" 1fr / 2fr 1fr'
_FORMULA = r"P\big(y \le q_\tau(x) \mid x\big) = \tau \qquad \tau = 5\%,\ 25\%,\ 50\%,\ 75\%,\ 95\%"
_OUTER = replace(theme.ESTIMATE, width=1.5, dash=theme.KNOT.dash)
_INNER = replace(theme.ESTIMATE, width=1.5, dash=theme.TRUTH.dash)
_DRAWN = {5: _OUTER, 25: _INNER, 50: theme.ESTIMATE, 75: _INNER, 95: _OUTER}
_KEYS = {50: "Median", 75: "25th and 75th", 95: "5th and 95th"}
_TABULATED = (5, 50, 95)
_SCALES = {1.0: "", 0.5: "square root", 0.0: "logarithm"}
_ROOM_FOR_LABELS, _LABEL_HEIGHT = 0.1, 0.06
"""As shares of the axes."""


def centile_model(model: TrendModel) -> CentileModel:
    return engine.CentileModel(model)


def centiles(centile_model: CentileModel, df: float | str) -> Centiles:
    return centile_model.fit(None if isinstance(df, str) else df)


def automatic_df(automatic_df: float, centile_model: CentileModel | None = None) -> float:
    return centile_model.automatic_df if centile_model else automatic_df


def grid(centiles: Centiles, shown_group: str) -> Floats:
    location = centiles.location
    return location.grid(*location.range_of(shown_group, whole=False), with_season=True)


def centiles_plot(
    display: Display,
    centiles: Centiles,
    shown_group: str,
    draws_season: bool,
    adding_a_place: Edits,
) -> Plot:
    ends = centiles.location.range_of(shown_group, whole=display.shows_outliers)
    at = centiles.location.grid(*ends, with_season=draws_season)
    curves = centiles.curves(at, shown_group, with_season=draws_season)
    band = centiles.prediction_band(at, shown_group, with_season=draws_season)
    x = display.x_axis
    room = _ROOM_FOR_LABELS * (x.high - x.low)
    # Many cycles leave room only for thin lines, and for three of them.
    drawn = {k: replace(_DRAWN[k], width=1) for k in _TABULATED} if draws_season else _DRAWN
    adjusted = centiles.adjusted if display.periods and not draws_season else None
    y = display.y_axis(*band)
    gaps = np.diff([curves[k][-1] for k in drawn]) / (y.high - y.low)
    named_curves = [*drawn] if gaps.min() > _LABEL_HEIGHT else _TABULATED
    marks: list[Mark] = [
        Band(theme.WIDE_BAND, at, *band, label="95% prediction band"),
        display.points(shown_group, adjusted),
        *(
            Line(role, at, curves[k], label=_KEYS.get(k, ""), called=f"{k}th centile")
            for k, role in drawn.items()
        ),
        Labels(
            theme.ESTIMATE,
            np.full(len(named_curves), at[-1] + room / 2),
            [curves[k][-1] for k in named_curves],
            [f"{k}th" for k in named_curves],
        ),
    ]
    title = (
        f"Centiles{display.of(shown_group)}{', without the season' if adjusted is not None else ''}"
    )
    x = replace(x, high=max(x.high, at[-1] + room))
    return Plot("centiles", title, x, y, marks, edits=adding_a_place)


def values_table(
    display: Display, centiles: Centiles, places: Sequence[float], shown_group: str
) -> ResultTable:
    curves, shares = centiles.curves(places, shown_group), centiles.shares_below()
    is_beyond = centiles.location.is_extrapolated(places, shown_group)
    rows = [
        [
            Cell(display.format_x(x), *(("flagged", "Extrapolated") if is_beyond[row] else ())),
            *(Cell(display.format_y(curves[k][row])) for k in _TABULATED),
        ]
        for row, x in enumerate(places)
    ]
    return ResultTable(
        "values",
        "Centiles at chosen values",
        [shortened(display.x.name, 12), *(f"{k}th" for k in _TABULATED)],
        rows,
        [[Cell("Share below"), *(Cell(format_percent(shares[k])) for k in _TABULATED)]],
    )


def _reading(display: Display, centiles: Centiles, places: Sequence[float], label: str) -> str:
    start, end = centiles.location.range_of(label)
    inside = [each for each in places if start <= each <= end] or [(start + end) / 2]
    at, shares = inside[len(inside) // 2], centiles.shares_below()
    low, middle, high = (display.format_y(centiles.curves([at], label)[k][0]) for k in _TABULATED)
    scale = _SCALES[centiles.model.scale.power]
    how = f"The centiles are fitted to the {scale} of {quoted(display.y.name)}." if scale else ""
    return paragraph(
        f"Where {quoted(display.x.name)} is {display.format_x(at)}, the median{display.of(label)} "
        f"is {middle}, and 90% of observations are expected between {low} and {high}.",
        f"Of all observations, {format_percent(shares[5])} lie below the 5th centile and "
        f"{format_percent(1 - shares[95])} lie above the 95th.",
        how,
        f"They allow for {seasons_in_words(display.periods, display.x)}."
        if display.periods
        else "",
        ""
        if centiles.model.spread
        else f"With fewer than {FEWEST_FOR_A_SHAPE} observations, they assume a normal "
        "distribution with a constant variance.",
    )


def view(
    display: Display,
    fit_plot: Plot,
    places: Sequence[float],
    shown_group: str,
    assumptions: str,
    formula: str,
    centiles: Centiles | None = None,
    centiles_plot: Plot | None = None,
    values_table: ResultTable | None = None,
) -> View:
    if not (centiles and centiles_plot and values_table):
        reading = f"The plot shows the fitted mean in place of centiles. {assumptions}"
        return View([fit_plot], '"fit" 1fr / 1fr', reading, formula)
    reading = _reading(display, centiles, places, shown_group)
    return View([centiles_plot], _LAYOUT, reading, _FORMULA, [values_table])


def notices(
    notices: list[Notice], display: Display, centile_model: CentileModel | None = None
) -> list[Notice]:
    if centile_model:
        return notices
    name, sizes = display.y.name, display.inputs.sizes.names
    message = (
        f"Centiles need a measurement or a count, and {quoted(name)} is fitted as a "
        f"{'rate' if 'exposure' in sizes else 'probability'}."
    )
    option, answers = "show", {"predictions": "find where the curve reaches a value"}
    if "exposure" in sizes:
        option, answers = "exposure", {"": "use the counts without the exposure"}
    return [Question("no_centiles", message, (name,), option, answers), *notices]


def _by_name(centiles: Centiles, x_column: Column, at: Floats, label: str) -> Results:
    lower, upper = centiles.prediction_band(at, label)
    curves = {f"{centile:g}": y for centile, y in centiles.curves(at, label).items()}
    return along(x_column, at) | curves | {"prediction_lower": lower, "prediction_upper": upper}


def centile_results(
    centiles: Centiles, x_column: Column, grid: Floats, places: Sequence[float], shown_group: str
) -> Results:
    return {
        "centiles": _by_name(centiles, x_column, grid, shown_group),
        "centiles_at": _by_name(centiles, x_column, np.array(places), shown_group),
        "shares_below": {f"{k:g}": share for k, share in centiles.shares_below().items()},
        "power": centiles.model.scale.power,
    }


def results(results: Results, centile_results: Results | None = None) -> Results:
    return results | (centile_results or {"centiles": None})


def methods(methods: str, display: Display, centiles: Centiles | None = None) -> str:
    if not centiles:
        return methods
    scale, y = centiles.model.scale, named([display.y.name])
    shifted = f"{y} plus {format_significant(scale.shift)}" if scale.shift else y
    response = f"the {_SCALES[scale.power]} of {shifted}" if _SCALES[scale.power] else y
    spread = (
        "Its spread was a smooth function that was fitted to the absolute residuals. Each centile "
        "of the standardised residuals was then estimated by quantile regression, with as many "
        "smooth functions of x as BIC supported, and the centiles were sorted so that they could "
        "not cross."
        if centiles.model.spread
        else "The residuals were taken to be normal with a constant variance, because there were "
        f"fewer than {FEWEST_FOR_A_SHAPE} observations."
    )
    return paragraph(
        methods,
        f"For the centiles, a Gaussian model with the same terms was fitted to {response}.",
        "That scale had the best penalised likelihood among no transformation, the square root and "
        "the logarithm."
        if scale.power != 1
        else "",
        spread,
        "The 95% prediction band was the range from the 2.5th to the 97.5th centile, widened for "
        "the uncertainty of the curve.",
    )


def exports(
    exports: list[ExportedTable], display: Display, centiles: Centiles | None = None
) -> list[ExportedTable]:
    if not centiles:
        return exports
    parts, location = {}, centiles.location
    for label in location.groups:
        at = location.grid(*location.range_of(label), with_season=True)
        lower, upper = centiles.prediction_band(at, label)
        heights = {f"Centile {k:g}": y for k, y in centiles.curves(at, label).items()}
        heights |= {"95% prediction lower": lower, "95% prediction upper": upper}
        parts[label] = {display.x.name: display.in_x(at)}
        parts[label] |= {heading: display.in_y(y) for heading, y in heights.items()}
    title = "The centile curves and the prediction band"
    return [*exports, ExportedTable("centiles", title, stacked(display.group, parts))]


def row_values(row_values: RowValues, centiles: Centiles | None = None) -> RowValues:
    return row_values | ({"Centile": centiles.of_observations} if centiles else {})
