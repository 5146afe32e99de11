"""Seeded simulations, whose truth the labs can draw beside the estimate."""

from dataclasses import dataclass
from types import MappingProxyType

from ..engine import FactorStructure, KnownCurve, NormalMixture, truths
from .table import Column, Suggestion, Table


@dataclass(frozen=True)
class Simulation:
    """A truth, with the sample size and the noise that it opens on."""

    title: str
    about: str
    truth: truths.Truth
    n: int
    noise: float
    most_noise: float

    def draw(self, n: int, noise: float, seed: int) -> Table:
        """The same arguments always give the same table, and a larger n only adds rows."""
        truth, suggested = self.truth, Suggestion()
        match truth:
            case NormalMixture():
                truth = truth.blurred(noise)
                values = {"x": truth.draw(n, seed)}
            case KnownCurve():
                values = dict(zip("xy", truth.draw(n, noise, seed), strict=True))
            case FactorStructure():
                values = {f"v{j}": v for j, v in enumerate(truth.draw(n, noise, seed).T, start=1)}
                suggested = Suggestion(factors=truth.factors)
        columns = {name: Column(name, column) for name, column in values.items()}
        return Table(self.title, n, columns, about=self.about, suggested=suggested, truth=truth)


SIMULATIONS = MappingProxyType(
    {
        "sim-mixture": Simulation(
            "A peak and a hill",
            "0.35 N(−1, 0.35²) + 0.65 N(1, 0.7²).",
            truths.PEAK_AND_HILL,
            200,
            0,
            2,
        ),
        "sim-bimodal": Simulation(
            "Two modes", "0.6 N(−2, 0.8²) + 0.4 N(2, 1.2²).", truths.TWO_MODES, 500, 0, 2
        ),
        "sim-claw": Simulation(
            "The claw", "Marron and Wand’s normal with five narrow spikes.", truths.CLAW, 1000, 0, 1
        ),
        "sim-normal": Simulation("One normal", "N(0, 1).", truths.STANDARD_NORMAL, 100, 0, 2),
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
        "sim-lowrank": Simulation(
            "Three patterns",
            "Ten columns mixed from three hidden ones, plus noise.",
            truths.THREE_PATTERNS,
            200,
            0.5,
            3,
        ),
        "sim-twofactor": Simulation(
            "Two factors",
            "v1 to v3 mostly measure one factor, and v4 to v6 another.",
            truths.TWO_FACTORS,
            200,
            0.6,
            2,
        ),
    }
)
