"""The labs, in the order of the page's navigation."""

from types import MappingProxyType

from .density import DensityLab
from .factor import FactorLab
from .local import LocalLab
from .pca import PcaLab
from .smoothing_spline import SmoothingSplineLab
from .splines import SplinesLab

LABS = MappingProxyType(
    {
        lab.key: lab
        for lab in (DensityLab, LocalLab, SplinesLab, SmoothingSplineLab, PcaLab, FactorLab)
    }
)
