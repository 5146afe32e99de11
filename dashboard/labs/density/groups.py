"""The first view with a group column: one curve a group."""

from collections.abc import Sequence

from .... import engine
from ....engine import Density, Notice
from ....engine.errors import counted, quoted
from ...core.caching import cached_on
from ...core.formatting import format_distance, format_percent, format_place
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Band, Line, Mark, Plot
from .core import DensityCore
from .plots import curve_numbers, density_axis, formula, peak, x_axis
from .quantiles import quantile_plot
from .support import h_said, spill_notices, support_said

_MOST_FILLED, _FEW_ROWS = 4, 10


@cached_on("sample")
def parts_of(lab: DensityCore) -> dict[str, engine.Sample | None]:
    """Each group's rows, or None where they do not vary."""
    assert lab.grouping
    groups = lab.grouping.among(lab.sample.rows.kept)
    return dict(zip(groups.labels, lab.sample.split(groups.codes), strict=True))


def _samples(lab: DensityCore) -> dict[str, engine.Sample]:
    if not (samples := {label: part for label, part in parts_of(lab).items() if part}):
        raise engine.Refusal(
            f"Within each group of {quoted(lab.group)}, {quoted(lab.x)} has one value. "
            "Choose other groups."
        )
    return samples


@cached_on("sample", "bandwidth", "kernel", "support")
def choices_of(lab: DensityCore) -> dict[str, engine.results.Bandwidth]:
    if not isinstance(rule := lab.bandwidth, str):
        return {}
    return {
        label: engine.choose_bandwidth(part, rule, lab.kernel, support=lab.support)
        for label, part in _samples(lab).items()
    }


@cached_on("sample", "bandwidth", "kernel", "support")
def estimates_of(lab: DensityCore) -> dict[str, Density]:
    chosen = choices_of(lab)
    return {
        label: lab.estimate(part, chosen[label].value if chosen else lab.h)
        for label, part in _samples(lab).items()
    }


@cached_on("sample")
def quantiles_of(lab: DensityCore) -> list[engine.results.NormalQuantiles]:
    return [engine.normal_quantiles(part) for part in _samples(lab).values()]


def draw(lab: DensityCore) -> View:
    estimates, summaries, axis = estimates_of(lab), quantiles_of(lab), x_axis(lab)
    marks: list[Mark] = []
    heights, rows = [], []
    for index, (label, estimate) in enumerate(estimates.items()):
        role, scale = theme.group(index), estimate.sample.share_of(lab.sample) if lab.by_size else 1
        if len(estimates) <= _MOST_FILLED:
            marks.insert(0, Band(role, estimate.grid, 0, scale * estimate.curve))
        marks.append(Line(role, estimate.grid, scale * estimate.curve, label=shortened(label)))
        heights.append(scale * peak(estimate))
        rows.append(
            [
                Cell(shortened(label), hint=label, colour=role.colour),
                Cell(f"{estimate.sample.n:,}"),
                Cell(format_percent(estimate.sample.share_of(lab.sample))),
                Cell(format_place(summaries[index].median, lab.x_column, axis.high - axis.low)),
                Cell(format_distance(estimate.bandwidth, lab.x_column)),
            ]
        )
    title = f"One curve a group, by {shortened(lab.group)}"
    plots = [
        Plot("estimate", title, axis, density_axis(lab, heights), marks),
        quantile_plot(lab, "left", [(theme.group(i), qq) for i, qq in enumerate(summaries)]),
    ]
    widths = f"Every group has {h_said(lab, lab.h)}."
    if isinstance(lab.bandwidth, str):
        widths = (
            f"{engine.RULES[lab.bandwidth]} chooses h for each group; a number sets one for all."
        )
    areas = (
        "The areas are the groups’ shares, and add up to 1."
        if lab.by_size
        else "Each curve has an area of 1."
    )
    header = ["Group", "Rows", "Share", "Median", "h"]
    caption = "Each group’s size, median and bandwidth"
    return View(
        plots,
        '"estimate estimate" 6fr "left table" 5fr / 1fr 1fr',
        f"{quoted(lab.group)} makes {counted(len(estimates), 'curve')}. {widths} {areas}"
        + support_said(lab, *estimates.values()),
        formula(lab),
        [ResultTable("table", "The groups", header, rows, caption=caption)],
    )


def notices(lab: DensityCore) -> Sequence[Notice]:
    found = []
    if flat := [label for label, part in parts_of(lab).items() if not part]:
        message = f"There is no curve for {quoted(*flat)}, where {quoted(lab.x)} has one value."
        found.append(Notice("constant_group", message, (lab.x, lab.group)))
    choices = choices_of(lab).items()
    if raised := [label for label, choice in choices if choice.is_raised]:
        message = f"For {quoted(*raised)}, h is raised until the bumps on rounded values merge."
        found.append(Notice("raised", message, (lab.x, lab.group)))
    if tied := [label for label, c in choices if c.rule != lab.bandwidth and not c.is_raised]:
        message = f"Too many equal values leave Silverman's rule to choose h for {quoted(*tied)}."
        found.append(Notice("group_fallback", message, (lab.x, lab.group)))
    if few := [label for label, part in _samples(lab).items() if part.n < _FEW_ROWS]:
        message = f"With under {_FEW_ROWS} rows, the shape of {quoted(*few)} is mostly chance."
        found.append(Notice("small_group", message, (lab.x, lab.group)))
    drawn = {n.code: n for estimate in estimates_of(lab).values() for n in estimate.notices}
    return [*found, *drawn.values(), *spill_notices(lab, *estimates_of(lab).values())]


def numbers(lab: DensityCore) -> dict[str, object]:
    return {
        "groups": [
            {
                "group": label,
                "rows": estimate.sample.n,
                "share": estimate.sample.share_of(lab.sample),
                "median": summary.median,
            }
            | curve_numbers(lab, estimate)
            for (label, estimate), summary in zip(
                estimates_of(lab).items(), quantiles_of(lab), strict=True
            )
        ]
    }
