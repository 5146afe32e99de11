"""The values of all the terms as the columns of one table."""

from typing import Any

import numpy as np

from ....engine.additive.uncertainty import LEVEL
from ...core.record import Columns
from .plots import Display
from .results import Curves

LOWER, UPPER = f"{LEVEL:.0%} lower", f"{LEVEL:.0%} upper"
_BLANKS = {"Value": np.nan, "Date": np.datetime64("NaT", "ms"), "Category": None}


def terms_columns(display: Display, curves: Curves, heading: str) -> Columns:
    """One term stands under another. Numbers, dates and categories each have their own column.

    So do a term's group and the second predictor of a surface, whose blank parts are left out.
    """
    bases = display.fit.bases
    kept = {
        name: bases[name].covers(curve.at) | (bases[name].kind != "surface")
        for name, curve in curves.items()
    }
    names = np.repeat(np.array([*curves], dtype=object), [own.sum() for own in kept.values()])
    places: dict[str, Any] = {}
    for name, curve in curves.items():
        variables, at = bases[name].variables, curve.at.reshape(len(curve.at), -1)[kept[name]]
        for variable, values in zip(variables, at.T, strict=True):
            predictor = display.predictors[variable.name]
            title = kind = (
                "Category" if predictor.labels else "Date" if predictor.is_date else "Value"
            )
            if variable.name != name:
                title = "Group" if predictor.labels else f"Second {kind.lower()}"
            column = places.setdefault(title, np.full(len(names), _BLANKS[kind]))
            column[names == name] = predictor.in_units(values)
    estimates = np.hstack(
        [
            np.array([c.values, c.standard_errors, c.lower, c.upper])[:, kept[n]]
            for n, c in curves.items()
        ]
    )
    headings = heading, "Standard error", LOWER, UPPER
    return [("Term", names), *places.items(), *zip(headings, estimates, strict=True)]
