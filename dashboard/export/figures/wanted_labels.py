"""The labels of a plot's marks, with the places that they name. Lengths are in points."""

from collections.abc import Iterator, Sequence
from math import atan2, pi

import numpy as np
from numpy.typing import ArrayLike

from ....engine.arrays import Floats
from ...plots import theme
from ...plots.marks import Arrows, Labels, Mark, Names, Plot, Segments, aligned
from .design import in_full
from .labels import Wanted
from .looks import BLACK, Look

_FEW = 12
"""More names of points than this are a crowd."""


def wanted_labels(
    plot: Plot, marks: Sequence[Mark], looks: Sequence[Look], frame: tuple[float, float]
) -> tuple[list[Wanted], Floats]:
    """Return the labels with the most important first, and the arrows that they should avoid."""

    def places(x: ArrayLike, y: ArrayLike) -> Floats:
        across, up = aligned(x, y)
        return np.column_stack([plot.x.share(across), plot.y.share(up)]) * frame

    labels: list[Wanted] = []
    arrows = [np.empty((0, 4))]
    for before, mark, look in zip([None, *marks], marks, looks, strict=False):
        if not isinstance(mark, Labels):
            continue
        colour = BLACK if mark.role.colour == theme.INK else look.colour
        texts = list(map(in_full, mark.text))
        if isinstance(mark, Names) and isinstance(before, Segments):
            ends = np.hstack([places(before.x0, before.y0), places(before.x1, before.y1)])
            arrows += [ends[: len(texts)]] * isinstance(before, Arrows)
            found = list(_names(texts, ends, colour, frame))
        else:
            side = pi / 2 if mark.anchor == "bottom" else None
            pairs = zip(texts, places(mark.x, mark.y), strict=False)
            found = [Wanted(text, x, y, colour, side) for text, (x, y) in pairs]
        if mark.role == theme.LABELLED:  # the user's own labels choose first, however many they are
            labels[:0] = (each._replace(is_optional=False, is_pinned=True) for each in found)
        else:
            labels += found
    width, height = frame
    shown = [
        each for each in labels if each.text and 0 <= each.x <= width and 0 <= each.y <= height
    ]
    # An observation that the user has labelled needs no second name.
    needed = {(each.text, round(each.x), round(each.y)) for each in shown if not each.is_optional}
    crowd = [
        each
        for each in shown
        if each.is_optional and (each.text, round(each.x), round(each.y)) not in needed
    ]
    return [each for each in shown if not each.is_optional] + crowd, np.vstack(arrows)


def _names(
    texts: Sequence[str], ends: Floats, colour: str, frame: tuple[float, float]
) -> Iterator[Wanted]:
    """A name stands beyond the tip of its arrow, or above its point."""
    for text, (x0, y0, x1, y1) in zip(texts, ends, strict=False):
        if (x0, y0) == (x1, y1):
            yield Wanted(text, x1, y1, colour, pi / 2, is_optional=len(texts) > _FEW)
            continue
        # An arrow that leaves the frame is named where it leaves.
        along = np.linspace((x0, y0), (x1, y1), 200)
        if len(inside := along[((along >= 0) & (along <= frame)).all(axis=1)]):
            yield Wanted(text, inside[-1, 0], inside[-1, 1], colour, atan2(y1 - y0, x1 - x0))
