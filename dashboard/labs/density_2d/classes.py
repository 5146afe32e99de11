"""A density for each class, and the regions in which Bayes' rule chooses each."""

from dataclasses import replace

import numpy as np

from .... import engine
from ....datasets import Groups, Table
from ....datasets.groups import MOST_GROUPS
from ....engine import JOINT_RULES, Classes, Classifier, Cloud, Notice, Sphered, Support
from ....engine.arrays import Floats, Indices, Mask
from ....engine.errors import quoted
from ....engine.results import BandwidthFactor
from ...core.column_settings import GroupName
from ...core.formatting import format_percent
from ...core.record import ExportedTable, Results, RowValues, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import named_ticks, names_axis, point_look, points_at, shortened
from ...plots.contours import area, level_curves, outline, rings
from ...plots.marks import Axis, Heatmap, Labels, Line, Mark, Plot, Region
from ...plots.observations import observed
from .plane import BESIDE_A_TABLE, Plane

TITLE = "Classification"
LEAD = (
    "Each class gets its own density estimate. Bayes’ rule assigns a point to the class with the "
    "highest prior probability × density."
)
_FORMULA = (
    r"P(k \mid \mathbf{x}) = \dfrac{\pi_k \hat f_k(\mathbf{x})}{\sum_j \pi_j \hat f_j(\mathbf{x})}"
    r"\qquad \pi_k = \dfrac{n_k}{n}"
)
_MOST_NAMED, _MOST_COUNTED = 4, 6


def first_group(table: Table, x: str | None, y: str | None) -> str | None:
    return next((name for name in table.groupings if name not in (x, y)), None)


def requirement(table: Table, x: str | None, y: str | None) -> str:
    need = f"“{TITLE}” needs a third column that puts the rows in 2 to {MOST_GROUPS} groups."
    return "" if first_group(table, x, y) else need


SETTINGS = {
    "group": GroupName(
        "Classes",
        "The column that gives the class of each observation.",
        needed=True,
        implies={"show": "classes"},
        first=first_group,
    )
}


def values(values: Floats, table: Table, group: str) -> Floats:
    """Rows without a class are left out."""
    return np.where(table.groups(group).codes[:, None] < 0, np.nan, values)


def groups(table: Table, group: str, cloud: Cloud) -> Groups:
    return table.groups(group).among(cloud.rows.kept)


def shape(cloud: Cloud, supports: list[Support], form: str, groups: Groups) -> Floats:
    """The kernel's covariance matrix is h² times this one, which is pooled within the classes."""
    return cloud.scaled(supports).shape(form, groups.codes)


def choices(sphered: Sphered, groups: Groups) -> dict[str, BandwidthFactor]:
    return {name: engine.choose_factor(sphered, name, groups.codes) for name in JOINT_RULES}


def classes(stretched: Sphered, groups: Groups, group: str, x: str, y: str) -> Classes:
    if len(groups.labels) < 2:
        raise engine.Refusal(
            f"All the observations with values of {quoted(x, y)} belong to one class of "
            f"{quoted(group)}, and classification needs at least two. Choose other columns."
        )
    return engine.Classes(stretched, groups.codes)


def classifier(classes: Classes, h: float) -> Classifier:
    return engine.Classifier(classes, h)


def posteriors(classifier: Classifier, probe: list[float]) -> Floats:
    return np.ravel(classifier.posteriors(probe))


def view(plane_plot: Plot, confusion_plot: Plot, class_table: ResultTable, reading: str) -> View:
    return View([plane_plot, confusion_plot], BESIDE_A_TABLE, reading, _FORMULA, [class_table])


def class_marks(
    classifier: Classifier, groups: Groups, cloud: Cloud, row_numbers: Indices, drawn: Indices
) -> list[Mark]:
    def only(is_member: Mask, points: Mark) -> Mark:
        return observed(points, row_numbers, drawn[is_member[drawn]], np.flatnonzero(is_member))

    regions, places, codes = classifier.regions(), cloud.values, groups.codes
    x, y, (size, opacity) = regions.mesh.x, regions.mesh.y, point_look(len(drawn))
    areas: list[Mark] = []
    over: list[Mark] = []
    for k, label in enumerate(groups.labels):
        role, name = theme.group(k), shortened(label, 14)
        [half] = rings(x, y, regions.densities[k], regions.median_levels[k])
        areas.append(Region(role, *area(*rings(x, y, regions.margins[k], 0))))
        over.append(only(codes == k, points_at(role, places, size + 0.5, opacity + 0.1, name)))
        over.append(Line(role, *outline(half)))
    borders = [curve for each in regions.boundary_margins for curve in level_curves(x, y, each, 0)]
    missed = points_at(theme.MISSED, places, size=size * 2, label="Misclassified")
    over.append(Line(theme.NOTE, *outline(borders), label="Decision boundary"))
    return [*areas, *over, only(classifier.leave_one_out != codes, missed)]


