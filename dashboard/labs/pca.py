"""Principal components: how few directions hold most of the table."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ... import engine
from ...engine import Components, Extent, Notice, Retained, Rows
from ...engine.errors import counted, listed
from ..frame.caching import cached_on
from ..frame.data import DataName
from ..frame.far_values import far_switch, idle_far_switch, stretch
from ..frame.lab import Lab
from ..frame.settings import MOST_CHOSEN, ColumnNames, Count, Flag, plane_settings
from ..frame.view import View
from ..frame.words import decimal, percent
from ..plots import theme
from ..plots.arranging import MOST_NAMES, named_ticks, names_axis, scatter
from ..plots.marks import Axis, Bars, Heatmap, Labels, Levels, Plot, Points, Rules, limits

_FORMULA = (
    r"Z = U D V^\top, \quad \hat Z_k = Z V_k V_k^\top, \quad "
    r"\text{share}_j = d_j^2 \,/ \textstyle\sum_l d_l^2"
)
_LAYOUT = '"scree loadings kept" 1fr "scores loadings kept" 1fr / 9fr 9fr 3.2fr'
_MOST_LISTED, _SHOWN_TOGETHER = 5, 10


class PcaLab(Lab):
    key = "pca"
    title = "Principal components"
    lead = "A few directions hold most of a table’s variance; see what each further one adds."

    data = DataName("sim-lowrank")
    columns = ColumnNames(
        "Columns", "The columns to analyse. Rows with a blank in any are dropped."
    )
    components = Count(
        "Components", "How many components to keep.", 1, MOST_CHOSEN, follows=["data"]
    )
    standardize = Flag(
        "Standardize the columns",
        "Analyse correlations; if off, covariances, which follow the units.",
        default=True,
        refits=True,
    )
    far = far_switch()
    across, up = plane_settings("Component", MOST_CHOSEN, follows=["data"])

    @cached_on("table", "columns", "standardize")
    def decomposition(self) -> Components:
        matrix = self.table.matrix(self.columns)
        return engine.pca(matrix, self.columns, standardize=self.standardize)

    @cached_on("decomposition", "components")
    def result(self) -> Retained:
        return self.decomposition.keep(self.components)

    @cached_on("decomposition", "across", "up")
    def score_extents(self) -> list[Extent]:
        return [engine.extent_of(self.decomposition.scores_of(k)) for k in (self.across, self.up)]

    def first_choices(self) -> None:
        self.choose("columns", tuple(self.table.first_columns()[:MOST_CHOSEN]))
        self.choose("components", min(3, (len(self.columns) + 2) // 2))

    def ceilings(self) -> Mapping[str, int]:
        return dict.fromkeys(["components", "across", "up"], self.decomposition.count)

    def unused(self) -> Collection[str]:
        return idle_far_switch(self.far, lambda: self.score_extents)

    def rows(self) -> Rows:
        return self.decomposition.rows

    def notices(self) -> Sequence[Notice]:
        far = [
            f"{counted(len(extent.far), 'far score')} on PC{k}"
            for k, extent in zip((self.across, self.up), self.score_extents, strict=True)
            if len(extent.far) and not self.far
        ]
        off_plot = Notice("far_values", f"Off the plot: {listed(far)}. The results use every row.")
        return [*self.decomposition.notices, *([off_plot] if far else [])]

    def numbers(self) -> Mapping[str, object]:
        whole, kept = self.decomposition, self.result
        return {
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

    def view(self) -> View:
        plots = [self._scree(), self._loadings(), self._kept(), self._scores()]
        return View(plots, _LAYOUT, self._reading(), _FORMULA)

    def _reading(self) -> str:
        whole, kept = self.decomposition, self.result
        verb = "keeps" if kept.count == 1 else "keep"
        reading = (
            f"{kept.count} of the {whole.count} components {verb} {percent(kept.share)} "
            "of the variance"
        )
        if 1 < kept.count <= _MOST_LISTED:
            reading += f": {listed([percent(share) for share in whole.shares[: kept.count]])}"
        if kept.count == whole.count:
            return f"{reading}. Nothing is lost."
        worst = int(np.argmin(kept.column_shares))
        return (
            f"{reading}. {whole.names[worst]} is kept least well, at "
            f"{percent(kept.column_shares[worst])}. The next component would add "
            f"{percent(whole.shares[kept.count])}."
        )

    def _scree(self) -> Plot:
        whole, count = self.decomposition, self.result.count
        at, shares = np.arange(1, whole.count + 1), whole.shares
        labelled = whole.count if whole.count <= _SHOWN_TOGETHER else 0
        marks = [
            Bars(
                theme.GUIDE, at[count:] - 0.4, 0, at[count:] + 0.4, shares[count:], label="Left out"
            ),
            Bars(
                theme.ESTIMATE, at[:count] - 0.4, 0, at[:count] + 0.4, shares[:count], label="Kept"
            ),
            Rules(theme.PROBE, count + 0.5),
            Labels(
                theme.NOTE,
                at[:labelled],
                shares[:labelled] + shares[0] / 50,
                [decimal(100 * s, 1) for s in shares[:labelled]],
                "bottom",
            ),
        ]
        ticks = named_ticks([str(k) for k in at], 13)
        x = Axis(
            "Component (tap to keep up to it)", 0.4, whole.count + 0.6, ticks=ticks, fixed=True
        )
        y = Axis("Share of variance", 0, 1.15 * shares[0], "percent")
        return Plot("scree", "Scree", x, y, marks, tap="components")

    def _column_axis(self, *, named: bool) -> Axis:
        return names_axis(self.decomposition.names, named=named, link="columns")

    def _loadings(self) -> Plot:
        whole, count = self.decomposition, self.result.count
        # Ten components show at a time: the ten that the last kept one is among.
        first = min(
            (count - 1) // _SHOWN_TOGETHER * _SHOWN_TOGETHER, max(whole.count - _SHOWN_TOGETHER, 0)
        )
        shown = whole.correlations[:, first : first + _SHOWN_TOGETHER]
        row, column = np.indices(shown.shape).reshape(2, -1) + 1
        column += first
        kept, values = column <= count, shown.ravel()
        printed = kept & (len(whole.names) <= MOST_NAMES)
        marks = [
            Heatmap(theme.ESTIMATE, column, row, values, np.where(kept, 1, 0.3)),
            Labels(
                theme.NOTE, column[printed], row[printed], [_loading(v) for v in values[printed]]
            ),
            Rules(theme.PROBE, count + 0.5),
        ]
        ticks = tuple((k, str(k)) for k in range(1, whole.count + 1))
        x = Axis("Component", first + 0.5, column.max() + 0.5, ticks=ticks, fixed=True)
        title = "Loadings, as correlations with the scores"
        return Plot("loadings", title, x, self._column_axis(named=True), marks, tap="components")

    def _kept(self) -> Plot:
        shares = self.result.column_shares
        at = np.arange(1, len(shares) + 1)
        marks = [
            Bars(theme.GUIDE, 0, at - 0.32, 1, at + 0.32),
            Bars(theme.ESTIMATE, 0, at - 0.32, shares, at + 0.32),
        ]
        x = Axis("Of each column", 0, 1.16, ticks=((0, "0"), (0.5, "50"), (1, "100%")), fixed=True)
        return Plot("kept", "Variance kept", x, self._column_axis(named=False), marks)

    def _scores(self) -> Plot:
        whole, pair = self.decomposition, (self.across, self.up)
        x, y = (
            Axis(f"PC{k} ({percent(whole.shares[k - 1])})", *limits(stretch(extent, self.far)))
            for k, extent in zip(pair, self.score_extents, strict=True)
        )
        rows = self.score_points
        # A component that is not kept is flattened to zero: that is all that dropping it means.
        across, up = (
            np.multiply(v, k <= self.components)
            for v, k in zip((rows.x, rows.y), pair, strict=True)
        )
        lost = max(pair) > self.components
        marks = [
            Levels(theme.GUIDE, 0),
            Rules(theme.GUIDE, 0),
            rows,
            Points(
                theme.ESTIMATE,
                across if lost else [],
                up if lost else [],
                rows.size,
                rows.opacity,
                label="As kept" if lost else "",
            ),
        ]
        return Plot("scores", "Scores", x, y, marks)

    @cached_on("decomposition", "score_extents", "across", "up", "far")
    def score_points(self) -> Points:
        x, y = (self.decomposition.scores_of(k) for k in (self.across, self.up))
        return scatter(x, y, self.score_extents, far=self.far)


def _loading(value: float) -> str:
    return decimal(value).replace("0.", ".")
