"""The sentences that name what the additive model assumes."""

from ....engine.additive.noise import AdditiveNoise
from ....engine.errors import quoted
from ...frame.model_settings import family_reading, subject_reading
from ...frame.words import decimal, figure
from .core import AdditiveCore


def assumptions(lab: AdditiveCore) -> str:
    """The family, the subjects and the noise."""
    fit = lab.result
    family, noise = family_reading(fit.distribution, lab.y, lab.inputs.event), fit.noise
    if noise.kind == "constant":
        if family:
            return f"{family} The observations are taken as independent."
        return "The noise is taken as Gaussian, independent and of constant size."
    said = [family or "The family is Gaussian."]
    if noise.subjects:
        said.append(subject_reading(noise.subjects.name, len(noise.subjects)))
    return " ".join([*said, *_noise(noise)])


def _noise(noise: AdditiveNoise) -> list[str]:
    parts = []
    if noise.serial_along:
        parts.append(
            f"is serially correlated along {quoted(noise.serial_along)} (lag-one correlation "
            f"{decimal(noise.correlation)})"
        )
    if noise.weights is not None:
        axis = quoted(noise.varies_with) if noise.varies_with else "the fitted value"
        parts.append(f"varies in size with {axis}, by a factor of {figure(noise.sd_ratio, 2)}")
    return [f"The fit allows for noise that {' and '.join(parts)}."] if parts else []


def codes_reading(lab: AdditiveCore) -> str:
    """Which columns of numbers were taken as groups without being asked for."""
    if not (names := lab.opened_as_groups):
        return ""
    holds = (
        "seems to hold codes, so it is" if len(names) == 1 else "seem to hold codes, so they are"
    )
    return f"{quoted(*names)} {holds} fitted as groups; Kind changes that."
