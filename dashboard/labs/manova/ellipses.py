"""The hypothesis and the error as two ellipses."""

import numpy as np

from .... import engine
from ....engine import Manova
from ....engine.arrays import Floats
from ....engine.relations.ellipses import SHARE
from ....engine.relations.term_tests import LEVEL
from ....engine.results import Effect
from ...core.formatting import format_decimal, format_significant
from ...core.record import Columns, ExportedTable, Results, named, paragraph
from ...core.settings import Choice
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.arranging import points_at, shortened
from ...plots.marks import Axis, Line, Mark, Plot, Region, joined
from .drawing import GroupedPoints, Pair, Responses

TITLE = "HE plot"
LEAD = (
    "An HE plot compares the variation between the group means (hypothesis, H) with the variation "
    "within groups (error, E)."
)
SETTINGS = {
    "scaling": Choice(
        "Scaling of H",
        "With significance scaling, H extends outside E when Roy’s test is significant at the "
        f"{LEVEL:.0%} level. With effect size scaling, H and E are on the same scale.",
        {"evidence": "Significance", "effect": "Effect size"},
        refits=True,
    )
}
_FORMULA = (
    r"H = \sum_g n_g (\bar y_g - \bar y)(\bar y_g - \bar y)^\top, \qquad "
    r"E = \sum_i (y_i - \hat y_i)(y_i - \hat y_i)^\top"
)
_ADJUSTED_FORMULA = r"H = E_{\text{without the term}} - E_{\text{with the term}}"
_CRITICAL = {
    "exact": "from its exact F distribution",
    "johnstone": "by Johnstone’s Tracy-Widom approximation",
    "simulation": "by simulation with a fixed seed",
}
Outlines = dict[str, tuple[Floats, Floats]]


def requirement(without_within: str) -> str:
    return without_within


def outlines(manova: Manova, pair: Pair, scaling: str) -> Outlines:
    """The ellipses of H and of E, for each term."""
    return {
        name: engine.hypothesis_and_error(manova, name, pair, evidence=scaling == "evidence")
        for name in manova.effects
    }


def view(
    manova: Manova, effect: Effect, pair: Pair, has_other_terms: bool, plot: Plot, reading: str
) -> View:
    formula, sums = _ADJUSTED_FORMULA if has_other_terms else _FORMULA, _table(manova, effect, pair)
    return View([plot], '"ellipses table" 1fr / 2fr 1fr', reading, formula, [sums])


def plot(term: str, outlines: Outlines, responses: Responses, grouped: GroupedPoints) -> Plot:
    (hypothesis, error), means, colours = outlines[term], grouped.ellipses.means, grouped.colours
    others = [outline for name, (outline, _) in outlines.items() if name != term]
    x, y = (responses.axis(k, hypothesis[:, k], error[:, k], means[:, k]) for k in (0, 1))
    of_others = joined([(outline[:, 0], outline[:, 1]) for outline in others])
    marks: list[Mark] = [
        Region(theme.DATA, *error.T),
        Line(theme.TRUTH, *error.T, label="Error, E"),
        Line(theme.RIVAL, *of_others, label=_others_label(others, x, y)),
        Line(theme.ESTIMATE, *hypothesis.T, label="Hypothesis, H"),
    ]
    for role, label, mean in zip(colours.roles, colours.labels, means, strict=True):
        marks.append(points_at(role, mean, 13, label=label))
    return Plot("ellipses", f"Hypothesis and error ellipses for {shortened(term, 30)}", x, y, marks)


def _others_label(outlines: list[Floats], x: Axis, y: Axis) -> str:
    """The axes fit the term that is shown, so a far stronger term can lie outside them."""
    if not outlines:
        return ""
    points = np.vstack(outlines)
    is_inside = ((points > [x.low, y.low]) & (points < [x.high, y.high])).all()
    return "Other terms" if is_inside else "Other terms (partly outside the plot)"


def reading(
    manova: Manova, effect: Effect, scaling: str, has_other_terms: bool, adjusted: bool
) -> str:
    root, critical = effect.tests["roy"].statistic, effect.critical_root
    if scaling == "effect":
        size = (
            "H shows the variation that the term explains, on the same scale as the error "
            "variation, E."
        )
    elif root > critical:
        where = "" if len(manova.names) == 2 else " (though perhaps not for these two responses)"
        size = f"H extends outside E{where}, so the effect is significant at the {LEVEL:.0%} level."
    else:
        size = (
            "H lies inside E in every direction, so the effect is not significant at the "
            f"{LEVEL:.0%} level."
        )
    means = "and so are the means" if adjusted else "but the means are not"
    return paragraph(
        f"{size} Roy’s largest root is {format_significant(root)}, and its critical value is "
        f"{format_significant(critical)}.",
        "Unlike the robust test, Roy’s test assumes equal covariance matrices."
        if effect.robust
        else "",
        f"H is adjusted for the other terms, {means}." if has_other_terms else "",
    )


def _table(manova: Manova, effect: Effect, pair: Pair) -> ResultTable:
    entries = [(shortened(manova.names[j], 18), (j, j)) for j in pair] + [("Cross-product", pair)]
    rows = [
        [Cell(name), *(Cell(format_significant(m[at])) for m in (effect.hypothesis, manova.error))]
        for name, at in entries
    ]
    correlations = map(format_decimal, manova.correlations(effect.name, pair))
    rows.append([Cell("Correlation"), *map(Cell, correlations)])
    dfs = [Cell("df"), Cell(str(effect.df)), Cell(f"{manova.error_df:,}")]
    title = "Sums of squares and cross-products"
    caption = f"{title} for {effect.name} (H) and for the error (E)"
    return ResultTable("table", title, ["", "H", "E"], rows, [dfs], caption=caption)


def results(results: Results, manova: Manova, term: str, pair: Pair, outlines: Outlines) -> Results:
    between, within = manova.correlations(term, pair)
    hypothesis, error = outlines[term]
    return results | {
        "critical_root": manova.effects[term].critical_root,
        "correlations": {"hypothesis": between, "error": within},
        "ellipses": {"hypothesis": hypothesis, "error": error},
    }


def methods(methods: str, manova: Manova, effect: Effect, pair: Pair, scaling: str) -> str:
    evidence = (
        f"H was also divided by the {LEVEL:.0%} critical value of Roy’s largest root, "
        f"{format_significant(effect.critical_root)}, found {_CRITICAL[effect.critical_by]}."
    )
    return paragraph(
        methods,
        f"The hypothesis matrix H of {named([effect.name])} and the error matrix E were divided "
        f"by the error degrees of freedom, and drawn as {SHARE:.0%} ellipses on "
        f"{named([manova.names[j] for j in pair])}.",
        evidence if scaling == "evidence" else "",
    )


def exports(exports: list[ExportedTable], manova: Manova) -> list[ExportedTable]:
    matrices = {f"H of {name}": effect.hypothesis for name, effect in manova.terms.items()}
    matrices["E"] = manova.error
    columns: Columns = [
        ("Matrix", [name for name in matrices for _ in manova.names]),
        ("Response", [*manova.names] * len(matrices)),
        *zip(manova.names, np.vstack([*matrices.values()]).T, strict=True),
    ]
    title = "Sums of squares and cross-products of every term"
    return [*exports, ExportedTable("sums_of_squares", title, columns)]
