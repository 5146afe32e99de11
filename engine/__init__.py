"""Smoothlab's statistics, on NumPy and SciPy alone.

Each main method takes arrays or a data frame in one call, and its result prints a summary:

- the curved pairs of a table: `rank_curves`
- densities: `kde`, `multivariate_kde`
- trends, with groups and seasons: `trend`
- curves: `loess`, `local_regression`, `regression_spline`, `smoothing_spline`
- several predictors: `Additive`
- many columns: `pca`, `factor_analysis`, `cca`, `manova`, `repeated_measures`, `find_neighbours`

The other names are the parts that these are built from, and demonstrations for teaching. Results
cannot be changed. What cannot be computed raises `Refusal`, and what needs care carries a `Notice`.
"""

from . import demos, results
from .additive.assumptions import choose_additive
from .additive.backfitting import Backfitting
from .additive.bandwidths import choose_bandwidths, scaled_bandwidths
from .additive.checks import basis_checks, residual_autocorrelation, residual_checks
from .additive.comparison import compare_fits
from .additive.effects import marginal_effects
from .additive.fit import AdditiveFit
from .additive.interface import Additive
from .additive.kernel_regression import KernelRegression
from .additive.predictions import (
    blank_predictions,
    new_and_blank_predictions,
    predictions,
    predictions_at,
)
from .categories import categories
from .components.analysis import pca
from .components.digits import digits_kept
from .components.held_out import held_out_cells
from .components.kernel_pca import KernelSample, explained
from .components.pca import PrincipalComponents
from .components.projection import first_angle, projection
from .density.bandwidth import CV_RULES, RULES, choose_bandwidth
from .density.comparison import HeldOut, rule_scatter
from .density.convergence import normal_mise, price_of_freedom
from .density.cross_validation import cross_validate, cv_scores
from .density.estimate import Density, kde
from .density.histogram import even_edges, histogram, usual_bin_width
from .density.qq import normal_quantiles
from .density.risk import best_bandwidth, integrated_risk, pointwise_risk
from .density.sizer import density_sizer
from .density.support import LogScale, Support, choose_support, natural_bounds
from .distributions import Binomial, Distribution, Gamma, Gaussian, NegativeBinomial, Poisson
from .errors import Notice, Refusal
from .extent import body_of, extent_of
from .factors.adequacy import adequacy
from .factors.analysis import factor_analysis
from .factors.bootstrap import loading_intervals, resample_factors
from .factors.extraction import FactorModel, max_factors, weak_factor_notices
from .factors.keys import scale_correlations, scale_scores, scoring_keys
from .factors.naming import factor_items, name_factors
from .factors.oblique import aligned, oblimin, promax, rotated
from .factors.polychoric import polychoric
from .factors.reliability import scales
from .factors.rotation import quartimax, turned, varimax, varimax_angle, varimax_criterion
from .factors.scores import factor_scores
from .joint.analysis import multivariate_kde
from .joint.classes import Classes, Classifier
from .joint.cloud import Cloud, Sphered
from .joint.estimate import JointDensity, joint_kde
from .joint.mean_shift import climb, mean_shift
from .joint.rules import JOINT_RULES, choose_factor
from .joint.surface import kernel_ellipse, surface
from .kernels import KERNELS, Kernel
from .multivariate.loadings import Loadings
from .multivariate.moments import Moments, given_moments, moments
from .multivariate.parallel import parallel_analysis
from .multivariate.supplementary import centroids
from .multivariate.truths import rings, swiss_roll
from .neighbors.analysis import Neighbours, find_neighbours
from .neighbors.approximate import Hashing, Quantiser, SmallWorld
from .neighbors.curse import edge_needed, error_rate, measured_error, rows_needed
from .neighbors.experiments import trade, tree_cost, uniform_cloud
from .neighbors.points import standardise
from .neighbors.trees import BallTree, KdTree, Tree
from .neighbors.walk import brute_force
from .noise.estimation import estimate_noise
from .noise.model import Noise, known_noise
from .noise.reference import reference_curve
from .overview.missing import missing_patterns
from .overview.ranking import rank_curves
from .polls import answer_bins, choices_by_eye
from .relations.canonical import CanonicalCorrelations
from .relations.cca import TwoSets, cca
from .relations.classification import classify_left_out
from .relations.comparisons import pairwise_comparisons
from .relations.ellipses import group_ellipses, hypothesis_and_error
from .relations.manova import Manova, manova
from .relations.marginal_means import marginal_means
from .relations.repeated import RepeatedMeasures, repeated_measures
from .relations.shuffles import shuffles
from .relations.within import proposed_factors, within_factors
from .sample import Sample
from .smoothers.analysis import local_regression, loess, regression_spline, smoothing_spline
from .smoothers.bands import ConfidenceBands
from .smoothers.coverage import coverage, redraw
from .smoothers.diagnostics import autocorrelation, long_gaps
from .smoothers.fitted import FittedCurve
from .smoothers.folds import Folds
from .smoothers.linear import Family, Fit, Smoother, bands
from .smoothers.local import LocalPolynomial, Loess
from .smoothers.matching import DfMatcher
from .smoothers.model import Model, choose_model
from .smoothers.neighbours import NearestNeighbours
from .smoothers.polynomial import GlobalPolynomial
from .smoothers.ranking import as_good_as_the_best, held_out_errors
from .smoothers.regression_spline import RegressionSpline
from .smoothers.robust import robust_fit, robust_model, robust_noise
from .smoothers.selection import Tunable, prediction_error, tune
from .smoothers.sizer import regression_sizer
from .smoothers.smoothing_spline import SmoothingSpline
from .smoothers.spline_anatomy import (
    Objective,
    basis_quality,
    eigenbasis,
    kernel_widths,
    objective,
    posterior,
)
from .smoothers.sweeps import mean_risk, risk_sweep
from .smoothers.tracing import band_grid, trace
from .subsets import compare_subset
from .terms.inputs import Inputs
from .trends.analysis import Trend, trend
from .trends.centiles import CentileModel, Centiles
from .trends.change import trend_change
from .trends.differences import curve_difference, curve_differences
from .trends.fit import TrendFit
from .trends.model import TrendModel, choose_trend
from .trends.periods import find_periods
from .truths import MARRON_WAND, NormalMixture

