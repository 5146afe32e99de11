"""Each group's size, means and standard deviations."""

from dataclasses import replace
from math import floor, log10

import numpy as np

from ....engine import Manova
from ....engine.arrays import Floats
from ....engine.errors import counted
from ....engine.relations.estimates import CONFIDENCE
from ....engine.results import Effect
from ...core.formatting import format_decimal, format_significant, p_is
from ...core.graph import Variant, switch
from ...core.record import Results, named, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import names_axis, shortened
from ...plots.marks import Axis, Levels, Mark, Plot, Points, Rules, Segments, limits
from ...shared.multivariate.colouring import Colouring
from ...shared.multivariate.tables import name_cell
from .wording import model_note

TITLE = "Means"
LEAD = (
    "Compare the group means on each response. The plot uses the pooled within-group standard "
    "deviation (SD) as its unit."
)
_FORMULA = (
    r"d_{gj} = (\bar y_{gj} - \bar y_j) \,/ \sqrt{E_{jj} / \mathit{df}_E} \quad \pm\, "
    rf"t_{{{(1 + CONFIDENCE) / 2:g}}} \, \mathit{{SE}}"
)
_ADJUSTED_FORMULA = (
    r"d_{gj} = (\hat \mu_{gj} - \bar y_j) \,/ \sqrt{E_{jj} / \mathit{df}_E}, \qquad "
    r"\hat \mu_{gj} = \text{the adjusted mean}"
)
_FEW_GROUPS, _FEW_RESPONSES = 4, 3


def requirement(without_within: str) -> str:
    return without_within


def observed(manova: Manova, term: str) -> Results:
    counts, means = manova.group_means(term)
    labels, sds = manova.effects[term].labels, manova.group_sds(term)
    return {"labels": labels, "counts": counts, "means": means, "sds": sds}


@switch
def summary(is_adjusted: bool) -> Variant:
    return _adjusted if is_adjusted else observed


def _adjusted(manova: Manova, term: str, observed: Results) -> Results:
    """The means that the test compares, with the other terms taken out."""
    estimates = manova.mean_estimates(term)
    return observed | {
        "means": estimates.values,
        "standard_errors": estimates.standard_errors,
        "observed_means": observed["means"],
    }


def profiles(manova: Manova, term: str, is_adjusted: bool) -> Floats:
    return manova.profiles(term, adjusted=is_adjusted)


def view(
    profiles: Floats, is_adjusted: bool, profiles_plot: Plot, means_table: ResultTable, reading: str
) -> View:
    groups, responses = profiles.shape
    layout = '"profiles table" 1fr / 1.2fr 1fr'
    if responses > _FEW_RESPONSES or groups <= _FEW_GROUPS:
        layout = '"table" fit-content(40%) "profiles" 1fr / 1fr'
    formula = _ADJUSTED_FORMULA if is_adjusted else _FORMULA
    return View([profiles_plot], layout, reading, formula, [means_table])


def reading(
    manova: Manova, effect: Effect, summary: Results, profiles: Floats, adjustment_reading: str
) -> str:
    least, most, gaps = summary["counts"].min(), summary["counts"].max(), np.ptp(profiles, axis=0)
    sizes = (
        f"{counted(int(most), 'observation')} each"
        if least == most
        else f"{least:,} to {most:,} observations"
    )
    j = int(gaps.round(8).argmax())
    return paragraph(
        f"The group means differ most on {shortened(manova.names[j])}, by "
        f"{format_decimal(gaps[j])} within-group SDs (univariate ANOVA: "
        f"{p_is(effect.response_tests.p_values[j])}). The {len(profiles)} groups have {sizes}.",
        adjustment_reading,
    )


def profiles_plot(
    manova: Manova, term: str, is_adjusted: bool, profiles: Floats, colours: Colouring
) -> Plot:
    margins = manova.mean_estimates(term, adjusted=is_adjusted).margins / manova.error_sds
    at, lows, highs = np.arange(1, len(manova.names) + 1), profiles - margins, profiles + margins
    steps = np.linspace(-0.4, 0.4, len(profiles) + 2)[1:-1]
    size = float(np.interp(profiles.size, [12, 60], [11, 6]))
    marks: list[Mark] = [Levels(theme.GUIDE, at[1:] - 0.5), Rules(theme.GUIDE, 0)]
    for g, (role, step) in enumerate(zip(colours.roles, steps, strict=True)):
        marks += [
            Segments(replace(role, dash=()), lows[g], at + step, highs[g], at + step),
            Points(role, profiles[g], at + step, size, label=colours.labels[g]),
        ]
    x = Axis("Difference from the overall mean, in within-group SDs", *limits(lows, highs))
    means = "Adjusted means" if is_adjusted else "Group means"
    title = f"{means}, with {CONFIDENCE:.0%} confidence intervals"
    return Plot("profiles", title, x, names_axis(manova.names, 16), marks)


def means_table(
    manova: Manova, term: str, is_adjusted: bool, summary: Results, colours: Colouring
) -> ResultTable:
    title, spread, spreads = "Mean (SD)", "sd", summary["sds"]
    if is_adjusted:
        title, spread, spreads = "Adjusted mean (standard error)", "se", summary["standard_errors"]
    means, largest = summary["means"], np.fmax.reduce(spreads)
    rows = [
        [
            name_cell(label, 28, colours.roles[g].colour),
            Cell(f"{summary['counts'][g]:,}"),
            *(_cell(*each, spread) for each in zip(means[g], spreads[g], largest, strict=True)),
        ]
        for g, label in enumerate(summary["labels"])
    ]
    note = model_note(manova.model) if is_adjusted else f"N = {manova.rows.used:,}."
    header = ["Group", "n", *(shortened(name, 18) for name in manova.names)]
    return ResultTable(
        "table", title, header, rows, caption=f"{title} of each response, by {term}", note=note
    )


def _cell(mean: float, sd: float, largest_sd: float, spread: str) -> Cell:
    """A whole column has the decimal places that give its largest sd three digits."""
    exact = {"mean": float(mean), spread: float(sd)}
    if not 1e-4 < largest_sd < 1e9:
        return Cell(Abridged(f"{format_significant(mean, 4)} ({format_significant(sd)})", exact))
    places = max(2 - floor(log10(largest_sd)), 0)
    return Cell(Abridged(f"{format_decimal(mean, places)} ({format_decimal(sd, places)})", exact))


def results(results: Results, summary: Results) -> Results:
    return results | {"groups": summary}


def methods(methods: str, manova: Manova, term: str, is_adjusted: bool) -> str:
    spreads = "standard errors" if is_adjusted else "standard deviations (divisor n − 1)"
    return paragraph(
        methods,
        f"The means of the groups of {named([term])} were reported with their {spreads}. They "
        "were plotted as differences from the overall mean, in residual standard deviations, with "
        f"{CONFIDENCE:.0%} confidence intervals from Student’s t.",
        "These used each group’s own variance." if manova.is_robust else "",
    )
