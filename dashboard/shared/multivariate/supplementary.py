"""Supplementary variables, which PCA and CCA relate to their axes but do not fit.

A view that lists this module gives the stages `found`, `plot`, `axes` and `axis_names`.
"""

from collections.abc import Sequence

import numpy as np

from .... import engine
from ....datasets import Table
from ....datasets.variables import is_bookkeeping
from ....engine import Notice
from ....engine.arrays import Floats
from ....engine.results import Categories, SupplementaryVariables
from ...core.column_settings import PredictorNames
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.record import Columns, ExportedTable, Results, describe_dates, named, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots.arranging import shortened
from ...plots.marks import Plot
from .record import by_column
from .tables import bold_if, name_cell

_R_FORMULA = r"r_{jk} = \operatorname{cor}(x_j, s_k)"
_V_FORMULA = r"v\text{-test} = \bar s_g \Big/ \sqrt{\tfrac{\sigma^2}{n_g}\, \tfrac{n - n_g}{n - 1}}"
_MOST_AT_FIRST, _MOST_CATEGORICAL_AT_FIRST, _CRITICAL = 6, 2, 1.96


def unused_columns(table: Table, columns: Sequence[str] | None) -> tuple[str, ...]:
    """A few columns that the analysis does not use. Row numbers and dates are not among them."""
    numeric = [
        name
        for name, column in table.columns.items()
        if column.levels > 1 and not (column.is_counter or column.is_date)
    ]
    taken = {*(columns or ()), *table.derived}
    texts, numbers = (
        [name for name in names if name not in taken and not is_bookkeeping(name)]
        for names in (table.text_groups, numeric)
    )
    return (*texts[:_MOST_CATEGORICAL_AT_FIRST], *numbers)[:_MOST_AT_FIRST]


class SupplementaryNames(PredictorNames):
    is_carried = False


SETTINGS = {
    "supplementary": SupplementaryNames(
        "Supplementary variables",
        "Variables that are related to the result, but do not affect it. If you tick a variable "
        "that is being analysed, it leaves the analysis.",
        first=unused_columns,
    )
}


def categorical_names(
    table: Table, supplementary: Sequence[str], colour: str, has_groups: bool
) -> list[str]:
    """The columns of text, and the column whose groups colour the points."""
    texts = [name for name in supplementary if name in table.text_groups]
    return list(dict.fromkeys([colour, *texts])) if has_groups else texts


def further_columns(
    table: Table, supplementary: Sequence[str], columns: Sequence[str], categorical_names: list[str]
) -> dict[str, Floats | Categories]:
    """The supplementary variables, as categories or as numbers."""
    further: dict[str, Floats | Categories] = {}
    for name in categorical_names:
        further[name] = engine.categories(table.groups(name).codes, table.groups(name).labels)
    for name in supplementary:
        if name not in [*columns, *categorical_names]:
            further[name] = table.column(name).values
    return further


def centroid_places(found: SupplementaryVariables, axes: list[int]) -> tuple[Floats, list[str]]:
    """Where each category lies on the plot, and its name. An unclear name gains its variable's."""
    every = [label for each in found.categorical.values() for label in each.labels]
    names = [
        f"{shortened(name, 12)} {label}" if every.count(label) > 1 or len(label) < 2 else label
        for name, each in found.categorical.items()
        for label in each.labels
    ]
    places = [each.means[:, axes] for each in found.categorical.values()]
    return np.vstack([np.empty((0, 2)), *places]), names


def has_cos2() -> bool:
    """Squared cosines add up over the axes only if those are uncorrelated."""
    return True


def numeric_table(
    found: SupplementaryVariables,
    axes: list[int],
    axis_names: Sequence[str],
    has_cos2: bool,
    note: str,
) -> ResultTable:
    header = ["Variable", "n", *axis_names, *(["cos²"] if has_cos2 else [])]
    rows = [
        [name_cell(name), Cell(f"{count:,}"), *(Cell(format_decimal(v)) for v in (*r, r @ r))]
        for name, count, r in zip(
            found.names, found.counts, found.correlations[:, axes], strict=True
        )
    ]
    rows = [row[: len(header)] for row in rows]
    caption = "Correlations of the supplementary variables with the scores"
    note = paragraph(note, "cos² is the sum of the two squared correlations." if has_cos2 else "")
    return ResultTable(
        "numeric", "Correlations with the scores", header, rows, caption=caption, note=note
    )


