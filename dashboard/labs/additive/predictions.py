"""Predictions with confidence intervals, for typed rows and for rows whose response is blank."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .... import datasets, engine
from ....datasets import Table
from ....engine import AdditiveFit, Inputs
from ....engine.additive.uncertainty import LEVEL
from ....engine.arrays import Floats, Indices
from ....engine.errors import counted, listed, quoted
from ....engine.results import Predictions
from ...core.formatting import format_place
from ...core.graph import as_literal
from ...core.record import Columns, ExportedTable, Results, named, paragraph
from ...core.settings import TextBlock
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import drawn_rows, point_look, shortened
from ...plots.marks import Mark, Plot, Points, Segments, limits
from .phrases import held_values, interval_methods, with_interval
from .plots import Display, Predictor
from .term_tables import LOWER, UPPER

TITLE = "Predictions"
LEAD = (
    "The model predicts the mean response for rows that you type or paste, and for the rows of "
    "the table whose response is missing."
)
_LAYOUT = '"predictions" 1fr "table" fit-content(50%) / 1fr'
_MOST_LISTED, _EXAMPLES = 50, (0.1, 0.5, 0.9)


def example_rows(table: Table, inputs: Inputs) -> str:
    """Three observations, with low, middle and high values of the first predictor."""
    order = np.argsort(inputs.matrix[:, 0], kind="stable")
    rows = order[[int(share * inputs.n) for share in _EXAMPLES]]

    def texts(name: str, values: Floats) -> list[str]:
        column = table.column(name)
        return column.spelled(values) if column.is_date else [f"{v:z.6g}" for v in values]

    columns = {
        name: [x.labels[int(k)] for k in x.values[rows]]
        if x.labels
        else texts(name, x.values[rows])
        for name, x in inputs.predictors.items()
        if not x.is_random or name == next(iter(inputs.predictors))
    }
    if inputs.sizes.exposure is not None:
        name = inputs.sizes.names["exposure"]
        columns[name] = texts(name, inputs.sizes.exposure[rows])
    text, lines = io.StringIO(), dict.fromkeys(zip(*columns.values(), strict=True))
    csv.writer(text, lineterminator="\n").writerows([columns, *lines])
    return text.getvalue().strip()


SETTINGS = {
    "new_rows": TextBlock(
        "New rows",
        "Type or paste one row on each line, with commas or tabs between the values. The first "
        "line can name the columns. A predictor that it leaves out gets a typical value.",
        example_rows,
        follows=["data"],
        refits=True,
    )
}


def curve_term(term: str) -> str:
    return term


def far_predictors() -> list[str]:
    """The axis reaches every prediction."""
    return []


@as_literal
def typed_text(new_rows: str | None, example_rows: str) -> str:
    return new_rows or example_rows


def typed(table: Table, inputs: Inputs, typed_text: str) -> dict[str, Any]:
    exposure = [name for role, name in inputs.sizes.names.items() if role == "exposure"]
    as_text = [name for name, each in inputs.predictors.items() if each.labels]
    return datasets.typed_rows(typed_text, table, [*inputs.predictors, *exposure], as_text)


def predictions(fit: AdditiveFit, typed: Mapping[str, Any]) -> Predictions:
    """The typed rows come first, and then the table's rows whose response is blank."""
    return engine.new_and_blank_predictions(fit, typed)


def blank_rows(table: Table, inputs: Inputs) -> Indices:
    return table.row_numbers(inputs.blanks.rows)


def row_labels(predictions: Predictions, blank_rows: Indices) -> list[str]:
    typed = range(1, len(predictions.fit) - len(blank_rows) + 1)
    return [*(f"New {k}" for k in typed), *(f"Row {number}" for number in blank_rows)]


def view(
    predictions_plot: Plot, predictions_table: ResultTable, reading: str, formula: str
) -> View:
    return View([predictions_plot], _LAYOUT, reading, formula, [predictions_table], main="table")


