"""The additive model in words."""

from .....engine.additive.bandwidths import SEARCHED_ROWS
from .....engine.additive.effects import EFFECT_ROWS
from .....engine.additive.model import KNOTS, MOST_AUTOMATIC_DF
from .....engine.errors import counted, listed
from ....frame.record import dates_said, named
from ....frame.settings import spelled
from ....frame.words import decimal, figure, percent
from ..backfitting import backfitted, updates_done
from ..core import AdditiveCore
from ..kernel_fit import MOST_ROWS, MOST_SCORED, kernel_fit
from ..surfaces import surface_pair

_TERMS = {"smooth": "smooth term", "linear": "linear term", "categorical": "level"}


def methods(lab: AdditiveCore) -> str:
    views = {
        "terms": _bands,
        "summary": _summary,
        "backfitting": _backfitting,
        "surfaces": _surfaces,
        "effects": _effects,
    }
    return " ".join([*_model(lab), *_smoothness(lab), _outcome(lab), views[lab.show](lab)])


def _of_kind(lab: AdditiveCore, kind: str) -> list[str]:
    return [name for name, basis in lab.model.bases.items() if basis.kind == kind]


def _model(lab: AdditiveCore) -> list[str]:
    inputs, terms = lab.inputs, []
    for kind, words in _TERMS.items():
        if names := _of_kind(lab, kind):
            each = "each category of " if kind == "categorical" else "each of " * (len(names) > 1)
            terms.append(f"a {words} for {each}{named(names)}")
    opening = f"An additive model of {named([lab.y])} was fitted"
    if inputs.event:
        opening = (
            f"An additive logistic model of {named([lab.y])}, for the log-odds of "
            f"{named([inputs.event])} against {named([inputs.non_event])}, was fitted by local "
            "scoring"
        )
    parts = ", and with ".join(terms)
    said = [f"{opening}, with {parts}. Each term was centred on the rows, beside an intercept."]
    if dates := dates_said(lab.table, [lab.y, *lab.columns]):
        said.append(dates)
    return said


def _smoothness(lab: AdditiveCore) -> list[str]:
    misfit = "the binomial deviance" if lab.inputs.event else "the residual sum of squares"
    if not (smooth := _of_kind(lab, "smooth")):
        return [f"The fit minimised {misfit}."]
    said = [
        "A smooth term was a natural cubic spline with a knot at each distinct value, or at up to "
        f"{KNOTS} of them. The fit minimised {misfit} plus each such term’s λ ∫ f″², in its "
        "predictor’s units."
    ]
    fixed = [
        f"{symbol} = {spelled(amount)} for {named([name])}"
        for how, symbol in (("df", "df"), ("lam", "λ"))
        for name, amount in lab.amounts(how).items()
    ]
    if len(fixed) < len(smooth):
        on = " on the working model of each round" * bool(lab.inputs.event)
        said.append(
            f"{'All λ were chosen together' if len(smooth) > 1 else 'λ was chosen'} by REML{on}, "
            f"with at most {MOST_AUTOMATIC_DF} df for a term."
        )
    if fixed:
        rest = ", and the other λ were kept" * (len(fixed) < len(smooth))
        said.append(f"The smoothness was {'then ' * bool(rest)}set to {listed(fixed)}{rest}.")
        asked = lab.amounts("df").items()
        if capped := [name for name, df in asked if lab.result.df_of(name) < df - 0.05]:
            said.append(f"The distinct values or the knots of {named(capped)} allowed fewer df.")
    fit = lab.result
    found = [
        f"{decimal(fit.df_of(name))} for {named([name])} (λ = {figure(fit.lams[name], 4)})"
        for name in smooth
    ]
    said.append(f"A term’s df, the trace of its own smoother (2 for a line), was {listed(found)}.")
    return said


def _outcome(lab: AdditiveCore) -> str:
    fit = lab.result
    explained = f"variance, and left σ = {figure(fit.sigma, 4)}, with the divisor n − df"
    said = (
        f"The whole model had df = {decimal(fit.df)}, the trace of its hat matrix. It explained "
        f"{percent(fit.explained)} of the {'deviance' if lab.inputs.event else explained}."
    )
    if any(notice.code == "separation" for notice in fit.notices):
        said += (
            " The outcomes were separated in some rows, so some log-odds had no finite estimate."
        )
    return said


