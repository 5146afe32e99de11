"""A response against a covariate in each group, with the test of equal slopes."""

from collections.abc import Sequence
from dataclasses import replace

from ....datasets import Table
from ....engine import Manova
from ....engine.arrays import Indices
from ....engine.relations.estimates import CONFIDENCE
from ....engine.relations.slopes import group_lines
from ....engine.relations.term_tests import LEVEL
from ....engine.results import TermTest
from ...core.formatting import format_significant
from ...core.record import Columns, ExportedTable, named, paragraph
from ...core.settings import Pick
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.marks import Line, Mark, Plot
from ...shared.far_values import column_axis
from ...shared.multivariate.colouring import Colouring
from ...shared.multivariate.tables import name_cell
from .drawing import GroupedPoints
from .wording import BOLD, f_cells, f_is, model_note, p_cell, variance_note

TITLE = "Slopes"
LEAD = (
    "MANCOVA assumes that a covariate has the same slope in every group. Check that the groups’ "
    "lines are about parallel."
)
SETTINGS = {
    "covariate": Pick(
        "Covariate",
        "The covariate on the x axis.",
        menu=lambda covariates: covariates or (),
        refits=True,
        when=lambda covariates: len(covariates or ()) > 1,
    ),
    "response": Pick(
        "Response", "The response on the y axis.", menu=lambda columns: columns or (), refits=True
    ),
}
_FORMULA = r"y = \mu_g + B_g\, (x - \bar x) + \varepsilon, \qquad H_0:\ B_1 = \dots = B_g"
_LAYOUT = '"lines equal" fit-content(50%) "lines common" 1fr / 1.3fr 1fr'


def requirement(covariates: Sequence[str] | None, without_within: str) -> str:
    return without_within or ("" if covariates else "This view needs a covariate. Tick one.")


def view(plot: Plot, equal_table: ResultTable, common_table: ResultTable, reading: str) -> View:
    return View([plot], _LAYOUT, reading, _FORMULA, [equal_table, common_table])


def plot(
    manova: Manova,
    table: Table,
    term: str,
    covariate: str,
    response: str,
    adjusted: bool,
    row_numbers: Indices,
    colours: Colouring,
) -> Plot:
    places, parallel = manova.along_covariate(term, covariate, response, adjusted=adjusted)
    points = GroupedPoints.of(places, row_numbers, colours)
    own_lines = zip(colours.roles, group_lines(places, colours.codes), strict=True)
    marks: list[Mark] = [
        *points.points(),
        Line(theme.KNOT, [], [], label="Common slope"),
        *(
            Line(replace(theme.KNOT, colour=role.colour, width=1.5), *line.T)
            for role, line in zip(colours.roles, parallel, strict=True)
        ),
        *(Line(replace(role, dash=()), *line.T) for role, line in own_lines),
    ]
    x = column_axis(table.column(covariate), points.bulk(0))
    y = column_axis(table.column(response), points.bulk(1))
    if adjusted and len(manova.terms) > 2:
        y = replace(y, label=f"{y.label}, adjusted for the other terms")
    return Plot("lines", "The least-squares line of each group", x, y, marks)


def equal_table(manova: Manova) -> ResultTable:
    tests: list[TermTest] = []
    if slopes := manova.equal_slopes:
        tests = [*slopes.covariates.values(), slopes.overall]
        tests = tests if len(manova.covariates) > 1 else tests[:1]
    rows = [
        [name_cell(each.name), *f_cells(each.test), p_cell(each.test.p_value)] for each in tests
    ]
    title = f"Tests of equal slopes ({'robust' if manova.is_robust else 'Pillai’s trace'})"
    about = "Each test is of the interaction of a covariate with the groups, on all the responses."
    note = paragraph(f"N = {manova.rows.used:,}.", about, BOLD)
    return ResultTable("equal", title, ["Covariate", "F", "df1", "df2", "p"], rows, note=note)


def common_table(manova: Manova, covariate: str, response: str) -> ResultTable:
    slopes, k = manova.slopes, list(manova.covariates).index(covariate)
    rows = [
        [
            name_cell(name),
            Cell(format_significant(slopes.values[k, j])),
            Cell(format_significant(slopes.standard_errors[k, j])),
            p_cell(slopes.p_values[k, j]),
        ]
        for j, name in enumerate(manova.names)
    ]
    return ResultTable(
        "common",
        f"Common slopes of {shortened(covariate)} (select a response)",
        ["Response", "Slope", "SE", "p"],
        rows,
        setting="response",
        picks=manova.names,
        picked=response,
        caption=f"Common slopes of {covariate}",
        note=paragraph(f"N = {manova.rows.used:,}.", variance_note(manova.model), BOLD),
    )


def reading(manova: Manova) -> str:
    if (slopes := manova.equal_slopes) is None:
        return "The groups have too few observations to test whether their slopes are equal."
    test = slopes.overall.test
    if test.p_value < LEVEL:
        return (
            f"The slopes differ significantly between the groups, {f_is(test)}. So the difference "
            "between two groups depends on the values of the covariates."
        )
    return (
        f"The slopes do not differ significantly between the groups, {f_is(test)}. So the data "
        "agree with the common slopes that the adjusted means use. The test covers all the "
        "responses and covariates together."
    )


def methods(methods: str, covariate: str, response: str) -> str:
    return paragraph(
        methods,
        f"The figure showed {named([response])} against {named([covariate])}, with each group’s "
        "least-squares line and a line with the common slope. The figure was not adjusted for "
        "that covariate.",
    )


def exports(exports: list[ExportedTable], manova: Manova) -> list[ExportedTable]:
    slopes = manova.slopes
    columns: Columns = [
        ("Covariate", [name for name in manova.covariates for _ in manova.names]),
        ("Response", [*manova.names] * len(manova.covariates)),
        ("Slope", slopes.values.ravel()),
        ("SE", slopes.standard_errors.ravel()),
        ("Lower", (slopes.values - slopes.margins).ravel()),
        ("Upper", (slopes.values + slopes.margins).ravel()),
        ("p", slopes.p_values.ravel()),
    ]
    note = f"{model_note(manova.model)} The confidence level is {CONFIDENCE:.0%}."
    return [*exports, ExportedTable("slopes", "Slopes of all the covariates", columns, note=note)]
