"""The settings and the views of the overview."""

from ....datasets import Table
from ....datasets.names import is_named_like_a_response
from ....datasets.roles import is_label, is_time
from ....engine.overview.ranking import LEAST_GAIN
from ....engine.results import CurveRanking
from ...core.column_settings import AnyColumn, ColumnNames
from ...core.lab import Lab
from ...core.settings import LAST, Amount, Choice
from . import curvature, matrix, missing, report, stages

_FIRST_VARIABLES, _MOST_FIRST_GROUPS = 6, 5


class MatrixColumns(ColumnNames):
    """They may be dates, which the multivariate labs should not be given."""

    is_carried = False


def _first_variables(table: Table, ranking: CurveRanking) -> tuple[str, ...]:
    times = [name for name in ranking.times if is_time(table.columns[name])]
    times.sort(key=lambda name: (-table.columns[name].levels, name))
    responses = [name for name in ranking.names if is_named_like_a_response(name, table.columns)]
    first = [table.suggested.response or next(iter(responses), table.first_y()), *times[:1]]
    return tuple(ranking.representative(_FIRST_VARIABLES, [name for name in first if name]))


def _first_colour(table: Table, group_codes: list[str]) -> str:
    """Return a column of a few groups. Many colours would hide the shapes in small panels."""
    names = (name for name in (*table.text_groups, *group_codes) if not is_label(name))
    names = (name for name in names if name not in table.derived)
    return next(
        (name for name in names if len(table.groups(name).labels) <= _MOST_FIRST_GROUPS), ""
    )


def has_skewed_columns(scale: str, ranking: CurveRanking | None = None) -> bool:
    scales = ranking.scales.values() if ranking else ()
    return scale != "auto" or any(each.is_log for each in scales)


class OverviewLab(Lab):
    key = "overview"
    title = "Overview"
    example = "airquality"
    stages = [stages]
    views = {"matrix": (report, matrix), "curvature": (report, curvature), "missing": missing}

    variables = MatrixColumns(
        "Variables",
        f"The columns of the scatterplot matrix, which shows up to {matrix.MOST_VARIABLES}. The "
        "ranking also covers the table’s other columns.",
        first=_first_variables,
    )
    colour = AnyColumn(
        "Colour by",
        "Colours the points and the densities by group. A numeric column is split into five groups "
        "of about equal size. Each curve is still fitted to all the groups together.",
        section="main",
        first=_first_colour,
        precedence=LAST,
    )
    scale = Choice(
        "Scale",
        "Automatic puts each strongly skewed column on a log scale, so that its points do not "
        "crowd at one end. The curves and the ranking use the same scale as the plots.",
        {"auto": "Automatic", "linear": "Linear"},
        follows=["data"],
        refits=True,
        when=has_skewed_columns,
        precedence=LAST,
    )
    gain = Amount(
        "Smallest gain in R²",
        "A pair counts as curved only if the curve’s R² exceeds the straight line’s by at least "
        "this much, and a test also rejects the line.",
        0,
        0.5,
        default=LEAST_GAIN,
        precedence=LAST,
    )
