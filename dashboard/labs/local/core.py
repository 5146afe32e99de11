"""The local regression lab's settings, and the family that they make."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import Fit, LocalPolynomial, Loess, NearestNeighbours, Notice, Refusal
from ....engine.arrays import Floats
from ....engine.distributions import has_two_values
from ....engine.errors import counted
from ....engine.smoothers.local_smoother import LocalFamily
from ...core.caching import cached_on
from ...core.formatting import format_distance
from ...core.lab import Fields
from ...core.settings import Amount, Choice, Count, Position, Positive
from ...core.view import SliderRange
from ...plots.arranging import drawn_rows
from ...shared.smoothers.lab import FOLLOWED, RULES, TunedLab, df_setting

DEGREES = {0: "Constant", 1: "Line", 2: "Parabola", 3: "Cubic"}
_NATIVE = {"loess": "span", "kernel": "bandwidth", "knn": "k"}
# These rest on weights that have not seen y, or draw their own robust fit.
_PLAIN_VIEWS = ("degrees", "robustness", "choosing", "bias", "coverage")
_USUAL_PASSES, _MOST_PASSES = 3, 5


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
        default="auto",
        implies={"method": "loess", "df": None},
    )
    bandwidth = Positive(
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
        "Refits that give less weight to observations with large residuals. The automatic choice "
        "is none, or three to resist a point that has been dragged away.",
        0,
        _MOST_PASSES,
        rules={"auto": "Automatic"},
        default="auto",
        section="more",
    )
    moved = Count(
        "Moved row", "The row that is dragged away.", 1, 10**7, section="plot", follows=FOLLOWED
    )
    moved_to = Position(
        "Moved to", "The y that the dragged row gets.", rules={"back": "Put back"}, follows=FOLLOWED
    )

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
        assert isinstance(self.tuned, LocalFamily)
        return self.tuned

    @property
    def can_be_robust(self) -> bool:
        """Robustness weights are made for residuals of a Gaussian fit."""
        if self.family != "auto":
            return bool(self.family == "gaussian")
        with suppress(Refusal):
            return not self.has_two_responses
        return True

    @cached_on("pairs")
    def has_two_responses(self) -> bool:
        return has_two_values(self.pairs.response)

    @property
    def shows_a_move(self) -> bool:
        """Whether this view fits the data with the dragged row in its new place."""
        is_dragged = isinstance(self.moved_to, int | float)
        return is_dragged and self.can_be_robust and self.show not in _PLAIN_VIEWS

    @property
    def robust_passes(self) -> int:
        if self.robust != "auto":
            return int(self.robust)
        return _USUAL_PASSES if self.show == "robustness" or self.shows_a_move else 0

    @property
    def passes(self) -> int:
        """Those of `result`."""
        return self.robust_passes if self.can_be_robust and self.show not in _PLAIN_VIEWS else 0

    @property
    def asked_family(self) -> str | engine.Distribution:
        asked = super().asked_family
        if asked == "auto" and self.show == "robustness":
            return "gaussian"
        if asked == "auto" and (self.passes or self.shows_a_move):
            return engine.Gaussian.within_bounds_of(self.pairs.response, self.y)
        return asked

    @property
    def model_passes(self) -> int:
        """A dragged row is no part of the model, so the passes that it alone causes are none."""
        return 0 if self.robust == "auto" else self.passes

    @cached_on("plain_model", "base", "model_passes", "noise_model")
    def model(self) -> engine.Model:
        if not self.model_passes:
            return self.plain_model
        return engine.robust_model(self.plain_model, self.base, self.model_passes, self.noise_model)

    @cached_on("pairs", "moved")
    def moved_row(self) -> int:
        """Its position among the rows used. At first it is one a third of the way along."""
        sample = self.pairs.sample
        numbers = self.table.row_numbers(np.flatnonzero(sample.rows.kept))
        if len(found := np.flatnonzero(numbers == self.moved)):
            return int(found[0])
        drawn = drawn_rows(sample.n)
        return int(drawn[np.argsort(sample.x[drawn])[len(drawn) // 3]])

    def moved_dial(self) -> SliderRange:
        """Room above and below the rows to drag one into."""
        low, high = self.pairs.response_extent.bulk
        reach = SliderRange(low - (high - low) / 3, high + (high - low), column=self.pairs.y)
        places = {
            None: round(high + 0.85 * (high - low), reach.decimals),
            "back": float(self.pairs.response[self.moved_row]),
        }
        return replace(reach, value=places.get(self.moved_to, self.moved_to))

    @cached_on("pairs", "moved_row", "moved_to")
    def moved_response(self) -> Floats:
        y = self.pairs.response.copy()
        y[self.moved_row] = self.moved_dial().value
        return y

    @property
    def drawn_response(self) -> Floats:
        return self.moved_response if self.shows_a_move else self.pairs.response

    def heights_of_rows(self) -> tuple[float, float]:
        heights = [*super().heights_of_rows(), *([self.moved_to] if self.shows_a_move else [])]
        return min(heights), max(heights)

    @cached_on("plain_fit", "drawn_response", "passes", "shows_a_move")
    def result(self) -> Fit:
        if not (self.passes or self.shows_a_move):
            return self.plain_fit
        sample = self.pairs.sample
        y = sample.as_given(self.drawn_response) if self.shows_a_move else self.pairs.y.values
        return self.model.with_limits(engine.robust_fit(self.local_family, sample, y, self.passes))

    def notices(self) -> Sequence[Notice]:
        if not self.shows_a_move:
            return super().notices()
        row = self.moved_row
        message = (
            f"Row {self.row_numbers()[row]:,} has been moved from "
            f"{self.at_y(self.pairs.response[row])} to {self.at_y(self.moved_to)}. To use its true "
            "value, choose “Put back” under “Moved to”."
        )
        return [Notice("row_moved", message, (self.y,)), *super().notices()]

    def along_with(self, fields: Fields) -> Fields:
        """LOESS goes up to degree 2, and another kernel should smooth as much."""
        if fields.get("degree") == ["3"]:
            return {"method": ["kernel"]}
        if fields.get("method") == ["loess"] and self.degree == 3:
            return {"degree": ["2"]}
        kernel = fields.get("kernel", [""])[-1]
        if kernel in engine.KERNELS and not (self.overridden() or self.rule):
            ratio = engine.KERNELS[kernel].ratio_to(engine.KERNELS[self.kernel])
            return {"bandwidth": [f"{self.tuned.value * ratio:.4g}"]}
        return {}

    def keep_in_step(self, named: Collection[str]) -> None:
        """LOESS gives the farthest x no weight, so between only two of them it draws nothing."""
        is_asked_for = bool({"method", "span"} & {*named})
        if self.method == "loess" and len(self.pairs.sample.values) == 2 and not is_asked_for:
            self.method = "kernel"
        super().keep_in_step(named)

    def closed_views(self) -> Mapping[str, str]:
        closed = dict(super().closed_views())
        if self.method == "knn":
            closed["degrees"] = (
                "“Degrees” needs a polynomial. Under Window, choose LOESS or Kernel."
            )
        if not self.can_be_robust:
            closed["robustness"] = "“Robustness” needs a Gaussian fit. Set Family to Gaussian."
        return closed

    def unused(self) -> Collection[str]:
        idle = {*super().unused(), *_NATIVE.values()} - ({self.native} - set(self.overridden()))
        idle |= {"loess": {"kernel"}, "kernel": set(), "knn": {"kernel", "degree"}}[self.method]
        if not self.can_be_robust or (self.show in _PLAIN_VIEWS and self.show != "robustness"):
            idle.add("robust")
        return idle - {"moved", "moved_to"} if self.shows_a_move else idle

    def dials(self) -> Mapping[str, SliderRange]:
        dials, idle = dict(super().dials()), self.unused()
        if self.method == "loess":  # the smallest spans are for a search, or for typing
            span = dials["span"]
            dials["span"] = replace(span, low=min([max(span.low, 0.02), 0.9, *span.marks.values()]))
        if "robust" not in idle:
            dials["robust"] = SliderRange(0, _MOST_PASSES, self.robust_passes)
        if "moved_to" not in idle:
            dials["moved_to"] = self.moved_dial()
        return dials

    def fit_title(self) -> str:
        family = self.tuned
        if isinstance(family, Loess):
            title = f"LOESS, windows of {counted(family.neighbours(self.pairs.sample.n), 'row')}"
        elif isinstance(family, NearestNeighbours):
            title = f"The mean of {counted(int(family.value), 'neighbour')}"
        else:
            name = "Kernel fit" if self.degree else "Nadaraya-Watson"
            title = f"{name}, h = {format_distance(family.value, self.pairs.x)}"
        return f"{title}, robustness passes: {self.passes}" if self.passes else title
