"""Shapes that no flat projection can undo, with kernel PCA beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import Notice
from ....engine.arrays import Floats, Indices
from ....engine.components.kernel_pca import MOST_ROWS
from ....engine.errors import counted
from ....engine.results import RowsUsed
from ...core.caching import cached_on
from ...core.formatting import format_percent
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Plot, limits
from ...shared.multivariate.colouring import Colouring, by_groups
from .core import WHOLE, PcaCore

_FORMULAS = {
    "gaussian": r"K_{ij} = \exp\!\big(-\lVert z_i - z_j \rVert^2 / 2w^2\big)",
    "geodesic": r"K_{ij} = -\tfrac12\, (\text{shortest path from } i \text{ to } j)^2",
}
_CENTRED = (
    r", \qquad (I - \tfrac1n \mathbf{1}\mathbf{1}^\top)\, K\, (I - \tfrac1n "
    r"\mathbf{1}\mathbf{1}^\top)\, a = \lambda a"
)
HIDDEN = {"rings": "which ring a row is on", "roll": "how far along the sheet a row lies"}
SEED = 1
_FROM_THE_SIDE = np.array([[1, 0], [0, 1], [0.55, 0.22]])
_INPUTS = ("table", "columns", "standardize", "shape")


@cached_on("shape")
def simulated(lab: PcaCore) -> tuple[Floats, Floats]:
    return (engine.rings if lab.shape == "rings" else engine.swiss_roll)(MOST_ROWS, SEED)


@cached_on(*_INPUTS)
def linear(lab: PcaCore) -> engine.PrincipalComponents:
    return (
        lab.decomposition
        if lab.shape == "table"
        else engine.pca(simulated(lab)[0], standardize=False)
    )


@cached_on(*_INPUTS)
def sampled(lab: PcaCore) -> engine.KernelSample:
    return engine.KernelSample(linear(lab))


@cached_on(*_INPUTS, "kernel", "width", "neighbors")
def embedding(lab: PcaCore) -> engine.results.KernelEmbedding:
    sample = sampled(lab)
    return (
        sample.gaussian(lab.width) if lab.kernel == "gaussian" else sample.geodesic(lab.neighbors)
    )


def rows_used(lab: PcaCore) -> RowsUsed:
    return linear(lab).rows


def row_numbers(lab: PcaCore) -> Indices:
    """Those of the rows in the embedding: in the table, or in the simulated shape."""
    rows = sampled(lab).rows
    return lab.row_numbers(rows) if lab.shape == "table" else rows + 1


def unused(lab: PcaCore) -> list[str]:
    other = "neighbors" if lab.kernel == "gaussian" else "width"
    return [other, *([] if lab.shape == "table" else [*WHOLE, "colour", "n", "noise", "seed"])]


def _colours(lab: PcaCore) -> Colouring:
    if lab.shape == "table":
        return lab.colours if lab.colour else replace(lab.colours, labels=["Data"])
    hidden = simulated(lab)[1]
    if lab.shape == "rings":
        return by_groups(["Inner", "Outer"], hidden.astype(int))
    return Colouring(theme.STEPS, ["Inner end", "", "", "", "Outer end"], (5 * hidden).astype(int))


def _explained(lab: PcaCore) -> tuple[float, float]:
    rows = sampled(lab).rows
    hidden = simulated(lab)[1][rows]
    return (
        engine.explained(linear(lab).scores[rows], hidden),
        engine.explained(embedding(lab).scores, hidden),
    )


def _draw(lab: PcaCore) -> View:
    whole, curved, rows = linear(lab), embedding(lab), sampled(lab).rows

    def plot(name: str, title: str, places: Floats, labels: Sequence[str]) -> Plot:
        x, y = (
            Axis(label, *limits(engine.extent_of(at).bulk))
            for label, at in zip(labels, places.T, strict=True)
        )
        marks = _colours(lab).points(places, rows, keyed=name == "data" or lab.shape == "table")
        return Plot(name, title, x, y, marks, square=name == "data")

    plots = [
        plot(
            name, title, scores, [f"{stem}{k + 1} ({format_percent(shares[k])})" for k in range(2)]
        )
        for name, title, stem, scores, shares in (
            ("linear", "PCA", "PC", whole.scores[rows, :2], whole.shares),
            ("kernel", "Kernel PCA", "KPC", curved.scores, curved.shares),
        )
    ]
    formula = _FORMULAS[lab.kernel] + _CENTRED
    if lab.shape == "table":
        reading = (
            "If the rows lie near a flat plane, the kernel only bends the same picture. A wide "
            "Gaussian, or many neighbours, gives plain PCA back."
        )
        return View(plots, '"linear kernel" 1fr / 1fr 1fr', reading, formula)
    given = simulated(lab)[0][rows]
    if lab.shape == "roll":
        data = plot(
            "data",
            "The roll, seen from one side",
            given @ _FROM_THE_SIDE,
            ["x + depth", "y + depth"],
        )
    else:
        data = plot("data", "The rings", given, "xy")
    flat, bent = _explained(lab)
    reading = (
        f"PCA can only turn and flatten: its first component explains {format_percent(flat)} of "
        f"{HIDDEN[lab.shape]}. The kernel’s first explains {format_percent(bent)}."
    )
    return View([data, *plots], '"data linear" 1fr "data kernel" 1fr / 1fr 1fr', reading, formula)


def _numbers(lab: PcaCore) -> Mapping[str, object]:
    numbers = {
        "rows": row_numbers(lab),
        "scores": embedding(lab).scores,
        "shares": embedding(lab).shares,
        "pca_shares": linear(lab).shares,
    }
    if lab.shape == "table":
        return numbers
    return {**numbers, "explained": dict(zip(["pca", "kernel"], _explained(lab), strict=True))}


def _notices(lab: PcaCore) -> Sequence[Notice]:
    whole, rows = linear(lab), sampled(lab).rows
    notices = list(whole.notices)
    if whole.rows.used > MOST_ROWS:
        message = f"Kernel PCA works on {MOST_ROWS} of the rows, spread evenly along PC1."
        notices.append(Notice("sampled", message))
    if far := sum(len(engine.extent_of(scores).outliers) for scores in whole.scores[rows, :2].T):
        message = f"Off the PCA plot: {counted(far, 'far score')}. Both methods use those rows."
        notices.append(Notice("far_values", message))
    return notices


VIEW = NamedView(
    "Where it fails",
    "PCA finds flat structure only. A kernel measures nearness in another way, and can unbend it.",
    (*WHOLE, "shape", "kernel", "width", "neighbors", "colour"),
    _draw,
    _numbers,
    _notices,
)
