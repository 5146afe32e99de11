"""The eigenvectors of the smoother matrix, and the eigenvalue that shrinks each of them."""

from math import ceil

import numpy as np

from .... import engine
from ....engine import Fit, Sample, SmoothingSpline, Tunable
from ....engine.arrays import Floats
from ....engine.demos import Eigenbasis
from ...core.formatting import format_df, format_significant
from ...core.record import ExportedTable, Results, paragraph
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Bars, Line, Plot, joined
from ...shared.smoothers.pairs import Pairs

TITLE = "Shrinkage"
LEAD = (
    "The spline splits y into eigenvectors, from smooth to rough. It keeps the smooth ones and "
    "shrinks the rough ones."
)

_DRAWN = (1, 2, 3, 4, 6, 9, 13, 18, 25)
_MOST_POINTS = 320
_LAYOUT = '"fit vectors" 1fr "values vectors" 1fr / 1fr 1fr'
_FORMULA = (
    r"S = \displaystyle\sum_k \dfrac{1}{1 + \lambda d_k}\, \mathbf u_k \mathbf u_k^{\top} \qquad "
    r"\mathrm{df} = \sum_k \dfrac{1}{1 + \lambda d_k}"
)


def eigenbasis(smoother: SmoothingSpline, fitted_sample: Sample) -> Eigenbasis:
    return engine.eigenbasis(smoother, fitted_sample)


def eigenvalues(eigenbasis: Eigenbasis, tuned: Tunable) -> Floats:
    return eigenbasis.eigenvalues(tuned.value)


def vectors_plot(eigenbasis: Eigenbasis, eigenvalues: Floats, x_axis: Axis) -> Plot:
    drawn = [k for k in _DRAWN if k <= len(eigenvalues)]
    step = ceil(len(eigenbasis.x) / _MOST_POINTS)
    x, whole, shrunk = eigenbasis.x[::step], [], []
    for row, k in enumerate(drawn, start=1):
        wave = eigenbasis.vectors[k - 1, ::step]
        wave = 0.42 * wave / np.abs(wave).max()
        whole.append((x, row - wave))
        shrunk.append((x, row - eigenvalues[k - 1] * wave))
    marks = [
        Line(theme.GUIDE, *joined(whole), label="Original"),
        Line(theme.BASIS, *joined(shrunk), label="Multiplied by its eigenvalue"),
    ]
    ticks = tuple(enumerate(map(str, drawn), start=1))
    y = Axis("Eigenvector", len(drawn) + 0.5, 0.5, ticks=ticks, fixed=True)
    return Plot("vectors", "Selected eigenvectors", x_axis, y, marks)


def view(vectors_plot: Plot, fit_plot: Plot, fit: Fit, eigenvalues: Floats, link_note: str) -> View:
    at = np.arange(1, len(eigenvalues) + 1)
    bars = [Bars(theme.ESTIMATE, at - 0.4, 0, at + 0.4, eigenvalues)]
    x, y = Axis("Eigenvector", 0, len(at) + 1), Axis("Eigenvalue", 0, 1.05, fixed=True)
    reading = (
        f"Of the {len(at)} eigenvalues shown, {np.count_nonzero(eigenvalues > 0.5)} are above 0.5. "
        "The first two equal 1, so a constant and a straight line are never shrunk. All the "
        f"eigenvalues sum to the {format_df(fit.df)} degrees of freedom."
    )
    if eigenvalues.sum() < 0.99 * fit.df:
        reading += f" Those shown sum to {format_significant(eigenvalues.sum())}."
    plots = [
        fit_plot,
        Plot("values", "Eigenvalues: the fraction that is kept", x, y, bars),
        vectors_plot,
    ]
    return View(plots, _LAYOUT, reading, _FORMULA + link_note, main="values")


def results(results: Results, eigenbasis: Eigenbasis, eigenvalues: Floats) -> Results:
    return results | {"eigenvalues": eigenvalues, "eigenvector_roughness": eigenbasis.roughness}


def methods(methods: str, sample: Sample, eigenvalues: Floats) -> str:
    cells = len(sample.cells)
    pooled = f", with x grouped into {cells:,} bins" if cells < len(sample.values) else ""
    return paragraph(
        methods,
        f"The {len(eigenvalues)} smoothest eigenvectors of S (the Demmler-Reinsch basis) were "
        f"computed{pooled}. Each had the eigenvalue 1 / (1 + λ d), where d was its roughness.",
    )


def exports(
    exports: list[ExportedTable], pairs: Pairs, eigenbasis: Eigenbasis, eigenvalues: Floats
) -> list[ExportedTable]:
    values = [
        ("Eigenvector", np.arange(1, len(eigenvalues) + 1)),
        ("Eigenvalue", eigenvalues),
        ("Roughness d", eigenbasis.roughness),
    ]
    vectors = [pairs.x_column(eigenbasis.x)]
    vectors += [(f"Eigenvector {k}", each) for k, each in enumerate(eigenbasis.vectors, start=1)]
    return [
        *exports,
        ExportedTable("eigenvalues", "Eigenvalues of the smoother matrix", values),
        ExportedTable("eigenvectors", "Eigenvectors, each with a mean square of 1", vectors),
    ]
