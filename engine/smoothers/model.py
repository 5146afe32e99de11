"""What is assumed of y around its curve: its distribution, its subjects and its noise."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result
from ..distributions import Distribution, Gaussian
from ..errors import Notice
from ..family_choice import choose_distribution
from ..lazy import cached_property
from ..noise.estimation import noise_in_rows
from ..noise.model import Noise
from ..noise.reference import ReferenceCurve, fit_reference
from ..noise.repeated import CONVINCING_GAIN, subject_levels, subject_noise
from ..progress import checkpoint
from ..sample import Column, Sample
from ..subjects import FEWEST_SUBJECTS, Subjects
from .bands import ConfidenceBands
from .folds import Folds
from .linear import Family, Fit, Smoother, bands
from .scoring import ScoredFit, local_scoring, scoring_step
from .selection import Tunable, Tuning, tune

MOST_SUBJECT_FOLDS = 40
_MOST_STEPS, _SETTLED = 15, 0.01
_POLYNOMIALS = {1: "a constant", 2: "a straight line", 3: "a quadratic", 4: "a cubic"}
"""The polynomial that has each number of degrees of freedom."""

_Tunable = TypeVar("_Tunable", bound=Tunable)


@dataclass(frozen=True, eq=False)
class Model(Result):
    """The assumptions under which any smoother is tuned, fitted and given its bands."""

    sample: Sample
    y: Floats
    """The response in the rows used."""
    distribution: Distribution
    noise: Noise
    """On the scale of the link."""
    reference: ReferenceCurve
    """The spline that REML chooses, on the scale of the link."""

    @property
    def is_gaussian(self) -> bool:
        return isinstance(self.distribution, Gaussian)

    @property
    def df(self) -> float:
        """The degrees of freedom of the reference curve."""
        return self.reference.df

    @cached_property
    def linear(self) -> Floats:
        """The reference curve at each row used."""
        at_rows = self.sample.at_rows(self.reference(self.sample.values))
        return at_rows.clip(*self.distribution.reach(self.y))

    @cached_property
    def working(self) -> tuple[Sample, Floats]:
        """The weighted sample and the working response, as the reference curve makes them."""
        if self.is_gaussian:
            return self.sample, self.y
        response, weights = self.distribution.working(self.y, self.linear)
        return self.sample.reweighted(weights), response

    def folds(self, count: int = 10, seed: int = 0) -> Folds:
        """Return folds for cross-validation. The observations of one subject share a fold."""
        sample, response = self.working
        return Folds(sample, sample.as_given(response), count, seed, subjects=self.noise.subjects)

    def tune(
        self, family: _Tunable, criterion: str = "auto", folds: Folds | None = None
    ) -> Tuning[_Tunable]:
        """Choose the smoothness on the working response. `loo` leaves out whole subjects."""
        sample, response = self.working
        if criterion == "kfold":
            folds = folds or self.folds()
        elif criterion == "loo" and self.noise.subjects:
            criterion, folds = "kfold", self.folds(MOST_SUBJECT_FOLDS)
        y = sample.as_given(response)
        tuning = tune(
            family, sample, y, criterion, noise=self.noise, folds=folds, reference=self.reference
        )
        return replace(
            tuning, notices=tuple(self._explained(each, tuning) for each in tuning.notices)
        )

    def fit(self, family: Family) -> Fit:
        """Fit the smoother with these settings, by local scoring unless y is Gaussian."""
        return self._fit(lambda _: family)

    def fit_with_df(self, family: Tunable, df: float) -> Fit:
        """Fit the smoother with its parameter at the value that gives `df`."""
        if self.is_gaussian or family.steps(self.sample) is not None:
            return self.fit(family.with_df(self.working[0], df))
        return self._fit(lambda sample: family.with_df(sample, df))

    def smooth_working_response(self, smoother: Smoother[Family]) -> Fit:
        """Smooth the `working` response once, with a smoother that is bound to its sample."""
        if self.is_gaussian:
            return Fit(smoother, self.y, distribution=self.distribution)
        response, weights = self.working[1], self.sample.weights
        return ScoredFit(smoother, response, self.y, weights, distribution=self.distribution)

    def with_limits(self, fit: Fit) -> Fit:
        """Apply this model's bounds to a Gaussian fit made elsewhere, such as a robust fit."""
        return replace(fit, distribution=self.distribution)

    def bands(
        self, fit: Fit, at: ArrayLike, level: float = 0.95, *, with_bias: bool = True
    ) -> ConfidenceBands:
        """Return confidence bands for the true curve, or without bias for the expected fit."""
        noise = self.noise.reweighted(fit.smoother.sample.cells)
        return bands(fit, at, noise, level, reference=self.reference if with_bias else None)

    def _explained(self, notice: Notice, tuning: Tuning[_Tunable]) -> Notice:
        """Name the polynomial that a search ends on, since no smoother fit lies beyond it."""
        df = round(tuning.best_df)
        is_smoothest = tuning.best.value == tuning.grid[-1] and abs(tuning.best_df - df) < 0.05
        if notice.code != "optimum_on_edge" or not is_smoothest or df not in _POLYNOMIALS:
            return notice
        scale = f" on the {link} scale" if (link := self.distribution.link_name) else ""
        return replace(notice, message=f"The data support {_POLYNOMIALS[df]}{scale}.")

    def _fit(self, family_for: Callable[[Sample], Family]) -> Fit:
        if self.is_gaussian:
            return self.smooth_working_response(family_for(self.sample).bind(self.sample))
        return local_scoring(family_for, self.sample, self.y, self.distribution, self.linear)


