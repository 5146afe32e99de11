"""Each factor's items averaged to a scale, and how reliable that scale is."""

from dataclasses import replace

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import Loadings, Moments, Notice
from ....engine.arrays import Floats
from ....engine.errors import listed, quoted
from ....engine.multivariate.loadings import SALIENT
from ....engine.multivariate.matrix import picked
from ....engine.results import FactorScores, ScaleReliability, ScoringKeys
from ...core.formatting import format_decimal
from ...core.record import Columns, ExportedTable, Results, RowValues, paragraph
from ...core.view import Cell, ColumnEditor, ResultTable, View
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import cut_apart, names_axis
from ...plots.marks import Axis, Bars, Plot, Rules
from ...shared.multivariate.record import by_column
from ...shared.multivariate.tables import bold_if, name_cell
from .naming import Titles
from .tables import by_factor, score_columns

TITLE = "Reliability"
LEAD = (
    "Each factor’s items are averaged to form a scale. Cronbach’s α and McDonald’s ω estimate its "
    "reliability."
)
_FORMULA = (
    r"\alpha = \dfrac{m}{m - 1} \Big(1 - \dfrac{\sum_j s_j^2}{s_{\text{sum}}^2}\Big), \qquad "
    r"\omega = \dfrac{(\sum_j l_j)^2}{(\sum_j l_j)^2 + \sum_j \psi_j}"
)
_LAYOUT = '"scales items" fit-content(50%) "bars items" 1fr / 1fr 1.4fr'
_STACKED = '"scales bars" auto "items bars" 1fr / 1.4fr 1fr'
_MOST_STACKED, _ACCEPTABLE, _NOTABLE_GAP = 15, 0.7, 0.15
_LONGEST_SCALE, _LONGEST_IN_A_MENU = 26, 9
Scales = tuple[ScaleReliability, ...]


def scales(moments: Moments, loadings: Loadings, scoring_keys: ScoringKeys) -> Scales:
    return engine.scales(moments, loadings, scoring_keys)


def scale_correlations(moments: Moments, scoring_keys: ScoringKeys) -> Floats:
    return engine.scale_correlations(moments, scoring_keys)


def scale_scores(observations: Floats, moments: Moments, scoring_keys: ScoringKeys) -> Floats:
    return engine.scale_scores(observations, moments, scoring_keys)


def view(
    scales: Scales,
    factor_names: Titles,
    moments: Moments,
    scales_table: ResultTable,
    items_table: ResultTable,
    reading: str,
) -> View:
    layout = _STACKED if len(moments.names) + len(scales) <= _MOST_STACKED else _LAYOUT
    bars = _bars(scales, factor_names, moments.is_polychoric)
    return View([bars], layout, reading, _FORMULA, [scales_table, items_table])


def reading(scales: Scales, scoring_keys: ScoringKeys, moments: Moments) -> str:
    alphas = sorted(scale.alpha for scale in scales if not np.isnan(scale.alpha))
    finding, is_ordinal = (
        "No scale has the two items that Cronbach’s α needs.",
        moments.is_polychoric,
    )
    if alphas:
        low, high = format_decimal(alphas[0]), format_decimal(alphas[-1])
        values = f"is {low}" if low == high else f"ranges from {low} to {high}"
        finding = f"Cronbach’s α {values}. A common minimum for a scale is {_ACCEPTABLE}."
    if not is_ordinal and any(s.standardised_alpha - s.alpha > _NOTABLE_GAP for s in scales):
        finding += " Unequal item variances lower α here, so compare the standardised α."
    reversal = ""
    if count := sum(int(scale.reversed.sum()) for scale in scales):
        reversal = f"Items with a negative loading ({count} here) are reverse-scored."
    each = "Each item"
    if scoring_keys.changed:
        each, reversal = "Apart from your changes, each item", ""
    unassigned = picked(moments.names, np.abs(scoring_keys.matrix).sum(axis=1) == 0)
    ordinal = "The ordinal α and ω refer to the continuous variables assumed behind the answers."
    return paragraph(
        finding,
        f"{each} belongs to the factor with its largest loading, if that is at least {SALIENT} "
        "in size.",
        reversal,
        f"No scale includes {quoted(*unassigned)}." if unassigned else "",
        ordinal if is_ordinal else "",
    )


