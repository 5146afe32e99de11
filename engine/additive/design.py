"""The terms of an additive model, prepared once for any family, noise and penalties."""

from collections.abc import Collection, Mapping

from ..arrays import Floats
from ..errors import Refusal
from ..multivariate.matrix import as_correlation, require_independent
from ..terms.banded import BandedDesign
from ..terms.bases import Basis, SplineBasis
from ..terms.inputs import Inputs
from .system import Layout, Products

KNOTS, MOST_KNOTS = 60, 1000


class Design:
    """A basis for each predictor, and its values in the rows."""

    def __init__(self, inputs: Inputs, bases: Mapping[str, Basis]) -> None:
        self.inputs, self.bases = inputs, bases
        self.layout = Layout(list(bases.values()))
        self.raw = BandedDesign([basis.in_rows for basis in self.layout.bases])
        self.products = Products.of(self.layout, self.raw, inputs.y - inputs.y.mean())
        """Without weights, and with y less its mean."""

    @staticmethod
    def of(inputs: Inputs, linear: Collection[str], knots: int) -> "Design":
        """Numbers get a spline, unless they are named in `linear` or have two values."""
        if knots not in range(3, MOST_KNOTS + 1):
            raise Refusal(f"knots must be a whole number from 3 to {MOST_KNOTS:,}, not {knots}.")
        straight = [inputs[name] for name in linear]
        bases = {
            name: Basis(each)
            if each.labels or each in straight or len(each.distinct[0]) < 3
            else SplineBasis(each, knots)
            for name, each in inputs.predictors.items()
        }
        design = Design(inputs, bases)
        design._require_determined()
        return design

    def stiffened(self, name: str, stiffness: Floats) -> "Design":
        """The same, where a smooth term's penalty has a weight that is given at each row."""
        basis = self.bases[name]
        assert isinstance(basis, SplineBasis)
        stiffened = SplineBasis(basis.variable, basis.most_knots, stiffness)
        return Design(self.inputs, {**self.bases, name: stiffened})

    def _require_determined(self) -> None:
        straight = (self.layout.roughness == 0) & (self.layout.term_of >= 0)
        if self.inputs.n < (needed := int(straight.sum()) + 3):
            raise Refusal(
                f"These predictors need at least {needed} complete rows, and there are "
                f"{self.inputs.n}. Add rows, or choose fewer."
            )
        names = [list(self.bases)[term] for term in self.layout.term_of[straight]]
        require_independent(as_correlation(self.products.of_some(straight).gram), names)
