"""The kernel fit along one predictor, its bandwidths, and both fits' mean effects."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine.arrays import Floats
from ....engine.results import MarginalEffect
from ...core.caching import cached_on
from ...core.formatting import format_significant
from ...core.named_views import NamedView
from ...core.record import paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import point_look, shortened
from ...plots.marks import Axis, Plot, Points, limits
from ...shared.far_values import column_axis
from . import kernel_fit, plots
from .core import KERNEL, AdditiveCore
from .readings import assumptions


@cached_on("result", *KERNEL)
def _effects(lab: AdditiveCore) -> dict[str, list[MarginalEffect]]:
    fits = {"kernel": kernel_fit.kernel_fit(lab).at, "additive": lab.result.at}
    return {name: engine.marginal_effects(lab.inputs, at) for name, at in fits.items()}


@cached_on("result", "term", "grids", *KERNEL)
def fit_slices(lab: AdditiveCore) -> dict[str, Floats]:
    points = lab.inputs.held({lab.term: lab.grids[lab.term]})
    return {"kernel": kernel_fit.kernel_fit(lab).at(points), "additive": lab.result.at(points)}


def _draw(lab: AdditiveCore) -> View:
    name, rows, slices, inputs = lab.term, plots.some_rows(lab), fit_slices(lab), lab.inputs
    marks = [
        Points(
            theme.DATA,
            plots.row_places(lab, name, rows),
            inputs.y[rows],
            *point_look(2 * len(rows)),
            label="Data",
        ),
        plots.term_line(lab, name, theme.RIVAL, slices["additive"], "Additive"),
        plots.term_line(lab, name, theme.ESTIMATE, slices["kernel"], "Kernel"),
    ]
    ends = np.quantile(inputs.y, [0.001, 0.999])
    if inputs.event:
        y = Axis(f"Probability of {plots.event_label(lab, 24)}", *limits(ends))
    else:
        y = column_axis(lab.table.column(lab.y), ends)
    plot = Plot("slice", f"Along {shortened(name)}", plots.predictor_axis(lab, name, 60), y, marks)
    errors = kernel_fit.errors(lab)
    reading = paragraph(
        f"The {kernel_fit.error_name(lab)} is {format_significant(errors['kernel'])} for the kernel fit and "
        f"{format_significant(errors['additive'])} for the additive one.",
        kernel_fit.folds_reading(lab),
        "The curves hold the other predictors at their usual values." * (len(lab.columns) > 1),
        f"A very wide bandwidth makes a predictor {'linear' if lab.degree else 'drop out'}.",
        assumptions(lab),
    )
    layout = '"slice" 1fr "table" fit-content(45%) / 1fr'
    return View([plot], layout, reading, kernel_fit.FORMULA, [_sheet(lab)])


def _sheet(lab: AdditiveCore) -> ResultTable:
    rows, picks = [], list[str]()
    for kernel, additive in zip(*_effects(lab).values(), strict=True):
        name = kernel.name
        labels, is_first = lab.inputs[name].labels, name not in picks
        step = f"Up by 1{' day' * lab.is_date(name)}"
        ends = (*labels[:1], kernel.level)
        short = " to ".join(shortened(text, 10) for text in ends)
        change = Abridged(short, " to ".join(ends)) if labels else step
        cells = [
            shortened(name, 16) if is_first else "",
            kernel_fit.bandwidth_said(lab, name) if is_first else "",
            change,
            format_significant(kernel.size),
            format_significant(additive.size),
        ]
        rows.append([Cell(cells[0], hint=name), *map(Cell, cells[1:])])
        picks.append(name * is_first)
    header = ["Predictor", "Bandwidth", "Change", "Kernel", "Additive"]
    return ResultTable(
        "table",
        "Mean effects: click a predictor",
        header,
        rows,
        (),
        "term",
        picks,
        lab.term,
        caption="Bandwidths and mean marginal effects",
    )


def _numbers(lab: AdditiveCore) -> Mapping[str, object]:
    effects = {fit: [vars(effect) for effect in found] for fit, found in _effects(lab).items()}
    return {**kernel_fit.numbers(lab), "marginal_effects": effects, "slices": fit_slices(lab)}


VIEW = NamedView(
    "Kernel effects",
    "A kernel fit has no terms to read, so move one predictor and watch the fit follow.",
    ("term", "kind", "far", *KERNEL),
    _draw,
    _numbers,
    kernel_fit.notices,
)
