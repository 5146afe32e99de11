"""The classes of the results that the engine returns, for type annotations and `help`.

The results of the main methods, such as `Fit` and `Density`, are at the top level of the engine.
"""

from .additive.checks import BasisCheck, ResidualChecks
from .additive.coefficients import Coefficient
from .additive.comparison import ModelComparison
from .additive.effects import MarginalEffect
from .additive.fit import TermCurve
from .additive.noise import AdditiveNoise
from .additive.predictions import Predictions
from .categories import Categories
from .components.held_out import ReconstructionErrors
from .components.imputation import Imputation
from .components.kernel_pca import KernelEmbedding
from .components.pca import RetainedComponents
from .density.bandwidth import Bandwidth
from .density.histogram import Histogram
from .density.qq import NormalQuantiles
from .extent import Extent
from .factors.adequacy import Adequacy
from .factors.bootstrap import Intervals, LoadingIntervals, ResampledFactors
from .factors.fit_indices import FitIndices
from .factors.keys import ScoringKeys
from .factors.naming import FactorMatch, NamedFactors
from .factors.reliability import ScaleReliability
from .factors.scores import FactorScores
from .joint.classes import DecisionRegions
from .joint.estimate import Anomalies
from .joint.mean_shift import Modes
from .joint.rules import BandwidthFactor
from .joint.surface import DensitySurface
from .multivariate.parallel import ParallelAnalysis
from .multivariate.significance import ChiSquare, FTest
from .multivariate.supplementary import Centroids, SupplementaryVariables
from .neighbors.points import Standardised
from .neighbors.walk import NeighbourSearch
from .noise.reference import ReferenceCurve
from .overview.missing import MissingPatterns
from .overview.ranking import CurveRanking, RankedPair
from .overview.scales import ColumnScale
from .relations.canonical import VariableSet
from .relations.classification import Classification
from .relations.comparisons import Comparison, Comparisons
from .relations.effect import Effect
from .relations.ellipses import GroupEllipses
from .relations.marginal_means import MarginalMeans
from .relations.repeated import RepeatedTerm
from .relations.ridge import RidgePath
from .relations.shuffles import PermutationTest
from .relations.slopes import EqualSlopes
from .relations.term_tests import TermTest
from .relations.within import WithinFactors
from .rows import RowsUsed
from .sizer import SizerMap
from .smoothers.diagnostics import Autocorrelation
from .smoothers.equivalent_kernel import EquivalentKernel
from .smoothers.local_smoother import LocalWindow
from .smoothers.scoring import ScoredFit
from .smoothers.selection import Tuning
from .smoothers.sweeps import DfCurve
from .smoothers.tracing import CurveOnGrid
from .subsets import CategoryDifference, NumericDifference
from .terms.inputs import Variable
from .trends.change import TrendChange, TurningPoint
from .trends.differences import CurveDifference
from .trends.estimate import CurveEstimate
from .trends.fit import Crossing, Decomposition, SeasonalParts
from .tuning import GridSearch

__all__ = [
    "AdditiveNoise",
    "Adequacy",
    "Anomalies",
    "Autocorrelation",
    "Bandwidth",
    "BandwidthFactor",
    "BasisCheck",
    "Categories",
    "CategoryDifference",
    "Centroids",
    "ChiSquare",
    "Classification",
    "Coefficient",
    "ColumnScale",
    "Comparison",
    "Comparisons",
    "Crossing",
    "CurveDifference",
    "CurveEstimate",
    "CurveOnGrid",
    "CurveRanking",
    "DecisionRegions",
    "Decomposition",
    "DensitySurface",
    "DfCurve",
    "Effect",
    "EqualSlopes",
    "EquivalentKernel",
    "Extent",
    "FTest",
    "FactorMatch",
    "FactorScores",
    "FitIndices",
    "GridSearch",
    "GroupEllipses",
    "Histogram",
    "Imputation",
    "Intervals",
    "KernelEmbedding",
    "LoadingIntervals",
    "LocalWindow",
    "MarginalEffect",
    "MarginalMeans",
    "MissingPatterns",
    "ModelComparison",
    "Modes",
    "NamedFactors",
    "NeighbourSearch",
    "NormalQuantiles",
    "NumericDifference",
    "ParallelAnalysis",
    "PermutationTest",
    "Predictions",
    "RankedPair",
    "ReconstructionErrors",
    "ReferenceCurve",
    "RepeatedTerm",
    "ResampledFactors",
    "ResidualChecks",
    "RetainedComponents",
    "RidgePath",
    "RowsUsed",
    "ScaleReliability",
    "ScoredFit",
    "ScoringKeys",
    "SeasonalParts",
    "SizerMap",
    "Standardised",
    "SupplementaryVariables",
    "TermCurve",
    "TermTest",
    "TrendChange",
    "Tuning",
    "TurningPoint",
    "Variable",
    "VariableSet",
    "WithinFactors",
]
