"""The kernel fit along one predictor, its bandwidths, and both fits' marginal effects."""

from collections.abc import Mapping

from .... import engine
from ....engine import AdditiveFit, Inputs, KernelRegression
from ....engine.additive.effects import EFFECT_ROWS
from ....engine.arrays import Floats
from ....engine.results import MarginalEffect
from ...core.formatting import format_significant
from ...core.record import ExportedTable, Results, named, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import point_look, shortened
from ...plots.marks import Plot, Points
from .kernel import HELD, HELD_READING
from .plots import Display, Predictor
from .term_controls import TermControls

TITLE = "Marginal effects"
LEAD = (
    "A marginal effect is the change in the fitted response when one predictor changes and the "
    "others stay fixed."
)
_LAYOUT = '"slice" 1fr "table" fit-content(45%) / 1fr'
Effects = dict[str, list[MarginalEffect]]


def requirement(kernel_obstacle: str) -> str:
    return kernel_obstacle


def curve_term(term: str) -> str:
    return term


def offers_smoothness() -> bool:
    """The sliders of this view are for the kernel fit."""
    return False


def effects(inputs: Inputs, kernel_fit: KernelRegression, fit: AdditiveFit) -> Effects:
    return {
        "kernel": engine.marginal_effects(inputs, kernel_fit.at),
        "additive": engine.marginal_effects(inputs, fit.at),
    }


def slices(
    kernel_fit: KernelRegression, fit: AdditiveFit, term: str, grids: Mapping[str, Floats]
) -> dict[str, Floats]:
    """Both fits along one predictor, with the others at their usual values."""
    points = fit.inputs.held({term: grids[term]})
    return {"kernel": kernel_fit.at(points), "additive": fit.at(points)}


def view(slice_plot: Plot, effects_table: ResultTable, reading: str, formula: str) -> View:
    return View([slice_plot], _LAYOUT, reading, formula, [effects_table])


def slice_plot(display: Display, term: str, slices: Mapping[str, Floats]) -> Plot:
    inputs, predictor, rows = display.fit.inputs, display.predictors[term], display.rows
    look = point_look(2 * len(rows))
    marks = [
        display.observed(
            lambda at: Points(
                theme.DATA, predictor.positions(at), inputs.y[at], *look, label="Observations"
            )
        ),
        predictor.line(theme.RIVAL, slices["additive"], "Additive model"),
        predictor.line(theme.ESTIMATE, slices["kernel"], "Kernel regression"),
    ]
    y = display.mean_axis(room=24)
    return Plot("slice", f"Fitted response against {shortened(term)}", predictor.axis(60), y, marks)


def reading(
    kernel_fit: KernelRegression,
    errors: Mapping[str, float],
    error_name: str,
    folds_reading: str,
    assumptions: str,
) -> str:
    has_others = len(kernel_fit.bandwidths) > 1
    if_wide = "a linear effect" if kernel_fit.degree else "no effect"
    return paragraph(
        f"The mean squared {error_name} is {format_significant(errors['kernel'])} for kernel "
        f"regression and {format_significant(errors['additive'])} for the additive model.",
        folds_reading,
        f"The curves {HELD_READING}." if has_others else "",
        f"In kernel regression, a predictor with a very large bandwidth has {if_wide}.",
        assumptions,
    )


def effects_table(
    effects: Effects,
    display: Display,
    bandwidth_texts: Mapping[str, str],
    term_controls: TermControls,
) -> ResultTable:
    """A predictor has a row for each category after its first. Only its first row is named."""
    rows, picks = [], list[str]()
    for kernel, additive in zip(effects["kernel"], effects["additive"], strict=True):
        name, is_first = kernel.name, kernel.name not in picks
        width = bandwidth_texts[name] if is_first else ""
        change = _change(display.predictors[name], kernel.level)
        texts = width, change, format_significant(kernel.size), format_significant(additive.size)
        rows.append([Cell(shortened(name, 16) if is_first else "", hint=name), *map(Cell, texts)])
        picks.append(name if is_first else "")
    return ResultTable(
        "table",
        "Average marginal effects (select a row to plot it)",
        ["Predictor", "Bandwidth", "Change", "Kernel effect", "Additive effect"],
        rows,
        setting="term",
        picks=picks,
        picked=term_controls.term,
        caption="Bandwidths and average marginal effects",
    )


def _change(predictor: Predictor, level: str) -> str:
    if not predictor.labels:
        return predictor.unit_step
    first = predictor.labels[0]
    return Abridged(f"{shortened(first, 10)} to {shortened(level, 10)}", f"{first} to {level}")


def results(results: Results, effects: Effects, slices: Mapping[str, Floats]) -> Results:
    as_dicts = {name: [vars(effect) for effect in each] for name, each in effects.items()}
    return results | {"marginal_effects": as_dicts, "slices": slices}


def methods(methods: str, inputs: Inputs, term: str) -> str:
    fitted = "probability" if inputs.event else "mean"
    which = f"{EFFECT_ROWS} random" if inputs.n > EFFECT_ROWS else "all"
    return paragraph(
        methods,
        "Both fits were plotted against "
        f"{named([term])}{HELD if len(inputs.predictors) > 1 else ''}.",
        f"The marginal effect of a numeric predictor was the slope of the fitted {fitted}, and "
        "that of a category was the difference from the first category. The effects were averaged "
        f"over {which} observations.",
    )


def exports(
    exports: list[ExportedTable], display: Display, term: str, slices: Mapping[str, Floats]
) -> list[ExportedTable]:
    predictor = display.predictors[term]
    columns = [(term, predictor.in_units(predictor.grid))]
    columns += [(name.capitalize(), display.in_units(each)) for name, each in slices.items()]
    return [*exports, ExportedTable("slices", "Both fits against one predictor", columns)]
