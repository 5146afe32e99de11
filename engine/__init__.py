"""Smoothlab's statistics, on NumPy and SciPy alone.

Functions take arrays or lists, drop blanks, and return frozen results. What cannot be computed
raises `Refusal`; what needs care carries a `Notice`.
"""

from .density.bandwidth import CV_RULES, RULES, Bandwidth, choose_bandwidth
from .density.comparison import HeldOut, RuleScatter, redrawn, rule_scatter
from .density.cross_validation import cross_validate, cv_scores
from .density.estimate import Density, kde
from .density.histogram import Histogram, even_edges, histogram, usual_bin_width
from .density.price import Price, normal_mise, price_of_freedom
from .density.qq import NormalQuantiles, normal_quantiles
from .density.risk import (
    BestBandwidth,
    DensityRisk,
    IntegratedRisk,
    best_bandwidth,
    integrated_risk,
    pointwise_risk,
)
from .errors import Notice, Refusal
from .extent import Extent, extent_of
from .joint.classes import Classes, Classifier, Regions
from .joint.cloud import Cloud, Sphered
from .joint.estimate import Anomalies, JointDensity, joint_kde
from .joint.mean_shift import Modes, climb, mean_shift
from .joint.rules import JOINT_RULES, Factor, choose_factor
from .joint.surface import Surface, kernel_outline, surface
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
from .truths import MARRON_WAND, FactorStructure, KnownCurve, NormalMixture
from .tuning import Search

__all__ = [
    "Anomalies",
    "Bandwidth",
    "BestBandwidth",
    "CV_RULES",
    "Classes",
    "Classifier",
    "Cloud",
    "Components",
    "Density",
    "DensityRisk",
    "EquivalentKernel",
    "Extent",
    "Factor",
    "FactorModel",
    "FactorStructure",
    "Family",
    "Fit",
    "HeldOut",
    "Histogram",
    "IntegratedRisk",
    "JOINT_RULES",
    "JointDensity",
    "KERNELS",
    "Kernel",
    "KnownCurve",
    "Loadings",
    "LocalPolynomial",
    "Loess",
    "MARRON_WAND",
    "Modes",
    "Moments",
    "NormalMixture",
    "NormalQuantiles",
    "Notice",
    "PointwiseRisk",
    "Price",
    "RULES",
    "Refusal",
    "Regions",
    "RegressionSpline",
    "Retained",
    "Rows",
    "RuleScatter",
    "Sample",
    "Search",
    "Smoother",
    "SmoothingSpline",
    "Sphered",
    "Surface",
    "Trace",
    "Tuning",
    "best_bandwidth",
    "choose_bandwidth",
    "choose_factor",
    "climb",
    "criterion_by_angle",
    "cross_validate",
    "cv_scores",
    "even_edges",
    "extent_of",
    "factor_analysis",
    "histogram",
    "integrated_risk",
    "joint_kde",
    "kaiser_count",
    "kde",
    "kernel_outline",
    "mean_shift",
    "moments",
    "most_factors",
    "normal_mise",
    "normal_quantiles",
    "pca",
    "pointwise_risk",
    "price_of_freedom",
    "redrawn",
    "robust_fit",
    "rule_scatter",
    "surface",
    "trace",
    "tune",
    "turned",
    "usual_bin_width",
    "varimax",
    "varimax_angle",
    "varimax_criterion",
]
