"""The settings and the stages that the views of factor analysis share."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from .... import engine
from ....engine import FactorModel, Loadings, Moments, Notice, Refusal
from ....engine.errors import counted, quoted
from ....engine.factors.polychoric import FEW_ANSWERS, needs_polychoric
from ....engine.results import RowsUsed
from ...core.caching import cached_on
from ...core.column_settings import MOST_CHOSEN, ColumnNames
from ...core.named_views import ViewedLab
from ...core.settings import Amount, Choice, Count, Flag, SampleSize, plane_settings
from ...core.source import DataName
from ...shared.multivariate.colouring import colour_setting, first_colour
from ...shared.multivariate.rotations import ROTATIONS
from ...shared.multivariate.unticked import left_out

MODEL = ("method",)
ROTATED = (*MODEL, "rotation", "angle", "start", "signs", "kaiser", "across", "up")
METHODS = {
    "minres": "Minimum residual",
    "ml": "Maximum likelihood",
    "iterated-principal-factor": "Iterated principal factor",
    "principal-factor": "Principal factor",
    "principal-component": "Principal component",
}
_ORTHOGONAL = {"none": "Unrotated", "varimax": "Varimax", "quartimax": "Quartimax"}
MATRICES = {
    "pearson": "Pearson correlations",
    "polychoric": "polychoric correlations",
    "covariance": "covariances",
}
_MOST_FACTORS = 20


class FactorCore(ViewedLab):
    data = DataName("sim-twofactor")
    columns = ColumnNames("Columns", "The columns to analyse.")
    cases = SampleSize(
        "Sample size n", "The number of rows behind a correlation matrix.", follows=["data"]
    )
    factors = Count("Factors", "How many factors to extract.", 1, _MOST_FACTORS, follows=["data"])
    rotation = Choice(
        "Rotation",
        "Each seeks loadings that are large or near zero. The oblique ones let factors correlate.",
        ROTATIONS | {"manual": "By hand"},
        default="oblimin",
        follows=["data"],
    )
    angle = Amount(
        "Angle",
        "Degrees by which the two plotted factors are turned, anticlockwise.",
        -180,
        180,
        default=0.0,
        follows=["data"],
        implies={"rotation": "manual"},
    )
    signs = Choice(
        "Signs",
        "What is positive in each factor before a turn by hand: the sum of its loadings, or the "
        "largest one.",
        {"sum": "Sum", "largest": "Largest"},
        section="plot",
        follows=["data"],
    )
    method = Choice("Extraction", "How the factors are fitted.", METHODS, refits=True)
    coefficients = Choice(
        "Table",
        "The weights of the factors in each column, or its correlations with them.",
        {"pattern": "Pattern", "structure": "Structure"},
    )
    scoring = Choice(
        "Scores",
        "Regression scores have the least error, and Bartlett’s have no bias.",
        {"regression": "Regression", "bartlett": "Bartlett"},
    )
    colour = colour_setting()
    matrix = Choice(
        "Analyse",
        f"Auto takes polychoric correlations for items with up to {FEW_ANSWERS} answers, and "
        "Pearson correlations for other columns.",
        {
            "auto": "Auto",
            "pearson": "Pearson",
            "polychoric": "Polychoric",
            "covariance": "Covariance",
        },
        section="data",
        follows=["data"],
        refits=True,
    )
    missing = Choice(
        "Blanks",
        "Use each pair of columns’ own rows, or only the rows that are complete.",
        {"pairwise": "Pair by pair", "listwise": "Complete rows"},
        section="data",
    )
    sort = Flag("Sort the table", "By factor, and then by loading.", default=True, section="more")
    start = Choice(
        "Turn from", "The loadings that a turn by hand starts from.", _ORTHOGONAL, section="more"
    )
    kaiser = Flag(
        "Kaiser normalisation",
        "Let every column count equally in a rotation. It starts on, but for oblimin.",
        default=None,
        section="more",
        follows=["rotation"],
    )
    across, up = plane_settings("Factor", _MOST_FACTORS, follows=["data", "columns", "factors"])

    def first_choices(self) -> None:
        self.choose("kaiser", self.rotation != "oblimin")
        self.choose("columns", tuple(self.table.first_variables()[:MOST_CHOSEN]))
        self.choose("colour", first_colour(self.table))
        if self.factors is None:
            wanted = self.table.suggested.factors or max(self.parallel.count, 1)
            self.factors = min(wanted, self.most_factors())

    def most_factors(self) -> int:
        return min(max(engine.max_factors(len(self.columns or ())), 1), _MOST_FACTORS)

    def ceilings(self) -> Mapping[str, int]:
        most = self.most_factors()
        plotted = max(min(self.factors or most, most), 2)
        return {"factors": most, "across": plotted, "up": plotted}

    def unused(self) -> Collection[str]:
        idle = {*super().unused(), *self._not_for_this_table()}
        if self.factors == 1:
            return idle | ({*ROTATED, "coefficients"} - {*MODEL})
        if self.rotation != "manual":
            idle |= {"angle", "start", "signs"}
        return idle | (set() if self.is_oblique else {"coefficients"})

    def _not_for_this_table(self) -> list[str]:
        try:
            if self.table.is_matrix:
                return ["missing"]
            return ["cases", *([] if self.has_blanks else ["missing"])]
        except Refusal:
            return [] if self.cases else ["cases"]

    def rows(self) -> RowsUsed:
        return self.moments.rows

    def notices(self) -> Sequence[Notice]:
        unticked = left_out(self.table, self.columns, self.table.first_variables())
        return [*super().notices(), *unticked]

    @cached_on("table", "columns")
    def has_blanks(self) -> bool:
        return any(np.isnan(self.table.column(name).values).any() for name in self.columns)

    @property
    def is_pairwise(self) -> bool:
        """Whether some rows with blanks may be in use."""
        return self.missing == "pairwise" and not self.table.is_matrix and self.has_blanks

    @cached_on("table", "columns", "missing", "cases")
    def pearson(self) -> Moments:
        table, names = self.table, self.columns
        if not table.is_matrix:
            return engine.moments(table.matrix(names), names, pairwise=self.missing == "pairwise")
        if self.cases is None:
            raise Refusal(
                f"{quoted(table.title)} is a correlation or covariance matrix. Give the number of "
                "rows behind it under “Sample size n”, or as cases=N."
            )
        at = [list(table.columns).index(name) for name in names]
        return engine.given_moments(table.matrix(names)[at], self.cases, names)

    @cached_on("table", "columns")
    def has_few_answers(self) -> bool:
        answers = [self.table.column(name).levels for name in self.columns]
        return not self.table.is_matrix and needs_polychoric(answers, self.table.rows)

    @property
    def analysed(self) -> str:
        """The kind of matrix, once any automatic choice is made."""
        if self.matrix != "auto":
            return str(self.matrix)
        return "polychoric" if self.has_few_answers else "pearson"

    @cached_on("pearson", "analysed")
    def moments(self) -> Moments:
        if self.analysed != "polychoric":
            return self.pearson
        answers, pairwise = self.data_matrix(self.columns), self.missing == "pairwise"
        return engine.polychoric(answers, self.columns, pairwise=pairwise)

    @cached_on("moments")
    def parallel(self) -> engine.results.ParallelAnalysis:
        return self.moments.parallel_analysis()

    def extracted(self, factors: int, method: str) -> FactorModel:
        standardize = self.analysed != "covariance"
        return engine.factor_analysis(self.moments, factors, method, standardize=standardize)

    @cached_on("moments", "analysed", "factors", "method")
    def model(self) -> FactorModel:
        return self.extracted(self.factors, self.method)

    @property
    def is_oblique(self) -> bool:
        return self.rotation in ("promax", "oblimin") and self.factors != 1

    @property
    def plane(self) -> tuple[int, int] | None:
        """The two plotted factors, counted from 0; None if there is only one."""
        if self.model.loadings.factors == 1:
            return None
        if self.across == self.up or max(self.across, self.up) > self.factors:
            raise Refusal(f"Choose two different factors to plot, from 1 to {self.factors}.")
        return self.across - 1, self.up - 1

    @property
    def automatic(self) -> str:
        """The rotation before any turn by hand."""
        return str(self.start if self.rotation == "manual" else self.rotation)

    @property
    def is_signed_by_largest(self) -> bool:
        return bool(self.rotation == "manual" and self.signs == "largest")

    @cached_on("model", "automatic", "kaiser", "is_signed_by_largest")
    def base(self) -> Loadings:
        rotated = engine.rotated(self.model.loadings, self.automatic, kaiser=self.kaiser)
        return rotated.with_largest_positive() if self.is_signed_by_largest else rotated

    @property
    def turn(self) -> float:
        return float(self.angle) if self.rotation == "manual" else 0.0

    @cached_on("base", "turn", "plane")
    def result(self) -> Loadings:
        if self.plane is None or self.rotation != "manual":
            return self.base
        return engine.turned(self.base, self.turn, self.plane)

    @property
    def criterion(self) -> float:
        return engine.varimax_criterion(self.result, kaiser=self.kaiser)

    def described(self) -> str:
        """The method, as a paper would name it."""
        basis = MATRICES[self.analysed]
        if self.table.is_matrix:
            basis = basis.removeprefix("Pearson ")
        rotation = {"none": "unrotated", "manual": "turned by hand"}.get(
            "none" if self.factors == 1 else self.rotation, f"with {self.rotation}"
        )
        return f"{METHODS[self.method]} on {basis}, {rotation}"

    def model_notices(self) -> Sequence[Notice]:
        thin = [] if self.automatic == "none" else engine.weak_factor_notices(self.base)
        return [*thin, *self.model.notices, *self.ratings_notice()]

    def ratings_notice(self) -> list[Notice]:
        if self.analysed == "polychoric" or not self.has_few_answers:
            return []
        message = (
            "These items have few answers. Their Pearson correlations are too low, and can give "
            "factors that are not real. Choose Polychoric under “Analyse”."
        )
        return [Notice("ratings", message)]

    def count_said(self) -> str:
        """A sentence on the number of factors that parallel analysis finds."""
        count, most = self.parallel.count, self.most_factors()
        found = f"Parallel analysis finds {counted(count, 'factor')}"
        if count == 0:
            return f"{found}: unrelated columns can correlate this much by chance."
        if count <= most:
            return f"{found}."
        limit = "this lab fits" if most == _MOST_FACTORS else "these columns can determine"
        return f"{found}, but {limit} at most {most}."

    def choice_said(self) -> str:
        """A sentence on the automatic choice of matrix, if that was not the usual one."""
        if self.matrix != "auto" or self.analysed != "polychoric":
            return ""
        return " Polychoric correlations were chosen because the items have few answers."

    def model_numbers(self) -> dict[str, object]:
        loadings, model = self.result, self.model
        return {
            "columns": loadings.names,
            "matrix": self.analysed,
            "factors": loadings.factors,
            "loadings": loadings.matrix,
            "structure": loadings.structure,
            "factor_correlations": loadings.phi,
            "communalities": loadings.communalities,
            "uniquenesses": loadings.uniquenesses,
            "complexities": loadings.complexities,
            "sums_of_squares": loadings.sums_of_squares,
            "shares_of_total": loadings.shares_of_total,
            "shares_of_common": loadings.shares_of_common,
            "common_share": loadings.common_share,
            "varimax_criterion": self.criterion,
            "unrotated_loadings": model.loadings.matrix,
            "passes": model.passes,
            "rms_residual": model.rms_residual,
            "fit": model.fit and model.fit.as_dict(),
            "parallel": {"factors": self.parallel.count},
        }
