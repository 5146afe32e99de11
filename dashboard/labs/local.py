"""Local regression: every fitted value is a weighted mean of the rows nearby."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ... import engine
from ...engine import EquivalentKernel, Fit, LocalPolynomial, Loess, Notice, Tuning
from ...engine.errors import counted
from ..frame.caching import cached_on
from ..frame.far_values import stretch
from ..frame.report import along
from ..frame.settings import Amount, Choice, Count, Position, Scale
from ..frame.smoother_lab import SmootherLab
from ..frame.view import Dial, View
from ..frame.words import distance, figure, place
from ..plots import theme
from ..plots.marks import Axis, Levels, Plot, Points, Rules, Segments, limits

_FEWEST_STEMS, _MOST_STEMS = 24, 220
_WEIGHTS = {
    "loess": r"w_i = \big(1 - |x_i - x|^3 / d^3\big)_+^3, \quad d = \text{half the window}",
    "kernel": r"w_i = \exp\!\left(-\dfrac{(x_i - x)^2}{2h^2}\right)",
}
_FIT = r"\min_p \displaystyle\sum_i w_i \big(y_i - p(x_i)\big)^2, \quad "


class LocalLab(SmootherLab):
    key = "local"
    title = "Local regression"
    lead = "Each point of the curve is a weighted mean of nearby rows; the probe shows the weights."

    method = Choice(
        "Window",
        "LOESS takes a share of the rows; the kernel fit has one Gaussian bandwidth everywhere.",
        {"loess": "LOESS", "kernel": "Kernel"},
    )
    span = Amount(
        "Span",
        "The share of the rows in each window.",
        0.001,
        1,
        log=True,
        default=0.3,
        implies={"method": "loess"},
    )
    bandwidth = Scale(
        "Bandwidth h",
        "The Gaussian's standard deviation. For dates, in days.",
        {"gcv": "GCV", "loo": "Leave-one-out"},
        default="gcv",
        follows=["data", "x", "y"],
        implies={"method": "kernel"},
    )
    degree = Choice(
        "Degree",
        "The polynomial fitted in each window.",
        {0: "Constant", 1: "Line", 2: "Parabola"},
        default=1,
    )
    probe = Position("Probe", "The x at which the weights are shown.", follows=["data", "x"])
    robust = Count(
        "Robustness passes",
        "Refits that give less weight to rows with large residuals.",
        0,
        5,
        default=0,
        section="more",
    )

    @cached_on("pairs", "degree")
    def by_gcv(self) -> Tuning[LocalPolynomial]:
        return self._tune("gcv")

    @cached_on("pairs", "degree")
    def by_loo(self) -> Tuning[LocalPolynomial]:
        return self._tune("loo")

    def _tune(self, criterion: str) -> Tuning[LocalPolynomial]:
        family = LocalPolynomial(degree=self.degree)
        return engine.tune(family, self.pairs.sample, self.pairs.y.values, criterion)

    @property
    def tuning(self) -> Tuning[LocalPolynomial] | None:
        if self.method == "loess" or not isinstance(self.bandwidth, str):
            return None
        return self.by_gcv if self.bandwidth == "gcv" else self.by_loo

    @property
    def family(self) -> Loess | LocalPolynomial:
        if self.method == "loess":
            return Loess(self.span, self.degree)
        return (
            self.tuning.best if self.tuning else LocalPolynomial(float(self.bandwidth), self.degree)
        )

    @cached_on("pairs", "family", "robust")
    def result(self) -> Fit:
        return engine.robust_fit(self.family, self.pairs.sample, self.pairs.y.values, self.robust)

    @cached_on("result", "probe")
    def at_probe(self) -> tuple[float, EquivalentKernel | None]:
        fit = self.result
        return float(fit.predict(self.probe)[0]), fit.smoother.equivalent_kernel(self.probe)

    def first_choices(self) -> None:
        super().first_choices()
        self.choose("probe", round(self.pairs.sample.median, self._probe_dial().decimals))

    def unused(self) -> Collection[str]:
        return [*super().unused(), "bandwidth" if self.method == "loess" else "span"]

    def dials(self) -> Mapping[str, Dial]:
        family, sample = self.family, self.pairs.sample
        if isinstance(family, Loess):
            window = {"span": Dial(min(max(family.smallest_span(sample.n), 0.02), 0.9), 1)}
        else:
            marks = {"gcv": self.by_gcv.best.value}
            window = {
                "bandwidth": Dial(*family.search_range(sample), family.value, marks, self.pairs.x)
            }
        return window | {"probe": self._probe_dial()}

    def _probe_dial(self) -> Dial:
        return Dial(*stretch(self.pairs.sample.extent, self.far), column=self.pairs.x)

    def notices(self) -> Sequence[Notice]:
        notices = [*(self.tuning.notices if self.tuning else ()), *super().notices()]
        low, high = self.pairs.sample.extent.whole
        if not low <= self.probe <= high:
            message = "The probe lies beyond the data, so the fit there is an extrapolation."
            notices.insert(0, Notice("extrapolation", message, (self.x,)))
        return notices

    def numbers(self) -> Mapping[str, object]:
        family, (value, kernel) = self.family, self.at_probe
        probe: dict[str, object] = {"x": self.probe, "fit": value}
        if kernel:
            x, weights = kernel.outline()
            probe["effective_rows"] = kernel.effective_rows
            probe["kernel"] = along(self.pairs.x, x) | {"weight": weights}
        window = {"span": family.span} if isinstance(family, Loess) else {"bandwidth": family.value}
        return {**window, **super().numbers(), "probe": probe}

    def view(self) -> View:
        value, kernel = self.at_probe
        fit = self.fit_plot(
            self._fit_title(),
            under=[Rules(theme.KNOT, kernel.window if kernel else [], label="Window")],
            over=[
                Rules(theme.PROBE, self.probe, label="Probe (tap to move)"),
                Points(theme.PROBE, self.probe, value, size=11),
            ],
            tap="probe",
        )
        return View(
            [fit, self._kernel_plot()],
            '"fit" 8fr "kernel" 5fr / 1fr',
            f"{self.fit_reading()} {self._probe_reading()}",
            _FIT + _WEIGHTS[self.method],
        )

    def _fit_title(self) -> str:
        family = self.family
        if isinstance(family, Loess):
            title = f"LOESS on the nearest {counted(family.neighbours(self.pairs.sample.n), 'row')}"
        else:
            title = f"Kernel fit with h = {distance(family.value, self.pairs.x)}"
        return f"{title}, robustness passes: {self.robust}" if self.robust else title

    def _probe_reading(self) -> str:
        (value, kernel), pairs = self.at_probe, self.pairs
        where = f"At {place(self.probe, pairs.x, float(np.ptp(pairs.sample.extent.bulk)))}"
        if kernel is None:
            return f"{where} there are too few rows for a fit."
        return (
            f"{where} it is {place(value, pairs.y, float(np.ptp(pairs.response_extent.bulk)))}, "
            f"as steady as a plain mean of {figure(kernel.effective_rows)} rows."
        )

    def _kernel_plot(self) -> Plot:
        kernel = self.at_probe[1]
        axis, label = self.x_axis(), "Weight of a row"
        x = weights = np.empty(0)
        if kernel:
            # Crowded stems are thinned to what their share of the axis has room for.
            room = _MOST_STEMS * min(np.ptp(kernel.window) / (axis.high - axis.low), 1)
            crowded = kernel.rows_weighted > _MOST_STEMS
            x, weights = kernel.outline(max(int(room), _FEWEST_STEMS) if crowded else None)
            label += f" ({len(x)} of {kernel.rows_weighted:,} drawn)" if crowded else ""
        up, down = weights > 0, weights < 0
        marks = [
            Levels(theme.GUIDE, 0),
            Segments(theme.POSITIVE, x[up], 0, x[up], weights[up]),
            Segments(theme.NEGATIVE, x[down], 0, x[down], weights[down]),
            Points(theme.POSITIVE, x[up], weights[up], size=4.5, label=label),
            Points(theme.NEGATIVE, x[down], weights[down], size=4.5, label="Negative weight"),
            Rules(theme.PROBE, self.probe),
        ]
        y = Axis("Weight", *limits(0, weights))
        return Plot("kernel", "The equivalent kernel at the probe", axis, y, marks, "probe")
