"""The factor model, before any rotation."""

from .... import engine
from ....engine import FactorModel, Moments, Notice
from ....engine.errors import counted
from ....engine.factors.extraction import LEAST_EIGENVALUE, TESTED_METHODS
from ....engine.factors.fit_indices import RMSEA_CONFIDENCE
from ....engine.factors.solvers import LEAST_UNIQUE, SETTLED
from ...core.formatting import format_percent, format_significant
from ...core.record import named, paragraph
from ...core.settings import LAST, Choice

METHODS = {
    "minres": "Minimum residual",
    "ml": "Maximum likelihood",
    "iterated-principal-factor": "Principal axis (iterated)",
    "principal-factor": "Principal axis (one step)",
    "principal-component": "Principal components",
}
SETTINGS = {
    "method": Choice(
        "Extraction",
        "The method that estimates the loadings. The first three also give a test of fit.",
        METHODS,
        refits=True,
        precedence=LAST,
    )
}
_PROBLEM_SENTENCES = {
    "heywood_case": "The solution was improper (a Heywood case) for {}.",
    "not_converged": "The communalities of {} did not converge.",
}


def standardize(matrix_kind: str) -> bool:
    return matrix_kind != "covariance"


def model(moments: Moments, factors: int, method: str, standardize: bool) -> FactorModel:
    return engine.factor_analysis(moments, factors, method, standardize=standardize)


def notices(model: FactorModel, column_notices: list[Notice]) -> list[Notice]:
    return [*model.notices, *column_notices]


def smoothing_methods(smoothing_methods: str, moments: Moments) -> str:
    if not moments.is_polychoric:
        return smoothing_methods
    return (
        "The matrix was not positive definite. For the extraction, its eigenvalues were raised to "
        f"at least {LEAST_EIGENVALUE}, and it was scaled back to correlations."
    )


def methods(
    methods: str, moments: Moments, model: FactorModel, method: str, standardize: bool
) -> str:
    start = "squared multiple correlations"
    if not moments.is_definite:
        start = "each variable’s largest absolute correlation"
    if not standardize:
        start += " multiplied by the variances"
    how = {
        "minres": f"minimum residuals (unweighted least squares), starting from {start}",
        "ml": (
            f"maximum likelihood, with each uniqueness at least {LEAST_UNIQUE} of its variable’s "
            "variance"
        ),
        "iterated-principal-factor": (
            f"iterated principal axis factoring, starting from {start}, in "
            f"{counted(model.passes, 'iteration')} with a tolerance of "
            f"{format_significant(SETTLED)} of each variable’s variance"
        ),
        "principal-factor": (
            f"principal axis factoring without iteration, with {start} as communalities"
        ),
        "principal-component": (
            "principal components, with each eigenvector multiplied by the square root of its "
            "eigenvalue"
        ),
    }[method]
    count, share = model.loadings.factors, format_percent(model.loadings.common_share)
    were, they = ("was", "It") if count == 1 else ("were", "Together they")
    return paragraph(
        methods,
        f"Then {counted(count, 'factor')} {were} extracted by {how}. {they} explained {share} of "
        "the total variance.",
        *(
            _PROBLEM_SENTENCES[n.code].format(named(n.columns))
            for n in model.notices
            if n.code in _PROBLEM_SENTENCES
        ),
    )


def extraction_note(sample_note: str, method: str, matrix_name: str) -> str:
    """The note under an exported table that no rotation changes."""
    return f"{sample_note} The method was {METHODS[method].lower()} extraction from {matrix_name}."


def why_no_test(model: FactorModel, method: str) -> str:
    """The words that follow "because" to say why a model has no test of fit."""
    if model.moments.is_polychoric:
        return "the test is not valid for polychoric correlations"
    if method not in TESTED_METHODS:
        return "this extraction method does not minimise the misfit"
    which = "fitted" if model.moments.is_definite else "observed"
    return f"the {which} correlation matrix is not positive definite"


def fit_methods(model: FactorModel, method: str, why_no_test: str) -> str:
    if not model.fit:
        return f"No χ² was computed, because {why_no_test}." if method in TESTED_METHODS else ""
    if not model.fit.test.df:
        return "The model had no degrees of freedom left for a test."
    at, square = " (evaluated at the least-squares solution)", "max(χ² / (df n) − 1 / (n − 1), 0)"
    if method == "ml":
        at, square = "", "max(χ² − df, 0) / (df (n − 1))"
    return (
        f"Fit was assessed by the likelihood-ratio χ² with Bartlett’s correction{at}, RMSEA = "
        f"√({square}) with a {RMSEA_CONFIDENCE:.0%} confidence interval "
        "from the noncentral χ², the Tucker-Lewis index, and BIC = χ² − df ln n."
    )
