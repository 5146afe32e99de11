"""The residual correlations, the convergence, and the fit with other numbers of factors."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from math import nan

import numpy as np

from .... import engine
from ....engine import FactorModel, Moments, Refusal
from ....engine.errors import counted, listed
from ....engine.factors.fit_indices import RMSEA_CONFIDENCE
from ....engine.results import ChiSquare, FitIndices
from ...core.formatting import chi_square_is, format_decimal, format_p, format_percent
from ...core.record import Columns, ExportedTable, Results, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Line, Plot, Points, limits
from ...shared.multivariate.plots import matrix_plot
from ...shared.multivariate.record import fields_of, square_table
from ...shared.multivariate.tables import bold_if
from .extraction import METHODS
from .tables import noted

TITLE = "Model fit"
LEAD = (
    "With enough factors, the residual correlations (observed minus fitted) are small and show no "
    "pattern."
)
_FORMULA = r"\text{residuals} = R - L L^\top - \Psi"
_TEST_FORMULA = (
    r"\chi^2 = \big(n - 1 - \tfrac{2p + 5}{6} - \tfrac{2k}{3}\big) F, \qquad "
    r"\mathrm{RMSEA} = "
)
_RMSEA_OF_ML = r"\sqrt{\dfrac{\max(\chi^2 - \mathit{df},\, 0)}{\mathit{df}\,(n - 1)}}"
_RMSEA = r"\sqrt{\max\Big(\dfrac{\chi^2}{n \cdot \mathit{df}} - \dfrac{1}{n - 1},\, 0\Big)}"
_LAYOUT = '"residuals table" fit-content(55%) "residuals trace" 1fr / 1fr 1.1fr'
_DEEPEST, _FINEST = 0.15, 1e-12
_FEWEST_COMPARED, _MOST_COMPARED = 4, 7
_UNTESTED = FitIndices(nan, ChiSquare(nan, 0), nan, (nan, nan), nan, nan)
Extractor = Callable[[int], FactorModel]
Models = dict[int, FactorModel]


def extract(moments: Moments, method: str, standardize: bool) -> Extractor:
    """A function from a number of factors to its model. It fits each model only once."""
    return cache(partial(engine.factor_analysis, moments, method=method, standardize=standardize))


def model(extract: Extractor, factors: int) -> FactorModel:
    return extract(factors)


def models(extract: Extractor, factors: int, max_factors: int) -> Models:
    """The models with nearby numbers of factors, as far as these columns can determine them."""
    last = min(max(factors + 2, _FEWEST_COMPARED), max_factors)
    models = {}
    for count in range(1, last + 1)[-_MOST_COMPARED:]:
        with suppress(Refusal):
            models[count] = extract(count)
    return models


def fit_note(extraction_note: str, model: FactorModel) -> str:
    indices = (
        "RMSEA is the root mean square error of approximation, TLI is the Tucker-Lewis index, and "
        "BIC is the Bayesian information criterion."
    )
    return paragraph(
        extraction_note, "RMSR is the root mean square residual.", indices if model.fit else ""
    )


def view(
    moments: Moments,
    model: FactorModel,
    models: Models,
    method: str,
    why_no_test: str,
    fit_note: str,
) -> View:
    title = f"Residual correlations (full colour at ±{_DEEPEST})"
    plots = [
        matrix_plot("residuals", title, model.residuals, moments.names, room=62, full=_DEEPEST),
        _convergence_plot(model),
    ]
    reading = f"The root mean square residual (RMSR) is {format_decimal(model.rms_residual, 3)}"
    if abs(worst := model.residuals[model.worst_pair]) >= 0.0005:
        pair = " and ".join(shortened(moments.names[j]) for j in model.worst_pair)
        reading += f". The largest residual is {format_decimal(worst, 3)}, between {pair}"
    reading += f". {_verdict(model, why_no_test)}"
    rmsea = _RMSEA_OF_ML if method == "ml" else _RMSEA
    formula = _TEST_FORMULA + rmsea if model.fit else _FORMULA
    return View(plots, _LAYOUT, reading, formula, [_table(model, models, method, fit_note)])


def _verdict(model: FactorModel, why_no_test: str) -> str:
    if not (fit := model.fit):
        advice = " Judge the fit by the residuals." if model.moments.is_polychoric else ""
        return f"There is no χ² test, RMSEA or TLI, because {why_no_test}.{advice}"
    if not fit.test.df:
        return "This model has no degrees of freedom left, so it cannot be tested."
    rmsea, low, high, tli = (
        format_decimal(v, 3) for v in (fit.rmsea, *fit.rmsea_interval, fit.tli)
    )
    return (
        f"The test of fit gives {chi_square_is(fit.test)}. RMSEA is {rmsea} "
        f"({RMSEA_CONFIDENCE:.0%} confidence interval {low} to {high}), and TLI is {tli}."
    )


def _is_heywood(model: FactorModel) -> bool:
    return any(notice.code == "heywood_case" for notice in model.notices)


def _table(chosen: FactorModel, models: Models, method: str, note: str) -> ResultTable:
    is_tested = any(model.fit for model in models.values())
    least, rows = min((model.fit.bic for model in models.values() if model.fit), default=None), []
    for count, model in models.items():
        name = f"{count} (Heywood)" if _is_heywood(model) else str(count)
        indices = [Cell(format_percent(model.loadings.common_share))]
        if is_tested:
            indices = [Cell("–")] * 6
        if fit := model.fit:
            indices = [
                Cell(format_decimal(fit.test.statistic, 1)),
                Cell(f"{fit.test.df:,}"),
                Cell(format_p(fit.test.p_value)),
                Cell(format_decimal(fit.rmsea, 3)),
                Cell(format_decimal(fit.tli, 3)),
                bold_if(fit.bic == least, format_decimal(fit.bic, 1)),
            ]
        rows.append([Cell(name), Cell(format_decimal(model.rms_residual, 3)), *indices])
    tests = ["χ²", "df", "p", "RMSEA", "TLI", "BIC"] if is_tested else ["Variance explained"]
    title, header = "Fit by number of factors (select a row to use it)", ["Factors", "RMSR", *tests]
    picks, picked = [str(count) for count in models], str(chosen.loadings.factors)
    caption = f"{METHODS[method]}: fit by the number of factors"
    note = paragraph(note, "The lowest BIC is in bold." if is_tested else "")
    return ResultTable("table", title, header, rows, (), "factors", picks, picked, caption, note)


def _convergence_plot(model: FactorModel) -> Plot:
    at, changes = np.arange(1, model.passes + 1), np.maximum(model.changes, _FINEST)
    marks = [
        Line(theme.CRITERION, at, changes),
        Points(theme.CRITERION, at, changes, size=5 if model.passes <= 60 else 1),
    ]
    x = Axis("Iteration", *limits(0, at, 5))
    y = Axis("Largest change", *limits(changes, 0.1, 1e-3, log=True), "log")
    return Plot("trace", "Convergence of the communalities", x, y, marks)


def results(matrix_kind: str, model: FactorModel, models: Models) -> Results:
    compared = [
        {"factors": k, "rms_residual": each.rms_residual, "fit": each.fit and each.fit.as_dict()}
        for k, each in models.items()
    ]
    return {
        "columns": model.loadings.names,
        "matrix": matrix_kind,
        "factors": model.loadings.factors,
        "rms_residual": model.rms_residual,
        "fit": model.fit and model.fit.as_dict(),
        "residuals": model.residuals,
        "trace": model.trace,
        "models": compared,
    }


def methods(methods: str, models: Models, fit_methods: str) -> str:
    counts = listed([str(count) for count in models])
    return paragraph(
        methods,
        "Residuals were the observed minus the fitted correlations. Their root mean square was "
        "computed over the off-diagonal entries.",
        f"Models with {counts} factors were compared." if len(models) > 1 else "",
        fit_methods,
    )


def exports(
    exports: list[ExportedTable],
    model: FactorModel,
    models: Models,
    extraction_note: str,
    fit_note: str,
) -> list[ExportedTable]:
    columns: Columns = [
        ("Factors", list(models)),
        ("Share of variance", [each.loadings.common_share for each in models.values()]),
        *fields_of(models.values(), rms_residual="RMS residual"),
    ]
    if any(each.fit for each in models.values()):
        fits = [each.fit or _UNTESTED for each in models.values()]
        low, high = np.transpose([fit.rmsea_interval for fit in fits])
        columns += [
            ("χ²", [fit.test.statistic for fit in fits]),
            ("df", [each.fit.test.df if each.fit else nan for each in models.values()]),
            ("p", [fit.test.p_value for fit in fits]),
            *fields_of(fits, rmsea="RMSEA"),
            (f"Lower, {RMSEA_CONFIDENCE:.0%}", low),
            (f"Upper, {RMSEA_CONFIDENCE:.0%}", high),
            *fields_of(fits, tli="TLI", bic="BIC"),
        ]
    columns.append(("Heywood case", [_is_heywood(each) for each in models.values()]))
    residuals = square_table("residuals", "Residual correlations", model.names, model.residuals)
    return [
        *exports,
        *noted(
            [residuals],
            f"{extraction_note} The model had {counted(model.loadings.factors, 'factor')}.",
        ),
        ExportedTable("models", "Fit by the number of factors", columns, fit_note),
    ]
