"""The controls that edit one term. They show and change its entries in the setting `terms`."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ....datasets import Table
from ....engine import Additive, AdditiveFit, categories
from ....engine.errors import quoted
from ....engine.terms.bases import SplineBasis
from ....engine.terms.inputs import MOST_LEVELS
from ...core.column_settings import ExtraColumn
from ...core.graph import Function
from ...core.settings import Amount, Bound, Choice, MenuName, Pick, Positive
from ...core.view import SliderRange
from ...shared.model_settings import SubjectName
from .choices import (
    GROUPED,
    HUGE,
    KINDS,
    MOST_DF,
    MOST_TRACE,
    SMOOTHNESS,
    TINY,
    TermChoice,
    TermChoices,
)
from .defaults import default_kind, possible_predictors, usual_period
from .specification import NUMERIC, Specification

_SLIDER_DF, _LAM_REACH = 30, 1e4


class TermControls(NamedTuple):
    """The values of the settings with these names."""

    term: str
    kind: str
    period: float | None
    partner: str | None
    reference: str | None
    df: float | str | None
    trace: float | None
    lam: float | None

    @classmethod
    def showing(cls, name: str, specification: Specification, table: Table) -> "TermControls":
        term, partner = specification.terms[name], specification.partner(name)
        period = term.period or usual_period(table.column(name)) if term.kind == "cyclic" else None
        labels = _labels(table, name) if term.kind in GROUPED else []
        how, amount = specification.terms[specification.owner(name)].smoothness or ("", None)
        df, trace, lam = (amount if how == each else None for each in SMOOTHNESS)
        reference = term.reference or next(iter(labels), None)
        return cls(name, term.kind, period, partner, reference, df if how else "auto", trace, lam)

    def edited(self, old: Specification, named: Collection[str], table: Table) -> Specification:
        """Return the specification after the `named` controls were set."""
        name, new = self.term, old
        if "kind" in named and self.kind != old.terms[name].kind:
            new = new.with_kind(name, self.kind, table)
        if "period" in named and new.terms[name].kind == "cyclic":
            is_usual = self.period == usual_period(table.column(name))
            new = new.with_kind(name, "cyclic", table, None if is_usual else self.period)
        if "partner" in named:
            new = new.with_partner(name, self.partner, table)
        if "reference" in named:
            is_first = [self.reference] == _labels(table, name)[:1]
            new = new.given(
                TermChoice(name, "reference", None if is_first else self.reference), table
            )
        for how, amount in (("lam", self.lam), ("trace", self.trace), ("df", self.df)):
            if how in named and amount is not None and amount != "auto":
                return new.given(TermChoice(name, how, float(amount)), table)
        if "df" in named and "kind" not in named and not new.has_penalty(name):
            new = new.with_kind(name, "smooth", table)
        return new.with_smoothness(name, None) if "df" in named else new


def term_controls(
    term: str,
    kind: str,
    period: float | None,
    partner: str | None,
    reference: str | None,
    df: float | str | None,
    trace: float | None,
    lam: float | None,
) -> TermControls:
    """The analysis reads only `terms`. A view shows these controls by reading this stage."""
    return TermControls(term, kind, period, partner, reference, df, trace, lam)


def choices(table: Table, terms: Sequence[TermChoice] | None) -> list[TermChoice]:
    return [choice.among(table.every) for choice in terms or ()]


def other_roles(y: str, subject: str, size_columns: Mapping[str, str]) -> list[str]:
    """The columns that cannot be predictors."""
    return [y, *([] if subject in SubjectName.rules else [subject]), *size_columns.values()]


def stray_choices(
    table: Table, choices: Sequence[TermChoice], other_roles: Sequence[str]
) -> list[TermChoice]:
    """The choices that ask for a predictor which the model cannot have."""
    wanted = [choice for choice in choices if choice.adds_its_columns]
    possible = set(possible_predictors(table)) - set(other_roles) if wanted else set()
    return [choice for choice in wanted if not possible.issuperset(choice.columns)]


def term_names(
    columns: Sequence[str] | None,
    choices: Sequence[TermChoice],
    stray_choices: Sequence[TermChoice],
    other_roles: Sequence[str],
) -> tuple[str, ...]:
    """The ticked columns and those that `terms` asks for, without any that has another role."""
    wanted = (each for each in choices if each.adds_its_columns and each not in stray_choices)
    names = [*(columns or ()), *(name for each in wanted for name in each.columns)]
    return tuple(name for name in dict.fromkeys(names) if name not in other_roles)


def default_kinds(table: Table, term_names: Sequence[str]) -> dict[str, str]:
    return {name: default_kind(table, name) for name in term_names}


def specification(
    table: Table, default_kinds: Mapping[str, str], choices: Sequence[TermChoice]
) -> Specification:
    return Specification.of(default_kinds, choices, table)


def in_step(
    named: Collection[str],
    table: Table,
    columns: Sequence[str] | None,
    choices: Sequence[TermChoice],
    stray_choices: Sequence[TermChoice],
    default_kinds: Mapping[str, str],
    term_controls: TermControls,
) -> Mapping[str, object]:
    """Write any edit into `terms`, drop the entries that have no effect, and show the result.

    Only a change of `terms` adds predictors. Its stray choices stay until `conflicts` names them.
    """
    is_asked = "terms" in named
    kinds = {n: kind for n, kind in default_kinds.items() if is_asked or n in (columns or ())}
    if not kinds:
        return {"columns": (), "terms": None}
    found, term = Specification.of(kinds, choices, table), term_controls.term
    if term in kinds:
        found = term_controls.edited(found, named, table)
    controls = TermControls.showing(term if term in kinds else next(iter(kinds)), found, table)
    kept = (*found.choices(), *(stray_choices if is_asked else ()))
    return {"columns": tuple(kinds), "terms": kept or None, **controls._asdict()}


def conflicts(stray_choices: Sequence[TermChoice] = ()) -> list[str]:
    return [
        f"The term {quoted(str(choice))} was left out. It must name columns of the table that "
        "have no other role in the model."
        for choice in stray_choices
    ]


def selected(specification: Specification, term: str) -> str:
    """The term that the controls edit. Both predictors of a surface select it."""
    return specification.owner(term)


def offers_smoothness(specification: Specification, term: str) -> bool:
    return term in specification.terms and specification.has_penalty(term)


def partners(specification: Specification, term: str) -> list[str]:
    terms = specification.terms
    return [name for name in terms if name != term and terms[name].kind != "random"]


def offers_partner(
    table: Table, partners: Sequence[str], term: str, kind: str, partner: str | None
) -> bool:
    is_a_quantity = kind in NUMERIC and term in table.columns and table.column(term).levels > 2
    return bool(partner or (partners and is_a_quantity))


def references(table: Table, term: str | None, kind: str) -> list[str]:
    return _labels(table, term) if term and kind in GROUPED else []


def _labels(table: Table, name: str) -> list[str]:
    """Return a column's categories, or none if it has too many."""
    if name in table.groupings:
        return list(table.groups(name).labels)
    if (column := table.every[name]).levels > MOST_LEVELS:
        return []
    if name in table.texts:
        return list(table.texts[name].cells.categories)
    return list(categories(np.unique(table.column(column.name).values)).labels)


