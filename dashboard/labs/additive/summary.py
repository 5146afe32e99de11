"""What each term costs and gives, and how far the others could stand in for it."""

from collections.abc import Mapping

import numpy as np

from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots.arranging import shortened
from .core import ONE_TERM, AdditiveCore
from .plots import concurvity_plots, fitted_plot, shares_plot
from .readings import assumptions
from .terms import formula

_LAYOUT = '"table table table" fit-content(57%) "alone {} fitted" 1fr / 1fr 1fr 1.15fr'
_HIGH_CONCURVITY = 0.8


def _draw(lab: AdditiveCore) -> View:
    fit = lab.result
    alone, concurvity = fit.explained_alone, fit.concurvity
    rows = [
        [
            Cell(shortened(name, 20), hint=name),
            Cell(basis.kind.capitalize()),
            Cell(format_decimal(fit.df_of(name), 1)),
            Cell(format_significant(fit.lams[name]) if name in fit.lams else ""),
            Cell(format_percent(alone[name])),
            Cell(
                format_percent(concurvity[name]), "flagged" * (concurvity[name] > _HIGH_CONCURVITY)
            ),
        ]
        for name, basis in lab.model.bases.items()
    ]
    intercept = map(Cell, ["Intercept", "", format_decimal(1, 1), "", "", ""])
    whole = map(
        Cell, ["Model", "", format_decimal(fit.df, 1), "", format_percent(fit.explained), ""]
    )
    header = ["Term", "Kind", "df", "λ", "Explains", "Concurvity"]
    title = "Each term, beyond the others: click one"
    sheet = ResultTable(
        "table",
        title,
        header,
        rows,
        [list(intercept), list(whole)],
        "term",
        lab.columns,
        lab.term,
        caption="Each term, and the deviance that it explains beyond the others",
    )
    first, worst = (
        max(shares, key=lambda name: round(shares[name], 9)) for shares in (alone, concurvity)
    )
    beyond = "Beyond the others, " if len(lab.columns) > 1 else ""
    reading = (
        f"{beyond}{shortened(first)} explains {format_percent(alone[first])} of the deviance. "
    )
    if concurvity[worst] > _HIGH_CONCURVITY:
        reading += (
            f"The others can mimic {format_percent(concurvity[worst])} of {shortened(worst)}, so its "
            "shape is uncertain. "
        )
    reading += f"The df of the terms and the intercept add up to the model’s. {assumptions(lab)}"
    most = float(np.max([*alone.values(), 0.01]))
    shown = [
        shares_plot("alone", "Lost if it is dropped", "Of the deviance", alone, most),
        *concurvity_plots(lab),
        fitted_plot(lab),
    ]
    return View(shown, _LAYOUT.format(shown[1].name), reading, formula(lab), [sheet])


def _numbers(lab: AdditiveCore) -> Mapping[str, object]:
    return {name: getattr(lab.result, name) for name in ("explained_alone", "concurvity", "fitted")}


VIEW = NamedView(
    "Summary",
    "A term counts for what it explains beyond the others. Terms that can mimic each other add "
    "little.",
    ONE_TERM,
    _draw,
    _numbers,
)
