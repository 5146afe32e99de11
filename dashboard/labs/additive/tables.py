"""The tables that every view of additive models exports."""

from collections.abc import Sequence

import numpy as np

from ....datasets import Column
from ....datasets.places import in_units
from ....engine import AdditiveFit
from ....engine.results import Coefficient, TermCurve
from ...core.record import Columns, ExportedTable, RowValues
from .phrases import ratio_name
from .plots import Display
from .results import Curves
from .term_tables import LOWER, UPPER, terms_columns

_EFFECT_HEADINGS = {"log-odds": "Effect on the log-odds", "log": "Effect on the log of the mean"}


def exports(
    display: Display,
    link: str,
    term_curves: Curves,
    curve_term: str,
    curve: TermCurve,
    coefficients: Sequence[Coefficient],
) -> list[ExportedTable]:
    effect = _EFFECT_HEADINGS.get(link, "Effect")
    terms = terms_columns(display, term_curves, effect)
    return [
        ExportedTable("terms", "Each term, with its pointwise confidence band", terms),
        _curve_table(display, curve_term, curve),
        *([_contrasts_table(display, coefficients[1:], effect)] if coefficients[1:] else []),
    ]


def _curve_table(display: Display, name: str, curve: TermCurve) -> ExportedTable:
    columns = [
        (name, display.predictors[name].in_units(curve.at)),
        ("Fit", display.in_units(curve.values)),
        ("Standard error", curve.standard_errors),
        (LOWER, display.in_units(curve.lower)),
        (UPPER, display.in_units(curve.upper)),
    ]
    return ExportedTable(
        "curve", "The mean response against one predictor, with its confidence band", columns
    )


def _contrasts_table(display: Display, found: Sequence[Coefficient], effect: str) -> ExportedTable:
    def change(each: Coefficient) -> str:
        if each.reference:
            return f"{each.reference} to {each.level}"
        step = display.predictors[each.term].unit_step
        return f"{step} in the group {each.level}" if each.level else step

    columns: Columns = [
        ("Term", [each.term for each in found]),
        ("Change", [change(each) for each in found]),
        (effect, [each.estimate for each in found]),
        ("Standard error", [each.standard_error for each in found]),
        (LOWER, [each.lower for each in found]),
        (UPPER, [each.upper for each in found]),
        ("p-value", [each.p_value for each in found]),
    ]
    if ratio := ratio_name(display.fit.distribution):
        headings = ratio, f"{ratio}: {LOWER}", f"{ratio}: {UPPER}"
        columns += zip(headings, np.transpose([each.ratios for each in found]), strict=True)
    title = "The coefficients of the linear and categorical terms"
    return ExportedTable("contrasts", title, columns)


def row_values(fit: AdditiveFit, response: Column, link: str) -> RowValues:
    event = fit.inputs.event
    fitted = "Fitted" if fit.inputs.sizes.trials is None else "Fitted proportion"
    values: RowValues = (
        {f"Probability of {event}": fit.fitted}
        if event
        else {fitted: in_units(response, fit.fitted)}
    )
    if link:
        values["Log-odds" if link == "log-odds" else "Log of the fit"] = fit.linear
    values["Residual"] = fit.inputs.y - fit.fitted
    return values | {f"Term: {name}": fit.term_in_rows(name) for name in fit.bases}
