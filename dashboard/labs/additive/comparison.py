"""The present model against a pinned one: the difference in AIC, and a test if one is nested."""

from dataclasses import replace
from math import isinf, isnan, nan

from .... import engine
from ....engine import AdditiveFit, Refusal
from ....engine.errors import listed
from ....engine.results import ModelComparison
from ...core.formatting import format_decimal, format_df, format_p, format_significant
from ...core.record import paragraph
from ...core.view import Cell, Comparison, ResultTable
from ...shared.gam.wording import family_name
from ...shared.model_settings import NOISE_MODELS
from .phrases import statistic_is, statistic_of, term_name

_CLEAR_AIC = 2


def kept_when_pinned(fit: AdditiveFit) -> AdditiveFit:
    return fit


def against_pinned(pinned: AdditiveFit, fit: AdditiveFit) -> Comparison:
    try:
        found = engine.compare_fits(fit, pinned)
    except Refusal as refusal:
        return Comparison(str(refusal))
    test_reading, remedy = _test_reading(found, fit, pinned)
    reading = paragraph(_aic_reading(found), test_reading)
    return Comparison(reading, _table(found, fit, pinned), _methods(found, pinned), remedy)


def _aic_reading(found: ModelComparison) -> str:
    if isnan(found.aic):
        return "A quasi-binomial model has no AIC."
    size, side = format_decimal(abs(found.aic), 1), "lower" if found.aic < 0 else "higher"
    if abs(found.aic) < _CLEAR_AIC:
        return f"The two models’ AIC differ by only {size}, so AIC prefers neither."
    better = "present" if found.aic < 0 else "pinned"
    return f"The present model’s AIC is {size} {side}, so AIC prefers the {better} model."


def _test_reading(
    found: ModelComparison, fit: AdditiveFit, pinned: AdditiveFit
) -> tuple[str, tuple[str, str, str] | None]:
    """Return a sentence on the test. Where automatic choices differ, a button aligns them."""
    if found.test:
        return f"The test between the two models gives {statistic_is(found.test)}.", None
    if (family := family_name(pinned)) != family_name(fit):
        name, reason = pinned.distribution.name, "A test needs the same family in both models"
        remedy = (
            None if family == "quasi-binomial" else (f"Use the {family} family", "family", name)
        )
        return f"{reason}, but the present one is {family_name(fit)}.", remedy
    if (noise := pinned.noise.kind) != fit.noise.kind:
        remedy = "Use the pinned noise model", "noise_model", noise
        can_be_set = noise in NOISE_MODELS and fit.noise.kind in NOISE_MODELS
        return "A test needs the same noise model in both models.", remedy if can_be_set else None
    return "There is no test, because neither model is clearly a simpler form of the other.", None


def _terms(fit: AdditiveFit) -> list[str]:
    return [f"{term_name(basis)} ({basis.kind})" for basis in fit.bases.values()]


def _table(found: ModelComparison, fit: AdditiveFit, pinned: AdditiveFit) -> ResultTable:
    def row(name: str, terms: str, each: AdditiveFit | ModelComparison, *test: str) -> list[Cell]:
        numbers = (
            format_decimal(each.df, 1),
            "" if isnan(each.deviance) else format_significant(each.deviance, 4),
        )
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
    if family_name(fit) != family_name(pinned):  # their deviances are on different scales
        found = replace(found, deviance=nan)
    difference = row("Difference", "", found, *test)
    return ResultTable("comparison", "Comparison with the pinned model", header, rows, [difference])


def _methods(found: ModelComparison, pinned: AdditiveFit) -> str:
    family = family_name(pinned)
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
