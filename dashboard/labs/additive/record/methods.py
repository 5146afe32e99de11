"""The additive model in words."""

from math import isinf

from .....engine.additive.bandwidths import SEARCHED_ROWS
from .....engine.additive.dependence import MOST_SUBJECT_FOLDS, SERIAL_FOLDS
from .....engine.additive.design import KNOTS
from .....engine.additive.effects import EFFECT_ROWS
from .....engine.additive.smoothness import MOST_AUTOMATIC_DF
from .....engine.distributions import NegativeBinomial
from .....engine.errors import counted, listed
from ....core.formatting import format_decimal, format_percent, format_significant
from ....core.record import dates_said, named
from ....core.settings import serialize
from ..backfitting import backfitted, updates_done
from ..core import AdditiveCore
from ..kernel_fit import MOST_ROWS, MOST_SCORED, error_name, kernel_fit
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
    model = [*_model(lab), *_noise(lab), *_choices(lab), *_smoothness(lab)]
    return " ".join([*model, _outcome(lab), views[lab.show](lab)])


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
    elif lab.link_name:
        distribution = lab.result.distribution
        family = {"poisson": "Poisson", "gamma": "gamma"}.get(distribution.name)
        if isinstance(distribution, NegativeBinomial):
            family = f"negative binomial (θ = {format_significant(distribution.theta, 4)})"
        opening = (
            f"A generalised additive model of {named([lab.y])}, with the {family} family and a log "
            "link, was fitted by local scoring"
        )
    parts = ", and with ".join(terms)
    said = [f"{opening}, with {parts}. Each term was centred on the rows, beside an intercept."]
    if dates := dates_said(lab.table, [lab.y, *lab.columns]):
        said.append(dates)
    return said


def _noise(lab: AdditiveCore) -> list[str]:
    noise, said = lab.result.noise, []
    if noise.subjects:
        said.append(
            f"The rows came from {len(noise.subjects):,} subjects, named by "
            f"{named([noise.subjects.name])}. Any two rows of one subject were given a working "
            f"correlation of {format_decimal(noise.correlation)}, estimated by REML."
        )
    if noise.serial_along:
        said.append(
            f"The noise was serially correlated along {named([noise.serial_along])}, with a "
            f"correlation of {format_decimal(noise.correlation)} between neighbouring values. It was "
            "modelled as AR(1), with an independent part where that improved the likelihood."
        )
    if noise.weights is not None:
        axis = named([noise.varies_with]) if noise.varies_with else "the fitted value"
        said.append(
            f"The variance of the noise was estimated as a function of {axis}, and the rows were "
            "weighted by its inverse."
        )
    if noise.stiffened_term:
        said.append(
            f"In the penalty of {named([noise.stiffened_term])}, f″² was multiplied by that weight"
            f"{' squared' if noise.penalty_power == 2 else ''}, which REML preferred to an even "
            "penalty."
        )
    return said


def _choices(lab: AdditiveCore) -> list[str]:
    has_subjects = bool(lab.result.noise.subjects)
    automatic = {
        "the family": lab.family == "auto",
        "the subjects": lab.subject == "auto" and has_subjects,
        "the noise model": lab.noise_model == "auto" and not has_subjects,
    }
    chosen = [what for what, is_automatic in automatic.items() if is_automatic]
    return [f"The data were used to choose {listed(chosen)}."] if chosen else []


def _misfit(lab: AdditiveCore) -> str:
    noise = lab.result.noise
    if noise.dependence:
        return f"the generalised sum of squares of the {'working ' * bool(lab.link_name)}residuals"
    misfit = "deviance" if lab.link_name else "residual sum of squares"
    family = "binomial " if lab.inputs.event else ""
    return f"the {'' if noise.weights is None else 'weighted '}{family}{misfit}"


