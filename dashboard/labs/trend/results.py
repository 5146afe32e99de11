"""The numbers that `smoothlab run` prints in every view, and the tables that all views export."""

from collections.abc import Mapping, Sequence

import numpy as np

from ....datasets import Column
from ....datasets.places import along, in_units
from ....engine import NegativeBinomial, TrendFit
from ....engine.results import CurveDifference, CurveEstimate, TrendChange
from ...core.graph import Variant, switch
from ...core.record import ExportedTable, Results, RowValues
from .display import Display, stacked
from .model import Curves


def _estimates(x_column: Column, curve: CurveEstimate) -> Results:
    lower, upper = curve.pointwise
    return along(x_column, curve.at) | {
        "fit": curve.fit,
        "standard_error": curve.standard_errors,
        "lower": lower,
        "upper": upper,
    }


def _ranges(x_column: Column, **named: Sequence[tuple[float, float]]) -> Results:
    """Return ranges of x as [from, to]. For dates, they are also given spelled out."""
    if not x_column.is_date:
        return named
    return named | {
        f"{name}_dates": [along(x_column, np.array(ends))["date"] for ends in ranges]
        for name, ranges in named.items()
    }


def summary(fit: TrendFit, periods: Sequence[float]) -> Results:
    additive = fit.additive
    distribution, noise = additive.distribution, additive.noise
    return {
        "family": distribution.name,
        "link": distribution.link_name or "identity",
        "theta": distribution.theta if isinstance(distribution, NegativeBinomial) else None,
        "event": additive.inputs.event or None,
        "subject": noise.subjects.name if noise.subjects else None,
        "noise": noise.summary(),
        "period": periods[0] if periods else None,
        "periods": periods,
        "df": additive.df,
        "explained": additive.explained,
        "deviance": additive.deviance,
        "aic": additive.aic,
    }


def by_group(fit: TrendFit, curves: Curves, x_column: Column) -> dict[str, Results]:
    """`fit` includes any season, and `trend` does not."""
    return {
        label: _estimates(x_column, curve)
        | {"trend": fit.curve(label, curve.at).fit, "df": fit.df_of(label)}
        for label, curve in curves.items()
    }


def directions(changes: Mapping[str, TrendChange], x_column: Column) -> dict[str, Results]:
    return {
        label: _ranges(x_column, rising=change.rising, falling=change.falling)
        for label, change in changes.items()
    }


def comparisons(differences: Sequence[CurveDifference], x_column: Column) -> list[Results]:
    return [
        {"groups": each.groups, "p_value": each.p_value}
        | _ranges(x_column, higher=each.curve.above, lower=each.curve.below)
        for each in differences
    ]


def predictions(fit: TrendFit, predicted: Curves, x_column: Column) -> dict[str, Results]:
    return {
        label: _estimates(x_column, each) | {"extrapolated": fit.is_extrapolated(each.at, label)}
        for label, each in predicted.items()
    }


@switch
def findings(group: str | None) -> Variant:
    return _of_groups if group else _of_one_curve


def _of_one_curve(by_group: Mapping[str, Results], directions: Mapping[str, Results]) -> Results:
    return {"curve": by_group[""], **directions[""]}


def _of_groups(
    by_group: Mapping[str, Results],
    directions: Mapping[str, Results],
    comparisons: Sequence[Results],
) -> Results:
    return {"curves": by_group, "differences": comparisons} | {
        name: {label: each[name] for label, each in directions.items()}
        for name in next(iter(directions.values()))
    }


@switch
def results(places: Sequence[float]) -> Variant:
    return _with_predictions if places else _without_predictions


def _without_predictions(summary: Results, findings: Results) -> Results:
    return summary | findings


def _with_predictions(
    summary: Results, findings: Results, predictions: Mapping[str, Results]
) -> Results:
    return summary | findings | {"predictions": predictions.get("", predictions)}


def _estimates_table(
    name: str, title: str, display: Display, found: Mapping[str, Results]
) -> ExportedTable:
    headings = {"fit": "Fit", "lower": "95% lower", "upper": "95% upper"}
    headings |= {"trend": "Trend"} if display.periods else {}
    parts = {
        label: {display.x.name: display.in_x(each["x"])}
        | {heading: display.in_y(each[key]) for key, heading in headings.items() if key in each}
        | {"Standard error": each["standard_error"]}
        | ({"Extrapolated": each["extrapolated"]} if "extrapolated" in each else {})
        for label, each in found.items()
    }
    return ExportedTable(name, title, stacked(display.group, parts))


def exports(
    display: Display, by_group: Mapping[str, Results], predictions: Mapping[str, Results]
) -> list[ExportedTable]:
    title = "The fitted mean, with its pointwise confidence band"
    found = [_estimates_table("curve", title, display, by_group)]
    if predictions:
        title = "The predicted mean, with its confidence interval"
        found.append(_estimates_table("predictions", title, display, predictions))
    return found


def row_values(fit: TrendFit, y_column: Column) -> RowValues:
    additive = fit.additive
    return {
        "Fitted": in_units(y_column, additive.fitted),
        "Residual": additive.inputs.y - additive.fitted,
    }
