"""Bootstrap confidence intervals for the loadings and for the correlations of the factors."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from .... import engine
from ....datasets import BUNDLED, SIMULATIONS, Table
from ....engine import FactorModel, Loadings, Notice, Refusal
from ....engine.arrays import Floats, Indices
from ....engine.errors import counted, listed
from ....engine.factors.bootstrap import CONFIDENCE
from ....engine.multivariate.loadings import SALIENT
from ....engine.results import Intervals, LoadingIntervals, ResampledFactors
from ...core.formatting import format_decimal
from ...core.graph import as_literal
from ...core.record import Columns, ExportedTable, Results, paragraph
from ...core.settings import Count
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import cut_apart, names_axis, shortened
from ...plots.marks import Axis, Mark, Plot, Points, Rules, Segments, limits
from ...shared.multivariate.tables import bold_if, name_cell
from .naming import Titles

TITLE = "Bootstrap"
LEAD = "Repeating the analysis on resamples of the data shows how precise each loading is."
_FEWEST, _MOST_MILLISECONDS = 50, 10_000
SETTINGS = {
    "resamples": Count(
        "Resamples",
        "The number of bootstrap samples. Use 1,000 for a paper, so that the ends of the intervals "
        "depend less on the seed.",
        _FEWEST,
        1000,
        default=200,
    ),
    "resample_seed": Count(
        "Seed for the resamples",
        "The seed that draws the resamples. The same seed always gives the same intervals.",
        0,
        100,
        default=0,
        section="more",
    ),
}
_FORMULA = r"\text{interval} = \big[\, l^*_{(2.5\%)},\ l^*_{(97.5\%)} \,\big]"
_LAYOUT = '"intervals table" 1fr / 1fr 1.1fr'
_WITH_CORRELATIONS = '"intervals table" 1fr "intervals phi" fit-content(35%) / 1fr 1.1fr'
_HEADINGS = ["SE", f"Lower, {CONFIDENCE:.0%}", f"Upper, {CONFIDENCE:.0%}"]
_RARELY_RECOVERED, _LONGEST_FACTOR, _MOST_COLOURS = 0.9, 18, len(theme.GROUP_COLOURS)


def requirement(table: Table) -> str:
    return (
        "“Bootstrap” needs the individual observations, but this table is a correlation or "
        "covariance matrix."
        if table.is_matrix
        else ""
    )


@as_literal
def resample_count(resamples: int, model: FactorModel, data: str) -> int:
    """Anyone can send a link to an example, so its work is limited. A user's file has no limit."""
    most = int(_MOST_MILLISECONDS / _milliseconds_each(model)) // 10 * 10
    if resamples <= most or data not in (*BUNDLED, *SIMULATIONS):
        return resamples
    fewer = f"at most {most:,} resamples, " if most >= _FEWEST else ""
    raise Refusal(
        f"With these settings, {resamples:,} resamples would take too long for an example table. "
        f"Choose {fewer}fewer factors or fewer variables. Your own files have no such limit."
    )


def _milliseconds_each(model: FactorModel) -> float:
    """Roughly what one resample costs: its correlations, its extraction and its rotation."""
    variables, factors = len(model.names), model.loadings.factors
    correlations = model.rows.used * variables / 17_000
    if model.moments.is_polychoric:
        correlations += variables**2 / 25
    extraction = model.passes * variables / (20 if model.method == "ml" else 200)
    return 1 + correlations + extraction + factors**2 / 10


def resampled(
    observations: Floats, model: FactorModel, resample_count: int, resample_seed: int
) -> ResampledFactors:
    return engine.resample_factors(observations, model, resample_count, resample_seed)


def intervals(
    resampled: ResampledFactors, loadings: Loadings, rotation: str, kaiser: bool
) -> LoadingIntervals:
    return engine.loading_intervals(resampled, loadings, rotation, kaiser=kaiser)


def bootstrap_note(table_note: str, intervals: LoadingIntervals) -> str:
    return (
        f"{table_note} The standard errors (SE) and the {CONFIDENCE:.0%} percentile intervals are "
        f"from {intervals.used:,} bootstrap samples."
    )


