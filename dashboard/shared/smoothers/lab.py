"""A lab of one tunable family of smoothers: its parameter or df, its noise model and its bands."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from .... import engine
from ....engine import ConfidenceBands, Fit, Noise, Notice, Refusal, Tunable
from ....engine.arrays import Floats, Mask
from ....engine.errors import quoted
from ....engine.results import EquivalentKernel, Tuning
from ...core.brush import XY, Brush, box_mark, boxing, inside
from ...core.caching import cached_on
from ...core.formatting import format_place
from ...core.lab import Fields, asked_for
from ...core.named_views import ViewedLab
from ...core.report import along
from ...core.settings import Amount, Count, Flag, Position
from ...core.view import SliderRange, View
from ...plots import theme
from ...plots.arranging import closed_band
from ...plots.marks import Axis, Band, Bars, Edits, Mark, Plot
from ..far_values import stretch
from .assumptions import ModelledLab

RULES = {"auto": "Automatic", "gcv": "GCV", "loo": "Leave-one-out", "kfold": "k-fold"}
BANDED = ("bands", "level")
"""The settings of a view that draws the bands."""
FOLLOWED = ("data", "x", "y")
_NEED_A_TRUTH = ("bias", "coverage")
_MOST_ROWS_MARKED = 1000


def df_setting(**rules: Any) -> Amount:
    doc = "The trace of the smoother matrix: another way to set how much is smoothed."
    return Amount("Degrees of freedom", doc, 1, 5000, log=True, follows=FOLLOWED, **rules)


def _far_beyond(axis: Axis) -> tuple[float, float]:
    """Places that stay off a plot while its axis holds still."""
    return 4 * axis.low - 3 * axis.high, 4 * axis.high - 3 * axis.low


class TunedLab(ModelledLab, ViewedLab):
    """A subclass states `views`, the setting that `native` names, `df`, and the `base` family."""

    df: Any

    probe = Position(
        "Probe", "The x at which the weights are shown.", section="more", follows=["data", "x"]
    )
    level = Amount(
        "Band level, %", "How often a band is to hold.", 50, 99.9, default=95.0, section="more"
    )
    bands = Flag(
        "Draw the bands", "Pointwise, and simultaneous around it.", default=True, section="more"
    )
    folds = Count("Folds", "For k-fold cross-validation.", 2, 20, default=10, section="more")
    fold_seed = Count("Seed of the folds", "It deals the rows.", 0, 100, default=0, section="more")
    brush = Brush("The box whose rows are picked.", FOLLOWED)

    @property
    def native(self) -> str:
        """The setting that holds the family's own parameter."""
        raise NotImplementedError

    @property
    def base(self) -> Tunable:
        """The family, whatever its parameter."""
        raise NotImplementedError

    @property
    def searched(self) -> Tunable:
        """The family whose error the criteria go by."""
        return self.base

    @property
    def asked(self) -> float | str:
        """The parameter as it was given, unless df stands in for it."""
        value: float | str = getattr(self, self.native)
        return value

    @property
    def rule(self) -> str:
        """The criterion that chooses the parameter, if one does."""
        return (
            self.asked
            if isinstance(self.asked, str) and self.native not in self.overridden()
            else ""
        )

    def overridden(self) -> list[str]:
        """Of the settings for smoothness, those that another stands in for."""
        return [] if self.df is None else [self.native]

    # Stages.

    @cached_on("model", "folds", "fold_seed")
    def dealt(self) -> engine.Folds:
        return self.model.folds(self.folds, self.fold_seed)

    @cached_on("model")
    def _tuner(self) -> Callable[[Tunable, str, engine.Folds | None], Tuning[Any]]:
        return lru_cache(maxsize=16)(self.model.tune)

    def tuning(self, criterion: str) -> Tuning[Any]:
        """Each search is made when it is first asked for."""
        return self._tuner(self.searched, criterion, self.dealt if criterion == "kfold" else None)

    @property
    def chosen(self) -> Tuning[Any] | None:
        return self.tuning(self.rule) if self.rule else None

    @cached_on("model", "base", "asked", "df", "chosen")
    def plain_fit(self) -> Fit:
        if self.df is not None:
            return self.model.fit_with_df(self.base, self.df)
        family = self.chosen.best if self.chosen else self.base.with_value(float(self.asked))
        return self.model.fit(family)

    @property
    def tuned(self) -> Tunable:
        """The family with its parameter at the value in use."""
        assert isinstance(family := self.plain_fit.smoother.family, Tunable)
        return family

    @cached_on("plain_fit")
    def result(self) -> Fit:
        return self.plain_fit

    @property
    def has_bias_in_bands(self) -> bool:
        """A smoothness that the data chose gets bands for the true curve."""
        return bool(self.rule)

    @cached_on("result", "curve", "model", "level", "has_bias_in_bands")
    def drawn_bands(self) -> ConfidenceBands:
        coarse = self.bands_at(engine.band_grid(self.result.smoother))
        return coarse.around(self.curve.x, self.curve.linear)

    @cached_on("result", "curve", "model", "level", "has_bias_in_bands")
    def curve_bands(self) -> ConfidenceBands:
        """With no standard error interpolated, unlike those that are drawn."""
        return self.bands_at(self.curve.x)

    def bands_at(self, at: Floats) -> ConfidenceBands:
        level = self.level / 100
        return self.model.bands(self.result, at, level, with_bias=self.has_bias_in_bands)

    @cached_on("result", "probe")
    def at_probe(self) -> tuple[float, EquivalentKernel | None]:
        fit = self.result
        return float(fit.mean(self.probe)[0]), fit.smoother.equivalent_kernel(self.probe)

    @cached_on("pairs")
    def gaps(self) -> Floats:
        return engine.long_gaps(self.pairs.sample)

    @property
    def known_truth(self) -> engine.demos.KnownCurve:
        """For the views that are closed without one."""
        assert self.truth
        return self.truth

    @cached_on("pairs")
    def true_noise(self) -> Noise:
        assert self.table.noise
        return engine.known_noise(self.pairs.sample, self.table.noise)

    @cached_on("model", "base")
    def native_range(self) -> tuple[float, float]:
        """What the slider of the family's own parameter covers."""
        return self.base.search_range(self.model.working[0])

    @cached_on("model", "base")
    def df_range(self) -> tuple[float, float]:
        sample = self.model.working[0]
        low, high = sorted(self.base.with_value(end).bind(sample).df for end in self.native_range)
        return 1.005 * low, max(0.99 * high, 1.01 * low)

    # What the frame asks for.

    def view(self) -> View:
        """The formulas are those of least squares, which local scoring applies to another y."""
        view, link = super().view(), self.model.distribution.link_name
        if not link or self.show == "residuals":  # that view has its own formula for a link
            return view
        note = rf"\qquad y = \text{{the working response, on the {link} scale}}"
        return replace(view, formula=f"{view.formula} {note}")

    def apply(self, fields: Fields) -> list[str]:
        problems = super().apply(fields)
        if self.native != "df" and {self.native, "df"} <= asked_for(fields):
            problems.append(f"Give either {self.native} or df: each of them fixes the other.")
        return problems

    def first_choices(self) -> None:
        super().first_choices()
        self.choose("probe", round(self.pairs.sample.median, self.probe_dial().decimals))

    def closed_views(self) -> Mapping[str, str]:
        need = "needs a known curve. Under Data, choose a simulation such as “Sine wave”."
        if self.truth:
            if self.asked_family == "gaussian":
                return {}
            need = "needs Gaussian noise. Set the family to Automatic."
        return {view: f"“{self.views[view].title}” {need}" for view in _NEED_A_TRUTH}

    def unused(self) -> Collection[str]:
        idle = {*super().unused(), *ViewedLab.unused(self), *self.overridden()}
        return idle - {"folds", "fold_seed"} if self.rule == "kfold" else idle

    def dials(self) -> Mapping[str, SliderRange]:
        value = df = None
        with suppress(Refusal):
            value, df = self.tuned.value, self.result.df
        marks = {rule: self.tuning(rule) for rule in self.marked_rules()}
        low, high = self.native_range
        best = {rule: tuning.best.value for rule, tuning in marks.items()}
        ends = min([low, *best.values()]), max([high, *best.values()])
        column = self.pairs.x if self.native == "bandwidth" else None
        dials = {self.native: SliderRange(*ends, value, best, column)}
        with suppress(Refusal):
            dials["df"] = SliderRange(
                *self.df_range, df, {rule: t.best_df for rule, t in marks.items()}
            )
        return dials | ({} if "probe" in self.unused() else {"probe": self.probe_dial()})

    def marked_rules(self) -> list[str]:
        """Those that cost little, or are worked out anyway, and have a solution."""
        wanted = list(RULES) if self.show == "choosing" else [self.rule] if self.rule else []
        if not wanted and self.pairs.sample.n <= _MOST_ROWS_MARKED:
            wanted = ["auto"]
        found = []
        for rule in wanted:
            with suppress(Refusal):
                self.tuning(rule)
                found.append(rule)
        return found

    def brushed(self) -> Mask:
        x, y = self.pairs.sample.x, self.drawn_response
        return inside(self.brush, 2, len(y), lambda *_: np.column_stack([x, y]))

    def probe_dial(self) -> SliderRange:
        return SliderRange(*stretch(self.pairs.sample.extent, self.far), column=self.pairs.x)

    def notices(self) -> Sequence[Notice]:
        found = [
            *(self.chosen.notices if self.chosen else ()),
            *self.views[self.show].notices(self),
        ]
        return [*found, *self._serial_notices(), *self._probe_notices(), *super().notices()]

    def _serial_notices(self) -> list[Notice]:
        """The data alone cannot tell short waves in the curve from runs in the noise."""
        if not self.model.noise.is_serial or not self.rule or (self.truth and self.rule == "auto"):
            return []
        message = "Short waves, such as seasons, count as noise here. GCV would follow them."
        if self.rule != "auto":
            message = (
                f"The rows run in short waves, which {RULES[self.rule]} takes for signal. If they "
                "are, set the noise model to Constant; if not, choose Automatic."
            )
        return [Notice("correlated_noise", message, (self.y,))]

    def _probe_notices(self) -> list[Notice]:
        if "probe" in self.unused():
            return []
        low, high = self.pairs.sample.extent.whole
        if not low <= self.probe <= high:
            message = "The probe lies beyond the data, so the fit there is an extrapolation."
            return [Notice("extrapolation", message, (self.x,))]
        if ((self.gaps[:, 0] < self.probe) & (self.probe < self.gaps[:, 1])).any():
            message = (
                f"The probe lies in a long gap in {quoted(self.x)}, where no row tests the fit."
            )
            return [Notice("in_a_gap", message, (self.x,))]
        return []

    def numbers(self) -> Mapping[str, object]:
        fit = self.result
        numbers: dict[str, Any] = {self.base.parameter: self.tuned.value, **super().numbers()}
        numbers |= {"loo": fit.loo, "gaps": self.gaps}
        with suppress(Refusal):
            numbers["sigma"] = fit.sigma
        bands = self.curve_bands
        names = "standard_error", "lower", "upper", "simultaneous_lower", "simultaneous_upper"
        parts = bands.standard_error, *bands.pointwise, *bands.simultaneous
        numbers["curve"] |= dict(zip(names, parts, strict=True)) | {"noise_sd": bands.noise_sd}
        numbers["band_multiples"] = {
            "pointwise": bands.pointwise_multiple,
            "simultaneous": bands.simultaneous_multiple,
        }
        if "probe" not in self.unused():
            numbers["probe"] = self._probe_numbers()
        return numbers | dict(self.views[self.show].numbers(self))

    def _probe_numbers(self) -> dict[str, object]:
        value, kernel = self.at_probe
        probe: dict[str, object] = {"x": self.probe, "fit": value}
        if kernel:
            x, weights = kernel.outline()
            probe |= {
                "sum": kernel.total,
                "negative_sum": kernel.negative_total,
                "first_moment": kernel.first_moment,
                "sum_of_squares": kernel.sum_of_squares,
                "effective_rows": kernel.effective_rows,
                "kernel": along(self.pairs.x, x) | {"weight": weights},
            }
        return probe

    # Words and marks that the views share.

    def fit_title(self) -> str:
        raise NotImplementedError

    def at_x(self, x: float) -> str:
        return format_place(x, self.pairs.x, float(np.ptp(self.pairs.sample.extent.bulk)))

    def at_y(self, y: float) -> str:
        return format_place(y, self.pairs.y, float(np.ptp(self.pairs.response_extent.bulk)))

    def gap_marks(self, y: Axis) -> list[Mark]:
        floor, ceiling = _far_beyond(y)
        marks = [Bars(theme.GAP, self.gaps[:, 0], floor, self.gaps[:, 1], ceiling, label="Gap")]
        return [*marks] if len(self.gaps) else []

    def banded_plot(
        self, *, under: Sequence[Mark] = (), over: Sequence[Mark] = (), tap: str = ""
    ) -> Plot:
        """The fit with the long gaps in x, and with its bands in a view that has them."""
        marks = self.gap_marks(axis := self.y_axis())
        if self.bands and "bands" in self.views[self.show].uses:
            bands, x = self.drawn_bands, self.curve.x
            edges = np.clip([bands.simultaneous, bands.pointwise], *_far_beyond(axis))
            name = "confidence band" if self.has_bias_in_bands else "band for the mean curve"
            labels = f"{self.level:g}% band (whole curve)", f"{self.level:g}% {name} (each x)"
            for role, (low, high), label in zip(
                (theme.WIDE_BAND, theme.BAND), edges, labels, strict=True
            ):
                marks.append(Band(role, *closed_band(x, low, high), label=label))
        if "brush" not in self.views[self.show].uses:
            return self.fit_plot(self.fit_title(), under=[*marks, *under], over=over, tap=tap)
        marks.append(box_mark(self.brush, XY))
        plot = self.fit_plot(self.fit_title(), under=[*marks, *under], over=over, tap=tap)
        return replace(plot, edits=Edits(brushed=boxing(XY, plot.x, plot.y)))
