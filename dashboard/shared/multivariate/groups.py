"""The centroids and ellipses of the groups that colour a scatterplot.

A view that lists this module gives the stages `places` and `axis_names`.
"""

from collections.abc import Sequence

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine.arrays import Floats, Mask
from ....engine.multivariate.supplementary import LEVEL
from ....engine.results import Centroids, RowsUsed
from ...core.graph import Variant, switch
from ...core.record import Columns, ExportedTable, Results, named, paragraph
from ...core.settings import LAST, Choice
from ...plots import theme
from ...plots.marks import Line, Mark, Region
from .colouring import colours_by_group


def has_groups(table: Table, colour: str) -> bool:
    return colours_by_group(table, colour)


SETTINGS = {
    "ellipses": Choice(
        "Group ellipses",
        f"Mean draws a {LEVEL:.0%} confidence ellipse for each group’s mean, or centroid. Data "
        f"draws an ellipse that holds about {LEVEL:.0%} of the group’s observations.",
        {"mean": "Mean", "data": "Data", "none": "None"},
        when=has_groups,
        precedence=LAST + 1,
    )
}
_LEGENDS = {
    "mean": f"Centroid, {LEVEL:.0%} confidence ellipse",
    "data": f"Centroid, {LEVEL:.0%} data ellipse",
}


def shows_groups(has_groups: bool, ellipses: str) -> bool:
    return has_groups and ellipses != "none"


@switch
def centroids(shows_groups: bool) -> Variant:
    return _centroids if shows_groups else _no_centroids


def _no_centroids() -> None:
    return None


def _centroids(
    table: Table, colour: str, rows: RowsUsed, places: Floats, is_active: Mask
) -> Centroids | None:
    """The mean scores of each group's active observations."""
    column = table.groups(colour)
    membership = engine.categories(column.codes[rows.kept][is_active], column.labels)
    return engine.centroids(places[is_active], membership)


def ellipse_marks(
    table: Table, colour: str, centroids: Centroids | None, ellipses: str
) -> list[Mark]:
    if centroids is None:
        return []
    marks: list[Mark] = []
    for label, outline in zip(centroids.labels, centroids.ellipses(around=ellipses), strict=True):
        role = theme.group(table.groups(colour).labels.index(label), width=1.5)
        x, y = outline[~np.isnan(outline).any(axis=1)].T
        marks += [Region(role, x, y), Line(role, x, y)]
    return marks


def centroid_legend(shows_groups: bool, ellipses: str) -> str:
    return _LEGENDS[ellipses] if shows_groups else "Centroid"


@switch
def results(shows_groups: bool) -> Variant:
    return _with_centroids if shows_groups else None


def _with_centroids(results: Results, centroids: Centroids | None) -> Results:
    fields = "labels", "counts", "means", "covariances"
    return results | {"centroids": {field: getattr(centroids, field) for field in fields}}


def methods(methods: str, shows_groups: bool, colour: str, ellipses: str) -> str:
    if not shows_groups:
        return methods
    what = f"a {LEVEL:.0%} confidence ellipse from Hotelling’s T², which treated the axes as fixed"
    if ellipses == "data":
        what = (
            f"the ellipse that holds {LEVEL:.0%} of a normal distribution with the group’s mean "
            "and covariance"
        )
    drawing = f"The centroid of each group of {named([colour])} was drawn with {what}."
    return paragraph(methods, drawing)


def exports(
    exports: list[ExportedTable], centroids: Centroids | None, axis_names: Sequence[str], note: str
) -> list[ExportedTable]:
    if centroids is None:
        return exports
    sds = np.sqrt(np.einsum("gkk->kg", centroids.covariances))
    columns: Columns = [("Group", centroids.labels), ("n", centroids.counts)]
    for name, means, spreads in zip(axis_names, centroids.means.T, sds, strict=True):
        columns += [(f"Mean of {name}", means), (f"SD of {name}", spreads)]
    return [*exports, ExportedTable("centroids", "Group centroids", columns, note=note)]
