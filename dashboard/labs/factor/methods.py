"""Factor analysis in the words of a paper."""

from ....engine.errors import counted, listed
from ....engine.factors.extraction import LEAST_EIGENVALUE
from ....engine.factors.polychoric import EMPTY_CELL, FEW_ANSWERS
from ....engine.factors.solvers import LEAST_UNIQUE, SETTLED
from ....engine.multivariate.loadings import SALIENT
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.record import dates_said, named, paragraph
from ...shared.multivariate.record import parallel_said, rotation_said
from .adequacy import measures_of
from .core import MATRICES, FactorCore
from .fit import compared

_TROUBLES = {
    "heywood_case": "The solution was improper (a Heywood case) for {}.",
    "not_converged": "The communalities of {} did not converge.",
}


def methods(lab: FactorCore) -> str:
    if lab.show == "adequacy":
        return paragraph(_matrix(lab), _adequacy(lab), _parallel(lab))
    model = [_matrix(lab), _extraction(lab), *_troubles(lab)]
    if lab.show == "fit":
        return paragraph(*model, _comparison(lab), _indices(lab))
    own = {"turn": _turning, "variance": _components, "scores": _scores, "scales": _scales}
    return paragraph(
        *model, _parallel(lab), _rotation(lab), _indices(lab), own.get(lab.show, _table)(lab)
    )


def _matrix(lab: FactorCore) -> str:
    moments, fewest = lab.moments, int(lab.moments.pairs.min())
    kind = MATRICES[
        "pearson" if (lab.show, lab.analysed) == ("adequacy", "covariance") else lab.analysed
    ]
    if lab.table.is_matrix:
        kind = kind.removeprefix("Pearson ")
        source = f", from that matrix, with a sample size of n = {lab.cases:,}"
    else:
        source = " (divisor n − 1)" * (kind == "covariances")
    return paragraph(
        f"Exploratory factor analysis was based on the {kind} of {named(lab.columns)}{source}.",
        dates_said(lab.table, lab.columns),
        _polychoric(lab) if moments.is_polychoric else "",
        f"Each pair of columns used the rows that had both (at least {fewest:,}), and tests "
        f"took the harmonic mean of these counts, {moments.n:,.1f}, as n."
        * (fewest < moments.rows.used),
        "" if moments.is_definite else _not_definite(lab),
    )


def _polychoric(lab: FactorCore) -> str:
    chosen = f"They were chosen because the median item had at most {FEW_ANSWERS} answers."
    return paragraph(
        chosen if lab.matrix == "auto" else "",
        "They were Olsson’s two-step estimates. Where empty cells would have driven one to ±1, "
        f"each such cell was given a count of {EMPTY_CELL}, times its expected count under "
        "independence if that was below 1.",
    )


def _not_definite(lab: FactorCore) -> str:
    if lab.show != "adequacy" and lab.moments.is_polychoric:
        return (
            "The matrix was not positive definite. For the extraction, its eigenvalues were "
            f"raised to at least {LEAST_EIGENVALUE}, and it was scaled back to correlations."
        )
    return "The matrix was not positive definite, and was not smoothed."


def _adequacy(lab: FactorCore) -> str:
    if isinstance(measures_of(lab), str):
        return "The Kaiser-Meyer-Olkin measure and Bartlett’s test of sphericity were undefined."
    basis = ", both on the Pearson correlations" if lab.moments.is_polychoric else ""
    return (
        "Sampling adequacy was judged by the Kaiser-Meyer-Olkin measure, overall and for each "
        f"column, and by Bartlett’s test of sphericity{basis}."
    )


def _parallel(lab: FactorCore) -> str:
    kind = MATRICES["polychoric" if lab.moments.is_polychoric else "pearson"]
    if lab.table.is_matrix:
        kind = "correlations"
    widened = (
        "Each simulated correlation was scaled to the large-sample standard error that the "
        "polychoric correlation of its two items has under independence."
    )
    return paragraph(
        f"{parallel_said(lab.parallel)} suggested {counted(lab.parallel.count, 'factor')}; it used "
        f"the {kind}, with ones on the diagonal.",
        widened if lab.moments.is_polychoric else "",
    )


def _extraction(lab: FactorCore) -> str:
    start = (
        "squared multiple correlations"
        if lab.moments.is_definite
        else "each column’s largest absolute correlation"
    )
    start += " times the variances" * (lab.matrix == "covariance")
    how = {
        "minres": f"minimum residuals (unweighted least squares), starting from {start}",
        "ml": (
            f"maximum likelihood, with each uniqueness at least {LEAST_UNIQUE} of its column’s "
            "variance"
        ),
        "iterated-principal-factor": (
            f"iterated principal axes, starting from {start}, in {lab.model.passes:,} "
            f"{'pass' if lab.model.passes == 1 else 'passes'} with a tolerance of "
            f"{format_significant(SETTLED)} of each column’s variance"
        ),
        "principal-factor": f"principal axes without iteration, with {start} as communalities",
        "principal-component": "principal components, each direction times its component’s sd",
    }[lab.method]
    were, they = ("was", "It") if lab.factors == 1 else ("were", "Together they")
    return (
        f"Then {counted(lab.factors, 'factor')} {were} extracted by {how}. {they} held "
        f"{format_percent(lab.model.loadings.common_share)} of the total variance."
    )


