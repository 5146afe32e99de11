"""The built-in labs. assets/questions.toml arranges them on the page."""

from types import MappingProxyType

from ..core.lab import Lab
from .additive.lab import AdditiveLab
from .cca.lab import CcaLab
from .compare.lab import CompareLab
from .density.lab import DensityLab
from .density_2d.lab import Density2dLab
from .factor.lab import FactorLab
from .local.lab import LocalLab
from .manova.lab import ManovaLab
from .neighbors.lab import NeighborsLab
from .overview.lab import OverviewLab
from .pca.lab import PcaLab
from .smoothing_spline.lab import SmoothingSplineLab
from .splines.lab import SplinesLab
from .trend.lab import TrendLab

_IN_ORDER: list[type[Lab]] = [
    DensityLab,
    Density2dLab,
    TrendLab,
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
    OverviewLab,
]
LABS = MappingProxyType({lab.key: lab for lab in _IN_ORDER})
FIRST_LAB = next(iter(LABS))
