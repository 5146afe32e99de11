"""Seeded simulations, whose truth the labs can draw beside the estimate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

import pandas as pd

from ..engine import NormalMixture, truths
from ..engine.additive.truths import SADDLE, THREE_TERMS
from ..engine.demos import FactorStructure, GroupShift, KnownCurve, KnownSurface
from ..engine.errors import require_choice
from ..engine.multivariate.truths import THREE_PATTERNS, TWO_FACTORS, TWO_LINKS
from .columns import Column, Text
from .table import Suggestion, Table, Truth


@dataclass(frozen=True)
class Simulation:
    """A true distribution or model, with its default sample size and noise level."""

    title: str
    about: str
    truth: Truth
    n: int
    noise: float
    most_noise: float
    kind: str = "Simulations"
    """Its heading in a list of data."""
    names: tuple[str, ...] = ()
    """The names of a factor structure's columns, if they are not v1, v2 and so on."""

    def draw(
        self,
        n: int,
        noise: float,
        seed: int,
        design: str = "uniform",
        noise_kind: str = "constant",
        rho: float = 0.7,
    ) -> Table:
        """Draw a sample, always the same for the same arguments. The last three are for curves."""
        truth, suggested, known = self.truth, Suggestion(), None
        groups = {}
        match truth:
            case NormalMixture():
                truth = truth.blurred(noise)
                values = {"x": truth.draw(n, seed)}
            case KnownCurve():
                x, known = truth.design(n, seed, design), truth.noise(noise, noise_kind, rho)
                values = {"x": x, "y": truth(x) + known.draw(x, seed)}
            case FactorStructure():
                names = self.names or [f"v{j + 1}" for j in range(len(truth.loadings))]
                values = dict(zip(names, truth.draw(n, noise, seed).T, strict=True))
                suggested = Suggestion(factors=None if self.names else truth.factors)
            case KnownSurface():
                x, y = truth.draw(n, noise, seed)
                values = {f"x{j + 1}": column for j, column in enumerate(x.T)} | {"y": y}
            case GroupShift():
                responses, codes = truth.draw(n, noise, seed)
                values = {"y1": responses[:, 0], "y2": responses[:, 1]}
                groups = {
                    "group": Text("group", pd.Categorical.from_codes(codes, pd.Index([*"ABC"])))
                }
        columns = {name: Column(name, column) for name, column in values.items()}
        return Table(
            self.title,
            n,
            {**columns, **groups},
            about=self.about,
            suggested=suggested,
            truth=truth,
            noise=known,
        )


OWN_MIXTURE = "sim-custom"
OWN_COMPONENTS = ((0.5, -1.5, 0.5), (0.3, 0.5, 1.0), (0.2, 2.0, 0.25))
"""The weight, mean and sd of each component that the editable mixture starts with."""


def _marron_wand() -> dict[str, Simulation]:
    """Return Marron and Wand's test densities, except the first, which is sim-normal."""
    return {
        f"sim-{name}": Simulation(
            name.replace("-", " ").capitalize(),
            f"This is test density {number} of Marron and Wand (1992).",
            truth,
            1000 if name.endswith(("claw", "comb")) else 300,
            0,
            1,
            "Marron and Wand’s densities",
        )
        for number, (name, truth) in enumerate(truths.MARRON_WAND.items(), start=1)
        if number > 1
    }


