"""The settings and the views of regression splines."""

from ....engine.smoothers.regression_spline import MOST_SEARCHED_KNOTS
from ...core.lab import Lab
from ...core.settings import Choice, Count, Positions
from ...shared import smoothers
from ...shared.smoothers import bands, box
from ...shared.smoothers.fitting import RULES
from ...shared.smoothers.settings import DegreesOfFreedom, smoothness_slider
from . import bases, extrapolation, pieces, stages
from .stages import PIECES


class SplinesLab(Lab):
    key = "splines"
    title = "Splines"
    stages = [*smoothers.STAGES, stages]
    views = {
        "fit": (bands, box, pieces),
        "bases": bases,
        "beyond": extrapolation,
        **smoothers.VIEWS,
    }

    knots = Count(
        "Knots",
        "The number of interior knots.",
        0,
        MOST_SEARCHED_KNOTS,
        rules=RULES,
        default="auto",
        implies={"df": None, "positions": None},
        replaced_by=["df", "positions"],
        ceiling=lambda smoother, sample: int(smoother.search_range(sample)[1]),
        slider=smoothness_slider,
    )
    positions = Positions(
        "Knots by hand",
        "Where the knots lie, in place of their number.",
        section="plot",
        follows=["data", "x"],
        implies={"df": None},
    )
    df = DegreesOfFreedom(implies={"positions": None}, replaced_by=["positions"], section="more")
    degree = Choice(
        "Pieces",
        "The degree of the polynomial between two knots.",
        PIECES,
        default=3,
        ceiling=lambda sample: len(sample.values) - 1,
    )
    constraints = Count(
        "Constraints at a knot",
        "What must agree there: 0 is nothing, 1 the value, 2 the slope too, 3 the curvature too.",
        0,
        3,
        default=3,
        follows=["degree"],
        ceiling=lambda degree: degree,
    )
    basis = Choice(
        "Basis",
        "B-splines and truncated powers give one curve. A natural spline is cubic, and straight "
        "at the ends.",
        bases.NAMES,
    )
    spacing = Choice(
        "Knots lie at",
        "Evenly spaced quantiles of x, or evenly spaced values.",
        {"quantiles": "Quantiles", "even": "Even steps"},
        section="more",
        implies={"positions": None},
    )
