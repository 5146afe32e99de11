"""The fit: how its smoothness is chosen, its curve and bands, and its results."""

from typing import Any

from .... import engine
from ....datasets import Column
from ....datasets.places import along, in_units
from ....engine import ConfidenceBands, Fit, Folds, Model, Sample, Tunable
from ....engine.arrays import Floats
from ....engine.demos import KnownCurve
from ....engine.results import CurveOnGrid, ScoredFit, Tuning
from ...core.graph import Variant, switch
from ...core.record import Columns, ExportedTable, Results, RowValues
from ...core.settings import serialize
from .pairs import Pairs

RULES = {"auto": "Automatic", "gcv": "GCV", "loo": "Leave-one-out", "kfold": "k-fold"}
_MOST_ROWS_MARKED = 1000

Tunings = dict[str, Tuning[Any]]


def rule(smoothness: float | str, df: float | None) -> str:
    """Return the criterion that chooses the smoothness, or "" if the user has set it."""
    return smoothness if isinstance(smoothness, str) and df is None else ""


def searched(smoother: Tunable) -> Tunable:
    return smoother


def cv_folds(model: Model, folds: int, fold_seed: int) -> Folds:
    return model.folds(folds, fold_seed)


def by_auto(model: Model, searched: Tunable) -> Tuning[Any]:
    return model.tune(searched, "auto")


def by_gcv(model: Model, searched: Tunable) -> Tuning[Any]:
    return model.tune(searched, "gcv")


def by_loo(model: Model, searched: Tunable) -> Tuning[Any]:
    return model.tune(searched, "loo")


def by_kfold(model: Model, searched: Tunable, cv_folds: Folds) -> Tuning[Any]:
    return model.tune(searched, "kfold", cv_folds)


@switch
def tuning(rule: str) -> Variant:
    """Select the search of the `rule`, or the automatic one if the user has set the smoothness."""
    searches: dict[str, Variant] = {"gcv": by_gcv, "loo": by_loo, "kfold": by_kfold}
    return searches.get(rule, by_auto)


@switch
def tunings(rule: str, sample: Sample) -> Variant:
    """Select the searches to mark on the sliders: those that are made anyway, or are cheap."""
    return _one_tuning if rule or sample.n <= _MOST_ROWS_MARKED else _no_tunings


def _one_tuning(rule: str, tuning: Tuning[Any] | None = None) -> Tunings:
    return {rule or "auto": tuning} if tuning else {}


def _no_tunings() -> Tunings:
    return {}


@switch
def fit(rule: str, df: float | None) -> Variant:
    return _chosen_fit if rule else _fixed_fit if df is None else _fit_with_df


def _chosen_fit(model: Model, tuning: Tuning[Any]) -> Fit:
    return model.fit(tuning.best)


def _fixed_fit(model: Model, smoother: Tunable, smoothness: float) -> Fit:
    return model.fit(smoother.with_value(float(smoothness)))


def _fit_with_df(model: Model, smoother: Tunable, df: float) -> Fit:
    return model.fit_with_df(smoother, df)


def tuned(fit: Fit) -> Tunable:
    """Return the smoother, with its parameter at the value in use."""
    tuned = fit.smoother.family
    assert isinstance(tuned, Tunable)
    return tuned


def fitted_sample(fit: Fit) -> Sample:
    """Return the observations, with the weights that the fit gave them."""
    return fit.smoother.sample


def is_on_the_sweep(smoother: Tunable, tuned: Tunable) -> bool:
    """Return whether a search could find this smoother. It never tries knots placed by hand."""
    return smoother.with_value(tuned.value) == tuned


def curve(fit: Fit) -> CurveOnGrid:
    return engine.trace(fit)


@switch
def allows_for_bias(rule: str) -> Variant:
    return _with_bias if rule else _without_bias


def _with_bias() -> bool:
    """The data chose the smoothness, so the bands are for the true curve."""
    return True


def _without_bias() -> bool:
    """The smoothness was set by hand, so the bands are for the expected value of the fit."""
    return False


def curve_bands(
    model: Model, fit: Fit, curve: CurveOnGrid, level: float, allows_for_bias: bool
) -> ConfidenceBands:
    return model.bands(fit, curve.x, level / 100, with_bias=allows_for_bias)


def sigma(fit: Fit) -> float:
    return fit.sigma


def curve_results(predictor: Column, curve: CurveOnGrid, curve_bands: ConfidenceBands) -> Results:
    return {
        "curve": {
            **along(predictor, curve.x),
            "fit": curve.y,
            "standard_error": curve_bands.standard_error,
            "lower": curve_bands.pointwise[0],
            "upper": curve_bands.pointwise[1],
            "simultaneous_lower": curve_bands.simultaneous[0],
            "simultaneous_upper": curve_bands.simultaneous[1],
            "noise_sd": curve_bands.noise_sd,
        },
        "band_multiples": {
            "pointwise": curve_bands.pointwise_multiple,
            "simultaneous": curve_bands.simultaneous_multiple,
        },
    }


def results(
    model: Model,
    fit: Fit,
    tuned: Tunable,
    gaps: Floats,
    curve_results: Results,
    sigma: float | None = None,
) -> Results:
    results: Results = {
        tuned.parameter: tuned.value,
        "df": fit.df,
        "rss": fit.rss,
        "r_squared": fit.r_squared,
        "gcv": fit.gcv,
        "loo": fit.loo,
        "family": model.distribution.name,
        "subject": model.noise.subjects.name if model.noise.subjects else None,
        "noise": {"kind": model.noise.kind},
        "gaps": gaps,
        **curve_results,
    }
    if model.noise.is_serial:
        results["noise"]["lag_one"] = model.noise.lag_one
    if isinstance(model.distribution, engine.NegativeBinomial):
        results["theta"] = model.distribution.theta
    if isinstance(fit, ScoredFit):
        results["deviance"] = fit.deviance
    if sigma is not None:
        results["sigma"] = sigma
    return results


def exports(
    pairs: Pairs,
    curve: CurveOnGrid,
    curve_bands: ConfidenceBands,
    level: float,
    truth: KnownCurve | None,
) -> list[ExportedTable]:
    columns: Columns = [
        pairs.x_column(curve.x),
        ("Fit", pairs.as_y(curve.y)),
        ("Standard error", curve_bands.standard_error),
    ]
    kinds = {"Pointwise": curve_bands.pointwise, "Simultaneous": curve_bands.simultaneous}
    for kind, (low, high) in kinds.items():
        columns.append((f"{kind} {serialize(level)}% lower", pairs.as_y(low)))
        columns.append((f"{kind} {serialize(level)}% upper", pairs.as_y(high)))
    columns.append(("Noise sd", curve_bands.noise_sd))
    if truth:
        columns.append(("Truth", truth(curve.x)))
    return [ExportedTable("curve", "The fitted curve and its confidence bands", columns)]


def row_values(outcome: Column, fit: Fit, has_weights: bool) -> RowValues:
    values: RowValues = {"Fitted": in_units(outcome, fit.fitted), "Residual": fit.residuals}
    if isinstance(fit, ScoredFit):
        values = {"Fitted": fit.means, "Residual": fit.observed - fit.means}
        values["Pearson residual"] = fit.weighted_residuals
    elif has_weights:
        values["Residual × √weight"] = fit.weighted_residuals
    return values | {"Leverage": fit.smoother.leverages}
