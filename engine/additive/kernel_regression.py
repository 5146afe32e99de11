"""Local constant and local linear regression on several predictors, of any kinds."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ..arrays import Floats, Indices, blocks
from ..errors import Refusal, quoted, require_choice, require_positive
from ..lazy import cached_property
from ..progress import tracked
from ..terms.inputs import Inputs, Variable

_CELLS_AT_ONCE, _MOST_SLOPES = 1_000_000, 30
# A slope that the window's rows do not determine, to these shares of their spread, falls to 0.
_OF_THE_WINDOW, _OF_THE_OFFSET = 1e-9, 1e-13


class KernelRegression:
    """A product kernel with a bandwidth h for each predictor.

    Numbers have a Gaussian of sd h. Unordered categories have Aitchison and Aitken's kernel: 1 - h
    if equal, else h / (levels - 1). Ordered ones have Wang and van Ryzin's: 1 - h if equal, else
    (1 - h) h^steps / 2. With `degree` 1, the local line has all the predictors. With `rows`, the
    fit uses only those. It stays within `bounds`, which for a yes/no response are 0 and 1. With
    `folds`, one for each row of `inputs`, a row is held out together with the rest of its fold.
    """

    def __init__(
        self,
        inputs: Inputs,
        bandwidths: Mapping[str, float],
        degree: int = 1,
        rows: Indices | slice = slice(None),
        *,
        bounds: tuple[float, float] = (-np.inf, np.inf),
        folds: Indices | None = None,
    ) -> None:
        require_choice("degree", degree, (0, 1))
        self.inputs, self.degree = inputs, degree
        slopes = sum(
            1 if v.is_ordered else max(len(v.labels) - 1, 1) for v in inputs.predictors.values()
        )
        if degree and slopes > _MOST_SLOPES:
            raise Refusal(
                f"A local line can have {_MOST_SLOPES} slopes, and these predictors need {slopes}. "
                "Fit a local constant, or choose fewer."
            )
        self.bandwidths = {
            name: _checked(each, bandwidths) for name, each in inputs.predictors.items()
        }
        self._matrix, self._level = inputs.matrix[rows], float(inputs.y[rows].mean())
        self._y = inputs.y[rows] - self._level
        self._bounds = (0.0, 1.0) if inputs.event else bounds
        self._folds = np.arange(len(self._y)) if folds is None else folds[rows]

    def predict(self, points: Mapping[str, ArrayLike]) -> Floats:
        """From a column for each predictor."""
        return self.at(self.inputs.placed(points))

    def at(self, matrix: Floats, without: Indices | None = None) -> Floats:
        """For points in the form of `Inputs.matrix`, each `without` one row's fold if given."""
        found = np.empty(len(matrix))
        for block in tracked(list(blocks(len(matrix), _CELLS_AT_ONCE // len(self._y))), "Fitting"):
            weights = self._weights(matrix[block], None if without is None else without[block])
            found[block] = self._solved(weights, matrix[block])
        return (self._level + found).clip(*self._bounds)

    def held_out(self, rows: Indices) -> Floats:
        """Some of the fit's rows, each predicted without it."""
        return self.at(self._matrix[rows], rows)

    @property
    def loo(self) -> float:
        """The mean squared leave-one-out error. It takes time in proportion to n²."""
        return float(np.mean((self.held_out(np.arange(len(self._y))) - self._level - self._y) ** 2))

    def loo_and_gradient(self) -> tuple[float, Floats]:
        """Return `loo` and its slope in the logarithm of each bandwidth, from n × n matrices."""
        matrix, y = self._matrix, self._y
        weights = self._weights(matrix, np.arange(len(y)))
        weights /= weights.sum(axis=1, keepdims=True)
        level, means, spread, slopes = self._local_fits(weights)
        fits, residuals = level, y - level[:, None]
        if self.degree:
            x = self._regressors(matrix)
            fits = level + ((x - means) * slopes).sum(axis=1)
            tilts = np.linalg.solve(spread, (x - means)[..., None])[..., 0]
            weights *= 1 + tilts @ x.T - (tilts * means).sum(axis=1, keepdims=True)
            residuals -= slopes @ x.T - (slopes * means).sum(axis=1, keepdims=True)
        held_out = (self._level + fits).clip(*self._bounds)
        misses, is_free = held_out - self._level - y, held_out == self._level + fits
        # A row's log weight moves a fit by the row's share in that fit, times its local residual.
        pulls = weights * residuals * (2 * misses * is_free / len(y))[:, None]
        gradient = []
        for each, values in zip(self.inputs.predictors.values(), matrix.T, strict=True):
            apart, h = np.abs(values[:, None] - values), self.bandwidths[each.name]
            if not each.labels:
                apart = (apart / h) ** 2
            elif not each.is_ordered:
                apart = (apart > 0) / (1 - h)
            gradient.append(np.vdot(pulls, apart))
        return float(np.mean(misses**2)), np.array(gradient)

    def _weights(self, matrix: Floats, without: Indices | None) -> Floats:
        logs = self._log_weights(matrix)
        if without is not None:
            left_out = self._folds[without, None] == self._folds
            logs[left_out] = -np.inf
        logs -= logs.max(axis=1, keepdims=True)
        weights = np.exp(logs.clip(-200, out=logs), out=logs)
        if without is not None:
            weights[left_out] = 0
        return weights

    def _log_weights(self, matrix: Floats) -> Floats:
        variables, widths = (
            list(self.inputs.predictors.values()),
            np.array([*self.bandwidths.values()]),
        )
        numeric = np.array([not each.labels for each in variables])
        here, there = (
            (points - self._matrix[0])[:, numeric] / widths[numeric]
            for points in (matrix, self._matrix)
        )
        logs = cdist(here, there, "sqeuclidean")
        logs *= -0.5
        for j in np.flatnonzero(~numeric):
            count, h = len(variables[j].labels), max(widths[j], 1e-100)
            steps = np.abs(np.arange(count) - self._matrix[:, j, None]).T
            apart = (
                steps * np.log(h) - np.log(2)
                if variables[j].is_ordered
                else np.log(h / (count - 1) / (1 - h))
            )
            logs += np.where(steps > 0, apart, 0)[matrix[:, j].astype(int)]
        return logs

    def _regressors(self, matrix: Floats) -> Floats:
        """Numbers in bandwidths or in ranges, whichever is less, and indicators of categories."""
        columns = []
        for each, at, first in zip(
            self.inputs.predictors.values(), matrix.T, self._middle, strict=True
        ):
            if each.labels and not each.is_ordered:
                columns.append(at[:, None] == np.arange(1, len(each.labels)))
            else:
                width = (
                    1 if each.labels else min(self.bandwidths[each.name], np.ptp(each.extent.bulk))
                )
                columns.append((at - first) / width)
        return np.column_stack(columns)

    @cached_property
    def _middle(self) -> Floats:
        return np.median(self._matrix, axis=0)

    @cached_property
    def _products(self) -> tuple[Floats, Indices]:
        """Of each pair among 1, the regressors and y; and where each pair's product stands."""
        regressors = [self._regressors(self._matrix)] if self.degree else []
        design = np.column_stack([np.ones(len(self._y)), *regressors, self._y])
        first, second = np.triu_indices(size := design.shape[1])
        slots = np.empty((size, size), dtype=np.intp)
        slots[first, second] = slots[second, first] = np.arange(len(first))
        return design[:, first] * design[:, second], slots

    def _solved(self, weights: Floats, matrix: Floats) -> Floats:
        level, means, _, slopes = self._local_fits(weights)
        if not self.degree:
            return level
        return level + ((self._regressors(matrix) - means) * slopes).sum(axis=1)

    def _local_fits(self, weights: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """In each window: the mean of y, the regressors' means and covariances, and the slopes."""
        products, slots = self._products
        moments = (weights @ products)[:, slots]
        moments /= moments[:, :1, :1].copy()
        means, level = moments[:, 0, 1:-1], moments[:, 0, -1]
        spread = moments[:, 1:-1, 1:-1] - means[:, :, None] * means[:, None, :]
        spread += (_OF_THE_WINDOW + _OF_THE_OFFSET * means[:, None] ** 2) * np.eye(means.shape[1])
        slopes = np.linalg.solve(spread, (moments[:, 1:-1, -1] - means * level[:, None])[..., None])
        return level, means, spread, np.asarray(slopes[..., 0], dtype=float)


def max_bandwidth(variable: Variable) -> float:
    """The h at which categories stop mattering, as far as their kernel allows."""
    return 1.0 if variable.is_ordered else 1 - 1 / len(variable.labels)


def _checked(variable: Variable, bandwidths: Mapping[str, float]) -> float:
    if (name := variable.name) not in bandwidths:
        raise Refusal(f"{quoted(name)} has no bandwidth.")
    if not variable.labels:
        require_positive(f"The bandwidth of {quoted(name)}", bandwidths[name])
    elif not 0 <= bandwidths[name] <= max_bandwidth(variable) + 1e-12:
        raise Refusal(
            f"The bandwidth of {quoted(name)} must be from 0 to {max_bandwidth(variable):.3g}."
        )
    return float(bandwidths[name])
