"""The smoothing spline: fit against roughness, with λ as the price."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from ... import engine
from ...engine import Fit, Notice, Refusal, SmoothingSpline, Tuning
from ..frame.caching import cached_on
from ..frame.settings import Amount, Scale
from ..frame.smoother_lab import SmootherLab
from ..frame.view import Dial, View
from ..frame.words import figure
from ..plots import theme
from ..plots.marks import Axis, Line, Plot, Points, Rules, limits

_FORMULA = (
    r"\min_f \displaystyle\sum_i \big(y_i - f(x_i)\big)^2 + \lambda \int f''^2 \qquad "
    r"\mathrm{GCV} = \dfrac{n \, \mathrm{RSS}}{(n - \mathrm{df})^2}"
)


class SmoothingSplineLab(SmootherLab):
    key = "smoothing-spline"
    title = "Smoothing spline"
    lead = (
        "λ is the price of bending: cheap, and the curve chases every row; dear, and it is a line."
    )

    lam = Scale(
        "Penalty λ",
        "The weight of the roughness, in the units of x. For dates, x is in days.",
        {"gcv": "GCV", "loo": "Leave-one-out"},
        default="gcv",
        optional=True,
        follows=["data", "x", "y"],
        implies={"df": None},
    )
    df = Amount(
        "Degrees of freedom",
        "The trace of the smoother matrix: another way to set λ. A straight line has 2.",
        2,
        5000,
        log=True,
        follows=["data", "x", "y"],
        implies={"lam": None},
    )

    @cached_on("pairs")
    def by_gcv(self) -> Tuning[SmoothingSpline]:
        return engine.tune(SmoothingSpline(), self.pairs.sample, self.pairs.y.values, "gcv")

    @cached_on("pairs")
    def by_loo(self) -> Tuning[SmoothingSpline]:
        return engine.tune(SmoothingSpline(), self.pairs.sample, self.pairs.y.values, "loo")

    @property
    def tuning(self) -> Tuning[SmoothingSpline] | None:
        return self.by_gcv if self.lam == "gcv" else self.by_loo if self.lam == "loo" else None

    @cached_on("pairs", "lam", "df")
    def family(self) -> SmoothingSpline:
        if (self.lam is None) == (self.df is None):
            raise Refusal("Give either lam or df: each of them fixes the other.")
        if self.df is not None:
            return SmoothingSpline().with_df(self.pairs.sample, self.df)
        return self.tuning.best if self.tuning else SmoothingSpline(float(self.lam))

    @cached_on("pairs", "family")
    def result(self) -> Fit:
        return self.family.fit(self.pairs.sample, self.pairs.y.values)

    def dials(self) -> Mapping[str, Dial]:
        sweep, lam, df = self.by_gcv, None, None
        with suppress(Refusal):
            lam, df = self.family.value, self.result.df
        return {
            "lam": Dial(sweep.grid[0], sweep.grid[-1], lam, {"gcv": sweep.best.value}),
            "df": Dial(2.01, max(0.994 * sweep.df[0], 2.9), df, {"gcv": sweep.best_df}),
        }

    def notices(self) -> Sequence[Notice]:
        return [*(self.tuning.notices if self.tuning else ()), *super().notices()]

    def numbers(self) -> Mapping[str, object]:
        sweep = self.by_gcv
        return {
            "lam": self.family.value,
            "loo": self.result.loo,
            **super().numbers(),
            "best_by_gcv": {"lam": sweep.best.value, "df": sweep.best_df, "gcv": sweep.score},
            "gcv_curve": {"lam": sweep.grid, "gcv": sweep.scores, "df": sweep.df},
        }

    def view(self) -> View:
        sweep, fit, lam = self.by_gcv, self.result, self.family.value
        best = sweep.best.value
        x = Axis("λ (tap to set)", *limits(sweep.grid, lam, log=True), "log", link="lam")
        # Near interpolation GCV shoots up; the line's score is ceiling enough to show the dip.
        ceiling = max(sweep.scores[-1], 1.5 * sweep.score)
        log = 0 < 10 * sweep.score < ceiling < np.inf
        heights = limits(sweep.score, np.minimum(sweep.scores, ceiling), log=log)
        gcv = Plot(
            "gcv",
            "GCV against λ",
            x,
            Axis("GCV", *heights, "log" if log else "linear"),
            [
                Line(theme.CRITERION, sweep.grid, sweep.scores),
                Points(theme.CRITERION, best, sweep.score, label="Least"),
                Rules(theme.PROBE, lam, label="λ"),
                Points(theme.PROBE, lam, fit.gcv, size=10),
            ],
            tap="lam",
        )
        df = Plot(
            "df",
            "Degrees of freedom against λ",
            x,
            Axis("df", *limits(sweep.df, fit.df, log=True), "log"),
            [
                Line(theme.CRITERION, sweep.grid, sweep.df),
                Points(theme.CRITERION, best, sweep.best_df),
                Rules(theme.PROBE, lam),
                Points(theme.PROBE, lam, fit.df, size=10),
            ],
            tap="lam",
        )
        return View(
            [self.fit_plot(f"The fit with λ = {figure(lam)}"), gcv, df],
            '"fit gcv" 6fr "fit df" 5fr / 5fr 3fr',
            f"{self.fit_reading()} GCV is least at λ = {figure(best)}, "
            f"with {figure(sweep.best_df)} degrees of freedom.",
            _FORMULA,
        )
