"""The additive model: y is a constant, plus a function of each predictor, plus noise."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Self

import numpy as np

from ..arrays import Floats, as_floats
from ..distributions import Binomial, Distribution, Gaussian, Poisson, Proportions
from ..errors import MOST_NAMES, Notice, Refusal, listed, quoted, require_positive
from ..terms.bases import KNOTS, SplineBasis
from ..terms.choosing import term_bases
from ..terms.inputs import Inputs
from ..terms.term import TermBasis
from .design import Design
from .fit import AdditiveFit
from .layout import Part
from .noise import AdditiveNoise
from .scoring import Scoring
from .smoothness import AutomaticSmoothness, Penalised, with_df, within_limits

_FEW_VALUES = 10
# A surface that uses more than this share of its possible df gets more knots.
_ROOMY = 0.5

Lams = Mapping[str, float | Sequence[float]]


class AdditiveModel:
    """The terms of a model, prepared once for any penalties.

    It minimises the deviance plus each smooth term's λ times the integral of f''². Numbers get a
    smooth term, unless they are named in `linear` or have two values. Such a term has a knot at
    each distinct value, up to `knots` of them.

    `cyclic` has the period of each predictor that repeats, or None for one turn over its range.
    `by` has the categorical predictor for each of whose groups a predictor gets its own curve.
    `surfaces` has pairs of predictors that share one smooth surface.

    It takes the rows as independent. `choose_additive` finds the family, the subjects and the noise
    from the data.
    """

    def __init__(
        self,
        inputs: Inputs,
        linear: Collection[str] = (),
        knots: int = KNOTS,
        *,
        cyclic: Mapping[str, float | None] | None = None,
        by: Mapping[str, str] | None = None,
        surfaces: Mapping[str, str] | None = None,
    ) -> None:
        bases = partial(term_bases, inputs, knots, linear, cyclic or {}, by or {}, surfaces or {})
        self._prepare(inputs, bases(), _simplest_distribution(inputs))
        if fine := [name for name in surfaces or () if self._needs_more_knots(name)]:
            self._prepare(inputs, bases(fine), _simplest_distribution(inputs))

    def _prepare(
        self, inputs: Inputs, bases: Mapping[str, TermBasis], distribution: Distribution
    ) -> None:
        self.inputs, self._design = inputs, Design(inputs, bases)
        self._smoothness = AutomaticSmoothness(Scoring(self._design, distribution, AdditiveNoise()))

    def _needs_more_knots(self, name: str) -> bool:
        return self.automatic_df(name) > _ROOMY * self.bases[name].size

    def assuming(self, distribution: Distribution, noise: AdditiveNoise | None = None) -> Self:
        """The same terms, for another distribution of y or another noise."""
        other, design, noise = copy(self), self._design, noise or AdditiveNoise()
        if noise.stiffened_term and noise.weights is not None:
            design = design.stiffened(noise.stiffened_term, noise.weights**noise.penalty_power)
        if (scoring := Scoring(design, distribution, noise)).differs_from(self._smoothness.scoring):
            other._smoothness = AutomaticSmoothness(scoring)
        return other

    def for_response(self, y: Floats) -> "AdditiveModel":
        """The same terms for another response in the rows used, which is taken as Gaussian."""
        other = copy(self)
        other._prepare(self.inputs.for_response(y), self._design.bases, Gaussian())
        return other

    @property
    def design(self) -> Design:
        return self._smoothness.scoring.design

    @property
    def bases(self) -> Mapping[str, TermBasis]:
        return self.design.bases

    def is_smooth(self, name: str) -> bool:
        """Whether the predictor names a term with a penalty, which then takes a df or a λ."""
        return name in self.bases and bool(len(self.bases[name].penalties))

    @property
    def automatic(self) -> Mapping[str, float]:
        """Each smooth term's λ by REML, chosen for all together, up to 25 df."""
        return self.fit().lams

    def automatic_df(self, name: str) -> float:
        """A term's df where every λ is `automatic`. With groups, it is the mean for one curve."""
        return float(np.mean([self._smoothness.chosen.dfs[part] for part in self._parts(name)]))

    def df_range(self, name: str) -> tuple[int, int]:
        """The least and the most df that a term can have, or one group's curve in it."""
        functions = self._parts(name)[0].functions
        return int((functions & ~self.design.layout.is_rough).sum()), int(functions.sum())

    def lam_for(self, name: str, trace: float) -> float:
        """The λ at which the term's own smoother has this trace, its constant included.

        A trace that the term's values cannot carry gets the nearest that they can.
        """
        if not trace >= 2:
            raise Refusal(f"The trace of {quoted(name)} must be at least 2, a line, not {trace:g}.")
        if not isinstance(basis := self._smooth_parts(name)[0].basis, SplineBasis):
            raise Refusal(f"Only a plain smooth term takes a trace. Give {quoted(name)} a df.")
        return float(basis.lams_for(trace - 2)[0]) * self._smoothness.scoring.usual_weight

    def fit(
        self,
        *,
        df: Mapping[str, float] | None = None,
        lam: Lams | None = None,
        trace: Mapping[str, float] | None = None,
    ) -> AdditiveFit:
        """With a df, a λ or a trace for any of the smooth terms. The others stay `automatic`.

        `df` is the term's share of the model's degrees of freedom, so a line has 1. With groups, it
        is that of each curve. `trace` is that of the term's own smoother, without the other terms
        and with a constant, so a line has 2. A term with several λ takes one for all, or a list.
        """
        df, lam, trace = df or {}, lam or {}, trace or {}
        by_hand = [*df, *lam, *trace]
        if twice := [name for name in by_hand if by_hand.count(name) > 1]:
            raise Refusal(
                f"Give {quoted(twice[0])} only one of a df, a λ and a trace: each fixes the others."
            )
        for name, value in df.items():
            self._require_df(name, value)
        found = self._with_lams(
            {**lam, **{name: self.lam_for(name, trace[name]) for name in trace}}
        )
        found = with_df(found, {part: df[name] for name in df for part in self._parts(name)})
        if self.inputs.n - found.solution.df < 1:
            raise Refusal(
                f"These terms have as many degrees of freedom as there are rows, {self.inputs.n}. "
                "Lower their df, or choose fewer predictors."
            )
        capped = {part.name: part for part in self._smoothness.capped_parts}
        at_limit = [part for name, part in capped.items() if name not in by_hand]
        limits = (*self._few_values(df), *_df_limit_notices(at_limit))
        free = (name for name in self.bases if name not in (*by_hand, *capped))
        automatic = tuple(filter(self.is_smooth, free))
        return AdditiveFit(found.scoring, found.lams, found.solution, automatic, limits)

    def _parts(self, name: str) -> list[Part]:
        if parts := [part for part in self.design.layout.parts if part.name == name]:
            return parts
        raise Refusal(f"{quoted(self.inputs[name].name)} has no term of its own, only a surface.")

    def _smooth_parts(self, name: str) -> list[Part]:
        parts = self._parts(name)
        if not self.is_smooth(name):
            raise Refusal(
                f"{quoted(name)} has a {parts[0].basis.kind} term, which takes no df or λ."
            )
        return parts

    def _require_df(self, name: str, df: float) -> None:
        self._smooth_parts(name)
        if not df >= (least := min(self.df_range(name)[0], 1)):
            shape = "a line" if least else "no effect"
            raise Refusal(
                f"The df of {quoted(name)} must be at least {least}, {shape}, not {df:g}."
            )

    def _with_lams(self, given: Lams) -> Penalised:
        found = self._smoothness.chosen
        lams = found.lams.copy()
        for name, value in given.items():
            parts, values = self._smooth_parts(name), as_floats(value)
            if len(values) not in (1, count := len(self.bases[name].penalties)):
                raise Refusal(f"{quoted(name)} has {count} λ, and {len(values)} were given.")
            for each in values:
                require_positive(f"The λ of {quoted(name)}", each)
            lams[self.design.layout.lams_of[name]] = values
            for part in parts:
                lams[part.lams] = within_limits(found.scoring, part, lams[part.lams])
        return Penalised.at(found.scoring, lams, found.solution) if given else found

    def _few_values(self, df: Mapping[str, float]) -> Iterator[Notice]:
        curves = (name for name, basis in self.bases.items() if basis.kind == "smooth")
        most = {name: self.df_range(name)[1] for name in curves}
        if few := [n for n, size in most.items() if size + 1 < _FEW_VALUES or df.get(n, 0) > size]:
            named = [f"{most[name]} for {quoted(name)}" for name in few[:MOST_NAMES]]
            rest = [f"{len(few) - MOST_NAMES} more"] if few[MOST_NAMES:] else []
            message = (
                "A term’s degrees of freedom are limited by its number of distinct values or "
                f"knots: at most {listed([*named, *rest])}."
            )
            yield Notice("df_capped", message, tuple(few))


def _df_limit_notices(parts: Sequence[Part]) -> Iterator[Notice]:
    if names := [part.name for part in parts]:
        message = (
            f"The automatic smoothness stops at {parts[0].basis.most_automatic_df:.0f} degrees of "
            f"freedom for a curve, and REML would give more to {quoted(*names)}. To see finer "
            "detail, raise the degrees of freedom."
        )
        yield Notice("automatic_df_limit", message, tuple(names))


def _simplest_distribution(inputs: Inputs) -> Distribution:
    if inputs.sizes.trials is not None:
        return Proportions()
    if inputs.sizes.exposure is not None:
        return Poisson()
    return Binomial() if inputs.event else Gaussian()
