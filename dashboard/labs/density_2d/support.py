"""The bounds and the scales of the estimate, in words."""

from collections.abc import Callable
from math import isfinite

from ....engine.errors import listed, quoted
from ...plots.arranging import shortened
from .core import JointCore


def bounds_said(lab: JointCore, name_of: Callable[[str], str]) -> str:
    """The bounds at which the estimate is reflected, as in "0 in x, and at 0 and 1 in y"."""
    said = []
    for column, support, near in zip(lab.columns, lab.supports, lab.result.intervals, strict=True):
        sides = [(support.lower, near.lower), (support.upper, near.upper)]
        if reached := [f"{bound:g}" for bound, reflecting in sides if isfinite(reflecting)]:
            said.append(f"{listed(reached)} in {name_of(column.name)}")
    return ", and at ".join(said)


def support_said(lab: JointCore) -> str:
    """Sentences on the scales and on the bounds, each after a space."""
    said = ""
    if lab.logged:
        said += f" The estimate is made on a log scale in {listed([_name(n) for n in lab.logged])}"
        said += ", because of strong skew." if lab.scale == "auto" else "."
    if bounds := bounds_said(lab, _name):
        said += f" {'It' if said else 'The estimate'} is reflected at {bounds}."
    return said


def scale_note(lab: JointCore) -> str:
    """What a formula must add where its x is on a log scale."""
    return r"\qquad \text{(in logs)}" if lab.logged else ""


def _name(column: str) -> str:
    return quoted(shortened(column, 30))
