"""Each term with its band, on the scale of the link or on that of the response."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ....datasets import Table
from ....datasets.term_reports import term_estimates
from ....engine import AdditiveFit
from ....engine.additive.uncertainty import LEVEL
from ....engine.arrays import Floats, Indices
from ....engine.errors import quoted
from ....engine.terms.grids import period_of, with_others_held
from ...core.formatting import format_decimal, format_percent, format_place, format_significant
from ...core.graph import Variant, switch
from ...core.record import ExportedTable, Results, RowValues, paragraph
from ...core.settings import LAST, Choice
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Edits, Levels, Mark, Plot
from ...plots.observations import reusing
from ...shared.model_settings import subject_reading
from .figures import Curve, Figures, Map
from .phrases import held_values, interval_methods, period_words
from .plots import Display
from .results import Curves
from .specification import Specification
from .term_controls import TermControls
from .term_tables import terms_columns

TITLE = "Terms"
LEAD = (
    "An additive model adds up one term for each predictor. Each term shows that predictor’s "
    "effect while the others stay fixed."
)
SETTINGS = {
    "scale": Choice(
        "Vertical scale",
        "Term shows what each term adds to the model, on the scale of any link function. Response "
        "shows the fitted mean or probability, with the other predictors held at typical values.",
        {"link": "Term", "response": "Response"},
        refits=True,
        precedence=LAST,
    )
}
_TOGETHER = 8


@dataclass(frozen=True, eq=False)
class Scale:
    """All that differs between the two vertical scales."""

    axis: Axis
    curves: Curves
    surfaces: Mapping[str, Floats]
    heights: Mapping[str, Callable[[Indices], Floats]]
    """For each curve, a function that returns the heights of the observations in some rows."""
    is_centred: bool
    points_are: str


def curve_term(term: str) -> str:
    return term


@switch
def shown_scale(scale: str) -> Variant:
    return _response_scale if scale == "response" else _link_scale


def _link_scale(display: Display, drawn_curves: Curves, maps: Mapping[str, Map]) -> Scale:
    fit = display.fit
    residuals = {name: fit.partial_residuals(name, display.rows) for name in drawn_curves}
    surfaces = {name: fit.term_values(name, each.points) for name, each in maps.items()}
    axis = display.effect_axis(drawn_curves, residuals.values())
    heights = {
        name: reusing(display.rows, drawn, partial(fit.partial_residuals, name))
        for name, drawn in residuals.items()
    }
    return Scale(axis, drawn_curves, surfaces, heights, True, "partial residuals")


def _response_scale(display: Display, drawn_curves: Curves, maps: Mapping[str, Map]) -> Scale:
    fit = display.fit

    def held(name: str, at: Floats) -> Floats:
        return with_others_held(fit.inputs, fit.bases[name], at)

    curves = {name: fit.means(held(name, each.at)) for name, each in drawn_curves.items()}
    surfaces = {name: fit.at(held(name, each.points)) for name, each in maps.items()}
    axis = display.mean_axis(*(each.values for each in curves.values()), room=14, link="effect")
    heights = dict.fromkeys(curves, fit.inputs.observed.take)
    return Scale(axis, curves, surfaces, heights, False, "the observed values")


def view(
    display: Display,
    figures: Figures,
    shown_scale: Scale,
    selected: str,
    term_controls: TermControls,
    reading: str,
    formula: str,
) -> View:
    """The first map on the page stands beside a grid of the other plots."""
    names = list(display.page_with(selected, _TOGETHER))
    beside = [name for name in names if isinstance(figures[name], Map)][:1]
    in_grid = [name for name in names if name not in beside]
    across = max((len(in_grid) + 1) // 2, 1 if beside else 2)
    columns, plots = across + len(beside), {}
    for index, name in enumerate(names):
        figure, place = figures[name], f"term{index}"
        title = f"{figure.name(60 // columns)}: {_flexibility(display, name)}"
        if isinstance(figure, Map):
            plot = _map_plot(display, figure, shown_scale, name, place, title)
        else:
            is_picked = name == selected and len(names) > 1
            marks = _marks(
                display, figure, shown_scale, name, in_grid, columns, is_picked=is_picked
            )
            y = shown_scale.axis
            y = replace(y, label="") if in_grid.index(name) % across else y
            plot = Plot(place, title, figure.axis(110 // columns), y, marks)
        plots[name] = replace(
            plot, edits=_picking(name), caption=f"Fitted term for {figure.name(120)}"
        )
    grid = [plots[name] for name in in_grid]
    if len(grid) % across or not grid:
        grid.append(display.fitted_plot())
    layout = _layout([plot.name for plot in grid], across, [plots[name].name for name in beside])
    subjects = {plot.name: f"term {name}" for name, plot in plots.items()}
    every = [*plots.values(), *grid[len(in_grid) :]]
    main = plots[beside[0]].name if beside else ""
    return View(every, layout, reading, formula, main=main, subjects=subjects)


def _marks(
    display: Display,
    figure: Curve,
    scale: Scale,
    name: str,
    names: Sequence[str],
    columns: int,
    *,
    is_picked: bool,
) -> list[Mark]:
    curve, heights, crowd = scale.curves[name], scale.heights[name], columns * len(display.rows)
    points = display.observed(lambda rows: figure.observations(rows, heights(rows), crowd))
    estimate = [*figure.band(curve), *figure.estimate(curve.values, is_picked=is_picked)]
    if not scale.is_centred:
        return [points, *estimate]
    beyond = display.points_beyond(points, scale.axis, keyed=name == names[-1])
    truth = figure.true_lines(keyed=name == names[0])
    return [Levels(theme.GUIDE, 0), points, *beyond, *estimate, *truth]


def _map_plot(
    display: Display, figure: Map, scale: Scale, name: str, place: str, title: str
) -> Plot:
    values = scale.surfaces[name]
    low, high = figure.colour_range(values, centred=scale.is_centred)
    ends = [format_significant(end, 2) for end in (low, high)]
    if not scale.is_centred:
        ends = [format_place(end, display.response, high - low) for end in (low, high)]
    keys = f"{ends[0]} or less", f"{ends[1]} or more"
    return figure.plot(place, title, values, (low, high), display, keys)


def _flexibility(display: Display, name: str) -> str:
    fit, basis = display.fit, display.fit.bases[name]
    if basis.kind == "random":
        return f"random, SD {format_significant(fit.random_sd(name))}"
    df = f"{format_decimal(fit.df_of(name), 1)} df"
    if period := period_of(basis):
        return f"period {period_words(period, display.predictors[name].is_date)}, {df}"
    return df if name in fit.lams else basis.kind


def _picking(name: str) -> Edits:
    return Edits(tapped=lambda *_: {"term": [name]})


def _layout(names: Sequence[str], across: int, beside: Sequence[str]) -> str:
    """The first plot of a row is wider, since it has the label of the y axis."""
    rows = (" ".join([*beside, *names[k : k + across]]) for k in range(0, len(names), across))
    widths = [f"{0.6 + 0.7 * across:.1f}fr" for _ in beside]
    widths += [f"1.{4 * across:02}fr", *["1fr"] * (across - 1)]
    return " ".join(f'"{row}" 1fr' for row in rows) + f" / {' '.join(widths)}"


def reading(
    display: Display, link: str, assumptions: str, codes_reading: str, plots_reading: str
) -> str:
    fit = display.fit
    return paragraph(
        f"With {format_decimal(fit.df, 1)} degrees of freedom, the model explains "
        f"{format_percent(fit.explained)} of the {'deviance' if link else 'variance'}.",
        assumptions,
        codes_reading,
        plots_reading,
        f"The plots show {_TOGETHER} terms at a time. Choose another under Term to see the rest."
        if len(fit.bases) > _TOGETHER
        else "",
    )


def plots_reading(display: Display, shown_scale: Scale) -> str:
    fit, drawn, scale = display.fit, len(display.rows), shown_scale
    some = f", for {drawn:,} of the observations" if drawn < fit.inputs.n else ""
    groups = [basis.group.name for basis in fit.bases.values() if basis.group]
    colour = "the term" if scale.is_centred else "the fitted response"
    return paragraph(
        f"The map’s colour shows {colour}, and it is blank where no observation lies near."
        if scale.surfaces
        else "",
        f"The bands are {LEVEL:.0%} confidence bands (each x), and the points are "
        f"{scale.points_are}{some}."
        if scale.curves
        else "",
        f"Each group’s mean level is in the term for {quoted(groups[0])}, and not in its curve."
        if groups and scale.is_centred
        else "",
        f"Each plot holds every other predictor at {held_values(fit.inputs)}."
        if len(fit.bases) > 1 and not scale.is_centred
        else "",
    )


def codes_reading(table: Table, specification: Specification) -> str:
    names = [
        name
        for name, term in specification.terms.items()
        if name in table.columns and term.kind == specification.defaults[name] == "categorical"
        if name not in specification.by.values()
    ]
    if not names:
        return ""
    seem = "seems to hold codes, so it is" if len(names) == 1 else "seem to hold codes, so they are"
    return f"{quoted(*names)} {seem} fitted as categorical. You can change that under Term type."


def noise_reading(noise_reading: str, fit: AdditiveFit) -> str:
    """Beside the bands, which the subjects widen, the subjects get a fuller sentence."""
    subjects = fit.noise.subjects
    return subject_reading(subjects.name, len(subjects)) if subjects else noise_reading


def methods(methods: str, fit: AdditiveFit, scale: str) -> str:
    allowance = (
        "Where REML chose a term’s λ, the band also allowed for the uncertainty in that λ, with a "
        "uniform prior on the degrees of freedom."
    )
    held = (
        f", with every other predictor at {held_values(fit.inputs)}" if len(fit.bases) > 1 else ""
    )
    return paragraph(
        methods,
        interval_methods(fit, f"Pointwise {LEVEL:.0%} confidence bands"),
        allowance if fit.automatic else "",
        f"Each term was plotted on the scale of the response{held}." if scale == "response" else "",
    )


def row_values(row_values: RowValues, fit: AdditiveFit) -> RowValues:
    residuals = {f"Partial residual: {name}": fit.partial_residuals(name) for name in fit.bases}
    return {**row_values, **residuals}


@switch
def results(scale: str) -> Variant:
    return _with_means if scale == "response" else None


def term_means(fit: AdditiveFit, term_grids: Mapping[str, Floats]) -> Curves:
    """The mean response along each term, with the other predictors at their usual values."""
    return {
        name: replace(fit.means(with_others_held(fit.inputs, fit.bases[name], at)), at=at)
        for name, at in term_grids.items()
    }


def _with_means(results: Results, table: Table, fit: AdditiveFit, term_means: Curves) -> Results:
    means = {
        name: term_estimates(table, fit.bases[name], each) for name, each in term_means.items()
    }
    return results | {"means": means}


@switch
def exports(scale: str) -> Variant:
    return _with_table_of_means if scale == "response" else None


def _with_table_of_means(
    exports: list[ExportedTable], display: Display, term_means: Curves
) -> list[ExportedTable]:
    title = "The mean response along each term, with its confidence band"
    return [*exports, ExportedTable("means", title, terms_columns(display, term_means, "Fit"))]