def notices(notices: list[Notice], scales: Scales, moments: Moments) -> list[Notice]:
    against = tuple(
        moments.names[j] for each in scales for j in each.items[each.rest_correlations < 0]
    )
    if not against:
        return notices
    message = (
        f"The corrected item-total correlation is negative for {quoted(*against)}. Such an item "
        "lowers α, so check whether it should be reversed or taken out."
    )
    return [Notice("negative_item_total", message, against), *notices]


def _bars(scales: Scales, factor_names: Titles, is_ordinal: bool) -> Plot:
    at, omega = np.arange(1, len(scales) + 1), "Ordinal ω" if is_ordinal else "McDonald’s ω"
    alphas, omegas = np.array([[scale.alpha, scale.omega] for scale in scales]).T
    marks = [
        Bars(theme.ESTIMATE, 0, at - 0.32, alphas, at - 0.01, label="Cronbach’s α"),
        Bars(theme.group(1), 0, at + 0.01, omegas, at + 0.32, label=omega),
        Rules(theme.AUTOMATIC[1], _ACCEPTABLE, label="Acceptable"),
    ]
    x, y = Axis("Reliability", 0, 1.03, fixed=True), names_axis(factor_names)
    return Plot("bars", "Reliability of the scales", x, y, marks)


def scales_table(
    scales: Scales, factor_names: Titles, moments: Moments, table_note: str
) -> ResultTable:
    rows = [
        [
            name_cell(name, _LONGEST_SCALE),
            *map(Cell, (str(len(each.items)), str(each.reversed.sum()))),
            *(Cell(format_decimal(v)) for v in (each.alpha, each.standardised_alpha, each.omega)),
        ]
        for name, each in zip(factor_names, scales, strict=True)
    ]
    others = ["Ordinal α", "Ordinal ω"] if moments.is_polychoric else ["Standardised α", "ω"]
    header = ["Scale", "Items", "Reversed", "α", *others]
    caption = "Reliability of each factor’s scale"
    note = f"{table_note} The coefficients are Cronbach’s α and McDonald’s ω total."
    return ResultTable("scales", "Scale statistics", header, rows, caption=caption, note=note)


def items_table(
    scales: Scales,
    scoring_keys: ScoringKeys,
    loadings: Loadings,
    factor_names: Titles,
    table_note: str,
) -> ResultTable:
    """The rows stay in the order of the loadings, so that an edit does not move them."""
    titles, standardised = cut_apart(factor_names, _LONGEST_IN_A_MENU), loadings.standardised.matrix
    places = {
        j: (k, i) for k, scale in enumerate(scales) for i, j in enumerate(scale.items.tolist())
    }
    order, rows = loadings.order.tolist(), []
    for j in order:
        cells = [Cell("None"), Cell(""), Cell(""), Cell(""), Cell("")]
        if j in places:
            k, i = places[j]
            without = scales[k].alpha_without[i]
            cells = [
                Cell(Abridged(titles[k], factor_names[k])),
                Cell("Yes" if scales[k].reversed[i] else "No"),
                Cell(format_decimal(standardised[j, k])),
                Cell(format_decimal(scales[k].rest_correlations[i])),
                bold_if(without > scales[k].alpha, format_decimal(without)),
            ]
        rows.append([name_cell(loadings.names[j], 26), *cells])

    items = [loadings.names[j] for j in order]
    chosen = [str(places[j][0]) if j in places else "" for j in order]
    options = [*((str(k), name) for k, name in enumerate(factor_names)), ("", "None")]
    ticks = {-1: "true", 1: "false", 0: None}
    is_reversed = [ticks[scoring_keys.matrix[j].sum()] for j in order]
    return ResultTable(
        "items",
        "Item statistics (bold if deleting the item raises α)",
        ["Item", "Scale", "Reversed", "Loading", "Corrected item-total r", "α if deleted"],
        rows,
        caption="Item statistics of each scale",
        note=(
            f"{table_note} The corrected item-total r is the correlation of an item, after any "
            "reversal, with the sum of the other items of its scale. A value is in bold if "
            "deleting the item raises Cronbach’s α."
        ),
        editors=[
            ColumnEditor(1, "keys", "move", items, chosen, options),
            ColumnEditor(2, "keys", "reverse", items, is_reversed),
        ],
    )


