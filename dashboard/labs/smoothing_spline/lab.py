"""The settings and the views of the smoothing spline."""

from contextlib import suppress

from .... import engine
from ....engine import Model, Refusal, Sample, SmoothingSpline, Tunable
from ....engine.errors import counted
from ...core.formatting import format_significant
from ...core.lab import Lab
from ...core.settings import Count, Positive
from ...core.view import SliderRange
from ...shared import smoothers
from ...shared.smoothers import bands, box, criteria
from ...shared.smoothers.fitting import RULES
from ...shared.smoothers.settings import FOLLOWED, DegreesOfFreedom, smoothness_slider
from . import eigenvectors, fit, objective, posterior, widths

_MOST_KNOTS, _MOST_INTERPOLATED = 200, 500


def smoother(knots: int | str) -> SmoothingSpline:
    return engine.SmoothingSpline(knots=None if knots == "all" else int(knots))


def smoothness_setting() -> str:
    return "lam"


def smoothness(lam: float | str) -> float | str:
    return lam


def search_range(
    search_range: tuple[float, float], model: Model, smoother: SmoothingSpline
) -> tuple[float, float]:
    """Extend the range of λ almost to interpolation, if x has few enough values to show it."""
    (low, high), sample = search_range, model.working[0]
    if smoother.knots is None and len(sample.values) <= _MOST_INTERPOLATED:
        with suppress(Refusal):
            low = min(low, smoother.with_df(sample, 0.97 * len(sample.values)).value)
    return low, high


def fit_title(tuned: Tunable, knots: int | str) -> str:
    thinned = "" if knots == "all" else f", with {counted(int(knots), 'knot')}"
    return f"Smoothing spline, λ = {format_significant(tuned.value)}{thinned}"


def _knots_slider(sample: Sample, knots: int | str) -> SliderRange:
    most = max(len(sample.values) - 2, 1)
    return SliderRange(1, min(most, _MOST_KNOTS), most if knots == "all" else int(knots))


class SmoothingSplineLab(Lab):
    key = "smoothing-spline"
    title = "Smoothing spline"
    stages = smoothers.STAGES
    views = {
        "fit": (bands, box, criteria, fit),
        "objective": objective,
        "eigen": eigenvectors,
        "widths": widths,
        "posterior": posterior,
        **smoothers.VIEWS,
    }

    lam = Positive(
        "Smoothing λ",
        "How strongly curvature is penalised. A larger λ gives a smoother curve. Its value depends "
        "on the units of x, which are days for dates.",
        RULES,
        default="auto",
        follows=FOLLOWED,
        implies={"df": None},
        replaced_by=["df"],
        slider=smoothness_slider,
    )
    df = DegreesOfFreedom()
    knots = Count(
        "Knots",
        "The number of interior knots. The usual smoothing spline has a knot at every distinct x, "
        "and fewer knots give an approximation to it.",
        1,
        _MOST_KNOTS,
        log=True,
        rules={"all": "At every x"},
        default="all",
        section="more",
        slider=_knots_slider,
    )
