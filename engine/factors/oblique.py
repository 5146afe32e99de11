"""Rotations that let the factors correlate."""

from dataclasses import replace

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import minimize

from ..arrays import Floats
from ..errors import Refusal, require_choice
from ..multivariate.loadings import Loadings
from ..progress import tracked
from .rotation import quartimax, random_rotations, row_lengths, varimax

ROTATIONS = ("none", "varimax", "quartimax", "promax", "oblimin")
PROMAX_POWER = 4
_STARTS = 6


def rotated(loadings: Loadings, rotation: str, *, kaiser: bool | None = None) -> Loadings:
    """Rotate by one of `ROTATIONS`. By default, all but oblimin use Kaiser normalisation."""
    require_choice("rotation", rotation, ROTATIONS)
    if rotation == "none" or loadings.factors == 1:
        return loadings
    normalise = rotation != "oblimin" if kaiser is None else kaiser
    if rotation == "promax":
        return promax(loadings, kaiser=normalise)
    method = {"varimax": varimax, "quartimax": quartimax, "oblimin": oblimin}[rotation]
    return method(loadings, kaiser=normalise)


def oblimin(loadings: Loadings, *, kaiser: bool = False, near: Loadings | None = None) -> Loadings:
    """Direct oblimin with gamma 0: the least sum of products of a column's squared loadings.

    The search has several starts, or only one if it is given loadings that the result is `near`.
    """
    if near is None:
        start = varimax(loadings, kaiser=kaiser)
        initials = random_rotations(loadings.factors, _STARTS)
    else:
        start = aligned(loadings, near).uncorrelated()
        initials = np.array([np.linalg.cholesky(near.phi).T])
    rows, size = start.matrix / row_lengths(start, kaiser), start.factors
    rows = rows / np.sqrt((rows**2).sum(axis=1).mean())

    def criterion(flat: Floats) -> tuple[float, Floats]:
        lengths = np.linalg.norm(flat.reshape(size, size), axis=0)
        axes = flat.reshape(size, size) / lengths
        inverse = np.linalg.inv(axes)
        pattern = rows @ inverse.T
        squares = pattern**2
        others = squares.sum(axis=1, keepdims=True) - squares
        slope = -(pattern.T @ (pattern * others) @ inverse).T
        along_sphere = (slope - axes * (axes * slope).sum(axis=0)) / lengths
        return float((squares * others).sum() / 4), along_sphere.ravel()

    options = {"ftol": 1e-16, "gtol": 1e-9, "maxiter": 2000}
    found = [
        minimize(criterion, initial.ravel(), jac=True, method=("L-BFGS-B"), options=options)  # type: ignore[call-overload]
        for initial in tracked(initials, "Rotating")
    ]
    best = min(found, key=lambda result: round(result.fun, 9))
    return _on_axes(start, best.x.reshape(size, size))


def promax(
    loadings: Loadings,
    *,
    kaiser: bool = True,
    power: int = PROMAX_POWER,
    normalised_target: bool = False,
) -> Loadings:
    """Varimax, then the least-squares step towards those loadings raised to a power.

    As in R's promax, `kaiser` holds for the varimax step only. With `normalised_target` it holds
    for the second step too, as in SPSS.
    """
    start = varimax(loadings, kaiser=kaiser)
    rows = start.matrix / row_lengths(start, kaiser and normalised_target)
    # A target's scale does not matter, and this one keeps a weak factor's power from vanishing.
    target = np.sign(rows) * (np.abs(rows) / np.abs(rows).max(axis=0)) ** power
    return _on_axes(start, np.linalg.pinv(np.linalg.lstsq(rows, target)[0]).T)


def aligned(loadings: Loadings, target: Loadings) -> Loadings:
    """The rotation with the target's factor correlations that comes closest to it (Procrustes)."""
    own, wanted = (each.uncorrelated() for each in (loadings, target))
    rotation = orthogonal_procrustes(own.standardised.matrix, wanted.standardised.matrix)[0]
    matrix = own.matrix @ rotation @ np.linalg.inv(np.linalg.cholesky(target.phi))
    return replace(loadings, matrix=matrix, oblique=target.oblique)


def _on_axes(start: Loadings, axes: Floats) -> Loadings:
    """The pattern for factors that point along the columns of `axes`."""
    unit = axes / np.linalg.norm(axes, axis=0)
    if np.linalg.cond(unit) > 1e6:
        raise Refusal(
            "This rotation makes two factors identical. Choose fewer factors, or varimax rotation."
        )
    matrix = np.linalg.solve(unit, start.matrix.T).T
    return replace(start, matrix=matrix, oblique=unit.T @ unit).arranged()
