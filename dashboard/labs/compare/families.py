"""All the families at one df: their fits, their kernels and their errors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .... import engine
from ....engine import Fit, Notice, Refusal, Tunable
from ....engine.arrays import Floats, Result
from ....engine.errors import listed
from ....engine.progress import tracked
from ...core.caching import cached_on
from ...core.formatting import format_df, format_percent, format_significant
from ...core.named_views import NamedView
from ...core.report import along
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Plot, Rules, limits
from ...shared.far_values import column_axis
from .core import FAMILIES, CompareCore

POINTS = 240
_FORMULA = (
    r"\hat f(x) = \sum_i \ell_i(x)\, y_i \qquad "
    r"\mathrm{df} = \sum_i \ell_i(x_i) \text{ is the same for all}"
)


@dataclass(frozen=True, eq=False)
class Entry(Result):
    fit: Fit
    curve: Floats
    errors: Floats
    """On data that the fit did not see."""
    risk: tuple[float, float] | None


@cached_on("pairs")
def shared_grid(lab: CompareCore) -> Floats:
    return lab.pairs.sample.grid(POINTS)


@cached_on("model", "common_df", "subject_folds")
def family_entries(lab: CompareCore) -> dict[str, Entry]:
    """The families that these x allow at this df."""
    families, entries = {name: family for name, (_, family) in FAMILIES.items()}, {}
    smoothers = lab.matcher.smoothers(families, lab.common_df)
    for name in tracked(smoothers, "Fitting the families"):
        fit = lab.model.smooth_working_response(smoothers[name])
        errors = engine.held_out_errors(lab.model, fit, lab.subject_folds)
        risk = engine.mean_risk(fit.smoother, lab.truth, lab.true_noise) if lab.truth else None
        entries[name] = Entry(fit, fit.mean(shared_grid(lab)), errors, risk)
    return entries


@cached_on("model", "common_df", "probe")
def _kernels(lab: CompareCore) -> dict[str, Floats]:
    at, grid = np.array([lab.probe], dtype=float), _near_probe(lab)
    return {
        name: entry.fit.smoother.unit_weights(at, grid)[0]
        for name, entry in family_entries(lab).items()
    }


def _near_probe(lab: CompareCore) -> Floats:
    """A grid over a few times the width that a kernel of this df has."""
    sample = lab.pairs.sample
    rank = np.searchsorted(sample.ordered, lab.probe) + np.array([-4, 4]) * sample.n / lab.common_df
    low, high = sample.ordered[rank.clip(0, sample.n - 1).astype(int)].clip(*sample.extent.bulk)
    ends: tuple[float, float] = (low, high) if low < high else sample.extent.bulk
    return np.linspace(*ends, POINTS)


def _draw(lab: CompareCore) -> View:
    entries, kernels, grid, x = family_entries(lab), _kernels(lab), shared_grid(lab), lab.x_axis()
    roles = {name: theme.group(index, width=1.75) for index, name in enumerate(FAMILIES)}
    probe = Rules(theme.PROBE, lab.probe)
    # A family that is left out keeps an empty line, so that the figures last through a drag.
    nothing = {name: Line(role, [], []) for name, role in roles.items()}
    fits = nothing | {
        name: Line(roles[name], grid, entry.curve, label=FAMILIES[name][0])
        for name, entry in entries.items()
    }
    if not entries:
        raise Refusal(
            f"No smoother reaches {format_df(lab.common_df)} df on these x. Lower the df."
        )
    near = _near_probe(lab)
    weights = nothing | {name: Line(roles[name], near, kernel) for name, kernel in kernels.items()}
    # One wild family, as a polynomial can be, may leave the plot.
    usual = np.median([np.abs(limits(kernel)).max() for kernel in kernels.values()])
    heights = Axis("Weight of a row", *limits(0, np.clip([*kernels.values()], -usual, 2 * usual)))
    plots = [
        Plot("fit", "The fits", x, lab.y_axis(), [*lab.backdrop, *fits.values(), probe], "probe"),
        Plot(
            "kernels",
            "Their equivalent kernels (tap to move)",
            column_axis(lab.pairs.x, near),
            heights,
            [Levels(theme.GUIDE, 0), *weights.values(), probe],
            "probe",
        ),
    ]
    header = [
        "Smoother",
        "df",
        "CV" if lab.subject_folds else "LOO",
        *(["MSE", "Bias²"] if lab.truth else ["GCV"]),
    ]
    scores = [[e.errors.mean(), sum(e.risk) if e.risk else e.fit.gcv] for e in entries.values()]
    table = np.where(np.isnan(scores), np.inf, scores)
    # Many rows bring the families so close that three digits would not tell them apart.
    digits = 3 if np.median(table[:, 0]) > 1.01 * table[:, 0].min() else 4
    best, least_mse = best_families(lab), _least_mse(entries)
    rows = [
        [
            Cell(FAMILIES[name][0], colour=roles[name].colour),
            Cell(format_df(entry.fit.df)),
            Cell(format_significant(row[0], digits), "strong" if name in best else ""),
            Cell(format_significant(row[1], digits), "strong" if name in least_mse else ""),
            *([_bias_share(*entry.risk)] if entry.risk else []),
        ]
        for (name, entry), row in zip(entries.items(), table, strict=True)
    ]
    sheet = ResultTable(
        "table",
        "Click a smoother for the other views",
        header,
        rows,
        (),
        "focus",
        list(entries),
        lab.focus,
        caption=f"Each smoother at {format_df(lab.common_df)} degrees of freedom",
    )
    reading = f"At {format_df(lab.common_df)} degrees of freedom, {_ranking(lab)}"
    if least_mse:
        verb = "have" if len(least_mse) > 1 else "has"
        reading += f" {_named(least_mse)} {verb} the least exact MSE. Bias² is a share of it."
    elif not lab.model.is_gaussian or lab.subject_folds:
        reading += f" {lab.model_reading()}"
    if np.isinf(table).any():
        reading += " An error is undefined where a fit cannot predict some row from the others."
    return View(plots, '"fit fit" 1fr "kernels table" 1.06fr / 1fr 1fr', reading, _FORMULA, [sheet])


def best_families(lab: CompareCore) -> list[str]:
    """The one that predicts best, and those that these data cannot tell from it."""
    return engine.as_good_as_the_best({name: e.errors for name, e in family_entries(lab).items()})


def _least_mse(entries: Mapping[str, Entry]) -> list[str]:
    """Two families can be one and the same curve, and then differ only by rounding."""
    errors = {name: sum(e.risk) for name, e in entries.items() if e.risk and sum(e.risk) >= 0}
    return [name for name, mse in errors.items() if mse <= min(errors.values()) * (1 + 1e-6)]


def _named(names: Sequence[str]) -> str:
    return listed([f"“{FAMILIES[name][0]}”" for name in names])


def _ranking(lab: CompareCore) -> str:
    best, entries = best_families(lab), family_entries(lab)
    error = "error on subjects left out (CV)" if lab.subject_folds else "leave-one-out error (LOO)"
    if not best:
        return f"no smoother has a {error}."
    if len(best) == len(entries) > 1:
        return f"the smoothers cannot be told apart by their {error}."
    if len(best) == 1:
        return f"{_named(best)} has the least {error}."
    return f"{_named(best)} have the least {error}, and these data cannot tell them apart."


def _bias_share(squared_bias: float, variance: float) -> Cell:
    mse = squared_bias + variance
    return Cell(format_percent(squared_bias / mse) if mse > 0 else "–")


def _numbers(lab: CompareCore) -> Mapping[str, object]:
    families = {}
    for name, entry in family_entries(lab).items():
        fit, family = entry.fit, entry.fit.smoother.family
        assert isinstance(family, Tunable)
        found = {family.parameter: family.value, "df": fit.df, "loo": fit.loo, "gcv": fit.gcv}
        found["held_out"] = entry.errors.mean()
        if entry.risk:
            found |= {
                "squared_bias": entry.risk[0],
                "variance": entry.risk[1],
                "mse": sum(entry.risk),
            }
        families[name] = {**found, "fit": entry.curve, "kernel": _kernels(lab)[name]}
    grids = {"grid": shared_grid(lab), "kernel_grid": _near_probe(lab)}
    along_x = {name: along(lab.pairs.x, at) for name, at in grids.items()}
    return {**along_x, "families": families, "best": best_families(lab)}


def _notices(lab: CompareCore) -> Sequence[Notice]:
    if not (
        lost := [title for name, (title, _) in FAMILIES.items() if name not in family_entries(lab)]
    ):
        return ()
    message = f"Not every smoother can reach this df on these x. Left out: {listed(lost)}."
    return [Notice("families_left_out", message, (lab.x,))]


VIEW = NamedView(
    "All smoothers",
    "Given the same degrees of freedom, very different recipes make nearly the same weights.",
    ("probe",),
    _draw,
    _numbers,
    _notices,
)
