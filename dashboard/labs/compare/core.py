"""The families that are compared, and the df that they share."""

from collections.abc import Mapping

from .... import engine
from ....engine import Fit, LocalPolynomial, RegressionSpline, Tunable
from ...frame.caching import cached_on
from ...frame.settings import Choice
from ...frame.smoothing.lab import RULES, TunedLab, df_setting
from ...frame.view import Dial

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
        "Family",
        "The family that the other views show, and whose error a criterion goes by.",
        {name: title for name, (title, _) in FAMILIES.items()},
    )

    @property
    def native(self) -> str:
        return "df"

    @property
    def base(self) -> Tunable:
        return FAMILIES[self.focus][1]

    def overridden(self) -> list[str]:
        return []

    @property
    def common_df(self) -> float:
        return self.chosen.best_df if self.chosen else float(self.df)

    @cached_on("pairs")
    def matcher(self) -> engine.DfMatcher:
        return engine.DfMatcher(self.pairs.sample)

    @cached_on("pairs", "focus", "common_df", "chosen")
    def result(self) -> Fit:
        if self.chosen:
            return Fit(self.chosen.best.bind(self.pairs.sample), self.pairs.response)
        return Fit(self.matcher.smoother(self.base, self.common_df), self.pairs.response)

    @cached_on("result")
    def family(self) -> Tunable:
        assert isinstance(family := self.result.smoother.family, Tunable)
        return family

    def dials(self) -> Mapping[str, Dial]:
        marks = {rule: self.tuning(rule).best_df for rule in self.marked_rules()}
        most = max(min(_MOST_DF, len(self.pairs.sample.values) / 2), _LEAST_DF + 1, *marks.values())
        df = Dial(min([_LEAST_DF, *marks.values()]), most, self.common_df, marks)
        return {**super().dials(), "df": df}

    def fit_title(self) -> str:
        return FAMILIES[self.focus][0]
