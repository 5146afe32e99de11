"""What a lab that fits y assumes of it: its family, its subjects and its noise."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ...datasets import Table, possible_subjects, subject_codes
from ...engine.arrays import Floats
from ...engine.distributions import Binomial, Distribution, NegativeBinomial
from ...engine.errors import quoted
from ..core.formatting import format_significant
from ..core.settings import Choice, MenuName

FAMILIES = {
    "gaussian": "Gaussian",
    "binomial": "Binomial (yes or no)",
    "poisson": "Poisson (counts)",
    "negative-binomial": "Negative binomial (counts)",
    "gamma": "Gamma (positive amounts)",
}
NOISE_MODELS = {
    "constant": "Constant variance",
    "varying": "Non-constant variance",
    "serial": "Serial correlation",
    "serial-varying": "Serial, non-constant variance",
}


class SubjectName(MenuName):
    """Any column, or one of the two `rules`."""

    rules = {"auto": "Automatic", "none": "None"}

    def offered(self, table: Table) -> Collection[str]:
        return [name for name in table.every if name not in self.rules]

    def from_text(self, text: str) -> Any:
        return text or "none"


def family_setting(more_options: Mapping[str, str] | None = None) -> Choice[str]:
    return Choice(
        "Family",
        "The distribution of y around the curve. The binomial family keeps a probability between 0 "
        "and 1, and the families for counts keep the mean above 0.",
        {"auto": "Automatic", **FAMILIES, **(more_options or {})},
        section="more",
        follows=["data", "y"],
        refits=True,
    )


def subject_setting() -> SubjectName:
    return SubjectName(
        "Subject",
        "The column that identifies the person, animal or site that each observation comes from. "
        "Observations of one subject are not independent, and the confidence bands allow for that.",
        default="auto",
        section="more",
        follows=["data"],
        when=lambda table, subject: subject != "auto" or len(table.every) > 2,
    )


def noise_model_setting() -> Choice[str]:
    return Choice(
        "Noise model",
        "The assumptions about the noise: whether its variance is constant, and whether "
        "neighbouring observations are correlated. They affect the confidence bands and the "
        "automatic smoothness.",
        {"auto": "Automatic", **NOISE_MODELS},
        section="more",
        when=lambda subject: subject in SubjectName.rules,  # a named subject replaces the model
    )


def subject_candidates(
    table: Table, subject: str, noise_model: str, predictors: Sequence[str], used: Collection[str]
) -> dict[str, Floats]:
    """Return the labels in the `subject` column, or in each column that `auto` should test."""
    names = [] if subject in ("auto", "none") else [subject]
    if subject == "auto" and noise_model == "auto":
        names = possible_subjects(table, predictors, used)
    return {name: subject_codes(table, name) for name in names}


def family_reading(distribution: Distribution, y: str, event: str = "") -> str:
    """Return a sentence that names a non-Gaussian family. `event` is the label of a yes."""
    if isinstance(distribution, Binomial):
        event = quoted(event) if event else f"{distribution.high:z.15g}"
        if not distribution.is_a_share:
            return (
                f"The model is for the probability that {quoted(y)} is {event} (binomial family)."
            )
        return f"The fit is the probability that {quoted(y)} is {event} (binomial family)."
    if isinstance(distribution, NegativeBinomial):
        return (
            f"{quoted(y)} is fitted as overdispersed counts (negative binomial family, "
            f"θ = {format_significant(distribution.theta, 2)})."
        )
    return {
        "poisson": f"{quoted(y)} is fitted as counts (Poisson family).",
        "gamma": f"{quoted(y)} is fitted as positive amounts (gamma family, log link).",
    }.get(distribution.name, "")


def subject_reading(subject: str, count: int) -> str:
    return (
        f"The model allows for repeated observations of {count:,} subjects, which "
        f"{quoted(subject)} identifies."
    )
