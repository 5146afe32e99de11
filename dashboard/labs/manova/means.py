"""Each group's size, means and sds."""

from collections.abc import Mapping
from dataclasses import replace
from math import floor, log10

import numpy as np

from ...core.formatting import format_decimal, format_significant, p_is
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import names_axis, shortened
from ...plots.marks import Axis, Levels, Mark, Plot, Points, Rules, Segments, limits
from .core import ManovaCore

_FORMULA = (
    r"d_{gj} = (\bar y_{gj} - \bar y_j) \,/ \sqrt{E_{jj} / \mathit{df}_E} \quad \pm\, "
    r"t_{0.975} / \sqrt{n_g}"
)
_ADJUSTED = (
    r"d_{gj} = (\hat \mu_{gj} - \bar y_j) \,/ \sqrt{E_{jj} / \mathit{df}_E}, \qquad "
    r"\hat \mu_{gj} = \text{the adjusted mean}"
)
_FEW_GROUPS = 4
_FEW_RESPONSES = 3


def _draw(lab: ManovaCore) -> View:
    result = lab.result
    counts = result.group_means(lab.term)[0]
    gaps = np.ptp(result.profiles(lab.term, adjusted=lab.is_adjusted), axis=0)
    least, most, widest = counts.min(), counts.max(), int(gaps.round(8).argmax())
    sizes = f"{most:,} rows each" if least == most else f"{least:,} to {most:,} rows"
    reading = (
        f"The {len(counts)} groups have {sizes}. Their means lie farthest apart on "
        f"{shortened(result.names[widest])}, by {format_decimal(gaps[widest])} error sds "
        f"(its ANOVA: {p_is(lab.effect.anovas.p_values[widest])}).{lab.adjustment_said()}"
    )
    layout = '"profiles table" 1fr / 1.2fr 1fr'
    if len(result.names) > _FEW_RESPONSES or len(counts) <= _FEW_GROUPS:
        layout = '"table" fit-content(40%) "profiles" 1fr / 1fr'
    formula = _ADJUSTED if lab.is_adjusted else _FORMULA
    return View([_plot(lab)], layout, reading, formula, [_sheet(lab)])


def _plot(lab: ManovaCore) -> Plot:
    result, roles, names = lab.result, lab.colours.roles, lab.result.names
    profiles = result.profiles(lab.term, adjusted=lab.is_adjusted)
    margins = result.profile_margins(lab.term, adjusted=lab.is_adjusted)[:, None]
    rows, lows, highs = np.arange(1, len(names) + 1), profiles - margins, profiles + margins
    steps = np.linspace(-0.4, 0.4, len(roles) + 2)[1:-1]
    size = float(np.interp(profiles.size, [12, 60], [11, 6]))
    marks: list[Mark] = [Levels(theme.GUIDE, rows[1:] - 0.5), Rules(theme.GUIDE, 0)]
    for g, (role, step) in enumerate(zip(roles, steps, strict=True)):
        marks += [
            Segments(replace(role, dash=()), lows[g], rows + step, highs[g], rows + step),
            Points(role, profiles[g], rows + step, size, label=lab.colours.labels[g]),
        ]
    x = Axis("Error sds from the overall mean", *limits(lows, highs))
    title = f"{'Adjusted means' if lab.is_adjusted else 'Means'}, with 95% intervals"
    return Plot("profiles", title, x, names_axis(names, 16), marks)


def _sheet(lab: ManovaCore) -> ResultTable:
    result, roles = lab.result, lab.colours.roles
    (counts, means), sds = result.group_means(lab.term), result.group_sds(lab.term)
    title, spread = "Mean (sd)", "sd"
    if lab.is_adjusted:
        title, spread = "Adjusted mean (standard error)", "se"
        means, sds = result.adjusted_means(lab.term)
    largest = np.fmax.reduce(sds)
    rows = [
        [
            Cell(shortened(label, 28), hint=label, colour=roles[g].colour),
            Cell(f"{counts[g]:,}"),
            *(_cell(*each, spread) for each in zip(means[g], sds[g], largest, strict=True)),
        ]
        for g, label in enumerate(lab.effect.labels)
    ]
    header = ["Group", "n", *(shortened(name, 18) for name in result.names)]
    caption = f"{title} of each response, by {lab.term}"
    return ResultTable("table", title, header, rows, caption=caption)


def _cell(mean: float, sd: float, largest_sd: float, spread: str) -> Cell:
    """A whole column has the decimal places that give its largest sd three digits."""
    exact = {"mean": float(mean), spread: float(sd)}
    if not 1e-4 < largest_sd < 1e9:
        return Cell(Abridged(f"{format_significant(mean, 4)} ({format_significant(sd)})", exact))
    places = max(2 - floor(log10(largest_sd)), 0)
    return Cell(Abridged(f"{format_decimal(mean, places)} ({format_decimal(sd, places)})", exact))


def _numbers(lab: ManovaCore) -> Mapping[str, object]:
    (counts, means), sds = lab.result.group_means(lab.term), lab.result.group_sds(lab.term)
    groups = {"labels": lab.effect.labels, "counts": counts, "means": means, "sds": sds}
    if not lab.is_adjusted:
        return {"groups": groups}
    adjusted, errors = lab.result.adjusted_means(lab.term)
    return {
        "groups": groups | {"means": adjusted, "standard_errors": errors, "observed_means": means}
    }


VIEW = NamedView(
    "Means",
    "Compare the groups’ means on each response, in units of the error’s standard deviation.",
    ("term", "adjusted"),
    _draw,
    _numbers,
)
