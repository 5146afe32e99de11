"""The settings and the stages that the views of additive models share."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from .... import engine
from ....engine import AdditiveFit, Notice, Refusal
from ....engine.arrays import Floats
from ....engine.demos import KnownSurface
from ....engine.errors import quoted
from ....engine.results import RowsUsed
from ....engine.terms.inputs import Values
from ...core.caching import cached_on
from ...core.column_settings import PredictorNames, ResponseName
from ...core.lab import Fields
from ...core.named_views import ViewedLab
from ...core.report import along
from ...core.settings import Amount, Choice, Pick, Positive, StepCount
from ...core.source import DataName, dependence_slider
from ...core.view import SliderRange
from ...shared.far_values import far_switch, idle_far_switch
from ...shared.model_settings import (
    family_setting,
    idle_model_settings,
    noise_model_setting,
    subject_candidates,
    subject_setting,
)
from .choices import KINDS, MOST_DF, TermChoice, TermChoices
from .defaults import first_predictors, is_code

SMOOTHNESS = ("df", "trace", "lam")
ONE_TERM = ("term", "kind", *SMOOTHNESS)
KERNEL = ("degree", "widening")
_SLIDER_DF, CURVE_POINTS = 30, 120
_TWO_FAMILIES = "gaussian-or-binomial"


def _family_setting() -> Choice[str]:
    """With one more option, which keeps a response Gaussian unless it has two values."""
    setting = family_setting()
    setting.options = {**setting.options, _TWO_FAMILIES: "Gaussian, or binomial for two values"}
    return setting


class AdditiveCore(ViewedLab):
    data = DataName("sim-additive")
    y = ResponseName("Response", "What the model predicts: amounts, counts, or two outcomes.")
    columns = PredictorNames("Predictors", "Rows with a blank in any are dropped.")
    step = StepCount(
        "Updates",
        "How many terms have been smoothed so far.",
        0,
        10_000,
        default=1,
        follows=["data"],
    )
    term = Pick("Term", "The predictor that the next controls are for. A tap on a plot picks it.")
    kind = Choice(
        "Kind",
        "Groups give each value its own level. Only the kernel fit tells ordered ones from others.",
        KINDS,
    )
    df = Amount(
        "Degrees of freedom",
        "How flexible this term is, in effective degrees of freedom. A straight line has 1.",
        1,
        MOST_DF,
        log=True,
        rules={"auto": "Automatic"},
        default="auto",
        optional=True,
    )
    trace = Amount(
        "Trace",
        "The trace of this term's smoother by itself, with its constant. A straight line has 2.",
        2,
        MOST_DF,
        log=True,
        optional=True,
        section="more",
    )
    lam = Positive(
        "Penalty λ",
        "The same as a weight on roughness, in the predictor's units.",
        {},
        section="more",
    )
    terms = TermChoices()
    dependence = dependence_slider("main")
    across = Pick(
        "Across", "The predictor on the x axis.", swaps="up", follows=["data"], refits=True
    )
    up = Pick("Up", "The predictor on the y axis.", swaps="across", follows=["data"], refits=True)
    degree = Choice(
        "Kernel fit",
        "What is fitted in each window.",
        {0: "Local constant", 1: "Local linear"},
        default=1,
    )
    widening = Amount(
        "Bandwidths, times",
        "A factor on all the bandwidths that leave-one-out chose.",
        0.2,
        5,
        log=True,
        default=1.0,
        follows=["data"],
    )
    far = far_switch()
    family = _family_setting()
    subject = subject_setting()
    noise_model = noise_model_setting()

    def first_choices(self) -> None:
        self.choose("y", self.table.suggested.response or self.table.first_y())
        if self.columns is None:
            self.columns = first_predictors(self.table, self.y, self.subject)
        taken = (self.y, self.subject) if self.names_a_subject else (self.y,)
        self.columns = tuple(name for name in self.columns if name not in taken)

    def along_with(self, fields: Fields) -> Fields:
        """A predictor that becomes the response changes places with it.

        A column that becomes the response or a predictor no longer names the subjects.
        """
        changes: dict[str, Sequence[str]] = {}
        if (new := fields.get("y", [""])[-1]) in (self.columns or ()):
            changes["columns"] = [self.y if name == new else name for name in self.columns]
        if self.subject in (new, *fields.get("columns", ())):
            changes["subject"] = ["auto"]
        return changes

    def menus(self) -> Mapping[str, Sequence[str]]:
        return dict.fromkeys(["term", "across", "up"], self.columns)

    def keep_in_step(self, named: Collection[str]) -> None:
        """`kind` and the smoothness edit the picked term's entry in `terms`, and then show it."""
        choices = {choice.name: choice for choice in self.terms or ()}
        is_tuned = self.term in choices and choices[self.term].amount is not None
        if "lam" in named and self.lam is not None:
            choices[self.term] = TermChoice(self.term, "lam", float(self.lam))
        elif "trace" in named and self.trace is not None:
            choices[self.term] = TermChoice(self.term, "trace", float(self.trace))
        elif "df" in named and self.df not in (None, "auto"):
            choices[self.term] = TermChoice(self.term, "df", float(self.df))
        elif "df" in named or ("kind" in named and not (self.kind == "smooth" and is_tuned)):
            choices[self.term] = TermChoice(self.term, self.kind if "kind" in named else "smooth")
        kept = {
            name: choices[name]
            for name in self.columns
            if name in choices and self._changes(choices[name])
        }
        self.terms = tuple(kept.values()) or None
        _, how, amount = kept.get(self.term) or TermChoice("", self._own_kind(self.term))
        self.kind = how if how in KINDS else "smooth"
        self.df = "auto" if amount is None else amount if how == "df" else None
        self.trace = amount if how == "trace" else None
        self.lam = amount if how == "lam" else None

    @cached_on("table", "columns")
    def codes(self) -> tuple[str, ...]:
        """The predictors whose numbers seem to name groups."""
        table = self.table
        return tuple(
            name for name in self.columns if name in table.columns and is_code(table, name)
        )

    def _own_kind(self, name: str) -> str:
        if name not in self.table.columns or name in self.codes:
            return "categorical"
        return "smooth" if self.table.column(name).levels > 2 else "linear"

    def _changes(self, choice: TermChoice) -> bool:
        """Whether the column can take the choice, and would not have it anyway."""
        if choice.name not in self.table.columns:
            return choice.how == "ordered"
        if self.table.column(choice.name).levels <= 2:
            return choice.how in ("categorical", "ordered")
        return choice.how != self._own_kind(choice.name)

    def chosen(self, *hows: str) -> tuple[TermChoice, ...]:
        return tuple(choice for choice in self.terms or () if choice.how in hows)

    @property
    def opened_as_groups(self) -> list[str]:
        """The `codes` for which no other kind was chosen."""
        chosen = {choice.name for choice in self.terms or ()}
        return [name for name in self.codes if name not in chosen]

    @property
    def grouped(self) -> tuple[TermChoice, ...]:
        codes = (TermChoice(name, "categorical") for name in self.opened_as_groups)
        return (*self.chosen("categorical", "ordered"), *codes)

    @property
    def straight(self) -> tuple[str, ...]:
        return tuple(choice.name for choice in self.chosen("linear"))

    def has_groups(self, name: str) -> bool:
        """Whether a column's categories are the groups that the table makes of it."""
        is_grouped = any(choice.name == name for choice in self.grouped)
        return name in self.table.text_groups or (is_grouped and name in self.table.groupings)

    def is_date(self, name: str) -> bool:
        """Whether a predictor is fitted as dates."""
        return not self.inputs[name].labels and self.table.column(name).is_date

    def amounts(self, how: str) -> dict[str, float]:
        """Each "df", "trace" or "lam" that was given to a smooth term."""
        chosen = self.chosen(how)
        return {name: size for name, _, size in chosen if size and self.model.is_smooth(name)}

    @property
    def may_be_yes_no(self) -> bool:
        """Whether a response with two values is taken as two outcomes."""
        return self.family in ("auto", "binomial", _TWO_FAMILIES)

    @property
    def asked_family(self) -> str:
        """`auto`, or the name of a distribution."""
        if self.family == _TWO_FAMILIES:
            return "binomial" if self.inputs.event else "gaussian"
        return str(self.family)

    @cached_on("table", "y", "columns", "grouped", "may_be_yes_no")
    def inputs(self) -> engine.Inputs:
        table, hows = self.table, {choice.name: choice.how for choice in self.grouped}
        if not self.columns:
            raise Refusal(
                "This lab needs two columns or more: tick a predictor beside the response."
            )

        def values(name: str) -> Values:
            ordered = hows.get(name) == "ordered"
            if self.has_groups(name):
                groups = table.groups(name)
                return engine.categories(groups.codes, groups.labels, ordered=ordered)
            numbers = self.data_matrix([name])[:, 0]
            return engine.categories(numbers, ordered=ordered) if name in hows else numbers

        predictors = {name: values(name) for name in self.columns}
        return engine.Inputs(predictors, values(self.y), self.y, yes_no=self.may_be_yes_no)

    @property
    def names_a_subject(self) -> bool:
        return self.subject not in ("auto", "none")

    @cached_on("table", "inputs", "straight", "asked_family", "subject", "noise_model")
    def model(self) -> engine.Additive:
        if self.names_a_subject and self.subject == self.y:
            raise Refusal(
                f"{quoted(self.y)} is the response, so it cannot also name the subjects. Choose "
                "another column, or no subject."
            )
        used = [self.y, *self.columns]
        subjects = subject_candidates(
            self.table, self.subject, self.noise_model, self.columns, used
        )
        return engine.choose_additive(
            engine.Additive(self.inputs, self.straight),
            self.asked_family,
            self.noise_model,
            subjects=subjects,
            test_subjects=not self.names_a_subject,
        )

    @cached_on("model", "terms")
    def result(self) -> AdditiveFit:
        return self.model.fit(**{how: self.amounts(how) for how in SMOOTHNESS})

    @property
    def link_name(self) -> str:
        """The scale of the terms in words, or nothing if it is that of y."""
        return self.result.distribution.link_name

    @property
    def possible_range(self) -> tuple[float, float]:
        """That of the mean response."""
        return (0.0, np.inf) if self.link_name else (-np.inf, np.inf)

    @cached_on("inputs", "far")
    def grids(self) -> dict[str, Floats]:
        """Where each term is drawn."""
        return {
            name: each.grid(CURVE_POINTS, whole=self.far)
            for name, each in self.inputs.predictors.items()
        }

    @cached_on("result", "grids")
    def curves(self) -> dict[str, engine.results.TermCurve]:
        return {name: self.result.term_at(name, at) for name, at in self.grids.items()}

    @property
    def curve_term(self) -> str:
        """The picked term, or the first in a view that picks none."""
        return str(self.term if "term" in self.views[self.show].uses else self.columns[0])

    @cached_on("result", "curve_term")
    def mean_curve(self) -> engine.results.TermCurve:
        """The mean response along that term, with the other predictors at their usual values."""
        at = self.inputs[self.curve_term].covering_grid(CURVE_POINTS)
        return self.result.curve(self.curve_term, at)

    @property
    def truth(self) -> KnownSurface | None:
        """If the model is of the simulated response on its own predictors."""
        truth, (*predictors, response) = self.table.truth, self.table.columns
        is_whole = (self.y, {*self.columns}) == (response, {*predictors}) and not self.grouped
        return (
            truth if isinstance(truth, KnownSurface) and is_whole and not self.link_name else None
        )

    def true_surface(self, points: Floats) -> Floats:
        """At points whose columns are in the model's order, which may not be the table's."""
        assert self.truth
        *predictors, _ = self.table.columns
        return self.truth(points[:, [self.columns.index(name) for name in predictors]])

    def true_term(self, name: str) -> Floats:
        """On the term's grid, and centred on the rows as the fitted one is."""
        assert self.truth
        index = list(self.table.columns).index(name)
        return self.truth.term(index, self.grids[name], self.inputs[name].values)

    def unused(self) -> Collection[str]:
        def extents() -> list[engine.results.Extent]:
            return [each.extent for each in self.inputs.predictors.values()]

        idle = {*super().unused(), *idle_far_switch(self.far, extents)}
        idle |= {"across", "up"} if len(self.columns or ()) <= 2 else set()
        idle |= idle_model_settings(self, self.subject)
        idle |= {"trace"} if self.trace is None else set()
        return idle if self.kind == "smooth" else idle | {*SMOOTHNESS}

    def dials(self) -> Mapping[str, SliderRange]:
        if "df" in self.unused() or not self.model.is_smooth(name := self.term):
            return {}
        model, fit = self.model, self.result
        most, automatic = min(model.bases[name].size, _SLIDER_DF), model.automatic[name]
        ends = model.lam_for(name, most + 0.99), model.lam_for(name, 2.01)
        return {
            "df": SliderRange(
                1, most, round(fit.df_of(name), 6), {"auto": model.automatic_df(name)}
            ),
            "lam": SliderRange(*ends, fit.lams[name], {"Automatic": automatic}),
        }

    def rows(self) -> RowsUsed:
        return self.inputs.rows

    def notices(self) -> Sequence[Notice]:
        far = [name for name, each in self.inputs.predictors.items() if len(each.extent.outliers)]
        message = f"Far values of {quoted(*far)} are off the plots. The results use every row."
        shown = (
            []
            if not far or self.far or "far" in self.unused()
            else [Notice("far_values", message, tuple(far))]
        )
        own = [n for n in self.result.notices if n.code != "df_capped" or self._is_at_a_cap(n)]
        return [*own, *super().notices(), *shown]

    def _is_at_a_cap(self, notice: Notice) -> bool:
        """Whether a term was set by hand to about the most that its values allow."""
        tuned = {choice.name for choice in self.chosen(*SMOOTHNESS)} & {*notice.columns}
        return any(self.result.df_of(name) > self.model.bases[name].size - 0.5 for name in tuned)

    def numbers(self) -> Mapping[str, object]:
        fit, curve, family = self.result, self.mean_curve, self.result.distribution
        whole = ("intercept", "df", "deviance", "explained", "sigma")
        return {
            "event": self.inputs.event or None,
            "family": family.name,
            **({"theta": family.theta} if isinstance(family, engine.NegativeBinomial) else {}),
            "subject": fit.noise.subjects.name if fit.noise.subjects else None,
            "noise": fit.noise.summary(),
            **{name: getattr(fit, name) for name in whole},
            "terms": {name: self._term_numbers(name) for name in self.columns},
            "curve": {
                "term": self.curve_term,
                **self._places(self.curve_term, curve.at),
                "fit": curve.values,
                "standard_error": curve.standard_errors,
                "lower": curve.lower,
                "upper": curve.upper,
            },
            **super().numbers(),
        }

    def _places(self, name: str, at: Floats) -> Mapping[str, object]:
        labels = self.inputs[name].labels
        return {"levels": labels} if labels else along(self.table.column(name), at)

    def _term_numbers(self, name: str) -> Mapping[str, object]:
        fit, curve = self.result, self.curves[name]
        return {
            "kind": self.model.bases[name].kind,
            "df": fit.df_of(name),
            "lam": fit.lams.get(name),
            **self._places(name, curve.at),
            **{field: getattr(curve, field) for field in ("values", "lower", "upper")},
            **({} if self.model.is_smooth(name) else {"contrasts": self._contrasts(name)}),
            **({"truth": self.true_term(name)} if self.truth else {}),
        }

    def _contrasts(self, name: str) -> Mapping[str, object]:
        found, labels = self.result.contrasts(name), self.inputs[name].labels
        return {
            **({"reference": labels[0], "levels": labels[1:]} if labels else {}),
            "estimate": found.values,
            "standard_error": found.standard_errors,
            "lower": found.lower,
            "upper": found.upper,
        }
