"""Serial noise along one predictor, estimated by REML together with the terms that compete with it.

A trend, a season and correlated noise can all explain a run of high values. Residuals of a fit that
ignores the correlation have lost much of it, so each correlation gets its own best smoothness.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit

from ..arrays import Floats, Indices, Mask
from ..lazy import cached_property
from ..progress import checkpoint
from ..terms.inputs import Variable
from .dependence import SerialCells, SeriesCells
from .fit import AdditiveFit
from .smoothness import reml_range
from .system import Products, grouped, reml, restricted_deviance

# The work for each correlation grows as the cells times the square of the functions.
_WORK, _CELL_LIMITS, _MOST_ROUGH_FUNCTIONS = 4e7, (640, 5000), 120
# In typical gaps. A correlation that lasts for over a tenth of the data is a trend by another name.
_SHORTEST_RANGE, _LONGEST_SHARE, _FIRST_RANGES = 0.1, 0.1, 4
# The share of the variance that is a row's own, as log odds. The first is pure AR(1).
_NONE_OWN, _FIRST_OWN, _ALL_OWN = -9.0, (-1.0, 1.0), 7.0
# In deviance: what an independent part must gain, and how much a finer search might still gain.
_WORTHWHILE, _WITHIN_REACH, _ROUGHLY = 2.0, 3.0, 0.05


@dataclass(frozen=True, eq=False)
class SerialFit:
    """A correlation, and minus twice the restricted log likelihood under it."""

    dependence: SerialCells
    deviance: float


class SerialSearch:
    """The likelihood of serial noise along a predictor, for rows with these extra `weights`.

    The other predictors' curves stay as they are in `fit`.
    """

    def __init__(self, fit: AdditiveFit, along: str, weights: Floats | None = None) -> None:
        design, layout = fit.design, fit.design.layout
        most = int(np.clip(_WORK / len(layout.mix) ** 2, *_CELL_LIMITS))
        self.cells = SeriesCells(fit.inputs[along].values, series_of(fit, along), most)
        competing, kept = _competing_functions(fit, along)
        weights = fit.own_weights if weights is None else fit.own_weights * weights
        response = fit.working[0] + fit.scoring.sums(fit.solution.coefficients * competing)
        whole = Products.of(layout, design.raw, response, weights)
        start, bounds = reml_range(design, whole)
        used = layout.roughness[:, kept].any(axis=1)
        self._roughness = layout.roughness[np.ix_(used, kept)]
        self._start, self._bounds, self._plain = start[used], bounds[:, used], whole.of_some(kept)
        sums = grouped(design.raw, response, weights, self.cells.of_row)
        self._sums = np.column_stack([sums[:, :-1] @ layout.mix[:, kept], sums[:, [-1]].toarray()])
        self._rows = fit.inputs.n

    def independent(self) -> float:
        """The deviance without correlation. Tied rows may still share a level of their own."""
        plain = self._deviance(self._plain)
        if self.cells.is_pooled or not self.cells.has_ties:
            return plain
        gaps = np.full(len(self.cells) - 1, np.inf)
        found = minimize_scalar(
            lambda own: self._at(gaps, 0, own).deviance,
            bounds=(_NONE_OWN, _ALL_OWN),
            method="bounded",
            options={"xatol": 0.1},
        )
        return min(plain, float(found.fun))

    def best(self, to_beat: float = np.inf) -> SerialFit:
        """The most likely correlation. The search stops early if it cannot reach `to_beat`."""
        ranges, tried = self._log_ranges, dict(self._first_fits)

        def deviance(clock: int, log_range: float, own: float) -> float:
            tried[clock, log_range, own] = self._at(self.cells.clocks[clock], log_range, own)
            return tried[clock, log_range, own].deviance

        def best_of(is_pure: bool) -> tuple[int, float, float]:
            keys = (key for key in tried if (key[2] == _NONE_OWN) == is_pure)
            return min(keys, key=lambda key: tried[key].deviance)

        if (first := min(tried.values(), key=_deviance_of)).deviance > to_beat + _WITHIN_REACH:
            return first
        clock, *start = best_of(is_pure=False)
        corners = np.array(start) + np.array([[0, 0], [-0.6, 0], [0, -0.8]])

        def at_place(place: Floats) -> float:
            return deviance(clock, float(place[0]), float(place[1]))

        minimize(
            at_place,
            corners[0].tolist(),
            method="Nelder-Mead",
            bounds=[ranges, (_NONE_OWN / 2, _ALL_OWN)],
            options={"initial_simplex": corners, "xatol": 0.2, "fatol": 0.1, "maxfev": 40},
        )
        mixed = tried[best_of(is_pure=False)]
        if self.cells.is_shared:
            return mixed
        pure_clock = best_of(is_pure=True)[0]
        minimize_scalar(
            lambda log_range: deviance(pure_clock, log_range, _NONE_OWN),
            bounds=ranges,
            method="bounded",
            options={"xatol": 0.03},
        )
        pure = tried[best_of(is_pure=True)]
        return mixed if mixed.deviance < pure.deviance - _WORTHWHILE else pure

    def at_most(self) -> float:
        """Return a deviance that `best` will not exceed, in a third of the time."""
        return min(map(_deviance_of, self._first_fits.values())) + _WORTHWHILE

    @property
    def _log_ranges(self) -> tuple[float, float]:
        return log(_SHORTEST_RANGE), log(max(self.cells.longest * _LONGEST_SHARE, 2))

    @cached_property
    def _first_fits(self) -> dict[tuple[int, float, float], SerialFit]:
        return {
            (clock, log_range, own): self._at(gaps, log_range, own)
            for clock, gaps in enumerate(self.cells.clocks)
            for log_range, own in self._first_guesses(self._log_ranges[1])
        }

    def _first_guesses(self, longest: float) -> Iterator[tuple[float, float]]:
        log_ranges = np.linspace(-0.4, longest, _FIRST_RANGES).tolist()
        shared = (3.0,) if self.cells.is_shared else (_NONE_OWN,)
        return ((each, own) for own in (*shared, *_FIRST_OWN) for each in log_ranges)

    def _at(self, gaps: Floats, log_range: float, own: float) -> SerialFit:
        checkpoint()
        carried = np.exp(-np.minimum(gaps / np.exp(log_range), 100))
        dependence = SerialCells(self.cells, carried, float(expit(own)))
        shared, plain, within = (
            dependence.dense_products(self._sums),
            self._plain,
            dependence.within,
        )
        products = Products(
            (plain.gram - shared[:-1, :-1]) / within,
            (plain.with_y - shared[-1, :-1]) / within,
            float(plain.y_squares - shared[-1, -1]) / within,
        )
        return SerialFit(dependence, self._deviance(products) + dependence.log_determinant)

    def _deviance(self, products: Products) -> float:
        lams = reml(self._roughness, products, self._bounds, self._start, self._rows, _ROUGHLY)
        return restricted_deviance(self._roughness, products, lams, self._rows)


def _deviance_of(found: SerialFit) -> float:
    return found.deviance


def series_of(fit: AdditiveFit, along: str) -> Indices | None:
    """The series of each row. Groups with their own curves are taken to have their own noise."""
    group = fit.bases[along].group if along in fit.bases else None
    return None if group is None else group.values.astype(np.intp)


def _competing_functions(fit: AdditiveFit, along: str) -> tuple[Mask, Mask]:
    """The functions that are fitted anew, and the smoothest of them, which the search keeps."""
    layout = fit.design.layout
    parts = [
        part
        for part in layout.parts
        if part.basis.kind == "cyclic" or (part.name == along and part.basis.kind == "smooth")
    ]
    competing, kept = ~layout.is_rough, ~layout.is_rough
    for part in parts:
        competing |= part.functions
        kept[np.flatnonzero(part.functions)[: max(_MOST_ROUGH_FUNCTIONS // len(parts), 5)]] = True
    return competing, kept


def lag_one(variable: Variable, residuals: Floats, series: Indices | None) -> tuple[float, int]:
    """The correlation of neighbouring values' residuals, and the number of values that it is of."""
    values = variable.distinct[0]
    first = max(len(values) - _CELL_LIMITS[1], 0) // 2
    low, high = values[first : first + _CELL_LIMITS[1]][[0, -1]]
    rows = (variable.values >= low) & (variable.values <= high)
    cells = SeriesCells(variable.values[rows], None if series is None else series[rows])
    scaled = np.bincount(cells.of_row, residuals[rows]) / np.sqrt(cells.sizes)
    scaled -= scaled.mean()
    return float(scaled[1:] @ scaled[:-1]) / (float(scaled @ scaled) or 1), len(cells)
