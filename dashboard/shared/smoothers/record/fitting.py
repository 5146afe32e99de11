"""The fit: its family, how its smoothness was set, and what it leaves."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from numpy.typing import ArrayLike

from .....engine import NegativeBinomial, Refusal, SmoothingSpline
from .....engine.errors import counted
from .....engine.results import ScoredFit
from .....engine.smoothers.folds import MOST_TESTED
from .....engine.smoothers.model import MOST_SUBJECT_FOLDS
from ....core.formatting import format_decimal, format_df, format_significant
from ....core.record import Code, call, dates_said, named, paragraph
from ....core.settings import serialize
from ..lab import TunedLab
from .families import family_code, family_words, parameter_words
from .parts import Steps, as_y

FIT, CURVE = "fit = model.fit(family)", "curve = engine.trace(fit)"


def fit_methods(lab: TunedLab, details: str = "") -> str:
    """A lab's own `details` stand between the smoothness and what the fit gave."""
    x, y = (
        named([name]) + f" ({symbol})" * (name != symbol)
        for symbol, name in (("x", lab.x), ("y", lab.y))
    )
    opening = (
        f"The response {y} was smoothed against {x} by {family_words(lab.tuned, lab.pairs.sample)}."
    )
    return paragraph(opening, *_conventions(lab), _smoothness(lab), details, _outcome(lab))


def _conventions(lab: TunedLab) -> list[str]:
    said, is_penalised = [], isinstance(lab.tuned, SmoothingSpline)
    if dates := dates_said(lab.table, [lab.x, lab.y]):
        said.append(dates)
    if not lab.model.is_gaussian:
        said.append(_distribution_words(lab))
    if lab.has_weights:
        said.append(
            f"Rows had the weights w in {named([lab.weights])}, taken as inverse variances up to a "
            "factor. These entered every sum of squares, but moved no window or knot. A weight of "
            "0 counted as a blank."
        )
    if is_penalised:
        misfit = f"Σ {'w ' * lab.has_weights}(y − f)²" if lab.model.is_gaussian else "the deviance"
        said.append(f"The spline minimised {misfit} + λ ∫ f″², in the units of x.")
    if lab.result.smoother.shares_work:
        said.append(
            "For speed, values of x far closer than the curve could bend shared a knot."
            if is_penalised
            else "For speed, the rows’ fitted values and leverages were solved at anchor points "
            "and interpolated."
        )
    return said


def _distribution_words(lab: TunedLab) -> str:
    distribution = lab.model.distribution
    family = {"poisson": "Poisson"}.get(distribution.name, distribution.name.replace("-", " "))
    if isinstance(distribution, NegativeBinomial):
        family += f" (θ = {format_significant(distribution.theta)}, by maximum likelihood)"
    return (
        f"The distribution of y was taken to be {family}, so the curve was fitted on the "
        f"{distribution.link_name} scale, by local scoring. Criteria of smoothness were computed "
        "on the working response."
    )


def _smoothness(lab: TunedLab) -> str:
    found = parameter_words(lab, lab.tuned)
    if lab.chosen and lab.searched != lab.base:
        return (
            "The df was that of the smoothing spline which minimised "
            f"{criterion_words(lab, lab.rule)}. That gave {found}."
        )
    if lab.chosen:
        is_on_edge = any(notice.code == "optimum_on_edge" for notice in lab.chosen.notices)
        return (
            f"The smoothness was chosen to minimise {criterion_words(lab, lab.rule)}, which gave "
            f"{found}{', at the edge of the range searched' * is_on_edge}."
        )
    if lab.df is not None:
        return f"The smoothness was set to come nearest to df = {serialize(lab.df)}, which gave {found}."
    return f"The smoothness was fixed, with {parameter_words(lab, lab.tuned, is_given=True)}."