def view(
    intervals: LoadingIntervals,
    loadings: Loadings,
    factor_names: Titles,
    bootstrap_note: str,
    reading: str,
) -> View:
    titles = [
        Abridged(*pair)
        for pair in zip(cut_apart(factor_names, _LONGEST_FACTOR), factor_names, strict=True)
    ]
    plot = _plot(intervals.loadings, loadings, titles)
    layout, shown = _LAYOUT, [_loadings_table(intervals.loadings, loadings, titles, bootstrap_note)]
    if loadings.oblique is not None:
        layout = _WITH_CORRELATIONS
        shown.append(_correlations_table(intervals.correlations, titles, bootstrap_note))
    return View([plot], layout, reading, _FORMULA, shown)


def _main_entries(loadings: Loadings) -> tuple[Indices, Indices]:
    """Return the row and the column of each variable's largest loading, sorted by factor."""
    return loadings.order, np.abs(loadings.standardised.matrix).argmax(axis=1)[loadings.order]


def reading(intervals: LoadingIntervals, loadings: Loadings) -> str:
    found, main = intervals.loadings, _main_entries(loadings)
    widths = (found.upper - found.lower)[main]
    clear = int(((found.lower[main] > SALIENT) | (found.upper[main] < -SALIENT)).sum())
    widest = shortened(loadings.names[main[0][widths.round(8).argmax()]])
    return (
        f"For {clear} of the {len(widths)} variables, the whole {CONFIDENCE:.0%} confidence "
        f"interval of the largest loading is above {SALIENT} in size. The median width of these "
        f"intervals is {format_decimal(float(np.median(widths)))}, and “{widest}” has the widest "
        f"({format_decimal(widths.max())}). They come from {intervals.used:,} resamples."
    )


def _plot(found: Intervals, loadings: Loadings, titles: Sequence[str]) -> Plot:
    rows, factors = _main_entries(loadings)
    at, size = np.arange(1, len(rows) + 1), float(np.interp(len(rows), [12, 40], [9, 6]))
    marks: list[Mark] = [Rules(theme.GUIDE, 0)]
    if loadings.factors > 1:
        second = rows, np.argsort(np.abs(found.estimates[rows]), axis=1, kind="stable")[:, -2]
        marks += [
            Segments(theme.GUIDE, found.lower[second], at + 0.2, found.upper[second], at + 0.2),
            Points(theme.DATA, found.estimates[second], at + 0.2, size - 3, label="Second largest"),
        ]
    # Beyond the last colour, the table alone tells the factors apart.
    is_coloured = loadings.factors <= _MOST_COLOURS
    for k, title in enumerate(titles if is_coloured else ["Largest"]):
        own = factors == k if is_coloured else factors >= 0
        entries, line = (rows[own], factors[own]), replace(theme.group(k), dash=())
        marks += [
            Segments(line, found.lower[entries], at[own], found.upper[entries], at[own]),
            Points(theme.group(k), found.estimates[entries], at[own], size, label=title),
        ]
    x = Axis("Standardised loading", *limits(found.lower, found.upper, 0, 1))
    y = names_axis([loadings.names[j] for j in rows])
    return Plot("intervals", f"Loadings with {CONFIDENCE:.0%} confidence intervals", x, y, marks)


def _cells(found: Intervals, j: int, k: int) -> list[Cell]:
    excludes_zero = found.lower[j, k] > 0 or found.upper[j, k] < 0
    return [
        bold_if(excludes_zero, format_decimal(found.estimates[j, k])),
        *(Cell(format_decimal(each[j, k])) for each in (found.errors, found.lower, found.upper)),
    ]


