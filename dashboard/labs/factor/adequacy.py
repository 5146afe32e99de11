"""Before the fit: is there anything to factor, and how much?"""

from collections.abc import Mapping, Sequence

import numpy as np

from .... import engine
from ....engine import Notice
from ...core.caching import cached_on
from ...core.formatting import chi_square_is, format_decimal
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Axis, Bars, Levels, Plot
from ...shared.multivariate.plots import matrix_plot, names_across
from ...shared.multivariate.scree import scree_plot
from .core import FactorCore

_FORMULA = (
    r"\mathrm{KMO} = \dfrac{\sum_{i \ne j} r_{ij}^2}{\sum_{i \ne j} r_{ij}^2 + \sum_{i \ne j} "
    r"\mathrm{partial}_{ij}^2}, \qquad \chi^2 = -\big(n - 1 - \tfrac{2p + 5}{6}\big) \log\det R"
)
_TOO_LOW = 0.5
_GRADES = ((0.8, "good"), (0.7, "fair"), (0.6, "mediocre"), (_TOO_LOW, "poor"), (0, "too low"))


@cached_on("moments")
def measures_of(lab: FactorCore) -> engine.results.Adequacy | str:
    """Or why there are none. The correlations and their eigenvalues are still worth seeing."""
    try:
        return engine.adequacy(lab.moments.as_numbers())
    except engine.Refusal as refusal:
        return str(refusal)


def _draw(lab: FactorCore) -> View:
    moments, measures = lab.moments, measures_of(lab)
    title = "Polychoric correlations" if moments.is_polychoric else "Correlations"
    plots = [
        matrix_plot("matrix", title, moments.correlation, moments.names, room=64),
        scree_plot(lab.parallel, 1, lab.factors, "factors"),
    ]
    found = lab.count_said() + lab.choice_said()
    if isinstance(measures, str):
        return View(plots, '"matrix scree" 1fr / 1fr 1fr', f"{found} {measures}", _FORMULA)
    grade = next(word for least, word in _GRADES if round(measures.kmo, 2) >= least)
    lowest = int(measures.item_kmos.round(8).argmin())
    reading = (
        f"KMO is {format_decimal(measures.kmo)}, which is {grade}; {shortened(moments.names[lowest])} has "
        f"the lowest, {format_decimal(measures.item_kmos[lowest])}. "
    )
    if test := measures.sphericity:
        reading += f"Bartlett’s test that nothing correlates: {chi_square_is(test)}. "
    if moments.is_polychoric:
        reading += "Both use the Pearson correlations. "
    layout = '"matrix scree" 1fr "matrix kmo" 1fr / 1fr 1fr'
    return View([*plots, _kmo_plot(measures, moments.names)], layout, reading + found, _FORMULA)


def _kmo_plot(measures: engine.results.Adequacy, names: Sequence[str]) -> Plot:
    at, kmos = np.arange(1, len(names) + 1), measures.item_kmos
    low = kmos.round(2) < _TOO_LOW
    marks = [
        Bars(theme.ESTIMATE, at[~low] - 0.36, 0, at[~low] + 0.36, kmos[~low]),
        Bars(theme.LOST, at[low] - 0.36, 0, at[low] + 0.36, kmos[low]),
        Levels(theme.TRUTH, measures.kmo, label="Overall"),
        Levels(theme.AUTOMATIC[0], _TOO_LOW, label="Too low"),
    ]
    y = Axis("KMO", 0, 1.03, fixed=True)
    return Plot("kmo", "Sampling adequacy", names_across(names, 26, 56), y, marks)


def _numbers(lab: FactorCore) -> Mapping[str, object]:
    moments, measures = lab.moments, measures_of(lab)
    numbers: dict[str, object] = {
        "columns": moments.names,
        "matrix": lab.analysed,
        "factors": lab.factors,
        "correlations": moments.correlation,
        "n": moments.n,
        "parallel": vars(lab.parallel) | {"factors": lab.parallel.count},
    }
    if isinstance(measures, str):
        return numbers | {"kmo": None, "item_kmos": None, "bartlett": None, "why_no_kmo": measures}
    test = measures.sphericity and measures.sphericity.as_dict()
    return numbers | {"kmo": measures.kmo, "item_kmos": measures.item_kmos, "bartlett": test}


def _notices(lab: FactorCore) -> Sequence[Notice]:
    return [*lab.moments.notices, *lab.ratings_notice()]


VIEW = NamedView(
    "Before the fit",
    "Factors need blocks of columns that correlate, and eigenvalues that chance would not give.",
    (),
    _draw,
    _numbers,
    _notices,
)
