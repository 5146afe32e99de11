"""The profile plot of repeated measures: each group's mean on each occasion."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import RepeatedMeasures
from ....engine.arrays import Floats, evenly_picked
from ....engine.errors import listed
from ....engine.relations.estimates import CONFIDENCE
from ....engine.relations.marginal_means import factors_of, subject_profiles
from ....engine.relations.term_tests import LEVEL
from ....engine.results import MarginalMeans, RepeatedTerm
from ...core.formatting import format_decimal
from ...core.record import ExportedTable, Results, named, paragraph
from ...core.settings import Flag
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Labels, Line, Mark, Plot, Points, Rules, Segments, joined, limits
from ...shared.multivariate.tables import name_cell
from .wording import BOLD, marginal_means_record, marginal_means_table, model_note, p_cell

TITLE = "Profiles"
LEAD = (
    "A profile plot shows how the mean changes over repeated measures. Profiles that are not "
    "parallel suggest an interaction."
)
_MOST_SUBJECTS, _MOST_TICKS, _MOST_BLOCKS = 100, 30, 12
SETTINGS = {
    "individuals": Flag(
        "Individual profiles",
        f"Draws a thin line for each subject, or for {_MOST_SUBJECTS} of them if there are more.",
        default=False,
    )
}
_FORMULA = (
    r"H_0:\ L\, B\, P = 0, \qquad L \text{ compares groups}, \quad P \text{ compares occasions}"
)
_LAYOUT = '"occasions terms" 1fr / 1.8fr 1fr'


def requirement(within: Sequence[str] | None) -> str:
    return "" if within else "This view needs repeated measures. Choose the within-subject factors."


def marginal(measures: RepeatedMeasures, term: str) -> MarginalMeans:
    """A term that only compares groups is drawn on all the occasions."""
    occasions = () if measures.terms[term].within else measures.within.names
    return engine.marginal_means(measures, [*factors_of(measures, term), *occasions])


def view(plot: Plot, terms_table: ResultTable, reading: str) -> View:
    return View([plot], _LAYOUT, reading, _FORMULA, [terms_table])


def plot(
    measures: RepeatedMeasures,
    repeated_term: RepeatedTerm,
    marginal: MarginalMeans,
    individuals: bool,
) -> Plot:
    # The last factor runs along each line, and the levels of the others stand side by side.
    blocks = list(dict.fromkeys(occasion[:-1] for occasion in marginal.occasions))
    width = len(marginal.occasions) // len(blocks)
    at = np.arange(1.0, len(marginal.occasions) + 1)
    means, margins = marginal.estimates.values, marginal.estimates.margins
    roles = [theme.group(g) for g in range(len(means))] if marginal.between else [theme.ESTIMATE]

    marks: list[Mark] = [Rules(theme.GUIDE, at[width::width] - 0.5)]
    shown = [means - margins, means + margins]
    if individuals:
        rows, design = evenly_picked(measures.rows.used, _MOST_SUBJECTS), measures.model.design
        labels, group_of_cell = design.groups(repeated_term.between)
        own_groups = np.array(labels)[group_of_cell[design.cell_of[rows]]]
        shown.append(values := subject_profiles(measures, marginal.within, rows))
        for role, group in zip(roles, marginal.groups, strict=True):
            members = values[own_groups == ", ".join(group)] if group else values
            thin = replace(role, width=1, opacity=0.3, dash=())
            marks.append(Line(thin, *_lines(at, members, width)))

    steps = np.linspace(-0.25, 0.25, len(means) + 2)[1:-1]
    for g, (role, group) in enumerate(zip(roles, marginal.groups, strict=True)):
        x, label = at + steps[g], shortened(", ".join(group), 24)
        marks += [
            Segments(replace(role, width=1, dash=(), opacity=0.6), x, shown[0][g], x, shown[1][g]),
            Line(role, *_lines(x, means[g], width)),
            Points(role, x, means[g], 8 if means.size <= 60 else 5, label=label),
        ]

    low, high = limits(*shown)
    if 1 < len(blocks) <= _MOST_BLOCKS:
        names = [shortened(", ".join(block), 18) for block in blocks]
        centres, height = at.reshape(-1, width).mean(axis=1), high - low
        marks.append(Labels(theme.NOTE, centres, np.full(len(blocks), high + 0.03 * height), names))
        high += 0.08 * height
    kind = "Adjusted means" if measures.model.design.covariate_names else "Means"
    title = f"{kind}, with {CONFIDENCE:.0%} confidence intervals"
    y = Axis("Estimated marginal mean", low, high)
    return Plot("occasions", title, _occasions_axis(marginal, len(blocks)), y, marks)


def _lines(x: Floats, values: Floats, width: int) -> tuple[Floats, Floats]:
    """Join one profile or several into a line that breaks after every `width` occasions."""
    xs = np.broadcast_to(x, values.shape).reshape(-1, width)
    return joined(list(zip(xs, values.reshape(-1, width), strict=True)))


def _occasions_axis(marginal: MarginalMeans, blocks: int) -> Axis:
    *outer, inner = (shortened(name) for name in marginal.within)
    first = -1 if blocks <= _MOST_BLOCKS else 0
    names = [shortened(", ".join(occasion[first:]), 18) for occasion in marginal.occasions]
    ticks = tuple(enumerate(names, 1))[:: -(-len(names) // _MOST_TICKS)]
    label = f"{inner}, within each level of {listed(outer)}" if outer else inner
    return Axis(label, 0.5, len(names) + 0.5, ticks=ticks, fixed=True)


def terms_table(measures: RepeatedMeasures, term: str) -> ResultTable:
    rows = [
        [name_cell(name, 30), Cell(format_decimal(each.test.f)), p_cell(each.test.p_value)]
        for name, each in measures.effects.items()
    ]
    kind = "the robust test" if measures.model.choice.is_robust else "Pillai’s trace"
    about = f"Each F is that of {kind}."
    if not all(each.multivariate for each in measures.effects.values()):
        about += " Where that is undefined, it is the univariate F with the Greenhouse-Geisser p."
    return ResultTable(
        "terms",
        "Tests (select a term to plot it)",
        ["Term", "F", "p"],
        rows,
        setting="term",
        picks=list(measures.effects),
        picked=term,
        caption="Tests of the repeated measures",
        note=paragraph(model_note(measures.model), about, BOLD),
    )


def reading(measures: RepeatedMeasures, repeated_term: RepeatedTerm, repeated_reading: str) -> str:
    is_clear = repeated_term.test.p_value < LEVEL
    if not repeated_term.within:
        differ = "differ" if is_clear else "do not differ"
        meaning = f"Averaged over all the occasions, the groups {differ} significantly."
        if len(repeated_term.between) > 1:
            meaning = "This tests an interaction of the groups, averaged over all the occasions."
    else:
        within = shortened(measures.within.name(repeated_term.within), 30)
        if repeated_term.between:
            differs = "differs" if is_clear else "does not differ"
            groups = shortened(measures.model.design.name(repeated_term.between), 30)
            meaning = f"The effect of {within} {differs} significantly with {groups}."
        elif len(repeated_term.within) > 1:
            meaning = "This tests whether the effect of one factor depends on another."
        else:
            changes = "changes" if is_clear else "does not change"
            meaning = f"The mean {changes} significantly with {within}."
    return paragraph(
        repeated_reading,
        meaning,
        "The intervals are for single means. Use the tab Pairs to compare two of them.",
    )


def results(results: Results, marginal: MarginalMeans) -> Results:
    return results | {"marginal_means": marginal_means_record(marginal)}


def methods(methods: str, marginal: MarginalMeans) -> str:
    return paragraph(
        methods,
        "The figure showed the estimated marginal means by "
        f"{named([*marginal.between, *marginal.within])}, with equal weights for the levels of any "
        f"other factors, and with {CONFIDENCE:.0%} confidence intervals.",
    )


def exports(
    exports: list[ExportedTable], measures: RepeatedMeasures, marginal: MarginalMeans
) -> list[ExportedTable]:
    return [*exports, marginal_means_table(measures, marginal)]
