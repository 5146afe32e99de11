"""The biplot, on which a box selects observations, and the profiles of those observations."""

import numpy as np

from ....datasets import RowSet, Table
from ....engine import PrincipalComponents
from ....engine.arrays import Floats, Indices, Mask, evenly_picked
from ....engine.errors import listed
from ....engine.results import Centroids, RowsUsed
from ...core.brush import Brush, BrushAxes
from ...core.formatting import format_decimal
from ...core.record import Results, paragraph
from ...core.row_details import labels_at
from ...core.settings import Flag
from ...core.view import ResultTable, View
from ...plots import theme
from ...plots.arranging import CIRCLE_VIEW, drawn_rows, shortened
from ...plots.marks import Axis, Levels, Line, Mark, Plot, Points, joined, limits
from ...shared.multivariate.plots import cross, named_arrows, named_centroids, names_across
from ...shared.multivariate.record import describe_selection
from ...shared.multivariate.rows_table import rows_table
from ...shared.multivariate.tips import named_points
from .plane import ShownComponents
from .scatter import Scatter

TITLE = "Biplot"
LEAD = (
    "A biplot shows each observation as a point at its component scores, and each variable as an "
    "arrow."
)
SETTINGS = {
    "arrows": Flag(
        "Variable arrows",
        "Draws an arrow for each variable, which makes the plot of scores a biplot.",
        default=True,
    ),
    "labels": Flag(
        "Point labels",
        "Labels as many points as there is room for, starting with the selected ones.",
        default=None,
        follows=["data"],
        first=lambda table: bool(table.naming),
    ),
    "brush": Brush(
        "The box on the biplot that selects observations.",
        ["data", "columns", "standardize", "rotation"],
    ),
}
_FORMULA = (
    r"z_{ij} \approx \underbrace{s_{i1} v_{j1} + s_{i2} v_{j2}}_{\text{point} \,\cdot\, "
    r"\text{arrow}}"
)
_LAYOUT = '"scores profiles" 1fr "scores rows" 1fr / 1fr 1fr'
_PROFILE_CELLS, _MOST_LABELS, _MOST_NAMED = 1500, 60, 3


def brush_axes(scores: list[Floats]) -> BrushAxes:
    return scores, scores


def mean_profile(pca: PrincipalComponents, picked: Mask) -> Floats:
    """The mean of the selected observations, in standard deviations from the overall mean."""
    return pca.mean_profile(picked) if picked.any() else np.empty(0)


def by_distance(places: Floats) -> Indices:
    return np.argsort(-np.hypot(*places.T), kind="stable")


def view(biplot: Plot, profiles_plot: Plot, picked_table: ResultTable, reading: str) -> View:
    return View([biplot, profiles_plot], _LAYOUT, reading, _FORMULA, [picked_table])


def reading(pca: PrincipalComponents, picked: Mask, mean_profile: Floats) -> str:
    if not (count := int(picked.sum())):
        return (
            "A point that lies far in the direction of an arrow tends to have a high value of that "
            "variable. Drag a box around some points to see how they differ from the rest."
        )
    parts = []
    for j in np.argsort(-np.abs(mean_profile))[:_MOST_NAMED]:
        sds, side = abs(mean_profile[j]), "above" if mean_profile[j] > 0 else "below"
        parts.append(f"{format_decimal(sds, 1)} SD {side} the mean in {shortened(pca.names[j])}")
    subject = "The selected observation is"
    if count > 1:
        subject = f"On average, the {count:,} selected observations are"
    return f"{subject} {listed(parts)}."


def picked_table(
    table: Table,
    shown: ShownComponents,
    scatter: Scatter,
    picked: Mask,
    by_distance: Indices,
    note: str,
) -> ResultTable:
    scores = dict(zip(map(shown.name, scatter.plane), scatter.places.T, strict=True))
    return rows_table(table, shown.pca.rows, picked, by_distance, scores, shown.pca.names, note)


def column_arrows(
    shown: ShownComponents, axes: list[int], reach: float, arrows: bool
) -> list[Mark]:
    if not arrows:
        return []
    weights = shown.pca.weights(shown.rotated)[:, axes]
    tips = 0.9 * weights / (np.hypot(*weights.T).max() or 1)
    return [*named_arrows(theme.ARROW, tips, shown.pca.names, reach / CIRCLE_VIEW)]


