"""Choosing an additive model's family, subjects and noise from the data."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import TypeVar

from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import chdtrc, expit

from ..distributions import (
    Distribution,
    Gamma,
    NegativeBinomial,
    OverdispersedProportions,
    Proportions,
)
from ..errors import Refusal, quoted, require_choice
from ..family_choice import (
    choose_distribution,
    distribution_named,
    may_be_counts,
    poisson_or_overdispersed,
)
from ..noise.model import NOISE_KINDS
from ..noise.reference import BENDING_POWERS
from ..noise.repeated import CONVINCING_GAIN
from ..subjects import FEWEST_SUBJECTS, Subjects
from ..terms.inputs import Inputs
from .dependence import SerialCells, SubjectLevels
from .fit import AdditiveFit
from .model import AdditiveModel
from .noise import AdditiveNoise
from .residuals import noise_in_residuals
from .smoothness import reml_range
from .system import Products, grouped, reml, restricted_deviance

_LOG_ODDS_RANGE, _SUBJECT_ROUNDS, _LEVEL = (-7.0, 9.0), 3, 0.05
_CLEAR_LOSS = 0.05

_Fitter = Callable[[Distribution], AdditiveFit]
_Model = TypeVar("_Model", bound=AdditiveModel)


def choose_additive(
    model: _Model,
    family: str | Distribution = "auto",
    noise: str = "auto",
    *,
    subjects: Mapping[str, ArrayLike] | None = None,
    test_subjects: bool = False,
    series: str | None = None,
    may_fan_out: bool = False,
) -> _Model:
    """The same terms, with `family` and `noise` as named, or else chosen from the data.

    `subjects` has the name of a column that labels the subjects, and its values. With
    `test_subjects` it may have several, and the one whose rows go together most is taken, if any
    do. Subjects take the place of `noise`: the bands then allow for any noise within a subject.
    `series` names a predictor such as time, along which serial noise is to be expected.
    If the subjects `may_fan_out`, their rows are also weighted by the size of their noise.
    """
    require_choice("noise model", noise, ("auto", *NOISE_KINDS))
    independent = _with_family(model, family)
    fit, rows = independent.fit(), model.inputs.rows
    candidates = [Subjects(labels, rows, name) for name, labels in (subjects or {}).items()]
    if levels := _chosen_levels(fit, candidates, is_tested=test_subjects):
        return _with_subjects(independent, levels, may_fan_out)
    chosen = _with_noise(independent, noise_in_residuals(fit, noise, series))
    if noise == "auto" and _is_spoiled_by_ties(chosen.fit(), fit):
        return _with_noise(independent, noise_in_residuals(fit, noise, may_be_serial=False))
    return chosen


def _with_subjects(independent: _Model, levels: SubjectLevels, may_fan_out: bool) -> _Model:
    """As subjects grow, they spread out. Unweighted, that late noise would blur the early curve."""
    fit, noise = independent.fit(), AdditiveNoise()
    if may_fan_out:
        noise = noise_in_residuals(fit, "auto", may_be_serial=False)
    if noise.weights is not None:
        weighted = independent.assuming(fit.distribution, noise).fit()
        levels = _subject_levels(weighted, levels.subjects)[0]
    parameters = noise.parameters + 1
    noise = replace(noise, dependence=levels, correlation=levels.correlation, parameters=parameters)
    if noise.weights is not None:
        noise = _likeliest_fit(independent, fit.distribution, noise).noise
    return independent.assuming(fit.distribution, noise)


def _with_noise(independent: _Model, found: AdditiveNoise) -> _Model:
    fit = independent.fit()
    is_with_its_curve = found.weights is None and fit.scoring.is_gaussian and len(fit.lams) < 2
    if found.kind == "constant" or is_with_its_curve:
        return independent.assuming(fit.distribution, found)
    # The first fit followed some of the noise, so it is measured again around a better one.
    better = _likeliest_fit(independent, fit.distribution, found)
    again = noise_in_residuals(better, found.kind, like=found)
    return independent.assuming(
        fit.distribution, replace(again, penalty_power=better.noise.penalty_power)
    )


def _is_spoiled_by_ties(fit: AdditiveFit, independent: AdditiveFit) -> bool:
    """Whether serial noise that tied rows share makes the fit worse than dropping its predictor.

    The other terms are then estimated within the ties. If the model is right, that changes them
    little (Hausman 1978). Otherwise the "noise" is an effect that the model lacks, as on a map.
    """
    dependence, along = fit.noise.dependence, fit.noise.serial_along
    if not (along and isinstance(dependence, SerialCells) and dependence.cells.has_ties):
        return False
    without = independent.explained - independent.explained_alone[along]
    return len(fit.bases) > 1 and fit.explained < without - _CLEAR_LOSS


def _likeliest_fit(
    model: AdditiveModel, distribution: Distribution, noise: AdditiveNoise
) -> AdditiveFit:
    """The fit under this noise, with REML's choice of how a term's penalty follows its size.

    A real curve often bends most where its noise is largest, as amounts do at their peak. Under an
    even penalty, the small weights there would cut the peak off.
    """
    may_follow = any(
        name == noise.varies_with and basis.kind == "smooth" for name, basis in model.bases.items()
    )
    fits = [
        model.assuming(distribution, replace(noise, penalty_power=power)).fit()
        for power in (BENDING_POWERS if may_follow else (0,))
    ]
    return min(fits, key=_restricted_deviance)


def _restricted_deviance(fit: AdditiveFit) -> float:
    roughness, rows = fit.design.layout.roughness, fit.inputs.n
    return restricted_deviance(roughness, fit.solution.products, fit.every_lam, rows)


def _with_family(model: _Model, asked: str | Distribution) -> _Model:
    if isinstance(asked, Distribution):
        return model.assuming(asked)
    assuming = cache(model.assuming)

    @cache
    def fit(distribution: Distribution) -> AdditiveFit:
        return assuming(distribution).fit()

    inputs, sizes = model.inputs, model.inputs.sizes
    if sizes.trials is not None:
        return assuming(_for_proportions(inputs, fit, asked))
    if sizes.exposure is not None:
        return assuming(_for_rates(inputs, fit, asked))
    return assuming(choose_distribution(inputs.y, inputs.name, fit, asked, sizes.weights))


def _for_proportions(inputs: Inputs, fit: _Fitter, asked: str) -> Distribution:
    """The binomial family. `auto` lets it be overdispersed, if Pearson's test says that it is."""
    if asked not in ("auto", "binomial"):
        raise Refusal(
            f"Successes out of {quoted(inputs.sizes.names['trials'])} need the binomial family. "
            "Choose that family, or no trials."
        )
    residuals, weights = (plain := fit(Proportions())).working
    is_overdispersed = chdtrc(inputs.n - plain.df, weights @ residuals**2) < _LEVEL
    return OverdispersedProportions() if asked == "auto" and is_overdispersed else Proportions()


