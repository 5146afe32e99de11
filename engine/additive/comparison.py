"""Comparing two additive fits of the same observations."""

from dataclasses import dataclass
from math import inf, isfinite

import numpy as np

from ..errors import Refusal
from ..multivariate.significance import FTest
from ..terms.combined import SurfaceBasis
from ..terms.term import TermBasis
from .fit import AdditiveFit

# Penalised fits whose df differ by less than this have no test.
_LEAST_EXTRA_DF = 0.5
_WIDER_KINDS = {
    "linear": ("smooth", "categorical"),
    "cyclic": ("smooth", "categorical"),
    "smooth": ("categorical",),
}


@dataclass(frozen=True)
class ModelComparison:
    """A fit's values less those of another."""

    df: float
    deviance: float
    aic: float
    test: FTest | None
    """That the simpler fit is enough. It exists only where that fit is part of the other."""


def compare_fits(fit: AdditiveFit, other: AdditiveFit) -> ModelComparison:
    """Compare by AIC, and by an approximate analysis of deviance where one holds the other."""
    if not np.array_equal(fit.inputs.y, other.inputs.y):
        raise Refusal(
            f"The two models do not have the same observations ({fit.inputs.n:,} and "
            f"{other.inputs.n:,}) and response, so they cannot be compared. Leave out the rows "
            "that have a blank in any predictor of either."
        )
    smaller, larger = sorted((fit, other), key=lambda each: each.df)
    test = _nested_test(smaller, larger) if _is_within(smaller, larger) else None
    return ModelComparison(
        fit.df - other.df, fit.deviance - other.deviance, fit.aic - other.aic, test
    )


def _is_within(smaller: AdditiveFit, larger: AdditiveFit) -> bool:
    def assumed(fit: AdditiveFit) -> object:
        return type(fit.distribution), fit.noise.kind, fit.inputs.sizes.names

    has_terms = all(
        any(_can_take_its_shape(other, term) for other in larger.bases.values())
        for term in smaller.bases.values()
    )
    is_larger = larger.df - smaller.df >= _LEAST_EXTRA_DF
    return has_terms and is_larger and assumed(smaller) == assumed(larger)


def _can_take_its_shape(term: TermBasis, other: TermBasis) -> bool:
    """Whether a term reads all the predictors of another, and is at least as flexible in each."""
    own = _kinds(term)
    return all(
        own.get(name) in (kind, *_WIDER_KINDS.get(kind, ())) for name, kind in _kinds(other).items()
    )


def _kinds(term: TermBasis) -> dict[str, str]:
    """The kind of function that a term has of each of its predictors."""
    if isinstance(term, SurfaceBasis):
        return {each.variable.name: each.kind for each in term.margins}
    return {term.variable.name: term.kind} | ({term.group.name: "group"} if term.group else {})


def _nested_test(smaller: AdditiveFit, larger: AdditiveFit) -> FTest | None:
    df = float(
        larger.solution.reference_df_shares.sum() - smaller.solution.reference_df_shares.sum()
    )
    if larger.noise.kind == "constant" and larger.scoring.has_dispersion:
        gain = (smaller.deviance - larger.deviance) / larger.uncertainty.dispersion
        left = larger.uncertainty.df
    else:
        gain, left = 2 * (larger.log_likelihood - smaller.log_likelihood), inf
    has_test = isfinite(gain) and df >= _LEAST_EXTRA_DF
    return FTest(gain, gain / df, df, left) if has_test else None
