"""Sentences on the family, the sizes and the noise of an additive fit. These are not stages."""

from collections.abc import Iterator, Sequence

from ....datasets import Question
from ....datasets.names import is_named_like_an_exposure
from ....engine import AdditiveFit, NegativeBinomial, Notice
from ....engine.errors import quoted
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.record import named

_NAMES = {"gaussian": "Gaussian", "poisson": "Poisson", "negative-binomial": "negative binomial"}
_LINKS = {"": "the identity link", "log": "a log link", "log-odds": "a logit link"}


def family_name(fit: AdditiveFit) -> str:
    """Return the family as it stands within a sentence."""
    family = fit.distribution
    if family.name == "binomial" and family.has_dispersion:
        return "quasi-binomial"
    return _NAMES.get(family.name, family.name)


def family_methods(fit: AdditiveFit) -> Iterator[str]:
    family, inputs, sizes = fit.distribution, fit.inputs, fit.inputs.sizes.names
    theta = ""
    if isinstance(family, NegativeBinomial):
        theta = f" (θ = {format_significant(family.theta, 4)})"
    yield f"The model used the {family_name(fit)} family{theta} with {_LINKS[family.link_name]}."
    if inputs.event:
        yield f"It described the probability that {named([inputs.name])} was {inputs.event}."
    if "trials" in sizes:
        yield (
            f"It described the probability of a success, with {named([sizes['trials']])} as the "
            "number of trials."
        )
    if "exposure" in sizes:
        yield f"It described a rate, with the log of {named([sizes['exposure']])} as an offset."
    if "weights" in sizes:
        yield f"The observations were weighted by {named([sizes['weights']])}."


def noise_methods(fit: AdditiveFit) -> Iterator[str]:
    noise = fit.noise
    if noise.kind == "constant":
        yield "The observations were treated as independent."
    if noise.subjects:
        yield (
            f"The observations came from {len(noise.subjects):,} subjects, identified by "
            f"{named([noise.subjects.name])}. Any two observations of one subject were given a "
            f"working correlation of {format_decimal(noise.correlation)}, estimated by REML. "
            "Standard errors came from a sandwich estimator that was clustered by subject."
        )
    if noise.serial_along:
        yield from _serial_noise(fit, noise.serial_along)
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


def _serial_noise(fit: AdditiveFit, along: str) -> Iterator[str]:
    group = fit.bases[along].group if along in fit.bases else None
    series = f", with a separate series for each group of {named([group.name])}" if group else ""
    yield (
        f"The noise was serially correlated along {named([along])}{series}, and neighbouring "
        f"values had a correlation of {format_decimal(fit.noise.correlation)}."
    )
    share = fit.noise.dependence.within if fit.noise.dependence else 0
    own = format_percent(share) if share > 1e-3 else "none"
    yield (
        "It was modelled as an AR(1) process plus an independent part, and that part was estimated "
        f"to hold {own} of the variance."
    )
    competing = [
        name
        for name, basis in fit.bases.items()
        if basis.kind == "cyclic" or (name == along and basis.kind == "smooth")
    ]
    curves = "curves" if competing[1:] else "curve"
    together = f", together with the smoothness of the {curves} for {named(competing)}"
    yield f"The noise’s parameters were estimated by REML{together if competing else ''}."


def exposure_advice(fit: AdditiveFit, possible_exposures: Sequence[str]) -> list[Notice]:
    """Return the offer of a rate, if counts are fitted beside a column such as a population."""
    are_counts = fit.distribution.name in ("poisson", "negative-binomial")
    name = next(filter(is_named_like_an_exposure, possible_exposures), None)
    if not (are_counts and name) or "exposure" in fit.inputs.sizes.names:
        return []
    message = (
        f"The model compares counts, and not rates. If {quoted(name)} is the population or the "
        "time behind each count, it should be the exposure."
    )
    return [Question("possible_exposure", message, (name,), "exposure", {name: "fit rates"})]


def with_more_knots(notice: Notice, knots: int, most: int) -> Notice:
    """Return the notice with a button that doubles the knots, unless they are at their limit."""
    if (more := min(2 * knots, most)) <= knots:
        return notice
    answers = {str(more): f"use {more} knots"}
    return Question(notice.code, notice.message, notice.columns, "knots", answers)
