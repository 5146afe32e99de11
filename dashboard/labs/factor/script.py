"""Factor analysis as a user of the engine would write it."""

from collections.abc import Sequence
from typing import Any

from ...core.record import Code, call, literal, results
from ...shared.multivariate.record import row_numbers_code
from .adequacy import measures_of
from .core import FactorCore
from .fit import compared

_Part = tuple[list[str], dict[str, Any]]
"""Statements, and the expressions for their results."""

_OF_LOADINGS = ("communalities", "uniquenesses", "complexities", "sums_of_squares", "common_share")
_SCALES = """names = np.array(columns, dtype=object)
scales = [
    vars(scale) | {"items": names[scale.items], "reversed": names[scale.items[scale.reversed]]}
    for scale in engine.scales(moments, loadings)
]"""


def code(lab: FactorCore) -> Sequence[str]:
    steps = {
        "adequacy": [_parallel, _adequacy],
        "fit": [_model, _comparison],
        "loadings": [_parallel, _model, _rotation],
        "turn": [_parallel, _model, _rotation, _turning],
        "variance": [_parallel, _model, _rotation, _components],
        "scores": [_parallel, _model, _rotation, _scores],
        "scales": [_parallel, _model, _rotation, _scales],
    }[lab.show]
    parts = [step(lab) for step in (_moments, *steps)]
    found = {key: value for _, own in parts for key, value in own.items()}
    return [*(line for lines, _ in parts for line in lines), results(**found)]


def _moments(lab: FactorCore) -> _Part:
    if lab.table.is_matrix:
        lines = [
            "rows = [list(table.columns).index(name) for name in columns]",
            f"moments = engine.given_moments(table.matrix(columns)[rows], n={lab.cases}, "
            "names=columns)",
        ]
    else:
        function = "polychoric" if lab.moments.is_polychoric else "moments"
        pairwise = lab.is_pairwise if lab.has_blanks else None
        found = call(f"engine.{function}", Code("data"), Code("columns"), pairwise=pairwise)
        lines = ["data = table.matrix(columns)", f"moments = {found}"]
    return [f"columns = {literal(lab.columns)}", *lines], {"columns": "moments.names"}


def _parallel(lab: FactorCore) -> _Part:
    return ["parallel = moments.parallel_analysis()"], {"parallel": {"factors": "parallel.count"}}


def _adequacy(lab: FactorCore) -> _Part:
    found: dict[str, Any] = {
        "correlations": "moments.correlation",
        "n": "moments.n",
        "parallel": {
            "factors": "parallel.count",
            "observed": "parallel.observed",
            "by_chance": "parallel.by_chance",
        },
    }
    if isinstance(measures := measures_of(lab), str):
        return [], found
    found |= {"kmo": "adequacy.kmo", "item_kmos": "adequacy.item_kmos"}
    if measures.sphericity:
        found["bartlett"] = "adequacy.sphericity.as_dict()"
    pearson = "moments.as_numbers()" if lab.moments.is_polychoric else "moments"
    return [f"adequacy = engine.adequacy({pearson})"], found


def _extracted(lab: FactorCore, factors: object, method: str) -> str:
    standardize = False if lab.matrix == "covariance" else None
    return call(
        "engine.factor_analysis",
        Code("moments"),
        factors=factors,
        method=method,
        standardize=standardize,
    )


def _model(lab: FactorCore) -> _Part:
    found = {"rms_residual": "model.rms_residual"}
    if lab.model.fit:
        found["fit"] = "model.fit.as_dict()"
    return [f"model = {_extracted(lab, lab.factors, lab.method)}"], found


def _comparison(lab: FactorCore) -> _Part:
    other = _extracted(lab, Code("count"), lab.method).replace("\n", "\n    ")
    fit = ', "fit": other.fit.as_dict()' * bool(lab.model.fit)
    return [
        "models = []",
        f"for count in {literal(list(compared(lab)))}:",
        f"    other = {other}",
        f'    models.append({{"factors": count, "rms_residual": other.rms_residual{fit}}})',
    ], {"residuals": "model.residuals", "models": "models"}


def _rotation(lab: FactorCore) -> _Part:
    start = "model.loadings"
    if lab.plane and lab.automatic != "none":
        start = call("engine.rotated", Code(start), lab.automatic, kaiser=lab.kaiser)
    if lab.is_signed_by_largest:
        start += ".with_largest_positive()"
    lines = [f"loadings = {start}"]
    if lab.plane and lab.rotation == "manual":
        turned = f"engine.turned(start, degrees={literal(lab.turn)}, plane={lab.plane})"
        lines = [f"start = {start}", f"loadings = {turned}"]
    found = {"loadings": "loadings.matrix"}
    if lab.is_oblique:
        found |= {"structure": "loadings.structure", "factor_correlations": "loadings.phi"}
    return lines, found | {field: f"loadings.{field}" for field in _OF_LOADINGS}


def _turning(lab: FactorCore) -> _Part:
    if lab.plane is None or lab.is_oblique:
        return [], {}
    start, kaiser = "start" if lab.rotation == "manual" else "loadings", f"kaiser={lab.kaiser}"
    return [f"best = engine.varimax(model.loadings, {kaiser})"], {
        "varimax_criterion": f"engine.varimax_criterion(loadings, {kaiser})",
        "best_varimax_criterion": f"engine.varimax_criterion(best, {kaiser})",
        "varimax_angle": f"engine.varimax_angle({start}, plane={lab.plane}, {kaiser})",
    }


def _components(lab: FactorCore) -> _Part:
    contrast = {
        "loadings": "matched.matrix",
        "communalities": "matched.communalities",
        "common_share": "matched.common_share",
    }
    return [
        f"components = {_extracted(lab, lab.factors, 'principal-component')}",
        "matched = engine.aligned(components.loadings, loadings)",
    ], {"principal_components": contrast}


def _scores(lab: FactorCore) -> _Part:
    return [f"scores = engine.factor_scores(data, moments, loadings, {literal(lab.scoring)})"], {
        "score_rows": row_numbers_code("moments"),
        "scores": "scores.values",
        "score_weights": "scores.weights",
        "determinacy": "scores.determinacy",
    }


def _scales(lab: FactorCore) -> _Part:
    return [_SCALES], {"scales": "scales"}
