"""The additive model: y is a constant, plus a function of each predictor, plus noise."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np

from ..errors import MOST_NAMES, Notice, Refusal, listed, quoted, require_positive
from ..lazy import cached_property
from ..multivariate.matrix import as_correlation, require_independent
from .banded import Bands
from .bases import Basis, SplineBasis
from .fit import AdditiveFit
from .inputs import Inputs
from .scoring import Scoring, separation
from .system import Layout, Products, Solution, reml

KNOTS, MOST_KNOTS, MOST_AUTOMATIC_DF = 60, 1000, 25
_FEW_VALUES, _STARTING_DF, _LINE_DF = 10, 5, 2.001
_MOST_ROUNDS = 25


class Additive:
    """The terms of a model, prepared once for any penalties.

    It minimises the residual sum of squares, or for a two-valued response the binomial deviance,
    plus each smooth term's λ times the integral of f''². Numbers get a smooth term, unless they are
    named in `linear` or have two values. Such a term has a knot at each distinct value, up to
    `knots` of them.
    """

    def __init__(self, inputs: Inputs, linear: Collection[str] = (), knots: int = KNOTS) -> None:
        if knots not in range(3, MOST_KNOTS + 1):
            raise Refusal(f"knots must be a whole number from 3 to {MOST_KNOTS:,}, not {knots}.")
        straight = [inputs[name] for name in linear]
        self.inputs, self.bases = (
            inputs,
            {
                name: Basis(each)
                if each.labels or each in straight or len(each.distinct[0]) < 3
                else SplineBasis(each, knots)
                for name, each in inputs.predictors.items()
            },
        )
        self.layout = layout = Layout(list(self.bases.values()))
        self.raw, y = Bands([basis.in_rows for basis in layout.bases]), inputs.y
        self.level = 0.0 if inputs.event else float(y.mean())
        """Taken off y, to spare a large offset's digits."""
        self.products = Products.of(layout, self.raw, y - self.level)
        self.weight = float(y.var()) if inputs.event else 1.0
        """That of a row in the model without terms. A term's own df is taken at it."""
        self.scoring = Scoring(layout, self.raw, y) if inputs.event else None
        self._require_determined()

    def df_of(self, name: str, lam: float) -> float:
        """The trace of the term's own smoother, its constant included: a line has 2."""
        return self.bases[name].df(lam / self.weight)

    def lam_for(self, name: str, df: float) -> float:
        """A df that the term's values cannot carry gets the nearest that they can."""
        if not df >= 2:
            raise Refusal(f"The df of {quoted(name)} must be at least 2, a line, not {df:g}.")
        return self._smooth(name).lam_for(df) * self.weight

    @cached_property
    def automatic(self) -> Mapping[str, float]:
        """Each smooth term's λ by REML, chosen for all together, up to 25 df."""
        start, *bounds = (
            np.array(
                [
                    self.lam_for(name, df) if b.kind == "smooth" else 1
                    for name, b in self.bases.items()
                ]
            )
            for df in (_STARTING_DF, MOST_AUTOMATIC_DF, _LINE_DF)
        )
        limits = np.array(bounds)
        limits[0] = np.maximum(limits[0], [self._nearly_free(name) for name in self.bases])
        if not self.scoring:
            lams = reml(self.layout, self.products, limits, start, self.inputs.n)
        else:
            # Each round chooses for the working model of the round before.
            lams, found = start.clip(*limits), None
            for _ in range(_MOST_ROUNDS):
                found = self.scoring.solve(self.layout.penalties(lams), found)
                before, lams = lams, reml(self.layout, found.products, limits, lams, rows=0)
                if np.abs(np.log(lams / before)).max() < 0.01:
                    break
        return {n: float(lam) for n, lam in zip(self.bases, lams, strict=True) if self.is_smooth(n)}

    def is_smooth(self, name: str) -> bool:
        return self.bases[name].kind == "smooth"

    def fit(
        self, *, df: Mapping[str, float] | None = None, lam: Mapping[str, float] | None = None
    ) -> AdditiveFit:
        """With a df or a λ for any of the smooth terms. The others keep their `automatic` λ."""
        df, given = df or {}, dict(lam or {})
        if both := [name for name in df if name in given]:
            raise Refusal(f"Give {quoted(*both)} either a df or a λ: each fixes the other.")
        for name, value in given.items():
            require_positive(f"The λ of {quoted(name)}", value)
            given[name] = min(max(value, self.lam_for(name, np.inf)), self.lam_for(name, 2))
        given |= {name: self.lam_for(name, value) for name, value in df.items()}
        lams = {n: given.get(n) or self.automatic[n] for n in self.bases if self.is_smooth(n)}
        penalties = self.layout.penalties(np.array([lams.get(name, 0) for name in self.bases]))
        found = (
            self.scoring.solve(penalties) if self.scoring else Solution(self.products, penalties)
        )
        if self.inputs.n - found.df < 1:
            raise Refusal(
                f"These terms have as many degrees of freedom as there are rows, {self.inputs.n}. "
                "Lower their df, or choose fewer predictors."
            )
        notices = [*self.inputs.notices, *self._capped(df)]
        if self.scoring:
            notices[:0] = separation(self.inputs, self.scoring, found)
        return AdditiveFit(self, lams, found, tuple(notices))

    def _smooth(self, name: str) -> SplineBasis:
        if not isinstance(basis := self.bases[self.inputs[name].name], SplineBasis):
            raise Refusal(f"{quoted(name)} has a {basis.kind} term, which takes no df or λ.")
        return basis

    def _nearly_free(self, name: str) -> float:
        """The λ that leaves a hundredth of a df unused, or a few rows for the noise."""
        if not self.is_smooth(name):
            return 1
        spare = (self.inputs.n - np.count_nonzero(self.layout.roughness == 0)) / len(self.bases)
        return self.lam_for(name, min(self.bases[name].size + 0.99, 2 + spare / 2))

    def _capped(self, df: Mapping[str, float]) -> Iterator[Notice]:
        most = {name: b.size + 1 for name, b in self.bases.items() if self.is_smooth(name)}
        if few := [n for n, size in most.items() if size < _FEW_VALUES or df.get(n, 0) > size]:
            named = [f"{quoted(name)} at {most[name]}" for name in few[:MOST_NAMES]]
            rest = [f"{len(few) - MOST_NAMES} more"] if few[MOST_NAMES:] else []
            limits = listed([*named, *rest])
            message = f"A term’s df is capped by its distinct values, or knots: {limits}."
            yield Notice("df_capped", message, tuple(few))

    def _require_determined(self) -> None:
        straight = (self.layout.roughness == 0) & (self.layout.term_of >= 0)
        if self.inputs.n < (needed := int(straight.sum()) + 3):
            raise Refusal(
                f"These predictors need at least {needed} complete rows, and there are "
                f"{self.inputs.n}. Add rows, or choose fewer."
            )
        names = [list(self.bases)[term] for term in self.layout.term_of[straight]]
        require_independent(as_correlation(self.products.of_some(straight).gram), names)
