"""Each group's size, means and sds."""

from collections.abc import Mapping

import numpy as np

from ...frame.multivariate.plots import names_across
from ...frame.named_views import NamedView
from ...frame.view import Cell, Sheet, View
from ...frame.words import figure
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Levels, Line, Mark, Plot, Points, limits
from .core import ManovaCore

_FORMULA = r"d_{gj} = (\bar y_{gj} - \bar y_j) \,/ \sqrt{E_{jj} / \mathit{df}_E}"


def _draw(lab: ManovaCore) -> View:
    result, roles, labels = lab.result, lab.colours.roles, lab.effect.labels
    (counts, means), sds = result.group_means(lab.term), result.group_sds(lab.term)
    rows = [
        [
            Cell(shortened(label, 28), hint=label, colour=roles[g].colour),
            Cell(f"{counts[g]:,}"),
            *(
                Cell(f"{figure(m, 4)} ({figure(sd)})")
                for m, sd in zip(means[g], sds[g], strict=True)
            ),
        ]
        for g, label in enumerate(labels)
    ]
    header = ["Group", "n", *(shortened(name, 18) for name in result.names)]
    at, profiles = np.arange(1, len(result.names) + 1), result.profiles(lab.term)
    marks: list[Mark] = [Levels(theme.GUIDE, 0)]
    for role, profile in zip(roles, profiles, strict=True):
        marks += [Line(role, at, profile), Points(role, at, profile, size=9)]
    y = Axis("Sds from the overall mean", *limits(profiles, -0.5, 0.5))
    plot = Plot(
        "profiles", "The means, response by response", names_across(result.names, 40, 130), y, marks
    )
    reading = (
        f"The {len(labels)} groups have {counts.min():,} to {counts.max():,} rows. These are plain "
        "means: unlike the tests, they are not adjusted for other terms."
    )
    layout = '"table" fit-content(45%) "profiles" 1fr / 1fr'
    caption = f"Mean (sd) of each response, by {lab.term}"
    sheet = Sheet("table", "Mean (sd)", header, rows, caption=caption)
    return View([plot], layout, reading, _FORMULA, [sheet])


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
