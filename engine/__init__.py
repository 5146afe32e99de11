"""Smoothlab's statistics, on NumPy and SciPy alone.

Functions take arrays or lists, drop blanks, and return frozen results. What cannot be computed
raises `Refusal`; what needs care carries a `Notice`.
"""

from .density.bandwidth import Bandwidth, choose_bandwidth
from .density.estimate import Density, kde
from .density.histogram import Histogram, histogram
from .density.risk import (
    BestBandwidth,
    IntegratedRisk,
    best_bandwidth,
    integrated_risk,
    pointwise_risk,
)
from .errors import Notice, Refusal
from .extent import Extent, extent_of
from .kernels import KERNELS, Kernel
from .multivariate.factor import FactorModel, Loadings, factor_analysis, kaiser_count, most_factors
from .multivariate.matrix import Moments, moments
from .multivariate.pca import Components, Retained, pca
from .multivariate.rotation import (
    criterion_by_angle,
    turned,
    varimax,
    varimax_angle,
    varimax_criterion,
)
from .risk import PointwiseRisk
from .rows import Rows
from .sample import Sample
from .smoothers.linear import EquivalentKernel, Family, Fit, Smoother
from .smoothers.local import LocalPolynomial, Loess
from .smoothers.regression_spline import RegressionSpline
from .smoothers.robust import robust_fit
from .smoothers.selection import Tuning, tune
from .smoothers.smoothing_spline import SmoothingSpline
from .smoothers.tracing import Trace, trace
from .truths import FactorStructure, KnownCurve, NormalMixture

__all__ = [
    "Bandwidth",
    "BestBandwidth",
    "Components",
    "Density",
    "EquivalentKernel",
    "Extent",
    "FactorModel",
    "FactorStructure",
    "Family",
    "Fit",
    "Histogram",
    "IntegratedRisk",
    "KERNELS",
    "Kernel",
    "KnownCurve",
    "Loadings",
    "LocalPolynomial",
    "Loess",
    "Moments",
    "NormalMixture",
    "Notice",
    "PointwiseRisk",
    "Refusal",
    "RegressionSpline",
    "Retained",
    "Rows",
    "Sample",
    "Smoother",
    "SmoothingSpline",
    "Trace",
    "Tuning",
    "best_bandwidth",
    "choose_bandwidth",
    "criterion_by_angle",
    "extent_of",
    "factor_analysis",
    "histogram",
    "integrated_risk",
    "kaiser_count",
    "kde",
    "moments",
    "most_factors",
    "pca",
    "pointwise_risk",
    "robust_fit",
    "trace",
    "tune",
    "turned",
    "varimax",
    "varimax_angle",
    "varimax_criterion",
]
