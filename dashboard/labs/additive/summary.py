"""What each term costs and gives, and how far the others could stand in for it."""

from collections.abc import Mapping

from ....engine import AdditiveFit
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.record import Results, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots.arranging import shortened
from .plots import Display
from .term_controls import TermControls

TITLE = "Summary"
LEAD = (
    "A term counts for what it explains beyond the others. Terms that can mimic each other add "
    "little."
)
_LAYOUT = '"table table table" fit-content(57%) "alone {} fitted" 1fr / 1fr 1fr 1.15fr'
_HIGH_CONCURVITY = 0.8


def curve_term(term: str) -> str:
    return term


def far_predictors() -> list[str]:
    """No plot here has a predictor on an axis, so no far value is off a plot."""
    return []


def view(display: Display, term_controls: TermControls, assumptions: str, formula: str) -> View:
    fit, shares = display.fit, display.fit.explained_alone.values()
    most = max(*shares, 0.01)
    alone = display.shares_plot("alone", "Lost if it is dropped", "Of the deviance", shares, most)
    plots = [alone, *display.concurvity_plots(), display.fitted_plot()]
    reading, table = paragraph(_reading(fit), assumptions), _table(fit, term_controls.term)
    return View(plots, _LAYOUT.format(plots[1].name), reading, formula, [table])


def _reading(fit: AdditiveFit) -> str:
    name, share = _largest(fit.explained_alone)
    beyond = "Beyond the others, " if len(fit.bases) > 1 else ""
    reading = f"{beyond}{shortened(name)} explains {format_percent(share)} of the deviance."
    name, share = _largest(fit.concurvity)
    if share > _HIGH_CONCURVITY:
        reading += (
            f" The others can mimic {format_percent(share)} of {shortened(name)}, so its shape is "
            "uncertain."
        )
    return f"{reading} The df of the terms and the intercept add up to the model’s."


def _largest(shares: Mapping[str, float]) -> tuple[str, float]:
    """Of shares that differ only by rounding error, the first counts."""
    return max(shares.items(), key=lambda each: round(each[1], 9))


def _table(fit: AdditiveFit, term: str) -> ResultTable:
    rows = [
        [
            Cell(shortened(name, 20), hint=name),
            Cell(fit.bases[name].kind.capitalize()),
            Cell(format_decimal(fit.df_of(name), 1)),
            Cell(format_significant(fit.lams[name]) if name in fit.lams else ""),
            Cell(format_percent(fit.explained_alone[name])),
            Cell(format_percent(concurvity), "flagged" if concurvity > _HIGH_CONCURVITY else ""),
        ]
        for name, concurvity in fit.concurvity.items()
    ]
    intercept = "Intercept", "", format_decimal(1, 1), "", "", ""
    whole = "Model", "", format_decimal(fit.df, 1), "", format_percent(fit.explained), ""
    return ResultTable(
        "table",
        "Each term, beyond the others: click one",
        ["Term", "Kind", "df", "λ", "Explains", "Concurvity"],
        rows,
        footer=[[*map(Cell, intercept)], [*map(Cell, whole)]],
        setting="term",
        picks=list(fit.bases),
        picked=term,
        caption="Each term, and the deviance that it explains beyond the others",
    )


def results(results: Results, fit: AdditiveFit) -> Results:
    shares = {"explained_alone": fit.explained_alone, "concurvity": fit.concurvity}
    return results | shares | {"fitted": fit.fitted}


def methods(methods: str) -> str:
    return paragraph(
        methods,
        "A term’s share was the part of the null deviance that was lost when it was dropped and "
        "the others were refitted, with any λ unchanged. Its concurvity was the R² of the fitted "
        "term on the other terms, without weights.",
    )
