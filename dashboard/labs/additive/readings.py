"""The sentences that name what the additive model assumes."""

from ....engine.errors import quoted
from ...core.formatting import format_decimal, format_significant
from ...core.record import paragraph
from ...shared.model_settings import family_reading, subject_reading
from .core import AdditiveCore


def assumptions(lab: AdditiveCore) -> str:
    """The family, the subjects and the noise, in the words that the smoother labs use."""
    return paragraph(family_reading(lab.result.distribution, lab.y, lab.inputs.event), _noise(lab))


def _noise(lab: AdditiveCore) -> str:
    noise, kinds = lab.result.noise, []
    if subjects := noise.subjects:
        if lab.show == "terms":  # the only view with bands
            return subject_reading(subjects.name, len(subjects))
        return f"The model allows for {len(subjects):,} subjects, in {quoted(subjects.name)}."
    how = "The noise seems" if lab.noise_model == "auto" else "The noise is taken to be"
    if noise.kind == "constant":
        return (
            "" if lab.link_name else f"{how} constant (sd {format_significant(lab.result.sigma)})."
        )
    if noise.serial_along:
        kinds.append(
            f"serially correlated along {quoted(noise.serial_along)} "
            f"({format_decimal(noise.correlation)} between neighbours)"
        )
    if noise.weights is not None:
        axis = quoted(noise.varies_with) if noise.varies_with else "the fitted value"
        kinds.append(
            f"of varying size (its sd changes with {axis}, by a factor of "
            f"{format_significant(noise.sd_ratio, 2)})"
        )
    return f"{how} {' and '.join(kinds)}."


def codes_reading(lab: AdditiveCore) -> str:
    """Which columns of numbers were taken as groups without being asked for."""
    if not (names := lab.opened_as_groups):
        return ""
    holds = (
        "seems to hold codes, so it is" if len(names) == 1 else "seem to hold codes, so they are"
    )
    return f"{quoted(*names)} {holds} fitted as groups. You can change that under Kind."
