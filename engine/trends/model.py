"""The model of a trend: a curve for each group, any seasons, and what is assumed of the noise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isfinite

import numpy as np
from numpy.typing import ArrayLike

from ..additive.assumptions import choose_additive
from ..additive.dependence import SeriesCells
from ..additive.fit import AdditiveFit
from ..additive.model import AdditiveModel
from ..arrays import Floats
from ..categories import categories
from ..distributions import Binomial, Distribution, Gamma
from ..errors import Refusal, quoted
from ..frames import Table, as_categories, is_date, one_column
from ..rows import numbers
from ..terms.bases import KNOTS
from ..terms.cyclic import require_cycle
from ..terms.inputs import Inputs, Values, as_values
from .fit import TrendFit, TrendTerms
from .periods import find_periods

# A season is tried on the log scale where the level changes by this factor. It must gain in AIC.
_GROWING, _CLEAR_GAIN = 1.5, 4.0
_WIDE_RANGE = 3.0
# The gaps between random times have a standard deviation equal to their mean.
_MOSTLY_DISTINCT, _MOST_UNEVEN = 0.9, 1.3

Periods = str | float | Sequence[float]


@dataclass(frozen=True, eq=False)
class TrendModel:
    """An additive model with the terms of a trend, prepared once for any smoothness."""

    additive: AdditiveModel
    terms: TrendTerms

    @property
    def df_range(self) -> tuple[int, int]:
        """The least and the most degrees of freedom that one curve can have. A line has 1."""
        least, most = self.additive.df_range(self.terms.x)
        curves = len(self.additive.bases[self.terms.x].parts)
        return least, max(min(most, (self.additive.inputs.n - 2) // curves - 1), least)

    @property
    def automatic_df(self) -> float:
        """Those that REML gives to one curve, on average."""
        return self.additive.automatic_df(self.terms.x)

    def fit(self, df: float | None = None) -> TrendFit:
        """With these degrees of freedom for each curve, or else with those that REML chooses."""
        return TrendFit(self.additive.fit(df=self.terms.smoothness(self.additive, df)), self.terms)


def choose_trend(
    x: Table,
    y: Table | Values,
    group: Table | Values | None = None,
    *,
    period: Periods = "auto",
    dates: bool | None = None,
    family: str = "auto",
    noise: str = "auto",
    subjects: Mapping[str, ArrayLike] | None = None,
    test_subjects: bool = False,
    knots: int = KNOTS,
    exposure: Table | None = None,
    trials: Table | None = None,
    weights: Table | None = None,
) -> TrendModel:
    """Choose the seasons, the family, the subjects and the noise of y along x.

    Each column is an array, a column of a data frame, or a dictionary with its name and values.
    `period` is "auto", "none", or one or more lengths in the units of x. `dates` says that the
    numbers in x are days. The other arguments are those of `choose_additive` and of `Inputs`.
    """
    (x_name, x_column), (y_name, y_column) = one_column(x, "x"), one_column(y, "y")
    columns: dict[str, Values] = {x_name: numbers(x_column, x_name)}
    group_name = None
    if group is not None:
        group_name, labels = one_column(group, "group")
        columns[group_name] = as_categories(labels) or categories(labels)
    if len({*columns, y_name}) < 2 + (group is not None):
        raise Refusal("x, y and the group must be three different columns. Choose another.")
    response, yes_no = as_values(y_name, y_column), family in ("auto", "binomial")

    def inputs_with(seasons: Mapping[str, Floats]) -> Inputs:
        sizes = {"exposure": exposure, "trials": trials, "weights": weights}
        return Inputs({**columns, **seasons}, response, y_name, yes_no=yes_no, random=(), **sizes)

    plain = inputs_with({})
    dates = is_date(x_column) if dates is None else dates
    periods = _periods(plain, period, dates)
    terms = TrendTerms(x_name, group_name, {f"{x_name} (period {p:g})": p for p in periods})
    by = dict.fromkeys([x_name, *terms.seasons], group_name) if group_name else {}
    inputs = inputs_with(terms.phases(numbers(x_column, x_name))) if periods else plain
    model = AdditiveModel(inputs, knots=knots, cyclic=terms.seasons, by=by)

    chosen: str | Distribution = family
    if periods and family == "auto":
        model, chosen = _on_its_best_scale(model, terms)
    series = x_name if dates or _is_spaced_like_a_series(plain) else None
    model = choose_additive(
        model,
        chosen,
        noise,
        subjects=subjects,
        test_subjects=test_subjects,
        series=series,
        may_fan_out=True,
    )
    return TrendModel(model, terms)


def _is_spaced_like_a_series(inputs: Inputs) -> bool:
    """Whether each group has one observation at each x, at even steps or at random times.

    A measured x, such as an income, crowds and thins out, and its neighbours are not related.
    """
    x, *groups = (each.values for each in inputs.predictors.values())
    cells = SeriesCells(x, groups[0].astype(np.intp) if groups else None)
    gaps = cells.clocks[0][np.isfinite(cells.clocks[0])]
    if len(cells) < _MOSTLY_DISTINCT * inputs.n or not len(gaps):
        return False
    return len(cells.clocks) == 1 or bool(gaps.std() < _MOST_UNEVEN * gaps.mean())


def _periods(inputs: Inputs, asked: Periods, dates: bool) -> list[float]:
    x, *groups = inputs.predictors.values()
    if np.asarray(asked).dtype.kind not in "iuf":
        if asked not in ("auto", "none"):
            raise Refusal(f"period must be auto, none or a number, not {quoted(str(asked))}.")
        if asked == "none":
            return []
        # Groups need not share their seasons, so they are not pooled: the largest one decides.
        rows = groups[0].values == groups[0].usual if groups else np.ones(inputs.n, dtype=bool)
        low, high = x.extent.bulk
        rows &= (x.values >= low) & (x.values <= high)
        evened = _evened(inputs.observed[rows])
        return find_periods(x.values[rows], evened, is_date=dates)
    periods, span = sorted({*np.ravel(asked).tolist()}), float(np.ptp(x.values))
    for period in periods:
        if not (isfinite(period) and 0 < period < span):
            raise Refusal(
                f"A period must be above 0 and shorter than the range of {quoted(x.name)}, which "
                f"is {span:g}{' days' if dates else ''}, and {period:g} is not. A season can only "
                "be told from a trend if it repeats."
            )
        require_cycle(x, period)
    return periods


def _evened(y: Floats) -> Floats:
    """Return y on a scale where its seasons and its noise are more likely to keep one size."""
    if y.min() < 0 or y.max() < _WIDE_RANGE * y.min():
        return y
    return np.log(y) if y.min() > 0 else np.sqrt(y)


def _on_its_best_scale(
    model: AdditiveModel, terms: TrendTerms
) -> tuple[AdditiveModel, Distribution]:
    """A season that grows with the level is a factor, which the gamma family's log link allows."""
    usual = choose_additive(model, "auto", "constant")
    fit = usual.fit()
    level = fit.distribution.mean(TrendFit(fit, terms).parts().trend)
    is_growing = model.inputs.y.min() > 0 and level.max() > _GROWING * level.min()
    if is_growing and not isinstance(fit.distribution, Binomial):
        on_logs = model.assuming(Gamma())
        if _comparable_aic(on_logs.fit()) < _comparable_aic(fit) - _CLEAR_GAIN:
            return on_logs, Gamma()
    return usual, fit.distribution


def _comparable_aic(fit: AdditiveFit) -> float:
    """AIC with weights whose mean is 1, since only the Gaussian family ignores their unit."""
    if (weights := fit.inputs.sizes.weights) is None:
        return fit.aic
    scaled = fit.distribution.log_likelihood(fit.inputs.y, fit.linear, weights / weights.mean())
    return fit.aic + 2 * (fit.log_likelihood - scaled)
