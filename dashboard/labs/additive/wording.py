"""What the additive model assumes, as a formula and as a reading."""

from ....engine import AdditiveFit
from ....engine.errors import quoted
from ...core.formatting import format_decimal, format_significant
from ...core.record import paragraph
from ...shared.gam.wording import family_name
from ...shared.model_settings import family_reading

_SUM = r" = \alpha + \sum_j f_j(x_j)"


def formula(fit: AdditiveFit, link: str) -> str:
    noise, model, misfit = fit.noise, rf"y{_SUM} + \varepsilon", r"\mathrm{RSS}"
    if link:
        linked = r"\log \frac{p}{1 - p}" if link == "log-odds" else r"\log \mathrm{E}(y)"
        if fit.inputs.sizes.exposure is not None:
            linked = r"\log \frac{\mathrm{E}(y)}{\text{exposure}}"
        model, misfit = linked + _SUM, r"\mathrm{deviance}"
    if noise.dependence:
        misfit = r"\text{generalised RSS}"
    elif noise.weights is not None or "weights" in fit.inputs.sizes.names:
        misfit = rf"\text{{weighted }}{misfit}"
    weight = "w_j " if noise.stiffened_term else ""
    penalty = rf" + \sum_j \lambda_j \int {weight}f_j''^2" if fit.lams else ""
    if any(basis.kind in ("surface", "random") for basis in fit.bases.values()):
        penalty = r" + \sum_j \text{penalty}(f_j;\, \lambda_j)"
    return rf"{model} \qquad \min\ {misfit}{penalty}"


def assumptions(fit: AdditiveFit, noise_reading: str) -> str:
    """The family, the subjects and the noise, in the words that the smoother labs use."""
    y, sizes = quoted(fit.inputs.name), {k: quoted(v) for k, v in fit.inputs.sizes.names.items()}
    family = family_reading(fit.distribution, fit.inputs.name, fit.inputs.event)
    if "trials" in sizes:
        family = f"{y} is fitted as successes out of {sizes['trials']} ({family_name(fit)} family)."
    return paragraph(
        family,
        f"The model is for the rate per unit of {sizes['exposure']}."
        if "exposure" in sizes
        else "",
        f"The observations are weighted by {sizes['weights']}." if "weights" in sizes else "",
        noise_reading,
    )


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
        if fit.inputs.sizes.weights is not None:
            return "" if link else f"{how} have a standard deviation of {sd} at a weight of 1."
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
