"""The smoothers that are compared, and the df that they share."""

from typing import Any

from .... import engine
from ....engine import DfMatcher, Fit, Model, Sample, Tunable
from ....engine.results import Tuning
from ...core.graph import Variant, switch
from ...core.lab import Lab
from ...core.settings import Choice
from ...core.view import SliderRange
from ...shared import smoothers
from ...shared.smoothers import probe
from ...shared.smoothers.fitting import RULES, Tunings
from ...shared.smoothers.settings import DegreesOfFreedom
from . import all_smoothers
from .all_smoothers import NAMES

_LEAST_DF, _MOST_DF = 4, 26


def families() -> dict[str, Tunable]:
    return {
        "smoothing-spline": engine.SmoothingSpline(),
        "natural": engine.RegressionSpline(0, basis="natural"),
        "bspline": engine.RegressionSpline(0),
        "loess": engine.Loess(),
        "local-linear": engine.LocalPolynomial(degree=1),
        "nadaraya-watson": engine.LocalPolynomial(degree=0),
        "knn": engine.NearestNeighbours(),
        "polynomial": engine.GlobalPolynomial(),
    }


def smoother(families: dict[str, Tunable], focus: str) -> Tunable:
    return families[focus]


def searched() -> Tunable:
    """Return the smoother whose search sets the df for all, whichever one is in focus."""
    return engine.SmoothingSpline()


def smoothness_setting() -> str:
    return "df"


def smoothness(df: float | str) -> float | str:
    return df


def rule(df: float | str) -> str:
    return df if isinstance(df, str) else ""


@switch
def common_df(rule: str) -> Variant:
    return _chosen_df if rule else _given_df


def _chosen_df(tuning: Tuning[Any]) -> float:
    return tuning.best_df


def _given_df(df: float) -> float:
    return float(df)


def matcher(model: Model) -> DfMatcher:
    return engine.DfMatcher(model.working[0])


@switch
def fit(rule: str, focus: str) -> Variant:
    """Select the fit. All smoothers use one working response, so their errors are comparable."""
    return _chosen_spline if rule and focus == "smoothing-spline" else _matched


def _chosen_spline(model: Model, tuning: Tuning[Any]) -> Fit:
    return model.smooth_working_response(tuning.best.bind(model.working[0]))


def _matched(model: Model, matcher: DfMatcher, smoother: Tunable, common_df: float) -> Fit:
    return model.smooth_working_response(matcher.smoother(smoother, common_df))


def fit_title(focus: str) -> str:
    return NAMES[focus]


def df_slider(sample: Sample, tunings: Tunings, common_df: float) -> SliderRange:
    marks = {rule: tuning.best_df for rule, tuning in tunings.items()}
    most = max(min(_MOST_DF, len(sample.values) / 2), _LEAST_DF + 1, *marks.values())
    return SliderRange(min([_LEAST_DF, *marks.values()]), most, common_df, marks)


class CompareLab(Lab):
    key = "compare"
    title = "Smoother comparison"
    short_title = "Compare"
    stages = smoothers.STAGES
    views = {"all": (probe, all_smoothers), **smoothers.VIEWS}

    df = DegreesOfFreedom(rules=RULES, default="auto")
    focus = Choice("Smoother", "The smoother that is shown in the other tabs.", NAMES)
