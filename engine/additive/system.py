"""Penalised least squares on all the terms at once, and its REML choice of penalties."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, cholesky
from scipy.linalg.lapack import dpotri
from scipy.sparse import csr_array, hstack

from ..arrays import Floats, Indices, Mask, Result, read_only
from ..lazy import cached_property
from ..terms.banded import BandedDesign
from ..tuning import FLAT, Slopes, descend
from .dependence import Dependence
from .layout import Layout

# Added to the unit diagonal, so that terms which repeat each other can still be factored.
_ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class Products(Result):
    """The weighted sums of squares and products of the functions and a response."""

    gram: Floats
    with_y: Floats
    y_squares: float

    @staticmethod
    def of(
        layout: Layout,
        raw: BandedDesign,
        y: Floats,
        weights: Floats | None = None,
        dependence: Dependence | None = None,
    ) -> "Products":
        """With a `dependence`, they are those of generalised least squares."""
        weighted, mix = y if weights is None else weights * y, layout.mix
        plain = Products(
            layout.mixed(raw.gram(weights)), raw.sums(weighted) @ mix, float(weighted @ y)
        )
        if dependence is None:
            return plain
        sums = grouped(raw, y, np.ones(len(y)) if weights is None else weights, dependence.groups)
        return plain.correlated(layout, sums, dependence)

    @staticmethod
    def total(parts: Sequence["Products"], shares: Sequence[float]) -> "Products":
        """Those of several sets of independent rows, with each set's weights times its share."""
        pairs = list(zip(parts, shares, strict=True))
        return Products(
            np.asarray(sum(share * part.gram for part, share in pairs)),
            np.asarray(sum(share * part.with_y for part, share in pairs)),
            sum(share * part.y_squares for part, share in pairs),
        )

    def correlated(self, layout: Layout, sums: csr_array, dependence: Dependence) -> "Products":
        """From those of independent rows, and the sums that `grouped` gives."""
        shared, mix, within = dependence.shared_products(sums), layout.mix, dependence.within
        return Products(
            (self.gram - layout.mixed(shared[:-1, :-1])) / within,
            (self.with_y - shared[-1, :-1] @ mix) / within,
            float(self.y_squares - shared[-1, -1]) / within,
        )

    def of_some(self, kept: Mask) -> "Products":
        if kept.all():
            return self
        return Products(self.gram[np.ix_(kept, kept)], self.with_y[kept], self.y_squares)


def grouped(raw: BandedDesign, y: Floats, weights: Floats, groups: Indices) -> csr_array:
    """Each group's sums of the raw functions and of y, with the rows scaled to one variance."""
    root = np.sqrt(weights)
    of_y = csr_array(np.bincount(groups, root * y)[:, None])
    return csr_array(hstack([raw.group_sums(groups, root), of_y], format="csr"))


class Solution:
    """For a penalty on each function.

    A solution `like` it has the same penalties and Gram matrix, which is then not factored again.
    """

    def __init__(
        self, products: Products, penalties: Floats, like: "Solution | None" = None
    ) -> None:
        self.products, self.penalties = products, penalties
        self._factor: Floats = like._factor if like else _factored(products.gram, penalties)
        self.coefficients: Floats = read_only(cho_solve((self._factor, True), products.with_y))

    @cached_property
    def inverse(self) -> Floats:
        """Of the penalised Gram matrix: the coefficients' posterior covariance, for unit noise."""
        lower = dpotri(self._factor, lower=True)[0]
        whole: Floats = lower + lower.T
        np.fill_diagonal(whole, lower.diagonal())
        return read_only(whole)

    @property
    def df_shares(self) -> Floats:
        """What each function adds to the trace of the hat matrix."""
        return 1 - self.penalties * self.inverse.diagonal()

    @property
    def reference_df_shares(self) -> Floats:
        """The same, allowing for the smoothing bias. Their sum is mgcv's "Ref.df", for tests."""
        return 1 - self.penalties * (self.inverse**2 @ self.penalties)

    @property
    def df(self) -> float:
        return float(self.df_shares.sum())

    @property
    def misfit(self) -> float:
        """The residual sum of squares plus the penalty."""
        total = self.products.y_squares
        return max(total - float(self.coefficients @ self.products.with_y), 1e-11 * total)

    @property
    def log_determinant(self) -> float:
        return float(2 * np.log(self._factor.diagonal()).sum())

    def penalty_shares(self, rough: Mask) -> tuple[Floats, Floats]:
        """Axes of some penalised functions, and the share of one df that each loses to the penalty.

        The shares come first, as eigenvalues do.
        """
        root = np.sqrt(self.penalties[rough])
        lost, axes = np.linalg.eigh(self.inverse[np.ix_(rough, rough)] * np.outer(root, root))
        return lost.clip(1e-15, 1 - 1e-15), axes

    def move_without(self, term: Mask, coefficients: Floats) -> Floats:
        """How coefficients change when a term is dropped and the others take up what they can."""
        own = np.linalg.solve(self.inverse[np.ix_(term, term)], coefficients[term])
        return -self.inverse[:, term] @ own


def _factored(gram: Floats, penalties: Floats) -> Floats:
    penalised = gram + np.diag(penalties + _ROUNDING * gram.diagonal())
    return cholesky(penalised, lower=True, check_finite=False)


def restricted_deviance(roughness: Floats, products: Products, lams: Floats, rows: int) -> float:
    """Minus twice the restricted log-likelihood, which `reml` minimises, up to a constant."""
    return _deviance(Solution(products, lams @ roughness), rows)


def _deviance(found: Solution, rows: int) -> float:
    is_rough = found.penalties > 0
    fit = (rows - np.count_nonzero(~is_rough)) * np.log(found.misfit) if rows else found.misfit
    return float(fit + found.log_determinant - np.log(found.penalties[is_rough]).sum())


def reml(
    roughness: Floats,
    products: Products,
    bounds: Floats,
    start: Floats,
    rows: int,
    flat: float = FLAT,
) -> Floats:
    """Each λ, by restricted maximum likelihood. With `rows` 0, the noise's variance is 1.

    `roughness` is that of a `Layout`.
    """
    free = rows - int(np.count_nonzero(~roughness.any(axis=0)))

    def score(logs: Floats) -> tuple[float, Slopes]:
        each = np.exp(logs)[:, None] * roughness
        found = Solution(products, penalties := each.sum(axis=0))
        beta, misfit = found.coefficients, found.misfit
        precision = free / misfit if rows else 1.0

        def slopes() -> tuple[Floats, Floats]:
            pulls, shares = each * beta, each / np.where(penalties > 0, penalties, 1)
            rough = pulls @ beta
            gradient = precision * rough + each @ found.inverse.diagonal() - shares.sum(axis=1)
            curvature = np.diag(gradient) + shares @ shares.T - each @ found.inverse**2 @ each.T
            curvature -= 2 * precision * pulls @ found.inverse @ pulls.T
            curvature -= np.outer(rough, rough) * (precision / misfit if rows else 0)
            return gradient, curvature

        return _deviance(found, rows), slopes

    return np.exp(descend(score, np.log(start), np.log(bounds), "Choosing the smoothness", flat))
