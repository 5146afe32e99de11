"""A density for each class, and the regions in which Bayes' rule chooses each."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from .... import engine
from ....engine.arrays import Floats
from ....engine.errors import quoted
from ...core.caching import cached_on
from ...core.formatting import format_percent
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import named_ticks, names_axis, point_look, points_at, shortened
from ...plots.contours import area, level_curves, outline, rings
from ...plots.marks import Axis, Heatmap, Labels, Line, Mark, Plot, Region
from .core import BESIDE_A_TABLE, PROBE, JointCore
from .support import support_said

_MOST_NAMED, _MOST_COUNTED = 4, 6
_FORMULA = (
    r"P(k \mid \mathbf{x}) = \dfrac{\pi_k \hat f_k(\mathbf{x})}{\sum_j \pi_j \hat f_j(\mathbf{x})}"
    r"\qquad \pi_k = \dfrac{n_k}{n}"
)


@cached_on("sphered")
def _classes(lab: JointCore) -> engine.Classes:
    if len(lab.classes.labels) < 2:
        raise engine.Refusal(
            f"The rows with both {quoted(lab.x, lab.y)} are all in one class of "
            f"{quoted(lab.group)}. Choose other columns."
        )
    return engine.Classes(lab.sphered, lab.classes.codes)


@cached_on("sphered", "h")
def classifier(lab: JointCore) -> engine.Classifier:
    return engine.Classifier(_classes(lab), lab.h)


@cached_on("sphered", "h", "far")
def _marks(lab: JointCore) -> list[Mark]:
    rule, regions, drawn = classifier(lab), classifier(lab).regions(), lab.drawn
    mesh, values, codes = regions.mesh, lab.cloud.values[drawn], lab.classes.codes[drawn]
    size, opacity = point_look(len(drawn))
    areas: list[Mark] = []
    over: list[Mark] = []
    for k, label in enumerate(lab.classes.labels):
        role = theme.group(k)
        areas.append(Region(role, *area(*rings(mesh.x, mesh.y, regions.margins[k], 0))))
        [half] = rings(mesh.x, mesh.y, regions.densities[k], regions.median_levels[k])
        over.append(
            points_at(
                role, values[codes == k], size + 0.5, opacity + 0.1, label=shortened(label, 14)
            )
        )
        over.append(Line(role, *outline(half)))
    boundary = [
        curve
        for lead in regions.boundary_margins
        for curve in level_curves(mesh.x, mesh.y, lead, 0)
    ]
    wrong = values[rule.leave_one_out[drawn] != codes]
    return [
        *areas,
        *over,
        Line(theme.NOTE, *outline(boundary), label="Boundary"),
        points_at(theme.MISSED, wrong, size=size * 2, label="Missed"),
    ]


def _posteriors(lab: JointCore) -> Floats:
    posteriors: Floats = classifier(lab).posteriors(lab.probe)[0]
    return posteriors


def _draw(lab: JointCore) -> View:
    rule, labels, posteriors = classifier(lab), lab.classes.labels, _posteriors(lab)
    marks = [*_marks(lab), points_at(theme.PICKED, lab.probe, size=15, label="Probe")]
    plot = Plot("plane", "Tap to classify", *lab.axes(), marks, tap="probe_x", tap_y="probe_y")
    chosen, classes = int(posteriors.argmax()), rule.classes
    rows = [
        [
            Cell(shortened(label, 14), hint=label, colour=theme.group(k).colour),
            Cell(format_percent(classes.priors[k])),
            Cell(format_percent(posteriors[k]), "strong" * (k == chosen)),
            Cell(format_percent(rule.class_errors[k])),
        ]
        for k, label in enumerate(labels)
    ]
    footer = [[Cell("All"), Cell(""), Cell(""), Cell(format_percent(rule.error))]]
    reading = (
        f"Each classified by the others, {rule.misclassified:,} of {lab.cloud.n:,} rows are "
        f"missed: {format_percent(rule.error)}, against {format_percent(rule.baseline_error)} for guessing "
        "the largest "
        f"class. At {lab.said(lab.probe)} the choice is {quoted(labels[chosen])}. A coloured "
        "contour holds half of its class. Far from every row, no class is drawn."
        f"{support_said(lab)}"
    )
    caption = f"Each class’s prior, posterior at {lab.said(lab.probe)} and leave-one-out error"
    header = ["Class", "Prior", "At the probe", "Missed"]
    sheet = ResultTable("table", "The classes", header, rows, footer, caption=caption)
    return View([plot, _confusion_plot(lab)], BESIDE_A_TABLE, reading, _FORMULA, [sheet])


def _confusion_plot(lab: JointCore) -> Plot:
    rule, count = classifier(lab), len(lab.classes.labels)
    own, chosen = np.indices((count, count)).reshape(2, -1) + 1
    shade = rule.confusion_shares.ravel() * np.where(own == chosen, 1, -1)
    cells = [f"{rows:,}" if count <= _MOST_COUNTED else "" for rows in rule.confusion.ravel()]
    marks = [Heatmap(theme.ESTIMATE, chosen, own, shade, 1), Labels(theme.NOTE, chosen, own, cells)]
    names = [shortened(label, 9) for label in lab.classes.labels]
    # Across, only a few names have room; the order is that of the rows.
    ticks = named_ticks(names, count) if count <= _MOST_NAMED else ()
    x = Axis(
        "Chosen class" if ticks else "Chosen class, in the same order",
        0.5,
        count + 0.5,
        ticks=ticks,
        fixed=True,
    )
    y = replace(names_axis(names), label="True class")
    return Plot("corner", "Each row, left out", x, y, marks)


def _numbers(lab: JointCore) -> Mapping[str, object]:
    rule = classifier(lab)
    return {
        "classes": lab.classes.labels,
        "priors": rule.classes.priors,
        "leave_one_out_error": rule.error,
        "class_errors": rule.class_errors,
        "baseline_error": rule.baseline_error,
        "confusion": rule.confusion,
        "probe": {
            "at": lab.probe,
            "densities": rule.densities(lab.probe)[0],
            "posteriors": _posteriors(lab),
        },
    }


VIEW = NamedView(
    "Classes",
    "Each class has a density; Bayes’ rule chooses the one whose prior times density is highest.",
    ("group", *PROBE),
    _draw,
    _numbers,
)
