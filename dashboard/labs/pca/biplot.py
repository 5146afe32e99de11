"""The biplot, on which a box picks rows, and those rows column by column."""

import numpy as np

from ....datasets import Table
from ....engine import PrincipalComponents
from ....engine.arrays import Floats, Indices, Mask, evenly_picked
from ....engine.errors import counted, listed
from ....engine.results import RowsUsed
from ...core.brush import Box, Brush, box_mark, brushing, inside
from ...core.formatting import format_decimal
from ...core.graph import Variant, switch
from ...core.record import Results, RowValues, paragraph
from ...core.settings import Flag
from ...core.view import ResultTable, View
from ...plots import theme
from ...plots.arranging import CIRCLE_VIEW, clear_labels, shortened
from ...plots.marks import Axis, Labels, Levels, Line, Mark, Plot, Points, Segments, joined, limits
from ...shared.multivariate.brushing import rings_around, row_names, rows_table
from ...shared.multivariate.colouring import Colouring
from ...shared.multivariate.plots import cross, named_arrows, names_across
from ...shared.multivariate.record import describe_box
from .plane import ShownComponents
from .scatter import Scatter

TITLE = "Scores"
LEAD = (
    "Each row as a point, each column as an arrow. Drag a box to follow some rows into the table."
)
SETTINGS = {
    "arrows": Flag("Arrows for the columns", "Make the scores a biplot.", default=True),
    "labels": Flag(
        "Name the rows",
        "As many as fit, the picked ones first.",
        default=None,
        follows=["data"],
        first=lambda table: bool(table.naming),
    ),
    "brush": Brush(
        "The box of scores whose rows are picked.", ["data", "columns", "standardize", "rotation"]
    ),
}
_FORMULA = (
    r"z_{ij} \approx \underbrace{s_{i1} v_{j1} + s_{i2} v_{j2}}_{\text{point} \,\cdot\, "
    r"\text{arrow}}"
)
_LAYOUT = '"scores profiles" 1fr "scores rows" 1fr / 1fr 1fr'
_PROFILE_CELLS, _MOST_LABELS, _MOST_NAMED = 1500, 60, 3
Arrows = tuple[Segments, Labels]


def box(pca: PrincipalComponents, brush: Box | None) -> Box | None:
    """The box is (component across, component up, left, right, bottom, top)."""
    return brush if brush and max(brush[:2]) <= pca.count else None


@switch
def picked(box: Box | None) -> Variant:
    return _in_the_box if box else None


def _in_the_box(scores: list[Floats], box: Box) -> Mask:
    return inside(box, scores[box[0] - 1], scores[box[1] - 1])


def mean_profile(pca: PrincipalComponents, picked: Mask) -> Floats:
    """The mean of the picked rows, in standard deviations from the mean of all."""
    return pca.mean_profile(picked) if picked.any() else np.empty(0)


def outermost(places: Floats) -> Indices:
    return np.argsort(-np.hypot(*places.T), kind="stable")


def view(biplot: Plot, profiles_plot: Plot, picked_table: ResultTable, reading: str) -> View:
    return View([biplot, profiles_plot], _LAYOUT, reading, _FORMULA, [picked_table])


def reading(pca: PrincipalComponents, picked: Mask, mean_profile: Floats) -> str:
    if not (count := int(picked.sum())):
        return (
            "Drag a box around some rows, or tap one, to see what sets them apart. A row that lies "
            "far along an arrow is high in that column, as far as this plane can tell."
        )
    parts = []
    for j in np.argsort(-np.abs(mean_profile))[:_MOST_NAMED]:
        sds, side = abs(mean_profile[j]), "above" if mean_profile[j] > 0 else "below"
        parts.append(f"{format_decimal(sds, 1)} sd {side} in {shortened(pca.names[j])}")
    lie = "lies" if count == 1 else "lie, on average,"
    return (
        f"Against the mean, the {counted(count, 'picked row')} {lie} {listed(parts)}. Tap a gap to "
        "let go."
    )


def picked_table(
    table: Table, shown: ShownComponents, scatter: Scatter, picked: Mask, outermost: Indices
) -> ResultTable:
    scores = dict(zip(map(shown.name, scatter.plane), scatter.places.T, strict=True))
    return rows_table(table, shown.pca.rows, picked, outermost, scores, shown.pca.names)


def reach(scatter: Scatter) -> float:
    """Both axes go this far from zero, so that distances and angles are true."""
    return 1.12 * float(np.abs(scatter.ends).max()) or 1.0


