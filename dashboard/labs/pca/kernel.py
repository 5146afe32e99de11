"""Kernel PCA beside plain PCA, on the table. `shapes.py` does the same on simulated shapes."""

from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import KernelSample, Notice, PrincipalComponents
from ....engine.arrays import Floats, Indices
from ....engine.components.kernel_pca import MOST_ROWS
from ....engine.errors import counted
from ....engine.results import KernelEmbedding, RowsUsed
from ...core.formatting import format_percent
from ...core.graph import Variant, switch
from ...core.record import Columns, ExportedTable, Results, RowValues, paragraph
from ...core.settings import Amount, Choice, Count
from ...core.view import View
from ...plots.marks import Plot
from ...shared.multivariate.colouring import Colouring
from ...shared.multivariate.record import numbered
from .plots import bulk_axes
from .stages import EXAMPLE

TITLE = "Where it fails"
LEAD = (
    "PCA finds flat structure only. A kernel measures nearness in another way, and can unbend it."
)
SETTINGS = {
    "shape": Choice(
        "Rows",
        "A simulated shape, or the columns of the table.",
        {"rings": "Rings", "roll": "Swiss roll", "table": "The table"},
        default=None,
        follows=["data"],
        refits=True,
        first=lambda data: "rings" if data == EXAMPLE else "table",
    ),
    "kernel": Choice(
        "Kernel",
        "By straight distances, or by distances along the graph of nearest rows.",
        {"gaussian": "Gaussian", "geodesic": "Geodesic"},
        default=None,
        follows=["shape"],
        refits=True,
        first=lambda shape: "geodesic" if shape == "roll" else "gaussian",
    ),
    "width": Amount(
        "Kernel width",
        "The Gaussian's sd, as a multiple of the median distance between rows.",
        0.05,
        5,
        log=True,
        default=0.35,
    ),
    "neighbors": Count(
        "Neighbours", "How many each row is linked to.", 2, 100, log=True, default=8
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


def sample(pca: PrincipalComponents) -> KernelSample:
    """A kernel has an entry for every two rows, so it takes only some of a long table."""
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


def plots(
    pca: PrincipalComponents,
    sample: KernelSample,
    embedding: KernelEmbedding,
    colours: Colouring,
    shape: str,
) -> list[Plot]:
    def plot(name: str, title: str, stem: str, scores: Floats, shares: Floats) -> Plot:
        labels = [f"{stem}{k + 1} ({format_percent(shares[k])})" for k in (0, 1)]
        marks = colours.points(scores, sample.rows, keyed=shape == "table")
        return Plot(name, title, *bulk_axes(labels, scores), marks)

    return [
        plot("linear", "PCA", "PC", pca.scores[sample.rows, :2], pca.shares),
        plot("kernel", "Kernel PCA", "KPC", embedding.scores, embedding.shares),
    ]


def view(plots: list[Plot], kernel: str) -> View:
    reading = (
        "If the rows lie near a flat plane, the kernel only bends the same picture. A wide "
        "Gaussian, or many neighbours, gives plain PCA back."
    )
    return View(plots, '"linear kernel" 1fr / 1fr 1fr', reading, _FORMULAS[kernel] + _CENTRED)


def notices(notices: list[Notice], pca: PrincipalComponents, sample: KernelSample) -> list[Notice]:
    found = list(notices)
    if pca.rows.used > MOST_ROWS:
        message = f"Kernel PCA works on {MOST_ROWS} of the rows, spread evenly along PC1."
        found.append(Notice("sampled", message))
    if far := sum(len(engine.extent_of(each).outliers) for each in pca.scores[sample.rows, :2].T):
        message = f"Off the PCA plot: {counted(far, 'far score')}. Both methods use those rows."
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


def kernel_methods(rows: RowsUsed, kernel: str, width: float, neighbors: int) -> str:
    if kernel == "gaussian":
        how = (
            f"a Gaussian kernel, exp(−d² / 2w²), with w at {width:g} times the median distance "
            "between distinct rows"
        )
    else:
        how = (
            "the kernel −d² / 2, as in Isomap, where d was the shortest path through links from "
            f"each row to its {min(neighbors, rows.used - 1)} nearest, and those of the minimum "
            "spanning tree"
        )
    some = (
        f"It took {MOST_ROWS} of the rows, evenly spaced in the order of their first linear score."
    )
    return paragraph(
        f"Kernel PCA of the same columns used {how}.",
        some if rows.used > MOST_ROWS else "",
        "The kernel matrix was doubly centred, and the scores were its first two eigenvectors, "
        "each times the root of its eigenvalue.",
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
    title = "The rows in the kernel, with both kinds of scores"
    return [ExportedTable("kernel_scores", title, columns)]


def row_values(
    pca: PrincipalComponents, sample: KernelSample, embedding: KernelEmbedding
) -> RowValues:
    """Rows that the kernel did not take have none of its scores."""
    scores = np.full((pca.rows.used, 2), np.nan)
    scores[sample.rows] = embedding.scores
    return dict(numbered("PC{}", pca.scores[:, :2]) + numbered("KPC{}", scores))