def categories_table(
    found: SupplementaryVariables,
    axes: list[int],
    axis_names: Sequence[str],
    has_cos2: bool,
    note: str,
) -> ResultTable:
    first, second = axis_names
    header = ["Category", "n", first, "v-test", second, "v-test", *(["cos²"] if has_cos2 else [])]
    rows = []
    for name, each in found.categorical.items():
        shares = [Cell(f"η² {format_decimal(share)}") for share in each.eta_squared[axes]]
        blank, title = Cell(""), Cell(shortened(name), "strong", name)
        rows.append([title, blank, shares[0], blank, shares[1], blank, blank])
        for k, label in enumerate(each.labels):
            row = [name_cell(label), Cell(f"{each.counts[k]:,}")]
            for mean, v in zip(each.means[k, axes], each.v_tests[k, axes], strict=True):
                text = format_decimal(mean) if abs(mean) < 1e4 else format_significant(mean)
                row += [Cell(text), bold_if(abs(v) > _CRITICAL, format_decimal(v, 1))]
            rows.append([*row, Cell(format_decimal(each.cos2[k, axes].sum()))])
    note = paragraph(
        note,
        "A v-test is a category’s mean in standard errors from the overall mean. Values beyond "
        f"±{_CRITICAL} are in bold (p < .05, not corrected for multiple tests). η² is the "
        "proportion of the scores’ variance that lies between the categories.",
    )
    rows, caption = (
        [row[: len(header)] for row in rows],
        "Mean scores of the supplementary categories",
    )
    return ResultTable("categories", "Mean scores", header, rows, caption=caption, note=note)


def view(
    plot: Plot, numeric_table: ResultTable, categories_table: ResultTable, reading: str
) -> View:
    tables = [table for table in (numeric_table, categories_table) if table.rows]
    heights = ["fit-content(45%)", "1fr"][2 - len(tables) :]
    rows = [f'"{plot.name} {t.name}" {height}' for t, height in zip(tables, heights, strict=True)]
    layout = f"{' '.join(rows)} / 1.15fr 1fr" if rows else f'"{plot.name}" 1fr / 1fr'
    formula = _V_FORMULA if categories_table.rows else _R_FORMULA
    return View([plot], layout, reading, formula, tables)


def reading(found: SupplementaryVariables, axes: list[int], axis_names: Sequence[str]) -> str:
    sentences = []
    r = found.correlations[:, axes]
    if np.isfinite(r).any():
        j, k = divmod(int(np.nanargmax(np.abs(r))), 2)
        sentences.append(
            f"The strongest correlation is that of {shortened(found.names[j], 40)} with "
            f"{axis_names[k]} (r = {format_decimal(r[j, k])})."
        )
    shares = np.array([each.eta_squared[axes] for each in found.categorical.values()])
    if np.isfinite(shares).any():
        j, k = divmod(int(np.nanargmax(shares)), 2)
        sentences.append(
            f"The categories of {shortened(list(found.categorical)[j], 40)} explain "
            f"{format_percent(shares[j, k])} of the variance of {axis_names[k]} (η²). A v-test "
            f"beyond ±{_CRITICAL} means that a category’s mean differs from the overall mean."
        )
    return paragraph(
        *(sentences or ["Tick a supplementary variable to see how it relates to the two axes."]),
        "To make observations supplementary, drag a box around them.",
    )


def notices(
    notices: list[Notice], selection_offer: list[Notice], supplementary: Sequence[str] | None
) -> list[Notice]:
    """A column that is drawn as a supplementary variable is not reported as left out."""
    shown = set(supplementary or ())
    kept = (n for n in notices if n.code != "not_variables" or not shown.issuperset(n.columns))
    return [*kept, *selection_offer]


def results(results: Results, found: SupplementaryVariables, has_cos2: bool) -> Results:
    cos2 = ["cos2"] if has_cos2 else []
    of_numbers = "names", "counts", "correlations", *cos2
    of_categories = "labels", "counts", "means", "v_tests", "eta_squared", *cos2
    return results | {
        "supplementary": {field: getattr(found, field) for field in of_numbers},
        "categories": {
            name: {field: getattr(each, field) for field in of_categories}
            for name, each in found.categorical.items()
        },
    }


def methods(methods: str, table: Table, found: SupplementaryVariables) -> str:
    numeric = (
        f"The scores were correlated with {named(found.names)}, which took no part in the fit. "
        "Each correlation used the active observations that had a value."
    )
    categorical = (
        f"The categories of {named(list(found.categorical))} were placed at their mean scores. "
        "Each mean was compared with the overall mean by a v-test, which used the standard error "
        "of a sample drawn without replacement."
    )
    return paragraph(
        methods,
        numeric if found.names else "",
        describe_dates(table, found.names),
        categorical if found.categorical else "",
    )


def exports(
    exports: list[ExportedTable],
    found: SupplementaryVariables,
    axes: list[int],
    axis_names: Sequence[str],
    note: str,
) -> list[ExportedTable]:
    if not found.categorical:
        return exports
    shares = np.array([each.eta_squared[axes] for each in found.categorical.values()])
    columns: Columns = [(f"η² on {n}", each) for n, each in zip(axis_names, shares.T, strict=True)]
    title = "The proportion of the scores’ variance that lies between the categories"
    return [*exports, by_column("eta_squared", title, list(found.categorical), columns, note)]
