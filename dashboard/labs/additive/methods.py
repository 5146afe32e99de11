"""The additive model as a methods paragraph."""

from collections.abc import Iterator
from math import isfinite

from ....datasets import Table
from ....engine import AdditiveFit, NegativeBinomial
from ....engine.errors import listed
from ....engine.terms.bases import Basis, SplineBasis
from ....engine.terms.combined import CurvesByGroup, SurfaceBasis
from ....engine.terms.cyclic import CyclicBasis
from ....engine.terms.grids import period_of
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.record import describe_dates, named, paragraph
from ...core.settings import serialize
from ...shared.gam.wording import noise_methods
from .model import Smoothness
from .phrases import period_words, term_name

_TERMS = {"smooth": "smooth term", "linear": "linear term", "categorical": "level"}
_SYMBOLS = {"df": "df", "trace": "tr S", "lam": "λ"}


def methods(
    table: Table, fit: AdditiveFit, smoothness: Smoothness, knots: int, chosen_from_data: list[str]
) -> str:
    return paragraph(
        f"{_model(fit)}.",
        f"It had {_series(list(_terms(table, fit)))}.",
        *_sizes(fit),
        _centring(fit),
        describe_dates(table, [fit.inputs.name, *fit.inputs.predictors]),
        *(() if fit.noise.kind == "constant" else noise_methods(fit)),
        f"The data were used to choose {listed(chosen_from_data)}." if chosen_from_data else "",
        *_bases(fit, knots),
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
    if trials := inputs.sizes.names.get("trials"):
        dispersion = format_significant(fit.uncertainty.dispersion)
        family = (
            f"quasi-binomial family (dispersion {dispersion})"
            if distribution.has_dispersion
            else "binomial family"
        )
        return (
            f"An additive logistic model of {y} out of {named([trials])} trials, with the "
            f"{family}, was fitted by local scoring"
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


def _series(phrases: list[str]) -> str:
    """Join phrases that may hold lists of their own."""
    return (
        f"{'; '.join(phrases[:-1])}; and {phrases[-1]}" if phrases[2:] else ", and ".join(phrases)
    )


def _sizes(fit: AdditiveFit) -> Iterator[str]:
    names = fit.inputs.sizes.names
    if "exposure" in names:
        yield f"The logarithm of {named([names['exposure']])} was an offset, so rates were fitted."
    if "weights" in names:
        yield f"Each observation’s deviance was weighted by {named([names['weights']])}."


def _terms(table: Table, fit: AdditiveFit) -> Iterator[str]:
    plain = {name: basis.kind for name, basis in fit.bases.items() if not basis.group}
    for kind, words in _TERMS.items():
        names = [name for name in plain if plain[name] == kind]
        if names and kind == "categorical":
            yield f"a {words} for each category of {named(names)}"
        elif names:
            yield f"a {words} for {'each of ' if len(names) > 1 else ''}{named(names)}"
    for name, basis in fit.bases.items():
        groups = f" in each group of {named([basis.group.name])}" if basis.group else ""
        if period := period_of(basis):
            length = period_words(period, table.column(name).is_date)
            yield f"a cyclic term with a period of {length} for {named([name])}{groups}"
        elif groups:
            yield f"a separate {_TERMS[basis.kind]} for {named([name])}{groups}"
        elif basis.kind == "surface":
            yield f"a smooth surface over {named([each.name for each in basis.variables])}"
        elif basis.kind == "random":
            count = len(basis.variable.labels)
            yield f"a random intercept for each of the {count:,} values of {named([name])}"


def _centring(fit: AdditiveFit) -> str:
    is_centred = [not (basis.group or basis.kind == "random") for basis in fit.bases.values()]
    if all(is_centred):
        return "The model had an intercept, and each term was centred to have a mean of zero."
    if any(basis.group for basis in fit.bases.values()):
        return "The model had an intercept, and each group’s curve was centred over all the data."
    return "The model had an intercept, and each fixed term was centred to have a mean of zero."


def _bases(fit: AdditiveFit, knots: int) -> Iterator[str]:
    """Yield a sentence on the functions and the penalty of each kind of penalised term."""
    bases = [basis for name, basis in fit.bases.items() if name in fit.lams]
    if any(basis.kind == "smooth" for basis in bases):
        yield (
            "Each smooth term was a natural cubic spline with a knot at each distinct value of its "
            f"predictor, up to {knots} knots, and with the penalty λ ∫ f″² in the units of "
            "its predictor."
        )
    for basis in bases:
        name = named([basis.variable.name])
        if isinstance(basis, CurvesByGroup):
            yield f"Each group’s curve for {name} had {_knots(basis.each)} and its own λ."
        if isinstance(each := getattr(basis, "each", basis), CyclicBasis):
            yield (
                f"The cyclic term for {name} was a periodic cubic spline on {len(each.knots) - 1} "
                "evenly spaced knots, with the penalty λ ∫ f″² over one period."
            )
        if isinstance(basis, SurfaceBasis):
            margins = [f"{_knots(each)} in {named([each.variable.name])}" for each in basis.margins]
            yield (
                f"The surface was a tensor product with {listed(margins)}, and its curvature in "
                "each direction had its own λ."
            )
        if basis.kind == "random":
            sd = format_significant(fit.random_sd(basis.variable.name))
            yield (
                f"The random intercepts for {name} were taken as normal, which gives a ridge "
                f"penalty, and their standard deviation was {sd}."
            )


def _knots(basis: Basis) -> str:
    if isinstance(basis, CyclicBasis):
        return f"{len(basis.knots) - 1} knots on a cycle of {basis.period:g}"
    return f"{len(basis.knots)} knots" if isinstance(basis, SplineBasis) else "a straight line"


def _misfit(fit: AdditiveFit) -> str:
    link = fit.distribution.link_name
    if fit.noise.dependence:
        return f"the generalised sum of squares of the {'working ' if link else ''}residuals"
    misfit = "deviance" if link else "residual sum of squares"
    family = "binomial " if link == "log-odds" else ""
    is_weighted = fit.noise.weights is not None or "weights" in fit.inputs.sizes.names
    return f"the {'weighted ' if is_weighted else ''}{family}{misfit}"


def _penalties(fit: AdditiveFit, smoothness: Smoothness) -> Iterator[str]:
    has_several = len(fit.every_lam) > 1
    yield f"The fit minimised {_misfit(fit)} plus the {'penalties' if has_several else 'penalty'}."
    by_hand = [
        f"{_SYMBOLS[how]} = {serialize(amount)} for "
        f"{'each curve of ' if fit.bases[name].group else ''}{named([name])}"
        for how, amounts in smoothness.items()
        for name, amount in amounts.items()
    ]
    if len(by_hand) == len(fit.lams):
        yield f"The smoothness was set to {listed(by_hand)}."
    else:
        chosen = "All λ were chosen together" if has_several else "λ was chosen"
        on = " on the working model of each iteration" if fit.distribution.link_name else ""
        limits = [each.most_automatic_df for each in fit.bases.values()]
        limit = max(filter(isfinite, limits), default=0)
        most = f", with at most {limit:.0f} df for a curve" if limit else ""
        yield f"{chosen} by REML{on}{most}."
        if by_hand:
            yield f"The smoothness was then set to {listed(by_hand)}, and the other λ were kept."
    wanted = {
        name: df * len(fit.bases[name].parts) for name, df in smoothness.get("df", {}).items()
    }
    if capped := [name for name, df in wanted.items() if fit.df_of(name) < df - 0.05]:
        yield f"The data allowed fewer df than were requested for {named(capped)}."
    found = [
        f"{format_decimal(fit.df_of(name))} for {named([term_name(fit.bases[name])])} (λ = "
        f"{', '.join(format_significant(lam, 4) for lam in fit.lams_of(name))})"
        for name in fit.lams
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
