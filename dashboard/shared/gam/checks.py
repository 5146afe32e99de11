"""The view that checks an additive fit: its quantile residuals, and the size of each basis.

The lab supplies the stages `additive_fit`, `assumptions` (a sentence on the model), and
`predictor_names`, which must not need the fit.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from .... import engine
from ....datasets import Column, Table
from ....engine import AdditiveFit, Notice
from ....engine.arrays import Floats, Indices
from ....engine.errors import quoted
from ....engine.results import Autocorrelation, BasisCheck, ResidualChecks
from ...core.formatting import format_decimal, format_df, format_p, format_percent
from ...core.record import ExportedTable, Results, RowValues, named, paragraph
from ...core.settings import Pick
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import drawn_rows, jitter, named_ticks, point_look, shortened
from ...plots.marks import Axis, Band, Bars, Levels, Line, Plot, Points, limits
from ...plots.observations import observed, observed_by
from ..far_values import column_axis
from .wording import with_more_knots

TITLE = "Checks"
LEAD = (
    "If the model is right, its quantile residuals follow a standard normal distribution and show "
    "no pattern."
)
_FORMULA = (
    r"r_i = \Phi^{-1}\big(F(y_i)\big) \qquad F = \text{the fitted distribution function of } y_i"
)
_WITH_SERIAL = '"fitted along normal" 1fr "serial basis basis" 1fr / 1fr 1fr 1fr'
_WITHOUT_SERIAL = '"fitted along" 1fr "normal basis" 1fr / 1fr 1fr'
_CLEARLY_SKEWED, _OVERDISPERSED, _LIMIT = 0.75, 1.5, 1.96
_LIMITS = replace(theme.VARIANCE, width=1.25)
_FARTHEST_EACH_SIDE, _MOST_TICKS = 50, 12


def _predictors(predictor_names: Sequence[str]) -> Sequence[str]:
    return predictor_names


SETTINGS = {
    "against": Pick(
        "Residuals against",
        "The predictor against which the residuals are plotted.",
        _predictors,
        refits=True,
        when=lambda predictor_names: len(predictor_names) > 1,
    )
}


def checks(additive_fit: AdditiveFit) -> ResidualChecks:
    return engine.residual_checks(additive_fit)


def basis_sizes(additive_fit: AdditiveFit) -> list[BasisCheck]:
    return engine.basis_checks(additive_fit)


def autocorrelation(additive_fit: AdditiveFit, against: str) -> Autocorrelation | None:
    """This is None for a predictor with few distinct values."""
    return engine.residual_autocorrelation(additive_fit, against)


def checked_rows(checks: ResidualChecks) -> Indices:
    """The rows that the plots draw: of many, a sample and those with the most extreme residuals."""
    count, most = len(checks.residuals), _FARTHEST_EACH_SIDE
    if len(sample := drawn_rows(count)) == count:
        return sample
    order = checks.expected.argpartition([most, count - most])
    return np.union1d(sample, [order[:most], order[-most:]])


def residual_axis(checks: ResidualChecks) -> Axis:
    return Axis("Quantile residual", *limits(checks.residuals, [-3, 3]))


def residual_plots(
    table: Table,
    additive_fit: AdditiveFit,
    checks: ResidualChecks,
    checked_rows: Indices,
    residual_axis: Axis,
    against: str,
    row_numbers: Indices,
) -> list[Plot]:
    look, predictor = point_look(2 * len(checked_rows)), additive_fit.inputs[against]

    def plot(name: str, title: str, axis: Axis, x: Callable[[Indices], Floats]) -> Plot:
        marks = [
            Levels(theme.GUIDE, 0),
            Levels(_LIMITS, [-_LIMIT, _LIMIT], label="95% should lie within"),
            observed_by(
                lambda rows: Points(theme.DATA, x(rows), checks.residuals[rows], *look),
                row_numbers,
                checked_rows,
            ),
        ]
        return Plot(name, title, axis, residual_axis, marks)

    def along(rows: Indices) -> Floats:
        values = predictor.values[rows]
        return values + 1 + jitter(rows) if predictor.labels else values

    fitted, link = additive_fit.linear, additive_fit.distribution.link_name
    fitted_axis = Axis(f"Fitted value{f' ({link})' if link else ''}", *limits(fitted[checked_rows]))
    if predictor.labels:
        ticks = named_ticks(predictor.labels, _MOST_TICKS)
        axis = Axis(shortened(against, 40), 0.4, len(predictor.labels) + 0.6, ticks=ticks)
    else:
        column = table.columns.get(against) or Column(against, predictor.values)
        axis = column_axis(column, predictor.extent.bulk)
    return [
        plot("fitted", "Residuals against fitted values", fitted_axis, fitted.take),
        plot("along", f"Residuals against {shortened(against)}", axis, along),
    ]


def normal_plot(
    checks: ResidualChecks, row_numbers: Indices, checked_rows: Indices, residual_axis: Axis
) -> Plot:
    ends = np.array([checks.expected.min(), checks.expected.max()])
    look = point_look(2 * len(checked_rows))
    points = Points(theme.DATA, checks.expected, checks.residuals, *look)
    marks = [
        Line(theme.RIVAL, ends, ends, label="Standard normal"),
        observed(points, row_numbers, checked_rows),
    ]
    axis = Axis("Normal quantile", *limits(ends))
    return Plot("normal", "Normal Q-Q plot", axis, residual_axis, marks)


def _serial_plot(serial: Autocorrelation, against: str) -> Plot:
    lags = Axis(f"Lag, in values of {shortened(against, 16)}", 0.3, serial.lags[-1] + 0.7)
    bound = serial.bound
    marks = [
        Band(theme.VARIANCE, [lags.low, lags.high], -bound, bound, label="95% should lie within"),
        Bars(theme.ESTIMATE, serial.lags - 0.3, 0, serial.lags + 0.3, serial.values),
    ]
    heights = Axis("Correlation", *limits(serial.values, -2 * bound, 2 * bound))
    return Plot("serial", "Autocorrelation", lags, heights, marks)


def _curve_name(check: BasisCheck) -> str:
    """The name and the group are cut apart, so that the end of each stays."""
    if not check.group:
        return shortened(check.name, 32)
    short = f"{shortened(check.name, 32)}: {shortened(check.group, 12)}"
    return Abridged(short, f"{check.name}: {check.group}")


def basis_table(basis_sizes: Sequence[BasisCheck]) -> ResultTable:
    rows = [
        [
            Cell(_curve_name(each), hint=each.name),
            Cell(format_decimal(each.df, 1)),
            Cell(format_df(each.most_df)),
            Cell(format_decimal(each.k_index)),
            Cell(format_p(each.p_value), "flagged" if each.is_too_small else ""),
        ]
        for each in basis_sizes
    ]
    none = [[Cell("No smooth terms"), *[Cell("")] * 4]]
    header = ["Curve", "df", "Maximum", "k-index", "p-value"]
    return ResultTable("basis", "Is each basis large enough?", header, rows or none)


def _residual_reading(fit: AdditiveFit, checks: ResidualChecks) -> str:
    reading = (
        f"Of the residuals, {format_percent(checks.beyond_two)} lie beyond ±{_LIMIT}, where the "
        "model expects 5%."
    )
    if not fit.distribution.has_dispersion and checks.dispersion > _OVERDISPERSED:
        return (
            f"{reading} The variance is {format_decimal(checks.dispersion, 1)} times what the "
            "family allows (overdispersion)."
        )
    if abs(checks.skewness) > _CLEARLY_SKEWED:
        side = "right" if checks.skewness > 0 else "left"
        return f"{reading} They are skewed to the {side}, so another family may fit better."
    return reading


def _serial_reading(fit: AdditiveFit, serial: Autocorrelation | None, against: str) -> str:
    if fit.noise.subjects:
        return "With subjects, the confidence bands do not assume a constant variance."
    if not serial:
        return ""
    left = " that the noise model leaves" if fit.noise.serial_along else ""
    verdict = "within" if abs(serial.values[0]) <= serial.bound else "beyond"
    return (
        f"The correlation{left} between neighbours in {quoted(against)} is "
        f"{format_decimal(serial.values[0])}, which is {verdict} the range of chance."
    )


def view(
    additive_fit: AdditiveFit,
    checks: ResidualChecks,
    residual_plots: Sequence[Plot],
    normal_plot: Plot,
    autocorrelation: Autocorrelation | None,
    basis_sizes: Sequence[BasisCheck],
    basis_table: ResultTable,
    against: str,
    assumptions: str,
) -> View:
    plots = [*residual_plots, normal_plot]
    if autocorrelation:
        plots.append(_serial_plot(autocorrelation, against))
    is_large_enough = basis_sizes and not any(each.is_too_small for each in basis_sizes)
    reading = paragraph(
        _residual_reading(additive_fit, checks),
        _serial_reading(additive_fit, autocorrelation, against),
        "No curve needs more knots." if is_large_enough else "",
        assumptions,
    )
    layout = _WITH_SERIAL if autocorrelation else _WITHOUT_SERIAL
    return View(plots, layout, reading, _FORMULA, [basis_table])


def notices(
    notices: list[Notice],
    additive_fit: AdditiveFit,
    basis_sizes: Sequence[BasisCheck],
    knots: int,
    most_knots: int,
) -> list[Notice]:
    """More knots also raise the limit on the automatic degrees of freedom."""
    on_size = [each for each in additive_fit.notices if each.code == "automatic_df_limit"]
    if names := tuple({each.name: None for each in basis_sizes if each.is_too_small}):
        message = (
            f"The basis for {quoted(*names)} may be too small. The curve uses most of the degrees "
            "of freedom that it can have, and a pattern remains in the residuals."
        )
        on_size = [Notice("basis_too_small", message, names)]
    others = [each for each in notices if each.code != "automatic_df_limit"]
    return [*others, *(with_more_knots(each, knots, most_knots) for each in on_size)]


def results(
    results: Results,
    checks: ResidualChecks,
    basis_sizes: Sequence[BasisCheck],
    autocorrelation: Autocorrelation | None,
) -> Results:
    results = results | {
        "residuals": checks.residuals,
        "beyond_two": checks.beyond_two,
        "skewness": checks.skewness,
        "dispersion": checks.dispersion,
        "basis": [vars(each) for each in basis_sizes],
    }
    if autocorrelation:
        results["autocorrelation"] = {
            "lag": autocorrelation.lags,
            "correlation": autocorrelation.values,
            "bound": autocorrelation.bound,
        }
    return results


def methods(
    methods: str,
    additive_fit: AdditiveFit,
    autocorrelation: Autocorrelation | None,
    basis_sizes: Sequence[BasisCheck],
    against: str,
) -> str:
    is_discrete = additive_fit.distribution.name not in ("gaussian", "gamma")
    removed = ", after the modelled serial correlation was removed"
    return paragraph(
        methods,
        f"The model was checked with {'randomised ' if is_discrete else ''}quantile residuals "
        f"(Dunn and Smyth 1996), which were plotted against the fitted values, against "
        f"{named([against])} and against normal quantiles.",
        f"The autocorrelation of the Pearson residuals was computed along {named([against])}"
        f"{removed if additive_fit.noise.serial_along else ''}."
        if autocorrelation
        else "",
        "The size of each basis was checked with the k-index, which is half the mean squared "
        "difference between neighbouring residuals, divided by their variance."
        if basis_sizes
        else "",
    )


def exports(
    exports: list[ExportedTable], autocorrelation: Autocorrelation | None
) -> list[ExportedTable]:
    if not autocorrelation:
        return exports
    columns = [("Lag", autocorrelation.lags), ("Correlation", autocorrelation.values)]
    return [*exports, ExportedTable("autocorrelation", "Autocorrelation of the residuals", columns)]


def row_values(row_values: RowValues, checks: ResidualChecks) -> RowValues:
    return row_values | {"Quantile residual": checks.residuals}
