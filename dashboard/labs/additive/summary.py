"""The model as a paper reports it: a test for each term, the coefficients, the deviance and AIC."""

from collections.abc import Iterator, Mapping, Sequence
from math import isinf, isnan

from ....engine import AdditiveFit
from ....engine.additive.uncertainty import LEVEL
from ....engine.errors import listed, quoted
from ....engine.results import Coefficient
from ...core.formatting import format_decimal, format_p, format_percent, format_significant, p_is
from ...core.record import Results, named, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots.arranging import shortened
from .coefficients import coefficients_plot, coefficients_table, finding
from .phrases import (
    averaged_over,
    interval_methods,
    ratio_name,
    statistic_is,
    statistic_of,
    term_name,
)
from .plots import Display
from .term_controls import TermControls

TITLE = "Summary"
LEAD = (
    "The summary tests each term, and gives the coefficients with their confidence intervals. Pin "
    "a model to compare it with another."
)
_WITH_SHARES = '"table table table" fit-content(57%) "alone {} fitted" 1fr / 1fr 1fr 1.15fr'
_WITH_COEFFICIENTS = '"table table" fit-content(50%) "coefficients intervals" 1fr / 1.6fr 1fr'
_HIGH_CONCURVITY = 0.8


def curve_term(term: str) -> str:
    return term


def far_predictors() -> list[str]:
    """No plot here has a predictor on an axis, so no far value is off a plot."""
    return []


def view(
    display: Display,
    coefficients: Sequence[Coefficient],
    terms_table: ResultTable,
    term_controls: TermControls,
    reading: str,
    formula: str,
) -> View:
    """Without coefficients, their room goes to plots of the terms' shares."""
    if coefficients[1:]:
        tables = [terms_table, coefficients_table(display, coefficients)]
        plot = coefficients_plot(display, coefficients[1:])
        return View([plot], _WITH_COEFFICIENTS, reading, formula, tables, main="coefficients")
    shares = display.fit.explained_alone.values()
    most = max(*shares, 0.01)
    alone = display.shares_plot("alone", "Unique contribution", "Deviance explained", shares, most)
    plots = [alone, *display.concurvity_plots(), display.fitted_plot()]
    return View(plots, _WITH_SHARES.format(plots[1].name), reading, formula, [terms_table])


def reading(
    display: Display, coefficients: Sequence[Coefficient], selected: str, assumptions: str
) -> str:
    """It starts with the selected term's coefficient, or else with the clearest one."""
    fit = display.fit
    own = [each for each in coefficients[1:] if each.term == selected] or coefficients[1:]
    first = finding(display, min(own, key=lambda each: each.p_value)) if own else _largest_term(fit)
    aic = "" if isnan(fit.aic) else f", and its AIC is {format_decimal(fit.aic, 1)}"
    whole = (
        f"The model’s deviance is {format_significant(fit.deviance, 4)} on "
        f"{format_decimal(fit.inputs.n - fit.df, 1)} residual degrees of freedom (df){aic}."
    )
    name, share = _largest(fit.concurvity)
    warning = (
        f"The other terms can reproduce {format_percent(share)} of the term for {quoted(name)}, "
        "which makes it less precise."
    )
    # Subjects' levels can reproduce anything that differs only between subjects.
    has_subjects = any(basis.kind == "random" for basis in fit.bases.values())
    is_high = share > _HIGH_CONCURVITY and not has_subjects
    return paragraph(first, whole, warning if is_high else "", assumptions)


def _largest_term(fit: AdditiveFit) -> str:
    name, share = _largest(fit.explained_alone)
    term = f"The term for {quoted(term_name(fit.bases[name]))}"
    if len(fit.bases) == 1:
        p_value = p_is(fit.test(name).p_value)
        return f"{term} explains {format_percent(share)} of the deviance ({p_value})."
    return (
        f"{term} contributes most: without it, the deviance explained falls by "
        f"{format_decimal(100 * share, 1)} percentage points."
    )


def _largest(shares: Mapping[str, float]) -> tuple[str, float]:
    """Of shares that differ only by rounding error, the first counts."""
    return max(shares.items(), key=lambda each: round(each[1], 9))


