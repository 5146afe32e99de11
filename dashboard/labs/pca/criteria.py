"""Four rules for the number of components."""

from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import PrincipalComponents
from ....engine.demos import Population
from ....engine.errors import counted
from ....engine.results import ParallelAnalysis, ReconstructionErrors, RetainedComponents
from ...core.formatting import format_percent
from ...core.record import Columns, ExportedTable, Results, paragraph
from ...core.settings import Amount
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Plot, Points, Rules
from ...shared.multivariate.plots import count_axis
from ...shared.multivariate.record import describe_parallel_analysis, parallel_table
from ...shared.multivariate.scree import MOST_SHOWN, scree_plot
from ...shared.multivariate.tables import bold_if

TITLE = "Number of components"
LEAD = "Compare four common rules for deciding how many components to keep."
SETTINGS = {
    "threshold": Amount(
        "Variance target, %",
        "The first rule keeps the fewest components that explain this percentage of the variance.",
        50,
        99,
        default=80.0,
    )
}
_FORMULA = (
    r"\mathrm{error}_k = \sum_{i,\,j} \big(z_{ij} - v_j^\top V_{-j}^{+}\, z_{i,-j}\big)^2, \quad "
    r"V \text{ fitted without observation } i"
)
_BOLD = "Bold marks the number that was kept."
_LAYOUT = '"scree share" 1fr "cells table" 1fr / 1fr 1fr'


def parallel(pca: PrincipalComponents) -> ParallelAnalysis:
    sds = None if pca.is_standardized else pca.sds
    n = pca.imputation.effective_rows if pca.imputation else pca.n
    return engine.parallel_analysis(pca.variances, n, len(pca.names), sds)


def errors(pca: PrincipalComponents) -> ReconstructionErrors:
    return engine.held_out_cells(pca)


def counts(
    pca: PrincipalComponents,
    threshold: float,
    parallel: ParallelAnalysis,
    errors: ReconstructionErrors,
) -> dict[str, int]:
    """The number of components that each rule keeps."""
    return {
        "share": pca.needed_for(threshold / 100),
        "kaiser": pca.above_average,
        "parallel": parallel.count,
        "held_out": errors.best,
    }


def view(
    pca: PrincipalComponents,
    kept: RetainedComponents,
    threshold: float,
    counts: dict[str, int],
    errors: ReconstructionErrors,
    scree: Plot,
    note: str,
) -> View:
    fewest, most = min(counts.values()), max(counts.values())
    rules = (
        f"All four rules suggest {counted(most, 'component')}"
        if fewest == most
        else f"The four rules suggest between {fewest} and {most} components"
    )
    reading = (
        f"{rules}. You have kept {kept.count}, explaining {format_percent(kept.share)} of the "
        "variance. Cross-validation predicts each value from the observation’s other values. If "
        "the value itself is used too, the error always falls, so that curve cannot choose a "
        "number."
    )
    probe = Rules(theme.PROBE, kept.count + 0.5)
    plots = [scree, _share_plot(pca, threshold, counts["share"], probe), _error_plot(errors, probe)]
    table = replace(_table(pca, threshold, counts, kept.count), note=f"{note} {_BOLD}")
    return View(plots, _LAYOUT, reading, _FORMULA, [table])


def scree(
    pca: PrincipalComponents,
    parallel: ParallelAnalysis,
    components: int,
    population: Population | None = None,
) -> Plot:
    true = population.eigenvalues(standardize=pca.is_standardized) if population else None
    return scree_plot(parallel, pca.mean_variance, components, "components", true)


def _share_plot(pca: PrincipalComponents, threshold: float, needed: int, probe: Rules) -> Plot:
    at, shares = np.arange(1, pca.count + 1), pca.cumulative_shares
    marks = [
        Levels(theme.AUTOMATIC[1], threshold / 100, label="Target"),
        Line(theme.ESTIMATE, at, shares),
        Points(theme.ESTIMATE, at, shares, size=8 if pca.count <= MOST_SHOWN else 3),
        Points(theme.AUTOMATIC[0], needed, shares[needed - 1], size=13),
        probe,
    ]
    x, y = (
        count_axis("Number of components", pca.count),
        Axis("Variance explained", 0, 1.06, "percent"),
    )
    return Plot("share", "Cumulative variance explained", x, y, marks, tap="components")


