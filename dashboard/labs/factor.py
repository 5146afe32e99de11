"""Factor analysis: rotation changes the story, and not the fit."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ... import engine
from ...engine import FactorModel, Loadings, Moments, Notice, Refusal, Rows
from ...engine.arrays import Floats
from ...engine.errors import counted
from ..frame.caching import cached_on
from ..frame.data import DataName
from ..frame.lab import Lab
from ..frame.settings import MOST_CHOSEN, Amount, Choice, ColumnNames, Count, Flag, plane_settings
from ..frame.view import Cell, Dial, Sheet, View
from ..frame.words import decimal, percent
from ..plots import theme
from ..plots.arranging import CIRCLE_VIEW, names_axis, shortened, tip_labels
from ..plots.marks import Axis, Levels, Line, Plot, Points, Rules, Segments, from_zero

_MOST_FACTORS = 20
_ANGLES = np.linspace(-90, 90, 121)
_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 121))
_STRONG, _FAINT = 0.5, 0.3
_FORMULA = r"R \approx L L^\top + \Psi = (LT)(LT)^\top + \Psi \quad \text{for every rotation } T"


class FactorLab(Lab):
    key = "factor"
    title = "Factor analysis"
    lead = "Turn the factors: the loadings tell a new story, while the fit stays exactly the same."

    data = DataName("sim-twofactor")
    columns = ColumnNames("Columns", "The columns to analyse. Blanks are handled pair by pair.")
    rotation = Choice(
        "Rotation",
        "Varimax seeks loadings that are either large or near zero.",
        {"none": "None", "varimax": "Varimax", "manual": "By hand"},
        default="varimax",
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
    factors = Count("Factors", "How many factors to extract.", 1, _MOST_FACTORS, follows=["data"])
    start = Choice(
        "Turn from",
        "The loadings that a turn by hand starts from.",
        {"none": "Unrotated", "varimax": "Varimax"},
        section="more",
    )
    kaiser = Flag(
        "Kaiser normalisation",
        "Let every column count equally in varimax.",
        default=True,
        section="more",
    )
    across, up = plane_settings("Factor", _MOST_FACTORS, follows=["data", "columns", "factors"])

    @cached_on("table", "columns")
    def moments(self) -> Moments:
        return engine.moments(self.table.matrix(self.columns), self.columns, pairwise=True)

    @cached_on("moments", "factors")
    def model(self) -> FactorModel:
        return engine.factor_analysis(self.moments, self.factors)

    @cached_on("model", "kaiser")
    def varimax(self) -> Loadings:
        return engine.varimax(self.model.loadings, kaiser=self.kaiser)

    @property
    def plane(self) -> tuple[int, int] | None:
        """The two plotted factors, counted from 0; None if there is only one."""
        if self.model.loadings.factors == 1:
            return None
        if self.across == self.up or max(self.across, self.up) > self.factors:
            raise Refusal(f"Choose two different factors to plot, from 1 to {self.factors}.")
        return self.across - 1, self.up - 1

    @property
    def origin(self) -> str:
        """The rotation at which the angle is zero."""
        return self.start if self.rotation == "manual" else self.rotation

    @property
    def base(self) -> Loadings:
        return self.varimax if self.origin == "varimax" and self.plane else self.model.loadings

    @property
    def turn(self) -> float:
        return self.angle if self.rotation == "manual" else 0.0

    @cached_on("base", "turn", "plane")
    def result(self) -> Loadings:
        return engine.turned(self.base, self.turn, self.plane) if self.plane else self.base

    @cached_on("base", "plane", "kaiser")
    def turning(self) -> tuple[Floats, float]:
        """The varimax criterion at each of `_ANGLES`, and the angle at which it is highest."""
        assert self.plane
        return (
            engine.criterion_by_angle(self.base, _ANGLES, self.plane, kaiser=self.kaiser),
            engine.varimax_angle(self.base, self.plane, kaiser=self.kaiser),
        )

    @property
    def criterion(self) -> float:
        return engine.varimax_criterion(self.result, kaiser=self.kaiser)

    def first_choices(self) -> None:
        self.choose("columns", tuple(self.table.first_columns()[:MOST_CHOSEN]))
        if self.factors is None:
            wanted = self.table.suggested.factors or max(engine.kaiser_count(self.moments), 2)
            self.factors = min(wanted, self._most_factors())

    def _most_factors(self) -> int:
        return min(max(engine.most_factors(len(self.columns or ())), 1), _MOST_FACTORS)

    def ceilings(self) -> Mapping[str, int]:
        most = self._most_factors()
        plotted = max(min(self.factors or most, most), 2)
        return {"factors": most, "across": plotted, "up": plotted}

    def dials(self) -> Mapping[str, Dial]:
        if self.plane is None:
            return {}
        marks = {"varimax": self.turning[1]}
        # The hand takes over from the loadings on screen, so that nothing jumps or flips.
        return {"angle": Dial(-90, 90, self.turn, marks, also={"start": [self.origin]})}

    def unused(self) -> Collection[str]:
        if self.factors == 1:
            return ["rotation", "angle", "start", "kaiser", "across", "up"]
        return [] if self.rotation == "manual" else ["angle", "start"]

    def rows(self) -> Rows:
        return self.model.rows

    def notices(self) -> Sequence[Notice]:
        return self.model.notices

    def numbers(self) -> Mapping[str, object]:
        loadings = self.result
        return {
            "columns": loadings.names,
            "loadings": loadings.matrix,
            "communalities": loadings.communalities,
            "uniquenesses": loadings.uniquenesses,
            "sums_of_squares": loadings.sums_of_squares,
            "shares_of_total": loadings.shares_of_total,
            "varimax_criterion": self.criterion,
            "unrotated_loadings": self.model.loadings.matrix,
            "passes": self.model.passes,
        }

    def view(self) -> View:
        loadings = self.result
        reading = (
            f"{counted(loadings.factors, 'iterated principal factor')} "
            f"{'holds' if loadings.factors == 1 else 'hold'} {percent(loadings.common_share)} "
            "of the variance"
        )
        if self.plane is None:
            reading += ". A single factor cannot be rotated; two need five columns or more."
            layout = '"loadings table" 1fr / 1fr 1fr'
            return View([self._single_plot()], layout, reading, _FORMULA, self._sheet())
        reading += (
            f", however they are turned. The varimax criterion is {decimal(self.criterion, 3)}; "
            f"its best is {decimal(engine.varimax_criterion(self.varimax, kaiser=self.kaiser), 3)}."
        )
        plots = [self._plane_plot(self.plane), self._criterion_plot()]
        layout = '"loadings table" fit-content(64%) "loadings criterion" 1fr / 1fr 1fr'
        return View(plots, layout, reading, _FORMULA, self._sheet())

    def _plane_plot(self, plane: tuple[int, int]) -> Plot:
        x, y = self.result.matrix[:, plane].T
        before = self.model.loadings.matrix[:, plane].T
        marks = [
            Line(theme.GUIDE, _CIRCLE.real, _CIRCLE.imag),
            Levels(theme.GUIDE, 0),
            Rules(theme.GUIDE, 0),
            Points(theme.GUIDE, before[0], before[1], size=7, label="Unrotated"),
            Segments(theme.POSITIVE, 0, 0, x, y),
            Points(theme.ESTIMATE, x, y, size=9, label="Rotated"),
            tip_labels(x, y, self.result.names),
        ]
        across, up = (Axis(f"Factor {k + 1}", -CIRCLE_VIEW, CIRCLE_VIEW, fixed=True) for k in plane)
        return Plot("loadings", "Loadings", across, up, marks, square=True)

    def _single_plot(self) -> Plot:
        names, x = self.result.names, self.result.matrix[:, 0]
        at = np.arange(1, len(names) + 1)
        marks = [
            Rules(theme.GUIDE, 0),
            Segments(theme.POSITIVE, 0, at, x, at),
            Points(theme.ESTIMATE, x, at, size=9),
        ]
        y = names_axis(names)
        return Plot("loadings", "Loadings", Axis("Factor 1", -1.1, 1.1, fixed=True), y, marks)

    def _criterion_plot(self) -> Plot:
        curve = self.turning[0]
        # The criterion repeats, so an angle off the plot has its twin half a turn away.
        at = self.turn if abs(self.turn) <= 90 else self.turn - np.copysign(180, self.turn)
        marks = [
            Line(theme.CRITERION, _ANGLES, curve),
            Rules(theme.PROBE, at),
            Points(theme.PROBE, at, self.criterion, size=10),
        ]
        ticks = tuple((degrees, f"{decimal(degrees, 0)}°") for degrees in range(-90, 91, 30))
        origin = "varimax" if self.origin == "varimax" else "the unrotated factors"
        x = Axis(f"Angle from {origin} (tap to turn)", -95, 95, ticks=ticks, fixed=True)
        y = Axis("Criterion", *from_zero(1.05 * curve))
        return Plot("criterion", "The varimax criterion", x, y, marks, tap="angle")

    def _sheet(self) -> Sheet:
        loadings = self.result
        rows = [
            [
                Cell(shortened(name, 30), hint=name),
                *map(_loading_cell, row),
                Cell(decimal(common)),
                Cell(decimal(unique)),
            ]
            for name, row, common, unique in zip(
                loadings.names,
                loadings.matrix,
                loadings.communalities,
                loadings.uniquenesses,
                strict=True,
            )
        ]
        shares = [*loadings.shares_of_total, loadings.common_share]
        footer = [Cell("Variance"), *(Cell(percent(share)) for share in shares), Cell("")]
        header = ["Column", *(f"F{k + 1}" for k in range(loadings.factors)), "Common", "Unique"]
        return Sheet("table", "Loadings by column", header, rows, [footer])


def _loading_cell(value: float) -> Cell:
    tone = "strong" if abs(value) >= _STRONG else "faint" if abs(value) < _FAINT else ""
    return Cell(decimal(value), tone)
