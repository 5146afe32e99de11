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
from .noise.estimation import estimate_noise
from .noise.model import Noise, known_noise
from .risk import PointwiseRisk
from .rows import Rows
from .sample import Sample
from .smoothers.bands import Bands, bands
from .smoothers.coverage import Coverage, Redraws, coverage, redraw
from .smoothers.diagnostics import Autocorrelation, autocorrelation, long_gaps
from .smoothers.folds import Folds
from .smoothers.linear import EquivalentKernel, Family, Fit, Smoother
from .smoothers.local import LocalPolynomial, Loess, Window
from .smoothers.neighbours import NearestNeighbours
from .smoothers.polynomial import GlobalPolynomial
from .smoothers.regression_spline import RegressionSpline
from .smoothers.robust import robust_fit
from .smoothers.selection import Tunable, Tuning, estimated_error, tune
from .smoothers.smoothing_spline import SmoothingSpline
from .smoothers.spline_anatomy import (
    BasisQuality,
    Eigenbasis,
    KernelWidths,
    Objective,
    Posterior,
    basis_quality,
    eigenbasis,
    kernel_widths,
    objective,
    posterior,
)
from .smoothers.sweeps import DfCurve, RiskSweep, mean_risk, risk_sweep
from .smoothers.tracing import Trace, band_grid, trace
from .truths import MARRON_WAND, FactorStructure, KnownCurve, KnownNoise, NormalMixture
from .tuning import Search

__all__ = [
    "Anomalies",
    "Autocorrelation",
    "Bands",
    "Bandwidth",
    "BasisQuality",
    "BestBandwidth",
    "CV_RULES",
    "Classes",
    "Classifier",
    "Cloud",
    "Components",
    "Coverage",
    "Density",
    "DensityRisk",
    "DfCurve",
    "Eigenbasis",
    "EquivalentKernel",
    "Extent",
    "Factor",
    "FactorModel",
    "FactorStructure",
    "Family",
    "Fit",
    "Folds",
    "GlobalPolynomial",
    "HeldOut",
    "Histogram",
    "IntegratedRisk",
    "JOINT_RULES",
    "JointDensity",
    "KERNELS",
    "Kernel",
    "KernelWidths",
    "KnownCurve",
    "KnownNoise",
    "Loadings",
    "LocalPolynomial",
    "Loess",
    "MARRON_WAND",
    "Modes",
    "Moments",
    "NearestNeighbours",
    "Noise",
    "NormalMixture",
    "NormalQuantiles",
    "Notice",
    "Objective",
    "PointwiseRisk",
    "Posterior",
    "Price",
    "RULES",
    "Redraws",
    "Refusal",
    "Regions",
    "RegressionSpline",
    "Retained",
    "RiskSweep",
    "Rows",
    "RuleScatter",
    "Sample",
    "Search",
    "Smoother",
    "SmoothingSpline",
    "Sphered",
    "Surface",
    "Trace",
    "Tunable",
    "Tuning",
    "Window",
    "autocorrelation",
    "band_grid",
    "bands",
    "basis_quality",
    "best_bandwidth",
    "choose_bandwidth",
    "choose_factor",
    "climb",
    "coverage",
    "criterion_by_angle",
    "cross_validate",
    "cv_scores",
    "eigenbasis",
    "estimate_noise",
    "estimated_error",
    "even_edges",
    "extent_of",
    "factor_analysis",
    "histogram",
    "integrated_risk",
    "joint_kde",
    "kaiser_count",
    "kde",
    "kernel_outline",
    "kernel_widths",
    "known_noise",
    "long_gaps",
    "mean_risk",
    "mean_shift",
    "moments",
    "most_factors",
    "normal_mise",
    "normal_quantiles",
    "objective",
    "pca",
    "pointwise_risk",
    "posterior",
    "price_of_freedom",
    "redraw",
    "redrawn",
    "risk_sweep",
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
