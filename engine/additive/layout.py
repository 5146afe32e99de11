"""Where each term's functions and penalties lie among those of the whole model."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from ..arrays import Floats, Mask
from ..terms.term import TermBasis


@dataclass(frozen=True, eq=False)
class Part:
    """A term, or one group's curve in it. It has its own degrees of freedom and its own test."""

    name: str
    """That of the term."""
    label: str
    """That of the group, or nothing."""
    basis: TermBasis
    functions: Mask
    lams: Mask
    """Its places among the model's λ."""


class Layout:
    """The intercept, and then each term's functions."""

    def __init__(self, bases: Mapping[str, TermBasis]) -> None:
        self.bases = list(bases.values())
        self.mix: Floats = block_diag(np.eye(1), *[basis.mix for basis in self.bases])
        self.roughness: Floats = block_diag(np.empty((0, 1)), *[b.penalties for b in self.bases])
        """Each λ by the functions. A function's penalty is its column times the λ."""
        self.is_rough: Mask = self.roughness.sum(axis=0) > 0
        self.term_of = np.repeat(np.arange(-1, len(bases)), [1, *(b.size for b in self.bases)])
        self.members = {name: self.term_of == k for k, name in enumerate(bases)}
        """The functions of each term."""
        self.lams_of = {name: self._lams_of(own) for name, own in self.members.items()}
        self.parts = [
            self._part(name, label, basis, own)
            for name, basis in bases.items()
            for label, own in basis.parts.items()
        ]

    def mixed(self, matrix: Floats) -> Floats:
        """Return mix' @ matrix @ mix, without the many products of the zeros in `mix`."""
        mixes = [np.eye(1), *(basis.mix for basis in self.bases)]
        edges = np.cumsum([len(mix) for mix in mixes[:-1]])
        for _ in range(2):
            parts = zip(np.split(matrix, edges), mixes, strict=True)
            matrix = np.vstack([mix.T @ part for part, mix in parts]).T
        return matrix

    def penalties(self, lams: Floats) -> Floats:
        return lams @ self.roughness

    def _lams_of(self, functions: Mask) -> Mask:
        return self.roughness @ functions > 0

    def _part(self, name: str, label: str, basis: TermBasis, own: Mask) -> Part:
        functions = self.members[name].copy()
        functions[self.members[name]] = own
        return Part(name, label, basis, functions, self._lams_of(functions))