def choose_model(
    x: Column,
    y: ArrayLike,
    family: str | Distribution = "auto",
    noise: str = "auto",
    *,
    subjects: Mapping[str, ArrayLike] | None = None,
    test_subjects: bool = False,
    name: str = "y",
) -> Model:
    """Return the model of y on x, with `family` and `noise` as named or chosen from the data.

    `subjects` has the name of a column that labels the subjects, and its values. With
    `test_subjects` it may have several, and the one whose rows go together most is taken, if any
    do. Subjects take the place of `noise`. `name` is that of y in messages.
    """
    sample, response = Sample.of(x).paired_with(y, name)
    independent = cache(partial(_independent, sample, response))
    distribution = (
        choose_distribution(response, name, independent, family)
        if isinstance(family, str)
        else family
    )
    candidates = [Subjects(labels, sample.rows, key) for key, labels in (subjects or {}).items()]

    if isinstance(distribution, Gaussian):
        found = _chosen_subjects(candidates, sample, response, test_subjects)
        estimate = _estimated(sample, response, distribution, noise, found)
        reference = fit_reference(sample, response, estimate)
        return Model(sample, response, distribution, estimate, reference)

    # The noise is measured around a fit that ignores it, and then around one that allows for it.
    model = independent(distribution)
    found = _chosen_subjects(candidates, *model.working, test_subjects)
    model = replace(model, noise=_estimated(*model.working, distribution, noise, found))
    if model.noise.kind == "constant":
        return model
    model = _scored(model)
    kind = noise if found else model.noise.kind
    return replace(model, noise=_estimated(*model.working, distribution, kind, found))


def _chosen_subjects(
    candidates: list[Subjects], sample: Sample, y: Floats, is_tested: bool
) -> Subjects | None:
    if not is_tested:
        return next(iter(candidates), None)
    repeated = [each for each in candidates if FEWEST_SUBJECTS <= len(each) < sample.n]
    gains = {each: subject_levels(sample, y, each)[1] for each in repeated}
    best = max(gains, key=gains.__getitem__, default=None)
    return best if best and gains[best] > CONVINCING_GAIN else None


def _estimated(
    sample: Sample, y: Floats, distribution: Distribution, kind: str, subjects: Subjects | None
) -> Noise:
    if subjects:
        return subject_noise(sample, y, subjects)
    noise = noise_in_rows(sample, y, kind, may_vary=distribution.has_dispersion)
    is_fixed = noise.kind == "constant" and not distribution.has_dispersion
    return Noise.of_size(1, sample.cells) if is_fixed else noise


def _independent(sample: Sample, y: Floats, distribution: Distribution) -> Model:
    """Return the model with independent noise, whose variance depends only on the family."""
    if isinstance(distribution, Gaussian):
        noise = Noise.of_size(1, sample.cells, sample.n)
        return Model(sample, y, distribution, noise, fit_reference(sample, y, noise))
    if sample.is_weighted:  # their unit must not decide how precise the counts seem
        sample = sample.reweighted(np.full(sample.n, sample.n / sample.total))
    noise = Noise.of_size(1, sample.cells, sample.n if distribution.has_dispersion else np.inf)
    level = np.full(sample.n, distribution.link(np.average(y, weights=sample.weights)))
    flat = fit_reference(sample, level, replace(noise, df=np.inf))
    return _scored(Model(sample, y, distribution.refitted(y, level), noise, flat))


def _scored(model: Model) -> Model:
    """Fit the reference curve by Fisher scoring, and choose λ again for each working response."""
    y, linear = model.y, model.linear
    distribution, reference, reach = (
        model.distribution,
        model.reference,
        model.distribution.reach(y),
    )
    for _ in range(_MOST_STEPS):
        checkpoint()
        response, weights = distribution.working(y, linear)
        sample = model.sample.reweighted(weights)
        noise = model.noise.reweighted(sample.cells)
        reference = fit_reference(sample, response, noise, reference.basis)
        before, linear = (
            linear,
            scoring_step(linear, sample.at_rows(reference(sample.values)), reach),
        )
        distribution = distribution.refitted(y, linear)
        if np.abs(linear - before).max() < _SETTLED:
            break
    return Model(model.sample, y, distribution, noise, reference)