def terms_table(fit: AdditiveFit, selected: str) -> ResultTable:
    """A term with curves by group has a further row for each group."""
    rows, picks = [], []
    for name, basis in fit.bases.items():
        concurvity, title = fit.concurvity[name], term_name(basis)
        kind = basis.kind.capitalize()
        if basis.kind == "random":
            kind = f"Random, SD {format_significant(fit.random_sd(name))}"
        rows.append(
            [
                Cell(shortened(title, 24), hint=title),
                Cell(kind),
                *_test_cells(fit, name),
                Cell(
                    format_significant(fit.lams[name])
                    if name in fit.lams and len(fit.lams_of(name)) == 1
                    else ""
                ),
                Cell(format_percent(fit.explained_alone[name])),
                Cell(
                    format_percent(concurvity), "flagged" if concurvity > _HIGH_CONCURVITY else ""
                ),
            ]
        )
        picks.append(name)
        if basis.group and name in fit.lams:
            for label, lam in zip(basis.group.labels, fit.lams_of(name), strict=True):
                title = f"{name}: {label}"
                cells = (
                    Cell(shortened(title, 24), "faint", title),
                    Cell(""),
                    *_test_cells(fit, name, label),
                )
                rows.append([*cells, Cell(format_significant(lam)), Cell(""), Cell("")])
                picks.append("")
    whole = "Whole model", "With intercept", format_decimal(fit.df, 1), "", "", ""
    statistic = "χ²" if isinf(fit.uncertainty.df) else "F"
    return ResultTable(
        "table",
        "Terms of the model (select a row to edit it)",
        ["Term", "Type", "df", statistic, "p-value", "λ", "Deviance explained", "Concurvity"],
        rows,
        footer=[[*map(Cell, (*whole, format_percent(fit.explained), ""))]],
        setting="term",
        picks=picks,
        picked=selected,
        caption="Each term, with its test and the deviance that it explains beyond the other terms",
    )


def _test_cells(fit: AdditiveFit, name: str, group: str | None = None) -> list[Cell]:
    test = fit.test(name, group)
    return [
        Cell(format_decimal(fit.df_of(name, group), 1)),
        Cell(format_decimal(statistic_of(test), 1), hint=statistic_is(test)),
        Cell(format_p(test.p_value)),
    ]


def results(results: Results, fit: AdditiveFit) -> Results:
    shares = {"explained_alone": fit.explained_alone, "concurvity": fit.concurvity}
    return results | shares | {"fitted": fit.fitted}


def methods(methods: str, fit: AdditiveFit, coefficients: Sequence[Coefficient]) -> str:
    aic = (
        f"AIC was {format_decimal(fit.aic, 1)}, with the effective degrees of freedom counted as "
        "parameters."
    )
    return paragraph(
        methods,
        *(_coefficient_methods(fit, coefficients) if coefficients[1:] else ()),
        *_test_methods(fit),
        "" if isnan(fit.aic) else aic,
        "A term’s unique contribution was the increase in deviance when that term was dropped and "
        "the others were refitted with the same λ, as a share of the null deviance. Its "
        "concurvity was the R² from an unweighted regression of the fitted term on the other "
        "terms.",
    )


def _coefficient_methods(fit: AdditiveFit, coefficients: Sequence[Coefficient]) -> Iterator[str]:
    yield interval_methods(fit, f"The coefficients’ {LEVEL:.0%} confidence intervals")
    if ratio := ratio_name(fit.distribution):
        yield f"Each {ratio.lower()} was the exponential of its coefficient."
    for name, level in {c.term: c.reference for c in coefficients if c.reference}.items():
        over = averaged_over(fit, name)
        averaged = f", and the differences were averaged over {named(over)}" if over else ""
        yield f"The reference category of {named([name])} was {named([level])}{averaged}."


def _test_methods(fit: AdditiveFit) -> Iterator[str]:
    as_variances = ["random"] if fit.noise.subjects else ["random", "cyclic"]
    kinds = {basis.kind for basis in fit.bases.values()}
    if exceptions := [kind for kind in as_variances if kind in kinds]:
        yield (
            f"Each {listed(exceptions, 'or')} term was tested as a variance component, with "
            "Satterthwaite’s approximation."
        )
    if kinds - {*as_variances}:
        yield f"Each {'other ' if exceptions else ''}term was tested against zero by a Wald test."
    if fit.lams:
        yield "The tests of penalised terms were approximate, because they took each λ as known."
