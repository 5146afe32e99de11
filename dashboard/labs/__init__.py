"""The labs, in the order of the page's navigation."""

from types import MappingProxyType

from ...engine import Refusal
from ...engine.errors import listed, quoted
from ..core.lab import Lab
from .additive import AdditiveLab
from .cca import CcaLab
from .compare import CompareLab
from .density import DensityLab
from .density_2d import Density2dLab
from .factor import FactorLab
from .local import LocalLab
from .manova import ManovaLab
from .neighbors import NeighborsLab
from .pca import PcaLab
from .smoothing_spline import SmoothingSplineLab
from .splines import SplinesLab

LABS = MappingProxyType(
    {
        lab.key: lab
        for lab in (
            DensityLab,
            Density2dLab,
            LocalLab,
            SplinesLab,
            SmoothingSplineLab,
            CompareLab,
            AdditiveLab,
            PcaLab,
            FactorLab,
            CcaLab,
            ManovaLab,
            NeighborsLab,
        )
    }
)
FIRST_LAB = next(iter(LABS))


def lab_named(key: str) -> type[Lab]:
    if key.lower() not in LABS:
        raise Refusal(f"There is no lab {quoted(key)}; there are {listed(list(LABS))}.")
    return LABS[key.lower()]
