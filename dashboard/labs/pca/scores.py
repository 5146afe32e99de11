"""The rows in the plane of two components, and the picked ones column by column."""

from collections.abc import Mapping

import numpy as np

from ....engine.arrays import Floats, Indices, evenly_picked
from ....engine.errors import counted, listed
from ...core.brush import box_mark, brushing
from ...core.caching import cached_on
from ...core.formatting import format_decimal
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.arranging import CIRCLE_VIEW, clear_labels, shortened
from ...plots.marks import Axis, Labels, Levels, Line, Mark, Plot, joined, limits
from ...shared.far_values import stretch
from ...shared.multivariate.brushing import rings_around, row_names, rows_sheet
from ...shared.multivariate.plots import arrows, cross, names_across
from .core import KEPT, PLANE, PcaCore

_FORMULA = (
    r"z_{ij} \approx \underbrace{s_{i1} v_{j1} + s_{i2} v_{j2}}_{\text{point} \,\cdot\, "
    r"\text{arrow}}"
)
_LAYOUT = '"scores profiles" 1fr "scores rows" 1fr / 1fr 1fr'
_PROFILE_CELLS, _MOST_LABELS, _MOST_NAMED = 1500, 60, 3


@cached_on("places")
def _outermost(lab: PcaCore) -> Indices:
    return np.argsort(-np.hypot(*lab.places.T), kind="stable")


@cached_on("places", "far", "colours")
def _points(lab: PcaCore) -> list[Mark]:
    return [*lab.colours.points(lab.places[lab.drawn], lab.drawn)]


@cached_on("decomposition", "picked")
def _mean_profile(lab: PcaCore) -> Floats:
    return lab.decomposition.mean_profile(lab.picked)


def _draw(lab: PcaCore) -> View:
    whole = lab.decomposition
    scores = {lab.name_of(k): at for k, at in zip(lab.plane, lab.places.T, strict=True)}
    sheet = rows_sheet(lab.table, whole.rows, lab.picked, _outermost(lab), scores, whole.names)
    return View([_plane(lab), _profiles(lab)], _LAYOUT, _reading(lab), _FORMULA, [sheet])


def _reading(lab: PcaCore) -> str:
    if not (count := int(lab.picked.sum())):
        return (
            "Drag a box around some rows, or tap one, to see what sets them apart. A row that lies "
            "far along an arrow is high in that column, as far as this plane can tell."
        )
    mean, names = _mean_profile(lab), lab.decomposition.names
    farthest = np.argsort(-np.abs(mean))[:_MOST_NAMED]
    parts = [
        f"{format_decimal(abs(mean[j]), 1)} sd {'above' if mean[j] > 0 else 'below'} in "
        f"{shortened(names[j])}"
        for j in farthest
    ]
    lie = "lies" if count == 1 else "lie, on average,"
    return (
        f"Against the mean, the {counted(count, 'picked row')} {lie} {listed(parts)}. Tap a gap to "
        "let go."
    )


def _plane(lab: PcaCore) -> Plot:
    plane, places = lab.plane, lab.places[lab.drawn]
    # One scale on both axes, so that distances and angles are true.
    reach = 1.12 * np.abs([stretch(extent, lab.far) for extent in lab.extents]).max() or 1.0
    x, y = (Axis(lab.label_of(k), -reach, reach, fixed=True) for k in plane)
    marks = [*cross(), box_mark(lab.brush, plane), *_points(lab)]
    marks.append(rings_around(places, lab.picked[lab.drawn], "Picked"))
    taken = None
    if lab.arrows:
        weights = lab.decomposition.weights(lab.rotated)[:, np.subtract(plane, 1)]
        tips = 0.9 * weights / (np.hypot(*weights.T).max() or 1)
        shafts, taken = arrows(theme.ARROW, tips, lab.decomposition.names, reach / CIRCLE_VIEW)
        marks += [shafts, taken]
    if lab.labels:
        marks.append(_names(lab, reach, taken))
    edits = brushing(plane, places, x, y)
    return Plot(
        "scores", "Biplot" if lab.arrows else "Scores", x, y, marks, square=True, edits=edits
    )


def _names(lab: PcaCore, reach: float, taken: Labels | None) -> Labels:
    rows = _outermost(lab)
    rows = rows[np.isin(rows, lab.drawn)]
    rows = rows[np.argsort(~lab.picked[rows], kind="stable")][:_MOST_LABELS]
    names = row_names(lab.table, lab.decomposition.rows, rows)
    return clear_labels(lab.places[rows], names, reach, taken)


def _lines(lab: PcaCore, rows: Indices) -> tuple[Floats, Floats]:
    whole = lab.decomposition
    at = np.arange(1, len(whole.names) + 1)
    rows = rows[evenly_picked(len(rows), max(_PROFILE_CELLS // len(at), 5))]
    return joined([(at, profile) for profile in whole.profiles(rows)])


@cached_on("places", "far")
def _backdrop(lab: PcaCore) -> Line:
    return Line(theme.BACKDROP, *_lines(lab, lab.drawn), label="Rows")


def _profiles(lab: PcaCore) -> Plot:
    names, some = lab.decomposition.names, lab.picked.any()
    mean = _mean_profile(lab) if some else np.empty(0)
    at = np.arange(1, len(mean) + 1)
    marks = [
        _backdrop(lab),
        Levels(theme.GUIDE, 0),
        Line(
            theme.BRUSHED, *_lines(lab, np.flatnonzero(lab.picked)), label="Picked" if some else ""
        ),
        Line(theme.LOCAL_FIT, at, mean, label="Their mean" if some else ""),
    ]
    y = Axis("Sds from the mean", *limits(-3, 3, np.multiply(1.2, mean)))
    return Plot(
        "profiles", "The same rows, column by column", names_across(names, 26, 60), y, marks
    )


def _numbers(lab: PcaCore) -> Mapping[str, object]:
    picked = lab.row_numbers(lab.picked)
    profile = {"picked_profile": _mean_profile(lab)} if len(picked) else {}
    return lab.kept_numbers() | {"picked_rows": picked, **profile}


VIEW = NamedView(
    "Scores",
    "Each row as a point, each column as an arrow. Drag a box to follow some rows into the table.",
    (*KEPT, *PLANE, "rotation", "colour", "arrows", "labels", "far", "brush"),
    _draw,
    _numbers,
    PcaCore.plane_notices,
)
