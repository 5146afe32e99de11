"""What makes the two plotted components, and how well they represent each variable and point."""

from collections.abc import Sequence

import numpy as np

from ....datasets import Table
from ....engine import PrincipalComponents
from ....engine.arrays import Floats, Indices, Mask
from ....engine.results import RowsUsed
from ...core.formatting import format_decimal, format_percent
from ...core.record import ExportedTable, Results, RowValues, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import MOST_NAMES, names_axis, shortened
from ...plots.marks import Axis, Plot, Rules, from_zero
from ...shared.multivariate.plots import row_bars
from ...shared.multivariate.record import by_column, numbered
from ...shared.multivariate.rows_table import row_names
from ...shared.multivariate.tables import bold_if, name_cell
from .plane import Plane

TITLE = "Contributions"
LEAD = (
    "Contributions show which variables and observations make a component. cos² shows how well the "
    "components represent them."
)
_FORMULA = (
    r"\mathrm{Ctr}_{jk} = v_{jk}^2, \qquad \mathrm{Ctr}_{ik} = s_{ik}^2 \,/ \textstyle\sum_i "
    r"s_{ik}^2, \qquad \cos^2_{ik} = s_{ik}^2 \,/\, \lVert z_i \rVert^2"
)
_LAYOUT = '"bars variables" 1fr "bars observations" 1fr / 1fr 1.15fr'
_MOST_LISTED = 60


def last(plane: Plane) -> int:
    """The number of components for which the observations have results."""
    return max(plane)


def row_contributions(pca: PrincipalComponents, last: int) -> Floats:
    return pca.row_contributions(last)


def row_cos2(pca: PrincipalComponents, last: int) -> Floats:
    return pca.row_cos2(last)


def plane_shares(pca: PrincipalComponents, axes: list[int]) -> Floats:
    """Each plotted component's proportion of the variance that the two have together."""
    return np.asarray(pca.variances[axes] / (pca.variances[axes].sum() or 1))


def parts(pca: PrincipalComponents, axes: list[int], plane_shares: Floats) -> Floats:
    """Each variable's contribution to the plane, through each of the two components."""
    return pca.contributions[:, axes] * plane_shares


def ranked(parts: Floats) -> Indices:
    return np.argsort(-parts.sum(axis=1).round(10), kind="stable")


def ranked_rows(row_contributions: Floats, axes: list[int], plane_shares: Floats) -> Indices:
    """The observations with the largest contributions to the plane come first."""
    return np.argsort(-np.nan_to_num(row_contributions[:, axes]) @ plane_shares, kind="stable")


def view(bars: Plot, variables: ResultTable, observations: ResultTable, reading: str) -> View:
    return View([bars], _LAYOUT, reading, _FORMULA, [variables, observations])


def bars(
    pca: PrincipalComponents, parts: Floats, ranked: Indices, axis_names: Sequence[str]
) -> Plot:
    shown = ranked[:MOST_NAMES]
    first, both = parts[shown].cumsum(axis=1).T
    marks = [
        row_bars(theme.ESTIMATE, 0, first, f"Through {axis_names[0]}"),
        row_bars(theme.PART, first, both, f"Through {axis_names[1]}"),
        Rules(theme.TRUTH, 1 / len(pca.names), label="Average"),
    ]
    x = Axis(f"Contribution to {axis_names[0]} and {axis_names[1]}", *from_zero(both), "percent")
    title = "Contributions of the variables"
    if len(shown) < len(ranked):
        title = f"The {len(shown)} largest contributions of the variables"
    return Plot("bars", title, x, names_axis([pca.names[j] for j in shown]), marks)


def _cells(contributions: Floats, cos2: Floats, average: float) -> list[Cell]:
    return [
        *(
            Cell("–") if np.isnan(share) else bold_if(share > average, format_percent(share))
            for share in contributions
        ),
        *(Cell(format_decimal(share)) for share in (*cos2, cos2.sum())),
    ]


def header(axis_names: Sequence[str]) -> list[str]:
    return [*(f"{what} {name}" for what in ("Ctr", "cos²") for name in axis_names), "cos² both"]


def table_note(note: str) -> str:
    return paragraph(
        note,
        "Ctr is the contribution to a component’s variance, and is in bold if it is above average. "
        "cos² is the quality of representation.",
    )


