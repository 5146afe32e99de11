"""The tests of repeated measures: multivariate, and univariate with corrections for sphericity."""

from collections.abc import Sequence
from math import isnan

from ....engine import RepeatedMeasures
from ....engine.relations.term_tests import LEVEL
from ....engine.results import RepeatedTerm, TermTest
from ...core.formatting import format_decimal, format_significant, p_is
from ...core.graph import Variant, switch
from ...core.record import paragraph
from ...core.view import Cell, ResultTable, View
from ...shared.multivariate.tables import name_cell
from .wording import BOLD, f_cells, model_note, p_cell

_FORMULA = (
    r"F \sim F(\varepsilon\, \mathit{df}_1,\ \varepsilon\, \mathit{df}_2), \qquad "
    r"\hat\varepsilon_{GG} = \dfrac{(\operatorname{tr} E)^2}{k \operatorname{tr} E^2}"
)
_BESIDE = '"tests anovas" 1fr / 1fr 1.15fr'
_WITH_SPHERICITY = '"tests anovas" fit-content(73%) "sphericity sphericity" 1fr / 1fr 1.15fr'


@switch
def view(within: Sequence[str] | None) -> Variant:
    return _view if within else None


def _view(measures: RepeatedMeasures, repeated_term: RepeatedTerm, repeated_reading: str) -> View:
    tables = [
        _multivariate(measures, repeated_term.name),
        _univariate(measures, repeated_term.name),
    ]
    if measures.sphericities:
        tables.append(_sphericity(measures))
    layout = _WITH_SPHERICITY if measures.sphericities else _BESIDE
    reading = paragraph(repeated_reading, _sphericity_reading(repeated_term))
    return View([], layout, reading, _FORMULA, tables)


def _sphericity_reading(term: RepeatedTerm) -> str:
    if not term.within:
        return "This term compares the subjects’ means, so it does not depend on sphericity."
    if not (sphericity := term.sphericity):
        return "With only two levels within subjects, sphericity always holds."
    if isnan(sphericity.p_value):
        return (
            "The multivariate test and Mauchly’s test are undefined, because there are too few "
            "subjects or the measurements are exactly related."
        )
    verdict = "rejects" if sphericity.p_value < LEVEL else "does not reject"
    return (
        f"Mauchly’s test {verdict} sphericity ({p_is(sphericity.p_value)}). The univariate test "
        f"gives {p_is(term.univariate.p_value)} if sphericity is assumed, and "
        f"{p_is(term.greenhouse_geisser.p_value)} with the Greenhouse-Geisser correction."
    )


def _of_terms(
    measures: RepeatedMeasures,
    name: str,
    title: str,
    header: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    picked: str,
    about: str,
) -> ResultTable:
    """Return a table with a row for each term, in which a click chooses the term."""
    return ResultTable(
        name,
        title,
        ["Term", *header],
        [[name_cell(term, 30), *row] for term, row in zip(measures.terms, rows, strict=True)],
        setting="term",
        picks=[term if term in measures.effects else "" for term in measures.terms],
        picked=picked,
        caption=f"{title}, with Type {'I' * measures.kind} sums of squares",
        note=paragraph(model_note(measures.model), about, BOLD),
    )


def _multivariate(measures: RepeatedMeasures, picked: str) -> ResultTable:
    is_robust = measures.model.choice.is_robust
    kind, about = "Pillai’s trace", "These tests do not assume sphericity."
    header = ["Value", "F", "df1", "df2", "p"]
    if is_robust:
        kind, header = (
            "robust, and Pillai’s trace",
            ["F", "df1", "df2", "p", "Pillai", "p (Pillai)"],
        )
        about += " F and p belong to the robust test. Pillai’s trace assumes equal covariances."

    def cells(tested: TermTest | None) -> list[Cell]:
        if tested is None:
            return [Cell("–")] * len(header)
        pillai, chosen = (
            tested.tests["pillai"],
            [*f_cells(tested.test), p_cell(tested.test.p_value)],
        )
        trace = Cell(format_decimal(pillai.statistic, 3))
        return [*chosen, trace, p_cell(pillai.p_value)] if is_robust else [trace, *chosen]

    rows = [cells(each.multivariate) for each in measures.terms.values()]
    return _of_terms(measures, "tests", f"Multivariate tests ({kind})", header, rows, picked, about)


def _univariate(measures: RepeatedMeasures, picked: str) -> ResultTable:
    rows = [
        [
            *f_cells(each.univariate),
            *map(p_cell, (each.univariate.p_value, each.greenhouse_geisser.p_value)),
            p_cell(each.huynh_feldt.p_value),
            Cell(format_decimal(each.partial_eta_squared)),
        ]
        for each in measures.terms.values()
    ]
    header = ["F", "df1", "df2", "p", "p (GG)", "p (HF)", "Partial η²"]
    about = (
        "GG is the Greenhouse-Geisser correction, and HF is the Huynh-Feldt correction. The "
        "degrees of freedom are not corrected. These tests assume equal covariance matrices."
    )
    title = (
        "Univariate tests (classical)" if measures.model.choice.is_robust else "Univariate tests"
    )
    return _of_terms(measures, "anovas", title, header, rows, picked, about)


def _sphericity(measures: RepeatedMeasures) -> ResultTable:
    rows = [
        [
            name_cell(name, 30),
            Cell("–" if isnan(each.mauchly) else format_significant(each.mauchly)),
            p_cell(each.p_value),
            Cell(format_decimal(each.greenhouse_geisser, 3)),
            Cell(format_decimal(each.huynh_feldt, 3)),
        ]
        for name, each in measures.sphericities.items()
    ]
    header = ["Term", "Mauchly’s W", "p", "Greenhouse-Geisser ε (GG)", "Huynh-Feldt ε (HF)"]
    note = paragraph(model_note(measures.model), "An ε above 1 is used as 1.", BOLD)
    return ResultTable("sphericity", "Sphericity", header, rows, note=note)
