"""Smoothlab's statistics, on NumPy and SciPy alone.

Functions take arrays or lists, drop blanks, and return frozen results. What cannot be computed
raises `Refusal`; what needs care carries a `Notice`.
"""

from .additive.assumptions import choose_additive
from .additive.backfitting import Backfitting
from .additive.bandwidths import choose_bandwidths, scaled_bandwidths
from .additive.effects import MarginalEffect, marginal_effects
from .additive.fit import AdditiveFit, TermCurve
from .additive.inputs import Inputs, Variable
from .additive.kernel_regression import KernelRegression
from .additive.model import Additive
from .additive.noise import AdditiveNoise
from .additive.truths import KnownSurface
from .categories import Categories, categories
from .components.digits import COVARIANCE_ALGORITHMS, Digits, digits_kept
from .components.held_out import CellErrors, held_out_cells
from .components.kernel_pca import Embedding, KernelSample, explained
from .components.pca import Components, Retained, pca
from .components.projection import Projection, feet, first_angle, projected, projection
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
from .density.support import LogScale, Support, choose_support, natural_bounds
from .distributions import Binomial, Distribution, Gamma, Gaussian, NegativeBinomial, Poisson
from .errors import Notice, Refusal
from .extent import Extent, extent_of
from .factors.adequacy import Adequacy, adequacy
from .factors.extraction import FactorModel, factor_analysis, most_factors, thin_factors
from .factors.fit_indices import FitIndices
from .factors.oblique import aligned, oblimin, promax, rotated
from .factors.polychoric import polychoric
from .factors.reliability import Scale, scales
from .factors.rotation import (
    criterion_by_angle,
    quartimax,
    turned,
    varimax,
    varimax_angle,
    varimax_criterion,
)
from .factors.scores import FactorScores, factor_scores
from .joint.classes import Classes, Classifier, Regions
from .joint.cloud import Cloud, Sphered
from .joint.estimate import Anomalies, JointDensity, joint_kde
from .joint.mean_shift import Modes, climb, mean_shift
from .joint.rules import JOINT_RULES, Factor, choose_factor
from .joint.surface import Surface, kernel_outline, surface
from .kernels import KERNELS, Kernel
from .multivariate.loadings import Loadings
from .multivariate.moments import Moments, given_moments, moments
from .multivariate.parallel import Parallel, parallel_analysis
from .multivariate.significance import ChiSquare, FTest
from .multivariate.truths import FactorStructure, GroupShift, Population, rings, swiss_roll
from .neighbors.approximate import Hashing, Quantiser, SmallWorld
from .neighbors.curse import MeasuredError, edge_needed, error_rate, measured_error, rows_needed
from .neighbors.experiments import Trade, TreeCost, trade, tree_cost, uniform_cloud
from .neighbors.points import Standardised, standardise
from .neighbors.trees import BallTree, KdTree, Tree
from .neighbors.walk import Walk, brute_force
from .noise.estimation import estimate_noise
from .noise.model import Noise, known_noise
from .noise.reference import Reference, reference_curve
from .relations.cca import Canonical, Side, cca
from .relations.effect import Effect
from .relations.ellipses import GroupEllipses, group_ellipses, hypothesis_and_error
from .relations.manova import Manova, manova
from .relations.shuffles import Shuffles, shuffles
from .risk import PointwiseRisk
from .rows import Rows
from .sample import Sample
from .smoothers.bands import Bands, bands
from .smoothers.coverage import Coverage, Redraws, coverage, redraw
from .smoothers.diagnostics import Autocorrelation, autocorrelation, long_gaps
from .smoothers.folds import Folds
from .smoothers.linear import EquivalentKernel, Family, Fit, Smoother
from .smoothers.local import LocalPolynomial, Loess
from .smoothers.local_smoother import Window
from .smoothers.matching import DfMatcher
from .smoothers.model import Model, choose_model
from .smoothers.neighbours import NearestNeighbours
from .smoothers.polynomial import GlobalPolynomial
from .smoothers.ranking import as_good_as_the_best, held_out_errors
from .smoothers.regression_spline import RegressionSpline
from .smoothers.robust import robust_fit, robust_model, robust_noise
from .smoothers.scoring import ScoredFit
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
from .truths import MARRON_WAND, KnownCurve, KnownNoise, NormalMixture
from .tuning import Search