def _loadings_table(
    found: Intervals, loadings: Loadings, titles: Sequence[str], note: str
) -> ResultTable:
    """Each variable's largest loading, and any other that is salient."""
    rows = [
        [name_cell(loadings.names[j]), Cell(titles[k]), *_cells(found, j, k)]
        for j, main in zip(*_main_entries(loadings), strict=True)
        for k in np.argsort(-np.abs(found.estimates[j]), kind="stable")
        if k == main or abs(found.estimates[j, k]) >= SALIENT
    ]
    shown = (
        f"The table has each variable’s largest standardised loading, and any other of {SALIENT} "
        "or more in size. A loading is in bold if its interval excludes zero."
    )
    return ResultTable(
        "table",
        "Main loadings (bold if the interval excludes zero)",
        ["Variable", "Factor", "Loading", *_HEADINGS],
        rows,
        caption="Factor loadings, with bootstrap confidence intervals",
        note=f"{note} {shown}",
    )


def _correlations_table(found: Intervals, titles: Sequence[str], note: str) -> ResultTable:
    rows = [
        [Cell(titles[j]), Cell(titles[k]), *_cells(found, j, k)]
        for j, k in combinations(range(len(titles)), 2)
    ]
    return ResultTable(
        "phi",
        "Factor correlations",
        ["Factor", "With", "r", *_HEADINGS],
        rows,
        caption="Factor correlations, with bootstrap confidence intervals",
        note=f"{note} A correlation is in bold if its interval excludes zero.",
    )


def notices(
    notices: list[Notice], intervals: LoadingIntervals, factor_names: Titles
) -> list[Notice]:
    found = []
    shares = dict(zip(factor_names, intervals.recovered, strict=True))
    if rare := [
        f"“{name}” {share:.0%} of the time"
        for name, share in shares.items()
        if share < _RARELY_RECOVERED
    ]:
        message = (
            f"The solution is unstable: the resamples found {listed(rare)}. Do not rely on the "
            "intervals of such a factor. Try fewer factors, or collect more observations."
        )
        found.append(Notice("unstable_factor", message))
    if failed := intervals.drawn - intervals.used:
        message = (
            f"The intervals leave out {counted(failed, 'resample')} that could not be analysed, "
            "so they may be too narrow."
        )
        found.append(Notice("failed_resamples", message))
    return [*found, *notices]


def results(results: Results, intervals: LoadingIntervals) -> Results:
    return results | {
        "bootstrap": {
            "resamples": intervals.used,
            "loadings": vars(intervals.loadings),
            "factor_correlations": vars(intervals.correlations),
            "recovered": intervals.recovered,
        }
    }


def methods(
    methods: str, intervals: LoadingIntervals, resample_seed: int, is_manual: bool, can_rotate: bool
) -> str:
    matched = (
        "The correlations, the extraction and the rotation were repeated in each sample, and its "
        "factors were matched in order and sign to the reported ones by Tucker’s congruence."
    )
    if is_manual:
        matched = (
            "The correlations and the extraction were repeated in each sample, and its loadings "
            "were matched to the reported ones by an orthogonal Procrustes rotation."
        )
    if not can_rotate:
        matched = "The correlations and the extraction were repeated in each sample."
    failed = intervals.drawn - intervals.used
    return paragraph(
        methods,
        f"The {CONFIDENCE:.0%} confidence intervals of the standardised loadings were percentile "
        f"intervals from {intervals.drawn:,} bootstrap samples of the observations (seed "
        f"{resample_seed}).",
        matched,
        f"The intervals left out {counted(failed, 'sample')} that could not be analysed."
        if failed
        else "",
    )


def exports(
    exports: list[ExportedTable],
    intervals: LoadingIntervals,
    loadings: Loadings,
    factor_names: Titles,
    bootstrap_note: str,
) -> list[ExportedTable]:
    found = intervals.loadings
    numbers = (found.estimates, found.errors, found.lower, found.upper)
    columns: Columns = [
        ("Variable", [name for name in loadings.names for _ in factor_names]),
        ("Factor", list(factor_names) * len(loadings.names)),
        *zip(["Loading", *_HEADINGS], map(np.ravel, numbers), strict=True),
    ]
    title = "All loadings, standardised, with bootstrap confidence intervals"
    return [ExportedTable("loading_intervals", title, columns, bootstrap_note), *exports]
