"""The first view with a group column: one curve for each group."""

import numpy as np

from .... import engine
from ....datasets import Column, Groups, Table
from ....datasets.groups import MOST_GROUPS
from ....datasets.places import along
from ....engine import RULES, Density, Notice, Sample, Support
from ....engine.arrays import Floats, Indices
from ....engine.errors import counted, quoted
from ....engine.results import Bandwidth, NormalQuantiles
from ...core.column_settings import GroupName
from ...core.formatting import format_distance, format_percent, format_place
from ...core.graph import Variant, switch
from ...core.record import Results, RowValues, named, paragraph
from ...core.settings import Flag
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Band, Line, Mark, Plot, Points
from ...shared.quantile_points import quantile_points
from .curves import Curves
from .drawing import density_axis, density_label, top_of

SETTINGS = {
    "group": GroupName(
        "Groups",
        "Compare the distributions of groups, with one curve for each. The column must have 2 to "
        f"{MOST_GROUPS} different values.",
        when=lambda table: table.groupings,
    ),
    "by_size": Flag(
        "Scale by group size",
        "Make the area under each curve equal to its group’s share of the observations. Otherwise "
        "each curve has an area of 1.",
        default=False,
        section="data",
        refits=True,
    ),
}
_LAYOUT = '"estimate estimate" 6fr "left table" 5fr / 1fr 1fr'
_MOST_FILLED, _FEW_ROWS = 4, 10


def groups(table: Table, group: str) -> Groups:
    return table.groups(group)


@switch
def values(group: str | None) -> Variant:
    return _values_in_groups if group else None


def _values_in_groups(values: Floats, groups: Groups) -> Floats:
    """Rows without a group are left out."""
    return np.where(groups.codes < 0, np.nan, values)


def samples(sample: Sample, groups: Groups, group: str) -> dict[str, Sample]:
    """A group whose values do not vary has no sample."""
    used = groups.among(sample.rows.kept)
    parts = zip(used.labels, sample.split(used.codes), strict=True)
    if not (samples := {label: part for label, part in parts if part}):
        raise engine.Refusal(
            f"{quoted(sample.name)} does not vary within any group of {quoted(group)}, so there is "
            "no density to estimate. Choose other groups."
        )
    return samples


def constant_groups(sample: Sample, groups: Groups, samples: dict[str, Sample]) -> list[str]:
    return [label for label in groups.among(sample.rows.kept).labels if label not in samples]


def group_choices(
    samples: dict[str, Sample], bandwidth: float | str, kernel: str, support: Support
) -> dict[str, Bandwidth]:
    """A rule chooses a bandwidth for each group. A number holds for them all."""
    return {
        label: engine.choose_bandwidth(part, bandwidth, kernel, support=support)
        for label, part in samples.items()
        if isinstance(bandwidth, str)
    }


def densities(
    samples: dict[str, Sample],
    group_choices: dict[str, Bandwidth],
    h: float,
    kernel: str,
    support: Support,
) -> dict[str, Density]:
    widths = {label: each.value for label, each in group_choices.items()}
    return {
        label: engine.kde(part, widths.get(label, h), kernel, support=support)
        for label, part in samples.items()
    }


@switch
def qq_sets(group: str | None) -> Variant:
    return _qq_by_group if group else _one_qq


def _qq_by_group(samples: dict[str, Sample]) -> list[NormalQuantiles]:
    return [engine.normal_quantiles(part) for part in samples.values()]


def _one_qq(quantiles: NormalQuantiles) -> list[NormalQuantiles]:
    return [quantiles]


@switch
def qq_points(group: str | None) -> Variant:
    return _qq_points_by_group if group else _all_qq_points


def _qq_points_by_group(
    samples: dict[str, Sample],
    qq_sets: list[NormalQuantiles],
    sample: Sample,
    groups: Groups,
    row_numbers: Indices,
) -> list[Points]:
    used = groups.among(sample.rows.kept)
    return [
        quantile_points(
            theme.group(k), part, qq, row_numbers[used.codes == used.labels.index(label)]
        )
        for k, ((label, part), qq) in enumerate(zip(samples.items(), qq_sets, strict=True))
    ]


def _all_qq_points(
    sample: Sample, quantiles: NormalQuantiles, row_numbers: Indices
) -> list[Points]:
    return [quantile_points(theme.DATA, sample, quantiles, row_numbers)]


@switch
def curves(group: str | None) -> Variant:
    return _group_curves if group else None


def _group_curves(
    column: Column,
    densities: dict[str, Density],
    group_choices: dict[str, Bandwidth],
    group: str,
    sample: Sample,
    by_size: bool,
) -> Curves:
    shares = {label: density.sample.share_of(sample) for label, density in densities.items()}
    return Curves(column, densities, group_choices, group, shares if by_size else {})


