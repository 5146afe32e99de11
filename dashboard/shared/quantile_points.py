"""The observations of a normal QQ plot."""

from ...engine import Sample
from ...engine.arrays import Indices
from ...engine.density.qq import NormalQuantiles, normal_scores
from ..plots.marks import Points
from ..plots.observations import observed_by, reusing
from ..plots.theme import Role


def quantile_points(
    role: Role, sample: Sample, quantiles: NormalQuantiles, row_numbers: Indices
) -> Points:
    """Return the points of the `quantiles`. `row_numbers` are those of the sample's values."""
    normal = reusing(quantiles.ranks, quantiles.normal, lambda ranks: normal_scores(sample)[ranks])
    return observed_by(
        lambda ranks: Points(role, normal(ranks), sample.ordered[ranks], 5, 0.65),
        row_numbers[sample.order],
        quantiles.ranks,
    )
