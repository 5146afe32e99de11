"""Four rules for the number of components."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine.errors import counted
from ...core.caching import cached_on
from ...core.formatting import format_percent
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Plot, Points, Rules
from ...shared.multivariate.plots import count_axis
from ...shared.multivariate.scree import MOST_SHOWN, scree_plot
from .core import KEPT, PcaCore

_FORMULA = (
    r"\mathrm{error}_k = \sum_{i,\,j} \big(z_{ij} - v_j^\top V_{-j}^{+}\, z_{i,-j}\big)^2, \quad "
    r"V \text{ fitted without row } i"
)
_LAYOUT = '"scree share" 1fr "cells table" 1fr / 1fr 1fr'


@cached_on("decomposition")
def parallel(lab: PcaCore) -> engine.results.ParallelAnalysis:
    whole = lab.decomposition
    sds = None if whole.is_standardized else whole.sds
    return engine.parallel_analysis(whole.variances, whole.rows.used, len(whole.names), sds)


@cached_on("decomposition")
def cell_errors(lab: PcaCore) -> engine.results.ReconstructionErrors:
    return engine.held_out_cells(lab.decomposition)


def counts_by_rule(lab: PcaCore) -> dict[str, int]:
    return {
        "share": lab.decomposition.needed_for(lab.threshold / 100),
        "kaiser": lab.decomposition.above_average,
        "parallel": parallel(lab).count,
        "held_out": cell_errors(lab).best,
    }


def _draw(lab: PcaCore) -> View:
    whole, counts, truth = lab.decomposition, counts_by_rule(lab), lab.population(lab.columns)
    true = truth.eigenvalues(standardize=lab.standardize) if truth else None
    scree = scree_plot(parallel(lab), whole.mean_variance, lab.result.count, "components", true)
    titles = [
        f"{lab.threshold:g}% of the variance",
        "Kaiser: above the mean",
        "Parallel: above chance",
        "Least held-out error",
    ]
    kept = np.append(0, whole.cumulative_shares)
    rows = [
        [
            Cell(title),
            Cell(str(count), "strong" * (count == lab.components)),
            Cell(format_percent(kept[count])),
        ]
        for title, count in zip(titles, counts.values(), strict=True)
    ]
    picks = [str(count or "") for count in counts.values()]
    header = ["Rule", "Components", "Variance"]
    title, caption = "What each rule keeps: click one", "The components that each rule keeps"
    sheet = ResultTable("table", title, header, rows, (), "components", picks, caption=caption)
    fewest, most = min(counts.values()), max(counts.values())
    verdict = (
        f"All four rules keep {most}" if fewest == most else f"The rules keep {fewest} to {most}"
    )
    reading = (
        f"{verdict}. You keep {counted(lab.result.count, 'component')}, with "
        f"{format_percent(lab.result.share)} of the variance. The error for whole rows cannot choose a "
        "number: each value helps to predict itself, so that error always falls."
    )
    plots = [scree, _share_plot(lab, counts["share"]), _cells_plot(lab)]
    return View(plots, _LAYOUT, reading, _FORMULA, [sheet])


def _share_plot(lab: PcaCore, needed: int) -> Plot:
    shares = lab.decomposition.cumulative_shares
    at = np.arange(1, len(shares) + 1)
    marks = [
        Levels(theme.AUTOMATIC[1], lab.threshold / 100, label="Share to keep"),
        Line(theme.ESTIMATE, at, shares),
        Points(theme.ESTIMATE, at, shares, size=8 if len(at) <= MOST_SHOWN else 3),
        Points(theme.AUTOMATIC[0], needed, shares[needed - 1], size=13),
        Rules(theme.PROBE, lab.result.count + 0.5),
    ]
    x, y = count_axis("Components", len(at)), Axis("Share of variance", 0, 1.06, "percent")
    return Plot("share", "Cumulative share", x, y, marks, tap="components")


def _cells_plot(lab: PcaCore) -> Plot:
    errors = cell_errors(lab)
    at = np.arange(len(errors.held_out))
    marks = [
        Line(theme.ASYMPTOTIC, at, errors.own_row, label="Whole rows"),
        Line(theme.CRITERION, at, errors.held_out, label="Cells"),
        Points(theme.CRITERION, at, errors.held_out, size=6),
        Points(
            theme.AUTOMATIC[0], errors.best, errors.held_out[errors.best], size=13, label="Least"
        ),
        Rules(theme.PROBE, lab.result.count + 0.5),
    ]
    x, y = (
        count_axis("Components", len(at) - 1, start=0),
        Axis("Relative error", 0, 1.5, "percent"),
    )
    return Plot("cells", "Held-out error", x, y, marks, tap="components")


def _numbers(lab: PcaCore) -> Mapping[str, object]:
    whole = lab.decomposition
    return {
        "counts": counts_by_rule(lab),
        "eigenvalues": whole.variances,
        "cumulative_shares": whole.cumulative_shares,
        "kept_share": lab.result.share,
        "by_chance": parallel(lab).by_chance,
        "held_out_errors": cell_errors(lab).held_out,
        "whole_row_errors": cell_errors(lab).own_row,
    }


VIEW = NamedView(
    "How many",
    "Four rules: keep enough variance, beat an average column, beat chance, or predict best.",
    (*KEPT, "threshold"),
    _draw,
    _numbers,
    lambda lab: lab.decomposition.notices,
)
