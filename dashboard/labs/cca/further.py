"""Supplementary variables beside one pair of variates."""

from collections.abc import Sequence

from ....engine import CanonicalCorrelations
from ....engine.arrays import Floats
from ....engine.results import Categories, SupplementaryVariables
from ...core.column_settings import kept_apart
from ...core.settings import Fields
from ...plots.marks import Mark, Plot
from ...shared.multivariate.plots import named_centroids
from .scatter import Scatter

TITLE = "Supplementary"
LEAD = (
    "Supplementary variables help to interpret a pair of variates, but take no part in finding it."
)


def along_with(
    moved: Fields,
    left: Sequence[str] | None,
    right: Sequence[str] | None,
    supplementary: Sequence[str] | None,
) -> Fields:
    """A variable is in one set, or else it is supplementary."""
    return {
        **kept_apart(moved, left=left, right=right),
        **kept_apart(moved, left=left, supplementary=supplementary),
        **kept_apart(moved, right=right, supplementary=supplementary),
    }


def found(
    cca: CanonicalCorrelations, further_columns: dict[str, Floats | Categories], pair_index: int
) -> SupplementaryVariables:
    return cca.supplementary(further_columns, pair_index + 1)


def axes() -> list[int]:
    return [0, 1]


def has_cos2() -> bool:
    return False


def plot(
    scatter: Scatter,
    pair_index: int,
    ellipse_marks: list[Mark],
    centroid_places: tuple[Floats, list[str]],
    centroid_legend: str,
) -> Plot:
    over = [*ellipse_marks, *named_centroids(*centroid_places, centroid_legend, scatter.reach, [])]
    return scatter.plot("scatter", pair_index + 1, keyed=True, over=over)
