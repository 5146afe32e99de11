"""Every family at the same df on the same data: the family matters less than the df."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ... import engine
from ...engine import Fit, LocalPolynomial, Notice, Refusal, RegressionSpline, Tunable
from ...engine.arrays import Floats, Result
from ...engine.errors import listed, quoted
from ...engine.progress import tracked
from ..frame.caching import cached_on
from ..frame.far_values import column_axis
from ..frame.named_views import NamedView, ViewTable, views_setting
from ..frame.report import along
from ..frame.settings import Choice
from ..frame.smoothing import SHARED_VIEWS
from ..frame.smoothing.lab import RULES, TunedLab, df_setting
from ..frame.view import Cell, Dial, Sheet, View
from ..frame.words import degrees, figure
from ..plots import theme
from ..plots.marks import Axis, Levels, Line, Mark, Plot, Rules, limits

FAMILIES: dict[str, tuple[str, Tunable]] = {
    "smoothing-spline": ("Smoothing spline", engine.SmoothingSpline()),
    "natural": ("Natural spline", RegressionSpline(0, basis="natural")),
    "bspline": ("Cubic spline", RegressionSpline(0)),
    "loess": ("LOESS", engine.Loess()),
    "local-linear": ("Local line", LocalPolynomial(degree=1)),
    "nadaraya-watson": ("Local constant", LocalPolynomial(degree=0)),
    "knn": ("k-NN", engine.NearestNeighbours()),
    "polynomial": ("Polynomial", engine.GlobalPolynomial()),
}
_BY_FORMULA = ("natural", "bspline", "polynomial")
_POINTS, _LEAST_DF, _MOST_DF, _MOST_MISS = 240, 4, 26, 0.1
_FORMULA = (
    r"\hat f(x) = \displaystyle\sum_i \ell_i(x)\, y_i \qquad "
    r"\mathrm{df} = \sum_i \ell_i(x_i) \text{ is the same for all}"
)


@dataclass(frozen=True, eq=False)
class _Entry(Result):
    fit: Fit
    curve: Floats
    risk: tuple[float, float] | None


@cached_on("pairs")
def _grid(lab: "CompareLab") -> Floats:
    return lab.pairs.sample.grid(_POINTS)


@cached_on("pairs")
def _df_curves(lab: "CompareLab") -> dict[str, engine.DfCurve]:
    curves = {}
    for name in FAMILIES.keys() - _BY_FORMULA:
        with suppress(Refusal):
            curves[name] = engine.DfCurve(FAMILIES[name][1], lab.pairs.sample)
    return curves


def _smoother(lab: "CompareLab", name: str) -> engine.Smoother[Any]:
    sample = lab.pairs.sample
    if name in _df_curves(lab):
        return _df_curves(lab)[name].smoother(lab.common_df)
    return FAMILIES[name][1].with_df(sample, lab.common_df).bind(sample)


@cached_on("pairs", "common_df")
def _entries(lab: "CompareLab") -> dict[str, _Entry]:
    """The families that these x allow at this df."""
    entries = {}
    for name in tracked(FAMILIES, "Fitting the families"):
        with suppress(Refusal):
            fit = Fit(_smoother(lab, name), lab.pairs.response)
            if abs(fit.df - lab.common_df) > max(_MOST_MISS * lab.common_df, 1):
                continue
            risk = engine.mean_risk(fit.smoother, lab.truth, lab.true_noise) if lab.truth else None
            entries[name] = _Entry(fit, fit.predict(_grid(lab)), risk)
    return entries


@cached_on("pairs", "common_df", "probe")
def _kernels(lab: "CompareLab") -> dict[str, Floats]:
    at, grid = np.array([lab.probe], dtype=float), _near_probe(lab)
    return {
        name: entry.fit.smoother.unit_weights(at, grid)[0] for name, entry in _entries(lab).items()
    }


def _near_probe(lab: "CompareLab") -> Floats:
    """A grid over a few times the width that a kernel of this df has."""
    sample = lab.pairs.sample
    rank = np.searchsorted(sample.ordered, lab.probe) + np.array([-4, 4]) * sample.n / lab.common_df
    low, high = sample.ordered[rank.clip(0, sample.n - 1).astype(int)].clip(*sample.extent.bulk)
    ends: tuple[float, float] = (low, high) if low < high else sample.extent.bulk
    return np.linspace(*ends, _POINTS)


def _draw(lab: "CompareLab") -> View:
    entries, kernels, grid, x = _entries(lab), _kernels(lab), _grid(lab), lab.x_axis()
    roles = {name: theme.group(index, width=1.75) for index, name in enumerate(FAMILIES)}
    probe = Rules(theme.PROBE, lab.probe)
    fits = [
        Line(roles[name], grid, entry.curve, label=FAMILIES[name][0])
        for name, entry in entries.items()
    ]
    if not entries:
        raise Refusal(f"No family reaches {degrees(lab.common_df)} df on these x. Lower the df.")
    near = _near_probe(lab)
    weights: list[Mark] = [Line(roles[name], near, kernel) for name, kernel in kernels.items()]
    # One wild family, as a polynomial can be, may leave the plot.
    usual = np.median([np.abs(limits(kernel)).max() for kernel in kernels.values()])
    heights = Axis("Weight of a row", *limits(0, np.clip([*kernels.values()], -usual, 2 * usual)))
    plots = [
        Plot("fit", "The fits", x, lab.y_axis(), [*lab.backdrop, *fits, probe], "probe"),
        Plot(
            "kernels",
            "Their equivalent kernels (tap to move)",
            column_axis(lab.pairs.x, near),
            heights,
            [Levels(theme.GUIDE, 0), *weights, probe],
            "probe",
        ),
    ]
    header, scores = (
        ["Family", "df", "Leave-one-out", "GCV"],
        [[e.fit.loo, e.fit.gcv] for e in entries.values()],
    )
    if lab.truth:
        header[3:] = ["Bias²", "Variance", "MSE"]
        scores = [[e.fit.loo, *e.risk, sum(e.risk)] for e in entries.values() if e.risk]
    table = np.where(np.isnan(scores), np.inf, scores)
    rows = [
        [
            Cell(FAMILIES[name][0], colour=roles[name].colour),
            Cell(degrees(entry.fit.df)),
            *(
                Cell(figure(score, 4), "strong" * bool(score == least < np.inf))
                for score, least in zip(row, table.min(axis=0), strict=True)
            ),
        ]
        for (name, entry), row in zip(entries.items(), table, strict=True)
    ]
    sheet = Sheet(
        "table",
        "Click a family for the other views",
        header,
        rows,
        (),
        "focus",
        list(entries),
        lab.focus,
    )
    titles = [FAMILIES[name][0] for name in entries]
    reading = (
        f"At {degrees(lab.common_df)} degrees of freedom, the least leave-one-out error is that "
        f"of {quoted(titles[table[:, 0].argmin()])}"
    )
    if lab.truth:
        reading += f", and the least exact MSE that of {quoted(titles[table[:, -1].argmin()])}"
    reading += ". Some families’ df move in steps."
    if np.isinf(table).any():
        reading += " An error is undefined where a fit cannot predict some row from the others."
    return View(plots, '"fit fit" 1fr "kernels table" 1fr / 1fr 1fr', reading, _FORMULA, [sheet])


def _numbers(lab: "CompareLab") -> Mapping[str, object]:
    families = {}
    for name, entry in _entries(lab).items():
        fit, family = entry.fit, entry.fit.smoother.family
        assert isinstance(family, Tunable)
        found = {family.parameter: family.value, "df": fit.df, "loo": fit.loo, "gcv": fit.gcv}
        if entry.risk:
            found |= {
                "squared_bias": entry.risk[0],
                "variance": entry.risk[1],
                "mse": sum(entry.risk),
            }
        families[name] = {**found, "fit": entry.curve, "kernel": _kernels(lab)[name]}
    grids = {"grid": _grid(lab), "kernel_grid": _near_probe(lab)}
    return {**{name: along(lab.pairs.x, at) for name, at in grids.items()}, "families": families}


def _notices(lab: "CompareLab") -> Sequence[Notice]:
    if not (lost := [title for name, (title, _) in FAMILIES.items() if name not in _entries(lab)]):
        return ()
    message = f"Not every family can reach this df on these x. Left out: {listed(lost)}."
    return [Notice("families_left_out", message, (lab.x,))]


VIEWS: ViewTable = {
    "all": NamedView(
        "All families",
        "Given the same degrees of freedom, very different recipes make nearly the same weights.",
        ("probe",),
        _draw,
        _numbers,
        _notices,
    ),
    **SHARED_VIEWS,
}


class CompareLab(TunedLab):
    key = "compare"
    title = "Compare"
    lead = VIEWS["all"].lead

    views = VIEWS
    show = views_setting(VIEWS)

    df = df_setting(rules=RULES, default="auto")
    focus = Choice(
        "Family",
        "The family that the other views show, and whose error a criterion goes by.",
        {name: title for name, (title, _) in FAMILIES.items()},
    )

    @property
    def native(self) -> str:
        return "df"

    @property
    def base(self) -> Tunable:
        return FAMILIES[self.focus][1]

    def overridden(self) -> list[str]:
        return []

    @property
    def common_df(self) -> float:
        return self.chosen.best_df if self.chosen else float(self.df)

    @cached_on("pairs", "focus", "common_df")
    def result(self) -> Fit:
        sample = self.pairs.sample
        smoother = self.chosen.best.bind(sample) if self.chosen else _smoother(self, self.focus)
        return Fit(smoother, self.pairs.response)

    @cached_on("result")
    def family(self) -> Tunable:
        assert isinstance(family := self.result.smoother.family, Tunable)
        return family

    def dials(self) -> Mapping[str, Dial]:
        marks = {rule: self.tuning(rule).best_df for rule in self.marked_rules()}
        most = max(min(_MOST_DF, len(self.pairs.sample.values) / 2), _LEAST_DF + 1, *marks.values())
        df = Dial(min([_LEAST_DF, *marks.values()]), most, self.common_df, marks)
        return {**super().dials(), "df": df}

    def fit_title(self) -> str:
        return FAMILIES[self.focus][0]
