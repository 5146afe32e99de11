"""A trend from a table in one call."""

from typing import Any

from numpy.typing import ArrayLike

from ..arrays import as_floats
from ..errors import listed, quoted
from ..frames import Table, is_date, one_column
from ..lazy import cached_property
from ..summaries import facts, p_values, places, significant, summary, table
from .centiles import CentileModel, Centiles
from .change import TrendChange, trend_change
from .differences import CurveDifference, curve_differences
from .estimate import CurveEstimate, Range
from .fit import TrendFit
from .model import Periods, TrendModel, choose_trend


class Trend:
    """How y changes with x. `fit` has the curves, and `fit.additive` the model behind them."""

    def __init__(self, model: TrendModel, df: float | None, *, is_date: bool) -> None:
        self.model, self._df, self._is_date = model, df, is_date
        self.fit: TrendFit = model.fit(df)

    def predict(self, at: ArrayLike, group: str = "") -> CurveEstimate:
        """The mean of y at new values of x, with any season."""
        return self.fit.curve(group, at, with_season=True)

    def change(self, group: str = "") -> TrendChange:
        """The slope of a group's trend, and where it is significant."""
        return trend_change(self.fit, group)

    @cached_property
    def differences(self) -> list[CurveDifference]:
        """The difference between the trends of every two groups."""
        return curve_differences(self.fit)

    @cached_property
    def centiles(self) -> Centiles:
        """The centile curves, the prediction band, and the centile of each observation."""
        return CentileModel(self.model).fit(self._df)

    def __repr__(self) -> str:
        fit, groups = self.fit.additive, self.fit.groups
        about = {
            "Observations": fit.rows,
            "Family": fit.distribution.described(fit.inputs.event),
            "Noise": fit.noise.subjects.described() if fit.noise.subjects else fit.noise.kind,
            "Period": listed([f"{each:g}" for each in self.fit.periods]),
            "Deviance explained": f"{fit.explained:.1%}",
        }
        changes = [self.change(each) for each in groups]
        curves = {
            "df": [significant(self.fit.df_of(each), 3) for each in groups],
            "Rises": [self._written(each.rising) for each in changes],
            "Falls": [self._written(each.falling) for each in changes],
        }
        differences = {
            "Higher": [self._written(each.curve.above) for each in self.differences],
            "Lower": [self._written(each.curve.below) for each in self.differences],
            "p-value": p_values([each.p_value for each in self.differences]),
        }
        pairs = [" - ".join(each.groups) for each in self.differences]
        return summary(
            facts(f"Trend of {quoted(fit.inputs.name)} along {quoted(self.fit.terms.x)}", about),
            table("Curve", [each or "all" for each in groups], curves),
            table("Difference", pairs, differences) if pairs else "",
            notices=[each for each in fit.notices if each.code != "df_capped"],
        )

    def _written(self, ranges: list[Range]) -> str:
        whole = [self.fit.x.min(), self.fit.x.max()]
        ends = (places(as_floats([*each, *whole]), is_date=self._is_date) for each in ranges)
        return ", ".join(f"{low} to {high}" for low, high, *_ in ends) or "nowhere"


def trend(
    x: ArrayLike | str,
    y: ArrayLike | str,
    group: ArrayLike | str | None = None,
    *,
    data: Table | None = None,
    df: float | None = None,
    period: Periods = "auto",
    family: str = "auto",
    noise: str = "auto",
    subject: ArrayLike | str | None = None,
    exposure: ArrayLike | str | None = None,
    trials: ArrayLike | str | None = None,
    weights: ArrayLike | str | None = None,
) -> Trend:
    """Find how y changes with x: where it rises, whether it has a season, and how groups differ.

    Each curve is a penalised spline. The smoothness, the family, the noise model and any season are
    chosen from the data. Rows with a missing value are left out.

    Parameters
    ----------
    x, y : array or str
        The columns, or their names in `data`. x may hold dates.
    group : array or str, optional
        Labels. Each group gets its own curve.
    df : float, optional
        The degrees of freedom of each curve, where a line has 1. By default REML chooses them.
    period : str, float or list of float
        "auto", "none", or the length of each season in the units of x. For dates it is in days.
    family : str
        "auto", "gaussian", "binomial", "poisson", "negative-binomial" or "gamma".
    noise : str
        "auto", "constant", "varying", "serial" or "serial-varying".
    subject : array or str, optional
        For repeated measures, the subject of each row.
    exposure, trials, weights : array or str, optional
        What each count was counted over, the number of trials behind each number of successes, and
        the weight of each row.

    Returns
    -------
    Trend
        It prints a summary, and has `predict(at)`, `change()`, `differences` and `centiles`.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("orthodont").frame()
    >>> engine.trend("age", "distance", "Sex", subject="Subject", data=frame)
    Trend of “distance” along “age”
      Observations:       108
      Family:             gaussian
      Noise:              correlated within the 27 subjects of “Subject”
      Deviance explained: 42.4%
    <BLANKLINE>
    Curve     df          Rises    Falls
    Female     1  8.00 to 14.00  nowhere
    Male    1.26  8.00 to 14.00  nowhere
    <BLANKLINE>
    Difference             Higher    Lower  p-value
    Male - Female  10.54 to 14.00  nowhere   0.0062
    """

    def named(given: Any, role: str) -> dict[str, Any] | None:
        return None if given is None else dict([one_column(given, role, data)])

    x_name, x_values = one_column(x, "x", data)
    model = choose_trend(
        {x_name: x_values},
        dict([one_column(y, "y", data)]),
        named(group, "group"),
        period=period,
        family=family,
        noise=noise,
        subjects=named(subject, "subject"),
        exposure=named(exposure, "exposure"),
        trials=named(trials, "trials"),
        weights=named(weights, "weights"),
    )
    return Trend(model, df, is_date=is_date(x_values))