def predictions_plot(display: Display, predictions: Predictions, term: str) -> Plot:
    """With an exposure, it shows rates, so that rows of different sizes can be compared."""
    inputs, predictor, rows = display.fit.inputs, display.predictors[term], display.rows
    shown = drawn_rows(len(predictions.fit))
    x = predictions.points[shown, list(inputs.predictors).index(term)] + bool(predictor.labels)
    fit, lower, upper = (each[shown] for each in predictions.rates)
    look = point_look(2 * len(rows))
    marks: list[Mark] = [
        display.observed(
            lambda at: Points(
                theme.DATA,
                predictor.positions(at),
                inputs.observed[at],
                *look,
                label="Observations",
            )
        )
    ]
    beyond = predictions.is_extrapolated[shown]
    for role, own, label in (
        (theme.POSITIVE, ~beyond, "Prediction"),
        (replace(theme.NEGATIVE, marker="diamond"), beyond, "Extrapolation"),
    ):
        marks.append(Segments(role, x[own], lower[own], x[own], upper[own]))
        marks.append(Points(role, x[own], fit[own], 9, label=label if own.any() else ""))
    x_axis = predictor.axis(60)
    if not predictor.labels:
        low, high = limits(predictor.grid, x)
        x_axis = replace(x_axis, low=low, high=high)
    reach = np.ptp(inputs.observed)
    ends = np.clip([lower, upper], fit - reach, fit + reach)
    title = f"Predictions with {LEVEL:.0%} confidence intervals, against {shortened(term)}"
    return Plot("predictions", title, x_axis, display.mean_axis(ends, room=20), marks)


def _predicted_name(display: Display) -> str:
    has_exposure = display.fit.inputs.sizes.exposure is not None
    is_a_share = display.fit.distribution.link_name == "log-odds"
    return "Probability" if is_a_share else "Expected total" if has_exposure else "Prediction"


def _spelled(predictor: Predictor, value: float) -> str:
    if not predictor.column:
        return shortened(predictor.labels[int(value)], 16) if value >= 0 else "average"
    return format_place(value, predictor.column, predictor.variable.spread / 3 or 1)


def _estimate(display: Display, predictions: Predictions, row: int) -> tuple[str, str]:
    fit, lower, upper = (
        each[row] for each in (predictions.fit, predictions.lower, predictions.upper)
    )
    if not display.response.is_date:
        return with_interval(fit, lower, upper)
    dates = [format_place(each, display.response, 365) for each in (fit, lower, upper)]
    return dates[0], f"{dates[1]} to {dates[2]}"


def predictions_table(
    display: Display, predictions: Predictions, row_labels: Sequence[str]
) -> ResultTable:
    exposure, rows = display.fit.inputs.sizes.names.get("exposure"), []
    for k, label in enumerate(row_labels[:_MOST_LISTED]):
        is_beyond, (estimate, interval) = (
            predictions.is_extrapolated[k],
            _estimate(display, predictions, k),
        )
        values = [*map(_spelled, display.predictors.values(), predictions.points[k])]
        if predictions.exposure is not None:
            values.append(Abridged(f"{predictions.exposure[k]:,.6g}", predictions.exposure[k]))
        result = [Cell(estimate, "flagged" if is_beyond else ""), Cell(interval)]
        rows.append(
            [
                Cell(label),
                *result,
                Cell("Yes", "flagged") if is_beyond else Cell("No"),
                *map(Cell, values),
            ]
        )
    names = [shortened(name, 14) for name in (*display.predictors, *filter(None, [exposure]))]
    header = ["Row", _predicted_name(display), f"{LEVEL:.0%} CI", "Extrapolated", *names]
    some = f" (the first {len(rows)} of {len(row_labels):,})" if len(row_labels) > len(rows) else ""
    return ResultTable(
        "table", f"Predictions of {shortened(display.response.name)}{some}", header, rows
    )


