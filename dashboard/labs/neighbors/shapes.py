"""The outlines of the trees' nodes. These functions are helpers, and not stages."""

import numpy as np

from ....engine import BallTree
from ....engine.arrays import Floats, Indices
from ...plots.marks import joined

_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 49))


def cuts(boxes: Floats, nodes: Indices) -> Floats:
    """Return the lines that split some nodes of a k-d tree, as x0, y0, x1 and y1."""
    return np.vstack([boxes[2 * nodes + 1, 0].T, boxes[2 * nodes, 1].T])


def balls(tree: BallTree, nodes: Indices) -> tuple[Floats, Floats]:
    return circles(tree.centres[nodes], tree.radii[nodes])


def circles(centres: Floats, radii: Floats) -> tuple[Floats, Floats]:
    rings = (centres @ [1, 1j])[:, None] + radii[:, None] * _CIRCLE
    return joined([(ring.real, ring.imag) for ring in rings])
