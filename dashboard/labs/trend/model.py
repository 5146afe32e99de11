"""From the table to the fitted trend, and to all that follows from it."""

from collections.abc import Mapping, Sequence

from .... import engine
from ....datasets import Column, Table
from ....engine import AdditiveFit, TrendFit, TrendModel
from ....engine.arrays import Floats
from ....engine.results import (
    AdditiveNoise,
    CurveDifference,
    CurveEstimate,
    RowsUsed,
    TrendChange,
)
from ....engine.terms.inputs import Values
from ...core.graph import Variant, switch
from ...shared.gam.sizes import RowSizes
from ...shared.model_settings import subject_candidates

Named = dict[str, Values]
Curves = dict[str, CurveEstimate]
"""For each group, by its label. Without groups, the one label is the empty string."""


def x_column(table: Table, x: str) -> Column:
    return table.column(x)


def y_column(table: Table, x: str, y: str) -> Column:
    return table.response(y) if y in table.texts else table.two_columns(x, y)[1]


@switch
def response(table: Table, y: str, y_column: Column) -> Variant:
    return _two_outcomes if y in table.texts else _numbers


def _numbers(y_column: Column) -> Values:
    return y_column.values


def _two_outcomes(table: Table, y: str) -> Values:
    return engine.categories(table.groups(y).codes, table.groups(y).labels)


@switch
def groups(group: str | None) -> Variant:
    return _chosen_groups if group else _no_groups


def _chosen_groups(table: Table, group: str) -> Named:
    return {group: engine.categories(table.groups(group).codes, table.groups(group).labels)}


def _no_groups() -> None:
    return None


def subjects(
    table: Table, x: str, y: str, group: str, row_sizes: RowSizes, subject: str, noise_model: str
) -> dict[str, Floats]:
    """The column that identifies the subjects, or the columns that may do so."""
    used = [x, y, group, *(name for each in row_sizes.values() for name in each)]
    return subject_candidates(table, subject, noise_model, [x], used)


def model(
    x: str,
    y: str,
    x_column: Column,
    response: Values,
    groups: Named | None,
    period: float | str,
    family: str,
    noise_model: str,
    subject: str,
    subjects: Mapping[str, Floats],
    knots: int,
    row_sizes: RowSizes,
) -> TrendModel:
    """Whatever is "auto" is chosen from the data."""
    return engine.choose_trend(
        {x: x_column.values},
        {y: response},
        groups,
        period=period,
        dates=x_column.is_date,
        family=family,
        noise=noise_model,
        subjects=subjects,
        test_subjects=subject == "auto",
        knots=knots,
        **row_sizes,
    )


def fit(model: TrendModel, df: float | str) -> TrendFit:
    return model.fit(None if isinstance(df, str) else df)


def rows(model: TrendModel) -> RowsUsed:
    return model.additive.inputs.rows


def additive_fit(fit: TrendFit) -> AdditiveFit:
    return fit.additive


def predictor_names(x: str, group: str | None) -> list[str]:
    return [x, group] if group else [x]


# These stay the same while the smoothness changes, so the stages that read only them are kept.


def noise_estimate(fit: TrendFit) -> AdditiveNoise:
    return fit.additive.noise


def link(fit: TrendFit) -> str:
    return fit.additive.distribution.link_name


def periods(model: TrendModel) -> list[float]:
    """The period of the season that varies most comes first."""
    return model.fit().periods if model.terms.seasons else []


def curves(fit: TrendFit) -> Curves:
    """The mean of y, with any season, over each group's range of x."""
    grids = {label: fit.grid(*fit.range_of(label), with_season=True) for label in fit.groups}
    return {label: fit.curve(label, grid, with_season=True) for label, grid in grids.items()}


def changes(fit: TrendFit) -> dict[str, TrendChange]:
    """The slope of each trend, and where it is significant."""
    return {label: engine.trend_change(fit, label) for label in fit.groups}


def differences(fit: TrendFit) -> list[CurveDifference]:
    return engine.curve_differences(fit)


def predicted(fit: TrendFit, places: Sequence[float]) -> Curves:
    return {label: fit.curve(label, places, with_season=True) for label in fit.groups if places}


def group_labels(table: Table, group: str | None, x_column: Column, y_column: Column) -> list[str]:
    """The groups that have observations. Menus need them before the model is fitted."""
    if not group:
        return []
    is_complete = ~(x_column.is_blank | y_column.is_blank | table.every[group].is_blank)
    return [*table.groups(group).among(is_complete).labels]
