"""The hypothesis and the error as two ellipses."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine.arrays import Floats
from ...core.formatting import format_decimal, format_significant
from ...core.named_views import NamedView
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import points_at, shortened
from ...plots.marks import Axis, Line, Mark, Plot, Region, joined
from .core import PAIR, ManovaCore

_FORMULA = (
    r"H = \sum_g n_g (\bar y_g - \bar y)(\bar y_g - \bar y)^\top, \qquad "
    r"E = \sum_i (y_i - \hat y_i)(y_i - \hat y_i)^\top"
)
_MEANS = {True: "and so are the means", False: "but the means are not"}
_ADJUSTED = r"H = E_{\text{without the term}} - E_{\text{with the term}}"


def _outlines(lab: ManovaCore, term: str) -> tuple[Floats, Floats]:
    return engine.hypothesis_and_error(
        lab.result, term, lab.plane, evidence=lab.scaling == "evidence"
    )


def _draw(lab: ManovaCore) -> View:
    (hypothesis, error), means = _outlines(lab, lab.term), lab.spreads.means
    others = [_outlines(lab, term)[0] for term in lab.result.effects if term != lab.term]
    every = np.vstack([hypothesis, error, means])
    x, y = (lab.response_axis(j, values) for j, values in zip(lab.plane, every.T, strict=True))
    marks: list[Mark] = [
        Region(theme.DATA, *error.T),
        Line(theme.TRUTH, *error.T, label="Error, E"),
        Line(
            theme.RIVAL,
            *joined([(x, y) for x, y in (o.T for o in others)]),
            label=_others_label(others, x, y),
        ),
        Line(theme.ESTIMATE, *hypothesis.T, label="Hypothesis, H"),
        *(
            points_at(role, mean, 13, label=label)
            for role, label, mean in zip(lab.colours.roles, lab.colours.labels, means, strict=True)
        ),
    ]
    roy = lab.effect.tests["roy"]
    if lab.scaling == "effect":
        reading = "H is the variation that the term explains, on the same scale as the error, E."
    elif roy.statistic > lab.effect.critical_root:
        where = "" if len(lab.result.names) == 2 else " (not always in the plane shown)"
        reading = f"H reaches outside E{where}. Chance alone does that one time in twenty."
    else:
        reading = "H stays inside E in every direction, as chance would have it."
    reading += (
        f" The largest root is {format_significant(roy.statistic)}, against a critical "
        f"{format_significant(lab.effect.critical_root)}."
    )
    if len(lab.groups) > 1:
        reading += f" H is adjusted for the other terms, {_MEANS[lab.is_adjusted]}."
    plot = Plot("ellipses", f"For {shortened(lab.term, 30)}", x, y, marks)
    formula = _FORMULA if len(lab.groups) == 1 else _ADJUSTED
    return View([plot], '"ellipses table" 1fr / 2fr 1fr', reading, formula, [_sheet(lab)])


def _others_label(outlines: list[Floats], x: Axis, y: Axis) -> str:
    """The axes fit the term that is shown, so a far stronger term can lie outside them."""
    if not outlines:
        return ""
    points = np.vstack(outlines)
    is_inside = ((points > [x.low, y.low]) & (points < [x.high, y.high])).all()
    return "Other terms" if is_inside else "Other terms (reaching off the plot)"


def _sheet(lab: ManovaCore) -> ResultTable:
    (i, j), names = lab.plane, lab.result.names
    matrices = lab.effect.hypothesis, lab.result.error
    rows = [
        [Cell(title), *(Cell(format_significant(matrix[at])) for matrix in matrices)]
        for title, at in (
            (shortened(names[i], 18), (i, i)),
            (shortened(names[j], 18), (j, j)),
            ("Their products", (i, j)),
        )
    ]
    rows.append(
        [
            Cell("Correlation"),
            *(Cell(format_decimal(r)) for r in lab.result.correlations(lab.term, (i, j))),
        ]
    )
    dfs = [Cell("df"), Cell(str(lab.effect.df)), Cell(f"{lab.result.error_df:,}")]
    title = "Sums of squares and products"
    caption = f"{title} for {lab.term} (H) and for the error (E)"
    return ResultTable("table", title, ["", "H", "E"], rows, [dfs], caption=caption)


def _numbers(lab: ManovaCore) -> Mapping[str, object]:
    between, within = lab.result.correlations(lab.term, lab.plane)
    hypothesis, error = _outlines(lab, lab.term)
    return {
        "critical_root": lab.effect.critical_root,
        "correlations": {"hypothesis": between, "error": within},
        "ellipses": {"hypothesis": hypothesis, "error": error},
    }


VIEW = NamedView(
    "H and E",
    "The test in one picture: the spread of the means, against the spread of the rows around them.",
    ("term", *PAIR, "scaling", "adjusted"),
    _draw,
    _numbers,
)
