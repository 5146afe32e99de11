"""The axes to which the setting `brush` refers."""

from ....engine import Sample
from ....engine.arrays import Floats
from ...core.brush import BrushAxes


def brush_axes(sample: Sample, drawn_response: Floats) -> BrushAxes:
    return [sample.x, drawn_response], [sample.x, drawn_response]
