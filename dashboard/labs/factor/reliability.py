"""Each factor's items added up to a scale, and how reliable that scale is."""

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import Loadings, Moments
from ....engine.errors import quoted
from ....engine.multivariate.loadings import SALIENT
from ....engine.multivariate.matrix import picked
from ....engine.results import ScaleReliability
from ...core.formatting import format_decimal
from ...core.record import Results, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import shortened
from ...plots.marks import Axis, Bars, Levels, Plot
from ...shared.multivariate.tables import bold_if

TITLE = "Reliability"
LEAD = (
    "Each factor’s items are added up to form a scale. Cronbach’s α and McDonald’s ω estimate its "
    "reliability."
)
_FORMULA = (
    r"\alpha = \dfrac{m}{m - 1} \Big(1 - \dfrac{\sum_j s_j^2}{s_{\text{sum}}^2}\Big), \qquad "
    r"\omega = \dfrac{(\sum_j l_j)^2}{(\sum_j l_j)^2 + \sum_j \psi_j}"
)
_LAYOUT = '"scales items" fit-content(50%) "bars items" 1fr / 1fr 1.1fr'
_STACKED = '"scales bars" auto "items bars" 1fr / 1.1fr 1fr'
_MOST_STACKED, _ACCEPTABLE, _NOTABLE_GAP = 15, 0.7, 0.15
Scales = tuple[ScaleReliability, ...]


def scales(moments: Moments, loadings: Loadings) -> Scales:
    return engine.scales(moments, loadings)


def view(scales: Scales, loadings: Loadings, moments: Moments) -> View:
    is_ordinal = moments.is_polychoric
    layout = _STACKED if len(loadings.names) + len(scales) <= _MOST_STACKED else _LAYOUT
    shown = [_scales_table(scales, is_ordinal), _items_table(scales, loadings.standardised)]
    reading = _reading(scales, loadings, is_ordinal)
    return View([_bars(scales, is_ordinal)], layout, reading, _FORMULA, shown)


def _reading(scales: Scales, loadings: Loadings, is_ordinal: bool) -> str:
    alphas = sorted(scale.alpha for scale in scales if not np.isnan(scale.alpha))
    finding = "No scale has the two items that Cronbach’s α needs."
    if alphas:
        low, high = format_decimal(alphas[0]), format_decimal(alphas[-1])
        values = f"is {low}" if low == high else f"ranges from {low} to {high}"
        finding = f"Cronbach’s α {values}. A common minimum for a scale is {_ACCEPTABLE}."
    if not is_ordinal and any(s.standardised_alpha - s.alpha > _NOTABLE_GAP for s in scales):
        finding += " Unequal item variances lower α here, so compare the standardised α."
    reversal = ""
    if count := sum(int(scale.reversed.sum()) for scale in scales):
        reversal = f"Items with a negative loading ({count} here) are reverse-scored."
    unassigned = picked(loadings.names, loadings.main_factors < 0)
    ordinal = "The ordinal α and ω refer to the continuous variables assumed behind the answers."
    return paragraph(
        finding,
        f"Each item belongs to the factor with its largest loading, if that is at least {SALIENT} "
        "in size.",
        reversal,
        f"No scale includes {quoted(*unassigned)}." if unassigned else "",
        ordinal if is_ordinal else "",
    )


def _bars(scales: Scales, is_ordinal: bool) -> Plot:
    at, omega = np.arange(1, len(scales) + 1), "Ordinal ω" if is_ordinal else "McDonald’s ω"
    alphas, omegas = np.array([[scale.alpha, scale.omega] for scale in scales]).T
    marks = [
        Bars(theme.ESTIMATE, at - 0.32, 0, at - 0.01, alphas, label="Cronbach’s α"),
        Bars(theme.group(1), at + 0.01, 0, at + 0.32, omegas, label=omega),
        Levels(theme.AUTOMATIC[1], _ACCEPTABLE, label="Acceptable"),
    ]
    x = Axis(
        "Scale", 0.4, len(at) + 0.6, ticks=tuple((k, f"F{k}") for k in at.tolist()), fixed=True
    )
    y = Axis("Reliability", 0, 1.03, fixed=True)
    return Plot("bars", "Reliability of the scales", x, y, marks)


def _scales_table(scales: Scales, is_ordinal: bool) -> ResultTable:
    rows = [
        [
            *map(Cell, (f"F{k + 1}", str(len(each.items)), str(each.reversed.sum()))),
            *(Cell(format_decimal(v)) for v in (each.alpha, each.standardised_alpha, each.omega)),
        ]
        for k, each in enumerate(scales)
    ]
    others = ["Ordinal α", "Ordinal ω"] if is_ordinal else ["Standardised α", "ω"]
    header = ["Factor", "Items", "Reversed", "α", *others]
    caption = "Reliability of each factor’s scale"
    return ResultTable("scales", "Scale statistics", header, rows, caption=caption)


def _items_table(scales: Scales, loadings: Loadings) -> ResultTable:
    rows = [
        [
            _item_cell(loadings.names[j], " (reversed)" if scale.reversed[i] else ""),
            Cell(f"F{k + 1}"),
            Cell(format_decimal(loadings.matrix[j, k])),
            Cell(format_decimal(scale.rest_correlations[i])),
            bold_if(scale.alpha_without[i] > scale.alpha, format_decimal(scale.alpha_without[i])),
        ]
        for k, scale in enumerate(scales)
        for i, j in enumerate(scale.items)
    ]
    header = ["Item", "Scale", "Loading", "Item-rest r", "α if deleted"]
    title = "Item statistics (bold if deleting the item raises α)"
    caption = "Item statistics of each scale (bold if deleting the item raises α)"
    return ResultTable("items", title, header, rows, caption=caption)


def _item_cell(name: str, remark: str) -> Cell:
    return Cell(Abridged(shortened(name, 26) + remark, name + remark), hint=name)


def results(results: Results, scales: Scales, loadings: Loadings) -> Results:
    names = np.array(loadings.names, dtype=object)
    by_name = [
        vars(scale) | {"items": names[scale.items], "reversed": names[scale.items[scale.reversed]]}
        for scale in scales
    ]
    return results | {"scales": by_name}


def methods(methods: str, table: Table, moments: Moments, is_oblique: bool) -> str:
    alpha, omega = "standardised α from the", "McDonald’s ω total"
    if moments.is_polychoric:
        alpha, omega = "ordinal α from the polychoric", "Ordinal ω"
    loading = "pattern coefficient" if is_oblique else "loading"
    source = "matrix as given" if table.is_matrix else "covariances"
    return paragraph(
        methods,
        "Each item was assigned to the scale of the factor with its largest standardised "
        f"{loading}, if that was at least {SALIENT} in size. Items with a negative loading were "
        f"reverse-scored. Cronbach’s α was computed from the {source}, and {alpha} correlations. "
        f"{omega} was computed from a one-factor minimum residual model of those correlations, "
        "for scales of three items or more.",
    )
