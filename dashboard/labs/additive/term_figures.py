"""The stages that prepare each term's figure."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ....engine import Additive, AdditiveFit
from ....engine.arrays import Floats
from ....engine.terms.grids import period_of, repeats, term_grid
from .figures import Curve, Figures, GroupCurves, Map, SubjectLevels
from .plots import Predictor
from .results import Curves

_MAP_CELLS = 128


def maps(model: Additive, predictors: Mapping[str, Predictor], far: bool) -> dict[str, Map]:
    """They are kept while the smoothness changes."""
    return {
        name: Map(predictors[name], predictors[basis.variables[1].name], at, basis.covers(at))
        for name, basis in model.bases.items()
        if basis.kind == "surface"
        for at in [term_grid(basis, _MAP_CELLS, whole=far)]
    }


def drawn_curves(
    fit: AdditiveFit, term_grids: Mapping[str, Floats], maps: Mapping[str, Map]
) -> Curves:
    """A map shows no band, whose cost would be great."""
    return {name: fit.term_at(name, at) for name, at in term_grids.items() if name not in maps}


def figures(
    fit: AdditiveFit,
    predictors: Mapping[str, Predictor],
    drawn_curves: Curves,
    maps: Mapping[str, Map],
    true_terms: Mapping[str, Floats],
) -> Figures:
    def curve(name: str) -> Curve:
        basis, at, predictor = fit.bases[name], drawn_curves[name].at, predictors[name]
        cycle = period_of(basis) if repeats(basis) else None
        if basis.group:
            common = replace(predictor, grid=np.unique(at[:, 0]))
            return GroupCurves(common, at, cycle, group=predictors[basis.group.name])
        if basis.kind == "random":
            return SubjectLevels(predictor, at, order=drawn_curves[name].values.argsort())
        return Curve(replace(predictor, grid=at), at, cycle, true_terms.get(name))

    return {name: maps[name] if name in maps else curve(name) for name in fit.bases}
