"""The methods paragraph of a smoother lab. A lab adds its own `fit_details`."""

from typing import Any

from ....datasets import Table
from ....engine import (
    ConfidenceBands,
    Fit,
    Folds,
    Model,
    NegativeBinomial,
    SmoothingSpline,
    Tunable,
)
from ....engine.errors import counted
from ....engine.noise.estimation import FEWEST_FOR_A_TREND
from ....engine.noise.varying import FEWEST_TO_CHOOSE
from ....engine.results import CurveOnGrid, Tuning
from ....engine.smoothers.folds import MOST_TESTED
from ....engine.smoothers.model import MOST_SUBJECT_FOLDS
from ...core.formatting import format_decimal, format_df, format_significant
from ...core.graph import Variant, switch
from ...core.record import describe_dates, named, paragraph
from ...core.settings import serialize
from .pairs import Pairs
from .wording import family_words, parameter_words


def methods(
    smoother_methods: str,
    smoothness_methods: str,
    fit_details: str,
    outcome_methods: str,
    assumptions: str,
) -> str:
    return paragraph(
        smoother_methods, smoothness_methods, fit_details, outcome_methods, assumptions
    )


def fit_details() -> str:
    return ""


def assumptions(rule: str, noise_methods: str) -> str:
    """Describe the noise model, but only if the view depends on it."""
    return noise_methods if rule == "auto" else ""


def smoother_methods(
    table: Table, pairs: Pairs, model: Model, fit: Fit, weights: str, has_weights: bool
) -> str:
    tuned, names = fit.smoother.family, {"x": pairs.x.name, "y": pairs.y.name}
    assert isinstance(tuned, Tunable)
    x, y = (named([name]) + ("" if name == k else f" ({k})") for k, name in names.items())
    sentences = [
        f"The response {y} was smoothed against {x} by {family_words(tuned, pairs.sample)}.",
        describe_dates(table, list(names.values())),
        "" if model.is_gaussian else _distribution_methods(model),
    ]
    if has_weights:
        sentences.append(
            f"The observations had the weights w in {named([weights])}, which were taken to be "
            "proportional to inverse variances. The weights entered every sum of squares, but did "
            "not affect the position of any window or knot. Observations with a weight of 0 were "
            "left out."
        )
    if is_penalised := isinstance(tuned, SmoothingSpline):
        squares = "Σ w (y − f)²" if has_weights else "Σ (y − f)²"
        misfit = squares if model.is_gaussian else "the deviance"
        sentences.append(f"The spline minimised {misfit} + λ ∫ f″², in the units of x.")
    if fit.smoother.shares_work:
        sentences.append(
            "For speed, values of x that were very close together shared one knot."
            if is_penalised
            else "For speed, the fitted values and leverages were computed at a subset of the x "
            "values, and interpolated between them."
        )
    if (sample := fit.smoother.sample).condensed and sample.runs.is_pooled.any():
        sentences.append(
            "Where it was accurate enough, sums over the observations were computed from narrow "
            "intervals of x, each summarised by two weighted points."
        )
    return paragraph(*sentences)


def _distribution_methods(model: Model) -> str:
    distribution = model.distribution
    family = {"poisson": "Poisson"}.get(distribution.name, distribution.name.replace("-", " "))
    if isinstance(distribution, NegativeBinomial):
        family += f" (θ = {format_significant(distribution.theta)}, by maximum likelihood)"
    return (
        f"The distribution of y was taken to be {family}, so the curve was fitted on the "
        f"{distribution.link_name} scale, by local scoring. The criteria for the smoothness were "
        "computed on the working response."
    )


@switch
def smoothness_methods(rule: str) -> Variant:
    return _chosen_smoothness if rule else _given_smoothness


def _chosen_smoothness(
    pairs: Pairs, tuned: Tunable, tuning: Tuning[Any], rule: str, criterion_words: dict[str, str]
) -> str:
    criterion, found = criterion_words[rule], parameter_words(pairs, tuned)
    if type(tuning.best) is not type(tuned):
        spline = (
            "The degrees of freedom were taken from the smoothing spline that minimised "
            f"{criterion}."
        )
        return f"{spline} That gave {found}."
    if any(notice.code == "optimum_on_edge" for notice in tuning.notices):
        found += ", at the edge of the range searched"
    return f"The smoothness was chosen to minimise {criterion}, which gave {found}."


def _given_smoothness(pairs: Pairs, tuned: Tunable, df: float | None) -> str:
    if df is None:
        return f"The smoothness was fixed, with {parameter_words(pairs, tuned, is_given=True)}."
    found = parameter_words(pairs, tuned)
    return (
        f"The smoothness was set to give as nearly as possible {serialize(df)} degrees of freedom, "
        f"which required {found}."
    )


