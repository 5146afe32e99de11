"""The axis of dimensions."""

from ...plots.marks import Axis, limits


def dimension_axis(most: int) -> Axis:
    return Axis("Dimensions (tap to set)", *limits(0, most), link="dimensions")
