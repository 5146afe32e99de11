"""A box on the plot of the fit that selects observations, for the views that offer one."""

from dataclasses import replace

import numpy as np

from ....engine import Sample
from ....engine.arrays import Floats, Mask
from ...core.brush import XY, Box, box_mark, boxing, inside
from ...plots.marks import Edits, Mark, Plot


def picked(brush: Box | None, sample: Sample, drawn_response: Floats) -> Mask:
    if brush is None or max(brush.across, brush.up) > len(XY):
        return np.zeros(sample.n, dtype=bool)
    return inside(brush, sample.x, drawn_response)


def underlay(underlay: list[Mark], brush: Box | None) -> list[Mark]:
    return [*underlay, box_mark(brush, XY)]


def fit_plot(fit_plot: Plot) -> Plot:
    return replace(fit_plot, edits=Edits(brushed=boxing(XY, fit_plot.x, fit_plot.y)))
