"""A random effect: a level for each subject, and a penalty that draws the levels towards 0."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Mask
from .banded import band
from .bases import Basis

_VARIANCE_RATIOS = np.array([[1.0], [1e7], [1e-6]])


class RandomLevels(Basis):
    """The penalty is λ times the sum of the squared levels.

    This is the same as taking the levels to be normal, with the variance of the noise over λ.
    """

    kind = "random"

    def raw(self, at: Floats) -> csr_array:
        """The position −1 is an average subject, whose level is 0."""
        count = len(self.variable.labels)
        return band((at >= 0)[:, None].astype(float), at.clip(0).astype(np.intp), count)

    def covers(self, at: Floats) -> Mask:
        return np.ones(len(at), dtype=bool)

    def search_range(self, most_bends: float) -> Floats:
        return np.asarray(1 / (_VARIANCE_RATIOS * self.roughness[0]))

    def _functions(self) -> tuple[Floats, Floats]:
        """They are not centred, because the subjects' mean level is uncertain too."""
        count = len(self.variable.labels)
        share = count / len(self.values)
        return np.sqrt(share) * np.eye(count), np.full(count, share)
