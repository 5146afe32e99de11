"""The local regression lab's settings, and the family that they make."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from .... import engine
from ....engine import Fit, LocalPolynomial, Loess, NearestNeighbours
from ....engine.errors import counted
from ....engine.smoothers.local import LocalFamily
from ...frame.caching import cached_on
from ...frame.lab import Fields
from ...frame.settings import Amount, Choice, Count, Position, Scale
from ...frame.smoothing.lab import FOLLOWED, RULES, TunedLab, df_setting
from ...frame.view import Dial
from ...frame.words import distance

DEGREES = {0: "Constant", 1: "Line", 2: "Parabola", 3: "Cubic"}
_NATIVE = {"loess": "span", "kernel": "bandwidth", "knn": "k"}
# These rest on weights that have not seen y, or draw their own robust fit.
_PLAIN_VIEWS = ("degrees", "robustness", "choosing", "bias", "coverage")


class LocalCore(TunedLab):
    method = Choice(
        "Window",
        "LOESS takes a share of the rows, a kernel has one width everywhere, and k-NN takes k "
        "rows.",
        {"loess": "LOESS", "kernel": "Kernel", "knn": "k-NN"},
    )
    span = Amount(
        "Span",
        "The share of the rows in each window.",
        0.001,
        1,
        log=True,
        rules=RULES,
        default=0.3,
        implies={"method": "loess", "df": None},
    )
    bandwidth = Scale(
        "Bandwidth h",
        "The Gaussian's standard deviation, or a compact kernel's half-width. For dates, in days.",
        RULES,
        default="auto",
        follows=FOLLOWED,
        implies={"method": "kernel", "df": None},
    )
    k = Count(
        "Neighbours k",
        "The rows in each mean. Any others as near as the k-th count too.",
        1,
        5_000_000,
        log=True,
        rules=RULES,
        default="auto",
        follows=FOLLOWED,
        implies={"method": "knn", "df": None},
    )
    df = df_setting()
    degree = Choice(
        "Degree",
        "The polynomial fitted in each window. A constant under a kernel is Nadaraya-Watson. "
        "LOESS has no cubic, so that takes the kernel's window.",
        DEGREES,
        default=1,
    )
    kernel = Choice(
        "Kernel",
        "How the weight falls with distance.",
        {name: name.capitalize() for name in engine.KERNELS},
        section="more",
        implies={"method": "kernel"},
    )
    robust = Count(
        "Robustness passes",
        "Refits that give less weight to rows with large residuals.",
        0,
        5,
        default=0,
        section="more",
    )
    moved = Count(
        "Moved row", "The row that is dragged away.", 1, 10**7, section="plot", follows=FOLLOWED
    )
    moved_to = Position("Moved to", "The y that the dragged row gets.", follows=FOLLOWED)

    @property
    def native(self) -> str:
        return _NATIVE[self.method]

    @property
    def base(self) -> LocalFamily:
        if self.method == "knn":
            return NearestNeighbours()
        if self.method == "kernel":
            return LocalPolynomial(degree=self.degree, kernel=self.kernel)
        return Loess(degree=self.degree)

    @property
    def local_family(self) -> LocalFamily:
        assert isinstance(self.family, LocalFamily)
        return self.family

    @property
    def passes(self) -> int:
        return 0 if self.show in _PLAIN_VIEWS else self.robust

    @cached_on("pairs", "family", "passes")
    def result(self) -> Fit:
        return engine.robust_fit(
            self.local_family, self.pairs.sample, self.pairs.y.values, self.passes
        )

    @cached_on("assumed", "robust_result")
    def around_fit(self) -> engine.Noise:
        return engine.robust_noise(self.result, self.noise_model) if self.passes else self.assumed

    @property
    def robust_result(self) -> Fit | None:
        return self.result if self.passes else None

    def along_with(self, fields: Fields) -> Fields:
        """LOESS goes up to degree 2, and another kernel should smooth as much."""
        if fields.get("degree") == ["3"]:
            return {"method": ["kernel"]}
        if fields.get("method") == ["loess"] and self.degree == 3:
            return {"degree": ["2"]}
        kernel = fields.get("kernel", [""])[-1]
        if kernel in engine.KERNELS and not (self.overridden() or self.rule):
            ratio = engine.KERNELS[kernel].ratio_to(engine.KERNELS[self.kernel])
            return {"bandwidth": [f"{self.family.value * ratio:.4g}"]}
        return {}

    def closed_views(self) -> Mapping[str, str]:
        need = {"degrees": "“Degrees” needs a polynomial. Under Window, choose LOESS or Kernel."}
        return {**super().closed_views(), **(need if self.method == "knn" else {})}

    def unused(self) -> Collection[str]:
        idle = {*super().unused(), *_NATIVE.values()} - ({self.native} - set(self.overridden()))
        idle |= {"loess": {"kernel"}, "kernel": set(), "knn": {"kernel", "degree"}}[self.method]
        return idle | (
            {"robust"} if self.show in _PLAIN_VIEWS and self.show != "robustness" else set()
        )

    def dials(self) -> Mapping[str, Dial]:
        dials = dict(super().dials())
        if self.method == "loess":  # the smallest spans are for a search, or for typing
            span = dials["span"]
            dials["span"] = replace(span, low=min(max(span.low, 0.02), 0.9))
        return dials

    def fit_title(self) -> str:
        family = self.family
        if isinstance(family, Loess):
            title = f"LOESS, windows of {counted(family.neighbours(self.pairs.sample.n), 'row')}"
        elif isinstance(family, NearestNeighbours):
            title = f"The mean of {counted(int(family.value), 'neighbour')}"
        else:
            name = "Kernel fit" if self.degree else "Nadaraya-Watson"
            title = f"{name}, h = {distance(family.value, self.pairs.x)}"
        return f"{title}, robustness passes: {self.passes}" if self.passes else title
