"""The scree, the loadings and the scores at a glance."""

import numpy as np

from ....engine.errors import listed
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_percent
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.arranging import points_at, scatter
from ...plots.marks import Axis, Bars, Labels, Plot, Points, Rules, limits
from ...shared.far_values import stretch
from ...shared.multivariate.plots import count_axis, cross
from .core import KEPT, PLANE, PcaCore
from .plots import SHOWN_TOGETHER, loadings_heatmap, shares_plot

_FORMULA = (
    r"Z = U D V^\top, \quad \hat Z_k = Z V_k V_k^\top, \quad "
    r"\text{share}_j = d_j^2 \,/ \textstyle\sum_l d_l^2"
)
_LAYOUT = '"scree loadings kept" 1fr "scores loadings kept" 1fr / 8.6fr 8.8fr 3.8fr'
_MOST_LISTED = 5


def _draw(lab: PcaCore) -> View:
    plots = [_scree(lab), loadings_heatmap(lab), shares_plot(lab, lost=False), _scores(lab)]
    return View(plots, _LAYOUT, _reading(lab), _FORMULA)


def _reading(lab: PcaCore) -> str:
    whole, kept = lab.decomposition, lab.result
    verb = "keeps" if kept.count == 1 else "keep"
    reading = f"{kept.count} of the {whole.count} components {verb} {format_percent(kept.share)} of the variance"
    if 1 < kept.count <= _MOST_LISTED:
        reading += f": {listed([format_percent(share) for share in whole.shares[: kept.count]])}"
    if kept.count == whole.count:
        return f"{reading}. Nothing is lost."
    worst = int(np.argmin(kept.column_shares))
    return (
        f"{reading}. {whole.names[worst]} is kept least well, at "
        f"{format_percent(kept.column_shares[worst])}. The next component would add "
        f"{format_percent(whole.shares[kept.count])}."
    )


def _scree(lab: PcaCore) -> Plot:
    whole, count = lab.decomposition, lab.result.count
    at, shares = np.arange(1, whole.count + 1), whole.shares
    labelled = shares[: whole.count if whole.count <= SHOWN_TOGETHER else 0]
    texts = [format_decimal(100 * share, 1) for share in labelled]
    marks = [
        Bars(theme.GUIDE, at[count:] - 0.4, 0, at[count:] + 0.4, shares[count:], label="Left out"),
        Bars(theme.ESTIMATE, at[:count] - 0.4, 0, at[:count] + 0.4, shares[:count], label="Kept"),
        Rules(theme.PROBE, count + 0.5),
        Labels(theme.NOTE, at[: len(texts)], labelled + shares[0] / 50, texts, "bottom"),
    ]
    x = count_axis("Component (tap to keep up to it)", whole.count)
    y = Axis("Share of variance", 0, 1.15 * shares[0], "percent")
    return Plot("scree", "Scree", x, y, marks, tap="components")


@cached_on("places", "far")
def _points(lab: PcaCore) -> Points:
    x, y = lab.places.T
    return scatter(x, y, lab.extents, far=lab.far)


def _scores(lab: PcaCore) -> Plot:
    pair, rows = np.array(lab.plane), _points(lab)
    x, y = (
        Axis(lab.label_of(k), *limits(stretch(extent, lab.far)))
        for extent, k in zip(lab.extents, pair, strict=True)
    )
    # A component that is not kept is flattened to zero: that is all that dropping it means.
    lost = pair.max() > lab.components
    flat = lab.places[lab.drawn] * (pair <= lab.components) if lost else []
    as_kept = points_at(theme.ESTIMATE, flat, rows.size, rows.opacity, "As kept" if lost else "")
    return Plot("scores", "Scores", x, y, [*cross(), rows, as_kept])


VIEW = NamedView(
    "Overview",
    "A few directions hold most of a table’s variance; see what each further one adds.",
    (*KEPT, *PLANE, "far"),
    _draw,
    PcaCore.kept_numbers,
    PcaCore.plane_notices,
)