__all__ = [
    "body_of",
    "centroids",
    "missing_patterns",
    "rank_curves",
    "Additive",
    "AdditiveFit",
    "Backfitting",
    "BallTree",
    "Binomial",
    "CV_RULES",
    "CanonicalCorrelations",
    "Classes",
    "Classifier",
    "Cloud",
    "ConfidenceBands",
    "Density",
    "DfMatcher",
    "Distribution",
    "FactorModel",
    "Family",
    "Fit",
    "FittedCurve",
    "Folds",
    "Gamma",
    "Gaussian",
    "GlobalPolynomial",
    "Hashing",
    "HeldOut",
    "Inputs",
    "JOINT_RULES",
    "JointDensity",
    "KERNELS",
    "KdTree",
    "Kernel",
    "KernelRegression",
    "KernelSample",
    "Loadings",
    "LocalPolynomial",
    "Loess",
    "LogScale",
    "MARRON_WAND",
    "Manova",
    "Model",
    "Moments",
    "NearestNeighbours",
    "NegativeBinomial",
    "Neighbours",
    "Noise",
    "NormalMixture",
    "Notice",
    "Objective",
    "Poisson",
    "PrincipalComponents",
    "Quantiser",
    "RULES",
    "Refusal",
    "RegressionSpline",
    "RepeatedMeasures",
    "Sample",
    "SmallWorld",
    "Smoother",
    "SmoothingSpline",
    "Sphered",
    "Support",
    "Tree",
    "Tunable",
    "adequacy",
    "aligned",
    "answer_bins",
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
    "Trend",
    "trend",
    "CentileModel",
    "Centiles",
    "trend_change",
    "curve_difference",
    "curve_differences",
    "TrendFit",
    "TrendModel",
    "choose_trend",
    "find_periods",
    "basis_checks",
    "residual_autocorrelation",
    "residual_checks",
    "compare_fits",
    "compare_subset",
    "blank_predictions",
    "new_and_blank_predictions",
    "predictions",
    "predictions_at",
    "choices_by_eye",
    "choose_bandwidth",
    "choose_bandwidths",
    "choose_factor",
    "choose_model",
    "choose_support",
    "classify_left_out",
    "climb",
    "coverage",
    "cross_validate",
    "cv_scores",
    "demos",
    "digits_kept",
    "edge_needed",
    "eigenbasis",
    "error_rate",
    "estimate_noise",
    "even_edges",
    "explained",
    "extent_of",
    "factor_analysis",
    "factor_items",
    "factor_scores",
    "find_neighbours",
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
    "kernel_ellipse",
    "kernel_widths",
    "known_noise",
    "loading_intervals",
    "local_regression",
    "loess",
    "long_gaps",
    "manova",
    "marginal_effects",
    "marginal_means",
    "max_factors",
    "mean_risk",
    "mean_shift",
    "measured_error",
    "moments",
    "multivariate_kde",
    "name_factors",
    "natural_bounds",
    "normal_mise",
    "normal_quantiles",
    "objective",
    "oblimin",
    "pairwise_comparisons",
    "parallel_analysis",
    "pca",
    "pointwise_risk",
    "polychoric",
    "posterior",
    "prediction_error",
    "price_of_freedom",
    "density_sizer",
    "regression_sizer",
    "projection",
    "promax",
    "proposed_factors",
    "quartimax",
    "redraw",
    "reference_curve",
    "regression_spline",
    "resample_factors",
    "repeated_measures",
    "results",
    "rings",
    "risk_sweep",
    "robust_fit",
    "robust_model",
    "robust_noise",
    "rotated",
    "rows_needed",
    "rule_scatter",
    "scale_correlations",
    "scale_scores",
    "scaled_bandwidths",
    "scales",
    "scoring_keys",
    "shuffles",
    "smoothing_spline",
    "standardise",
    "surface",
    "swiss_roll",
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
    "weak_factor_notices",
    "TwoSets",
    "within_factors",
]
