"""The settings and the stages that the views of additive models share."""

from collections.abc import Collection, Mapping, Sequence

from .... import engine
from ....engine import AdditiveFit, KnownSurface, Notice, Refusal, Rows
from ....engine.additive.inputs import Values
from ....engine.arrays import Floats
from ....engine.errors import quoted
from ...frame.caching import cached_on
from ...frame.column_settings import PredictorNames, ResponseName
from ...frame.data import DataName, dependence_slider
from ...frame.far_values import far_switch, idle_far_switch
from ...frame.lab import Fields
from ...frame.named_views import ViewedLab
from ...frame.report import along
from ...frame.settings import Amount, Choice, Pick, Scale, Steps
from ...frame.view import Dial
from .choices import KINDS, MOST_DF, TermChoice, TermChoices

ONE_TERM = ("term", "kind", "df", "lam")
KERNEL = ("degree", "widening")
_FIRST_PREDICTORS, _SLIDER_DF, CURVE_POINTS = 8, 30, 120


class AdditiveCore(ViewedLab):
    data = DataName("sim-additive")
    y = ResponseName("Response", "With two values, it gives a logistic model.")
    columns = PredictorNames("Predictors", "Rows with a blank in any are dropped.")
    step = Steps(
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
        "The trace of this term's own smoother: 2 is a line.",
        2,
        MOST_DF,
        log=True,
        rules={"auto": "Automatic"},
        default="auto",
        optional=True,
    )
    lam = Scale(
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

    def first_choices(self) -> None:
        self.choose("y", self.table.suggested.response or self.table.first_y())
        self.choose("columns", tuple(self.table.first_predictors(self.y)[:_FIRST_PREDICTORS]))
        self.columns = tuple(name for name in self.columns if name != self.y)

    def along_with(self, fields: Fields) -> Fields:
        """A predictor that becomes the response changes places with it."""
        if (new := fields.get("y", [""])[-1]) in (self.columns or ()):
            return {"columns": [self.y if name == new else name for name in self.columns]}
        return {}

    def menus(self) -> Mapping[str, Sequence[str]]:
        return dict.fromkeys(["term", "across", "up"], self.columns)

    def keep_in_step(self, named: Collection[str]) -> None:
        """`kind`, `df` and `lam` edit the picked term's entry in `terms`, and then show it."""
        choices = {choice.name: choice for choice in self.terms or ()}
        is_tuned = self.term in choices and choices[self.term].amount is not None
        if "lam" in named and self.lam is not None:
            choices[self.term] = TermChoice(self.term, "lam", float(self.lam))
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
        self.df, self.lam = {"df": (amount, None), "lam": (None, amount)}.get(how, ("auto", None))

    def _own_kind(self, name: str) -> str:
        if name not in self.table.columns:
            return "categorical"
        return "smooth" if self.table.column(name).levels > 2 else "linear"

    def _changes(self, choice: TermChoice) -> bool:
        """Whether the column can take the choice, and would not have it anyway."""
        own = self._own_kind(choice.name)
        allowed = {"categorical": ["ordered"], "linear": ["categorical", "ordered"]}
        return choice.how in allowed[own] if own in allowed else choice.how != own

    def chosen(self, *hows: str) -> tuple[TermChoice, ...]:
        return tuple(choice for choice in self.terms or () if choice.how in hows)

    @property
    def grouped(self) -> tuple[TermChoice, ...]:
        return self.chosen("categorical", "ordered")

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
        """Each "df", or each "lam", that was given to a smooth term."""
        chosen = self.chosen(how)
        return {name: size for name, _, size in chosen if size and self.model.is_smooth(name)}

    @cached_on("table", "y", "columns", "grouped")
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

        return engine.Inputs({name: values(name) for name in self.columns}, values(self.y), self.y)

    @cached_on("inputs", "straight")
    def model(self) -> engine.Additive:
        return engine.Additive(self.inputs, self.straight)

    @cached_on("model", "terms")
    def result(self) -> AdditiveFit:
        return self.model.fit(df=self.amounts("df"), lam=self.amounts("lam"))

    @cached_on("inputs", "far")
    def grids(self) -> dict[str, Floats]:
        """Where each term is drawn."""
        return {
            name: each.grid(CURVE_POINTS, whole=self.far)
            for name, each in self.inputs.predictors.items()
        }

    @cached_on("result", "grids")
    def curves(self) -> dict[str, engine.TermCurve]:
        return {name: self.result.term_at(name, at) for name, at in self.grids.items()}

    @property
    def truth(self) -> KnownSurface | None:
        """If the model is of the simulated response on its own predictors."""
        truth, (*predictors, response) = self.table.truth, self.table.columns
        is_whole = (self.y, {*self.columns}) == (response, {*predictors}) and not self.grouped
        return truth if isinstance(truth, KnownSurface) and is_whole else None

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
        def extents() -> list[engine.Extent]:
            return [each.extent for each in self.inputs.predictors.values()]

        idle = {*super().unused(), *idle_far_switch(self.far, extents)}
        idle |= {"across", "up"} if len(self.columns or ()) <= 2 else set()
        return idle if self.kind == "smooth" else idle | {"df", "lam"}

    def dials(self) -> Mapping[str, Dial]:
        if "df" in self.unused() or not self.model.is_smooth(name := self.term):
            return {}
        model, fit = self.model, self.result
        most, automatic = min(model.bases[name].size + 1, _SLIDER_DF), model.automatic[name]
        ends = model.lam_for(name, most - 0.01), model.lam_for(name, 2.01)
        return {
            "df": Dial(2, most, round(fit.df_of(name), 6), {"auto": model.df_of(name, automatic)}),
            "lam": Dial(*ends, fit.lams[name], {"Automatic": automatic}),
        }

    def rows(self) -> Rows:
        return self.inputs.rows

    def notices(self) -> Sequence[Notice]:
        far = [name for name, each in self.inputs.predictors.items() if len(each.extent.far)]
        message = f"Far values of {quoted(*far)} are off the plots. The results use every row."
        shown = (
            []
            if not far or self.far or "far" in self.unused()
            else [Notice("far_values", message, tuple(far))]
        )
        own = [n for n in self.result.notices if n.code != "df_capped" or self._nears_a_cap(n)]
        return [*own, *super().notices(), *shown]

    def _nears_a_cap(self, notice: Notice) -> bool:
        """A term that uses under half of the df that it could have is not held back."""
        sizes = {name: self.model.bases[name].size + 1 for name in notice.columns}
        return any(2 * self.result.df_of(name) >= size for name, size in sizes.items())

    def numbers(self) -> Mapping[str, object]:
        fit, terms = self.result, {}
        for name, curve in self.curves.items():
            labels = self.inputs[name].labels
            terms[name] = {
                "kind": self.model.bases[name].kind,
                "df": fit.df_of(name),
                "lam": fit.lams.get(name),
                **({"levels": labels} if labels else along(self.table.column(name), curve.at)),
                **{field: getattr(curve, field) for field in ("values", "lower", "upper")},
                **({"truth": self.true_term(name)} if self.truth else {}),
            }
        whole = {
            name: getattr(fit, name)
            for name in ("intercept", "df", "deviance", "explained", "sigma")
        }
        return {"event": self.inputs.event or None, **whole, "terms": terms, **super().numbers()}
