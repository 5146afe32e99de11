"""The terms and the mean curve of the fit, and the numbers that `smoothlab run` prints."""

from collections.abc import Mapping, Sequence

from ....datasets import Table
from ....datasets.places import along
from ....engine import AdditiveFit, Inputs, NegativeBinomial
from ....engine.arrays import Floats
from ....engine.demos import KnownSurface
from ....engine.results import TermCurve, Variable
from ...core.graph import Variant, switch
from ...core.record import Results

CURVE_POINTS = 120
Curves = dict[str, TermCurve]


def grids(inputs: Inputs, far: bool) -> dict[str, Floats]:
    return {name: each.grid(CURVE_POINTS, whole=far) for name, each in inputs.predictors.items()}


def term_curves(fit: AdditiveFit, grids: Mapping[str, Floats]) -> Curves:
    return {name: fit.term_at(name, at) for name, at in grids.items()}


def curve_term(columns: Sequence[str]) -> str:
    return columns[0]


def curve(fit: AdditiveFit, curve_term: str) -> TermCurve:
    """The mean response along one predictor, with the others at their usual values."""
    return fit.curve(curve_term, fit.inputs[curve_term].covering_grid(CURVE_POINTS))


def contrasts(fit: AdditiveFit) -> Curves:
    """The slope of each linear term, and each category's difference from the first."""
    return {name: fit.contrasts(name) for name in fit.bases if name not in fit.lams}


def _places(table: Table, x: Variable, at: Floats) -> Results:
    return {"levels": x.labels} if x.labels else along(table.column(x.name), at)


def _estimate(found: TermCurve, key: str) -> Results:
    interval = {"lower": found.lower, "upper": found.upper}
    return {key: found.values, "standard_error": found.standard_errors, **interval}


def estimates(table: Table, fit: AdditiveFit, term_curves: Curves, contrasts: Curves) -> Results:
    estimates = {
        name: {
            "kind": fit.bases[name].kind,
            "df": fit.df_of(name),
            "lam": fit.lams.get(name),
            **_places(table, fit.inputs[name], each.at),
            "values": each.values,
            "lower": each.lower,
            "upper": each.upper,
        }
        for name, each in term_curves.items()
    }
    for name, contrast in contrasts.items():
        labels = fit.inputs[name].labels
        levels = {"reference": labels[0], "levels": labels[1:]} if labels else {}
        estimates[name]["contrasts"] = levels | _estimate(contrast, "estimate")
    return estimates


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
    truth: KnownSurface | None, table: Table, inputs: Inputs, grids: Mapping[str, Floats]
) -> dict[str, Floats]:
    return {
        name: truth.term(list(table.columns).index(name), at, inputs[name].values)
        for name, at in grids.items()
        if truth
    }


@switch
def term_results(is_simulated: bool) -> Variant:
    return _with_true_terms if is_simulated else estimates


def _with_true_terms(estimates: Results, true_terms: Mapping[str, Floats]) -> Results:
    return estimates | {name: estimates[name] | {"truth": f} for name, f in true_terms.items()}


def results(
    table: Table, fit: AdditiveFit, term_results: Results, curve_term: str, curve: TermCurve
) -> Results:
    places = _places(table, fit.inputs[curve_term], curve.at)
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
        "explained": fit.explained,
        "sigma": fit.sigma,
        "terms": term_results,
        "curve": {"term": curve_term, **places, **_estimate(curve, "fit")},
    }