def _bands(lab: AdditiveCore) -> str:
    quantile = "the normal quantile" if lab.inputs.event else "Student’s t on n − df"
    assumed = "independent rows" if lab.inputs.event else "independent noise of one size"
    return (
        "Pointwise 95% bands came from the posterior covariance of the coefficients, with "
        f"{quantile}. They assumed {assumed}, and took any λ as known."
    )


def _summary(_: AdditiveCore) -> str:
    return (
        "A term’s share was the part of the null deviance that was lost when it was dropped and "
        "the others were refitted, with any λ unchanged. Its concurvity was the R² of the fitted "
        "term on the other terms."
    )


def _backfitting(lab: AdditiveCore) -> str:
    passes = backfitted(lab)
    on = " on the working response and weights of the last scoring step" * bool(lab.inputs.event)
    sweeps = counted(len(passes.changes), "sweep")
    end = f"It settled in {sweeps}" if passes.has_settled else f"It had not settled after {sweeps}"
    return (
        f"Beside this joint solution, backfitting was run{on}, from terms of zero, until no term "
        f"moved by 10⁻¹⁰ of the response’s sd. {end}. The terms were shown after "
        f"{counted(updates_done(lab), 'update')}, each of one term."
    )


def _kernel(lab: AdditiveCore) -> str:
    inputs, variables = lab.inputs, lab.inputs.predictors.values()
    kernels = {
        "a Gaussian of sd h for numbers": any(not each.labels for each in variables),
        "Aitchison and Aitken’s for unordered categories": any(
            each.labels and not each.is_ordered for each in variables
        ),
        "Wang and van Ryzin’s for ordered categories": any(each.is_ordered for each in variables),
    }
    used = listed([words for words, is_used in kernels.items() if is_used])
    some = f" on {MOST_ROWS:,} random rows" * (inputs.n > MOST_ROWS)
    chosen = "Its bandwidths were chosen by leave-one-out error"
    if inputs.n > SEARCHED_ROWS:
        chosen += f" on {SEARCHED_ROWS} random rows"
        chosen += ", and scaled as n^(−1/(4 + d)) for d numeric predictors"
    if lab.widening != 1:
        chosen += f", and then multiplied by {spelled(lab.widening)}"
    if (inputs.n > SEARCHED_ROWS or lab.widening != 1) and any(each.labels for each in variables):
        chosen += " (those of categories by the square of that, up to their limit)"
    widths = [
        f"{figure(h, 4)}{' days' * lab.is_date(name)} for {named([name])}"
        for name, h in kernel_fit(lab).bandwidths.items()
    ]
    rows = f"the same {MOST_SCORED:,} random rows" if inputs.n > MOST_SCORED else "all rows"
    return (
        f"The model was compared with a local {'linear' if lab.degree else 'constant'} regression"
        f"{' of the outcome as 0 or 1' * bool(inputs.event)}{some}, under a product kernel: "
        f"{used}. "
        f"{chosen}. They were {listed(widths)}. Both fits were scored by their mean squared "
        f"leave-one-out error on {rows}, with the smoothness held"
        f"{', and for the logistic model by one step of scoring' * bool(inputs.event)}."
    )


def _held(lab: AdditiveCore, varied: int) -> str:
    held = ", with other predictors at their median or commonest category"
    return held * (len(lab.columns) > varied)


def _surfaces(lab: AdditiveCore) -> str:
    return f"{_kernel(lab)} Both were drawn over {named(surface_pair(lab))}{_held(lab, 2)}."


def _effects(lab: AdditiveCore) -> str:
    rows = f"{EFFECT_ROWS} random rows" if lab.inputs.n > EFFECT_ROWS else "all rows"
    return (
        f"{_kernel(lab)} Both were drawn along {named([lab.term])}{_held(lab, 1)}. A marginal "
        f"effect was the slope of the fitted {'probability' if lab.inputs.event else 'mean'}, or "
        f"its change from the first category, averaged over {rows}."
    )
