"""Each group's size, means and sds."""

from collections.abc import Mapping
from dataclasses import replace
from math import floor, log10

import numpy as np

from ...frame.named_views import NamedView
from ...frame.view import Cell, Sheet, View
from ...frame.words import decimal, figure
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import names_axis, shortened
from ...plots.marks import Axis, Levels, Mark, Plot, Points, Rules, Segments, limits
from .core import ManovaCore

_FORMULA = (
    r"d_{gj} = (\bar y_{gj} - \bar y_j) \,/ \sqrt{E_{jj} / \mathit{df}_E} \quad \pm\, "
    r"t_{0.975} / \sqrt{n_g}"
)
_FEW_GROUPS = 4
_FEW_RESPONSES = 3


def _draw(lab: ManovaCore) -> View:
    result = lab.result
    counts, gaps = result.group_means(lab.term)[0], np.ptp(result.profiles(lab.term), axis=0)
    least, most, widest = counts.min(), counts.max(), int(gaps.round(8).argmax())
    sizes = f"{most:,} rows each" if least == most else f"{least:,} to {most:,} rows"
    reading = (
        f"The {len(counts)} groups have {sizes}. Their means lie farthest apart on "
        f"{shortened(result.names[widest])}, by {decimal(gaps[widest])} sds."
    )
    if len(result.effects) > 1:
        reading += " Unlike the tests, these means are not adjusted for other terms."
    layout = '"profiles table" 1fr / 1.2fr 1fr'
    if len(result.names) > _FEW_RESPONSES or len(counts) <= _FEW_GROUPS:
        layout = '"table" fit-content(40%) "profiles" 1fr / 1fr'
    return View([_plot(lab)], layout, reading, _FORMULA, [_sheet(lab)])


def _plot(lab: ManovaCore) -> Plot:
    result, roles, names = lab.result, lab.colours.roles, lab.result.names
    profiles, margins = result.profiles(lab.term), result.profile_margins(lab.term)[:, None]
    rows, lows, highs = np.arange(1, len(names) + 1), profiles - margins, profiles + margins
    steps = np.linspace(-0.4, 0.4, len(roles) + 2)[1:-1]
    size = float(np.interp(profiles.size, [12, 60], [11, 6]))
    marks: list[Mark] = [Levels(theme.GUIDE, rows[1:] - 0.5), Rules(theme.GUIDE, 0)]
    for g, (role, step) in enumerate(zip(roles, steps, strict=True)):
        marks += [
            Segments(replace(role, dash=()), lows[g], rows + step, highs[g], rows + step),
            Points(role, profiles[g], rows + step, size, label=lab.colours.labels[g]),
        ]
    x = Axis("Sds from the overall mean", *limits(lows, highs))
    return Plot("profiles", "Means, with 95% intervals", x, names_axis(names, 16), marks)


def _sheet(lab: ManovaCore) -> Sheet:
    result, roles = lab.result, lab.colours.roles
    (counts, means), sds = result.group_means(lab.term), result.group_sds(lab.term)
    largest = np.fmax.reduce(sds)
    rows = [
        [
            Cell(shortened(label, 28), hint=label, colour=roles[g].colour),
            Cell(f"{counts[g]:,}"),
            *map(_cell, means[g], sds[g], largest),
        ]
        for g, label in enumerate(lab.effect.labels)
    ]
    header = ["Group", "n", *(shortened(name, 18) for name in result.names)]
    caption = f"Mean (sd) of each response, by {lab.term}"
    return Sheet("table", "Mean (sd)", header, rows, caption=caption)


def _cell(mean: float, sd: float, largest_sd: float) -> Cell:
    """A whole column has the decimal places that give its largest sd three digits."""
    exact = {"mean": float(mean), "sd": float(sd)}
    if not 1e-4 < largest_sd < 1e9:
        return Cell(Abridged(f"{figure(mean, 4)} ({figure(sd)})", exact))
    places = max(2 - floor(log10(largest_sd)), 0)
    return Cell(Abridged(f"{decimal(mean, places)} ({decimal(sd, places)})", exact))


def _numbers(lab: ManovaCore) -> Mapping[str, object]:
    (counts, means), sds = lab.result.group_means(lab.term), lab.result.group_sds(lab.term)
    return {"groups": {"labels": lab.effect.labels, "counts": counts, "means": means, "sds": sds}}


VIEW = NamedView(
    "Means",
    "What the groups are like, on a scale on which the rows of a group have an sd of 1.",
    ("term",),
    _draw,
    _numbers,
)
