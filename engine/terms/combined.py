"""Terms of two predictors: a curve for each group, and a smooth surface."""

import numpy as np
from scipy.linalg import block_diag
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from ..arrays import Floats, Mask, evenly_picked
from ..errors import Refusal, quoted
from ..lazy import cached_property
from .banded import band
from .bases import Basis
from .inputs import Variable
from .term import TermBasis

_MOST_MAPPED_ROWS = 50_000
# As shares of the predictors' ranges. Few rows leave wider gaps between them.
_NEAR, _NEAR_IF_CROWDED, _GAPS_BRIDGED = 0.03, 0.008, 1.5
_CROWD = 20


class CurvesByGroup(TermBasis):
    """One copy of a basis for each category of `group`, each with its own λ.

    The groups' levels are not part of it: they are the categorical term of `group`.
    """

    def __init__(self, each: Basis, group: Variable) -> None:
        self.each, self.variables = each, (each.variable, group)
        self.kind, self.most_automatic_df = each.kind, each.most_automatic_df
        count, codes = len(group.labels), group.values.astype(np.intp)
        self.mix = block_diag(*[each.mix] * count)
        self.penalties = block_diag(*[each.penalties] * count)
        self.ranges = np.full((count, 2), [np.inf, -np.inf])
        """For each group, the least and the greatest value of the predictor."""
        np.minimum.at(self.ranges[:, 0], codes, each.values)
        np.maximum.at(self.ranges[:, 1], codes, each.values)
        ends = zip(group.labels, self.ranges, strict=True)
        if flat := [label for label, (low, high) in ends if low == high]:
            raise Refusal(
                f"A curve needs at least two different values of {quoted(each.variable.name)}, "
                f"and there is only one where {quoted(group.name)} is {quoted(*flat)}. Leave "
                "those rows out, or fit one curve for all groups."
            )

    @property
    def group(self) -> Variable:
        return self.variables[1]

    @property
    def parts(self) -> dict[str, Mask]:
        owners = np.arange(self.size) // self.each.size
        return {label: owners == code for code, label in enumerate(self.group.labels)}

    def raw(self, at: Floats) -> csr_array:
        own = self.each.raw(at[:, 0])
        values, columns = _by_row(own)
        shifts = own.shape[1] * at[:, 1:].astype(np.intp)
        return band(values, columns + shifts, len(self.mix))

    def lams_for(self, bends: float) -> Floats:
        return np.tile(self.each.lams_for(bends), len(self.group.labels))

    def search_range(self, most_bends: float) -> Floats:
        """A curve may use half of its own group's spare rows, so that residuals remain there."""
        # The df of `each` are spread over the whole range, of which a group may cover only a part.
        shares = np.ptp(self.ranges, axis=1) / np.ptp(self.ranges)
        own = (self.group.distinct[1] - 2) / 2 / shares
        return np.hstack([self.each.search_range(min(bends, most_bends)) for bends in own])

    def covers(self, at: Floats) -> Mask:
        low, high = self.ranges[at[:, 1].astype(np.intp)].T
        return (at[:, 0] >= low) & (at[:, 0] <= high) | (self.kind == "cyclic")

    def stiffened(self, stiffness: Floats) -> TermBasis:
        return CurvesByGroup(self.each.stiffened(stiffness), self.group)


class SurfaceBasis(TermBasis):
    """A tensor product: every function of one basis times every function of the other.

    Each direction has its own λ. It penalises the curvature in that direction, averaged over the
    other predictor's values. So the surface does not depend on the units of either.
    """

    kind = "surface"

    def __init__(self, across: Basis, up: Basis) -> None:
        self.margins, self.variables = (across, up), (across.variable, up.variable)
        root = np.sqrt(len(across.values))
        first, second = (np.insert(each.mix * root, 0, 1, axis=1) for each in self.margins)
        mix = np.kron(first, second)[:, 1:] / root
        self.mix = mix - self.in_rows.mean(axis=0) @ mix
        along = np.meshgrid(*(np.append(0, each.roughness) for each in self.margins), indexing="ij")
        self.penalties = np.reshape(
            [each.ravel()[1:] for each in along if each.any()], (-1, self.size)
        )

    def raw(self, at: Floats) -> csr_array:
        first, second = (each.raw(x) for each, x in zip(self.margins, at.T, strict=True))
        (left, starts), (right, places) = _by_row(first), _by_row(second)
        values = left[:, :, None] * right[:, None, :]
        columns = starts[:, :, None] * second.shape[1] + places[:, None, :]
        return band(values.reshape(len(at), -1), columns, first.shape[1] * second.shape[1])

    def lams_for(self, bends: float) -> Floats:
        return np.concatenate([each.lams_for(bends) for each in self.margins])

    def search_range(self, most_bends: float) -> Floats:
        return np.hstack([each.search_range(most_bends) for each in self.margins])

    def covers(self, at: Floats) -> Mask:
        """Whether an observation lies near. A rectangle would include the sea on a map.

        Crowded observations reach less far, because the surface can be steep among them, and it
        continues that slope beyond them.
        """
        distances, nearest = self._tree.query(at / self._widths)
        rows, row_of = np.unique(nearest, return_inverse=True)
        spacings = np.ravel(self._tree.query(self._tree.data[rows], [_CROWD])[0])[row_of]
        steps = [np.median(np.diff(each.distinct[0])) for each in self.variables] / self._widths
        farthest = max(_NEAR, _GAPS_BRIDGED / np.sqrt(len(self.values)))
        reach = spacings.clip(max(_NEAR_IF_CROWDED, *steps), farthest)
        return np.asarray(distances <= reach)

    @property
    def _widths(self) -> Floats:
        return np.array([np.ptp(each.extent.bulk) for each in self.variables])

    @cached_property
    def _tree(self) -> KDTree:
        rows = evenly_picked(len(self.values), _MOST_MAPPED_ROWS)
        return KDTree(self.values[rows] / self._widths)


def _by_row(raw: csr_array) -> tuple[Floats, np.ndarray]:
    """The values and the columns of a band, each as rows by the band's width."""
    return raw.data.reshape(raw.shape[0], -1), raw.indices.reshape(raw.shape[0], -1)
