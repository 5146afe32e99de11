"""Kernel PCA beside plain PCA, on the table. `shapes.py` does the same on simulated shapes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import KernelSample, Notice, PrincipalComponents
from ....engine.arrays import Floats, Indices
from ....engine.components.kernel_pca import MOST_ROWS
from ....engine.errors import counted
from ....engine.results import KernelEmbedding
from ...core.formatting import format_percent
from ...core.graph import Variant, switch
from ...core.record import Columns, ExportedTable, Results, RowValues, paragraph
from ...core.settings import Amount, Choice, Count
from ...core.view import View
from ...plots.marks import Plot, Points
from ...shared.multivariate.colouring import Colouring
from ...shared.multivariate.record import numbered
from .plots import bulk_axes
from .stages import EXAMPLE

TITLE = "Kernel PCA"
LEAD = "Ordinary PCA finds only linear patterns. Kernel PCA can also find curved ones."
SETTINGS = {
    "shape": Choice(
        "Example",
        "Choose a simulated curved shape, or the variables of the current table.",
        {"rings": "Rings", "roll": "Swiss roll", "table": "Current table"},
        default=None,
        follows=["data"],
        refits=True,
        first=lambda data: "rings" if data == EXAMPLE else "table",
    ),
    "kernel": Choice(
        "Kernel",
        "The Gaussian kernel uses straight-line distances. The geodesic kernel uses the shortest "
        "path through neighbouring points, as Isomap does.",
        {"gaussian": "Gaussian", "geodesic": "Geodesic"},
        default=None,
        follows=["shape"],
        refits=True,
        first=lambda shape: "geodesic" if shape == "roll" else "gaussian",
    ),
    "width": Amount(
        "Kernel width",
        "The standard deviation of the Gaussian kernel, as a multiple of the median distance "
        "between observations.",
        0.05,
        5,
        log=True,
        default=0.35,
    ),
    "neighbors": Count(
        "Neighbours",
        "The number of nearest neighbours to which each observation is linked.",
        2,
        100,
        log=True,
        default=8,
    ),
}
_FORMULAS = {
    "gaussian": r"K_{ij} = \exp\!\big(-\lVert z_i - z_j \rVert^2 / 2w^2\big)",
    "geodesic": r"K_{ij} = -\tfrac12\, (\text{shortest path from } i \text{ to } j)^2",
}
_CENTRED = (
    r", \qquad (I - \tfrac1n \mathbf{1}\mathbf{1}^\top)\, K\, (I - \tfrac1n "
    r"\mathbf{1}\mathbf{1}^\top)\, a = \lambda a"
)
Draw = Callable[[Floats], list[Points]]


def sample(pca: PrincipalComponents) -> KernelSample:
    """The observations for the kernel matrix. It has n² entries, so a long table is sampled."""
    return engine.KernelSample(pca)


@switch
def embedding(kernel: str) -> Variant:
    return _gaussian if kernel == "gaussian" else _geodesic


def _gaussian(sample: KernelSample, width: float) -> KernelEmbedding:
    return sample.gaussian(width)


def _geodesic(sample: KernelSample, neighbors: int) -> KernelEmbedding:
    return sample.geodesic(neighbors)


def colours(colours: Colouring, colour: str) -> Colouring:
    """The usual legend would count the rows of a scatterplot, and not those of the kernel."""
    return colours if colour else replace(colours, labels=["Data"])


def draw(colours: Colouring, sample: KernelSample, row_numbers: Indices) -> Draw:
    """A function from the places of the kernel's observations to their points."""
    own = replace(colours, codes=colours.codes[sample.rows])
    return lambda places: own.observed(places, row_numbers[sample.rows], np.arange(len(places)))


def plots(
    pca: PrincipalComponents,
    sample: KernelSample,
    embedding: KernelEmbedding,
    draw: Draw,
) -> list[Plot]:
    def plot(name: str, title: str, stem: str, scores: Floats, shares: Floats) -> Plot:
        labels = [f"{stem}{k + 1} ({format_percent(shares[k])})" for k in (0, 1)]
        return Plot(name, title, *bulk_axes(labels, scores), draw(scores))

    return [
        plot("linear", "Ordinary PCA", "PC", pca.scores[sample.rows, :2], pca.shares),
        plot("kernel", "Kernel PCA", "KPC", embedding.scores, embedding.shares),
    ]


def view(plots: list[Plot], kernel: str) -> View:
    reading = (
        "Each plot shows the scores on the first two components of one method. If kernel PCA only "
        "bends the picture of ordinary PCA, it has found no further structure. With a wide "
        "Gaussian kernel, or many neighbours, the two methods become alike."
    )
    return View(
        plots, '"linear kernel" 1fr / 1fr 1fr', reading, _FORMULAS[kernel] + _CENTRED, main="kernel"
    )


def notices(notices: list[Notice], pca: PrincipalComponents, sample: KernelSample) -> list[Notice]:
    found = list(notices)
    if pca.n > MOST_ROWS:
        message = f"Kernel PCA uses {MOST_ROWS} of the observations, spread evenly along PC1."
        found.append(Notice("sampled", message))
    if far := sum(len(engine.extent_of(each).outliers) for each in pca.scores[sample.rows, :2].T):
        message = (
            f"The plot of ordinary PCA does not show {counted(far, 'outlying score')}. Both "
            "methods still use those observations."
        )
        found.append(Notice("far_values", message))
    return found


def results(
    pca: PrincipalComponents, sample: KernelSample, embedding: KernelEmbedding, row_numbers: Indices
) -> Results:
    return {
        "rows": row_numbers[sample.rows],
        "scores": embedding.scores,
        "shares": embedding.shares,
        "pca_shares": pca.shares,
    }


def kernel_methods(pca: PrincipalComponents, kernel: str, width: float, neighbors: int) -> str:
    if kernel == "gaussian":
        how = (
            f"a Gaussian kernel, exp(−d² / 2w²), with w at {width:g} times the median distance "
            "between distinct observations"
        )
    else:
        how = (
            "the kernel −d² / 2, as in Isomap, where d was the length of the shortest path in a "
            f"graph that linked each observation to its {min(neighbors, pca.n - 1)} nearest "
            "neighbours and included the minimum spanning tree"
        )
    some = (
        f"It used {MOST_ROWS} of the observations, evenly spaced in the order of their scores on "
        "the first principal component."
    )
    return paragraph(
        f"Kernel PCA of the same variables used {how}.",
        some if pca.n > MOST_ROWS else "",
        "The kernel matrix was doubly centred, and the scores were its first two eigenvectors, "
        "each multiplied by the square root of its eigenvalue.",
    )


def methods(methods: str, kernel_methods: str) -> str:
    return paragraph(methods, kernel_methods)


def row_labels(row_numbers: Indices) -> Columns:
    return [("Row", row_numbers)]


def exports(
    sample: KernelSample, row_labels: Columns, row_values: RowValues
) -> list[ExportedTable]:
    every, taken = [*row_labels, *row_values.items()], np.sort(sample.rows)
    columns = [(heading, np.asarray(values)[taken]) for heading, values in every]
    title = "Scores from ordinary PCA and from kernel PCA"
    return [ExportedTable("kernel_scores", title, columns)]


def row_values(
    pca: PrincipalComponents, sample: KernelSample, embedding: KernelEmbedding
) -> RowValues:
    """Rows that the kernel did not take have none of its scores."""
    scores = np.full((pca.rows.used, 2), np.nan)
    scores[sample.rows] = embedding.scores
    return dict(numbered("PC{}", pca.scores[:, :2]) + numbered("KPC{}", scores))
