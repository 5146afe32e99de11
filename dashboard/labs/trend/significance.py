"""A curve drawn in three styles, by where it is significant. This module holds no stages."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....engine.arrays import Floats
from ....engine.results import CurveEstimate
from ...plots import theme
from ...plots.marks import Line, Mark, joined

ABOVE = replace(theme.POSITIVE, width=4)
BELOW = replace(theme.NEGATIVE, width=4, dash=(9, 3))
UNCLEAR = replace(theme.CRITERION, width=1.75, dash=theme.KNOT.dash)
NEUTRAL_BAND, NO_EFFECT = replace(theme.DATA, fill=0.16), replace(theme.NOTE, width=1, opacity=0.7)
ESTIMATE_AT = replace(theme.NOTE, width=2.5, marker="diamond")
"""An estimated value of x, with its interval."""


def by_significance(
    tested: CurveEstimate, heights: Floats, called: str, labels: Sequence[str] = ("", "", "")
) -> list[Mark]:
    """Return a line for where `tested` is above 0, one for where it is below, and the rest.

    The lines have the `heights`, which a tooltip gives as `called`. Only the lines that are in
    sight get their label.
    """
    x, above, below = tested.at, tested.above, tested.below
    ends = [x[0], *np.ravel(sorted([*above, *below])), x[-1]]
    rest = [(start, end) for start, end in zip(ends[::2], ends[1::2], strict=True) if start < end]
    return [
        Line(role, *_within(x, heights, ranges), label=label if ranges else "", called=called)
        for role, ranges, label in zip(
            (ABOVE, BELOW, UNCLEAR), (above, below, rest), labels, strict=True
        )
    ]


def _within(x: Floats, y: Floats, ranges: Sequence[tuple[float, float]]) -> tuple[Floats, Floats]:
    pieces = [np.concatenate([[a], x[(x > a) & (x < b)], [b]]) for a, b in ranges]
    return joined([(piece, np.interp(piece, x, y)) for piece in pieces])
