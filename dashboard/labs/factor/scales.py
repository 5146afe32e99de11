"""Each factor's items added up, and how reliable that sum is."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine.errors import quoted
from ....engine.multivariate.loadings import SALIENT
from ....engine.multivariate.matrix import picked
from ...core.caching import cached_on
from ...core.formatting import format_decimal
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.abridged import Abridged
from ...plots.arranging import shortened
from ...plots.marks import Axis, Bars, Levels, Plot
from .core import ROTATED, FactorCore

_FORMULA = (
    r"\alpha = \dfrac{m}{m - 1} \Big(1 - \dfrac{\sum_j s_j^2}{s_{\text{sum}}^2}\Big), \qquad "
    r"\omega = \dfrac{(\sum_j l_j)^2}{(\sum_j l_j)^2 + \sum_j \psi_j}"
)
_LAYOUT = '"scales items" fit-content(50%) "bars items" 1fr / 1fr 1.1fr'
_SHORT = '"scales bars" auto "items bars" 1fr / 1.1fr 1fr'
_MOST_STACKED = 15
_USUAL_BAR = 0.7


@cached_on("result")
def scales_of(lab: FactorCore) -> tuple[engine.results.ScaleReliability, ...]:
    return engine.scales(lab.moments, lab.result)


def _draw(lab: FactorCore) -> View:
    scales, names = scales_of(lab), lab.result.names
    rows = [
        [
            Cell(f"F{k + 1}"),
            *(Cell(str(count)) for count in (len(scale.items), scale.reversed.sum())),
            *(
                Cell(format_decimal(v))
                for v in (scale.alpha, scale.standardised_alpha, scale.omega)
            ),
        ]
        for k, scale in enumerate(scales)
    ]
    is_ordinal = lab.moments.is_polychoric
    others = ["Ordinal α", "Ordinal ω"] if is_ordinal else ["Standardised α", "ω"]
    header = ["Factor", "Items", "Reversed", "α", *others]
    summary = ResultTable(
        "scales", "The scales", header, rows, caption="Reliability of each factor’s scale"
    )
    turned = sum(int(scale.reversed.sum()) for scale in scales)
    reading = (
        f"Each item joins the factor on which it loads most, if that is by {SALIENT} or more. "
    )
    reading += (
        f"Items with a negative loading ({turned} here) are reversed, so that each scale rises "
        "with its factor."
        if turned
        else "None needs reversing."
    )
    if homeless := picked(names, lab.result.main_factors < 0):
        reading += f" In no scale: {quoted(*homeless)}."
    if is_ordinal:
        reading += " The ordinal values describe the traits behind the answers; α is for their sum."
    layout = _SHORT if len(names) + len(scales) <= _MOST_STACKED else _LAYOUT
    plot = _bars(scales, "Ordinal omega" if is_ordinal else "Omega")
    return View([plot], layout, reading, _FORMULA, [summary, _items_sheet(lab)])


def _bars(scales: tuple[engine.results.ScaleReliability, ...], omega: str) -> Plot:
    at = np.arange(1, len(scales) + 1)
    alphas, omegas = np.array([[scale.alpha, scale.omega] for scale in scales]).T
    marks = [
        Bars(theme.ESTIMATE, at - 0.32, 0, at - 0.01, alphas, label="Alpha"),
        Bars(theme.group(1), at + 0.01, 0, at + 0.32, omegas, label=omega),
        Levels(theme.AUTOMATIC[1], _USUAL_BAR, label="Usual aim"),
    ]
    x = Axis(
        "Scale",
        0.4,
        len(at) + 0.6,
        ticks=tuple((k, f"F{k}") for k in range(1, len(at) + 1)),
        fixed=True,
    )
    return Plot(
        "bars", "Reliability of the scales", x, Axis("Reliability", 0, 1.03, fixed=True), marks
    )


def _items_sheet(lab: FactorCore) -> ResultTable:
    names, loadings = lab.result.names, lab.result.standardised.matrix
    rows = [
        [
            _item_cell(names[j], " (reversed)" * bool(scale.reversed[i])),
            Cell(f"F{k + 1}"),
            Cell(format_decimal(loadings[j, k])),
            Cell(format_decimal(scale.rest_correlations[i])),
            Cell(
                format_decimal(scale.alpha_without[i]),
                "strong" * bool(scale.alpha_without[i] > scale.alpha),
            ),
        ]
        for k, scale in enumerate(scales_of(lab))
        for i, j in enumerate(scale.items)
    ]
    header = ["Item", "Scale", "Loading", "r with the rest", "α without it"]
    title = "The items; bold where a scale is better without"
    caption = "The items of each scale; bold where α is higher without the item"
    return ResultTable("items", title, header, rows, caption=caption)


def _item_cell(name: str, remark: str) -> Cell:
    return Cell(Abridged(shortened(name, 26) + remark, name + remark), hint=name)


def _numbers(lab: FactorCore) -> Mapping[str, object]:
    names = np.array(lab.result.names, dtype=object)
    scales = [
        vars(scale) | {"items": names[scale.items], "reversed": names[scale.items[scale.reversed]]}
        for scale in scales_of(lab)
    ]
    return lab.model_numbers() | {"scales": scales}


VIEW = NamedView(
    "Reliability",
    "Add up each factor’s items, with the reverse-keyed ones turned round: how much of the sum is "
    "signal?",
    ROTATED,
    _draw,
    _numbers,
    FactorCore.model_notices,
)
