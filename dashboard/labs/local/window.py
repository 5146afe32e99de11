"""The fit at the probe: its window, the rows' say in it, and the local polynomial."""

import numpy as np

from ....engine.results import LocalWindow
from ....engine.smoothers.local_smoother import LocalSmoother
from ...core.caching import cached_on
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.arranging import drawn_rows
from ...plots.marks import Bubbles, Line, Points, Rules
from ...shared.smoothers.lab import BANDED
from ...shared.smoothers.plots import kernel_plot, probe_marks, probe_reading
from .core import LocalCore

_MOST_BUBBLES = 300
_FIT = r"\min_p \sum_i w_i (y_i - p(x_i))^2 \qquad "
_FORMULAS = {
    "loess": _FIT + r"w_i = (1 - |x_i - x|^3 / d^3)_+^3, \quad d = \text{half the window}",
    "kernel": _FIT + r"w_i = K((x_i - x) / h)",
    "knn": r"\hat f(x) = \text{the mean } y \text{ of the } k \text{ rows nearest to } x",
}


@cached_on("result", "probe")
def _window(lab: LocalCore) -> LocalWindow:
    assert isinstance(smoother := lab.result.smoother, LocalSmoother)
    return smoother.window(lab.result.y, lab.probe)


def _draw(lab: LocalCore) -> View:
    window, pairs = _window(lab), lab.pairs
    rows = drawn_rows(pairs.sample.n)
    assert isinstance(smoother := lab.result.smoother, LocalSmoother)
    closeness = window.relative_weights(pairs.sample.x[rows]) * smoother.trust[rows]
    near = np.flatnonzero(closeness > 0.01)
    rows, closeness = rows[near], closeness[near]
    largest = 15 if len(rows) < 100 else 11
    thinned = slice(None, None, len(rows) // _MOST_BUBBLES + 1)
    rows, sizes = rows[thinned], largest * np.sqrt(closeness[thinned])
    under = [
        Rules(theme.KNOT, window.x[[0, -1]], label="Window"),
        Bubbles(theme.PROBE, pairs.sample.x[rows], lab.drawn_response[rows], sizes),
    ]
    local_fit = lab.model.distribution.mean(window.polynomial)
    over = [Line(theme.LOCAL_FIT, window.x, local_fit, label="Local fit"), *probe_marks(lab)]
    if lab.shows_a_move:
        over.append(Points(theme.PICKED, pairs.sample.x[lab.moved_row], lab.moved_to, size=11))
    return View(
        [lab.banded_plot(under=under, over=over, tap="probe"), kernel_plot(lab)],
        '"fit" 8fr "kernel" 5fr / 1fr',
        f"{lab.fit_reading()} {probe_reading(lab)} {lab.model_reading()}",
        _FORMULAS[lab.method],
    )


VIEW = NamedView(
    "Fit",
    "Each point of the curve comes from its own small fit, in which the nearest rows count most.",
    ("probe", "brush", *BANDED),
    _draw,
)
