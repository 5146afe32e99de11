"""Principal components of repeated samples from a known normal population.

The large-sample theory expands each statistic around the population's matrix. For a covariance
matrix it gives Anderson's (1963) variances and Lawley's (1956) bias of the eigenvalues.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices, Mask, Result
from ..errors import Refusal, counted
from ..multivariate.orientation import signs
from ..multivariate.truths import FactorStructure
from ..progress import tracked
from .estimates import RepeatedEstimates

SEPARATION = 3
"""The theory is used for an eigenvalue that is this many standard errors from every other."""
_TIED = 1e-9


def numbered_covariances(
    truth: FactorStructure,
    n: int,
    noise: float,
    columns: Sequence[int],
    seed: int,
    numbers: Sequence[int],
) -> Floats:
    """Draw a sample for each number, and return the covariance matrices of some of the columns."""
    samples = (truth.draw(n, noise, seed, k) for k in tracked(numbers, "Drawing the samples"))
    return np.array([np.cov(sample[:, list(columns)], rowvar=False) for sample in samples])


@dataclass(frozen=True, eq=False)
class Components(Result):
    """The principal components of one matrix, or of several along a first axis.

    They are in falling order of eigenvalue, and each eigenvector's largest entry is positive.
    """

    eigenvalues: Floats
    directions: Floats
    """Unit vectors: variables by components."""
    sds: Floats
    """The standard deviations of the variables, on the analysed scale."""

    @property
    def loadings(self) -> Floats:
        """The correlation of each variable with each component."""
        return self.directions * np.sqrt(self.eigenvalues)[..., None, :] / self.sds[..., None]

    def require(self, component: int) -> None:
        """Refuse a component, counted from 1, that does not exist."""
        if component not in range(1, (count := self.eigenvalues.shape[-1]) + 1):
            raise Refusal(
                f"These data have {counted(count, 'component')}, not {component}. Choose an "
                "earlier component, or more variables."
            )


def components_of(covariances: Floats, *, standardize: bool) -> Components:
    """Return the principal components of a covariance matrix, or of each in a stack of them."""
    sds = np.sqrt(np.diagonal(covariances, axis1=-2, axis2=-1))
    if standardize:
        covariances, sds = covariances / sds[..., None] / sds[..., None, :], np.ones_like(sds)
    values, vectors = np.linalg.eigh(covariances)
    vectors = vectors[..., ::-1]
    flips = [signs(each) for each in vectors.reshape(-1, *vectors.shape[-2:])]
    directions = vectors * np.reshape(flips, values.shape)[..., None, :]
    return Components(np.maximum(values[..., ::-1], 0), directions, sds)


@dataclass(frozen=True, eq=False)
class RepeatedComponent(Result):
    """The component that has one place in the order of eigenvalues, in each of several samples."""

    loadings: RepeatedEstimates
    is_reversed: Mask
    """Whether each sample's eigenvector, as PCA signs it, points away from the population's."""
    nearest: Indices
    """The population's component, counted from 1, to which it is closest in each sample."""


def repeated_component(
    samples: Components, population: Components, component: int, *, match_signs: bool = True
) -> RepeatedComponent:
    """Compare one component, counted from 1, of each sample with the population's components."""
    population.require(component)
    cosines = samples.directions[:, :, component - 1] @ population.directions
    is_reversed = cosines[:, component - 1] < 0
    flips = np.where(is_reversed & match_signs, -1, 1)
    loadings = RepeatedEstimates(samples.loadings[:, :, component - 1] * flips[:, None])
    return RepeatedComponent(loadings, is_reversed, np.abs(cosines).argmax(axis=1) + 1)


@dataclass(frozen=True, eq=False)
class ComponentTheory(Result):
    """What large-sample theory gives for samples of one size from a normal population.

    The theory needs an eigenvalue that is well apart from the others. For any other it has NaN.
    """

    population: Components
    is_tied: Mask
    """Whether an eigenvalue equals another, so that the population's eigenvector is not unique."""
    eigenvalue_means: Floats
    eigenvalue_sds: Floats
    loading_sds: Floats
    """Variables by components."""

    @property
    def unique_loadings(self) -> Floats:
        """The population's loadings, with NaN for a component whose eigenvalue is tied."""
        return np.where(self.is_tied, np.nan, self.population.loadings)


def component_theory(covariance: Floats, n: int, *, standardize: bool) -> ComponentTheory:
    """Return the means and standard deviations of PCA's results, to the order 1 / n."""
    population = components_of(covariance, standardize=standardize)
    values, vectors, size = population.eigenvalues, population.directions, len(covariance)
    matrix = vectors * values @ vectors.T
    errors = _error_covariance(matrix, standardize) / (n - 1)

    def variances(gradients: Floats) -> Floats:
        """The variance of each linear function of the errors in the matrix."""
        flat = gradients.reshape(*gradients.shape[:-2], size * size)
        return np.maximum((flat @ errors * flat).sum(axis=-1), 0)

    gaps = values[:, None] - values
    is_apart = np.abs(gaps) > _TIED * values[0]
    inverse_gaps = np.divide(1, gaps, out=np.zeros_like(gaps), where=is_apart)
    # Entry (k, m) is the gradient of v_k' M v_m, for the analysed matrix M.
    products = np.einsum("ak,bm->kmab", vectors, vectors)
    of_values, mixing = np.einsum("kkab->kab", products), variances(products)
    means = values + (mixing * inverse_gaps).sum(axis=1)
    if standardize:  # a sample correlation is biased towards 0
        means -= (of_values * matrix * (1 - matrix**2)).sum(axis=(1, 2)) / (2 * (n - 1))

    roots, sds = np.sqrt(np.maximum(values, _TIED * values[0])), population.sds
    of_loadings = np.einsum("jm,km,kmab->jkab", vectors, inverse_gaps * roots[:, None], products)
    of_loadings += np.einsum("jk,kab->jkab", vectors / (2 * roots), of_values)
    own = np.arange(size)
    of_loadings[own, :, own, own] -= vectors * roots / (2 * sds[:, None] ** 2)
    loading_sds = np.sqrt(variances(of_loadings)) / sds[:, None]

    # The standard error of a difference is about twice that of v_k' M v_m, which mixes the two.
    is_clear = (np.abs(gaps) > SEPARATION * 2 * np.sqrt(mixing)) & is_apart | np.eye(
        size, dtype=bool
    )
    applies = np.where(is_clear.all(axis=1), 1, np.nan)
    return ComponentTheory(
        population,
        is_apart.sum(axis=1) < size - 1,
        means * applies,
        np.sqrt(mixing.diagonal()) * applies,
        loading_sds * applies,
    )


def _error_covariance(matrix: Floats, is_correlation: bool) -> Floats:
    """Return n - 1 times the covariance of a sample matrix's entries, taken row by row."""
    size = len(matrix)
    wishart = np.einsum("ac,bd->abcd", matrix, matrix) + np.einsum("ad,bc->abcd", matrix, matrix)
    wishart = wishart.reshape(size * size, -1)
    if not is_correlation:
        return np.asarray(wishart)
    # To the first order, r_ab changes by ds_ab - r_ab (ds_aa + ds_bb) / 2.
    changes = np.eye(size * size).reshape(size, size, -1)
    of_variances = np.einsum("aai->ai", changes)
    changes = changes - matrix[..., None] * (of_variances[:, None] + of_variances) / 2
    jacobian = changes.reshape(size * size, -1)
    return np.asarray(jacobian @ wishart @ jacobian.T)
