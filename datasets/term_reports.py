"""The terms of an additive fit as plain values, in the units of a table's columns."""

from collections.abc import Mapping, Sequence
from math import isqrt
from typing import Any

import numpy as np

from ..engine import AdditiveFit
from ..engine.arrays import Floats
from ..engine.results import Coefficient, TermCurve, Variable
from ..engine.terms.grids import period_of
from ..engine.terms.term import TermBasis
from .places import along
from .table import Table

Report = dict[str, Any]


def term_reports(
    table: Table,
    fit: AdditiveFit,
    curves: Mapping[str, TermCurve],
    coefficients: Sequence[Coefficient],
) -> Report:
    """Return each term's flexibility, test, values and coefficients."""
    return {
        name: _summary(fit, name)
        | term_estimates(table, fit.bases[name], curve)
        | _contrasts([each for each in coefficients[1:] if each.term == name])
        for name, curve in curves.items()
    }


def places(table: Table, x: Variable, at: Floats) -> Report:
    return {"levels": x.labels} if x.labels else along(table.column(x.name), at)


def _summary(fit: AdditiveFit, name: str) -> Report:
    """Return a term's kind, its flexibility and its test."""
    basis = fit.bases[name]
    found: Report = {"kind": basis.kind, "df": fit.df_of(name), "lam": fit.lams.get(name)}
    found["p_value"] = fit.test(name).p_value
    if period := period_of(basis):
        found["period"] = period
    if basis.kind == "random":
        found["sd"] = fit.random_sd(name)
    if basis.group:
        found["groups"] = {
            label: {"df": fit.df_of(name, label), "p_value": fit.test(name, label).p_value}
            for label in basis.group.labels
        }
    return found


def term_estimates(table: Table, basis: TermBasis, curve: TermCurve) -> Report:
    """Return a term's values and band. Those of a surface are NaN where it has no data."""
    estimates = {"values": curve.values, "lower": curve.lower, "upper": curve.upper}
    if basis.group:
        curves = {
            label: places(table, basis.variable, curve.at[own, 0])
            | {key: values[own] for key, values in estimates.items()}
            for code, label in enumerate(basis.group.labels)
            for own in [curve.at[:, 1] == code]
        }
        return {"by": basis.group.name, "curves": curves}
    if basis.kind == "surface":
        size, known = isqrt(len(curve.at)), np.where(basis.covers(curve.at), 1, np.nan)
        sides: Report = {
            "with": basis.variables[1].name,
            "x": curve.at[:size, 0],
            "up": curve.at[::size, 1],
        }
        return sides | {key: (known * each).reshape(size, size) for key, each in estimates.items()}
    return places(table, basis.variable, curve.at) | estimates


def _contrasts(own: Sequence[Coefficient]) -> Report:
    """Return the slope of a linear term, or each category's difference from the reference."""
    if not own:
        return {}
    contrasts: Report = {"reference": own[0].reference} if own[0].reference else {}
    if own[0].level:
        contrasts["levels"] = [each.level for each in own]
    for key in ("estimate", "standard_error", "lower", "upper"):
        contrasts[key] = np.array([getattr(each, key) for each in own])
    return {"contrasts": contrasts}