def variables(
    pca: PrincipalComponents, ranked: Indices, axes: list[int], header: list[str], table_note: str
) -> ResultTable:
    contributions, cos2 = pca.contributions[:, axes], pca.cos2[:, axes]
    rows = [
        [name_cell(pca.names[j]), *_cells(contributions[j], cos2[j], 1 / len(ranked))]
        for j in ranked
    ]
    title, caption = (
        "Variables: contributions (Ctr) and cos²",
        "Contributions and cos² of the variables",
    )
    return ResultTable(
        "variables", title, ["Variable", *header], rows, caption=caption, note=table_note
    )


def listed_rows(ranked_rows: Indices, picked: Mask, is_active: Mask) -> Indices:
    """The selected observations, then the supplementary ones, and then the rest."""
    kinds = picked, ~picked & ~is_active, ~picked & is_active
    return np.concatenate([ranked_rows[kind[ranked_rows]][:_MOST_LISTED] for kind in kinds])[
        :_MOST_LISTED
    ]


def observations(
    table: Table,
    pca: PrincipalComponents,
    listed_rows: Indices,
    picked: Mask,
    row_contributions: Floats,
    row_cos2: Floats,
    axes: list[int],
    header: list[str],
    table_note: str,
) -> ResultTable:
    rows, average = [], 1 / pca.n
    for i, name in zip(listed_rows, row_names(table, pca.rows, listed_rows), strict=True):
        first = Cell(shortened(name), "picked" if picked[i] else "", name)
        rows.append([first, *_cells(row_contributions[i, axes], row_cos2[i, axes], average)])
    title = "Observations, largest contribution first"
    if picked.any() or not pca.is_active.all():
        title = f"Observations, {'selected' if picked.any() else 'supplementary'} first"
    some = f"{len(rows)} of the " if len(rows) < len(picked) else "the "
    caption = f"Contributions and cos² of {some}{title.lower()}"
    return ResultTable(
        "observations", title, ["Row", *header], rows, caption=caption, note=table_note
    )


def reading(
    table: Table,
    rows: RowsUsed,
    pca: PrincipalComponents,
    row_contributions: Floats,
    axes: list[int],
    axis_names: Sequence[str],
) -> str:
    first, second = (
        f"{shortened(pca.names[int(shares.argmax())])} contributes most to {name} "
        f"({format_percent(shares.max())})"
        for name, shares in zip(axis_names, pca.contributions[:, axes].T, strict=True)
    )
    shares, quality = np.nan_to_num(row_contributions[:, axes]), pca.cos2[:, axes].sum(axis=1)
    i, k = divmod(int(shares.argmax()), 2)
    [name], worst = row_names(table, rows, np.array([i])), int(quality.argmin())
    return (
        f"{first}, and {second}. The most influential observation is "
        f"{shortened(name) if table.naming else f'row {name}'}, with "
        f"{format_percent(shares[i, k])} of {axis_names[k]}. The two components represent "
        f"{shortened(pca.names[worst])} least well (cos² = {format_decimal(quality[worst])})."
    )


def results(
    results: Results,
    pca: PrincipalComponents,
    last: int,
    row_contributions: Floats,
    row_cos2: Floats,
) -> Results:
    return results | {
        "contributions": pca.contributions,
        "cos2": pca.cos2,
        "scores": pca.scores[:, :last],
        "row_contributions": row_contributions,
        "row_cos2": row_cos2,
    }


def methods(methods: str) -> str:
    return paragraph(
        methods,
        "A variable’s contribution to a component was the square of its entry in the eigenvector, "
        "and its cos² was its squared loading. An observation’s contribution was its squared score "
        "as a proportion of all squared scores, and its cos² was its squared score as a proportion "
        "of its squared distance from the mean.",
    )


def exports(
    exports: list[ExportedTable], pca: PrincipalComponents, note: str
) -> list[ExportedTable]:
    columns = numbered("Contribution to PC{}", pca.contributions)
    columns += numbered("cos² on PC{}", pca.cos2)
    title = "Contributions and cos² of the variables, for every component"
    return [*exports, by_column("contributions", title, pca.names, columns, note)]


def exported_row_values(
    exported_row_values: RowValues, row_contributions: Floats, row_cos2: Floats
) -> RowValues:
    return (
        exported_row_values
        | dict(numbered("Contribution to PC{}", row_contributions))
        | dict(numbered("cos² on PC{}", row_cos2))
    )
