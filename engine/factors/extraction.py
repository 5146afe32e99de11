"""Common factors, before any rotation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import floor, isnan, sqrt

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result
from ..errors import Notice, Refusal, counted, listed, quoted, require_choice
from ..multivariate.loadings import SALIENT, Loadings
from ..multivariate.matrix import DEPENDENT, as_correlation, picked
from ..multivariate.moments import Moments
from ..multivariate.parallel import ParallelAnalysis
from ..rows import RowsUsed
from ..summaries import facts, summary
from . import solvers
from .adequacy import CONTRADICTORY, adequacy, remedy, require_definite
from .fit_indices import FitIndices, discrepancy, fit_indices
from .scores import factor_scores

METHODS = ("minres", "ml", "iterated-principal-factor", "principal-factor", "principal-component")
TESTED_METHODS = ("minres", "ml", "iterated-principal-factor")
"""The methods that fit the model by a criterion, so that their misfit can be tested."""
LEAST_EIGENVALUE = 0.01
"""The smallest eigenvalue that a smoothed polychoric matrix may have."""
_MOST_VARIANCE_RATIO = 10_000


@dataclass(frozen=True, eq=False)
class FactorModel(Result):
    """The result of a factor analysis."""

    loadings: Loadings
    """After the `rotation`."""
    trace: Floats
    """The standardised communalities at the start and after each iteration, one row for each."""
    residuals: Floats
    """The correlations less those that the model implies."""
    fit: FitIndices | None
    """The test of fit, for `TESTED_METHODS` on Pearson correlations that are positive definite."""
    rows: RowsUsed
    notices: tuple[Notice, ...]
    moments: Moments
    """The correlations that were analysed."""
    method: str
    rotation: str = "none"
    parallel: ParallelAnalysis | None = None
    """The parallel analysis, if it chose the number of factors."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.loadings.names

    def scores(self, data: ArrayLike, method: str = "regression") -> Floats:
        """Estimate the factors in each row used. `data` must be the table that was analysed."""
        return factor_scores(data, self.moments, self.loadings, method).values

    def __str__(self) -> str:
        factors = str(self.loadings.factors)
        if self.parallel:
            factors += f" (parallel analysis finds {self.parallel.count})"
        kind = "polychoric" if self.moments.is_polychoric else "Pearson"
        is_standardized = bool((self.loadings.variances == 1).all())
        about = {
            "Observations": self.rows,
            "Matrix": f"{kind} {'correlations' if is_standardized else 'covariances'}",
            "Extraction": self.method,
            "Rotation": self.rotation,
            "Factors": factors,
            "RMS residual": f"{self.rms_residual:.3f}",
        }
        if (fit := self.fit) and fit.test.df:
            about["Test of fit"] = fit.test.described()
            about["Fit indices"] = f"RMSEA {fit.rmsea:.3f}, TLI {fit.tli:.3f}, BIC {fit.bic:.1f}"
        return summary(facts("Factor analysis", about), str(self.loadings), notices=self.notices)

    @property
    def passes(self) -> int:
        return len(self.trace) - 1

    @property
    def changes(self) -> Floats:
        """The largest change of a communality in each iteration, as a share of its variance."""
        return np.asarray(np.abs(np.diff(self.trace, axis=0)).max(axis=1))

    @property
    def rms_residual(self) -> float:
        count = len(self.residuals)
        return sqrt((self.residuals**2).sum() / (count * (count - 1)))

    @property
    def worst_pair(self) -> tuple[int, int]:
        """The two columns whose correlation is fitted worst."""
        first, second = divmod(int(np.abs(self.residuals).round(12).argmax()), len(self.residuals))
        return first, second


def max_factors(columns: int) -> int:
    """The most factors that leave no more parameters than correlations (Ledermann's bound)."""
    return floor((2 * columns + 1 - sqrt(8 * columns + 1)) / 2 + 1e-9)


def extract_factors(
    moments: Moments, factors: int, method: str = "minres", *, standardize: bool = True
) -> FactorModel:
    """Extract factors from correlations, or from covariances, by one of `METHODS`.

    The searches start from the communalities s_ii - 1 / (S⁻¹)_ii. Minres and the iterated
    principal factor have the same solution; minres gets there sooner.
    """
    require_choice("method", method, METHODS)
    given = moments
    if moments.is_polychoric and not moments.is_definite:
        moments = _smoothed(moments)
    names, notices = moments.names, list(moments.notices)
    _require_identified(len(names), factors)
    matrix = moments.correlation
    variances = np.ones(len(names)) if standardize else moments.covariance.diagonal().copy()
    sds = np.sqrt(variances)
    if not standardize:
        matrix = matrix * np.outer(sds, sds) if moments.is_polychoric else moments.covariance

    if method in ("minres", "iterated-principal-factor"):
        _require_similar_variances(variances, names)
    if method == "ml":
        require_definite(moments, "maximum likelihood is")
    shares = np.ones(len(names)) if method == "principal-component" else _starting_shares(moments)
    if not moments.is_definite and moments.eigenvalues[-1] < -DEPENDENT:
        notices.append(Notice("not_positive_definite", f"{CONTRADICTORY}. {remedy(moments)}"))
    if method == "ml":  # it follows the units exactly, so the correlations serve for both
        solution = solvers.maximum_likelihood(moments.correlation, factors, shares)
    elif method == "minres":
        solution = solvers.least_squares(matrix, factors, shares * variances)
    else:
        passes = solvers.MOST_PASSES if method == "iterated-principal-factor" else 1
        solution = solvers.principal_axes(matrix, factors, shares * variances, passes)

    found = solution.loadings * (sds[:, None] if method == "ml" else 1)
    loadings = Loadings(names, found, variances).arranged()
    _require_all_found(loadings)
    if method != "principal-component":
        notices[:0] = _convergence_notices(solution, names)
    residuals = matrix - loadings.fitted
    fit = _fit(moments, loadings, method, solution)
    return FactorModel(
        loadings,
        solution.trace,
        residuals / np.outer(sds, sds),
        fit,
        moments.rows,
        tuple(notices),
        given,
        method,
    )


