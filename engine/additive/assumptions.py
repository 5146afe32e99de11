"""Choosing an additive model's family, subjects and noise from the data."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import expit

from ..distributions import Distribution, choose_distribution
from ..errors import require_choice
from ..noise.model import NOISE_KINDS
from ..noise.reference import BENDING_POWERS
from ..noise.repeated import CONVINCING_GAIN
from ..subjects import FEWEST_SUBJECTS, Subjects
from .dependence import SubjectLevels
from .fit import AdditiveFit
from .model import AdditiveModel
from .noise import AdditiveNoise
from .residuals import noise_in_residuals
from .smoothness import reml_range
from .system import Products, grouped, reml, restricted_deviance

_LOG_ODDS_RANGE, _SUBJECT_ROUNDS = (-7.0, 9.0), 3

_Model = TypeVar("_Model", bound=AdditiveModel)


def choose_additive(
    model: _Model,
    family: str = "auto",
    noise: str = "auto",
    *,
    subjects: Mapping[str, ArrayLike] | None = None,
    test_subjects: bool = False,
) -> _Model:
    """The same terms, with `family` and `noise` as named, or else chosen from the data.

    `subjects` has the name of a column that labels the subjects, and its values. With
    `test_subjects` it may have several, and the one whose rows go together most is taken, if any
    do. Subjects take the place of `noise`: the bands then allow for any noise within a subject.
    """
    require_choice("noise model", noise, ("auto", *NOISE_KINDS))
    independent = _with_family(model, family)
    fit, rows = independent.fit(), model.inputs.rows
    candidates = [Subjects(labels, rows, name) for name, labels in (subjects or {}).items()]
    if levels := _chosen_levels(fit, candidates, is_tested=test_subjects):
        found = AdditiveNoise(dependence=levels, correlation=levels.correlation)
        return model.assuming(fit.distribution, found)
    if (found := noise_in_residuals(fit, noise)).kind == "constant":
        return independent
    # The first fit followed some of the noise, so it is measured again around a better one.
    better = _likeliest_fit(model, fit.distribution, found)
    again = noise_in_residuals(better, found.kind, like=found)
    return model.assuming(
        fit.distribution, replace(again, penalty_power=better.noise.penalty_power)
    )


def _likeliest_fit(
    model: AdditiveModel, distribution: Distribution, noise: AdditiveNoise
) -> AdditiveFit:
    """The fit under this noise, with REML's choice of how a term's penalty follows its size.

    A real curve often bends most where its noise is largest, as amounts do at their peak. Under an
    even penalty, the small weights there would cut the peak off.
    """
    may_follow = noise.varies_with is not None and model.is_smooth(noise.varies_with)
    fits = [
        model.assuming(distribution, replace(noise, penalty_power=power)).fit()
        for power in (BENDING_POWERS if may_follow else (0,))
    ]
    return min(fits, key=_restricted_deviance)


def _restricted_deviance(fit: AdditiveFit) -> float:
    lams = np.array([fit.lams.get(name, 1) for name in fit.bases])
    layout, rows = fit.design.layout, fit.inputs.n
    return restricted_deviance(layout, fit.solution.products, lams, rows)


def _with_family(model: _Model, asked: str) -> _Model:
    assuming = cache(model.assuming)

    @cache
    def fit(distribution: Distribution) -> AdditiveFit:
        return assuming(distribution).fit()

    return assuming(choose_distribution(model.inputs.y, model.inputs.name, fit, asked))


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
    plain = Products.of(layout, design.raw, response, weights)
    sums = grouped(design.raw, response, weights, subjects.of_row)

    def deviance(log_odds: float) -> float:
        levels = SubjectLevels(subjects, float(expit(log_odds)))
        products = plain.correlated(layout, sums, levels)
        return restricted_deviance(layout, products, lams, rows) + levels.log_determinant

    # The search starts from smooth terms, since rough ones may have taken up the subjects' levels.
    lams, bounds = reml_range(design, plain)
    independent = restricted_deviance(layout, plain, reml(layout, plain, bounds, lams, rows), rows)
    for _ in range(_SUBJECT_ROUNDS):
        best = minimize_scalar(
            deviance, bounds=_LOG_ODDS_RANGE, method="bounded", options={"xatol": 0.02}
        ).x
        levels = SubjectLevels(subjects, float(expit(best)))
        lams = reml(layout, plain.correlated(layout, sums, levels), bounds, lams, rows)
    return levels, independent - deviance(best)