def _troubles(lab: FactorCore) -> list[str]:
    return [
        _TROUBLES[notice.code].format(named(notice.columns))
        for notice in lab.model.notices
        if notice.code in _TROUBLES
    ]


def _rotation(lab: FactorCore) -> str:
    if lab.plane is None:
        return "The factor was signed so that the sum of its loadings was positive."
    by_hand = lab.rotation == "manual"
    squared = "pattern coefficients" if lab.is_oblique else "loadings"
    if lab.automatic == "none":
        rotated = "The unrotated factors were"
    else:
        rotated = (
            f"The factors were rotated by {rotation_said(lab.automatic, kaiser=lab.kaiser)}. They "
            "were"
        )
    return paragraph(
        f"{rotated} ordered by their summed squared {squared}, and each was signed so that the "
        "sum of its loadings was positive.",
        f"The axes of factors {lab.across} and {lab.up} were then turned by hand, by "
        f"{format_decimal(lab.turn, 1)}° anticlockwise." * by_hand,
    )


def _indices(lab: FactorCore) -> str:
    if not (fit := lab.model.fit):
        untested = lab.method == "ml" and lab.moments.is_polychoric
        return (
            "No χ² was computed, since the test does not hold for polychoric correlations."
            * untested
        )
    if not fit.test.df:
        return "The model had no degrees of freedom left for a test."
    return (
        "Fit was judged by the likelihood-ratio χ² with Bartlett’s correction, RMSEA = "
        "√(max(χ² − df, 0) / (df (n − 1))) with a 90% interval from the noncentral χ², the "
        "Tucker-Lewis index, and BIC = χ² − df ln n."
    )


def _comparison(lab: FactorCore) -> str:
    counts = [str(count) for count in compared(lab)]
    return paragraph(
        "Residuals were the observed less the fitted correlations, and their root mean square was "
        "over the cells off the diagonal.",
        f"Models with {listed(counts)} factors were compared." * (len(counts) > 1),
    )


def _table(lab: FactorCore) -> str:
    if lab.plane is None:
        return ""
    shown = {
        "pattern": "pattern coefficients",
        "structure": (
            "structure coefficients, the "
            f"{'covariances' if lab.matrix == 'covariance' else 'correlations'} of the columns "
            "with the factors"
        ),
    }[lab.coefficients]
    return paragraph(
        f"The table gave {shown}. A factor’s sum of squares was that of pattern times structure, "
        "so that the sums added up to the common variance." * lab.is_oblique,
        "Complexity was Hofmann’s index.",
    )


def _turning(lab: FactorCore) -> str:
    normalised = lab.is_oblique or lab.kaiser
    return (
        "The varimax criterion was the variance (divisor: the number of columns) of each factor’s "
        f"squared loadings, {'with' if normalised else 'without'} Kaiser normalisation, summed "
        "over "
        "the factors. It was traced as the two plotted factors were turned at right angles"
        f"{', starting from varimax' * lab.is_oblique}."
    )


def _components(lab: FactorCore) -> str:
    return (
        "For comparison, as many principal components were taken from the same matrix, and turned "
        "to match the factors by a Procrustes rotation with the same factor correlations."
    )


def _scores(lab: FactorCore) -> str:
    is_regression = lab.scoring == "regression"
    method = "Thurstone’s regression" if is_regression else "Bartlett’s weighted least-squares"
    answers = (
        "The scores were sums of the answers as numbers. So the weights used their Pearson "
        "correlations, and each loading times the correlation of its item’s answers with the "
        "normal variable behind them."
    )
    blanks = "A row with blanks was scored from the columns that it had" + (
        "." if is_regression else ", unless the blanks more than tripled a score’s standard error."
    )
    return paragraph(
        f"Factor scores were computed from the standardised columns by {method} method.",
        answers if lab.moments.is_polychoric else "",
        "The weights used the correlations that the model implied."
        * (is_regression and not lab.moments.as_numbers().is_definite),
        blanks * lab.is_pairwise,
        "Determinacy was the correlation of each factor with its score under the model.",
    )


def _scales(lab: FactorCore) -> str:
    other = (
        "ordinal α from the polychoric" if lab.moments.is_polychoric else "standardised α from the"
    )
    omega = "Ordinal ω" if lab.moments.is_polychoric else "McDonald’s ω total"
    return (
        "Each item joined the scale of the factor with its largest standardised "
        f"{'pattern coefficient' if lab.is_oblique else 'loading'}, if that was at least {SALIENT} "
        "in size, and items with a negative loading were reversed. Cronbach’s α "
        f"was computed from the {'matrix as given' if lab.table.is_matrix else 'covariances'}, and "
        f"{other} correlations. {omega} came from one minimum-residual factor of those "
        "correlations, for scales of three items or more."
    )
