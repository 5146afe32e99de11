"""The table that goes in a paper."""

from collections.abc import Callable, Iterable

import numpy as np

from ....engine import Loadings
from ....engine.arrays import Floats
from ....engine.errors import counted
from ....engine.multivariate.loadings import SALIENT
from ...core.formatting import (
    chi_square_is,
    format_decimal,
    format_percent,
)
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...shared.multivariate.rotations import MOST_IN_FULL, correlations_sheet
from .core import ROTATED, FactorCore
from .plots import keyed_names, loadings_plot

_STRONG, _SHORT_TABLE = 0.5, 13
_STACKED = '"table loadings" auto "phi loadings" 1fr'
_BESIDE = '"table loadings" 1fr "table phi" fit-content(45%)'
_ORTHOGONAL = (
    r"R \approx L L^\top + \Psi, \qquad h_j^2 = \textstyle\sum_k l_{jk}^2, \qquad u_j^2 = 1 - h_j^2"
)
_OBLIQUE = (
    r"R \approx L \Phi L^\top + \Psi, \qquad \text{structure} = L \Phi, \qquad h_j^2 = (L \Phi "
    r"L^\top)_{jj}"
)


def _draw(lab: FactorCore) -> View:
    loadings, fit = lab.result, lab.model.fit
    reading = (
        f"{lab.described()}: {counted(loadings.factors, 'factor')} "
        f"{'holds' if loadings.factors == 1 else 'hold'} {format_percent(loadings.common_share)} of the "
        f"variance. {lab.count_said()}"
    )
    if fit and fit.test.df:
        reading += f" {chi_square_is(fit.test)}; RMSEA {format_decimal(fit.rmsea, 3)}."
    reading += lab.choice_said()
    is_short = len(loadings.names) + loadings.factors <= _SHORT_TABLE
    is_wide = loadings.factors > MOST_IN_FULL
    room = 1.1 if is_short or not lab.is_oblique else 2 if is_wide else 1.4
    plots, sheets = [loadings_plot(lab, room)], [_sheet(lab)]
    longest = min(max(map(len, loadings.names)), 30)
    # Past four factors the table outgrows half the page, until its wide form shortens the cells.
    crowding = np.clip(0.18 * (loadings.factors - 4), 0, 0.45)
    share = 0.55 + loadings.factors / 9 + longest / 60 + crowding
    widths = f"{np.clip(share, 1, 2.6):.2f}fr 1fr"
    if not lab.is_oblique:
        return View(plots, f'"table loadings" 1fr / {widths}', reading, _ORTHOGONAL, sheets)
    sheets.append(correlations_sheet(loadings, "F", "Factor correlations"))
    layout = _STACKED if is_short else _BESIDE
    return View(plots, f"{layout} / {widths}", reading, _OBLIQUE, sheets)


def _sheet(lab: FactorCore) -> ResultTable:
    loadings, is_structure = lab.result, lab.is_oblique and lab.coefficients == "structure"
    is_wide = loadings.factors > MOST_IN_FULL
    spell: Callable[[float], str] = (
        figure if lab.matrix == "covariance" else coefficient if is_wide else decimal
    )
    values, sizes = (_shown(each, is_structure) for each in (loadings, loadings.standardised))
    heywood = {name for n in lab.model.notices if n.code == "heywood_case" for name in n.columns}
    ends = np.column_stack([loadings.communalities, loadings.uniquenesses, loadings.complexities])
    # A turn by hand keeps the order that it started from, so that rows do not jump.
    order, names = lab.base.order if lab.sort else range(len(values)), loadings.names
    keys = keyed_names(lab, 30)
    rows = [
        [
            Cell(keys[j], hint=names[j]),
            *(Cell(spell(v), _tone(size)) for v, size in zip(values[j], sizes[j], strict=True)),
            *(Cell(spell(part), "flagged" * (names[j] in heywood)) for part in ends[j, :2]),
            Cell(format_decimal(ends[j, 2], 1)),
        ]
        for j in order
    ]

    def total(title: str, parts: Iterable[float], spelling: Callable[[float], str]) -> list[Cell]:
        return [
            Cell(title),
            *(Cell(spelling(part)) for part in (*parts, sum(parts))),
            Cell(""),
            Cell(""),
        ]

    footer = [
        total("Sum of squares", loadings.sums_of_squares, spell),
        total("Of all variance", loadings.shares_of_total, percent),
        total("Of the common", loadings.shares_of_common, percent),
    ]
    factors = [f"F{k + 1}" for k in range(loadings.factors)]
    kind = lab.coefficients.capitalize() if lab.is_oblique else "Loadings"
    last = ["h²", "u²", "Compl."] if is_wide else ["Common", "Unique", "Complexity"]
    header = ["Column", *factors, *last]
    caption = f"{kind} of {counted(loadings.factors, 'factor')}. {lab.described()}"
    return ResultTable("table", f"{kind} by column", header, rows, footer, caption=caption)


def _shown(loadings: Loadings, is_structure: bool) -> Floats:
    return loadings.structure if is_structure else loadings.matrix


def _tone(standardised: float) -> str:
    return "strong" if abs(standardised) >= _STRONG else "faint" * bool(abs(standardised) < SALIENT)


VIEW = NamedView(
    "Loadings",
    "A few hidden factors stand behind the correlations. The table says which columns measure "
    "which.",
    (*ROTATED, "coefficients", "sort"),
    _draw,
    FactorCore.model_numbers,
    FactorCore.model_notices,
)
