"""The settings and the stages that the views of MANOVA share."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from numpy.typing import ArrayLike

from .... import engine
from ....datasets.groups import MOST_GROUPS
from ....engine import Manova, Notice, Refusal
from ....engine.arrays import Floats, Indices
from ....engine.errors import listed, quoted
from ....engine.results import Effect, RowsUsed
from ...core.caching import cached_on
from ...core.column_settings import MOST_CHOSEN, ColumnNames, GroupNames
from ...core.formatting import format_df, format_significant, p_is
from ...core.lab import Fields
from ...core.named_views import ViewedLab
from ...core.settings import Choice, Flag, Pick
from ...core.source import DataName, group_sliders
from ...plots import theme
from ...plots.arranging import drawn_rows, points_at, shortened
from ...plots.marks import Axis, Line, Mark
from ...shared.far_values import column_axis
from ...shared.multivariate.colouring import Colouring, by_groups
from ...shared.multivariate.unticked import left_out

PAIR = ("across", "up")
CRITERIA = {
    "pillai": "Pillai’s trace",
    "wilks": "Wilks’ lambda",
    "hotelling-lawley": "Hotelling-Lawley trace",
    "roy": "Roy’s largest root",
}


class ManovaCore(ViewedLab):
    data = DataName("sim-groups")
    columns = ColumnNames("Responses", "Rows with a blank in any, or in a group, are dropped.")
    groups = GroupNames("Groups", f"Columns with 2 to {MOST_GROUPS} values. They are crossed.")
    separation, correlation = group_sliders("main")
    term = Pick("Term", "The grouping column, or the interaction, that is shown.", refits=True)
    across = Pick(
        "Across", "The response on the x axis.", swaps="up", follows=["data"], refits=True
    )
    up = Pick("Up", "The response on the y axis.", swaps="across", follows=["data"], refits=True)
    scaling = Choice(
        "Scale H by",
        "By evidence, H leaves E in some direction when its largest root is significant at 5%.",
        {"evidence": "Evidence", "effect": "Effect size"},
        refits=True,
    )
    type = Choice(
        "Sums of squares",
        "Type II tests a term after those that do not contain it, and Type III after all others.",
        {2: "Type II", 3: "Type III"},
    )
    interactions = Flag("Interactions", "Cross the grouping columns in the model.", default=True)
    adjusted = Flag(
        "Adjust for the other terms",
        "Draw what the test compares. If off, the observations are drawn as they were recorded.",
        default=True,
        refits=True,
    )

    def first_choices(self) -> None:
        responses, groups = self.table.first_design()
        self.choose("groups", tuple(name for name in groups if name not in (self.columns or ())))
        self.choose("columns", tuple(n for n in responses if n not in self.groups)[:MOST_CHOSEN])

    def along_with(self, fields: Fields) -> Fields:
        """A column that is ticked as a group leaves the responses, and the other way round."""
        return self.kept_apart(fields, "columns", "groups")

    def menus(self) -> Mapping[str, Sequence[str]]:
        return {**dict.fromkeys(PAIR, self.columns), "term": list(self.result.effects)}

    def unused(self) -> Collection[str]:
        idle = {*super().unused(), *(PAIR if len(self.columns or ()) <= 2 else ())}
        if len(self.groups or ()) < 2:
            return idle | {"term", "type", "interactions", "adjusted"}
        return idle | (set() if self.interactions else {"type"})

    def rows(self) -> RowsUsed:
        return self.result.rows

    def notices(self) -> Sequence[Notice]:
        responses, groups = self.table.first_design()
        unticked = left_out(self.table, [*self.columns, *self.groups], [*responses, *groups])
        return [*self.result.notices, *unticked]

    def numbers(self) -> Mapping[str, object]:
        result, box = self.result, self.result.box_m
        return {
            "columns": result.names,
            "terms": {name: _term_numbers(effect) for name, effect in result.effects.items()},
            "error": result.error,
            "error_df": result.error_df,
            "box_m": box and box.as_dict(),
            **({} if box else {"why_no_box_m": result.why_no_box_m}),
            **super().numbers(),
        }

    @cached_on("table", "columns", "groups", "type", "interactions")
    def result(self) -> Manova:
        responses = self.data_matrix(self.columns)
        if not self.table.groupings:
            raise Refusal(
                f"This lab needs a column that puts the rows in 2 to {MOST_GROUPS} groups, and "
                f"{quoted(self.table.title)} has none. Choose other data, such as the penguins."
            )
        found = [self.table.groups(name) for name in self.groups]
        return engine.manova(
            responses,
            {groups.name: groups.codes for groups in found},
            self.columns,
            kind=self.type,
            interactions=self.interactions,
            labels={groups.name: groups.labels for groups in found},
        )

    @property
    def effect(self) -> Effect:
        return self.result.effects[self.term]

    @property
    def plane(self) -> tuple[int, int]:
        names = self.result.names
        return (0, 1) if len(names) == 2 else (names.index(self.across), names.index(self.up))

    @property
    def is_adjusted(self) -> bool:
        """Whether other terms are taken out of the pictures."""
        return bool(self.adjusted) and len(self.groups) > 1

    @property
    def is_interaction(self) -> bool:
        return self.term not in self.groups

    def adjustment_said(self) -> str:
        """A sentence on how the pictures stand to the test, if there are other terms."""
        if len(self.groups) == 1:
            return ""
        if not self.adjusted:
            return " The test is adjusted for the other terms, but this picture is not."
        if self.is_interaction:
            return " The picture shows the interaction alone, with the other terms taken out."
        others = listed([shortened(name) for name in self.groups if name != self.term])
        return f" Like the test, the picture is adjusted for {others}."

    def response_axis(self, position: int, *values: ArrayLike) -> Axis:
        axis = column_axis(self.table.column(self.result.names[position]), *values)
        return replace(axis, label=f"{axis.label}, adjusted") if self.is_adjusted else axis

    @property
    def scores(self) -> Floats:
        """Every row used, on the term's discriminant axes."""
        return self.result.scores(self.term, adjusted=self.is_adjusted)

    @cached_on("result", "term")
    def colours(self) -> Colouring:
        return by_groups(self.effect.labels, self.result.groups_of(self.term))

    @property
    def drawn(self) -> Indices:
        return drawn_rows(self.result.rows.used)

    @cached_on("result", "plane", "term", "is_adjusted")
    def places(self) -> Floats:
        """Every row used, on the two plotted responses."""
        return self.result.responses(self.term, self.plane, adjusted=self.is_adjusted)

    @cached_on("places", "colours")
    def spreads(self) -> engine.results.GroupEllipses:
        return engine.group_ellipses(self.places, self.colours.codes)

    def group_marks(self, places: Floats, spreads: engine.results.GroupEllipses) -> list[Mark]:
        """The rows, with each group's ellipse and mean."""
        marks: list[Mark] = [*self.colours.points(places[self.drawn], self.drawn)]
        for k, role in enumerate(self.colours.roles):
            marks.append(Line(role, *spreads.outlines[k].T))
        marks.append(points_at(theme.ON_SUMMIT, spreads.means, 17))
        return marks + [
            points_at(role, mean, 13)
            for role, mean in zip(self.colours.roles, spreads.means, strict=True)
        ]

    def said(self, criterion: str = "pillai") -> str:
        """The term's test, as a paper would give it."""
        test = self.effect.tests[criterion]
        return (
            f"{CRITERIA[criterion]} is {format_significant(test.statistic)}, F({format_df(test.df1)}, "
            f"{format_df(test.df2)}) = {format_significant(test.f)}, {p_is(test.p_value)}"
        )


def _term_numbers(effect: Effect) -> Mapping[str, object]:
    return {
        "df": effect.df,
        **{name: test.as_dict() for name, test in effect.tests.items()},
        "anovas": vars(effect.anovas),
        "discriminants": vars(effect.discriminants),
        "hypothesis": effect.hypothesis,
    }
