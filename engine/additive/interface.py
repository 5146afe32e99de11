"""An additive model made from a table in one call."""

from collections.abc import Collection, Mapping
from itertools import chain
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..categories import categories
from ..errors import Refusal, quoted
from ..frames import Table, columns_of, name_of, one_column
from ..terms.bases import KNOTS
from ..terms.codes import are_group_codes
from ..terms.inputs import Inputs, Values, as_values
from .assumptions import choose_additive
from .model import AdditiveModel


class Additive(AdditiveModel):
    """Model a response as the sum of one smooth function of each predictor.

    A column of numbers gets a penalised spline, and a column of words gets a level for each
    category. REML chooses the smoothness. The family and the noise model are chosen from the data.
    Rows with a missing value are left out.

    Parameters
    ----------
    inputs : data frame, dictionary of columns or 2-D array
        The predictors. The columns of an array are named x1, x2 and so on.
    y : array or str
        The response, or the name of its column in `inputs`. It may hold two words.
    knots : int
        The most knots in one smooth term.
    linear : list of str
        The predictors that get a straight line.
    categorical : list of str, optional
        The columns of numbers that name groups. By default, these are the columns that hold a few
        codes such as 1, 2 and 3.
    cyclic : dict
        The period of each predictor that repeats, such as {"month": 12}. With None as the period,
        the predictor's range is one cycle.
    by : dict
        Predictors that get a curve for each group of another, such as {"time": "diet"}.
    surfaces : dict
        Pairs of predictors that share a smooth surface, such as {"longitude": "latitude"}.
    random : list of str
        The predictors that label subjects, and get a random effect.
    family : str
        "auto", "gaussian", "binomial", "poisson", "negative-binomial" or "gamma".
    noise : str
        "auto", "constant", "varying", "serial" or "serial-varying".
    subject : array or str, optional
        For repeated measures, the subject of each row, or the name of that column in `inputs`.
    exposure, trials, weights : array or str, optional
        What each count was counted over, the number of trials behind each number of successes, and
        the weight of each row.

    Returns
    -------
    Additive
        The model, which prints the summary of its automatic fit and has `predict`. Its `fit()`
        returns the `AdditiveFit`, with `df`, `explained`, `fitted` and `term(name, at)`.
        `fit(df={name: 4})` sets the smoothness of a term by hand.

    Notes
    -----
    `Additive(Inputs(X, y), linear, knots)` makes no choice from the data but the smoothness. It
    takes the noise as independent and constant, and y as Gaussian unless it has two values.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("airquality").frame()
    >>> model = engine.Additive(frame[["Wind", "Temp"]], frame["Ozone"])
    >>> model
    Additive model of “Ozone”
      Observations:       116 (37 rows with missing values left out)
      Family:             gaussian
      Noise:              varying
      Intercept:          41.22
      Degrees of freedom: 10.12
      Deviance explained: 69.5%
      AIC:                969.3
    <BLANKLINE>
    Term    Kind    df  p-value  Deviance lost if dropped
    Wind  smooth  4.55   0.0011                     14.0%
    Temp  smooth  4.58  <0.0001                     26.2%
    >>> model.predict({"Wind": 10, "Temp": [70, 90]}).round(1)
    array([16.1, 63.5])
    """

    def __init__(
        self,
        inputs: Inputs | Table,
        y: Values | str | Collection[str] | None = None,
        knots: int = KNOTS,
        *,
        linear: Collection[str] = (),
        categorical: Collection[str] | None = None,
        cyclic: Mapping[str, float | None] | None = None,
        by: Mapping[str, str] | None = None,
        surfaces: Mapping[str, str] | None = None,
        random: Collection[str] = (),
        family: str = "auto",
        noise: str = "auto",
        subject: ArrayLike | str | None = None,
        exposure: ArrayLike | str | None = None,
        trials: ArrayLike | str | None = None,
        weights: ArrayLike | str | None = None,
    ) -> None:
        extras = {"subject": subject, "exposure": exposure, "trials": trials, "weights": weights}
        given = {role: each for role, each in extras.items() if each is not None}
        if isinstance(inputs, Inputs):
            if given or random or (categorical, family, noise) != (None, "auto", "auto"):
                raise Refusal("With Inputs, choose_additive sets the family, noise and subjects.")
            linear = linear if y is None else cast(Collection[str], y)
            super().__init__(inputs, linear, knots, cyclic=cyclic, by=by, surfaces=surfaces)
            return
        if y is None:
            raise Refusal("Give the response after the predictors, as in Additive(X, y).")
        name, response = one_column(y, "y", inputs)
        named = {role: dict([one_column(each, role, inputs)]) for role, each in given.items()}
        # A column that has another role is no predictor.
        taken = [c if isinstance(c, str) else name_of(c, "") for c in (y, *given.values())]
        predictors = {
            key: as_values(key, column)
            for key, column in columns_of(inputs, "x").items()
            if key not in taken
        }
        response = as_values(name, response)
        if categorical is None:
            numeric = {*linear, *(cyclic or ()), *(by or ()), *chain(*(surfaces or {}).items())}
            categorical = [key for key in _codes(predictors, response) if key not in numeric]
        predictors |= _as_groups(predictors, [*categorical, *random, *(by or {}).values()])
        subjects, yes_no = named.pop("subject", None), family in ("auto", "binomial")
        prepared = Inputs(predictors, response, name, yes_no=yes_no, random=random, **named)
        super().__init__(prepared, linear, knots, cyclic=cyclic, by=by, surfaces=surfaces)
        self._smoothness = choose_additive(self, family, noise, subjects=subjects)._smoothness

    def predict(self, points: Table) -> Floats:
        """Return the mean response of the automatic fit at new values of the predictors."""
        return self.fit().predict(points)

    def __repr__(self) -> str:
        return str(self.fit())


def _codes(predictors: Mapping[str, Values], response: Values) -> list[str]:
    """The predictors whose numbers seem to name groups."""
    numeric = {
        name: column
        for name, column in {**predictors, "": response}.items()
        if isinstance(column, np.ndarray)
    }
    levels = [len(np.unique(column[~np.isnan(column)])) for column in numeric.values()]
    return [
        name
        for (name, column), count in zip(numeric.items(), levels, strict=True)
        if name in predictors and are_group_codes(name, column, levels.count(count))
    ]


def _as_groups(predictors: Mapping[str, Values], names: Collection[str]) -> dict[str, Values]:
    if unknown := [name for name in names if name not in predictors]:
        raise Refusal(f"{quoted(unknown[0])} is not a predictor; they are {quoted(*predictors)}.")
    chosen = {name: predictors[name] for name in names}
    return {name: categories(x) for name, x in chosen.items() if isinstance(x, np.ndarray)}