def named_rows(
    scatter: Scatter,
    reach: float,
    by_distance: Indices,
    picked: Mask,
    is_active: Mask,
    row_numbers: Indices,
    labels: bool,
    labelled: RowSet | None,
) -> Indices | None:
    """The observations to label: the selected, the supplementary, and then the most extreme.

    The page writes the labels that the user has pinned.
    """
    if not labels:
        return None
    drawn = by_distance[np.isin(by_distance, scatter.drawn)]
    drawn = drawn[np.abs(scatter.places[drawn]).max(axis=1) < reach]
    drawn = drawn[~(labelled or RowSet()).holds(row_numbers[drawn])]
    first: Indices = drawn[np.lexsort([is_active[drawn], ~picked[drawn]])]
    return first[:_MOST_LABELS]


def annotations(
    table: Table,
    rows: RowsUsed,
    places: Floats,
    reach: float,
    column_arrows: list[Mark],
    centroids: Centroids | None,
    centroid_legend: str,
    named_rows: Indices | None,
    label_by: str | None,
) -> list[Mark]:
    """The arrows, the centroids and the point labels, in the order in which they claim room."""
    marks = list(column_arrows)
    if centroids:
        marks += named_centroids(centroids.means, centroids.labels, centroid_legend, reach, marks)
    if named_rows is not None:
        names = labels_at(table, label_by, np.flatnonzero(rows.kept)[named_rows])
        marks += named_points(theme.ROW_NAME, places[named_rows], names, reach, marks)
    return marks


def biplot(
    scatter: Scatter,
    reach: float,
    coloured_points: list[Points],
    supplementary_points: list[Points],
    ellipse_marks: list[Mark],
    annotations: list[Mark],
    arrows: bool,
) -> Plot:
    x, y = (Axis(label, -reach, reach, fixed=True) for label in scatter.labels)
    marks = [*cross(), *coloured_points, *supplementary_points, *ellipse_marks, *annotations]
    return Plot("scores", "Biplot" if arrows else "Scores", x, y, marks, square=True)


def _profile_lines(pca: PrincipalComponents, rows: Indices) -> tuple[Floats, Floats]:
    at = np.arange(1, len(pca.names) + 1)
    rows = rows[evenly_picked(len(rows), max(_PROFILE_CELLS // len(at), 5))]
    return joined([(at, profile) for profile in pca.profiles(rows)])


def backdrop(pca: PrincipalComponents) -> Line:
    return Line(
        theme.BACKDROP, *_profile_lines(pca, drawn_rows(pca.rows.used)), label="Observations"
    )


def profiles_plot(
    pca: PrincipalComponents, backdrop: Line, picked: Mask, mean_profile: Floats
) -> Plot:
    of_each, of_mean = ("Selected", "Mean of selected") if picked.any() else ("", "")
    marks = [
        backdrop,
        Levels(theme.GUIDE, 0),
        Line(theme.SELECTED_PROFILE, *_profile_lines(pca, np.flatnonzero(picked)), label=of_each),
        Line(theme.LOCAL_FIT, np.arange(1, len(mean_profile) + 1), mean_profile, label=of_mean),
    ]
    x = names_across(pca.names, 26, 60)
    y = Axis("z-score", *limits(-3, 3, 1.2 * mean_profile))
    return Plot("profiles", "Profiles: one line for each observation", x, y, marks)


def results(results: Results, row_numbers: Indices, picked: Mask, mean_profile: Floats) -> Results:
    profile = {"picked_profile": mean_profile} if picked.any() else {}
    return results | {"picked_rows": row_numbers[picked], **profile}


def methods(methods: str, shown: ShownComponents, arrows: bool, picked: Mask) -> str:
    tips = "the eigenvectors"
    if shown.rotated:
        tips = "the weights that reconstruct the variables from the scores"
    drawing = (
        f"The biplot showed the scores as points and {tips} as arrows, with one scale factor for "
        "all arrows."
    )
    return paragraph(
        methods,
        drawing if arrows else "",
        describe_selection(picked),
    )
