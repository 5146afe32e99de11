"""The additive model's numbers in full."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .....engine.arrays import Floats
from .....engine.results import TermCurve
from ....core.record import Columns, ExportedTable, in_units
from ..core import AdditiveCore
from ..effects import fit_slices
from ..surfaces import surface_heights, surface_mesh, surface_pair


def tables(lab: AdditiveCore) -> Sequence[ExportedTable]:
    own = {"surfaces": _surfaces, "effects": _slices}
    shared = [_terms(lab), _curve(lab), *_contrasts(lab)]
    return [*shared, own[lab.show](lab)] if lab.show in own else shared


def by_row(lab: AdditiveCore) -> dict[str, ArrayLike]:
    fit, event = lab.result, lab.inputs.event
    columns: dict[str, ArrayLike] = {
        f"Probability of {event}" if event else "Fitted": _as_response(lab, fit.fitted),
        **({"Log-odds" if event else "Log of the fit": fit.linear} if lab.link_name else {}),
        "Residual": lab.inputs.y - fit.fitted,
    }
    columns |= {f"Term: {name}": fit.term_in_rows(name) for name in lab.columns}
    if lab.show == "terms":
        columns |= {
            f"Partial residual: {name}": fit.partial_residuals(name) for name in lab.columns
        }
    return columns


def _as_response(lab: AdditiveCore, fitted: Floats) -> ArrayLike:
    return fitted if lab.inputs.event else in_units(lab.table.column(lab.y), fitted)


def _places(lab: AdditiveCore, name: str, at: Floats) -> Any:
    """As numbers, dates or labels."""
    if labels := lab.inputs[name].labels:
        return [labels[int(code)] for code in at]
    return in_units(lab.table.column(name), at)


def _banded(lab: AdditiveCore, curves: Sequence[TermCurve], heading: str = "") -> Columns:
    scales = {"log-odds": "Effect on the log-odds", "log": "Effect on the log of the mean"}
    fields = {
        heading or scales.get(lab.link_name, "Effect"): "values",
        "Standard error": "standard_errors",
        "95% lower": "lower",
        "95% upper": "upper",
    }
    return [
        (name, np.concatenate([getattr(curve, field) for curve in curves]))
        for name, field in fields.items()
    ]


def _terms(lab: AdditiveCore) -> ExportedTable:
    """One term under another. ExportedTable, dates and categories each have their own column."""
    curves = lab.curves
    names = np.repeat(np.array([*curves], dtype=object), [len(c.at) for c in curves.values()])
    blanks = {"Value": np.nan, "Date": np.datetime64("NaT", "ms"), "Category": None}
    places: dict[str, Any] = {}
    for name, curve in curves.items():
        heading = (
            "Category" if lab.inputs[name].labels else "Date" if lab.is_date(name) else "Value"
        )
        column = places.setdefault(heading, np.full(len(names), blanks[heading]))
        column[names == name] = _places(lab, name, curve.at)
    columns = [("Term", names), *places.items(), *_banded(lab, [*curves.values()])]
    return ExportedTable("terms", "Each term, with its pointwise band", columns)


def _curve(lab: AdditiveCore) -> ExportedTable:
    name, curve = lab.curve_term, lab.mean_curve
    fit, errors, *ends = _banded(lab, [curve], "Fit")
    fit, *ends = ((text, _as_response(lab, np.asarray(each))) for text, each in (fit, *ends))
    columns = [(name, _places(lab, name, curve.at)), fit, errors, *ends]
    return ExportedTable("curve", "The mean response along one predictor, with its band", columns)


def _contrasts(lab: AdditiveCore) -> list[ExportedTable]:
    if not (plain := [name for name in lab.columns if not lab.model.is_smooth(name)]):
        return []
    names, changes = [], []
    for name in plain:
        labels = lab.inputs[name].labels
        steps = [f"{labels[0]} to {label}" for label in labels[1:]]
        steps = steps or [f"Up by 1{' day' * lab.is_date(name)}"]
        changes += steps
        names += [name] * len(steps)
    estimates = _banded(lab, [lab.result.contrasts(name) for name in plain])
    columns: Columns = [("Term", names), ("Change", changes), *estimates]
    return [ExportedTable("contrasts", "The linear and categorical terms", columns)]


def _surfaces(lab: AdditiveCore) -> ExportedTable:
    mesh = np.meshgrid(*surface_mesh(lab)[0])
    columns: Columns = [
        (name, _places(lab, name, side.ravel()))
        for name, side in zip(surface_pair(lab), mesh, strict=True)
    ]
    heights = surface_heights(lab).items()
    columns += [(name.capitalize(), _as_response(lab, each.ravel())) for name, each in heights]
    return ExportedTable("surfaces", "Each fit over two predictors", columns)


def _slices(lab: AdditiveCore) -> ExportedTable:
    fits = [(name.capitalize(), _as_response(lab, each)) for name, each in fit_slices(lab).items()]
    columns = [(lab.term, _places(lab, lab.term, lab.grids[lab.term])), *fits]
    return ExportedTable("slices", "Each fit along one predictor", columns)