def _error_plot(errors: ReconstructionErrors, probe: Rules) -> Plot:
    at, best = np.arange(len(errors.held_out)), errors.best
    marks = [
        Line(theme.ASYMPTOTIC, at, errors.own_row, label="Value included"),
        Line(theme.CRITERION, at, errors.held_out, label="Value left out"),
        Points(theme.CRITERION, at, errors.held_out, size=6),
        Points(theme.AUTOMATIC[0], best, errors.held_out[best], size=13, label="Minimum"),
        probe,
    ]
    x, y = (
        count_axis("Number of components", len(at) - 1, start=0),
        Axis("Relative error", 0, 1.5, "percent"),
    )
    return Plot("cells", "Cross-validation error", x, y, marks, tap="components")


def _table(
    pca: PrincipalComponents, threshold: float, counts: dict[str, int], chosen: int
) -> ResultTable:
    rules = {
        "share": f"{threshold:g}% of the variance",
        "kaiser": "Kaiser’s rule",
        "parallel": "Parallel analysis",
        "held_out": "Cross-validation",
    }
    shares = np.append(0, pca.cumulative_shares)
    rows = [
        [Cell(rules[rule]), bold_if(k == chosen, str(k)), Cell(format_percent(shares[k]))]
        for rule, k in counts.items()
    ]
    header, picks = ["Rule", "Components", "Explained"], [str(k or "") for k in counts.values()]
    title, caption = (
        "Suggested numbers (select a rule to use it)",
        "The number of components that each rule suggests",
    )
    return ResultTable("table", title, header, rows, (), "components", picks, caption=caption)


def results(
    results: Results,
    counts: dict[str, int],
    parallel: ParallelAnalysis,
    errors: ReconstructionErrors,
) -> Results:
    return results | {
        "counts": counts,
        "by_chance": parallel.by_chance,
        "held_out_errors": errors.held_out,
        "whole_row_errors": errors.own_row,
    }


def methods(
    methods: str,
    pca: PrincipalComponents,
    standardize: bool,
    threshold: float,
    counts: dict[str, int],
    parallel: ParallelAnalysis,
    errors: ReconstructionErrors,
) -> str:
    kept = {rule: count or "none" for rule, count in counts.items()}
    size = ""
    if pca.imputation:
        size = (
            f"The simulated samples had {pca.imputation.effective_rows:,.0f} observations, the "
            "mean number with both values of a pair of variables."
        )
    average = "1" if standardize else "the mean variance of the variables"
    return paragraph(
        methods,
        f"Four rules for the number of components were compared. Explaining {threshold:g}% of the "
        f"variance required {kept['share']}. Kaiser’s rule (eigenvalues above {average}) retained "
        f"{kept['kaiser']}. {describe_parallel_analysis(parallel)} retained {kept['parallel']}.",
        "" if standardize else "The simulated variables had the observed standard deviations.",
        size,
        f"Cross-validation with {errors.folds} folds, which predicted each value of a held-out "
        "observation from its other values (the eigenvector method), retained "
        f"{kept['held_out']}. Observations were assigned to the folds in turn, in the order of "
        "their scores on the first component.",
    )


def exports(
    exports: list[ExportedTable], parallel: ParallelAnalysis, errors: ReconstructionErrors
) -> list[ExportedTable]:
    columns: Columns = [
        ("Components", np.arange(len(errors.held_out))),
        ("Cells", errors.held_out),
        ("Whole rows", errors.own_row),
    ]
    title = "Cross-validated squared error, relative to the error with no components"
    return [*exports, parallel_table(parallel), ExportedTable("held_out_errors", title, columns)]
