"""The bounds and the scale of the estimate, in words for the page."""

from ....engine import Density, Notice
from ....engine.errors import listed, quoted
from ...core.formatting import format_distance, format_percent, format_place
from ...plots.arranging import shortened
from .core import DensityCore

_NOTABLE_SPILL = 0.015


def h_said(lab: DensityCore, h: float) -> str:
    """A bandwidth in a sentence. On a log scale a bump has that width only at the median."""
    return f"h = {format_distance(h, lab.x_column)}{' at the median' if lab.support.log else ''}"


def support_said(lab: DensityCore, *estimates: Density) -> str:
    """Sentences on the scale and on the bounds that change these estimates, each after a space."""
    said, name = "", quoted(shortened(lab.x, 30))
    if scale := lab.support.log:
        towards = "grow" if scale.median > scale.origin else "fall"
        reason = f"{name} is strongly skewed, so the" if lab.scale == "auto" else "The"
        said += (
            f" {reason} estimate is made on a log scale, where bumps widen as the values {towards}."
        )
    if reached := sorted({bound for each in estimates for bound in each.bounds_reached}):
        places = listed([format_place(at, lab.x_column, lab.sample.span) for at in reached])
        said += f" The curve is reflected at the bound{'s' if len(reached) > 1 else ''} {places}."
    return said


def spill_notices(lab: DensityCore, *estimates: Density) -> list[Notice]:
    """For a column without negative values, whose estimates were not bounded at 0."""
    spilt = max(estimate.share_below_zero for estimate in estimates)
    if spilt < _NOTABLE_SPILL or not lab.has_natural_bounds or lab.lower is not None:
        return []
    share = f"{'up to ' if len(estimates) > 1 else ''}{format_percent(spilt)}"
    message = (
        f"No value of {quoted(lab.x)} is below 0, but {share} of the estimate is. "
        "To stop it at 0, set Bounds to Automatic under More settings."
    )
    return [Notice("spills_below_zero", message, (lab.x,))]


def estimate_notices(lab: DensityCore) -> list[Notice]:
    chosen = lab.choice(lab.bandwidth).notices if isinstance(lab.bandwidth, str) else ()
    return [*chosen, *lab.result.notices, *spill_notices(lab, lab.result)]
