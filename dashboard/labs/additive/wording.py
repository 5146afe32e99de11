"""What the additive model assumes, as a formula, as a reading and as a methods paragraph."""

from collections.abc import Iterator

from ....datasets import Table
from ....engine import AdditiveFit, NegativeBinomial
from ....engine.errors import listed, quoted
from ....engine.results import AdditiveNoise
from ....engine.terms.bases import KNOTS, MOST_AUTOMATIC_DF
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.record import describe_dates, named, paragraph
from ...core.settings import serialize
from ...shared.model_settings import family_reading
from .model import Smoothness

_TERMS = {"smooth": "smooth term", "linear": "linear term", "categorical": "level"}
_SYMBOLS = {"df": "df", "trace": "tr S", "lam": "λ"}
_SUM = r" = \alpha + \sum_j f_j(x_j)"


def formula(fit: AdditiveFit, link: str) -> str:
    noise, model, misfit = fit.noise, rf"y{_SUM} + \varepsilon", r"\mathrm{RSS}"
    if link:
        linked = r"\log \frac{p}{1 - p}" if fit.inputs.event else r"\log \mathrm{E}(y)"
        model, misfit = linked + _SUM, r"\mathrm{deviance}"
    if noise.dependence:
        misfit = r"\text{generalised RSS}"
    elif noise.weights is not None:
        misfit = rf"\text{{weighted }}{misfit}"
    weight = "w_j " if noise.stiffened_term else ""
    penalty = rf" + \sum_j \lambda_j \int {weight}f_j''^2" if fit.lams else ""
    return rf"{model} \qquad \min\ {misfit}{penalty}"


def assumptions(fit: AdditiveFit, noise_reading: str) -> str:
    """The family, the subjects and the noise, in the words that the smoother labs use."""
    family = family_reading(fit.distribution, fit.inputs.name, fit.inputs.event)
    return paragraph(family, noise_reading)


def noise_reading(fit: AdditiveFit, link: str, noise_model: str) -> str:
    noise, kinds = fit.noise, []
    if subjects := noise.subjects:
        return (
            f"The model allows for repeated observations of {len(subjects):,} subjects, identified "
            f"by {quoted(subjects.name)}."
        )
    how = "The noise seems to" if noise_model == "auto" else "The noise is assumed to"
    if noise.kind == "constant":
        sd = format_significant(fit.sigma)
        return "" if link else f"{how} have a constant standard deviation of {sd}."
    if noise.serial_along:
        kinds.append(
            f"be serially correlated along {quoted(noise.serial_along)} (correlation "
            f"{format_decimal(noise.correlation)} between neighbours)"
        )
    if noise.weights is not None:
        axis = quoted(noise.varies_with) if noise.varies_with else "the fitted value"
        kinds.append(
            f"have a standard deviation that changes with {axis}, by a factor of "
            f"{format_significant(noise.sd_ratio, 2)}"
        )
    return f"{how} {' and '.join(kinds)}."


def methods(
    table: Table, fit: AdditiveFit, smoothness: Smoothness, chosen_from_data: list[str]
) -> str:
    return paragraph(
        f"{_model(fit)}, with {', and with '.join(_terms(fit))}.",
        "The model had an intercept, and each term was centred to have a mean of zero.",
        describe_dates(table, [fit.inputs.name, *fit.bases]),
        *_noise(fit.noise),
        f"The data were used to choose {listed(chosen_from_data)}." if chosen_from_data else "",
        *(_penalties(fit, smoothness) if fit.lams else [f"The fit minimised {_misfit(fit)}."]),
        *_outcome(fit),
    )


def chosen_from_data(fit: AdditiveFit, family: str, subject: str, noise_model: str) -> list[str]:
    noise = {"the subjects": subject} if fit.noise.subjects else {"the noise model": noise_model}
    return [what for what, value in {"the family": family, **noise}.items() if value == "auto"]


def _model(fit: AdditiveFit) -> str:
    inputs, distribution, y = fit.inputs, fit.distribution, named([fit.inputs.name])
    if inputs.event:
        return (
            f"An additive logistic model of {y}, for the log-odds of {named([inputs.event])} "
            f"against {named([inputs.non_event])}, was fitted by local scoring"
        )
    if not distribution.link_name:
        return f"An additive model of {y} was fitted"
    family = "Poisson" if distribution.name == "poisson" else distribution.name
    if isinstance(distribution, NegativeBinomial):
        family = f"negative binomial (θ = {format_significant(distribution.theta, 4)})"
    return (
        f"A generalised additive model of {y}, with the {family} family and a log link, was fitted "
        "by local scoring"
    )