def _for_rates(inputs: Inputs, fit: _Fitter, asked: str) -> Distribution:
    """A family with a log link, to which the log of the exposure can be added."""
    if asked in ("gaussian", "binomial"):
        raise Refusal(
            f"The exposure {quoted(inputs.sizes.names['exposure'])} needs a family with a log "
            "link: Poisson, negative binomial or gamma. Choose one of them, or no exposure."
        )
    if asked != "auto":
        return distribution_named(asked, inputs.y, inputs.name)
    if may_be_counts(inputs.y):
        return poisson_or_overdispersed(inputs.y, fit(NegativeBinomial()), inputs.sizes.weights)[0]
    if inputs.y.min() > 0:
        return Gamma()
    raise Refusal(
        f"With an exposure, {quoted(inputs.name)} must hold counts or amounts above 0. If it is a "
        "rate already, choose no exposure."
    )


def _chosen_levels(
    fit: AdditiveFit, candidates: list[Subjects], *, is_tested: bool
) -> SubjectLevels | None:
    if candidates and not is_tested:
        candidates[0].require_enough()
        return _subject_levels(fit, candidates[0])[0]
    repeated = [each for each in candidates if FEWEST_SUBJECTS <= len(each) < fit.inputs.n]
    found = [_subject_levels(fit, each) for each in repeated]
    convincing = [(levels, gain) for levels, gain in found if gain > CONVINCING_GAIN]
    return max(convincing, key=lambda pair: pair[1])[0] if convincing else None


def _subject_levels(fit: AdditiveFit, subjects: Subjects) -> tuple[SubjectLevels, float]:
    """The correlation within subjects by REML, and the gain in deviance from allowing for it."""
    design, (residuals, weights) = fit.design, fit.working
    layout, rows, response = design.layout, design.inputs.n, fit.sums + residuals
    plain, rough = Products.of(layout, design.raw, response, weights), layout.roughness
    sums = grouped(design.raw, response, weights, subjects.of_row)

    def deviance(log_odds: float) -> float:
        levels = SubjectLevels(subjects, float(expit(log_odds)))
        products = plain.correlated(layout, sums, levels)
        return restricted_deviance(rough, products, lams, rows) + levels.log_determinant

    # The search starts from smooth terms, since rough ones may have taken up the subjects' levels.
    lams, bounds = reml_range(design, plain)
    independent = restricted_deviance(rough, plain, reml(rough, plain, bounds, lams, rows), rows)
    for _ in range(_SUBJECT_ROUNDS):
        best = minimize_scalar(
            deviance, bounds=_LOG_ODDS_RANGE, method="bounded", options={"xatol": 0.02}
        ).x
        levels = SubjectLevels(subjects, float(expit(best)))
        lams = reml(rough, plain.correlated(layout, sums, levels), bounds, lams, rows)
    return levels, independent - deviance(best)
