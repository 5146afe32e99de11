"""Choosing an additive model's family, subjects and noise from the data."""

from collections.abc import Sequence
from functools import cache

from scipy.optimize import minimize_scalar
from scipy.special import expit

from ..distributions import Distribution, choose_distribution
from ..errors import require_choice
from ..noise.model import NOISE_KINDS
from ..noise.repeated import CONVINCING_GAIN
from ..subjects import Subjects
from .dependence import SubjectLevels
from .fit import AdditiveFit
from .model import Additive
from .noise import AdditiveNoise
from .residuals import noise_in_residuals
from .smoothness import reml_range
from .system import Products, grouped, reml, restricted_deviance

_LOG_ODDS_RANGE, _SUBJECT_ROUNDS = (-7.0, 9.0), 3


def choose_additive(
    model: Additive,
    family: str = "auto",
    subjects: Subjects | Sequence[Subjects] = (),
    noise: str = "auto",
) -> Additive:
    """The same terms, under the family, the subjects and the noise that suit the data.

    `family` is `auto` or one of `DISTRIBUTIONS`, and `noise` is `auto` or one of `NOISE_KINDS`.
    `subjects` is either the subjects to use, or a list of candidates. Of those, the one whose rows
    go together most is used, if the evidence is convincing and no `noise` is named. The bands then
    allow for any noise within a subject.
    """
    require_choice("noise model", noise, ("auto", *NOISE_KINDS))
    fit = _with_family(model, family)
    if (noise == "auto" or isinstance(subjects, Subjects)) and (
        levels := _chosen_levels(fit, subjects)
    ):
        found = AdditiveNoise(dependence=levels, correlation=levels.correlation)
        return model.assuming(fit.distribution, found)
    if (found := noise_in_residuals(fit, noise)).kind == "constant":
        return fit.model
    # The first fit followed some of the noise, so it is measured again around a better one.
    better = model.assuming(fit.distribution, found).fit()
    return model.assuming(fit.distribution, noise_in_residuals(better, found.kind, like=found))


def _with_family(model: Additive, asked: str) -> AdditiveFit:
    @cache
    def fit(distribution: Distribution) -> AdditiveFit:
        return model.assuming(distribution).fit()

    return fit(choose_distribution(model.inputs.y, model.inputs.name, fit, asked))


def _chosen_levels(fit: AdditiveFit, given: Subjects | Sequence[Subjects]) -> SubjectLevels | None:
    if isinstance(given, Subjects):
        given.require_enough()
        return _subject_levels(fit, given)[0]
    found = [_subject_levels(fit, each) for each in given]
    convincing = [(levels, gain) for levels, gain in found if gain > CONVINCING_GAIN]
    return max(convincing, key=lambda pair: pair[1])[0] if convincing else None


def _subject_levels(fit: AdditiveFit, subjects: Subjects) -> tuple[SubjectLevels, float]:
    """The correlation within subjects by REML, and the gain in deviance from allowing for it."""
    design, (residuals, weights) = fit.model.design, fit.working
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