SIMULATIONS = MappingProxyType(
    {
        "sim-mixture": Simulation(
            "Narrow and wide peaks",
            "The true density is the normal mixture 0.35 N(−1, 0.35²) + 0.65 N(1, 0.7²).",
            truths.PEAK_AND_HILL,
            200,
            0,
            2,
        ),
        "sim-bimodal": Simulation(
            "Two modes",
            "The true density is the normal mixture 0.6 N(−2, 0.8²) + 0.4 N(2, 1.2²).",
            truths.TWO_MODES,
            500,
            0,
            2,
        ),
        "sim-normal": Simulation(
            "Standard normal",
            "The true density is the standard normal, N(0, 1).",
            truths.STANDARD_NORMAL,
            100,
            0,
            2,
        ),
        OWN_MIXTURE: Simulation(
            "Your own mixture",
            "The true density is a mixture of normal components. Their weights are scaled to add "
            "up to 1.",
            NormalMixture.of(*OWN_COMPONENTS),
            200,
            0,
            2,
        ),
        "sim-sine": Simulation("Sine wave", "y = sin x + noise.", truths.SINE, 200, 0.3, 2),
        "sim-x2cos": Simulation("Growing wave", "y = x² cos x + noise.", truths.X2_COS, 100, 2, 10),
        "sim-dampedsine": Simulation(
            "Damped wave",
            "y = sin(12(x + 0.2)) / (x + 0.2) + noise.",
            truths.DAMPED_SINE,
            120,
            0.5,
            3,
        ),
        "sim-steep": Simulation("Steep ends", "y = tan x + noise.", truths.STEEP_ENDS, 200, 0.3, 2),
        "sim-jump": Simulation(
            "A jump",
            "y = sin 2πx + noise, with a jump of 1.5 at x = 0.6.",
            truths.JUMP,
            300,
            0.25,
            2,
        ),
        "sim-spike": Simulation(
            "A narrow peak", "y = sin 2x + 2 exp(−16x²) + noise.", truths.SPIKE, 300, 0.3, 2
        ),
        "sim-additive": Simulation(
            "Three additive effects",
            "y = 1 + sin πx1 + 1.5 (x2² − 1/3) + 0.8 x3 + noise.",
            THREE_TERMS,
            500,
            0.4,
            2,
        ),
        "sim-interaction": Simulation(
            "Two effects that interact",
            "y = 1 + sin πx1 + 0.8 x2 + 2.5 x1 x2 + noise.",
            SADDLE,
            400,
            0.4,
            2,
        ),
        "sim-lowrank": Simulation(
            "Three factors, ten variables",
            "Each of ten variables is a linear combination of three unobserved factors, plus "
            "noise.",
            THREE_PATTERNS,
            200,
            0.5,
            3,
        ),
        "sim-twofactor": Simulation(
            "Two factors",
            "The variables v1 to v3 mostly measure one factor, and v4 to v6 mostly measure "
            "another.",
            TWO_FACTORS,
            200,
            0.6,
            2,
        ),
        "sim-twosets": Simulation(
            "Two correlated sets of variables",
            "The variables a1 to a3 and b1 to b4 share two unobserved factors. Each set also has "
            "a factor of its own.",
            TWO_LINKS,
            120,
            0.6,
            2,
            names=("a1", "a2", "a3", "b1", "b2", "b3", "b4"),
        ),
        "sim-groups": Simulation(
            "Three overlapping groups",
            "The means of two correlated responses differ slightly among three groups.",
            GroupShift(),
            60,
            1,
            2,
        ),
        **_marron_wand(),
    }
)


def simulate(
    name: str,
    n: int | None = None,
    noise: float | None = None,
    seed: int = 1,
    *,
    design: str = "uniform",
    noise_kind: str = "constant",
    rho: float = 0.7,
    mixture: Sequence[tuple[float, float, float]] = OWN_COMPONENTS,
    separation: float = GroupShift.separation,
    correlation: float = GroupShift.correlation,
    dependence: float = 0,
) -> Table:
    """Draw a sample from a simulation. Settings that this simulation does not have are ignored.

    >>> simulate("sim-sine", n=50, seed=3).rows
    50
    """
    require_choice("data", name, SIMULATIONS)
    simulation = SIMULATIONS[name]
    match truth := simulation.truth:
        case NormalMixture() if name == OWN_MIXTURE:
            truth = NormalMixture.of(*mixture)
        case GroupShift():
            truth = GroupShift(separation, correlation)
        case KnownSurface():
            truth = replace(truth, correlation=dependence)
    size, sd = simulation.n if n is None else n, simulation.noise if noise is None else noise
    return replace(simulation, truth=truth).draw(size, sd, seed, design, noise_kind, rho)
