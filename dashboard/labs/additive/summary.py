"""Each term's degrees of freedom, its share of the deviance and its concurvity."""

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
    "The summary shows how much each term explains beyond the other terms, and how strongly it "
    "depends on them (concurvity)."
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
    alone = display.shares_plot("alone", "Unique contribution", "Deviance explained", shares, most)
    plots = [alone, *display.concurvity_plots(), display.fitted_plot()]
    reading, table = paragraph(_reading(fit), assumptions), _table(fit, term_controls.term)
    return View(plots, _LAYOUT.format(plots[1].name), reading, formula, [table])


def _reading(fit: AdditiveFit) -> str:
    name, share = _largest(fit.explained_alone)
    reading = f"The term for {shortened(name)} explains {format_percent(share)} of the deviance."
    if len(fit.bases) > 1:
        reading = (
            f"The term for {shortened(name)} contributes most: without it, the deviance explained "
            f"falls by {format_decimal(100 * share, 1)} percentage points."
        )
    name, share = _largest(fit.concurvity)
    if share > _HIGH_CONCURVITY:
        reading += (
            f" The other terms can reproduce {format_percent(share)} of the term for "
            f"{shortened(name)}, so its shape is uncertain."
        )
    return (
        f"{reading} The model’s degrees of freedom (df) are the sum of those of its terms and its "
        "intercept."
    )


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
    whole = "Whole model", "", format_decimal(fit.df, 1), "", format_percent(fit.explained), ""
    return ResultTable(
        "table",
        "Terms of the model (select a row to edit it)",
        ["Term", "Type", "df", "λ", "Deviance explained", "Concurvity"],
        rows,
        footer=[[*map(Cell, intercept)], [*map(Cell, whole)]],
        setting="term",
        picks=list(fit.bases),
        picked=term,
        caption="Each term, with the deviance that it explains beyond the other terms",
    )


def results(results: Results, fit: AdditiveFit) -> Results:
    shares = {"explained_alone": fit.explained_alone, "concurvity": fit.concurvity}
    return results | shares | {"fitted": fit.fitted}


def methods(methods: str) -> str:
    return paragraph(
        methods,
        "A term’s unique contribution was the increase in deviance when that term was dropped and "
        "the others were refitted with the same λ, as a share of the null deviance. Its "
        "concurvity was the R² from an unweighted regression of the fitted term on the other "
        "terms.",
    )
