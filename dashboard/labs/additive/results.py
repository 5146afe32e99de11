"""The terms and the mean curve of the fit, and the numbers that `smoothlab run` prints."""

from collections.abc import Mapping, Sequence

from ....datasets import Table
from ....datasets.term_reports import places, term_reports
from ....engine import Additive, AdditiveFit, Inputs, NegativeBinomial
from ....engine.arrays import Floats
from ....engine.demos import KnownSurface
from ....engine.results import Coefficient, TermCurve
from ....engine.terms.grids import term_grid
from ...core.graph import Variant, switch
from ...core.record import Results

CURVE_POINTS, SURFACE_POINTS = 120, 40
Curves = dict[str, TermCurve]


def grids(inputs: Inputs, far: bool) -> dict[str, Floats]:
    return {name: each.grid(CURVE_POINTS, whole=far) for name, each in inputs.predictors.items()}


def term_grids(model: Additive, far: bool) -> dict[str, Floats]:
    return {
        name: term_grid(
            basis, SURFACE_POINTS if basis.kind == "surface" else CURVE_POINTS, whole=far
        )
        for name, basis in model.bases.items()
    }


def term_curves(fit: AdditiveFit, term_grids: Mapping[str, Floats]) -> Curves:
    return {name: fit.term_at(name, at) for name, at in term_grids.items()}


def curve_term(columns: Sequence[str]) -> str:
    return columns[0]


def curve(fit: AdditiveFit, curve_term: str) -> TermCurve:
    """The mean response along one predictor, with the others at their usual values."""
    return fit.curve(curve_term, fit.inputs[curve_term].covering_grid(CURVE_POINTS))


def coefficients(fit: AdditiveFit, reference_levels: Mapping[str, str]) -> list[Coefficient]:
    return fit.coefficients(reference_levels)


def estimates(
    table: Table, fit: AdditiveFit, term_curves: Curves, coefficients: Sequence[Coefficient]
) -> Results:
    return term_reports(table, fit, term_curves, coefficients)


def is_simulated(table: Table, y: str, columns: Sequence[str], grouped: Mapping[str, str]) -> bool:
    """Whether the model is of a simulated response, the last column, on all its predictors."""
    is_whole = [*table.columns][-1:] == [y] and {*table.columns} == {y, *columns}
    return isinstance(table.truth, KnownSurface) and is_whole and not grouped


@switch
def truth(is_simulated: bool) -> Variant:
    return _known_truth if is_simulated else _no_truth


def _known_truth(table: Table, link: str) -> KnownSurface | None:
    """The true terms add up on the scale of y, and not on that of a link."""
    return table.truth if isinstance(table.truth, KnownSurface) and not link else None


def _no_truth() -> None:
    return None


def true_terms(
    truth: KnownSurface | None, table: Table, inputs: Inputs, term_grids: Mapping[str, Floats]
) -> dict[str, Floats]:
    return {
        name: truth.term(list(table.columns).index(name), at, inputs[name].values)
        for name, at in term_grids.items()
        if truth and at.ndim == 1
    }


@switch
def term_results(is_simulated: bool) -> Variant:
    return _with_true_terms if is_simulated else estimates


def _with_true_terms(estimates: Results, true_terms: Mapping[str, Floats]) -> Results:
    return estimates | {name: estimates[name] | {"truth": f} for name, f in true_terms.items()}


def results(
    table: Table,
    fit: AdditiveFit,
    term_results: Results,
    coefficients: Sequence[Coefficient],
    curve_term: str,
    curve: TermCurve,
) -> Results:
    ratios = ["ratio", "ratio_lower", "ratio_upper"] if fit.distribution.link_name else []
    theta = fit.distribution.theta if isinstance(fit.distribution, NegativeBinomial) else None
    return {
        "event": fit.inputs.event or None,
        "family": fit.distribution.name,
        **({"theta": theta} if theta else {}),
        "subject": fit.noise.subjects.name if fit.noise.subjects else None,
        "noise": fit.noise.summary(),
        "intercept": fit.intercept,
        "df": fit.df,
        "deviance": fit.deviance,
        "aic": fit.aic,
        "explained": fit.explained,
        "sigma": fit.sigma,
        "terms": term_results,
        "coefficients": [
            {"name": each.label, **vars(each), **dict(zip(ratios, each.ratios, strict=False))}
            for each in coefficients
        ],
        "curve": {
            "term": curve_term,
            **places(table, fit.inputs[curve_term], curve.at),
            "fit": curve.values,
            "standard_error": curve.standard_errors,
            "lower": curve.lower,
            "upper": curve.upper,
        },
    }