__all__ = [
    "Additive",
    "AdditiveFit",
    "AdditiveNoise",
    "Adequacy",
    "Anomalies",
    "Autocorrelation",
    "Backfitting",
    "BallTree",
    "Bands",
    "Bandwidth",
    "BasisQuality",
    "BestBandwidth",
    "Binomial",
    "COVARIANCE_ALGORITHMS",
    "CV_RULES",
    "Canonical",
    "Categories",
    "CellErrors",
    "ChiSquare",
    "Classes",
    "Classifier",
    "Cloud",
    "Components",
    "Coverage",
    "Density",
    "DensityRisk",
    "DfCurve",
    "DfMatcher",
    "Digits",
    "Distribution",
    "Effect",
    "Eigenbasis",
    "Embedding",
    "EquivalentKernel",
    "Extent",
    "FTest",
    "Factor",
    "FactorModel",
    "FactorScores",
    "FactorStructure",
    "Family",
    "Fit",
    "FitIndices",
    "Folds",
    "Gamma",
    "Gaussian",
    "GlobalPolynomial",
    "GroupEllipses",
    "GroupShift",
    "Hashing",
    "HeldOut",
    "Histogram",
    "Inputs",
    "IntegratedRisk",
    "JOINT_RULES",
    "JointDensity",
    "KERNELS",
    "KdTree",
    "Kernel",
    "KernelRegression",
    "KernelSample",
    "KernelWidths",
    "KnownCurve",
    "KnownNoise",
    "KnownSurface",
    "Loadings",
    "LocalPolynomial",
    "Loess",
    "MARRON_WAND",
    "Manova",
    "MarginalEffect",
    "MeasuredError",
    "Model",
    "Modes",
    "Moments",
    "NearestNeighbours",
    "NegativeBinomial",
    "Noise",
    "NormalMixture",
    "NormalQuantiles",
    "Notice",
    "Objective",
    "Parallel",
    "PointwiseRisk",
    "Poisson",
    "Population",
    "Posterior",
    "Price",
    "Projection",
    "Quantiser",
    "RULES",
    "Redraws",
    "Reference",
    "Refusal",
    "Regions",
    "RegressionSpline",
    "Retained",
    "RiskSweep",
    "Rows",
    "RuleScatter",
    "Sample",
    "Scale",
    "ScoredFit",
    "Search",
    "Shuffles",
    "Side",
    "SmallWorld",
    "Smoother",
    "SmoothingSpline",
    "Sphered",
    "Standardised",
    "Surface",
    "TermCurve",
    "Trace",
    "Trade",
    "Tree",
    "TreeCost",
    "Tunable",
    "Tuning",
    "Variable",
    "Walk",
    "Window",
    "adequacy",
    "aligned",
    "as_good_as_the_best",
    "autocorrelation",
    "band_grid",
    "bands",
    "basis_quality",
    "best_bandwidth",
    "brute_force",
    "categories",
    "cca",
    "choose_additive",
    "choose_bandwidth",
    "choose_bandwidths",
    "choose_factor",
    "choose_model",
    "choose_support",
    "natural_bounds",
    "Support",
    "LogScale",
    "climb",
    "coverage",
    "criterion_by_angle",
    "cross_validate",
    "cv_scores",
    "digits_kept",
    "edge_needed",
    "eigenbasis",
    "error_rate",
    "estimate_noise",
    "estimated_error",
    "even_edges",
    "explained",
    "extent_of",
    "factor_analysis",
    "factor_scores",
    "feet",
    "first_angle",
    "given_moments",
    "group_ellipses",
    "held_out_cells",
    "held_out_errors",
    "histogram",
    "hypothesis_and_error",
    "integrated_risk",
    "joint_kde",
    "kde",
    "kernel_outline",
    "kernel_widths",
    "known_noise",
    "long_gaps",
    "manova",
    "marginal_effects",
    "mean_risk",
    "mean_shift",
    "measured_error",
    "moments",
    "most_factors",
    "normal_mise",
    "normal_quantiles",
    "objective",
    "oblimin",
    "parallel_analysis",
    "pca",
    "pointwise_risk",
    "polychoric",
    "posterior",
    "price_of_freedom",
    "projected",
    "projection",
    "promax",
    "quartimax",
    "redraw",
    "redrawn",
    "reference_curve",
    "rings",
    "risk_sweep",
    "robust_fit",
    "robust_model",
    "robust_noise",
    "rotated",
    "rows_needed",
    "rule_scatter",
    "scaled_bandwidths",
    "scales",
    "shuffles",
    "standardise",
    "surface",
    "swiss_roll",
    "thin_factors",
    "trace",
    "trade",
    "tree_cost",
    "tune",
    "turned",
    "uniform_cloud",
    "usual_bin_width",
    "varimax",
    "varimax_angle",
    "varimax_criterion",
]