def results(
    results: Results,
    scales: Scales,
    scale_correlations: Floats,
    loadings: Loadings,
    factor_names: Titles,
) -> Results:
    variables = np.array(loadings.names, dtype=object)
    by_name = [
        {"name": name}
        | vars(scale)
        | {"items": variables[scale.items], "reversed": variables[scale.items[scale.reversed]]}
        for name, scale in zip(factor_names, scales, strict=True)
    ]
    return results | {"scales": by_name, "scale_correlations": scale_correlations}


def alpha_methods(scales: Scales, factor_names: Titles) -> str:
    """An analysis of the scale scores quotes these methods, and its readers need the α too."""
    alphas = [
        f"{format_decimal(scale.alpha)} for “{name}” ({len(scale.items)} items)"
        for name, scale in zip(factor_names, scales, strict=True)
        if len(scale.items) > 1
    ]
    return f"The scales had an α of {listed(alphas)}." if alphas else ""


def methods(
    methods: str,
    table: Table,
    moments: Moments,
    is_oblique: bool,
    keys_methods: str,
    alpha_methods: str,
) -> str:
    alpha, omega = "standardised α from the", "McDonald’s ω total"
    if moments.is_polychoric:
        alpha, omega = "ordinal α from the polychoric", "Ordinal ω"
    loading = "pattern coefficient" if is_oblique else "loading"
    source = "matrix as given" if table.is_matrix else "covariances"
    scored = (
        "A scale score was the mean of the answered items, if at least half were answered. A "
        "reversed answer was subtracted from the sum of the lowest and the highest answer to the "
        "scale’s items."
    )
    return paragraph(
        methods,
        "Each item was assigned to the scale of the factor with its largest standardised "
        f"{loading}, if that was at least {SALIENT} in size. Items with a negative loading were "
        "reverse-scored.",
        keys_methods,
        "" if table.is_matrix else scored,
        f"Cronbach’s α was computed from the {source}, and {alpha} correlations. "
        f"{omega} was computed from a one-factor minimum residual model of those correlations, "
        "for scales of three items or more.",
        alpha_methods,
    )


def exports(
    exports: list[ExportedTable],
    scales: Scales,
    scale_correlations: Floats,
    scoring_keys: ScoringKeys,
    factor_names: Titles,
    moments: Moments,
    sample_note: str,
    scale_scores: Floats | None = None,
) -> list[ExportedTable]:
    columns: Columns = [("Scale", list(factor_names))]
    if scale_scores is not None:
        scores = np.ma.masked_invalid(scale_scores)
        columns += [
            ("n", scores.count(axis=0)),
            ("Mean", scores.mean(axis=0).filled(np.nan)),
            ("SD", scores.std(axis=0, ddof=1).filled(np.nan)),
        ]
    low, high = np.transpose([scale.alpha_interval for scale in scales])
    columns += [("α", [scale.alpha for scale in scales]), ("Lower α", low), ("Upper α", high)]
    columns += by_factor(factor_names, scale_correlations, "r with ")
    note = (
        f"{sample_note} The 95% confidence interval of Cronbach’s α is Feldt’s. The correlations "
        "of the scales were computed from the covariances of their items."
    )
    summary = ExportedTable(
        "scale_summary", "Descriptive statistics and correlations of the scales", columns, note
    )
    keys = by_column(
        "scoring_keys", "Scoring keys", moments.names, by_factor(factor_names, scoring_keys.matrix)
    )
    key = "An item of a scale has 1, a reverse-scored item has −1, and any other variable has 0."
    return [summary, replace(keys, note=f"{sample_note} {key}"), *exports]


def row_values(factor_names: Titles, scale_scores: Floats | None = None) -> RowValues:
    """A scale has the name of its factor. A table that holds a matrix has no rows to score."""
    if scale_scores is None:
        return {}
    return {
        f"Scale {name}" if name == f"F{k + 1}" else name: scale_scores[:, k]
        for k, name in enumerate(factor_names)
        if not np.isnan(scale_scores[:, k]).all()
    }


def exported_row_values(
    exported_row_values: RowValues,
    factor_names: Titles,
    regression_scores: FactorScores | None = None,
) -> RowValues:
    """Only the scales are sent to the table, but the exported rows have the factor scores too."""
    if regression_scores is None:
        return exported_row_values
    return exported_row_values | score_columns(factor_names, regression_scores.values, "regression")