def _fit(
    moments: Moments, loadings: Loadings, method: str, solution: solvers.Solution
) -> FitIndices | None:
    """As in psych, least squares is judged by the likelihood's discrepancy at its own solution."""
    if method not in TESTED_METHODS or not moments.is_definite:
        return None
    if not (null := adequacy(moments).sphericity):
        return None
    misfit = solution.objective
    if method != "ml":
        misfit = discrepancy(moments.correlation, loadings.standardised.fitted)
    if isnan(misfit):
        return None
    return fit_indices(misfit, moments.n, len(loadings.names), loadings.factors, null, method)


def weak_factor_notices(loadings: Loadings, titles: Sequence[str] = ()) -> list[Notice]:
    """Name the rotated factors on which fewer than two columns load, a sign of too many."""
    salient = np.abs(loadings.standardised.matrix) >= SALIENT
    if loadings.factors == 1 or not (thin := np.flatnonzero(salient.sum(axis=0) < 2)).size:
        return []
    alone = picked(loadings.names, salient[:, thin].sum(axis=1) > 0)
    which = listed([titles[k] if titles else f"F{k + 1}" for k in thin.tolist()])
    message = (
        "There are probably too many factors: no variable "
        f"{f'except {quoted(*alone)} ' if alone else ''}has a loading of {SALIENT} or more on "
        f"{which}. Try fewer factors."
    )
    return [Notice("too_many_factors", message, alone)]


def _require_identified(columns: int, factors: int) -> None:
    most = max_factors(columns)
    if most < 1:
        raise Refusal(
            "Factor analysis needs at least three columns of numbers. Choose more variables, or "
            "other data."
        )
    if factors not in range(1, most + 1):
        raise Refusal(
            f"{columns} variables can identify at most {counted(most, 'factor')}, not {factors}. "
            "Choose fewer factors, or more variables."
        )


def _require_similar_variances(variances: Floats, names: tuple[str, ...]) -> None:
    """Refuse variances so unequal that least squares would ignore the smaller ones."""
    if variances.max() > _MOST_VARIANCE_RATIO * variances.min():
        raise Refusal(
            f"{quoted(names[variances.argmax()])} has over {_MOST_VARIANCE_RATIO:,} times the "
            f"variance of {quoted(names[variances.argmin()])}, so this extraction method cannot "
            "fit both. Analyse correlations, or use maximum likelihood."
        )


def _require_all_found(loadings: Loadings) -> None:
    found = int(np.count_nonzero(loadings.standardised.sums_of_squares > DEPENDENT))
    if not found:
        raise Refusal(
            "These variables do not correlate, so they have no common factor. Choose other "
            "variables."
        )
    if found < loadings.factors:
        raise Refusal(
            f"These variables share enough variance for {counted(found, 'factor')}, not "
            f"{loadings.factors}. Choose fewer factors, or variables that are more closely related."
        )


def _smoothed(moments: Moments) -> Moments:
    """Make the correlations positive definite, by raising their smallest eigenvalues."""
    spectrum, axes = np.linalg.eigh(moments.correlation)
    correlation = as_correlation(axes * np.maximum(spectrum, LEAST_EIGENVALUE) @ axes.T)
    message = (
        "The polychoric correlation matrix was not positive definite, so it was smoothed before "
        "the extraction. This is common when some response categories are rare."
    )
    notices = (*moments.notices, Notice("smoothed", message))
    return replace(moments, correlation=correlation, notices=notices)


def _starting_shares(moments: Moments) -> Floats:
    """Each column's R² on the others or, where there is none, its largest correlation."""
    moments.require_full_rank()
    if moments.is_definite:
        return np.asarray(1 - 1 / np.linalg.inv(moments.correlation).diagonal())
    return np.asarray(np.abs(moments.correlation - np.eye(len(moments.names))).max(axis=1))


def _convergence_notices(solution: solvers.Solution, names: tuple[str, ...]) -> list[Notice]:
    notices = []
    if heywood := picked(names, solution.on_floor):
        message = (
            f"Heywood case: the estimated uniqueness of {quoted(*heywood)} is zero, or at its "
            "lower limit. Do not trust this solution. Try other variables, or another number of "
            "factors."
        )
        notices.append(Notice("heywood_case", message, heywood))
    if unsettled := picked(names, solution.unsettled):
        message = (
            f"The communalities of {quoted(*unsettled)} did not converge in "
            f"{len(solution.trace) - 1:,} iterations, so the loadings are approximate."
        )
        notices.append(Notice("not_converged", message, unsettled))
    return notices
