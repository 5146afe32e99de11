"""The additive model: y is a constant, plus a function of each predictor, plus noise."""

from collections.abc import Collection, Iterator, Mapping
from copy import copy
from typing import Self

import numpy as np

from ..distributions import Binomial, Distribution, Gaussian
from ..errors import MOST_NAMES, Notice, Refusal, listed, quoted, require_positive
from ..terms.bases import Basis, SplineBasis
from ..terms.inputs import Inputs
from .design import KNOTS, Design
from .fit import AdditiveFit
from .noise import AdditiveNoise
from .scoring import Scoring
from .smoothness import MOST_AUTOMATIC_DF, AutomaticSmoothness, Penalised, with_df

_FEW_VALUES = 10


class AdditiveModel:
    """The terms of a model, prepared once for any penalties.

    It minimises the residual sum of squares, or for a two-valued response the binomial deviance,
    plus each smooth term's λ times the integral of f''². Numbers get a smooth term, unless they are
    named in `linear` or have two values. Such a term has a knot at each distinct value, up to
    `knots` of them.

    It takes the rows as independent. `choose_additive` finds the family, the subjects and the noise
    from the data.
    """

    def __init__(self, inputs: Inputs, linear: Collection[str] = (), knots: int = KNOTS) -> None:
        self.inputs, self._design = inputs, Design.of(inputs, linear, knots)
        distribution = Binomial() if inputs.event else Gaussian()
        self._smoothness = AutomaticSmoothness(Scoring(self._design, distribution, AdditiveNoise()))

    def assuming(self, distribution: Distribution, noise: AdditiveNoise | None = None) -> Self:
        """The same terms, for another distribution of y or another noise."""
        other, design, noise = copy(self), self._design, noise or AdditiveNoise()
        if noise.stiffened_term and noise.weights is not None:
            design = design.stiffened(noise.stiffened_term, noise.weights**noise.penalty_power)
        other._smoothness = AutomaticSmoothness(Scoring(design, distribution, noise))
        return other

    @property
    def design(self) -> Design:
        return self._smoothness.scoring.design

    @property
    def bases(self) -> Mapping[str, Basis]:
        return self.design.bases

    def is_smooth(self, name: str) -> bool:
        return self.bases[name].kind == "smooth"

    @property
    def automatic(self) -> Mapping[str, float]:
        """Each smooth term's λ by REML, chosen for all together, up to 25 df."""
        return self._by_name(self._smoothness.chosen)

    def automatic_df(self, name: str) -> float:
        """A term's df where every λ is `automatic`."""
        return float(self._smoothness.chosen.dfs[self._place(name)])

    def lam_for(self, name: str, trace: float) -> float:
        """The λ at which the term's own smoother has this trace, its constant included.

        A trace that the term's values cannot carry gets the nearest that they can.
        """
        if not trace >= 2:
            raise Refusal(f"The trace of {quoted(name)} must be at least 2, a line, not {trace:g}.")
        return self._smooth(name).lam_for(trace) * self._smoothness.scoring.usual_weight

    def fit(
        self,
        *,
        df: Mapping[str, float] | None = None,
        lam: Mapping[str, float] | None = None,
        trace: Mapping[str, float] | None = None,
    ) -> AdditiveFit:
        """With a df, a λ or a trace for any of the smooth terms. The others stay `automatic`.

        `df` is the term's share of the model's degrees of freedom, so a line has 1. `trace` is that
        of the term's own smoother, without the other terms and with a constant, so a line has 2.
        """
        df, given = df or {}, self._given_lams(lam or {}, trace or {})
        for name, value in df.items():
            if name in given:
                raise _set_twice(name)
            if not value >= 1:
                raise Refusal(
                    f"The df of {quoted(name)} must be at least 1, a line, not {value:g}."
                )
            self._smooth(name)
        found = self._smoothness.chosen
        if given:
            lams = found.lams.copy()
            lams[[self._place(name) for name in given]] = [*given.values()]
            found = Penalised.at(found.scoring, lams, found.solution)
        found = with_df(found, {self._place(name): value for name, value in df.items()})
        if self.inputs.n - found.solution.df < 1:
            raise Refusal(
                f"These terms have as many degrees of freedom as there are rows, {self.inputs.n}. "
                "Lower their df, or choose fewer predictors."
            )
        limits = (*self._few_values(df), *self._df_limit_notices(but=[*df, *given]))
        by_name = self._by_name(found)
        fixed = {*df, *given, *self._capped_names}
        automatic = tuple(name for name in by_name if name not in fixed)
        return AdditiveFit(found.scoring, by_name, found.solution, automatic, limits)

    @property
    def _capped_names(self) -> list[str]:
        return [list(self.bases)[term] for term in self._smoothness.capped_terms]

    def _place(self, name: str) -> int:
        return list(self.bases).index(self.inputs[name].name)

    def _by_name(self, found: Penalised) -> dict[str, float]:
        lams = zip(self.bases, found.lams.tolist(), strict=True)
        return {name: lam for name, lam in lams if self.is_smooth(name)}

    def _smooth(self, name: str) -> SplineBasis:
        if not isinstance(basis := self.bases[self.inputs[name].name], SplineBasis):
            raise Refusal(f"{quoted(name)} has a {basis.kind} term, which takes no df or λ.")
        return basis

    def _given_lams(self, lam: Mapping[str, float], trace: Mapping[str, float]) -> dict[str, float]:
        given = {name: self.lam_for(name, value) for name, value in trace.items()}
        for name, value in lam.items():
            if name in given:
                raise _set_twice(name)
            require_positive(f"The λ of {quoted(name)}", value)
            given[name] = min(max(value, self.lam_for(name, np.inf)), self.lam_for(name, 2))
        return given

    def _few_values(self, df: Mapping[str, float]) -> Iterator[Notice]:
        most = {name: basis.size for name, basis in self.bases.items() if self.is_smooth(name)}
        if few := [n for n, size in most.items() if size + 1 < _FEW_VALUES or df.get(n, 0) > size]:
            named = [f"{most[name]} for {quoted(name)}" for name in few[:MOST_NAMES]]
            rest = [f"{len(few) - MOST_NAMES} more"] if few[MOST_NAMES:] else []
            message = (
                "A term’s degrees of freedom are limited by its number of distinct values or "
                f"knots: at most {listed([*named, *rest])}."
            )
            yield Notice("df_capped", message, tuple(few))

    def _df_limit_notices(self, but: Collection[str]) -> Iterator[Notice]:
        if names := [name for name in self._capped_names if name not in but]:
            message = (
                f"The automatic smoothness stops at {MOST_AUTOMATIC_DF} degrees of freedom for a "
                f"term, and REML would give more to {quoted(*names)}. To see finer detail, raise "
                "the term’s degrees of freedom."
            )
            yield Notice("automatic_df_limit", message, tuple(names))


def _set_twice(name: str) -> Refusal:
    return Refusal(f"Give {quoted(name)} only one of a df, a λ and a trace: each fixes the others.")