def reading(
    display: Display,
    predictions: Predictions,
    row_labels: Sequence[str],
    blank_rows: Indices,
    held_reading: str,
) -> str:
    beyond, y = int(predictions.is_extrapolated.sum()), quoted(display.response.name)
    what = f"mean of {y}"
    if event := display.fit.inputs.event:
        what = f"probability that {y} is {quoted(event)}"
    elif display.fit.inputs.sizes.trials is not None:
        what = f"proportion for {y}"
    first = "Type or paste some values under New rows to get predictions."
    if row_labels:
        estimate, interval = _estimate(display, predictions, 0)
        first = (
            f"For the first row, the predicted {what} is {estimate} ({LEVEL:.0%} confidence "
            f"interval {interval}). The interval is for that {what.split()[0]}, and not for a "
            "single observation."
        )
    lie = "lies" if beyond == 1 else "lie"
    return paragraph(
        first,
        f"{counted(beyond, 'row')} {lie} outside the data, where the model has to extrapolate."
        if beyond
        else "",
        held_reading,
        f"The list includes {counted(len(blank_rows), 'row')} of the table where {y} is missing."
        if len(blank_rows)
        else "",
    )


def held_reading(inputs: Inputs, typed: Mapping[str, Any]) -> str:
    missing = [name for name in inputs.predictors if name not in typed]
    if not (missing and typed):
        return ""
    held = held_values(inputs, missing)
    return f"The new rows have no values for {quoted(*missing)}, so they use {held}."


def results(
    results: Results, inputs: Inputs, predictions: Predictions, blank_rows: Indices
) -> Results:
    typed_count = len(predictions.fit) - len(blank_rows)
    found = {
        "row": [None] * typed_count + blank_rows.tolist(),
        "values": {
            name: [x.labels[int(k)] if k >= 0 else None for k in column] if x.labels else column
            for (name, x), column in zip(
                inputs.predictors.items(), predictions.points.T, strict=True
            )
        },
        "fit": predictions.fit,
        "standard_error": predictions.standard_errors,
        "lower": predictions.lower,
        "upper": predictions.upper,
        "extrapolated": predictions.is_extrapolated,
    }
    return results | {"predictions": found}


def methods(
    methods: str,
    fit: AdditiveFit,
    typed: Mapping[str, Any],
    predictions: Predictions,
    blank_rows: Indices,
) -> str:
    targets = [counted(len(predictions.fit) - len(blank_rows), "new row")] if typed else []
    if len(blank_rows):
        targets.append(f"the {counted(len(blank_rows), 'row')} whose response was missing")
    if not targets:
        return methods
    missing = [name for name in fit.inputs.predictors if name not in typed] if typed else []
    has_surface = any(basis.kind == "surface" for basis in fit.bases.values())
    near = ", or if no observation lay near it on a surface" if has_surface else ""
    return paragraph(
        methods,
        f"The mean response was predicted for {listed(targets)}.",
        f"For {named(missing)}, the new rows used {held_values(fit.inputs, missing)}."
        if missing
        else "",
        interval_methods(fit, f"The predictions’ {LEVEL:.0%} confidence intervals"),
        "They were formed on the scale of the link, and then transformed."
        if fit.distribution.link_name
        else "",
        "A prediction counted as an extrapolation if a predictor that was not cyclic lay outside "
        f"its observed range{near}.",
    )


def exports(
    exports: list[ExportedTable],
    display: Display,
    predictions: Predictions,
    row_labels: Sequence[str],
) -> list[ExportedTable]:
    columns: Columns = [("Row", list(row_labels))]
    for (name, each), values in zip(display.predictors.items(), predictions.points.T, strict=True):
        columns.append((name, each.in_units(values)))
    if predictions.exposure is not None:
        columns.append((display.fit.inputs.sizes.names["exposure"], predictions.exposure))
    columns += [
        (_predicted_name(display), display.in_units(predictions.fit)),
        ("Standard error", predictions.standard_errors),
        (LOWER, display.in_units(predictions.lower)),
        (UPPER, display.in_units(predictions.upper)),
        ("Extrapolated", predictions.is_extrapolated),
    ]
    return [*exports, ExportedTable("predictions", "All the predictions", columns)]
