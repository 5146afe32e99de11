"""The settings and the stages that the views of principal components share."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from .... import engine
from ....engine import Loadings, Notice, PrincipalComponents
from ....engine.arrays import Floats, Indices, Mask
from ....engine.errors import counted, listed
from ....engine.results import Extent, RetainedComponents
from ...core.brush import Box, Brush, inside
from ...core.caching import cached_on
from ...core.column_settings import MOST_CHOSEN, ColumnName, ColumnNames
from ...core.formatting import format_percent
from ...core.named_views import ViewedLab
from ...core.settings import Amount, Choice, Count, Flag, Pick, plane_settings
from ...core.source import DataName
from ...plots.arranging import scattered_rows
from ...shared.far_values import far_switch, idle_far_switch
from ...shared.multivariate.colouring import Colouring, colour_setting, colouring, first_colour
from ...shared.multivariate.rotations import ROTATIONS
from ...shared.multivariate.unticked import left_out

WHOLE = ("columns", "standardize")
KEPT = (*WHOLE, "components")
PLANE = ("across", "up")
_MOST_ROTATED = 20


class PcaCore(ViewedLab):
    data = DataName("sim-lowrank")
    columns = ColumnNames(
        "Columns", "The columns to analyse. Rows with a blank in any are dropped."
    )
    x = ColumnName("x", "The column across, for turning a direction.", swaps="y")
    y = ColumnName("y", "The column up, for turning a direction.", swaps="x")
    components = Count(
        "Components", "How many components to keep.", 1, MOST_CHOSEN, follows=["data"]
    )
    angle = Amount(
        "Direction, °", "Anticlockwise from the x axis.", -180, 180, default=-20.0, follows=["data"]
    )
    threshold = Amount(
        "Share to keep, %",
        "The share of the variance that one rule asks for.",
        50,
        99,
        default=80.0,
    )
    rotation = Choice("Rotation", "It turns the kept components.", ROTATIONS, refits=True)
    focus = Pick("Column", "The column that is looked at closely.", follows=["data"], refits=True)
    shape = Choice(
        "Rows",
        "A simulated shape, or the columns of the table.",
        {"rings": "Rings", "roll": "Swiss roll", "table": "The table"},
        default=None,
        follows=["data"],
        refits=True,
    )
    kernel = Choice(
        "Kernel",
        "By straight distances, or by distances along the graph of nearest rows.",
        {"gaussian": "Gaussian", "geodesic": "Geodesic"},
        default=None,
        follows=["shape"],
        refits=True,
    )
    width = Amount(
        "Kernel width",
        "The Gaussian's sd, as a multiple of the median distance between rows.",
        0.05,
        5,
        log=True,
        default=0.35,
    )
    neighbors = Count("Neighbours", "How many each row is linked to.", 2, 100, log=True, default=8)
    offset = Amount("Offset", "It is added to every value.", 1, 1e14, log=True, default=1e7)
    colour = colour_setting()
    arrows = Flag("Arrows for the columns", "Make the scores a biplot.", default=True)
    labels = Flag(
        "Name the rows", "As many as fit, the picked ones first.", default=None, follows=["data"]
    )
    standardize = Flag(
        "Standardise the columns",
        "Analyse correlations; if off, covariances, which follow the units.",
        default=True,
        refits=True,
    )
    far = far_switch()
    across, up = plane_settings("Component", MOST_CHOSEN, follows=["data"])
    brush = Brush("The box of scores whose rows are picked.", ["data", *WHOLE, "rotation"])

    def first_choices(self) -> None:
        table = self.table
        self.choose("columns", tuple(table.first_variables()[:MOST_CHOSEN]))
        self.choose("components", min(3, (len(self.columns) + 2) // 2))
        for name in "xy":
            free = (n for n in (*self.columns, *table.columns) if n not in (self.x, self.y))
            self.choose(name, next(free, None))
        self.choose("colour", first_colour(table))
        self.choose("labels", bool(table.naming))
        self.choose("shape", "rings" if self.data == self.settings()["data"].default else "table")
        self.choose("kernel", "geodesic" if self.shape == "roll" else "gaussian")

    def menus(self) -> Mapping[str, Sequence[str]]:
        return {"focus": self.columns}

    def ceilings(self) -> Mapping[str, int]:
        most = dict.fromkeys(["components", *PLANE], count := self.decomposition.count)
        if min(self.across, self.up) >= count:  # or both would come down to the last
            most["across" if self.across < self.up else "up"] = count - 1
        return most

    def notices(self) -> Sequence[Notice]:
        if "columns" in self.unused():
            return super().notices()
        unticked = left_out(self.table, self.columns, self.table.first_variables())
        return [*super().notices(), *unticked]

    def unused(self) -> Collection[str]:
        idle = super().unused()
        if "far" in idle:
            return idle
        return {*idle, *idle_far_switch(self.far, lambda: self.extents)}

    @cached_on("table", "columns", "standardize")
    def decomposition(self) -> PrincipalComponents:
        matrix = self.data_matrix(self.columns)
        return engine.pca(matrix, self.columns, standardize=self.standardize)

    @cached_on("decomposition", "components")
    def result(self) -> RetainedComponents:
        return self.decomposition.keep(self.components)

    @property
    def turned(self) -> int:
        """How many components the rotation turns in this view."""
        if self.rotation == "none" or "rotation" not in self.views[self.show].uses:
            return 0
        count = min(self.result.count, self.decomposition.rank)
        if count > _MOST_ROTATED:
            raise engine.Refusal(f"At most {_MOST_ROTATED} components can be rotated. Keep fewer.")
        return count if count > 1 else 0

    @cached_on("decomposition", "turned", "rotation")
    def rotated(self) -> Loadings | None:
        if not self.turned:
            return None
        return engine.rotated(self.decomposition.loadings(self.turned), self.rotation)

    @cached_on("decomposition", "rotated")
    def rotated_scores(self) -> Floats:
        assert self.rotated
        return self.decomposition.rotated_scores(self.rotated)

    @cached_on("decomposition", "rotated")
    def loadings(self) -> Floats:
        """Standardised, for all the components: the rotated ones, and then the rest."""
        rest = self.decomposition.correlations[:, self.turned :]
        return np.hstack([self.rotated.standardised.matrix, rest]) if self.rotated else rest

    def name_of(self, component: int) -> str:
        return f"{'RC' if component <= self.turned else 'PC'}{component}"

    def label_of(self, component: int) -> str:
        share = self.decomposition.share_of(component)
        if self.rotated and component <= self.turned:
            share = self.rotated.shares_of_total[component - 1]
        return f"{self.name_of(component)} ({format_percent(share)})"

    def scores_on(self, across: int, up: int) -> Floats:
        return np.column_stack(
            [
                self.rotated_scores[:, k - 1]
                if k <= self.turned
                else self.decomposition.scores_of(k)
                for k in (across, up)
            ]
        )

    @property
    def plane(self) -> tuple[int, int]:
        """The two plotted components, counted from 1."""
        if self.across == self.up:
            raise engine.Refusal("Choose two different components to plot.")
        return self.across, self.up

    @cached_on("decomposition", "rotated", "plane")
    def places(self) -> Floats:
        """Every row used, in the plotted plane."""
        return self.scores_on(*self.plane)

    @cached_on("places")
    def extents(self) -> list[Extent]:
        return [engine.extent_of(scores) for scores in self.places.T]

    @cached_on("places", "far")
    def drawn(self) -> Indices:
        x, y = self.places.T
        return scattered_rows(x, y, self.extents, far=self.far)

    @property
    def box(self) -> Box | None:
        """The brush, if it picks rows in this view."""
        box: Box | None = self.brush if "brush" in self.views[self.show].uses else None
        return box if box and max(box.across, box.up) <= self.decomposition.count else None

    def brushed(self) -> Mask:
        return self.picked

    @cached_on("decomposition", "rotated", "brush")
    def picked(self) -> Mask:
        whole = self.decomposition
        return inside(self.brush, whole.count, whole.rows.used, self.scores_on)

    @cached_on("table", "decomposition", "colour")
    def colours(self) -> Colouring:
        return colouring(self.table, self.colour, self.decomposition.rows.kept)

    def plane_notices(self) -> Sequence[Notice]:
        far = [
            f"{counted(len(extent.outliers), 'far score')} on {self.name_of(k)}"
            for k, extent in zip(self.plane, self.extents, strict=True)
            if len(extent.outliers) and not self.far
        ]
        off_plot = Notice("far_values", f"Off the plot: {listed(far)}. The results use every row.")
        return [*self.decomposition.notices, *([off_plot] if far else [])]

    def kept_numbers(self) -> dict[str, object]:
        whole, kept = self.decomposition, self.result
        numbers: dict[str, object] = {
            "columns": whole.names,
            "eigenvalues": whole.variances,
            "shares": whole.shares,
            "cumulative_shares": whole.cumulative_shares,
            "kept_share": kept.share,
            "column_shares": kept.column_shares,
            "reconstruction_sse": kept.reconstruction_sse,
            "directions": whole.directions[:, : kept.count],
            "correlations": whole.correlations[:, : kept.count],
            "scores": whole.scores[:, : kept.count],
        }
        if self.rotated:
            numbers["rotated"] = {
                "loadings": self.rotated.standardised.matrix,
                "component_correlations": self.rotated.phi,
                "shares": self.rotated.shares_of_total,
                "scores": self.rotated_scores,
            }
        return numbers
