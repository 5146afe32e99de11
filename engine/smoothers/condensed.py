"""A smoother of a large sample that is computed on its nodes, so its cost does not grow with n."""

from dataclasses import replace

from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import Notice, Refusal
from ..lazy import cached_property
from ..sample import Sample
from .at_nodes import AtNodes
from .linear import Curve, Family, Smoother


def condensed(family: Family, sample: Sample) -> "CondensedSmoother | None":
    """Return the smoother on the sample's nodes, or None if that would be inaccurate."""
    if not (family.is_continuous and sample.condensed):
        return None
    try:
        smoother = CondensedSmoother(family.bind(sample.condensed), sample)
    except Refusal:  # the rows themselves decide, and their message counts them rightly
        return None
    return smoother if smoother.at_nodes.is_accurate else None


class CondensedSmoother(Smoother[Family]):
    """Curves and sums come from the nodes. A result for each row comes from the exact smoother."""

    def __init__(self, on_nodes: Smoother[Family], sample: Sample) -> None:
        super().__init__(on_nodes.family, sample)
        self._on_nodes = on_nodes
        self.shares_work = bool(sample.runs.is_pooled.any()) or on_nodes.shares_work
        self.notices: tuple[Notice, ...] = on_nodes.notices

    @cached_property
    def at_nodes(self) -> AtNodes:
        on_nodes, sample = self._on_nodes, self.sample

        def fitted(y: Floats) -> Floats:
            return on_nodes.curve(sample.run_lines(y).at_nodes).at_values()

        return AtNodes(sample.runs, on_nodes.leverages, fitted)

    def weights(self, at: ArrayLike) -> Floats:
        return self._exact.weights(at)

    def unit_weights(self, at: Floats, places: Floats) -> Floats:
        return self._on_nodes.unit_weights(at, places)

    def weight_norms(self, at: ArrayLike) -> Floats:
        return self._on_nodes.weight_norms(at)

    def curve(self, y: Floats) -> Curve:
        curve = self._on_nodes.curve(self.sample.run_lines(y).at_nodes)
        return replace(curve, at_values=lambda: self._exact.curve(y).at_values())

    @cached_property
    def leverages(self) -> Floats:
        return self._exact.leverages

    @cached_property
    def df(self) -> float:
        return self._on_nodes.df

    @cached_property
    def variance_df(self) -> float:
        return self._on_nodes.variance_df

    @property
    def held_out(self) -> Smoother[Family]:
        return self._widened or self

    @cached_property
    def _widened(self) -> "CondensedSmoother | None":
        other = self._on_nodes.held_out
        return None if other is self._on_nodes else CondensedSmoother(other, self.sample)

    @cached_property
    def _exact(self) -> Smoother[Family]:
        return self.family.bind(self.sample)
