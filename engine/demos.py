"""Demonstrations for teaching: known truths to simulate from, and the results of experiments."""

from .additive.truths import KnownSurface
from .components.digits import COVARIANCE_ALGORITHMS, NumericalAccuracy
from .components.projection import Projection, projected_coordinates, projected_points
from .density.comparison import RuleComparison, repeated_samples
from .density.convergence import ConvergenceRates
from .density.risk import BestBandwidth, DensityRisk, IntegratedRisk
from .factors.rotation import varimax_by_angle
from .multivariate.truths import FactorStructure, GroupShift, Population
from .neighbors.curse import MeasuredError
from .neighbors.experiments import RecallCurve, TreeCost
from .polls import ChoicesByEye
from .risk import PointwiseRisk
from .sampling.bands import KnownNoiseBand, known_noise_band, numbered_responses, usual_counts
from .sampling.components import (
    Components,
    ComponentTheory,
    RepeatedComponent,
    component_theory,
    components_of,
    numbered_covariances,
    repeated_component,
)
from .sampling.densities import numbered_samples, repeated_densities
from .sampling.estimates import RepeatedEstimates
from .smoothers.coverage import Coverage, SimulatedResponses
from .smoothers.spline_anatomy import BasisQuality, Eigenbasis, KernelWidths, Posterior
from .smoothers.sweeps import RiskSweep
from .truths import KnownCurve, KnownNoise

__all__ = [
    "BasisQuality",
    "BestBandwidth",
    "COVARIANCE_ALGORITHMS",
    "ChoicesByEye",
    "ComponentTheory",
    "Components",
    "ConvergenceRates",
    "Coverage",
    "DensityRisk",
    "Eigenbasis",
    "FactorStructure",
    "GroupShift",
    "IntegratedRisk",
    "KernelWidths",
    "KnownCurve",
    "KnownNoise",
    "KnownNoiseBand",
    "KnownSurface",
    "MeasuredError",
    "NumericalAccuracy",
    "PointwiseRisk",
    "Population",
    "Posterior",
    "Projection",
    "RecallCurve",
    "RepeatedComponent",
    "RepeatedEstimates",
    "RiskSweep",
    "RuleComparison",
    "SimulatedResponses",
    "TreeCost",
    "component_theory",
    "components_of",
    "known_noise_band",
    "numbered_covariances",
    "numbered_responses",
    "numbered_samples",
    "projected_coordinates",
    "projected_points",
    "repeated_component",
    "repeated_densities",
    "repeated_samples",
    "usual_counts",
    "varimax_by_angle",
]
