"""The controls that edit one term. They show and change its entry in the setting `terms`."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ....datasets import Table
from ....engine import Additive, AdditiveFit
from ...core.settings import Amount, Choice, Pick, Positive
from ...core.view import SliderRange
from ...shared.model_settings import SubjectName
from .choices import GROUPED, KINDS, MOST_DF, SMOOTHNESS, TermChoice, TermChoices

_SLIDER_DF = 30


class TermControls(NamedTuple):
    """The values of the settings with these names."""

    term: str
    kind: str
    df: float | str | None
    trace: float | None
    lam: float | None

    @classmethod
    def showing(cls, choice: TermChoice) -> "TermControls":
        name, how, amount = choice
        if amount is None:
            return cls(name, how, "auto", None, None)
        df, trace, lam = (amount if how == each else None for each in SMOOTHNESS)
        return cls(name, "smooth", df, trace, lam)

    def edited(self, old: TermChoice, named: Collection[str]) -> TermChoice:
        """Return the term's choice after the `named` controls were set."""
        for how, amount in (("lam", self.lam), ("trace", self.trace), ("df", self.df)):
            if how in named and amount is not None and amount != "auto":
                return TermChoice(self.term, how, float(amount))
        if "df" in named:
            return TermChoice(self.term, self.kind if "kind" in named else "smooth")
        keeps_smoothness = self.kind == "smooth" and old.amount is not None
        return old if "kind" not in named or keeps_smoothness else TermChoice(self.term, self.kind)


def term_controls(
    term: str, kind: str, df: float | str | None, trace: float | None, lam: float | None
) -> TermControls:
    """The analysis reads only `terms`. A view shows these controls by reading this stage."""
    return TermControls(term, kind, df, trace, lam)


def term_names(columns: Sequence[str] | None, y: str, subject: str) -> tuple[str, ...]:
    """The ticked columns, without the response and the column that names the subjects."""
    taken = [y] if subject in SubjectName.rules else [y, subject]
    return tuple(name for name in columns or () if name not in taken)


def default_choices(
    table: Table, term_names: Sequence[str], codes: Sequence[str]
) -> dict[str, TermChoice]:
    """The kind of term that suits each predictor's column."""

    def kind(name: str) -> str:
        if name not in table.columns or name in codes:
            return "categorical"
        return "smooth" if table.column(name).levels > 2 else "linear"

    return {name: TermChoice(name, kind(name)) for name in term_names}


def in_step(
    named: Collection[str],
    table: Table,
    terms: Sequence[TermChoice] | None,
    term_controls: TermControls,
    default_choices: Mapping[str, TermChoice],
) -> Mapping[str, object]:
    """Write any edit into `terms`, drop the entries that have no effect, and show the result."""
    if not default_choices:
        return {"columns": (), "terms": None}
    term, choices = term_controls.term, {**default_choices, **{c.name: c for c in terms or ()}}
    choices[term] = term_controls.edited(choices[term], named)
    kept = {
        name: choices[name]
        for name, default in default_choices.items()
        if choices[name] != default and _suits_its_column(choices[name], table)
    }
    controls = TermControls.showing(kept.get(term, default_choices[term]))
    settings = {"columns": tuple(default_choices), "terms": tuple(kept.values()) or None}
    return settings | controls._asdict()


def _suits_its_column(choice: TermChoice, table: Table) -> bool:
    """Text can only make groups, and two values cannot make a curve."""
    if choice.name not in table.columns:
        return choice.how == "ordered"
    return table.column(choice.name).levels > 2 or choice.how in GROUPED


def offers_smoothness(kind: str) -> bool:
    return kind == "smooth"


def df_slider(model: Additive, fit: AdditiveFit, term: str) -> SliderRange | None:
    if not model.is_smooth(term):
        return None
    most = min(model.bases[term].size, _SLIDER_DF)
    return SliderRange(1, most, round(fit.df_of(term), 6), {"auto": model.automatic_df(term)})


def lam_slider(
    model: Additive, fit: AdditiveFit, term: str, df_slider: SliderRange | None
) -> SliderRange | None:
    """It covers the fits that the df slider covers. A trace is about 1 more than the df."""
    if df_slider is None:
        return None
    low, high = model.lam_for(term, df_slider.high + 0.99), model.lam_for(term, 2.01)
    return SliderRange(low, high, fit.lams[term], {"Automatic": model.automatic[term]})


SETTINGS = {
    "term": Pick(
        "Term",
        "The term that the controls below change. You can also tap a term’s plot to select it.",
        term_names,
    ),
    "kind": Choice(
        "Term type",
        "A smooth term is a curve, and a linear term is a straight line. A categorical term has "
        "one level for each value. Only kernel regression uses the order of ordered categories.",
        KINDS,
    ),
    "df": Amount(
        "Degrees of freedom",
        "The flexibility of this term, in effective degrees of freedom. A straight line has 1, "
        "and a larger value allows more curvature.",
        1,
        MOST_DF,
        log=True,
        rules={"auto": "Automatic"},
        default="auto",
        optional=True,
        slider=df_slider,
        when=offers_smoothness,
    ),
    "trace": Amount(
        "Smoother trace",
        "Another measure of this term’s flexibility: the trace of its smoother matrix, which "
        "includes the constant. A straight line has 2.",
        2,
        MOST_DF,
        log=True,
        section="more",
        when=lambda offers_smoothness, trace: offers_smoothness and trace is not None,
    ),
    "lam": Positive(
        "Penalty λ",
        "λ penalises the curvature of this term. A small λ follows the noise, and a large λ gives "
        "a straight line. Its size depends on the predictor’s units.",
        {},
        section="more",
        slider=lam_slider,
        when=offers_smoothness,
    ),
    "terms": TermChoices(),
}
