"""A main effect or an interaction in a MANOVA: its groups and its discriminant functions."""

from dataclasses import dataclass
from math import asin, exp, sin, sqrt, tan

import numpy as np
from scipy.linalg import eigh
from scipy.special import fdtri

from ..arrays import Floats, Indices, Result
from ..multivariate.orientation import signs
from .design import Term
from .linear_model import LinearModel
from .term_tests import LEVEL, TermTest, term_test

_LEAST_SPARE_DF = 3
_TRACY_WIDOM_95 = 0.9793
"""The quantile that goes with `LEVEL`."""


@dataclass(frozen=True, eq=False)
class Discriminants(Result):
    """The weighted sums that a term separates best. The matrices are responses by axes."""

    roots: Floats
    """The eigenvalues of E⁻¹H."""
    weights: Floats
    """For the centred responses. They give scores of variance 1 within the groups."""
    standardised_weights: Floats
    """For responses of variance 1 within the groups."""
    structure: Floats
    """The correlations with the scores, within the groups. Each axis's largest is positive."""

    @property
    def shares(self) -> Floats:
        return np.asarray(self.roots / (self.roots.sum() or 1))

    @property
    def correlations(self) -> Floats:
        """The canonical correlations of the responses with the term."""
        return np.sqrt(self.roots / (1 + self.roots))


@dataclass(frozen=True, eq=False)
class Effect(TermTest):
    """The tests of a main effect or an interaction, with the groups that they compare."""

    discriminants: Discriminants
    critical_root: float
    """The critical value of Roy's largest root, at the significance level `LEVEL`."""
    critical_by: str
    """How that was found: "exact", "johnstone" or "simulation"."""
    labels: tuple[str, ...]
    """Those of its groups or, for an interaction, of their combinations."""
    group_of_cell: Indices
    offsets: Floats
    """Groups by responses: how far each lies from the overall mean, adjusted as the test is."""
    offset_maps: Floats
    """For each group, the map from the model's coordinates to its `offsets`."""

    @property
    def offset_variances(self) -> Floats:
        """Those of each group's `offsets`, for a response with an error variance of 1."""
        return np.asarray((self.offset_maps**2).sum(axis=1))


def effect(model: LinearModel, term: Term, basis: Floats) -> Effect:
    """Test a term of the design, given the orthonormal `basis` of what it adds to the model."""
    design = model.design
    tested = term_test(design.name(term), model, basis)
    few, many = sorted((tested.df, len(model.names)))
    critical_root, critical_by = _critical_root(few, many, model.error_df + tested.df)
    labels, group_of_cell = design.groups(term)
    maps = design.adjustment(term, basis) @ basis.T
    return Effect(
        **vars(tested),
        discriminants=_discriminants(tested.hypothesis, model.error, few, model.error_df),
        critical_root=critical_root,
        critical_by=critical_by,
        labels=labels,
        group_of_cell=group_of_cell,
        offsets=maps @ model.coordinates,
        offset_maps=maps,
    )


def _critical_root(few: int, many: int, total_df: int) -> tuple[float, str]:
    """Return the critical value of Roy's largest root, and how it was found.

    With several roots, Roy's F rejects far too often, so Johnstone's (2009) approximation is used.
    """
    if few == 1:
        return float(fdtri(many, total_df - many, 1 - LEVEL)) * many / (total_df - many), "exact"
    if total_df - many - few < _LEAST_SPARE_DF:
        return _simulated_root(few, many, total_df), "simulation"
    small, large = (2 * asin(sqrt((count - 0.5) / (total_df - 1))) for count in (few, many))
    spread = 16 / ((total_df - 1) ** 2 * sin(small + large) ** 2 * sin(small) * sin(large))
    return tan((small + large) / 2) ** 2 * exp(_TRACY_WIDOM_95 * spread ** (1 / 3)), "johnstone"


def _simulated_root(few: int, many: int, total_df: int) -> float:
    """Simulate the critical root, for when the error has too few df for the approximation."""
    draws = int(np.clip(10**7 // (few * total_df), 100, 4000))
    noise = np.random.default_rng(0).normal(size=(draws, total_df, few))
    shares = np.linalg.svd(np.linalg.qr(noise).Q[:, :many], compute_uv=False)[:, 0] ** 2
    critical = float(np.quantile(shares, 1 - LEVEL))
    return critical / (1 - critical)


def _discriminants(hypothesis: Floats, error: Floats, count: int, error_df: int) -> Discriminants:
    sizes = np.sqrt(error.diagonal())
    within = error / np.outer(sizes, sizes)
    roots, axes = eigh(hypothesis / np.outer(sizes, sizes), within)
    roots, axes = np.maximum(roots[::-1][:count], 0), axes[:, ::-1][:, :count]
    axes = axes * signs(within @ axes)
    return Discriminants(roots, axes * np.sqrt(error_df) / sizes[:, None], axes, within @ axes)
