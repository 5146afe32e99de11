"""The present model against a pinned one: the difference in AIC, and a test if one is nested."""

from math import isinf, isnan

from .... import engine
from ....engine import AdditiveFit, Refusal
from ....engine.errors import listed
from ....engine.results import ModelComparison
from ...core.formatting import format_decimal, format_df, format_p, format_significant
from ...core.record import paragraph
from ...core.view import Cell, Comparison, ResultTable
from .phrases import statistic_is, statistic_of, term_name

_CLEAR_AIC = 2


def kept_when_pinned(fit: AdditiveFit) -> AdditiveFit:
    return fit


def against_pinned(pinned: AdditiveFit, fit: AdditiveFit) -> Comparison:
    try:
        found = engine.compare_fits(fit, pinned)
    except Refusal as refusal:
        return Comparison(str(refusal))
    reading = paragraph(_aic_reading(found), _test_reading(found, fit, pinned))
    return Comparison(reading, _table(found, fit, pinned), _methods(found, pinned))


def _aic_reading(found: ModelComparison) -> str:
    if isnan(found.aic):
        return "A quasi-binomial model has no AIC."
    size, side = format_decimal(abs(found.aic), 1), "lower" if found.aic < 0 else "higher"
    if abs(found.aic) < _CLEAR_AIC:
        return f"The two models’ AIC differ by only {size}, so AIC prefers neither."
    better = "present" if found.aic < 0 else "pinned"
    return f"The present model’s AIC is {size} {side}, so AIC prefers the {better} model."


def _test_reading(found: ModelComparison, fit: AdditiveFit, pinned: AdditiveFit) -> str:
    if found.test:
        return f"The test of the simpler model against the larger gives {statistic_is(found.test)}."
    for setting, one, other in (
        ("Family", type(fit.distribution), type(pinned.distribution)),
        ("Noise model", fit.noise.kind, pinned.noise.kind),
    ):
        if one != other:
            return f"A test needs the same {setting.lower()} in both, so set it under {setting}."
    return "There is no test, because neither model is clearly a simpler form of the other."


def _terms(fit: AdditiveFit) -> list[str]:
    return [f"{term_name(basis)} ({basis.kind})" for basis in fit.bases.values()]


def _table(found: ModelComparison, fit: AdditiveFit, pinned: AdditiveFit) -> ResultTable:
    def row(name: str, terms: str, each: AdditiveFit | ModelComparison, *test: str) -> list[Cell]:
        numbers = format_decimal(each.df, 1), format_significant(each.deviance, 4)
        return [*map(Cell, (name, terms, *numbers, format_decimal(each.aic, 1), *test))]

    header, test, blanks = ["Model", "Terms", "df", "Deviance", "AIC"], [], []
    if found.test:
        statistic = statistic_of(found.test)
        header += ["χ²" if isinf(found.test.df2) else "F", "Test df", "p-value"]
        test = [format_decimal(statistic), format_df(found.test.df1), format_p(found.test.p_value)]
        blanks = [""] * len(test)
    rows = [
        row(name, " + ".join(_terms(each)), each, *blanks)
        for name, each in (("Pinned", pinned), ("Present", fit))
    ]
    difference = row("Difference", "", found, *test)
    return ResultTable("comparison", "Comparison with the pinned model", header, rows, [difference])


def _methods(found: ModelComparison, pinned: AdditiveFit) -> str:
    family = pinned.distribution.described()
    return paragraph(
        f"The model was compared with a second model ({family} family), whose terms were "
        f"{listed(_terms(pinned))}.",
        ""
        if isnan(found.aic)
        else f"Its AIC minus that of the second model was {format_decimal(found.aic, 1)}, with the "
        "effective degrees of freedom counted as parameters.",
        f"An approximate analysis of deviance gave {statistic_is(found.test)}."
        if found.test
        else "",
    )