def df_slider(model: Additive, fit: AdditiveFit, selected: str) -> SliderRange | None:
    """With groups, the df are those of one curve."""
    if not model.is_smooth(selected):
        return None
    (least, most), automatic = model.df_range(selected), model.automatic_df(selected)
    if model.bases[selected].kind in NUMERIC:
        most = min(most, max(_SLIDER_DF, round(1.2 * automatic)))
    df = fit.df_of(selected) / len(model.bases[selected].parts)
    return SliderRange(max(least, 1), min(most, MOST_DF), round(df, 6), {"auto": automatic})


def lam_slider(
    model: Additive, fit: AdditiveFit, selected: str, df_slider: SliderRange | None
) -> SliderRange | None:
    """For a plain curve, it covers the fits that the df slider covers."""
    if df_slider is None:
        return None
    automatic = model.automatic[selected]
    low, high = automatic / _LAM_REACH, automatic * _LAM_REACH
    if isinstance(model.bases[selected], SplineBasis):  # a trace is about 1 more than the df
        low, high = model.lam_for(selected, df_slider.high + 0.99), model.lam_for(selected, 2.01)
    return SliderRange(low, high, fit.lams[selected], {"Automatic": automatic})


class _PartnerName(ExtraColumn):
    """Another predictor, among those that the function `menu` returns."""

    def __init__(self, label: str, doc: str, menu: Function, **rest: Any) -> None:
        self.menu = menu
        super().__init__(label, doc, "main", **rest)
        self.refits = False

    def offered(self, table: Table) -> Collection[str]:
        return table.every


class _CategoryName(MenuName):
    """One of the categories that the function `menu` returns."""

    def __init__(self, label: str, doc: str, menu: Function, **rest: Any) -> None:
        self.menu = menu
        super().__init__(label, doc, **rest)


class _Period(Bound):
    @property
    def numbers(self) -> str:
        return "a number above 0"


SETTINGS = {
    "term": Pick(
        "Term",
        "The term that the controls below change. You can also tap a term’s plot to select it.",
        term_names,
    ),
    "kind": Choice(
        "Term type",
        "A smooth term is a curve, a linear term is a straight line, and a cyclic term is a curve "
        "that repeats. A categorical term has one level for each value. A random effect treats "
        "the values as a sample of subjects. Only kernel regression uses the order of ordered "
        "categories.",
        KINDS,
    ),
    "period": _Period(
        "Period",
        "The length of one cycle, in the units of the predictor. For dates, it is in days.",
        TINY,
        HUGE,
        when=lambda kind: kind == "cyclic",
    ),
    "reference": _CategoryName(
        "Reference category",
        "The category with which the coefficients compare the other categories. It does not "
        "change the fit.",
        references,
        when=references,
    ),
    "df": Amount(
        "Degrees of freedom",
        "The flexibility of this term, or of each group’s curve, in effective degrees of freedom. "
        "A straight line has 1, and a larger value allows more curvature.",
        1,
        MOST_DF,
        log=True,
        rules={"auto": "Automatic"},
        default="auto",
        optional=True,
        slider=df_slider,
        when=offers_smoothness,
    ),
    "partner": _PartnerName(
        "Interaction with",
        "A categorical predictor gives this term a curve for each of its groups. A numeric "
        "predictor gives one smooth surface over both, such as a map.",
        partners,
        when=offers_partner,
    ),
    "trace": Amount(
        "Smoother trace",
        "Another measure of this term’s flexibility: the trace of its smoother matrix, which "
        "includes the constant. A straight line has 2.",
        2,
        MOST_TRACE,
        log=True,
        section="more",
        when=lambda offers_smoothness, trace: offers_smoothness and trace is not None,
    ),
    "lam": Positive(
        "Smoothing λ",
        "λ penalises the curvature of this term. A small λ follows the noise, and a large λ gives "
        "a straight line. Its size depends on the predictor’s units.",
        {},
        section="more",
        slider=lam_slider,
        when=offers_smoothness,
    ),
    "terms": TermChoices(),
}