def _terms(fit: AdditiveFit) -> Iterator[str]:
    for kind, words in _TERMS.items():
        names = [name for name, basis in fit.bases.items() if basis.kind == kind]
        if names and kind == "categorical":
            yield f"a {words} for each category of {named(names)}"
        elif names:
            yield f"a {words} for {'each of ' if len(names) > 1 else ''}{named(names)}"


def _noise(noise: AdditiveNoise) -> Iterator[str]:
    if noise.subjects:
        yield (
            f"The observations came from {len(noise.subjects):,} subjects, identified by "
            f"{named([noise.subjects.name])}. Any two observations of one subject were given a "
            f"working correlation of {format_decimal(noise.correlation)}, estimated by REML."
        )
    if noise.serial_along:
        yield (
            f"The noise was serially correlated along {named([noise.serial_along])}, with a "
            f"correlation of {format_decimal(noise.correlation)} between neighbouring values. It "
            "was modelled as AR(1), with an added independent component if that improved the "
            "likelihood."
        )
    if noise.weights is not None:
        axis = named([noise.varies_with]) if noise.varies_with else "the fitted value"
        yield (
            f"The variance of the noise was estimated as a function of {axis}, and each "
            "observation was weighted by the inverse of its variance."
        )
    if noise.stiffened_term:
        weight = "weight squared" if noise.penalty_power == 2 else "weight"
        yield (
            f"In the penalty for {named([noise.stiffened_term])}, f″² was multiplied by that "
            f"{weight}, because this gave a better REML score than an unweighted penalty."
        )


def _misfit(fit: AdditiveFit) -> str:
    link = fit.distribution.link_name
    if fit.noise.dependence:
        return f"the generalised sum of squares of the {'working ' if link else ''}residuals"
    misfit = "deviance" if link else "residual sum of squares"
    family = "binomial " if fit.inputs.event else ""
    return f"the {'' if fit.noise.weights is None else 'weighted '}{family}{misfit}"


def _penalties(fit: AdditiveFit, smoothness: Smoothness) -> Iterator[str]:
    yield (
        "Each smooth term was a natural cubic spline with a knot at each distinct value of its "
        f"predictor, up to {KNOTS} knots. The fit minimised {_misfit(fit)} plus a penalty λ ∫ f″² "
        "for each smooth term, in the units of its predictor."
    )
    by_hand = [
        f"{_SYMBOLS[how]} = {serialize(amount)} for {named([name])}"
        for how, amounts in smoothness.items()
        for name, amount in amounts.items()
    ]
    if len(by_hand) == len(fit.lams):
        yield f"The smoothness was set to {listed(by_hand)}."
    else:
        chosen = "All λ were chosen together" if len(fit.lams) > 1 else "λ was chosen"
        on = " on the working model of each iteration" if fit.distribution.link_name else ""
        yield f"{chosen} by REML{on}, with at most {MOST_AUTOMATIC_DF} df for a term."
        if by_hand:
            yield f"The smoothness was then set to {listed(by_hand)}, and the other λ were kept."
    if capped := [name for name, df in smoothness["df"].items() if fit.df_of(name) < df - 0.05]:
        yield f"The data allowed fewer df than were requested for {named(capped)}."
    found = [
        f"{format_decimal(fit.df_of(name))} for {named([name])} (λ = {format_significant(lam, 4)})"
        for name, lam in fit.lams.items()
    ]
    yield (
        "The effective degrees of freedom (df), which exclude the constant so that a straight line "
        f"has 1, were {listed(found)}."
    )


def _outcome(fit: AdditiveFit) -> Iterator[str]:
    yield f"The whole model had df = {format_decimal(fit.df)}, the trace of its hat matrix."
    explained = f"It explained {format_percent(fit.explained)} of the"
    if fit.distribution.link_name:
        yield f"{explained} deviance."
    else:
        sigma = format_significant(fit.sigma, 4)
        yield (
            f"{explained} variance. The residual standard deviation was σ = {sigma}, with the "
            "divisor n − df."
        )
    if any(notice.code == "separation" for notice in fit.notices):
        yield (
            "Some observations were predicted perfectly (separation), so some effects had no "
            "finite estimate."
        )
