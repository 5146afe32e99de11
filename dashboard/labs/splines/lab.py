"""The settings and the views of regression splines."""

from ....engine.smoothers.regression_spline import MOST_SEARCHED_KNOTS
from ...core.lab import Lab
from ...core.list_settings import Positions
from ...core.settings import Choice, Count
from ...shared import smoothers
from ...shared.smoothers import bands, box
from ...shared.smoothers.fitting import RULES
from ...shared.smoothers.settings import DegreesOfFreedom, smoothness_slider
from ...shared.smoothers.wording import DEGREE_NAMES
from . import bases, extrapolation, pieces, stages


class SplinesLab(Lab):
    key = "splines"
    title = "Regression splines"
    short_title = "Splines"
    stages = [*smoothers.STAGES, stages]
    views = {
        "fit": (bands, box, pieces),
        "bases": bases,
        "beyond": extrapolation,
        **smoothers.VIEWS,
    }

    knots = Count(
        "Knots",
        "The number of places where two polynomial pieces join. More knots give a more flexible "
        "curve.",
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
        "Knot positions",
        "The x value of each knot. These replace the number of knots and their spacing.",
        section="plot",
        follows=["data", "x"],
        implies={"df": None},
    )
    df = DegreesOfFreedom(implies={"positions": None}, replaced_by=["positions"], section="more")
    degree = Choice(
        "Polynomial degree",
        "The degree of the polynomial piece between two knots.",
        DEGREE_NAMES,
        default=3,
        ceiling=lambda sample: len(sample.values) - 1,
    )
    constraints = Count(
        "Constraints",
        "How smoothly the pieces join. With 0 they need not meet. With 1 they have the same value "
        "at the knot, with 2 also the same slope, and with 3 also the same curvature.",
        0,
        3,
        default=3,
        follows=["degree"],
        ceiling=lambda degree: degree,
    )
    basis = Choice(
        "Basis",
        "The functions from which the spline is built. B-splines and truncated powers give the "
        "same curve. A natural spline is cubic, and continues as a straight line beyond the data.",
        bases.NAMES,
    )
    spacing = Choice(
        "Knot spacing",
        "Quantiles put about the same number of observations between each pair of knots. Equal "
        "spacing puts the same distance between them.",
        {"quantiles": "Quantiles", "even": "Equal"},
        section="more",
        implies={"positions": None},
    )
