"""The terms of an additive model, prepared once for any family, noise and penalties."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..errors import Refusal
from ..multivariate.matrix import as_correlation, require_independent
from ..terms.banded import BandedDesign
from ..terms.inputs import Inputs
from ..terms.term import TermBasis
from .layout import Layout
from .system import Products


class Design:
    """The basis of each term, and its values in the rows."""

    def __init__(self, inputs: Inputs, bases: Mapping[str, TermBasis]) -> None:
        self.inputs, self.bases, self.layout = inputs, bases, Layout(bases)
        self.raw = BandedDesign([basis.in_rows for basis in bases.values()])
        weights = inputs.sizes.weights
        self.mean = float(np.average(inputs.y, weights=weights))
        self.products = Products.of(self.layout, self.raw, inputs.y - self.mean, weights)
        """Under the rows' own weights, and with y less its mean."""
        self._require_determined()

    def stiffened(self, name: str, stiffness: Floats) -> "Design":
        """The same, where a smooth term's penalty has a weight that is given at each row."""
        return Design(self.inputs, {**self.bases, name: self.bases[name].stiffened(stiffness)})

    def term_points(self, name: str, points: Floats) -> Floats:
        """The columns that a term reads, from points in the form of `Inputs.matrix`."""
        names = list(self.inputs.predictors)
        columns = [names.index(each.name) for each in self.bases[name].variables]
        return points[:, columns if len(columns) > 1 else columns[0]]

    def raw_at(self, points: Floats) -> BandedDesign:
        bases = self.bases.items()
        return BandedDesign([basis.raw(self.term_points(name, points)) for name, basis in bases])

    def _require_determined(self) -> None:
        free = ~self.layout.is_rough
        if self.inputs.n < (needed := int(free.sum()) + 2):
            raise Refusal(
                f"These predictors need at least {needed} complete rows, and there are "
                f"{self.inputs.n}. Add rows, or choose fewer predictors."
            )
        names = [list(self.bases)[term] for term in self.layout.term_of[free][1:]]
        gram = self.products.of_some(free).gram
        centred = gram[1:, 1:] - np.outer(gram[0, 1:], gram[0, 1:]) / gram[0, 0]
        require_independent(as_correlation(centred), names)