def points(scatter: Scatter, colours: Colouring) -> list[Points]:
    return colours.points(scatter.places[scatter.drawn], scatter.drawn)


def column_arrows(
    shown: ShownComponents, scatter: Scatter, reach: float, arrows: bool
) -> Arrows | None:
    if not arrows:
        return None
    weights = shown.pca.weights(shown.rotated)[:, np.subtract(scatter.plane, 1)]
    tips = 0.9 * weights / (np.hypot(*weights.T).max() or 1)
    return named_arrows(theme.ARROW, tips, shown.pca.names, reach / CIRCLE_VIEW)


def labelled(scatter: Scatter, outermost: Indices, picked: Mask, labels: bool) -> Indices | None:
    """The rows whose names are tried: the picked ones, and then the outermost."""
    if not labels:
        return None
    drawn = outermost[np.isin(outermost, scatter.drawn)]
    return drawn[np.argsort(~picked[drawn], kind="stable")][:_MOST_LABELS]


def annotations(
    table: Table,
    rows: RowsUsed,
    places: Floats,
    reach: float,
    column_arrows: Arrows | None,
    labelled: Indices | None,
) -> list[Mark]:
    """The arrows of the columns, and those names of rows that keep clear of them."""
    marks: list[Mark] = list(column_arrows or ())
    if labelled is not None:
        names, taken = row_names(table, rows, labelled), column_arrows[1] if column_arrows else None
        marks.append(clear_labels(places[labelled], names, reach, taken))
    return marks


def biplot(
    scatter: Scatter,
    reach: float,
    points: list[Points],
    annotations: list[Mark],
    box: Box | None,
    picked: Mask,
) -> Plot:
    places = scatter.places[scatter.drawn]
    x, y = (Axis(label, -reach, reach, fixed=True) for label in scatter.labels)
    rings = rings_around(places, picked[scatter.drawn], "Picked")
    marks = [*cross(), box_mark(box, scatter.plane), *points, rings, *annotations]
    title = "Biplot" if any(isinstance(mark, Segments) for mark in annotations) else "Scores"
    edits = brushing(scatter.plane, places, x, y)
    return Plot("scores", title, x, y, marks, square=True, edits=edits)


def _profile_lines(pca: PrincipalComponents, rows: Indices) -> tuple[Floats, Floats]:
    at = np.arange(1, len(pca.names) + 1)
    rows = rows[evenly_picked(len(rows), max(_PROFILE_CELLS // len(at), 5))]
    return joined([(at, profile) for profile in pca.profiles(rows)])


def backdrop(pca: PrincipalComponents, scatter: Scatter) -> Line:
    return Line(theme.BACKDROP, *_profile_lines(pca, scatter.drawn), label="Rows")


def profiles_plot(
    pca: PrincipalComponents, backdrop: Line, picked: Mask, mean_profile: Floats
) -> Plot:
    of_each, of_mean = ("Picked", "Their mean") if picked.any() else ("", "")
    marks = [
        backdrop,
        Levels(theme.GUIDE, 0),
        Line(theme.BRUSHED, *_profile_lines(pca, np.flatnonzero(picked)), label=of_each),
        Line(theme.LOCAL_FIT, np.arange(1, len(mean_profile) + 1), mean_profile, label=of_mean),
    ]
    x = names_across(pca.names, 26, 60)
    y = Axis("Sds from the mean", *limits(-3, 3, 1.2 * mean_profile))
    return Plot("profiles", "The same rows, column by column", x, y, marks)


def results(results: Results, row_numbers: Indices, picked: Mask, mean_profile: Floats) -> Results:
    profile = {"picked_profile": mean_profile} if picked.any() else {}
    return results | {"picked_rows": row_numbers[picked], **profile}


def methods(
    methods: str, shown: ShownComponents, arrows: bool, box: Box | None, picked: Mask
) -> str:
    tips = "the unit directions"
    if shown.rotated:
        tips = "the weights that rebuild the columns from them"
    drawing = f"The biplot showed the scores as points, and {tips} as arrows, all stretched alike."
    return paragraph(
        methods,
        drawing if arrows else "",
        describe_box(box, picked, shown.name(box.across), shown.name(box.up)) if box else "",
    )


def row_values(row_values: RowValues, box: Box | None, picked: Mask) -> RowValues:
    return row_values | {"Picked": picked} if box else row_values
