"""What the model leaves unexplained, how the search went, and the fit with other counts."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from ....engine import FactorModel, Refusal
from ...core.caching import cached_on
from ...core.formatting import chi_square_is, format_decimal, format_p, format_percent
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Line, Plot, Points, limits
from ...shared.multivariate.plots import matrix_plot
from .core import METHODS, MODEL, FactorCore

_DEEPEST, _FINEST = 0.15, 1e-12
_ML = (
    r"\chi^2 = \big(n - 1 - \tfrac{2p + 5}{6} - \tfrac{2k}{3}\big) F_{\min}, \qquad "
    r"\mathrm{RMSEA} = \sqrt{\dfrac{\max(\chi^2 - \mathit{df},\, 0)}{\mathit{df}\,(n - 1)}}"
)
_OTHERS = r"\text{residuals} = R - L L^\top - \Psi"
_LAYOUT = '"residuals table" fit-content(55%) "residuals trace" 1fr / 1fr 1.1fr'
_FEWEST_TRIED = 4


@cached_on("moments", "analysed", "method")
def _tried(lab: FactorCore) -> dict[int, FactorModel]:
    """Filled as counts are asked for, so that a step of the slider fits one model more."""
    return {}


def compared(lab: FactorCore) -> dict[int, FactorModel]:
    last, tried = min(max(lab.factors + 2, _FEWEST_TRIED), lab.most_factors()), _tried(lab)
    tried[lab.factors] = lab.model
    counts = range(max(last - 6, 1), last + 1)
    for count in counts:
        if count not in tried:
            with suppress(Refusal):
                tried[count] = lab.extracted(count, lab.method)
    return {count: tried[count] for count in counts if count in tried}


def _draw(lab: FactorCore) -> View:
    model, names = lab.model, lab.moments.names
    first, second = model.worst_pair
    title = f"Residual correlations; ±{_DEEPEST} is the deepest colour"
    plots = [
        matrix_plot("residuals", title, model.residuals, names, room=62, full=_DEEPEST),
        _trace(lab),
    ]
    reading = f"The residuals have an RMS of {format_decimal(model.rms_residual, 3)}"
    if abs(worst := model.residuals[first, second]) >= 0.0005:
        pair = " and ".join(shortened(names[j]) for j in (first, second))
        reading += f"; the largest is {format_decimal(worst, 3)}, for {pair}"
    formula = _ML if model.fit else _OTHERS
    return View(plots, _LAYOUT, f"{reading}. {_verdict(lab)}", formula, [_sheet(lab)])


def _verdict(lab: FactorCore) -> str:
    if not (fit := lab.model.fit):
        if lab.moments.is_polychoric:
            return "The usual chi-square does not hold for polychoric correlations."
        return "Choose maximum likelihood for chi-square, RMSEA, TLI and BIC."
    if not fit.test.df:
        return "This model has no degrees of freedom left, so it cannot be tested."
    low, high = (format_decimal(end, 3) for end in fit.rmsea_interval)
    return (
        f"{chi_square_is(fit.test)}. RMSEA is {format_decimal(fit.rmsea, 3)} (90% interval {low} to "
        f"{high}), and TLI {format_decimal(fit.tli, 3)}."
    )


def _sheet(lab: FactorCore) -> ResultTable:
    models, rows = compared(lab), []
    least = min((model.fit.bic for model in models.values() if model.fit), default=None)
    for count, model in models.items():
        heywood = any(notice.code == "heywood_case" for notice in model.notices)
        row = [Cell(f"{count}{', Heywood' * heywood}"), Cell(format_decimal(model.rms_residual, 3))]
        if fit := model.fit:
            texts = [
                format_decimal(fit.test.statistic, 1),
                f"{fit.test.df:,}",
                format_p(fit.test.p_value),
            ]
            row += map(Cell, [*texts, format_decimal(fit.rmsea, 3), format_decimal(fit.tli, 3)])
            row.append(Cell(format_decimal(fit.bic, 1), "strong" * (fit.bic == least)))
        else:
            row.append(Cell(format_percent(model.loadings.common_share)))
        rows.append(row)
    tests = ["χ²", "df", "p", "RMSEA", "TLI", "BIC"] if lab.model.fit else ["Variance"]
    title, picks = "By the number of factors: click one", [str(count) for count in models]
    header, caption = (
        ["Factors", "RMS", *tests],
        f"{METHODS[lab.method]}: fit by the number of factors",
    )
    return ResultTable(
        "table", title, header, rows, (), "factors", picks, str(lab.factors), caption
    )


def _trace(lab: FactorCore) -> Plot:
    changes = np.maximum(lab.model.changes, _FINEST)
    at = np.arange(1, len(changes) + 1)
    marks = [
        Line(theme.CRITERION, at, changes),
        Points(theme.CRITERION, at, changes, size=5 if len(at) <= 60 else 1),
    ]
    x, y = (
        Axis("Pass", *limits(0, at, 5)),
        Axis("Largest change", *limits(changes, 0.1, 1e-3, log=True), "log"),
    )
    return Plot("trace", f"{METHODS[lab.method]}: the communalities settle", x, y, marks)


def _numbers(lab: FactorCore) -> Mapping[str, object]:
    others = [
        {
            "factors": count,
            "rms_residual": model.rms_residual,
            "fit": model.fit and model.fit.as_dict(),
        }
        for count, model in compared(lab).items()
    ]
    model = lab.model
    return {
        "columns": lab.moments.names,
        "matrix": lab.analysed,
        "factors": lab.factors,
        "rms_residual": model.rms_residual,
        "fit": model.fit and model.fit.as_dict(),
        "residuals": model.residuals,
        "trace": model.trace,
        "models": others,
    }


VIEW = NamedView(
    "Fit",
    "If the factors suffice, the correlations that they leave are small and show no blocks.",
    MODEL,
    _draw,
    _numbers,
    lambda lab: lab.model.notices,
)