def _smoothness(lab: AdditiveCore) -> list[str]:
    misfit = _misfit(lab)
    if not (smooth := _of_kind(lab, "smooth")):
        return [f"The fit minimised {misfit}."]
    said = [
        "A smooth term was a natural cubic spline with a knot at each distinct value, or at up to "
        f"{KNOTS} of them. The fit minimised {misfit} plus each such term’s λ ∫ f″², in its "
        "predictor’s units."
    ]
    fixed = [
        f"{symbol} = {serialize(amount)} for {named([name])}"
        for how, symbol in (("df", "df"), ("trace", "tr S"), ("lam", "λ"))
        for name, amount in lab.amounts(how).items()
    ]
    if len(fixed) < len(smooth):
        on = " on the working model of each round" * bool(lab.link_name)
        said.append(
            f"{'All λ were chosen together' if len(smooth) > 1 else 'λ was chosen'} by REML{on}, "
            f"with at most {MOST_AUTOMATIC_DF} df for a term."
        )
    if fixed:
        rest = ", and the other λ were kept" * (len(fixed) < len(smooth))
        said.append(f"The smoothness was {'then ' * bool(rest)}set to {listed(fixed)}{rest}.")
        asked = lab.amounts("df").items()
        if capped := [name for name, df in asked if lab.result.df_of(name) < df - 0.05]:
            said.append(f"The data allowed fewer df for {named(capped)}.")
    fit = lab.result
    found = [
        f"{format_decimal(fit.df_of(name))} for {named([name])} (λ = {format_significant(fit.lams[name], 4)})"
        for name in smooth
    ]
    said.append(f"A term’s effective df, without the constant (1 for a line), was {listed(found)}.")
    return said


def _outcome(lab: AdditiveCore) -> str:
    fit = lab.result
    explained = (
        f"variance, and left σ = {format_significant(fit.sigma, 4)}, with the divisor n − df"
    )
    said = (
        f"The whole model had df = {format_decimal(fit.df)}, the trace of its hat matrix. It explained "
        f"{format_percent(fit.explained)} of the {'deviance' if lab.link_name else explained}."
    )
    if any(notice.code == "separation" for notice in fit.notices):
        said += " There was separation in some rows, so the data set no limit to some effects."
    return said


def _bands(lab: AdditiveCore) -> str:
    fit = lab.result
    df = fit.uncertainty.df
    quantile = "the normal quantile" if isinf(df) else f"Student’s t on {format_decimal(df, 1)} df"
    source = "the posterior covariance of the coefficients"
    if fit.noise.subjects:
        source = (
            "a sandwich covariance by subject, corrected for the subjects’ number and leverage, "
            "plus the posterior’s allowance for smoothing bias"
        )
    assumed = {"constant": "independent rows", "subjects": "independent subjects"}.get(
        fit.noise.kind, "the noise model above"
    )
    if fit.noise.kind == "constant" and not lab.link_name:
        assumed = "independent noise of one size"
    said = f"Pointwise 95% bands came from {source}, with {quantile}. They assumed {assumed}."
    if fit.automatic:
        said += (
            " Where REML chose a term’s λ, its band also allowed for the uncertainty of that λ, "
            "under a prior that was flat in the df."
        )
    return said


def _summary(_: AdditiveCore) -> str:
    return (
        "A term’s share was the part of the null deviance that was lost when it was dropped and "
        "the others were refitted, with any λ unchanged. Its concurvity was the R² of the fitted "
        "term on the other terms, without weights."
    )


def _backfitting(lab: AdditiveCore) -> str:
    passes = backfitted(lab)
    on = " on the working response and weights of the last scoring step" * bool(lab.link_name)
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
    chosen = f"Its bandwidths were chosen by {error_name(lab)}"
    if inputs.n > SEARCHED_ROWS:
        chosen += f" on {SEARCHED_ROWS} random rows"
        chosen += ", and scaled as n^(−1/(4 + d)) for d numeric predictors"
    if lab.widening != 1:
        chosen += f", and then multiplied by {serialize(lab.widening)}"
    if (inputs.n > SEARCHED_ROWS or lab.widening != 1) and any(each.labels for each in variables):
        chosen += " (those of categories by the square of that, up to their limit)"
    widths = [
        f"{format_significant(h, 4)}{' days' * lab.is_date(name)} for {named([name])}"
        for name, h in kernel_fit(lab).bandwidths.items()
    ]
    rows = f"the same {MOST_SCORED:,} random rows" if inputs.n > MOST_SCORED else "all rows"
    return (
        f"The model was compared with a local {'linear' if lab.degree else 'constant'} regression"
        f"{' of the outcome as 0 or 1' * bool(inputs.event)}{some}, under a product kernel: "
        f"{used}. {'It was cut off at the limits of the response. ' * bool(lab.link_name)}"
        f"{chosen}. They were {listed(widths)}. Both fits were scored by their mean squared "
        f"{error_name(lab)} on {rows}, with the smoothness held"
        f"{', and for the additive model by one step of scoring' * bool(lab.link_name)}."
        f"{_folds(lab)}"
    )


def _folds(lab: AdditiveCore) -> str:
    noise = lab.result.noise
    if noise.subjects:
        return f" Each of {min(len(noise.subjects), MOST_SUBJECT_FOLDS)} folds held whole subjects."
    if noise.serial_along:
        return f" Each of {SERIAL_FOLDS} folds held stretches of {named([noise.serial_along])}."
    return ""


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
