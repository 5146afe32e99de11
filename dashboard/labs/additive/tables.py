"""The tables that every view of additive models exports."""

from typing import Any

import numpy as np

from ....engine.additive.uncertainty import LEVEL
from ....engine.results import TermCurve
from ...core.record import Columns, ExportedTable, RowValues
from .plots import Display
from .results import Curves

_EFFECT_HEADINGS = {"log-odds": "Effect on the log-odds", "log": "Effect on the log of the mean"}
_LOWER, _UPPER = f"{LEVEL:.0%} lower", f"{LEVEL:.0%} upper"
_BLANKS = {"Value": np.nan, "Date": np.datetime64("NaT", "ms"), "Category": None}


def exports(
    display: Display, term_curves: Curves, curve_term: str, curve: TermCurve, contrasts: Curves
) -> list[ExportedTable]:
    found = [_terms_table(display, term_curves), _curve_table(display, curve_term, curve)]
    return [*found, _contrasts_table(display, contrasts)] if contrasts else found


def _terms_table(display: Display, curves: Curves) -> ExportedTable:
    """One term stands under another. Numbers, dates and categories each have their own column."""
    names = np.repeat(np.array([*curves], dtype=object), [len(c.at) for c in curves.values()])
    places: dict[str, Any] = {}
    for name, predictor in display.predictors.items():
        heading = "Category" if predictor.labels else "Date" if predictor.is_date else "Value"
        column = places.setdefault(heading, np.full(len(names), _BLANKS[heading]))
        column[names == name] = predictor.in_units(predictor.grid)
    columns = [("Term", names), *places.items(), *_effects(display, curves)]
    return ExportedTable("terms", "Each term, with its pointwise confidence band", columns)


def _curve_table(display: Display, name: str, curve: TermCurve) -> ExportedTable:
    columns = [
        (name, display.predictors[name].in_units(curve.at)),
        ("Fit", display.in_units(curve.values)),
        ("Standard error", curve.standard_errors),
        (_LOWER, display.in_units(curve.lower)),
        (_UPPER, display.in_units(curve.upper)),
    ]
    return ExportedTable(
        "curve", "The mean response against one predictor, with its confidence band", columns
    )


def _contrasts_table(display: Display, contrasts: Curves) -> ExportedTable:
    names, changes = [], []
    for name in contrasts:
        x = display.predictors[name]
        steps = [f"{x.labels[0]} to {label}" for label in x.labels[1:]] or [x.unit_step]
        names += [name] * len(steps)
        changes += steps
    columns: Columns = [("Term", names), ("Change", changes), *_effects(display, contrasts)]
    return ExportedTable(
        "contrasts", "The coefficients of the linear and categorical terms", columns
    )


def _effects(display: Display, curves: Curves) -> Columns:
    stacked = np.hstack([[c.values, c.standard_errors, c.lower, c.upper] for c in curves.values()])
    effect = _EFFECT_HEADINGS.get(display.fit.distribution.link_name, "Effect")
    return list(zip((effect, "Standard error", _LOWER, _UPPER), stacked, strict=True))


def row_values(display: Display, link: str) -> RowValues:
    fit, event = display.fit, display.fit.inputs.event
    values = {f"Probability of {event}" if event else "Fitted": display.in_units(fit.fitted)}
    if link:
        values["Log-odds" if event else "Log of the fit"] = fit.linear
    values["Residual"] = fit.inputs.y - fit.fitted
    return values | {f"Term: {name}": fit.term_in_rows(name) for name in fit.bases}
