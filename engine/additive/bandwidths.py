"""The bandwidths of a kernel regression on several predictors."""

from collections.abc import Mapping

import numpy as np
from scipy.optimize import minimize

from ..arrays import Floats, Indices
from ..progress import tracked
from ..terms.inputs import Inputs
from ..tuning import minimise
from .kernel_regression import KernelRegression, max_bandwidth

SEARCHED_ROWS = 400
_NARROWEST, _WIDEST, _LEAST_LEAK = 0.004, 100, 1e-4
_MOST_STEPS = 25
# A gradient by finite differences takes one more fit for each predictor.
_MOST_FOR_DIFFERENCES = 8


def scaled_bandwidths(
    inputs: Inputs, bandwidths: Mapping[str, float], factor: float
) -> dict[str, float]:
    """Those of numbers times the factor, and those of categories times its square."""
    return {
        name: min(h * factor**2, max_bandwidth(inputs[name])) if inputs[name].labels else h * factor
        for name, h in bandwidths.items()
    }


def choose_bandwidths(
    inputs: Inputs,
    degree: int = 1,
    *,
    each: bool = True,
    n: int | None = None,
    folds: Indices | None = None,
) -> dict[str, float]:
    """By leave-one-out: first one factor on all the predictors' spreads, and then `each` by itself.

    The search takes 400 rows. For a fit on more, all or `n`, it is narrowed as n^(-1/(4 + d)).
    With `folds`, one for each row, it leaves out whole folds.
    """
    rows, variables = inputs.sampled(SEARCHED_ROWS), list(inputs.predictors.values())
    spreads = {v.name: max_bandwidth(v) if v.labels else v.spread for v in variables}
    total = float(inputs.y[rows].var()) or 1.0

    def score(bandwidths: Mapping[str, float]) -> float:
        error = KernelRegression(inputs, bandwidths, degree, rows, folds=folds).loo
        return float(np.log(error / total + 1e-12))

    common = minimise(
        lambda factor: score(scaled_bandwidths(inputs, spreads, factor)),
        0.02,
        20,
        name="bandwidths",
        widen=False,
    )
    found = scaled_bandwidths(inputs, spreads, common.best)
    if each and len(variables) > 1:
        bounds = np.log(
            [(_LEAST_LEAK, 1) if v.labels else (_NARROWEST, _WIDEST) for v in variables]
        )
        units = np.array([*spreads.values()])

        def named(logs: Floats) -> dict[str, float]:
            return dict(zip(spreads, (np.exp(logs) * units).tolist(), strict=True))

        def with_gradient(logs: Floats) -> tuple[float, Floats]:
            fit = KernelRegression(inputs, named(logs), degree, rows, folds=folds)
            error, gradient = fit.loo_and_gradient()
            return float(np.log(error / total + 1e-12)), gradient / (error + 1e-12 * total)

        has_gradient = len(variables) > _MOST_FOR_DIFFERENCES
        # From a bandwidth far wider than the data, the score has no slope to follow.
        start = np.log(np.minimum(np.array([*found.values()]) / units, 2))
        steps = tracked(range(_MOST_STEPS + 1), "Choosing each bandwidth")
        best = minimize(  # type: ignore[call-overload]
            with_gradient if has_gradient else lambda logs: score(named(logs)),
            start.clip(*bounds.T),
            method="L-BFGS-B",
            jac=has_gradient or None,
            bounds=bounds,
            callback=lambda _: next(steps, None),
            options={"maxiter": _MOST_STEPS, "ftol": 1e-6, "eps": 1e-4},
        )
        found = named(best.x) if best.fun < common.best_score else found
    numeric = sum(not variable.labels for variable in variables)
    return scaled_bandwidths(inputs, found, (len(rows) / (n or inputs.n)) ** (1 / (4 + numeric)))