def criterion_words(
    model: Model, searched: Tunable, fold_seed: int, cv_folds: Folds | None = None
) -> dict[str, str]:
    """Describe what each criterion minimises."""
    loo = "the mean squared leave-one-out error"
    if subjects := model.noise.subjects:
        many = f"each of {MOST_SUBJECT_FOLDS} sets of subjects"
        left_out = many if len(subjects) > MOST_SUBJECT_FOLDS else "each subject"
        loo = f"the mean squared error on {left_out}, left out in turn"
    elif searched.parameter == "knots" or getattr(searched, "knots", None):
        loo += ", with the knots held fixed"
    return {
        "auto": "the mean squared distance from a cubic smoothing spline whose λ was chosen by "
        "restricted maximum likelihood (REML)",
        "gcv": "generalised cross-validation, GCV = n RSS / (n − df)²",
        "loo": loo,
        "kfold": _folds_words(model, cv_folds, fold_seed) if cv_folds else "",
    }


def _folds_words(model: Model, folds: Folds, seed: int) -> str:
    units = "whole subjects" if model.noise.subjects else "observations"
    how = f"{units} assigned at random with seed {seed}"
    if folds.scored < folds.count:
        how += f"; {counted(folds.scored, 'fold')} evaluated"
    if model.sample.n > MOST_TESTED * folds.count:
        how += f"; {MOST_TESTED:,} observations tested in each fold"
    return f"the mean squared error in {folds.count}-fold cross-validation ({how})"


def outcome_methods(fit: Fit, curve: CurveOnGrid, cut_off_at: str) -> str:
    return paragraph(
        f"The fit had {format_df(fit.df)} degrees of freedom (df, the trace of the smoother "
        f"matrix S, including the constant) and R² = {format_decimal(fit.r_squared, 3)}.",
        f"The curve was cut off at {cut_off_at}, because no value of y lay beyond that. The "
        "residuals were computed before the curve was cut off."
        if cut_off_at
        else "",
        "The fit was undefined where a window contained too few distinct values of x."
        if curve.notices
        else "",
    )


def noise_methods(
    pairs: Pairs, model: Model, subject: str, noise_model: str, has_weights: bool
) -> str:
    noise, sample = model.noise, pairs.sample
    if subjects := noise.subjects:
        tested = " A likelihood ratio test showed that the subjects differed."
        return (
            f"The data were repeated observations of the {len(subjects):,} subjects in "
            f"{named([subjects.name])}.{tested if subject == 'auto' else ''} REML allowed for a "
            "random intercept for each subject. Standard errors came from a sandwich estimator "
            "clustered by subject and corrected for each subject’s leverage, with "
            f"{format_df(noise.df)} degrees of freedom."
        )
    if noise.kind == "constant" and not model.distribution.has_dispersion:
        return "The observations were taken to be independent."
    sds, unit = noise.sd(noise.cells.centres), " at a weight of 1" if has_weights else ""
    size = f"of constant variance (SD {format_significant(sds[0])}{unit})"
    if noise.kind.endswith("varying"):
        size = (
            "of non-constant variance (SD "
            f"{format_significant(sds.min())} to {format_significant(sds.max())}{unit}), "
            "with the log variance modelled as a spline in the rank of x"
        )
    kind = "independent"
    if noise.is_serial:
        kind = (
            "serially correlated (AR(1), plus an independent component if that fitted better, "
            f"with a correlation of {format_decimal(noise.lag_one)} between neighbouring x)"
        )
    what = "noise" if model.is_gaussian else "noise in the Pearson residuals"
    how = f"The {what} was taken to be"
    if noise_model == "auto" and sample.n >= FEWEST_TO_CHOOSE:
        how = f"The data suggested that the {what} was"
    around = "a separate penalised spline, fitted by REML"
    if len(sample.cells) < FEWEST_FOR_A_TREND:
        around = "the mean at each x" if len(sample.cells) < sample.n else "a straight line"
    return f"{how} {kind} and {size}. It was estimated from the residuals around {around}."


def band_methods(
    model: Model, curve_bands: ConfidenceBands, level: float, allows_for_bias: bool
) -> str:
    scale = f", on the {link} scale" if (link := model.distribution.link_name) else ""
    is_cut = model.is_gaussian and (curve_bands.simultaneous[0] == 0).any()
    return paragraph(
        f"The {serialize(level)}% confidence bands were the fit ± "
        f"{format_decimal(curve_bands.pointwise_multiple)} standard errors (pointwise) and ± "
        f"{format_decimal(curve_bands.simultaneous_multiple)} standard errors (simultaneous, by "
        f"Sun and Loader’s tube formula){scale}.",
        "They were cut off at 0, since no observation was negative." if is_cut else "",
        "The standard error included the smoother’s expected bias, taken from the posterior of a "
        "smoothing spline fitted by REML, so the bands are for the true curve."
        if allows_for_bias
        else "The bands are for the expected value of the fit, and do not allow for bias.",
    )