def grouped_view(
    curves: Curves,
    x_axis: Axis,
    qq_plot: Plot,
    group_table: ResultTable,
    group_reading: str,
    formula: str,
) -> View:
    marks: list[Mark] = []
    heights = []
    for index, (label, density) in enumerate(curves.densities.items()):
        role, area = theme.group(index), curves.areas.get(label, 1)
        if len(curves.densities) <= _MOST_FILLED:
            marks.insert(0, Band(role, density.grid, 0, area * density.curve))
        marks.append(Line(role, density.grid, area * density.curve, label=shortened(label)))
        heights.append(area * top_of(density))
    title = f"Density estimates by {shortened(curves.group)}"
    plot = Plot("estimate", title, x_axis, density_axis(curves.column, heights), marks)
    return View([plot, qq_plot], _LAYOUT, group_reading, formula, [group_table])


def group_reading(curves: Curves, bandwidth: float | str, h_text: str, support_reading: str) -> str:
    widths, areas = f"Every group has {h_text}.", "Each curve has an area of 1."
    if isinstance(bandwidth, str):
        widths = f"The {RULES[bandwidth]} rule chooses a separate bandwidth for each group."
    if curves.areas:
        areas = "The area under each curve is its group’s share of the observations."
    estimates = counted(len(curves.densities), "density estimate")
    count = f"The plot shows {estimates}, for the groups of {quoted(curves.group)}."
    return paragraph(count, widths, areas, support_reading)


def group_table(group_results: list[Results], column: Column, x_axis: Axis) -> ResultTable:
    rows = [
        [
            Cell(shortened(each["group"]), hint=each["group"], colour=theme.group(index).colour),
            Cell(f"{each['rows']:,}"),
            Cell(format_percent(each["share"])),
            Cell(format_place(each["median"], column, x_axis.high - x_axis.low)),
            Cell(format_distance(each["bandwidth"], column)),
        ]
        for index, each in enumerate(group_results)
    ]
    header = ["Group", "n", "Share", "Median", "h"]
    caption = "Each group’s size, median and bandwidth"
    return ResultTable("table", "Group summary", header, rows, caption=caption)


def group_results(
    densities: dict[str, Density], qq_sets: list[NormalQuantiles], sample: Sample, column: Column
) -> list[Results]:
    return [
        {
            "group": label,
            "rows": each.sample.n,
            "share": each.sample.share_of(sample),
            "median": qq.median,
            "bandwidth": each.bandwidth,
            "modes": each.modes,
            "curve": along(column, each.grid) | {"density": each.curve},
        }
        for (label, each), qq in zip(densities.items(), qq_sets, strict=True)
    ]


@switch
def results(group: str | None) -> Variant:
    return _results if group else None


def _results(results: Results, group_results: list[Results]) -> Results:
    return results | {"groups": group_results}


@switch
def fit_notices(group: str | None) -> Variant:
    return _notices if group else None


def _notices(
    curves: Curves, constant_groups: list[str], bandwidth: float | str, x: str
) -> list[Notice]:
    messages, choices, densities = {}, curves.choices.items(), curves.densities
    if constant := constant_groups:
        messages["constant_group"] = (
            f"There is no curve for {quoted(*constant)}, because {quoted(x)} does not vary there."
        )
    if raised := [label for label, choice in choices if choice.is_raised]:
        messages["raised"] = (
            f"For {quoted(*raised)}, h was increased so that each rounded value does not make its "
            "own peak."
        )
    if tied := [label for label, c in choices if c.rule != bandwidth and not c.is_raised]:
        messages["group_fallback"] = (
            f"The chosen rule has no solution for {quoted(*tied)} because of tied values, so "
            "Silverman’s rule is used there."
        )
    if small := [label for label, density in densities.items() if density.sample.n < _FEW_ROWS]:
        messages["small_group"] = (
            f"The curve for {quoted(*small)} is based on fewer than {_FEW_ROWS} observations, so "
            "its shape is unreliable."
        )
    of_groups = [Notice(code, message, (x, curves.group)) for code, message in messages.items()]
    of_curves = {notice.code: notice for each in densities.values() for notice in each.notices}
    return [*of_groups, *of_curves.values()]


@switch
def methods(group: str | None) -> Variant:
    return _methods if group else None


def _methods(methods: str, by_size: bool, constant_groups: list[str]) -> str:
    area = "its group’s share of the sample" if by_size else "1"
    sentences = [methods, f"The area under each curve was {area}."]
    if labels := constant_groups:
        sentences.append(f"No curve was estimated for {named(labels)}, whose values did not vary.")
    return paragraph(*sentences)


@switch
def row_values(group: str | None) -> Variant:
    return _row_values if group else None


def _row_values(curves: Curves, groups: Groups, sample: Sample) -> RowValues:
    codes, heights = groups.codes[sample.rows.kept], np.full(sample.n, np.nan)
    for label, density in curves.densities.items():
        heights[codes == groups.labels.index(label)] = density.at_rows
    return {f"{density_label(curves.column)} within its group": heights}