def criterion_words(lab: TunedLab, rule: str) -> str:
    if rule == "loo" and (subjects := lab.model.noise.subjects):
        many = f"each of {MOST_SUBJECT_FOLDS} sets of subjects"
        left_out = many if len(subjects) > MOST_SUBJECT_FOLDS else "each subject"
        return f"the mean squared error on {left_out}, left out in turn"
    if rule == "loo":
        is_spline = lab.searched.parameter == "knots" or getattr(lab.searched, "knots", None)
        return f"the mean squared leave-one-out error{', with the knots held' * bool(is_spline)}"
    if rule == "kfold":
        return _folds_words(lab)
    if rule == "gcv":
        return "generalised cross-validation, GCV = n RSS / (n − df)²"
    return (
        "the mean squared distance from a cubic smoothing spline whose λ was chosen by restricted "
        "maximum likelihood (REML)"
    )


def _folds_words(lab: TunedLab) -> str:
    dealt = "whole subjects" if lab.model.noise.subjects else "rows"
    folds, how = lab.dealt, f"{dealt} assigned at random with seed {lab.fold_seed}"
    if folds.scored < folds.count:
        how += f"; {counted(folds.scored, 'fold')} scored"
    if lab.pairs.sample.n > MOST_TESTED * folds.count:
        how += f"; {MOST_TESTED:,} rows tested in a fold"
    return f"the mean squared error in {folds.count}-fold cross-validation ({how})"


def _outcome(lab: TunedLab) -> str:
    fit = lab.result
    said = (
        f"The fit had df = {format_df(fit.df)} (the trace of the smoother matrix S, constant "
        f"included) and R² = {format_decimal(fit.r_squared, 3)}."
    )
    if bounds := lab.cut_off_at:
        said += f" The curve was cut off at {bounds}, which y never passed. Its residuals were not."
    if lab.curve.notices:
        said += " It was undefined where a window held too few distinct x."
    return said


def folds_code(lab: TunedLab) -> str:
    return f"folds = model.folds({lab.folds}, seed={lab.fold_seed})"


def tuning_code(lab: TunedLab) -> list[str]:
    """Sets `tuning` by the lab's rule."""
    needs = [Code("folds")] if lab.rule == "kfold" else []
    tune = call("model.tune", family_code(lab.searched), lab.rule, *needs)
    return [*[folds_code(lab)] * (lab.rule == "kfold"), f"tuning = {tune}"]


def fit_lines(lab: TunedLab) -> list[str]:
    """Sets `family` and `fit`: by a rule, for a df, or as it was given."""
    if lab.rule:
        return [*tuning_code(lab), "family = tuning.best", FIT]
    if lab.df is not None:
        fit = f"fit = model.fit_with_df({family_code(lab.base)}, {serialize(lab.df)})"
        return [fit, "family = fit.smoother.family"]
    name = lab.base.parameter
    return [f"family = {family_code(lab.base, **{name: getattr(lab.tuned, name)})}", FIT]


def fit_steps(lab: TunedLab, lines: Sequence[str], **more: str) -> Steps:
    """For `lines` that set `family`, `fit` and `curve`."""
    names = ["df", "rss", "r_squared", "gcv", "loo", *["sigma"] * bool(sigma_words(lab))]
    found = {lab.base.parameter: "family.value"} | {name: f"fit.{name}" for name in names}
    return Steps(lines, found | more)


def sigma_words(lab: TunedLab) -> str:
    """Nothing, for a curve that passes through every row."""
    with suppress(Refusal):
        return f"σ = {format_significant(lab.result.sigma, 4)}"
    return ""


def fit_by_row(lab: TunedLab) -> Mapping[str, ArrayLike]:
    fit = lab.result
    if isinstance(fit, ScoredFit):
        return {
            "Fitted": fit.means,
            "Residual": fit.observed - fit.means,
            "Pearson residual": fit.weighted_residuals,
            "Leverage": fit.smoother.leverages,
        }
    weighted = {"Residual × √weight": fit.weighted_residuals} if lab.has_weights else {}
    return {
        "Fitted": as_y(lab, fit.fitted),
        "Residual": fit.residuals,
        **weighted,
        "Leverage": fit.smoother.leverages,
    }
