"""A smooth curve of y on x in one call: the model, the smoothness and the fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..distributions import Distribution, Gaussian, has_two_values
from ..errors import Notice, Refusal, quoted, require_choice
from ..frames import Table, as_categories, is_date, one_column
from ..rows import numbers, require_variation
from ..sample import Sample
from .fitted import RULES, FittedCurve
from .linear import Fit
from .local import LocalPolynomial, Loess
from .local_smoother import LocalFamily
from .model import Model, choose_model
from .regression_spline import RegressionSpline
from .robust import robust_fit, robust_model
from .selection import Tunable
from .smoothing_spline import SmoothingSpline

Given = ArrayLike | str
"""A column, or its name in `data`."""


def loess(
    x: Given,
    y: Given,
    span: float | str = "auto",
    *,
    degree: int = 1,
    robust: int = 0,
    df: float | None = None,
    data: Table | None = None,
    weights: Given | None = None,
    subject: Given | None = None,
    family: str = "auto",
    noise: str = "auto",
) -> FittedCurve:
    """Smooth y against x by LOESS, which fits a polynomial to the observations nearest each x.

    Parameters
    ----------
    x, y : array or str
        Two columns, or their names in `data`. x may hold dates, and y may hold two words. Rows
        with a missing value are left out.
    span : float or str
        The share of the observations in each window, or the rule that chooses it: "auto", "gcv",
        "loo" (leave-one-out) or "kfold".
    degree : int
        The degree of the local polynomial: 0, 1 or 2.
    robust : int
        The number of refits that give less weight to outliers. Three is usual.
    df : float, optional
        The effective degrees of freedom, as another way to set the smoothness.
    data : data frame or dictionary of columns, optional
        The table in which columns that are given by name are found.
    weights : array or str, optional
        How much each row counts.
    subject : array or str, optional
        For repeated measures, the subject that each row belongs to.
    family : str
        "auto", "gaussian", "binomial", "poisson", "negative-binomial" or "gamma".
    noise : str
        "auto", "constant", "varying", "serial" or "serial-varying".

    Returns
    -------
    FittedCurve
        It has `predict(at)`, `bands(at)`, `curve`, `fitted`, `residuals` and `df`.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("mcycle").frame()
    >>> fit = engine.loess(frame["times"], frame["accel"])
    >>> fit
    LOESS of “accel” on “times”
      Observations:       133
      Family:             gaussian
      Noise:              varying
      Span:               0.1353 (chosen automatically)
      Degree:             1
      Degrees of freedom: 16.03
      R-squared:          0.808
    <BLANKLINE>
    times     Fit  Lower 95%  Upper 95%
    2.4     -1.13      -2.36       0.11
    16.2   -44.28     -58.17     -30.38
    30.0    27.07      -0.82      54.96
    43.8     3.13     -10.04      16.31
    57.6     6.04      -9.40      21.48
    >>> fit.predict([20, 30]).round(1)
    array([-108.4,   27.1])
    """
    pairs = _Pairs.read(x, y, data, weights, subject)
    if len(pairs.sample.values) == 2 and span == "auto":
        # LOESS gives the farthest x no weight, so it has no curve between only two of them.
        kernel_fit = LocalPolynomial(degree=degree)
        return _local(pairs, "Local regression", kernel_fit, span, df, family, noise, robust)
    return _local(pairs, "LOESS", Loess(degree=degree), span, df, family, noise, robust)


def local_regression(
    x: Given,
    y: Given,
    bandwidth: float | str = "auto",
    *,
    degree: int = 1,
    kernel: str = "gaussian",
    robust: int = 0,
    df: float | None = None,
    data: Table | None = None,
    weights: Given | None = None,
    subject: Given | None = None,
    family: str = "auto",
    noise: str = "auto",
) -> FittedCurve:
    """Smooth y against x with local polynomials, weighted by a kernel of one width everywhere.

    Parameters
    ----------
    x, y : array or str
        Two columns, or their names in `data`. x may hold dates, and y may hold two words. Rows
        with a missing value are left out.
    bandwidth : float or str
        The Gaussian kernel's standard deviation, or a compact kernel's half-width, in the units of
        x. Or the rule that chooses it: "auto", "gcv", "loo" (leave-one-out) or "kfold".
    degree : int
        The degree of the local polynomial, from 0 to 3. Degree 0 is the Nadaraya-Watson estimate.
    kernel : str
        One of `KERNELS`.
    robust : int
        The number of refits that give less weight to outliers. Three is usual.
    df : float, optional
        The effective degrees of freedom, as another way to set the smoothness.
    data : data frame or dictionary of columns, optional
        The table in which columns that are given by name are found.
    weights : array or str, optional
        How much each row counts.
    subject : array or str, optional
        For repeated measures, the subject that each row belongs to.
    family : str
        "auto", "gaussian", "binomial", "poisson", "negative-binomial" or "gamma".
    noise : str
        "auto", "constant", "varying", "serial" or "serial-varying".

    Returns
    -------
    FittedCurve
        It has `predict(at)`, `bands(at)`, `curve`, `fitted`, `residuals` and `df`.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("kyphosis").frame()
    >>> engine.local_regression("Age", "Kyphosis", data=frame)
    Local regression of “Kyphosis” on “Age”
      Observations:       81
      Family:             binomial on the log-odds scale, for “present”
      Noise:              constant
      Bandwidth:          40.54 (chosen automatically)
      Degree:             1
      Degrees of freedom: 3.32
      R-squared:          0.100
    <BLANKLINE>
    Age     Fit  Lower 95%  Upper 95%
    1    0.0398     0.0054     0.2387
    52   0.2003     0.0749     0.4364
    104  0.3117     0.1506     0.5363
    155  0.1857     0.0646     0.4296
    206  0.0161     0.0003     0.5182
    """
    pairs = _Pairs.read(x, y, data, weights, subject)
    smoother = LocalPolynomial(degree=degree, kernel=kernel)
    return _local(pairs, "Local regression", smoother, bandwidth, df, family, noise, robust)


def regression_spline(
    x: Given,
    y: Given,
    knots: int | Sequence[float] | str = "auto",
    *,
    degree: int | None = None,
    basis: str = "bspline",
    df: float | None = None,
    data: Table | None = None,
    weights: Given | None = None,
    subject: Given | None = None,
    family: str = "auto",
    noise: str = "auto",
) -> FittedCurve:
    """Fit y against x with polynomial pieces that join smoothly at a few knots.

    Parameters
    ----------
    x, y : array or str
        Two columns, or their names in `data`. x may hold dates, and y may hold two words. Rows
        with a missing value are left out.
    knots : int, list of float or str
        The number of interior knots, which lie at quantiles of x. Or their positions. Or the rule
        that chooses their number: "auto", "gcv", "loo" (leave-one-out) or "kfold".
    degree : int, optional
        The degree of the pieces. They are cubic by default, if x has enough distinct values.
    basis : str
        "bspline", "power" or "natural". A natural spline is straight beyond the data.
    df : float, optional
        The effective degrees of freedom, as another way to set the smoothness.
    data : data frame or dictionary of columns, optional
        The table in which columns that are given by name are found.
    weights : array or str, optional
        How much each row counts.
    subject : array or str, optional
        For repeated measures, the subject that each row belongs to.
    family : str
        "auto", "gaussian", "binomial", "poisson", "negative-binomial" or "gamma".
    noise : str
        "auto", "constant", "varying", "serial" or "serial-varying".

    Returns
    -------
    FittedCurve
        It has `predict(at)`, `bands(at)`, `curve`, `fitted`, `residuals` and `df`.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("mcycle").frame()
    >>> fit = engine.regression_spline("times", "accel", knots=[15, 20, 30, 40], data=frame)
    >>> fit.df, round(fit.r_squared, 2)
    (8.0, 0.78)
    """
    pairs = _Pairs.read(x, y, data, weights, subject)
    if degree is None:
        degree = 3 if basis == "natural" else min(3, len(pairs.sample.values) - 1)
    smoother, model = RegressionSpline(0, degree, basis), pairs.model(family, noise)
    if np.ndim(knots) == 0:
        return _smoothed(pairs, "Regression spline", model, smoother, cast(float | str, knots), df)
    if df is not None:
        raise _set_twice(smoother)
    placed = replace(smoother, knots=tuple(numbers(knots, "knots").tolist()))
    return pairs.result("Regression spline", model, model.fit(placed))


def smoothing_spline(
    x: Given,
    y: Given,
    lam: float | str = "auto",
    *,
    df: float | None = None,
    data: Table | None = None,
    weights: Given | None = None,
    subject: Given | None = None,
    family: str = "auto",
    noise: str = "auto",
) -> FittedCurve:
    """Smooth y against x with the cubic spline that balances its fit against its curvature.

    Parameters
    ----------
    x, y : array or str
        Two columns, or their names in `data`. x may hold dates, and y may hold two words. Rows
        with a missing value are left out.
    lam : float or str
        The penalty λ on curvature, in the units of x. A small λ follows the noise, and a large λ
        gives a straight line. Or the rule that chooses it: "auto", "gcv", "loo" (leave-one-out) or
        "kfold".
    df : float, optional
        The effective degrees of freedom, as another way to set the smoothness.
    data : data frame or dictionary of columns, optional
        The table in which columns that are given by name are found.
    weights : array or str, optional
        How much each row counts.
    subject : array or str, optional
        For repeated measures, the subject that each row belongs to.
    family : str
        "auto", "gaussian", "binomial", "poisson", "negative-binomial" or "gamma".
    noise : str
        "auto", "constant", "varying", "serial" or "serial-varying".

    Returns
    -------
    FittedCurve
        It has `predict(at)`, `bands(at)`, `curve`, `fitted`, `residuals` and `df`.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("faithful").frame()
    >>> fit = engine.smoothing_spline("waiting", "eruptions", data=frame)
    >>> lower, upper = fit.bands([60, 80]).pointwise
    >>> lower.round(2), upper.round(2)
    (array([1.96, 4.21]), array([2.27, 4.45]))
    """
    pairs = _Pairs.read(x, y, data, weights, subject)
    model = pairs.model(family, noise)
    return _smoothed(pairs, "Smoothing spline", model, SmoothingSpline(), lam, df)


@dataclass(frozen=True)
class _Pairs:
    """The columns of one call, read and checked."""

    sample: Sample
    y: Floats
    """A value or a blank for each row given."""
    y_name: str
    event: str
    x_is_date: bool
    subjects: dict[str, ArrayLike]

    @staticmethod
    def read(
        x: Given, y: Given, data: Table | None, weights: Given | None, subject: Given | None
    ) -> "_Pairs":
        (x_name, x), (y_name, y) = one_column(x, "x", data), one_column(y, "y", data)
        weights_name = "weights"
        if weights is not None:
            weights_name, weights = one_column(weights, weights_name, data)
        response, event = _response(y, y_name)
        given = Sample(x, weights, name=x_name, weights_name=weights_name)
        sample, used = given.paired_with(response, y_name)
        require_variation([used], [y_name])
        subjects = {} if subject is None else dict([one_column(subject, "subject", data)])
        return _Pairs(sample, response, y_name, event, is_date(x), subjects)

    def model(self, family: str | Distribution, noise: str) -> Model:
        return choose_model(
            self.sample, self.y, family, noise, subjects=self.subjects, name=self.y_name
        )

    def result(
        self, method: str, model: Model, fit: Fit, rule: str = "", notices: tuple[Notice, ...] = ()
    ) -> FittedCurve:
        return FittedCurve(
            method, fit, model, rule, self.y_name, self.event, self.x_is_date, 0, notices
        )


def _response(y: ArrayLike, name: str) -> tuple[Floats, str]:
    """Return y as numbers. Two categories become 0 and 1, and the label of 1 is returned too."""
    if not (words := as_categories(y)):
        return numbers(y, name), ""
    found = np.unique(words.codes[~np.isnan(words.codes)])
    if len(found) != 2:
        raise Refusal(
            f"The response must hold numbers or two categories, but {quoted(name)} holds text "
            f"with {len(found):,} different values. Choose another column."
        )
    return (words.codes - found[0]) / (found[1] - found[0]), words.labels[int(found[1])]


def _local(
    pairs: _Pairs,
    method: str,
    smoother: LocalFamily,
    smoothness: float | str,
    df: float | None,
    family: str,
    noise: str,
    passes: int,
) -> FittedCurve:
    if passes not in range(100):
        raise Refusal(f"robust must be a whole number of iterations, such as 3, not {passes}.")
    if not passes:
        return _smoothed(pairs, method, pairs.model(family, noise), smoother, smoothness, df)
    used = pairs.y[pairs.sample.rows.kept]
    if family != "gaussian" and (family != "auto" or has_two_values(used)):
        raise Refusal('A robust fit must be Gaussian. Give family="gaussian" or robust=0.')
    gaussian = Gaussian.within_bounds_of(used, pairs.y_name) if family == "auto" else family
    model = robust_model(pairs.model(gaussian, noise), smoother, passes, noise)
    plain = _smoothed(pairs, method, model, smoother, smoothness, df)
    assert isinstance(plain.settings, LocalFamily)
    fit = model.with_limits(robust_fit(plain.settings, pairs.sample, pairs.y, passes))
    return replace(plain, fit=fit, robust_passes=int(passes))


def _smoothed(
    pairs: _Pairs,
    method: str,
    model: Model,
    smoother: Tunable,
    smoothness: float | str,
    df: float | None,
) -> FittedCurve:
    """Fit with the smoother's parameter as given, or as a rule or `df` chooses it."""
    if df is not None:
        if smoothness != "auto":
            raise _set_twice(smoother)
        return pairs.result(method, model, model.fit_with_df(smoother, df))
    if isinstance(smoothness, int | float | np.number):
        return pairs.result(method, model, model.fit(smoother.with_value(float(smoothness))))
    require_choice(f"A rule for {smoother.parameter}", smoothness, RULES)
    tuning = model.tune(smoother, smoothness)
    return pairs.result(method, model, model.fit(tuning.best), smoothness, tuning.notices)


def _set_twice(smoother: Tunable) -> Refusal:
    return Refusal(f"Give either {smoother.parameter} or df, because each determines the other.")
