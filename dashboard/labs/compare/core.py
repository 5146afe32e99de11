"""The families that are compared, and the df that they share."""

from collections.abc import Mapping

from .... import engine
from ....engine import Fit, LocalPolynomial, RegressionSpline, Tunable
from ...core.caching import cached_on
from ...core.settings import Choice
from ...core.view import SliderRange
from ...shared.smoothers.lab import RULES, TunedLab, df_setting

FAMILIES: dict[str, tuple[str, Tunable]] = {
    "smoothing-spline": ("Smoothing spline", engine.SmoothingSpline()),
    "natural": ("Natural spline", RegressionSpline(0, basis="natural")),
    "bspline": ("Cubic spline", RegressionSpline(0)),
    "loess": ("LOESS", engine.Loess()),
    "local-linear": ("Local line", LocalPolynomial(degree=1)),
    "nadaraya-watson": ("Local constant", LocalPolynomial(degree=0)),
    "knn": ("k-NN", engine.NearestNeighbours()),
    "polynomial": ("Polynomial", engine.GlobalPolynomial()),
}
_LEAST_DF, _MOST_DF = 4, 26


class CompareCore(TunedLab):
    df = df_setting(rules=RULES, default="auto")
    focus = Choice(
        "Smoother",
        "The smoother that the other views show.",
        {name: title for name, (title, _) in FAMILIES.items()},
    )

    @property
    def native(self) -> str:
        return "df"

    @property
    def base(self) -> Tunable:
        return FAMILIES[self.focus][1]

    @property
    def searched(self) -> Tunable:
        """One family sets the df for all, whichever is in focus."""
        return FAMILIES["smoothing-spline"][1]

    def overridden(self) -> list[str]:
        return []

    @property
    def common_df(self) -> float:
        return self.chosen.best_df if self.chosen else float(self.df)

    @cached_on("model")
    def matcher(self) -> engine.DfMatcher:
        return engine.DfMatcher(self.model.working[0])

    @cached_on("model")
    def subject_folds(self) -> engine.Folds | None:
        return self.model.folds() if self.model.noise.subjects else None

    def smoother_of(self, family: Tunable) -> engine.Smoother[engine.Family]:
        if self.chosen and family == self.searched:
            best: Tunable = self.chosen.best
            return best.bind(self.model.working[0])
        return self.matcher.smoother(family, self.common_df)

    @cached_on("model", "focus", "common_df", "chosen")
    def plain_fit(self) -> Fit:
        """All the families smooth one working response, so that their errors can be compared."""
        return self.model.smooth_working_response(self.smoother_of(self.base))

    def dials(self) -> Mapping[str, SliderRange]:
        marks = {rule: self.tuning(rule).best_df for rule in self.marked_rules()}
        most = max(min(_MOST_DF, len(self.pairs.sample.values) / 2), _LEAST_DF + 1, *marks.values())
        df = SliderRange(min([_LEAST_DF, *marks.values()]), most, self.common_df, marks)
        return {**super().dials(), "df": df}

    def fit_title(self) -> str:
        return FAMILIES[self.focus][0]
