"""Each term with its band and its partial residuals, on one scale."""

from collections.abc import Sequence
from dataclasses import replace
from math import isinf

from ....engine import AdditiveFit
from ....engine.additive.uncertainty import LEVEL
from ....engine.errors import quoted
from ...core.formatting import format_decimal, format_percent
from ...core.record import RowValues, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Edits, Levels, Plot
from ...shared.model_settings import subject_reading
from .plots import Display
from .results import Curves
from .term_controls import TermControls

TITLE = "Terms"
LEAD = (
    "An additive model adds up one term for each predictor. Each term shows that predictor’s "
    "effect while the others stay fixed."
)
_TOGETHER = 8


def curve_term(term: str) -> str:
    return term


def view(
    display: Display, term_curves: Curves, term_controls: TermControls, reading: str, formula: str
) -> View:
    fit, rows, term = display.fit, display.rows, term_controls.term
    residuals = {name: fit.partial_residuals(name, rows) for name in fit.bases}
    axis = display.effect_axis(term_curves, residuals.values())
    names = display.page_with(term, _TOGETHER)
    across = max((len(names) + 1) // 2, 2)
    plots = []
    for index, name in enumerate(names):
        predictor, curve = display.predictors[name], term_curves[name]
        is_picked = name == term and len(names) > 1
        points = predictor.positions(rows), residuals[name]
        marks = [
            Levels(theme.GUIDE, 0),
            *display.residual_points(*points, axis, across, keyed=name == names[-1]),
            predictor.band(curve),
            predictor.line(theme.ESTIMATE, None if is_picked else curve.values),
            predictor.line(theme.LOCAL_FIT, curve.values if is_picked else None, "Selected term"),
            *predictor.true_lines(keyed=index == 0),
        ]
        title = f"{shortened(name, 60 // across)}: {_flexibility(fit, name)}"
        x, y = predictor.axis(110 // across), replace(axis, label="") if index % across else axis
        plots.append(Plot(f"term{index}", title, x, y, marks, edits=_picking(name)))
    if len(plots) % across:
        plots.append(display.fitted_plot())
    layout = _layout([plot.name for plot in plots], across)
    return View(plots, layout, reading, formula, main=plots[names.index(term)].name)


def _flexibility(fit: AdditiveFit, name: str) -> str:
    kind = fit.bases[name].kind
    return f"{format_decimal(fit.df_of(name), 1)} df" if kind == "smooth" else kind


def _picking(name: str) -> Edits:
    return Edits(tapped=lambda *_: {"term": [name]})


def _layout(names: Sequence[str], across: int) -> str:
    """The first plot of a row is wider, since it has the label of the y axis."""
    rows = (" ".join(names[k : k + across]) for k in range(0, len(names), across))
    widths = f"1.{4 * across:02}fr" + " 1fr" * (across - 1)
    return " ".join(f'"{row}" 1fr' for row in rows) + f" / {widths}"


def reading(display: Display, link: str, assumptions: str, guessed_groups: Sequence[str]) -> str:
    fit, drawn = display.fit, len(display.rows)
    some = f", for {drawn:,} of the observations" if drawn < fit.inputs.n else ""
    return paragraph(
        f"With {format_decimal(fit.df, 1)} degrees of freedom, the model explains "
        f"{format_percent(fit.explained)} of the {'deviance' if link else 'variance'}.",
        assumptions,
        _codes_reading(guessed_groups) if guessed_groups else "",
        f"The bands are {LEVEL:.0%} confidence bands (each x), and the points are partial "
        f"residuals{some}.",
        f"The plots show {_TOGETHER} terms at a time. Choose another under Term to see the rest."
        if len(fit.bases) > _TOGETHER
        else "",
    )


def _codes_reading(names: Sequence[str]) -> str:
    seem = "seems to hold codes, so it is" if len(names) == 1 else "seem to hold codes, so they are"
    return f"{quoted(*names)} {seem} fitted as categorical. You can change that under Term type."


def noise_reading(noise_reading: str, fit: AdditiveFit) -> str:
    """Beside the bands, which the subjects widen, the subjects get a fuller sentence."""
    subjects = fit.noise.subjects
    return subject_reading(subjects.name, len(subjects)) if subjects else noise_reading


def methods(methods: str, fit: AdditiveFit, link: str) -> str:
    df = fit.uncertainty.df
    quantile = "the normal quantile" if isinf(df) else f"Student’s t on {format_decimal(df, 1)} df"
    source, assumed = "the posterior covariance of the coefficients", "the noise model above"
    if fit.noise.subjects:
        assumed = "independent subjects"
        source = (
            "a sandwich covariance matrix clustered by subject, which was corrected for the number "
            "and the leverage of the subjects and included the posterior allowance for smoothing "
            "bias"
        )
    elif fit.noise.kind == "constant":
        assumed = "independent observations" if link else "independent noise with constant variance"
    bands = f"Pointwise {LEVEL:.0%} confidence bands were computed from {source}, with {quantile}."
    allowance = (
        "Where REML chose a term’s λ, the band also allowed for the uncertainty in that λ, with a "
        "uniform prior on the degrees of freedom."
    )
    return paragraph(methods, bands, f"They assumed {assumed}.", allowance if fit.automatic else "")


def row_values(row_values: RowValues, fit: AdditiveFit) -> RowValues:
    residuals = {f"Partial residual: {name}": fit.partial_residuals(name) for name in fit.bases}
    return {**row_values, **residuals}
