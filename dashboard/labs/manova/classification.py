"""How well the responses predict the groups, for the view of the discriminants."""

from .... import engine
from ....engine import Manova
from ....engine.results import Classification
from ...core.formatting import format_percent
from ...core.record import Columns, ExportedTable, Results, RowValues, named, paragraph
from ...core.view import Cell, ResultTable
from ...plots.arranging import shortened
from ...shared.multivariate.colouring import Colouring
from ...shared.multivariate.tables import bold_if, name_cell

_MOST_COLUMNS = 6
_NOTE = (
    "Each observation was classified by a linear discriminant analysis of all the others, from "
    "its unadjusted responses. Rows are the true groups, and columns are the predicted groups."
)


def classes(manova: Manova, term: str) -> Classification:
    return engine.classify_left_out(manova, term)


def classes_table(classes: Classification, colours: Colouring, term: str) -> ResultTable:
    counts, groups = classes.counts, range(len(classes.labels))
    # With many groups, the columns of the mistakes are left to the exported table.
    shown = groups if len(groups) <= _MOST_COLUMNS else ()
    rows = [
        [
            name_cell(label, 22, colours.roles[g].colour),
            Cell(f"{counts[g].sum():,}"),
            *(bold_if(g == k, f"{counts[g, k]:,}") for k in shown),
            Cell(format_percent(classes.group_accuracies[g])),
        ]
        for g, label in enumerate(classes.labels)
    ]
    header = ["True group", "n", *(shortened(classes.labels[k], 14) for k in shown), "Correct"]
    caption = f"Leave-one-out classification of {term}"
    title = "Leave-one-out classification" + (", by predicted group" if shown else "")
    note = f"N = {counts.sum():,}. {_NOTE} Correct predictions are in bold."
    return ResultTable("classes", title, header, rows, caption=caption, note=note)


def classes_reading(classes: Classification, is_adjusted: bool) -> str:
    responses = "unadjusted responses" if is_adjusted else "responses"
    return (
        f"The {responses} classify {format_percent(classes.accuracy)} of the observations "
        f"correctly, against {format_percent(classes.baseline)} for always guessing the largest "
        "group."
    )


def results(results: Results, classes: Classification) -> Results:
    found = {"labels": classes.labels, "counts": classes.counts, "accuracy": classes.accuracy}
    return results | {"classification": found}


def methods(methods: str, term: str) -> str:
    return paragraph(
        methods,
        f"Each observation was assigned to a group of {named([term])} by a linear discriminant "
        "analysis of all the other observations (leave-one-out cross-validation). It used the "
        "unadjusted responses, with the groups’ proportions as prior probabilities.",
    )


def exports(
    exports: list[ExportedTable], classes: Classification, term: str
) -> list[ExportedTable]:
    if len(classes.labels) <= _MOST_COLUMNS:
        return exports
    columns: Columns = [
        ("True group", classes.labels),
        *zip(classes.labels, classes.counts.T, strict=True),
    ]
    title = f"True and predicted groups of {term}"
    return [*exports, ExportedTable("classification", title, columns, note=_NOTE)]


def row_values(row_values: RowValues, classes: Classification, term: str) -> RowValues:
    predicted = [classes.labels[group] for group in classes.predicted]
    return row_values | {f"Predicted {term}": predicted}