def plane_plot(class_marks: list[Mark], probe: list[float], plane: Plane) -> Plot:
    marks = [*class_marks, points_at(theme.PICKED, probe, size=15, label="Chosen point")]
    return Plot(
        "plane",
        "Class regions (tap to classify a point)",
        *plane.axes(),
        marks,
        tap="probe_x",
        tap_y="probe_y",
    )


def confusion_plot(classifier: Classifier, groups: Groups) -> Plot:
    count, names = len(groups.labels), [shortened(label, 9) for label in groups.labels]
    own, chosen = np.indices((count, count)).reshape(2, -1) + 1
    shade = classifier.confusion_shares.ravel() * np.where(own == chosen, 1, -1)
    cells = [f"{n:,}" if count <= _MOST_COUNTED else "" for n in classifier.confusion.ravel()]
    marks = [
        Heatmap(theme.ESTIMATE, chosen, own, shade, 1, classifier.confusion.ravel()),
        Labels(theme.NOTE, chosen, own, cells),
    ]
    x = Axis("Predicted class", 0.5, count + 0.5, ticks=named_ticks(names, count), fixed=True)
    if count > _MOST_NAMED:
        x = replace(x, label="Predicted class, in the same order", ticks=())
    y = replace(names_axis(names), label="True class")
    return Plot("corner", "Confusion matrix", x, y, marks)


def class_table(
    classifier: Classifier, groups: Groups, posteriors: Floats, plane: Plane, probe: list[float]
) -> ResultTable:
    rows = [
        [
            Cell(shortened(label, 14), hint=label, colour=theme.group(k).colour),
            Cell(format_percent(classifier.classes.priors[k])),
            Cell(format_percent(posteriors[k]), "strong" if k == posteriors.argmax() else ""),
            Cell(format_percent(classifier.class_errors[k])),
        ]
        for k, label in enumerate(groups.labels)
    ]
    header = ["Class", "Prior", "Posterior", "Error rate"]
    footer = [[Cell("All"), Cell(""), Cell(""), Cell(format_percent(classifier.error))]]
    caption = f"Each class’s prior, posterior at {plane.text(probe)} and leave-one-out error"
    return ResultTable(
        "table", "Class probabilities and errors", header, rows, footer, caption=caption
    )


def reading(
    classifier: Classifier,
    groups: Groups,
    posteriors: Floats,
    plane: Plane,
    probe: list[float],
    support_reading: str,
) -> str:
    return paragraph(
        f"In leave-one-out cross-validation, {classifier.misclassified:,} of {len(groups.codes):,} "
        f"observations are misclassified ({format_percent(classifier.error)}), against "
        f"{format_percent(classifier.baseline_error)} if the largest class is always predicted. At "
        f"the chosen point {plane.text(probe)}, the predicted class is "
        f"{quoted(groups.labels[posteriors.argmax()])}. Each coloured contour encloses half of its "
        "class’s probability. Regions far from all the data are left blank.",
        support_reading,
    )


def fit_notices() -> list[Notice]:
    """This view does not draw the surface of all the classes together."""
    return []


def results(
    results: Results, classifier: Classifier, groups: Groups, probe: list[float], posteriors: Floats
) -> Results:
    densities = classifier.densities(probe)[0]
    return results | {
        "classes": groups.labels,
        "priors": classifier.classes.priors,
        "leave_one_out_error": classifier.error,
        "class_errors": classifier.class_errors,
        "baseline_error": classifier.baseline_error,
        "confusion": classifier.confusion,
        "probe": {"at": probe, "densities": densities, "posteriors": posteriors},
    }


def class_column(group: str) -> str:
    return group


def adjustment(rule: str | None) -> str:
    centred = " and centred on their classes’ medians" if rule == "plug-in" else ""
    return f"{centred}, and widened to suit a class of the mean size"


def methods(methods: str, groups: Groups) -> str:
    return (
        f"{methods} The {len(groups.labels)} classes shared that kernel, and their prior "
        "probabilities were their shares of the sample. By Bayes’ rule, each point was assigned to "
        "the class with the greatest product of prior and density. The error rates, the confusion "
        "matrix and each observation’s posterior probabilities came from leave-one-out "
        "cross-validation: the observation was removed from its class’s density and prior, but H "
        "was not chosen again."
    )


def exports(
    exports: list[ExportedTable], classifier: Classifier, groups: Groups, group: str
) -> list[ExportedTable]:
    chosen = zip(
        [f"Predicted: {name}" for name in groups.labels], classifier.confusion.T, strict=True
    )
    title = "The confusion matrix, by leave-one-out cross-validation"
    return [ExportedTable("confusion", title, [(group, list(groups.labels)), *chosen]), *exports]


def row_values(classifier: Classifier, groups: Groups) -> RowValues:
    by_class = zip(groups.labels, classifier.leave_one_out_posteriors.T, strict=True)
    return {
        "Leave-one-out class": np.array(groups.labels)[classifier.leave_one_out],
        "Misclassified": classifier.leave_one_out != groups.codes,
        **{f"Leave-one-out P({label})": values for label, values in by_class},
    }
