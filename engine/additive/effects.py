"""What a fit of any kind says about each predictor, on average."""

from collections.abc import Callable
from dataclasses import dataclass

from ..arrays import Floats
from ..progress import tracked
from ..terms.inputs import Inputs

EFFECT_ROWS = 150


@dataclass(frozen=True)
class MarginalEffect:
    """The fit's mean slope in a number, or its mean change from the first category to `level`."""

    name: str
    level: str
    size: float


def marginal_effects(inputs: Inputs, fitted: Callable[[Floats], Floats]) -> list[MarginalEffect]:
    """Of any fit's `at`, averaged over up to 150 rows."""
    points, effects = inputs.matrix[inputs.sampled(EFFECT_ROWS)], []

    def mean_with(column: int, values: Floats | float) -> float:
        moved = points.copy()
        moved[:, column] = values
        return float(fitted(moved).mean())

    for j, each in enumerate(tracked(inputs.predictors.values(), "Finding the marginal effects")):
        if each.labels:
            first, *others = (mean_with(j, code) for code in range(len(each.labels)))
            pairs = zip(each.labels[1:], others, strict=True)
            effects += [MarginalEffect(each.name, level, mean - first) for level, mean in pairs]
        else:
            step = 1e-3 * each.spread
            rise = mean_with(j, points[:, j] + step) - mean_with(j, points[:, j] - step)
            effects.append(MarginalEffect(each.name, "", rise / (2 * step)))
    return effects
