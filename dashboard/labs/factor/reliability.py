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
    "Add up each factor’s items, with the reverse-keyed ones turned round: how much of the sum is "
    "signal?"
)
_FORMULA = (
    r"\alpha = \dfrac{m}{m - 1} \Big(1 - \dfrac{\sum_j s_j^2}{s_{\text{sum}}^2}\Big), \qquad "
    r"\omega = \dfrac{(\sum_j l_j)^2}{(\sum_j l_j)^2 + \sum_j \psi_j}"
)
_LAYOUT = '"scales items" fit-content(50%) "bars items" 1fr / 1fr 1.1fr'
_STACKED = '"scales bars" auto "items bars" 1fr / 1.1fr 1fr'
_MOST_STACKED, _USUAL_AIM = 15, 0.7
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
    reversal = "None needs reversing."
    if count := sum(int(scale.reversed.sum()) for scale in scales):
        reversal = (
            f"Items with a negative loading ({count} here) are reversed, so that each scale rises "
            "with its factor."
        )
    unassigned = picked(loadings.names, loadings.main_factors < 0)
    ordinal = "The ordinal values describe the traits behind the answers; α is for their sum."
    return paragraph(
        f"Each item joins the factor on which it loads most, if that is by {SALIENT} or more.",
        reversal,
        f"In no scale: {quoted(*unassigned)}." if unassigned else "",
        ordinal if is_ordinal else "",
    )


def _bars(scales: Scales, is_ordinal: bool) -> Plot:
    at, omega = np.arange(1, len(scales) + 1), "Ordinal omega" if is_ordinal else "Omega"
    alphas, omegas = np.array([[scale.alpha, scale.omega] for scale in scales]).T
    marks = [
        Bars(theme.ESTIMATE, at - 0.32, 0, at - 0.01, alphas, label="Alpha"),
        Bars(theme.group(1), at + 0.01, 0, at + 0.32, omegas, label=omega),
        Levels(theme.AUTOMATIC[1], _USUAL_AIM, label="Usual aim"),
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
    return ResultTable("scales", "The scales", header, rows, caption=caption)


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
    header = ["Item", "Scale", "Loading", "r with the rest", "α without it"]
    title = "The items; bold where a scale is better without"
    caption = "The items of each scale; bold where α is higher without the item"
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
        f"Each item joined the scale of the factor with its largest standardised {loading}, if "
        f"that was at least {SALIENT} in size, and items with a negative loading were reversed. "
        f"Cronbach’s α was computed from the {source}, and {alpha} correlations. {omega} came from "
        "one minimum-residual factor of those correlations, for scales of three items or more.",
    )
