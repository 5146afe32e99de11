"""The smoother's eigenvectors, ever more wavy, and the share of each that it keeps."""

from collections.abc import Mapping
from math import ceil

import numpy as np

from .... import engine
from ...core.caching import cached_on
from ...core.formatting import format_df, format_significant
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Bars, Line, Plot, joined
from .core import SmoothingSplineCore

_DRAWN = (1, 2, 3, 4, 6, 9, 13, 18, 25)
_MOST_POINTS = 320
_FORMULA = (
    r"S = \displaystyle\sum_k \dfrac{1}{1 + \lambda d_k}\, \mathbf u_k \mathbf u_k^{\top} \qquad "
    r"\mathrm{df} = \sum_k \dfrac{1}{1 + \lambda d_k}"
)


@cached_on("fitted_sample", "base")
def eigenbasis_of(lab: SmoothingSplineCore) -> engine.demos.Eigenbasis:
    return engine.eigenbasis(lab.base, lab.fitted_sample)


def _draw(lab: SmoothingSplineCore) -> View:
    basis = eigenbasis_of(lab)
    kept, numbers = basis.eigenvalues(lab.tuned.value), np.arange(len(basis.roughness)) + 1
    bars = [Bars(theme.ESTIMATE, numbers - 0.4, 0, numbers + 0.4, kept)]
    drawn, step = [k for k in _DRAWN if k <= len(kept)], ceil(len(basis.x) / _MOST_POINTS)
    x, waves = basis.x[::step], [basis.vectors[k - 1, ::step] for k in drawn]
    waves = [0.42 * wave / np.abs(wave).max() for wave in waves]
    whole = joined([(x, row - wave) for row, wave in enumerate(waves, 1)])
    shrunk = joined(
        [
            (x, row - kept[k - 1] * wave)
            for row, (k, wave) in enumerate(zip(drawn, waves, strict=True), 1)
        ]
    )
    marks = [
        Line(theme.GUIDE, *whole, label="Whole"),
        Line(theme.BASIS, *shrunk, label="Shrunk"),
    ]
    rows = Axis(
        "Eigenvector", len(drawn) + 0.5, 0.5, ticks=tuple(enumerate(map(str, drawn), 1)), fixed=True
    )
    plots = [
        lab.banded_plot(),
        Plot(
            "values",
            "Eigenvalues",
            Axis("Eigenvector", 0, len(kept) + 1),
            Axis("Share kept", 0, 1.05, fixed=True),
            bars,
        ),
        Plot("vectors", "Eigenvectors", lab.x_axis(), rows, marks),
    ]
    reading = (
        f"The constant and the line are kept whole, and {np.count_nonzero(kept > 0.5)} waves in "
        "all "
        f"keep over half their size. The shares of all the waves add up to the "
        f"{format_df(lab.result.df)} degrees of freedom; these {len(kept)} give "
        f"{format_significant(kept.sum())}."
    )
    return View(plots, '"fit vectors" 1fr "values vectors" 1fr / 1fr 1fr', reading, _FORMULA)


def _numbers(lab: SmoothingSplineCore) -> Mapping[str, object]:
    basis = eigenbasis_of(lab)
    return {
        "eigenvalues": basis.eigenvalues(lab.tuned.value),
        "eigenvector_roughness": basis.roughness,
    }


VIEW = NamedView(
    "Eigen",
    "The spline splits y into waves, keeps the slow ones and shrinks the fast; λ moves the cut.",
    (),
    _draw,
    _numbers,
)
